"""Searches for arguments on which a function is defined, where the usual ones all fail.

Sizes and indices are drawn from the program's own numbers. A try is changed in one place at a time,
and a change is kept if the run gets at least as far.
"""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from scopecheck.engine.inputs.arguments import argument_for, filled_with
from scopecheck.engine.inputs.call import Call
from scopecheck.engine.inputs.further import constants_of, shapes_of
from scopecheck.ir import Module
from scopecheck.ir.types import DYNAMIC, parse_type

_FIRST_NUMBER = 1 << 20
_TRIES = 150
_MOST_FOUND = 4
_SMALL = (0, 0, 1, 1, 1, 2, 2, 3, 4)
_LARGEST = 64
_ORDINARY_SETS = (0, 2, 9)

Progress = Callable[[Call], float]
"""A function that says how far a call gets. It gives infinity for one that is fully defined."""


def searched_calls(module: Module, usual: Call, progress: Progress) -> Iterator[Call]:
    """Yield a few defined calls of the function that `usual` calls, if any are found."""
    types, rng = list(map(parse_type, usual.types)), random.Random(0)
    own = [*constants_of(module), *(size for shape in shapes_of(module) for size in shape)]
    pool = [*_SMALL, *(n for n in own if isinstance(n, int) and 0 < n <= _LARGEST)]
    counts = [(t.shape.count(DYNAMIC) or t.text == "index") * (not t.is_unranked) for t in types]
    numbers, best, found = [1] * sum(counts), -1.0, 0
    for number in range(_TRIES if numbers else 0):
        tried, value = list(numbers), rng.choice(pool)
        # Sizes must often agree, so all places that hold one number may change together.
        old, first = rng.choice(numbers), rng.randrange(len(numbers))
        for at in range(len(numbers)) if number else ():
            if at == first or (numbers[at] == old and rng.random() < number % 3 / 2):
                tried[at] = value
        call = _call(usual, tried, counts, number, _ORDINARY_SETS[found % len(_ORDINARY_SETS)])
        if call and (reached := progress(call)) >= best:
            numbers, best = tried, reached
            if reached == float("inf") and (all(tried) or number % 2):
                yield call
                if (found := found + 1) == _MOST_FOUND:
                    return


def _call(
    usual: Call, numbers: Sequence[int], counts: Sequence[int], number: int, data: int
) -> Call | None:
    given, arguments = iter(numbers), list(usual.arguments)
    for at, text in enumerate(usual.types):
        if counts[at]:
            shape = tuple(next(given) if n == DYNAMIC else n for n in parse_type(text).shape)
            plain = argument_for(text, at, data, shape or None)
            if (made := plain if shape else filled_with(next(given), plain, text)) is None:
                return None
            arguments[at] = made
    return replace(usual, number=_FIRST_NUMBER + number, arguments=tuple(arguments))
