"""Reads a user's Fortran file as a listing, with the modules that it uses and a driver."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from scopecheck.fortran import listing
from scopecheck.fortran.listing import Source
from scopecheck.ir import Module, print_module
from scopefuzz.catalogue.steps import FlangRun, Pipeline
from scopefuzz.errors import UsageError
from scopefuzz.sources.text import Chunk, read_text
from scopefuzz.targets import Target
from scopefuzz.targets.fortran.driver import driver_for

_FIXED = (".f", ".f77", ".ff", ".for", ".F", ".FOR", ".fpp", ".FPP")
_FREE = (".f90", ".f95", ".f03", ".f08", ".f18")
SUFFIXES = (*_FIXED, *_FREE, *map(str.upper, _FREE), ".ff90", ".ff95")
_MOST_LINES = 20_000
_DEFINES = re.compile(r"(?im)^\s*module\s+(\w+)\s*(?:!.*)?$")
_USES = re.compile(r"(?im)^\s*use\b\s*(?:,\s*non_intrinsic\s*)?(?:::)?\s*(\w+)")


def is_fortran(source: str | Path) -> bool:
    return Path(source).suffix in SUFFIXES


def flags_in(arguments: Iterable[str] | None) -> tuple[str, ...]:
    """Return the values of --flang-arg as single flags, whose paths hold in any folder."""
    flags: list[str] = []
    for argument in arguments or ():
        is_one = re.match(r"-[ILD]\S", argument) or not argument.startswith("-")
        flags += [argument] if is_one else argument.split(maxsplit=1)
    joined = re.sub(r"(^| )(-[IL]) ", r"\1\2", shlex.join(flags))
    return tuple(
        flag[:2] + os.path.abspath(flag[2:]) if flag.startswith(("-I", "-L")) else flag
        for flag in shlex.split(joined)
    )


@lru_cache(maxsize=64)
def _modules_under(folder: Path, pattern: str) -> dict[str, list[Path]]:
    found: dict[str, list[Path]] = {}
    for path in sorted(filter(is_fortran, folder.glob(pattern))):
        for name in _DEFINES.findall(path.read_text(errors="replace")) if path.is_file() else ():
            found.setdefault(name.lower(), []).append(path)
    return found


def _providers(path: Path, folders: Sequence[tuple[Path, str]], seen: set[Path]) -> Iterator[Path]:
    """Yield the files that define the modules which a file uses, each after those that it needs."""
    seen.add(path)
    text = read_text(path)
    own = {name.lower() for name in _DEFINES.findall(text)}
    for name in dict.fromkeys(name.lower() for name in _USES.findall(text)):
        options = (file for folder in folders for file in _modules_under(*folder).get(name, ()))
        usable = (file for file in options if (file.suffix in _FIXED) == (path.suffix in _FIXED))
        if name not in own and (file := next(usable, path)) not in seen:
            yield from _providers(file, folders, seen)
            yield file


def listing_of(
    path: Path, target: Target, flags: Sequence[str] = (), suite: Path | None = None
) -> Module:
    """Return a file as a whole program.

    Its modules are sought beside it, in the folders of -I, and anywhere under `suite`.
    """
    flang, text, path = target.required_flang(str(path)), read_text(path), path.absolute()
    if text.count("\n") > _MOST_LINES:
        raise UsageError(f"{path} has more than {_MOST_LINES} lines")
    included = [Path(flag[2:]) for flag in flags if flag.startswith("-I")]
    folders = [(folder, "*") for folder in (path.parent, *included)]
    folders += [(suite.absolute(), "**/*")] if suite and suite.is_dir() else []
    files = list(_providers(path, folders, set()))
    before = [(file.name, read_text(file)) for file in files]
    suffix = ".f" if path.suffix in _FIXED else ".f90"
    if any(file.suffix[1:].isupper() or file.suffix == ".fpp" for file in (path, *files)):
        suffix = suffix.upper()
    whole = "".join([text, *(other for _, other in before)])
    needs_folders = re.search(r"(?im)^[\s#]*include\b(?!.*omp_lib)", whole) or any(
        path.parent.glob("*.mod")
    )
    beside = dict.fromkeys(f"-I{file.parent}" for file in (path, *files) if needs_folders)
    source = Source(text, suffix, (*flags, *beside))
    program = listing.of(source, before)
    if listing.has_main_program(program):
        return program
    others = {name.lower() for _, other in before for name in _DEFINES.findall(other)}
    symbols = flang.symbols(listing.source_of(program))
    return listing.of(
        source, before, *driver_for(symbols, is_fixed=source.is_fixed, besides=others)
    )


def program_for(pipeline: Pipeline, program: Module, target: Target, name: str) -> Chunk:
    """Return a listing in the form that a pipeline takes: as it is, or as Flang's MLIR."""
    if isinstance(pipeline[0], FlangRun):
        return Chunk(print_module(program))
    return Chunk(target.from_fortran(program, pipeline, name))
