"""What a function that a program only declares does, in the interpreter and natively alike.

It logs its name and its integer and float arguments, touches no memory, and returns a number that
depends only on its integer arguments, so that it is the same on every thread and in any order.
"""

from __future__ import annotations

from collections.abc import Sequence

from scopecheck.ir.types import Sort, parse_type

FACTOR = 3
OFFSET = 1
FLOAT_RESULT = 1.5
HEAP = frozenset({"malloc", "free"})
DELAYS = frozenset({"usleep", "sleep", "sched_yield"})
"""These return zero and are not logged. Natively they wait, though not for long."""
NOT_STUBBED = ("omp_", "__kmpc", "__atomic_", "memcpy", "memmove", "memset", "fmod")
"""Prefixes of the runtime's functions, and of those that a back end calls of its own accord."""
THREAD_QUERIES = frozenset({"omp_get_thread_num", "omp_get_num_threads"})


def is_logged(type: str) -> bool:
    parsed = parse_type(type)
    return parsed.sort in (Sort.INTEGER, Sort.FLOAT) and parsed.width <= 64


def integer_result(arguments: Sequence[int], width: int) -> int:
    return (sum(arguments) * FACTOR + OFFSET) % (1 << min(width, 64))
