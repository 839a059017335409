"""The stub that stands in for a declared function, in the interpreter and in native runs.

A stub logs its name and its integer and float arguments, and touches no memory. Its result depends
only on its integer arguments, so it is the same on every thread and in any order.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import accumulate

from scopecheck.ir.types import Sort, Type, parse_type

Declarations = Mapping[str, Sequence[str]]
"""The argument types of each function that the program under test only declares."""

FACTOR = 3
OFFSET = 1
FLOAT_RESULT = 1.5
HEAP = frozenset({"malloc", "calloc", "free"})
DELAYS = frozenset({"usleep", "sleep", "sched_yield"})
"""The functions that only wait. They return zero, are not logged, and sleep briefly natively."""
NOT_STUBBED = ("omp_", "__kmpc", "__atomic_", "memcpy", "memmove", "memset", "fmod")
"""Name prefixes of functions that get no stub: the OpenMP runtime's, and back-end helpers."""


def is_logged(type: str) -> bool:
    parsed = parse_type(type)
    return parsed.sort in (Sort.INTEGER, Sort.FLOAT) and parsed.width <= 64


def can_return(type: Type) -> bool:
    """Whether a stub can return this type: a pointer (null), a number or a struct of numbers."""
    return type.sort is Sort.POINTER or all(
        is_logged(part.text) for part in (type.members if type.sort is Sort.STRUCT else [type])
    )


def logged_positions(
    name: str, types: Sequence[str], declared: Declarations | None
) -> Sequence[int] | None:
    """Return the positions of the arguments that a stub logs, allowing for expanded memrefs.

    Returns None for a function that a pass has introduced or changed, such as one of libm's.
    """
    original = types if declared is None else declared.get(name)
    return None if original is None else _moved(tuple(original), tuple(types))


@lru_cache(maxsize=1 << 10)
def _moved(original: Sequence[str], types: Sequence[str]) -> Sequence[int] | None:
    sizes = [1 if len(original) == len(types) else _lowered_size(type) for type in original]
    starts = list(accumulate(sizes, initial=0))
    logged = {at: type for at, type in zip(starts, original, strict=False) if is_logged(type)}
    if starts[-1] != len(types):
        return None
    alike = all(parse_type(types[at]).width == parse_type(t).width for at, t in logged.items())
    return list(logged) if alike else None


def _lowered_size(type: str) -> int:
    """Return how many arguments a type is lowered to. A memref becomes its descriptor's fields."""
    shape = re.match(r"memref<((?:[\d?*]+x)*)", type)
    return 1 if shape is None else 2 if "*" in shape[1] else 3 + 2 * shape[1].count("x")


def integer_result(arguments: Sequence[int], width: int) -> int:
    return (sum(arguments) * FACTOR + OFFSET) % (1 << min(width, 64))
