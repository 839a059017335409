"""Running a child process, always with limits.

Memory is limited by watching resident size, because a limit on address space kills sanitizer
builds at start-up. A child runs in a scratch folder, and leaves nothing on disk. Its whole process
group dies with the call or with this process, even on SIGKILL.
"""

from __future__ import annotations

import fcntl
import math
import os
import resource
import secrets
import select
import signal
import subprocess
import sys
import termios
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from enum import Enum
from pathlib import Path

import psutil

from scopecheck import fork_server, scratch

STDIN = "/dev/stdin"
"""A path under which a child can open its input as a regular file."""

_MARK = "SCOPEFUZZ_CHILD"
_MOST_PIDS_TRIED = 1000
_PIPE_BYTES = 1 << 20
_DRAIN_SECONDS = 0.02
"""The interval at which a child's pipes are read.

LLVM writes diagnostics a word at a time, and waking for each would cost more than the pass.
"""
_TIMED_OUT = 124
"""The exit status of `timeout` when it has ended its command."""
_SIGNALLED = 128
"""What a shell adds to the number of the signal that ended a command."""
_POLL_SECONDS = 0.1
_POLLS_PER_SILENCE = 10
_CENSUS_SECONDS = 0.4
"""The interval at which a child's descendants are listed, which scans every process."""
_WALL_PER_CPU_SECOND = 10
"""The elapsed seconds allowed for each CPU second, since a busy machine gives a child few."""
_WALL_GRACE_SECONDS = 10


class Limit(Enum):
    """The kind of limit that a child process has exceeded."""

    TIME = "time"
    IDLE = "sleep"
    MEMORY = "memory"
    OUTPUT = "output"


@dataclass(frozen=True, slots=True)
class Limits:
    """The limits on a child process and its descendants together."""

    cpu_seconds: float = 60.0
    wall_seconds: float | None = None
    """The limit on elapsed time. None: so far above `cpu_seconds` that load alone never hits it."""
    silent_seconds: float = math.inf
    """The most CPU time that the child may use without printing a byte."""
    idle_seconds: float = math.inf
    """The longest time that the child may sleep, neither computing nor printing."""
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

    def of_its_command(self) -> Completed:
        """Return how the last command of a shell ended, given how the shell did."""
        if self.status == _TIMED_OUT:
            return replace(self, exceeded=Limit.TIME)
        is_signal = self.status - _SIGNALLED in signal.valid_signals()
        return replace(self, status=_SIGNALLED - self.status) if is_signal else self


def run(
    command: Sequence[str | os.PathLike[str]],
    stdin: str = "",
    limits: Limits = Limits(),
    environment: Mapping[str, str] | None = None,
    fixed_words: int = 0,
) -> Completed:
    """Run `command` until it ends or exceeds a limit. `environment` adds to this process's own.

    If `fixed_words` is positive, that many leading words of the command name a program that may be
    forked from a waiting copy (see `fork_server`) rather than started anew.
    """
    with ExitStack() as stack:
        out, err, mark = _Output(stack), _Output(stack), secrets.token_hex(8)
        lifeline, _ = _pipe(stack)
        streams = (_input(stack, stdin.encode(errors="surrogateescape")), out.inlet, err.inlet)
        words, folder = [os.fspath(word) for word in command], str(scratch.folder())
        variables = {**os.environ, "TMPDIR": folder, "PWD": folder, **(environment or {})}
        stack.callback(scratch.clear)
        child, pid = None, None
        if fixed_words:
            parts = words[:fixed_words], words[fixed_words:]
            pid = fork_server.fork(*parts, variables, f"{_MARK}={mark}", [*streams, lifeline])
        if pid is None:
            child = subprocess.Popen(
                words,
                stdin=streams[0],
                stdout=streams[1],
                stderr=streams[2],
                cwd=folder,
                env={**variables, _MARK: mark},
                start_new_session=True,
                pass_fds=[lifeline],
            )
            pid = child.pid
        try:
            _kill_group_when_closed(lifeline, pid)
            with suppress(ProcessLookupError):
                resource.prlimit(pid, resource.RLIMIT_CORE, (0, 0))
                largest = min(limits.output_bytes, _largest_file())
                resource.prlimit(pid, resource.RLIMIT_FSIZE, (largest, largest))
            exceeded = _watch(pid, limits, lambda: out.drain() + err.drain())
        finally:
            with suppress(ProcessLookupError):
                os.killpg(pid, signal.SIGKILL)
            _, ending, usage = os.wait4(pid, 0)
            status = os.waitstatus_to_exitcode(ending)
            if child:
                child.returncode = status
            _kill_escaped(pid, mark)
        if out.drain() + err.drain() >= limits.output_bytes:
            exceeded = Limit.OUTPUT
        return Completed(status, out.text(), err.text(), usage.ru_utime + usage.ru_stime, exceeded)


def signal_name(status: int) -> str:
    """Return words for a child's status: `SIGSEGV` for -11, `exit status 3` for 3."""
    try:
        return signal.Signals(-status).name
    except ValueError:
        return f"exit status {status}"


def cpu_seconds_used() -> float:
    """Return the CPU time used by this process, its fork servers and its finished children."""
    return time.process_time() + children_cpu_seconds()


def children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime + fork_server.cpu_seconds()


