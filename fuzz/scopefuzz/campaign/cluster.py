"""Runs tasks on a Dask cluster, whose workers need scopefuzz and the tools at the same paths."""

from __future__ import annotations

import time
from concurrent.futures import Future
from typing import Any

from scopefuzz.campaign.pool import Pool, Task, perform
from scopefuzz.errors import UsageError
from scopefuzz.triage.recognition import Tools

_ANSWER_SECONDS = 10
"""How long the scheduler may take to accept a connection, before the address counts as wrong."""
_WITHOUT_WORKERS_SECONDS = 60
"""How long a cluster may have no worker before the campaign ends: enough for one to restart."""


class ClusterPool(Pool):
    def __init__(self, tools: Tools, address: str) -> None:
        super().__init__(tools)
        try:
            from distributed import Client
            from distributed.comm import get_address_host
        except ImportError as error:
            raise UsageError("--scheduler needs Dask: pip install '.[dask]' in a clone") from error
        self._address = address
        try:
            get_address_host(address)  # A client with a malformed one takes long to give up.
            self._client: Any = Client(address, timeout=_ANSWER_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise UsageError(f"cannot reach the Dask scheduler at {address}: {error}") from error
        self._executor = self._client.get_executor(pure=False)
        self._workers, self._last_worker_seen = 0, time.monotonic()
        self.refresh()

    @property
    def slots(self) -> int:
        return max(self._workers, 1)

    def refresh(self) -> None:
        try:
            self._workers = len(self._client.nthreads())
        except Exception as error:  # Dask has no one type for a lost connection.
            raise UsageError(f"the Dask scheduler at {self._address} is gone") from error
        if self._workers:
            self._last_worker_seen = time.monotonic()
        elif time.monotonic() - self._last_worker_seen > _WITHOUT_WORKERS_SECONDS:
            raise UsageError(f"the Dask scheduler at {self._address} has no workers")

    def _start(self, task: Task[Any], key: str, pickled_tools: bytes) -> Future[Any]:
        try:
            future: Future[Any] = self._executor.submit(perform, task, key, pickled_tools)
        except Exception as error:
            raise UsageError(f"the Dask scheduler at {self._address} is gone") from error
        return future

    def close(self) -> None:
        self._client.close()
