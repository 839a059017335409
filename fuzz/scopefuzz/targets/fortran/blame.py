"""Finds the pass at which a program that Flang compiles rightly at -O0 goes wrong.

The FIR after each of Flang's own passes is compiled without optimization and run. If all of those
are right, LLVM's passes are switched on one by one.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Callable
from pathlib import Path

from scopecheck.fortran.listing import Source
from scopefuzz.targets.fortran.compilers import Executable
from scopefuzz.targets.fortran.flang import Flang, for_mlir
from scopefuzz.targets.target import Conditions

_CODE_GENERATION = "cg-rewrite"
"""The first of Flang's passes whose output it cannot take as input."""


def pass_at_fault(
    flang: Flang, source: Source, level: str, folder: Path, is_wrong: Callable[[Executable], bool]
) -> str:
    """Return the name of the first pass after which the executable `is_wrong`, or ""."""

    def fails(given: Source, *options: str) -> bool:
        built = flang.build(given, options, folder)
        return isinstance(built, Executable) and is_wrong(built)

    def fails_from(fir: str) -> bool:
        llvm = flang.lower(fir, Conditions(time_scale=4)).llvm
        return llvm is not None and fails(Source(llvm.text, ".ll", source.flags), "-O0")

    printing = for_mlir(
        "-mlir-print-ir-after-all", "-mlir-print-ir-after-change", "-mlir-print-ir-module-scope"
    )
    dumps, _ = flang.dumps(source, level, *printing)
    names = [name for name, _ in dumps]
    dumps = dumps[: names.index(_CODE_GENERATION)] if _CODE_GENERATION in names else dumps
    if dumps and fails_from(dumps[-1][1]):
        return dumps[bisect_left(dumps, True, key=lambda dump: fails_from(dump[1]))][0]

    def limited(count: int) -> list[str]:
        return [level, "-mllvm", f"-opt-bisect-limit={count}"]

    log = flang.compile(source, [*limited(-1), "-c"]).stderr
    passes = re.findall(r"BISECT: running pass \(\d+\) (.*?) on ", log)
    count = bisect_left(range(len(passes) + 1), True, key=lambda n: fails(source, *limited(n)))
    return f"LLVM's {passes[count - 1]}" if 0 < count <= len(passes) else ""
