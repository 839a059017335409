"""The scratch folder in which child processes run, so that what they write harms no file."""

from __future__ import annotations

import atexit
import shutil
import subprocess
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

_JANITOR = 'exec 3<&0; { read -r _ <&3; rm -rf -- "$0"; } &'
"""A shell script that stays behind to remove a folder once its input is closed, even by a kill."""


@cache
def _root() -> Path:
    root = tempfile.mkdtemp(prefix="scopefuzz-")
    janitor = subprocess.Popen(
        ["/bin/sh", "-c", _JANITOR, root],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env={"PATH": "/bin:/usr/bin"},
        start_new_session=True,
    )
    janitor.wait()
    atexit.register(janitor.communicate)  # Its output ends when the folder is gone.
    return Path(root)


def folder() -> Path:
    """Return this thread's scratch folder. It stays the same, so that a fork server can use it."""
    own = _root() / str(threading.get_ident())
    own.mkdir(parents=True, exist_ok=True)
    return own


@contextmanager
def kept() -> Iterator[Path]:
    """Yield a folder for files that outlive the child which writes them, such as an executable."""
    with tempfile.TemporaryDirectory(dir=_root()) as name:
        yield Path(name)


def clear() -> None:
    for path in folder().iterdir():
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path, ignore_errors=True)
        else:
            path.unlink(missing_ok=True)


def lend(file: Path) -> None:
    """Give the next child a copy of a file, at the same relative path."""
    copy = folder() / file
    copy.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(file, copy)
