"""The `gen` command, which writes generated programs."""

from __future__ import annotations

from itertools import cycle
from pathlib import Path
from typing import Annotated

import typer

from scopecheck.ir import print_module
from scopefuzz.cli import common, subjects
from scopefuzz.errors import UsageError
from scopefuzz.generate.core.features import Profile
from scopefuzz.generate.program import Recipe
from scopefuzz.serial import from_json
from scopefuzz.sources.generated import Generator
from scopefuzz.targets.fortran import writer


def gen(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the files go.")],
    count: Annotated[int, typer.Option(metavar="N", min=1, help="How many programs.")] = 10,
    target: common.TargetOption = None,
    profile: common.ProfileOption = "all",
    seed: Annotated[
        int, typer.Option(metavar="N", min=0, help="The same seed gives the same files.")
    ] = 0,
    without: common.WithoutOption = None,
    added: common.WithOption = None,
    finding: Annotated[
        str | None, typer.Option(metavar="ID", help="Write only the program that showed this.")
    ] = None,
    store: Annotated[
        Path, typer.Option(metavar="DIR", help="The campaign's folder, or one above it.")
    ] = subjects.DEFAULT_STORE,
    tool_arguments: common.ToolArguments = None,
) -> None:
    """Write generated programs, in the generic form that the target understands."""
    if finding:
        found = subjects.find(finding, store)
        if found is None or "seed" not in found.origin:
            raise UsageError(f"no finding '{finding}' under {store} comes from a generated program")
        chosen = common.target_named(target or found.target, tool_arguments or found.tool_arguments)
        recipes = {finding: from_json(Recipe, found.origin)}
        common.say(f"It showed with the pipeline {','.join(found.origin['pipeline'])}")
    else:
        chosen = common.target_named(target, tool_arguments)
        source = Generator.of(chosen, profile, seed, count, set(without or ()), set(added or ()))
        recipes = {
            f"{kind}-{n:05}": Recipe.draw(kind, source.numbers[n], source.features, source.added)
            for n, kind in zip(range(count), cycle(source.profiles))
        }
    if out.exists() and not out.is_dir():
        raise UsageError(f"{out} is not a folder")
    out.mkdir(parents=True, exist_ok=True)
    for name, recipe in recipes.items():
        header = f"// {recipe.profile}, seed {recipe.seed}: {' '.join(sorted(recipe.features))}\n"
        module = chosen.generate(recipe)
        (out / f"{name}.mlir").write_text(header + print_module(module), encoding="utf-8")
        if recipe.profile is Profile.FORTRAN:
            (out / f"{name}.f90").write_text(writer.subroutine(module), encoding="utf-8")
    common.out.print(f"Wrote {len(recipes)} programs for {chosen.name} to {out}")
