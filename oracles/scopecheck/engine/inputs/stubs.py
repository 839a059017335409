"""What a function that a program only declares does, in the interpreter and natively alike.

It logs its name and its integer and float arguments, touches no memory, and returns a number that
depends only on its integer arguments, so that it is the same on every thread and in any order.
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
"""These return zero and are not logged. Natively they wait, though not for long."""
NOT_STUBBED = ("omp_", "__kmpc", "__atomic_", "memcpy", "memmove", "memset", "fmod")
"""Prefixes of the runtime's functions, and of those that a back end calls of its own accord."""


def is_logged(type: str) -> bool:
    parsed = parse_type(type)
    return parsed.sort in (Sort.INTEGER, Sort.FLOAT) and parsed.width <= 64


def can_return(type: Type) -> bool:
    """Lowering packs several results in a struct. A pointer is null."""
    return type.sort is Sort.POINTER or all(
        is_logged(part.text) for part in (type.members if type.sort is Sort.STRUCT else [type])
    )


def logged_positions(
    name: str, types: Sequence[str], declared: Declarations | None
) -> Sequence[int] | None:
    """Of the arguments that the program under test passed, wherever lowering has moved them.

    None for a function that a pass has brought in or changed, such as one of libm's.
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
    """A memref is passed as its descriptor's fields."""
    shape = re.match(r"memref<((?:[\d?*]+x)*)", type)
    return 1 if shape is None else 2 if "*" in shape[1] else 3 + 2 * shape[1].count("x")


def integer_result(arguments: Sequence[int], width: int) -> int:
    return (sum(arguments) * FACTOR + OFFSET) % (1 << min(width, 64))
