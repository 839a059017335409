"""The small OpenMP runtime that the reference lowering calls, on Python's threads.

ctypes lets go of the interpreter lock while compiled code runs, so these are real threads, and the
reference target needs no libomp.
"""

from __future__ import annotations

import ctypes
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

_MAX_THREADS = 32
_BODY = ctypes.CFUNCTYPE(None, ctypes.c_void_p)


class _Member(threading.local):
    number = 0
    team = threading.Barrier(1)


class Runtime:
    def __init__(self) -> None:
        self.threads = 1
        self._member = _Member()
        self._spare = threading.Semaphore(_MAX_THREADS)
        self._locks: dict[int, threading.Lock] = {}
        self._callbacks: list[Any] = []

    def symbols(self) -> dict[str, int]:
        word, pointer = ctypes.c_int64, ctypes.c_void_p
        table: dict[str, tuple[Callable[..., Any], tuple[Any, ...]]] = {
            "fork": (self._fork, (None, pointer, pointer, word)),
            "thread_number": (lambda: self._member.number, (word,)),
            "team_size": (lambda: self._member.team.parties, (word,)),
            "barrier": (lambda: self._member.team.wait(), (word,)),
            "lock": (lambda n: self._locks.setdefault(n, threading.Lock()).acquire(), (word, word)),
            "unlock": (self._unlock, (None, word)),
        }
        addresses = {}
        for name, (function, types) in table.items():
            self._callbacks.append(ctypes.CFUNCTYPE(*types)(function))
            addresses[f"__scopefuzz_{name}"] = ctypes.cast(self._callbacks[-1], pointer).value or 0
        return addresses

    def _unlock(self, number: int) -> None:
        """Release a lock. Miscompiled code may release a free lock, which does nothing here."""
        if lock := self._locks.get(number):
            with suppress(RuntimeError):
                lock.release()

    def _fork(self, body: int, captures: int, requested: int) -> None:
        """Run `body` on a new team with the caller as thread 0, or on fewer threads if need be."""
        wanted = min(requested or self.threads, _MAX_THREADS) - 1
        extra = sum(self._spare.acquire(blocking=False) for _ in range(wanted))
        team, member = threading.Barrier(extra + 1), self._member

        def run(number: int) -> None:
            outer = member.number, member.team
            member.number, member.team = number, team
            _BODY(body)(captures)
            member.number, member.team = outer

        others = [threading.Thread(target=run, args=(number + 1,)) for number in range(extra)]
        for thread in others:
            thread.start()
        run(0)
        for thread in others:
            thread.join()
            self._spare.release()
