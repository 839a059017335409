"""Worker processes that do not outlive the campaign."""

from __future__ import annotations

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import contextmanager
from typing import Any

from scopefuzz.campaign.work import Worker

_worker: Worker | None = None


def _start(worker: Worker) -> None:
    global _worker
    _worker = worker
    gc.freeze()  # What has been imported need not be looked at after every batch.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _call(method: str, *arguments: Any) -> Any:
    return getattr(_worker, method)(*arguments)


class Pool:
    def __init__(self, executor: ProcessPoolExecutor) -> None:
        self._executor = executor

    def submit(self, method: str, *arguments: Any) -> Future[Any]:
        """Call a method of the `Worker` in one of the processes."""
        return self._executor.submit(_call, method, *arguments)


@contextmanager
def workers(worker: Worker, count: int) -> Iterator[Pool]:
    """On the way out, work that is under way is dropped."""
    others = set(multiprocessing.active_children())
    executor = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), _start, (worker,))
    try:
        yield Pool(executor)
    finally:
        for child in set(multiprocessing.active_children()) - others:
            child.kill()
        executor.shutdown(cancel_futures=True)
