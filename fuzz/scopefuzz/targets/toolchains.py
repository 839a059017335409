"""Finds the MLIR toolchains on this machine, and fetches others from conda-forge."""

from __future__ import annotations

import asyncio
import fcntl
import filecmp
import os
import re
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

import platformdirs

from scopecheck import process
from scopefuzz.errors import UsageError
from scopefuzz.targets import library

RELEASE_NAME = re.compile(r"mlir-(\d+)")
SEARCH_VARIABLE = "SCOPEFUZZ_SEARCH"
"""The environment variable that lists, with `:`, the folders to search in place of PATH."""
MAIN = "mlir-main"
_LIBRARY_NAME = re.compile(r".*\.so(\.[\w.]+)?")
_WITH_SIBLINGS = re.compile("mlir-opt|fir-opt")
_COMPLETE = ".scopefuzz-complete"
# mlir depends on these, but its tools do not, and they are most of the download.
_UNNEEDED = ("llvmdev", "llvm-tools")


@dataclass(frozen=True, slots=True)
class Toolchain:
    name: str
    opt: Path
    translator: Path | None = None
    """The mlir-translate that the user named, to be used in place of the one beside `opt`."""
    flang: Path | None = None
    """The Flang that the user named as the target."""

    def tool(self, *names: str) -> Path | None:
        """Return the first of the named programs that is installed beside this mlir-opt, if any."""
        opt = self.opt.resolve()
        if not (match := _WITH_SIBLINGS.match(opt.name)):
            return None
        siblings = (opt.with_name(opt.name.replace(match[0], name)) for name in names)
        return next((path for path in siblings if path.is_file()), None)

    def runner(self) -> Path | None:
        return self.tool("mlir-runner", "mlir-cpu-runner")

    def commit(self) -> str:
        """Return the commit of LLVM that the build's headers record, or ""."""
        header = self.opt.resolve().parent.parent / "include/llvm/Support/VCSRevision.h"
        text = header.read_text(encoding="utf-8") if header.is_file() else ""
        return "".join(re.findall(r"#define LLVM_REVISION\W+R?\W*([0-9a-f]{7,})", text))

    def libomp(self) -> Path | None:
        folder = self.opt.resolve().parent.parent / "lib"
        return next(
            (p for p in (folder / "libomp.so", folder / "libomp.so.5") if p.is_file()), None
        )


def cache_folder() -> Path:
    return platformdirs.user_cache_path("scopefuzz") / "toolchains"


def at(path: Path) -> Toolchain | None:
    """Return the toolchain at `path`, or None if there is none.

    The path may be an LLVM build or install folder, a shared library, a program, or a name on PATH.
    """
    if path.is_file() and _LIBRARY_NAME.fullmatch(path.name):
        whole = path.absolute()
        prefix = cache_folder().with_name("libraries") / sha256(bytes(whole)).hexdigest()[:16]
        return Toolchain(str(whole), library.wrap(whole, prefix))
    options = [path / "bin" / "mlir-opt", path / "mlir-opt", path] if path.is_dir() else [path]
    # Debian puts only names with a version on PATH.
    beside = (release.opt.with_name(str(path)) for release in reversed(installed()))
    found = next(filter(None, map(shutil.which, options)), None)
    if found is None and str(path) in ("fir-opt", "flang"):
        found = next(filter(None, map(shutil.which, beside)), None)
    if found is None:
        return None
    opt = Path(found).absolute()
    if "flang" in opt.name:
        return _around(opt)
    return Toolchain(str(path.absolute() if path.is_dir() else opt), opt)


def _around(flang: Path) -> Toolchain | None:
    """Return the toolchain of a Flang, with the mlir-opt beside it, or else with the newest."""
    options = [flang.resolve().with_name(name) for name in ("mlir-opt", "fir-opt")]
    options += [release.opt for release in reversed(installed())]
    return next((Toolchain(str(flang), opt, flang=flang) for opt in options if opt.is_file()), None)


