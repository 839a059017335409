"""The `selftest` command, which shows that scopefuzz catches planted bugs."""

from __future__ import annotations

import time
from contextlib import closing
from typing import Annotated

import typer

from scopefuzz.campaign.pool import core_count
from scopefuzz.cli.common import out
from scopefuzz.passes.faults import FAULTS, Fault, fault_named
from scopefuzz.selftest import MOST_PROGRAMS, Catch, hunt_all
from scopefuzz.sources.generated import SEEDS_PER_CAMPAIGN


def selftest(
    names: Annotated[
        list[str] | None,
        typer.Argument(metavar="[FAULT]...", help="The faults to plant. Default: all."),
    ] = None,
    seed: Annotated[
        int, typer.Option(metavar="N", min=0, help="Which programs are generated.")
    ] = 0,
    verbose: Annotated[bool, typer.Option("--verbose", help="Show what each oracle said.")] = False,
) -> None:
    """Plant each fault in the reference passes, and say how many programs it takes to catch it.

    "Found by the generator" means with a campaign's default features and inputs. "Oracle only"
    means that the fault also needs fixed IR, or more inputs than a campaign tries.
    """
    faults, started = [*map(fault_named, names)] if names else FAULTS, time.monotonic()
    caught = []
    with closing(hunt_all(faults, seed * SEEDS_PER_CAMPAIGN, core_count())) as catches:
        for fault, catch in zip(faults, catches, strict=True):
            out.print(_row(fault, catch), soft_wrap=True)
            if catch:
                caught.append(fault)
            if catch and verbose:
                out.print(f"    {catch.recipe.profile}, seed {catch.recipe.seed}: {catch.message}")
    aided = sum(bool(fault.aid) for fault in caught)
    out.print(
        f"Caught {len(caught)} of {len(faults)} planted faults"
        f" in {time.monotonic() - started:.0f} s:"
        f" {len(caught) - aided} found by the generator, {aided} oracle only",
        soft_wrap=True,
    )
    raise typer.Exit(int(len(caught) < len(faults)))


def _row(fault: Fault, catch: Catch | None) -> str:
    name = f"{fault.name} ({fault.upstream})" if fault.upstream else fault.name
    verdict, programs = ("caught", catch.programs) if catch else ("MISSED", MOST_PROGRAMS)
    if fault.aid:
        how = f"oracle only, with {fault.aid}"
    else:
        how = "found by the generator" if catch else "not found by the generator"
    return f"{verdict} {name:33} {fault.step:9} {fault.oracle:16} {programs:4} programs  {how}"
