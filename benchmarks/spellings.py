"""Whether a second compiler gives the expected result of generated Fortran programs.

    python -m benchmarks.spellings gfortran[,WITNESS...] 1000 SEED [FOLDER]

Each program is built at -O0 and run on 1 and 3 threads. One that is rejected or gives another
result is a fault of the generator, or else of that compiler. It is saved in FOLDER, and given to
the witnesses: other compilers, any of which clears the generator by giving the expected result.
"""

from __future__ import annotations

import shutil
import sys
from collections import Counter
from pathlib import Path

from scopecheck.ir import Module
from scopecheck.oracles.execution import disagreement, why_unreliable
from scopefuzz.checking.behaviour import Behaviour
from scopefuzz.checking.subject import Subject
from scopefuzz.findings.shape import shape_of
from scopefuzz.generate.core.features import ALL_FEATURES, Profile
from scopefuzz.generate.fortran.spellings import Spelling
from scopefuzz.generate.program import Recipe
from scopefuzz.sources.generated import SEEDS_PER_CAMPAIGN
from scopefuzz.targets.fortran import writer
from scopefuzz.targets.fortran.compilers import Compiler
from scopefuzz.targets.fortran.flang import Flang
from scopefuzz.targets.fortran.native import linked_runs

_FUEL = 200_000
_SUSPECTS = dict.fromkeys([Spelling.SECTION, Spelling.POINTER, *Spelling])


def complaint(compiler: Compiler, module: Module) -> tuple[str, str]:
    """Return what is wrong with a program's run, and the program's text with its arguments."""
    call = Subject(module, [2]).calls[0]
    result = linked_runs(compiler, "-O0", module, [(1, call), (3, call)], 5)
    text, said = writer.program(module, call.arguments, is_main=False), result.problem
    for execution in Behaviour(module).compare_native(result.runs, _FUEL):
        found = why_unreliable(execution) or disagreement(execution)
        said = said or (str(getattr(found, "story", found)) if found else "")
    return said, text


def _cure(compiler: Compiler, recipe: Recipe) -> str:
    """Return the first spelling without which the program gives the expected result."""
    for spelling in filter(shape_of(recipe.build()).__contains__, _SUSPECTS):
        module = recipe.build()
        for op in module.op.walk():
            op.set(spelling, None)
        if not complaint(compiler, module)[0]:
            return spelling
    return f"one spelling ({recipe.seed})"


def _compiler(name: str) -> Compiler:
    path = Path(shutil.which(name) or name)
    return Flang(path) if "flang" in path.name else Compiler(path)


def main(names: str, count: str, seed: str, folder: str = "") -> None:
    (compiler, *witnesses), tally = map(_compiler, names.split(",")), Counter[str]()
    for number in range(int(count)):
        recipe = Recipe.draw(Profile.FORTRAN, int(seed) * SEEDS_PER_CAMPAIGN + number, ALL_FEATURES)
        said, text = complaint(compiler, recipe.build())
        verdict = "rejected" if "no executable" in said else "wrong"
        if not said:
            tally["right"] += 1
            continue
        right = [str(one.path) for one in witnesses if not complaint(one, recipe.build())[0]]
        verdict += f", but not without {_cure(compiler, recipe)}"
        verdict += f"; right with {' and '.join(right) or 'no witness'}"
        tally[verdict] += 1
        print(f"{recipe.seed}: {verdict}: {said}", flush=True)
        if folder:
            Path(folder).mkdir(parents=True, exist_ok=True)
            Path(folder, f"{recipe.seed}.f90").write_text(text)
    for verdict, number in tally.most_common():
        print(number, verdict)


if __name__ == "__main__":
    main(*sys.argv[1:])
