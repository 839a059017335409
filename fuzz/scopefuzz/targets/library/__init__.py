"""A toolchain made of a shared library with MLIR's C API, which is how LLVM's main is tested."""

from __future__ import annotations

import os
import shlex
import sys
import tempfile
import zipfile
from importlib import resources
from pathlib import Path

from scopecheck import process
from scopefuzz.errors import UsageError

PACKAGE = "torch-mlir"
"""The PyPI package that supplies the library.

Its wheels follow LLVM's main, and hold the upstream passes and the translation to LLVM IR.
"""
_MEMBER = "torch_mlir/_mlir_libs/libTorchMLIRAggregateCAPI.so"
_PROGRAMS = ("mlir-opt", "mlir-translate", "mlir-runner")
_LARGEST_WHEEL = 2**30


def wrap(library: Path, prefix: Path) -> Path:
    """Write scripts under `prefix` that act as MLIR's tools on `library`.

    Return mlir-opt's path.
    """
    folder, link = prefix / "bin", prefix / "lib" / "libMLIR.so"
    for made in (folder, link.parent):
        made.mkdir(parents=True, exist_ok=True)
    if link != library and not link.is_symlink():
        link.symlink_to(library)
    command = shlex.join(
        [os.path.realpath(sys.executable), "-IS", str(folder / "capi.py"), str(link)]
    )
    scripts = dict.fromkeys(_PROGRAMS, f'#!/bin/sh\nexec {command} "$@"\n')
    scripts["capi.py"] = (
        resources.files(__package__).joinpath("capi.py").read_text(encoding="utf-8")
    )
    for name, text in scripts.items():
        # An unchanged file is not rewritten, since a campaign would see a replaced toolchain.
        if not (path := folder / name).exists() or path.read_text(encoding="utf-8") != text:
            with tempfile.NamedTemporaryFile(
                "w", dir=folder, delete=False, encoding="utf-8"
            ) as new:
                new.write(text)
            os.chmod(new.name, 0o755)
            os.replace(new.name, path)
    return folder / "mlir-opt"


def fetch(library: Path) -> None:
    """Download the newest wheel of `PACKAGE`, and extract its MLIR library to the path `library`.

    pip does the download, so that the user's own index and proxy settings hold.
    """
    library.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=library.parent) as folder:
        command = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--no-input"]
        command += ["--only-binary", ":all:", "--dest", folder, PACKAGE]
        limits = process.Limits(cpu_seconds=300, output_bytes=_LARGEST_WHEEL)
        said = process.run(command, limits=limits).stderr.strip().rpartition("\n")[2]
        try:
            with zipfile.ZipFile(next(Path(folder).glob("*.whl"))) as wheel:
                os.replace(wheel.extract(_MEMBER, folder), library)
        except (StopIteration, KeyError, zipfile.BadZipFile) as error:
            raise UsageError(f"could not fetch {PACKAGE}: {said or error}") from error
