"""The workers of a Dask cluster. Each needs this scopefuzz, and the tools at the same paths."""

from __future__ import annotations

import time
from concurrent.futures import Future
from typing import Any

from scopefuzz.campaign.pool import Pool, Task, perform
from scopefuzz.errors import UsageError

_CONNECT_SECONDS = 10
_WITHOUT_WORKERS_SECONDS = 60
_CENSUS_SECONDS = 2


class ClusterPool(Pool):
    def __init__(self, address: str) -> None:
        super().__init__()
        try:
            from distributed import Client
            from distributed.comm import get_address_host
        except ImportError as error:
            raise UsageError("--scheduler needs Dask: pip install '.[dask]' in a clone") from error
        self._address = address
        try:
            get_address_host(address)  # A client with a malformed one takes long to give up.
            self._client: Any = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise UsageError(f"cannot reach the Dask scheduler at {address}: {error}") from error
        self._executor = self._client.get_executor(pure=False)
        self._workers, self._counted, self._last_worker_seen = 0, 0.0, time.monotonic()

    @property
    def slots(self) -> int:
        """Workers may come and go."""
        now = time.monotonic()
        if now - self._counted > _CENSUS_SECONDS:
            try:
                self._workers, self._counted = len(self._client.nthreads()), now
            except Exception as error:  # Dask has no one type for a lost connection.
                raise UsageError(f"the Dask scheduler at {self._address} is gone") from error
        if self._workers:
            self._last_worker_seen = now
        elif now - self._last_worker_seen > _WITHOUT_WORKERS_SECONDS:
            raise UsageError(f"the Dask scheduler at {self._address} has no workers")
        return max(self._workers, 1)

    def _start(self, task: Task) -> Future[Any]:
        try:
            future: Future[Any] = self._executor.submit(
                perform, task.worker, task.method, task.arguments
            )
        except Exception as error:
            raise UsageError(f"the Dask scheduler at {self._address} is gone") from error
        return future

    def close(self) -> None:
        self._client.close()
