"""Starting a program once, and forking it for each run.

Loading LLVM's libraries takes most of a short run. A small library, compiled here with `cc` and
preloaded, holds a compiled program just before its `main`, and upstream's tools where they parse
their options. An interpreted program chooses the place itself, by calling `scopefuzz_serve`.
Without `cc`, or if a program cannot be held, each run starts afresh. Each fork has its heap in
another place, but all have their code and stack in the same.
"""

from __future__ import annotations

import atexit
import os
import re
import resource
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

import psutil

_RUNS_BEFORE_SERVING = 3
"""The run of a program at which it gets a fork server. Fewer runs would not repay the set-up."""
_MOST_SERVERS = 8
_START_SECONDS = 5
_PID_BYTES = 4
_HELD_AT_OPTIONS = re.compile(r"mlir-(opt|translate)(-\d+)?")
"""The names of the tools that are held where they parse their options, rather than before `main`.

Any other tool may look at its arguments before it parses them.
"""


@cache
def _library(*, at_options: bool) -> int | None:
    """Compile the library that servers preload, and return a descriptor of it in memory.

    Returns None if compiling fails. With `at_options`, the library holds a tool at its option
    parser.
    """
    source = Path(__file__).with_suffix(".c")
    with suppress(OSError, subprocess.SubprocessError), tempfile.TemporaryDirectory() as folder:
        made = Path(folder, "server.so")
        command = ["cc", "-shared", "-fPIC", "-pipe", str(source), "-ldl", "-o", str(made)]
        command += ["-DAT_OPTIONS"] * at_options
        subprocess.run(command, capture_output=True, check=True, timeout=_START_SECONDS)
        os.write(library := os.memfd_create("server"), made.read_bytes())
        return library
    return None


class _Server:
    """A started program that waits, and forks a copy of itself for each request.

    The server ends when its socket is closed, or after a while with no request.
    """

    def __init__(self, program: Sequence[str], environment: Mapping[str, str]) -> None:
        with open(shutil.which(program[0]) or program[0], "rb") as file:
            is_interpreted = file.read(2) == b"#!" or len(program) > 1
        at_options = not is_interpreted and bool(_HELD_AT_OPTIONS.fullmatch(Path(program[0]).name))
        if (library := _library(at_options=at_options)) is None:
            raise OSError("no C compiler")
        self._socket, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._socket.settimeout(_START_SECONDS)
        settings = {"LD_PRELOAD": f"/proc/self/fd/{library}"}
        settings |= {"SCOPEFUZZ_SERVER": str(theirs.fileno())}
        settings |= {"SCOPEFUZZ_SERVE_LATE" if is_interpreted else "LD_BIND_NOW": "1"}
        with theirs:
            self.process = psutil.Popen(
                program,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                cwd=environment["PWD"],
                env={**environment, **settings},
                start_new_session=True,
                pass_fds=[library, theirs.fileno()],
            )
        try:
            # A fork loses all other threads, and we could not wait for a grandchild's forks.
            if self._answer() != self.process.pid or self.process.num_threads() > 1:
                raise OSError("it cannot be forked")
            self.process.rlimit(resource.RLIMIT_CORE, (0, 0))
            self._socket.settimeout(None)
        except BaseException:
            self.close()
            raise

    def _answer(self) -> int:
        if not (pid := int.from_bytes(self._socket.recv(_PID_BYTES), sys.byteorder)):
            raise OSError("it has ended")
        return pid

    def fork(self, words: Sequence[str], descriptors: Sequence[int]) -> int:
        request = b"".join(os.fsencode(word) + b"\0" for word in words)
        socket.send_fds(self._socket, [request], descriptors)
        return self._answer()

    def close(self) -> None:
        self._socket.close()
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()


_lock = threading.Lock()
_servers: dict[Hashable, _Server] = {}
_fresh_runs: Counter[Hashable] = Counter()


def fork(
    program: Sequence[str],
    arguments: Sequence[str],
    environment: Mapping[str, str],
    mark: str,
    descriptors: Sequence[int],
) -> int | None:
    """Fork a run of `program` from its server, and return the pid, which leads a new session.

    Returns None if the caller must start the program itself. It runs in the folder that PWD names.
    `mark` is one more environment variable, as NAME=VALUE. The descriptors are the child's three
    standard streams and one more that it keeps open.
    """
    if "LD_PRELOAD" in environment:
        return None
    with _lock, suppress(OSError, psutil.Error):
        built = os.stat(program[0]).st_mtime_ns
        key = (*program, built, *environment.items())
        if key not in _servers:
            _fresh_runs[key] += 1
            if _fresh_runs[key] != _RUNS_BEFORE_SERVING:  # A larger count: the server failed.
                return None
            if len(_servers) == _MOST_SERVERS:
                _servers.pop(next(iter(_servers))).close()
            _servers[key] = _Server(program, environment)
            del _fresh_runs[key]
        server = _servers[key] = _servers.pop(key)
        try:
            return server.fork([mark, *arguments], descriptors)
        except BaseException:
            _servers.pop(key).close()
            raise
    return None


def cpu_seconds() -> float:
    """Return the CPU time that the running servers have used."""
    with _lock:
        return sum(sum(server.process.cpu_times()[:2]) for server in _servers.values())


@atexit.register
def close_all() -> None:
    with _lock:
        while _servers:
            _servers.popitem()[1].close()
