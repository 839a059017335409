"""The only code that starts a child process, always with limits.

Memory is limited by watching resident size, because a limit on address space kills sanitizer
builds at start-up. A child's streams are anonymous in-memory files, so nothing is left on disk,
and its whole process group dies with the call or with this process, even on SIGKILL.
"""

from __future__ import annotations

import fcntl
import math
import os
import resource
import select
import signal
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from enum import Enum
from itertools import count
from typing import IO

import psutil

STDIN = "/dev/stdin"
"""A path under which a child can open its input as a regular file."""

_POLL_SECONDS = 0.1
_POLLS_PER_CENSUS = 4
"""Finding a child's descendants takes a look at every process of the machine."""
_WALL_PER_CPU_SECOND = 10
"""A child that sleeps uses no CPU time; one on a busy machine may get only this small a share."""
_WALL_GRACE_SECONDS = 10


class Limit(Enum):
    TIME = "time"
    MEMORY = "memory"
    OUTPUT = "output"


@dataclass(frozen=True, slots=True)
class Limits:
    cpu_seconds: float = 60.0
    wall_seconds: float | None = None
    """By default, far enough above `cpu_seconds` that load alone never reaches it."""
    silent_seconds: float = math.inf
    """CPU time without a byte of output."""
    resident_bytes: int = 2 * 2**30
    output_bytes: int = 64 * 2**20


@dataclass(frozen=True, slots=True)
class Completed:
    status: int
    """The exit status, or minus the signal that ended the child."""
    stdout: str
    stderr: str
    cpu_seconds: float
    exceeded: Limit | None

    @property
    def ok(self) -> bool:
        return self.status == 0 and self.exceeded is None


def run(
    command: Sequence[str | os.PathLike[str]],
    stdin: str = "",
    limits: Limits = Limits(),
    environment: Mapping[str, str] | None = None,
) -> Completed:
    """Run `command` to its end or to a limit. `environment` adds to this process's own."""
    with ExitStack() as stack:
        source, out, err = (
            stack.enter_context(open(os.memfd_create(name), "w+b")) for name in ("in", "out", "err")
        )
        source.write(stdin.encode())
        source.seek(0)
        lifeline, held = os.pipe()
        stack.callback(os.close, lifeline)
        stack.callback(os.close, held)
        child = subprocess.Popen(
            command,
            stdin=source,
            stdout=out,
            stderr=err,
            env={**os.environ, **(environment or {})},
            start_new_session=True,
            pass_fds=[lifeline],
        )
        try:
            _kill_group_when_closed(lifeline, child.pid)
            with suppress(ProcessLookupError):
                resource.prlimit(child.pid, resource.RLIMIT_CORE, (0, 0))
                resource.prlimit(child.pid, resource.RLIMIT_FSIZE, (limits.output_bytes,) * 2)
            exceeded = _watch(child.pid, limits, lambda: _size(out) + _size(err))
        finally:
            with suppress(ProcessLookupError):
                os.killpg(child.pid, signal.SIGKILL)
            _, status, usage = os.wait4(child.pid, 0)
            child.returncode = os.waitstatus_to_exitcode(status)
        if max(_size(out), _size(err)) >= limits.output_bytes:
            exceeded = Limit.OUTPUT
        cpu_seconds = usage.ru_utime + usage.ru_stime
        return Completed(child.returncode, _text(out), _text(err), cpu_seconds, exceeded)


def signal_name(status: int) -> str:
    """`SIGSEGV` for -11, `exit status 3` for 3."""
    try:
        return signal.Signals(-status).name
    except ValueError:
        return f"exit status {status}"


def cpu_seconds_used() -> float:
    """By this process and the children that it has waited for."""
    return time.process_time() + children_cpu_seconds()


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _size(stream: IO[bytes]) -> int:
    return os.fstat(stream.fileno()).st_size


def _text(stream: IO[bytes]) -> str:
    stream.seek(0)
    return stream.read().decode(errors="replace")


def _kill_group_when_closed(lifeline: int, group: int) -> None:
    """Have the kernel kill `group` once the pipe's other end, which only we hold, is closed."""
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, -group)
    fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)


def _watch(pid: int, limits: Limits, written: Callable[[], int]) -> Limit | None:
    """Wait until the child exits, or until it and its descendants pass a limit."""
    wall = limits.wall_seconds or limits.cpu_seconds * _WALL_PER_CPU_SECOND + _WALL_GRACE_SECONDS
    deadline = time.monotonic() + wall
    pause = min(_POLL_SECONDS, limits.cpu_seconds / 2, limits.silent_seconds / 3)
    family: list[psutil.Process] = []
    size, last_heard = 0, 0.0
    exited = os.pidfd_open(pid)
    try:
        for poll in count(1):
            if select.select([exited], [], [], pause)[0]:
                break
            with suppress(psutil.Error):
                family = family or [psutil.Process(pid)]
                if poll % _POLLS_PER_CENSUS == 0:
                    family[1:] = family[0].children(recursive=True)
            cpu_seconds, resident_bytes = _usage(family)
            if written() > size:
                size, last_heard = written(), cpu_seconds
            if resident_bytes > limits.resident_bytes:
                return Limit.MEMORY
            silent = cpu_seconds - last_heard > limits.silent_seconds
            if silent or cpu_seconds > limits.cpu_seconds or time.monotonic() > deadline:
                return Limit.TIME
        return None
    finally:
        os.close(exited)


def _usage(family: Sequence[psutil.Process]) -> tuple[float, int]:
    cpu_seconds, resident_bytes = 0.0, 0
    for member in family:
        with suppress(psutil.Error):
            cpu_seconds += sum(member.cpu_times()[:4])
            resident_bytes += member.memory_info().rss
    return cpu_seconds, resident_bytes
