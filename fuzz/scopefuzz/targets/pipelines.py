"""Pipelines as users write them."""

from __future__ import annotations

import re
from functools import lru_cache

from scopecheck.dialects.builtin import MODULE
from scopecheck.ir import ParseError
from scopecheck.ir.syntax import bracketed
from scopefuzz.errors import UsageError

TRANSLATE = "translate"
FLANG = "flang"
"""The step that writes the program as Fortran, and compiles that."""
Pipeline = tuple[str, ...]

_NESTING = re.compile(r"([\w.]+) ?(\(.*\))")


def parse(text: str) -> Pipeline:
    """Split into steps of one pass each: `func.func(a,b)` is `func.func(a)` and `func.func(b)`."""
    try:
        steps = _steps(f"({text})")
    except (ParseError, RecursionError):
        raise UsageError(f"the brackets of the pipeline '{text}' do not balance") from None
    if all(step.startswith(f"{MODULE}(") for step in steps):
        steps = [step[len(MODULE) + 1 : -1] for step in steps]
    if not steps or not all(steps):
        raise UsageError(f"the pipeline '{text}' has an empty step")
    for step in filter(gives_llvm, steps[:-1]):
        raise UsageError(f"'{step}' must be the last step of the pipeline")
    return tuple(steps)


def is_flang(step: str) -> bool:
    return step.partition("{")[0] == FLANG


def gives_llvm(step: str) -> bool:
    return step == TRANSLATE or is_flang(step)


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


def with_option(step: str, option: str) -> str:
    """For a step of one pass."""
    head, tail = step.rstrip(") "), step[len(step.rstrip(") ")) :]
    return f"{head[:-1]} {option}}}{tail}" if head.endswith("}") else f"{head}{{{option}}}{tail}"


def flag(passes: str) -> str:
    """The option that has a tool run them."""
    return f"--pass-pipeline={MODULE}({passes})"
