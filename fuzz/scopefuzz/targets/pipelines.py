"""Pipelines as users write them, and the one that lowers a program for `translate`."""

from __future__ import annotations

import re
from functools import lru_cache

from scopecheck.ir import ParseError
from scopecheck.ir.syntax import bracketed
from scopefuzz.errors import UsageError

TRANSLATE = "translate"
Pipeline = tuple[str, ...]

LOWERING: Pipeline = (
    "arith-expand",
    "convert-vector-to-llvm",
    "scf-forall-to-parallel",
    "convert-scf-to-openmp",
    # Before scf-to-cf, which cannot put several blocks in the alloca scopes of a parallel body.
    "finalize-memref-to-llvm",
    "convert-scf-to-cf",
    "convert-arith-to-llvm",
    "convert-index-to-llvm",
    "convert-ub-to-llvm",
    "convert-func-to-llvm",
    "convert-cf-to-llvm",
    "convert-openmp-to-llvm",
    "reconcile-unrealized-casts",
)

_NESTING = re.compile(r"([\w.]+) ?(\(.*\))")


def parse(text: str) -> Pipeline:
    """Split into steps of one pass each: `func.func(a,b)` is `func.func(a)` and `func.func(b)`."""
    try:
        steps = _steps(f"({text})")
    except (ParseError, RecursionError):
        raise UsageError(f"the brackets of the pipeline '{text}' do not balance") from None
    if all(step.startswith("builtin.module(") for step in steps):
        steps = [step[len("builtin.module(") : -1] for step in steps]
    if not steps or not all(steps):
        raise UsageError(f"the pipeline '{text}' has an empty step")
    if TRANSLATE in steps[:-1]:
        raise UsageError(f"'{TRANSLATE}' must be the last step of the pipeline")
    return tuple(steps)


def _steps(group: str) -> list[str]:
    items, end = bracketed(group, 0)
    if end != len(group):
        raise ParseError(group, end, "unbalanced")
    steps = []
    for item in items:
        nesting = _NESTING.fullmatch(item)
        steps += [f"{nesting[1]}({inner})" for inner in _steps(nesting[2])] if nesting else [item]
    return steps


@lru_cache(maxsize=256)
def pass_name(step: str) -> str:
    """Without nesting and options."""
    return ",".join(one.partition("{")[0].rpartition("(")[2].strip(") ") for one in parse(step))
