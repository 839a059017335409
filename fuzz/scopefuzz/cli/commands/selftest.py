"""`selftest`."""

from __future__ import annotations

import time
from typing import Annotated

import typer

from scopefuzz.campaign.pool import core_count
from scopefuzz.campaign.selftest import MOST_PROGRAMS, hunt_all
from scopefuzz.cli.common import out
from scopefuzz.passes.faults import FAULTS, fault_named
from scopefuzz.sources.generated import SEEDS_PER_CAMPAIGN


def selftest(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[FAULT]...", help="The faults to plant. Default: all."),
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="Another seed hunts with other programs.")] = 0,
    verbose: Annotated[bool, typer.Option("--verbose", help="Show what each oracle said.")] = False,
) -> None:
    """Plant each fault in the reference passes, and say how many programs it takes to catch it."""
    faults, started, missed = [*map(fault_named, names)] if names else FAULTS, time.monotonic(), 0
    catches = hunt_all(faults, seed * SEEDS_PER_CAMPAIGN, core_count())
    for fault, catch in zip(faults, catches, strict=True):
        name = f"{fault.name} ({fault.upstream})" if fault.upstream else fault.name
        verdict, programs = ("caught", catch.programs) if catch else ("MISSED", MOST_PROGRAMS)
        out.print(f"{verdict} {name:33} {fault.step:9} {fault.oracle:16} {programs:4} programs")
        if catch and verbose:
            out.print(f"    {catch.recipe.profile}, seed {catch.recipe.seed}: {catch.message}")
        missed += catch is None
    seconds = time.monotonic() - started
    out.print(f"Caught {len(faults) - missed} of {len(faults)} planted faults in {seconds:.0f} s")
    raise typer.Exit(int(bool(missed)))
