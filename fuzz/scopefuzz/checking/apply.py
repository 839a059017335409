"""The first stage: run the compiler, as often and in as many ways as the effort asks."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from scopecheck.dialects.omp.constructs import COPYIN
from scopecheck.dialects.omp.privatization import LASTPRIVATE
from scopecheck.evidence import Evidence, Outcome, Status
from scopecheck.ir import Module
from scopecheck.oracles import determinism
from scopecheck.oracles.execution.layout import with_host_layout
from scopefuzz.catalogue.lowering import steps_to_known_ops
from scopefuzz.catalogue.passes import spec_of
from scopefuzz.checking.effort import Effort
from scopefuzz.targets import Target, pipelines
from scopefuzz.targets.pipelines import TRANSLATE, is_flang, pass_name
from scopefuzz.targets.target import HANG_TIME_SCALE, Conditions

_CLEAN_HEAP_RUNS = 10
_FRESH_EVERY = 8
_FLANG_REPEATS = 3
"""It takes several times as long to start as the other tools."""
_MOST_OUTPUTS = 12
"""A step with more is a hazard in any case."""
_OTHER_INDEX_WIDTH = re.compile(r"index-bitwidth=(?!(0|64)\b)")
_FAILED = (Status.INVALID, Status.CRASH, Status.TIMEOUT)


def apply_step(
    target: Target, step: str, modules: Sequence[Module], effort: Effort
) -> list[Evidence]:
    """For each module, what the compiler did. Of several runs, a failing one is the outcome."""
    runs = [[outcome] for outcome in target.apply(step, modules, effort.conditions)]
    for number in range(effort.repeats):
        again = [index for index, seen in enumerate(runs) if _is_worth_repeating(seen)]
        # A build with assertions seeds its hashes with an address of code, which forks share.
        conditions = replace(effort.conditions, explain=False, is_fresh=number % _FRESH_EVERY == 0)
        repeated = target.apply(step, [modules[index] for index in again], conditions)
        for index, outcome in zip(again, repeated, strict=True):
            runs[index].append(outcome)
    passes, found = pipelines.parse(step), []
    anchors = [] if passes[1:] else target.anchors(step)
    of_step = partial(
        Evidence,
        spans_passes=len(passes) > 1,
        may_erase_symbols=any(spec_of(pass_name(one)).erases_public_symbols for one in passes),
        freeing=min(spec_of(pass_name(one)).freeing for one in passes),
        makes_blocks_of=[
            name for one in passes if (name := spec_of(pass_name(one)).makes_blocks_of)
        ],
        narrows_index=bool(_OTHER_INDEX_WIDTH.search(step)),
    )
    for module, seen in zip(modules, runs, strict=True):
        outcome, *repeats = sorted(seen, key=lambda outcome: outcome.status not in _FAILED)
        evidence = of_step(module, outcome, repeats, missing_anchor=_missing(anchors, module))
        found.append(_diagnosed(target, step, evidence, effort) if effort.diagnose else evidence)
    return found


def apply_translation(
    target: Target, modules: Sequence[Module], effort: Effort, step: str = TRANSLATE
) -> list[Evidence | None]:
    """The same for `translate`, whose input is lowered first. None where that cannot be done."""
    if is_flang(step):
        once = replace(effort, repeats=min(effort.repeats, _FLANG_REPEATS))
        return [replace(one, via_fortran=True) for one in apply_step(target, step, modules, once)]
    lowered = [
        with_host_layout(module) if module and _is_ready(target, module) else None
        for module in (outcome.module for outcome in target.lower(modules))
    ]
    applied = iter(apply_step(target, TRANSLATE, list(filter(None, lowered)), effort))
    return [next(applied) if module else None for module in lowered]


def _is_ready(target: Target, module: Module) -> bool:
    """Only a front end knows the clauses that Fortran has and the dialect lacks."""
    is_fortran = any(op.has(LASTPRIVATE) or op.has(COPYIN) for op in module.op.walk() if op.regions)
    return not (is_fortran or target.lowering_for(module))


def lowered_pair(
    target: Target, step: str, evidence: Evidence
) -> tuple[Sequence[str], list[Module]]:
    """The input and output with their opaque ops lowered, and by which steps. Both may be empty.

    A step cannot be trusted with its own input, since the two sides would then be the same.
    """
    pair = [evidence.before, *filter(None, [evidence.outcome.module])]
    steps = [
        one
        for one in steps_to_known_ops(pair)
        if pass_name(one) != pass_name(step) and target.offers(one)
    ]
    outcomes = target.apply(",".join(steps), pair, Conditions(time_scale=4)) if steps else []
    lowered = [o.module for o in outcomes if o.status is Status.OUTPUT and o.module]
    return (steps, lowered) if len(lowered) == len(pair) else ((), [])


def by_output(evidence: Evidence) -> list[Evidence]:
    """A copy for each distinct output, so that a wrong one cannot hide among right ones."""
    runs = [evidence.outcome, *evidence.repeats]
    if len(runs) == 1 or evidence.outcome.status is not Status.OUTPUT:
        return [evidence]
    groups: dict[str, list[Outcome]] = {}
    for run in (run for run in runs if run.status is Status.OUTPUT):
        groups.setdefault(determinism.text_of(run), []).append(run)
    total = sum(map(len, groups.values()))
    return [
        replace(
            evidence,
            outcome=group[0],
            repeats=[run for run in runs if run is not group[0]],
            output_share=len(group) / total,
        )
        for group in list(groups.values())[:_MOST_OUTPUTS]
    ]


def _missing(anchors: Sequence[str], module: Module) -> str:
    """A tool runs a nested pass on nothing, and says nothing."""
    holders = [module.op]
    for name in anchors:
        inner = (op for h in holders for r in h.regions for b in r.blocks for op in b.ops)
        holders = [op for op in inner if name in (op.name, "any")]
        if not holders:
            return name
    return ""


def _is_worth_repeating(runs: list[Outcome]) -> bool:
    """Once a failure has shown, a few more runs tell how often it does."""
    failures = sum(run.status in _FAILED for run in runs)
    return runs[0].status in (Status.OUTPUT, Status.CRASH, Status.INVALID) and failures < 3


def _diagnosed(target: Target, step: str, evidence: Evidence, effort: Effort) -> Evidence:
    """Look for signs that a failure is a use after free."""
    status, module = evidence.outcome.status, evidence.before
    if status not in (Status.CRASH, Status.INVALID):
        return evidence
    clean = Conditions(HANG_TIME_SCALE, poison_heap=False)
    statuses = (target.apply(step, [module], clean)[0].status for _ in range(_CLEAN_HEAP_RUNS))
    if evidence.rate > 0.5 and all(status is Status.OUTPUT for status in statuses):
        return replace(evidence, needs_poisoned_heap=True)
    if effort.memcheck and status is Status.CRASH:
        return replace(evidence, memcheck=target.memcheck(step, module))
    return evidence