def gfortran() -> Path | None:
    found = shutil.which("gfortran", path=os.environ.get(SEARCH_VARIABLE))
    return Path(found).absolute() if found else None


def version_of(opt: Path) -> str:
    match = re.search(r"LLVM version (\S+)", process.run([opt, "--version"]).stdout)
    return match[1] if match else "unknown"


def installed() -> list[Toolchain]:
    """Return one toolchain for each installed MLIR release, oldest first.

    A system installation is preferred to one that scopefuzz has fetched.
    """
    if SEARCH_VARIABLE in os.environ:
        folders = [Path(entry) for entry in os.environ[SEARCH_VARIABLE].split(":") if entry]
    else:
        folders = [*map(Path, os.get_exec_path()), *sorted(Path("/usr/lib").glob("llvm-*/bin"))]
    folders += [marker.parent / "bin" for marker in sorted(cache_folder().glob(f"*/{_COMPLETE}"))]
    programs = [path for folder in folders for path in sorted(folder.glob("mlir-opt*"))]
    found: dict[int, Toolchain] = {}
    for opt in dict.fromkeys(path.resolve() for path in programs if shutil.which(path)):
        in_path = re.search(r"(?:llvm|mlir)-(\d+)/bin/mlir-opt$", str(opt))
        release = in_path[1] if in_path else version_of(opt).partition(".")[0]
        if release.isdigit():
            found.setdefault(int(release), Toolchain(f"mlir-{release}", opt))
    return [found[release] for release in sorted(found)]


def find(release: int) -> Toolchain | None:
    return next((found for found in installed() if found.name == f"mlir-{release}"), None)


def _main_library() -> Path:
    return cache_folder() / "main" / "lib" / "libMLIR.so"


def main() -> Toolchain | None:
    """Return the fetched build of LLVM's main branch, or None if it has not been fetched."""
    path = _main_library()
    return Toolchain(MAIN, library.wrap(path, path.parents[1])) if path.exists() else None


def install_main(say: Callable[[str], object]) -> Toolchain:
    """Download a build of LLVM's main branch, replacing any earlier one, and return it."""
    path = _main_library()
    say(f"Fetching the library of {library.PACKAGE}, which follows LLVM's main, into {path.parent}")
    library.fetch(path)
    return Toolchain(MAIN, library.wrap(path, path.parents[1]))


def any_libomp() -> Path | None:
    """Return the newest installed libomp, for a toolchain that has none. Any release will do."""
    return next(filter(None, (toolchain.libomp() for toolchain in reversed(installed()))), None)


def another_libomp(first: str) -> Path | None:
    """Return an installed libomp whose contents differ from the file `first`, if there is one."""
    found = filter(None, (toolchain.libomp() for toolchain in reversed(installed())))
    return next((path for path in found if not filecmp.cmp(path, first, shallow=False)), None)


def install(release: int, say: Callable[[str], object]) -> Toolchain:
    prefix = cache_folder() / f"mlir-{release}"
    prefix.parent.mkdir(parents=True, exist_ok=True)
    with (prefix.parent / ".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (prefix / _COMPLETE).exists():
            say(f"Fetching MLIR {release} from conda-forge into {prefix}")
            try:
                asyncio.run(_fetch(release, prefix))
            except Exception as error:  # py-rattler's errors have no common base.
                shutil.rmtree(prefix, ignore_errors=True)
                reason = str(error).strip().partition("\n")[0]
                raise UsageError(
                    f"could not fetch MLIR {release} from conda-forge: {reason}"
                ) from error
            (prefix / _COMPLETE).touch()
    return Toolchain(prefix.name, prefix / "bin" / "mlir-opt")


async def _fetch(release: int, prefix: Path) -> None:
    import rattler

    records = await rattler.solve(
        ["conda-forge"],
        [f"mlir {release}.*", "llvm-openmp"],
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    needed = [record for record in records if not record.name.normalized.startswith(_UNNEEDED)]
    await rattler.install(needed, prefix, show_progress=False)
