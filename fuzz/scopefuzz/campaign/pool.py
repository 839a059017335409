"""Worker processes that run tasks. A task whose worker dies is given to another."""

from __future__ import annotations

import gc
import multiprocessing
import os
import pickle
import signal
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from typing import Any, Generic, Protocol, TypeVar
from uuid import uuid4

from scopecheck import process
from scopefuzz.errors import ENVIRONMENT_ERRORS, Incident
from scopefuzz.triage.recognition import Tools

R = TypeVar("R", covariant=True)

_ATTEMPTS = 4
"""The most times that a task is started. A task whose workers keep dying may be what kills them."""
_OBJECTS_PER_COLLECTION = 100_000
"""The allocations between garbage collections. Python's default of 700 makes IR slow to build."""
_ONE_AT_A_TIME = threading.Lock()
"""A lock that runs one task at a time in a process, though Dask may offer several threads.

Tasks switch the garbage collector off and read the whole process's CPU clock.
"""
_tools_by_key: dict[str, Tools] = {}
"""A worker's cache of the compilers and corpus of the campaign that it last worked for."""


class Task(Protocol[R]):
    def run(self, tools: Tools) -> R: ...


@dataclass(frozen=True, slots=True)
class Done(Generic[R]):
    """The result of a task. If `result` is None, `incident` or `lost` gives the reason."""

    result: R | None = None
    cpu_seconds: float = 0.0
    incident: Incident | None = None
    lost: str = ""
    """The message of the error, in the set-up or the machine, that ended the task."""


def perform(task: Task[R], key: str, pickled_tools: bytes) -> Done[R] | None:
    """Run a task in a worker process, and return its result.

    `key` names the campaign's `Tools`, which are sent only once to each worker. If the worker does
    not have them and `pickled_tools` is empty, the result is None and the caller sends them.
    """
    with _ONE_AT_A_TIME:
        if key not in _tools_by_key:
            if not pickled_tools:
                return None
            _tools_by_key.clear()
            _tools_by_key[key] = pickle.loads(pickled_tools)
            gc.freeze()  # What has been imported need not be looked at again.
            gc.set_threshold(_OBJECTS_PER_COLLECTION, 5, 5)
        began = process.cpu_seconds_used()
        try:
            return Done(task.run(_tools_by_key[key]), process.cpu_seconds_used() - began)
        except ENVIRONMENT_ERRORS as error:
            return Done(lost=str(error))
        except Exception as error:
            return Done(None, process.cpu_seconds_used() - began, Incident.of(error))


@dataclass(slots=True)
class _Job:
    task: Task[Any]
    then: Callable[[Done[Any]], object]
    deaths: int = 0


class Pool(ABC):
    """Runs tasks on workers, and hands each result to a callback in the caller's thread."""

    def __init__(self, tools: Tools) -> None:
        self._key, self._pickled_tools = uuid4().hex, pickle.dumps(tools)
        self._jobs: dict[Future[Any], _Job] = {}
        self._finished: SimpleQueue[Future[Any]] = SimpleQueue()

    @property
    @abstractmethod
    def slots(self) -> int:
        """The number of tasks that can run at the same time."""

    @abstractmethod
    def _start(self, task: Task[Any], key: str, pickled_tools: bytes) -> Future[Any]:
        """Have a worker call this module's `perform` with these arguments. Return its future."""

    @abstractmethod
    def close(self) -> None:
        """Stop using the workers, and drop the tasks that are under way."""

    def refresh(self) -> None:  # noqa: B027
        """Update `slots`, for a pool whose workers can join and leave."""

    @property
    def busy(self) -> int:
        """How many tasks are under way."""
        return len(self._jobs)

    def submit(self, task: Task[R], then: Callable[[Done[R]], object]) -> None:
        self._launch(_Job(task, then), b"")

    def _launch(self, job: _Job, pickled_tools: bytes) -> None:
        future = self._start(job.task, self._key, pickled_tools)
        self._jobs[future] = job
        future.add_done_callback(self._finished.put)

    def wait(self, timeout: float) -> None:
        """Wait until a task has ended or the time has passed, and call that task's callback."""
        with suppress(Empty):
            self._finish(self._finished.get(timeout=timeout))

    def _finish(self, future: Future[Any]) -> None:
        job = self._jobs.pop(future)
        failure = "cancelled" if future.cancelled() else future.exception()
        job.deaths += failure is not None
        if job.deaths == _ATTEMPTS:
            job.then(Done(lost=f"its worker failed {_ATTEMPTS} times: {failure!r}"))
        elif failure is None and (done := future.result()):
            job.then(done)
        else:
            self._launch(job, self._pickled_tools)


class LocalPool(Pool):
    """A pool of worker processes on this machine, which end when the campaign's process does."""

    def __init__(self, tools: Tools, count: int) -> None:
        super().__init__(tools)
        self._count, self._others = count, set(multiprocessing.active_children())
        self._executor = self._new_executor()

    def _new_executor(self) -> ProcessPoolExecutor:
        return ProcessPoolExecutor(self._count, multiprocessing.get_context("spawn"), _prepare)

    @property
    def slots(self) -> int:
        return self._count

    def _start(self, task: Task[Any], key: str, pickled_tools: bytes) -> Future[Any]:
        # A new worker inherits the blocked signal, so Ctrl-C cannot catch it while it imports.
        before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            return self._executor.submit(perform, task, key, pickled_tools)
        except BrokenProcessPool:
            self.close()
            self._executor = self._new_executor()
            return self._executor.submit(perform, task, key, pickled_tools)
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
