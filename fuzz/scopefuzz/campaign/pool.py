"""Workers, on this machine or on a Dask cluster. A task whose worker dies is given to another."""

from __future__ import annotations

import gc
import multiprocessing
import os
import pickle
import signal
import threading
import traceback
from abc import ABC, abstractmethod
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

_ATTEMPTS = 4
"""A task that is there each time that a worker dies may be what kills it."""
_OBJECTS_PER_COLLECTION = 100_000
"""By then most IR is dead. With Python's 700, each op is looked at several times."""
_ONE_AT_A_TIME = threading.Lock()
"""Tasks switch the collector off and read the process's clocks, and Dask may run threads."""


@dataclass(eq=False, slots=True)
class Task:
    worker: bytes
    """The pickled object whose method is called. A process keeps it, with all that it learns."""
    method: str
    arguments: tuple[Any, ...]
    attempts: int = 0


@dataclass(frozen=True, slots=True)
class Lost:
    """In place of a task's result."""

    reason: str
    details: str = ""


@lru_cache(maxsize=4)
def _unpickled(worker: bytes) -> Any:
    found = pickle.loads(worker)
    gc.freeze()  # What has been imported need not be looked at again.
    gc.set_threshold(_OBJECTS_PER_COLLECTION, 5, 5)
    return found


def perform(worker: bytes, method: str, arguments: tuple[Any, ...]) -> Any:
    with _ONE_AT_A_TIME:
        try:
            return getattr(_unpickled(worker), method)(*arguments)
        except Exception as error:  # One odd program must not end the night.
            return Lost(f"{type(error).__name__}: {error}"[:300], traceback.format_exc())


class Pool(ABC):
    def __init__(self) -> None:
        self.running: dict[Future[Any], Task] = {}

    @property
    @abstractmethod
    def slots(self) -> int:
        """How many tasks keep it busy."""

    @abstractmethod
    def _start(self, task: Task) -> Future[Any]: ...

    @abstractmethod
    def close(self) -> None:
        """Work that is under way is dropped."""

    def submit(self, task: Task) -> None:
        task.attempts += 1
        self.running[self._start(task)] = task

    def finished(self, timeout: float) -> Iterator[tuple[Task, Any]]:
        for future in wait(self.running, timeout, FIRST_COMPLETED).done:
            task = self.running.pop(future)
            if not future.cancelled() and future.exception() is None:
                yield task, future.result()
            elif task.attempts < _ATTEMPTS:
                self.submit(task)
            else:
                cause = "cancelled" if future.cancelled() else repr(future.exception())
                yield task, Lost(f"its worker failed {_ATTEMPTS} times: {cause}"[:300])


class LocalPool(Pool):
    """Its processes do not outlive the campaign."""

    def __init__(self, count: int) -> None:
        super().__init__()
        self._count, self._others = count, set(multiprocessing.active_children())
        self._executor = self._new_executor()

    def _new_executor(self) -> ProcessPoolExecutor:
        return ProcessPoolExecutor(self._count, multiprocessing.get_context("spawn"), _prepare)

    @property
    def slots(self) -> int:
        return self._count

    def _start(self, task: Task) -> Future[Any]:
        """A new worker inherits the blocked signal, so Ctrl-C cannot catch it while it imports."""
        before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            return self._executor.submit(perform, task.worker, task.method, task.arguments)
        except BrokenProcessPool:
            self.close()
            self._executor = self._new_executor()
            return self._executor.submit(perform, task.worker, task.method, task.arguments)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)

    def close(self) -> None:
        for child in set(multiprocessing.active_children()) - self._others:
            child.kill()
        self._executor.shutdown(cancel_futures=True)


def _prepare() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def core_count() -> int:
    return len(os.sched_getaffinity(0))