def _pipe(stack: ExitStack) -> tuple[int, int]:
    ends = os.pipe()
    for end in ends:
        stack.callback(os.close, end)
    return ends


class _Output:
    """The collector of one output stream of a child.

    It uses a pipe, to which the user's limit on the size of files does not apply.
    """

    def __init__(self, stack: ExitStack) -> None:
        self._outlet, self.inlet = _pipe(stack)
        self._data = bytearray()
        os.set_blocking(self._outlet, False)
        with suppress(PermissionError):
            fcntl.fcntl(self._outlet, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)

    def drain(self) -> int:
        """Read what the pipe holds, and return the number of bytes collected so far."""
        if fcntl.ioctl(self._outlet, termios.FIONREAD, bytes(4)) != bytes(4):
            self._data += os.read(self._outlet, _PIPE_BYTES)
        return len(self._data)

    def text(self) -> str:
        return self._data.decode(errors="replace")


def _largest_file() -> int:
    limit = resource.getrlimit(resource.RLIMIT_FSIZE)[0]
    return sys.maxsize if limit == resource.RLIM_INFINITY else limit


def _input(stack: ExitStack, data: bytes) -> int:
    """Return a file descriptor from which a child can read `data`.

    It is a file in memory, since some tools insist on a regular file. If the user's limit on file
    sizes forbids that, it is a pipe.
    """
    if len(data) <= _largest_file():
        file = stack.enter_context(open(os.memfd_create("in"), "w+b"))  # noqa: SIM115
        file.write(data)
        file.seek(0)
        return file.fileno()
    outlet, inlet = os.pipe()
    stack.callback(os.close, outlet)

    def feed() -> None:
        with suppress(BrokenPipeError), open(inlet, "wb") as stream:
            stream.write(data)

    threading.Thread(target=feed, daemon=True).start()
    return outlet


def _kill_escaped(child: int, mark: str) -> None:
    """Kill a child's descendants that left its process group, found by `mark` in their environment.

    Only processes newer than the child need a look.
    """
    newest = int(Path("/proc/loadavg").read_text().split()[-1])
    is_short = 0 <= newest - child < _MOST_PIDS_TRIED
    for pid in range(child + 1, newest + 1) if is_short else psutil.pids():
        with suppress(OSError):
            if f"{_MARK}={mark}".encode() in Path(f"/proc/{pid}/environ").read_bytes():
                os.kill(pid, signal.SIGKILL)


def _kill_group_when_closed(lifeline: int, group: int) -> None:
    """Have the kernel kill `group` once the pipe's other end, which only we hold, is closed."""
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, -group)
    fcntl.fcntl(lifeline, fcntl.F_SETSIG, signal.SIGKILL)
    fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)


def _watch(pid: int, limits: Limits, drain: Callable[[], int]) -> Limit | None:
    """Wait until the child exits, or return the limit that it and its descendants exceed first."""
    wall = limits.wall_seconds or limits.cpu_seconds * _WALL_PER_CPU_SECOND + _WALL_GRACE_SECONDS
    started = polled = last_active = time.monotonic()
    pause = min(_POLL_SECONDS, limits.cpu_seconds / 2, limits.silent_seconds / _POLLS_PER_SILENCE)
    family, size, last_heard, used = _Family(pid), 0, 0.0, 0.0
    exited = os.pidfd_open(pid)
    try:
        while not select.select([exited], [], [], _DRAIN_SECONDS)[0]:
            written, now = drain(), time.monotonic()
            if written >= limits.output_bytes:
                return Limit.OUTPUT
            if now - polled < pause:
                continue
            cpu_seconds, resident_bytes, is_runnable = family.usage()
            if is_runnable or written > size or cpu_seconds > used:
                last_active = now
            last_heard = cpu_seconds if written > size else last_heard
            polled, size, used = now, written, cpu_seconds
            if resident_bytes > limits.resident_bytes:
                return Limit.MEMORY
            if now - last_active > limits.idle_seconds:
                return Limit.IDLE
            silent = cpu_seconds - last_heard > limits.silent_seconds
            if silent or cpu_seconds > limits.cpu_seconds or now - started > wall:
                return Limit.TIME
        return None
    finally:
        os.close(exited)


class _Family:
    """A child process and its descendants, whose use of resources is measured together."""

    def __init__(self, pid: int) -> None:
        self._pid, self._counted = pid, time.monotonic()
        self._members: list[psutil.Process] = []

    def usage(self) -> tuple[float, int, bool]:
        """Return the family's CPU seconds and resident bytes, and whether any member is busy.

        A process is busy while it runs, or waits for a core or a disk.
        """
        with suppress(psutil.Error):
            self._members = self._members or [psutil.Process(self._pid)]
            if time.monotonic() - self._counted >= _CENSUS_SECONDS:
                self._counted = time.monotonic()
                self._members[1:] = self._members[0].children(recursive=True)
        cpu_seconds, resident_bytes, is_runnable = 0.0, 0, False
        for member in self._members:
            with suppress(psutil.Error), member.oneshot():
                cpu_seconds += sum(member.cpu_times()[:4])
                resident_bytes += member.memory_info().rss
                is_runnable |= member.status() in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
        return cpu_seconds, resident_bytes, is_runnable
