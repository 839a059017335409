"""Compares what two programs print, with numbers taken as numbers.

Spacing and the digits of list-directed output are each compiler's choice.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import IntEnum
from itertools import chain, zip_longest
from typing import NamedTuple

_TOKEN = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eEdD][-+]?\d+)?|[-+]?Inf(?:inity)?|[^\W\d]+|\S")
_REAL = re.compile(r"[-+]?(?=.*[.eEdD])(?=\.?\d)(\d*)\.?(\d*)(?:[eEdD]([-+]?\d+))?")
_SINGLE_DIGITS = 9
_NOISE = {False: 1e-6, True: 1e-12}
"""The relative difference of a few roundings, by whether a number has a double's digits."""
_ROUNDING = 1e-3
"""The difference that the order of a long sum may make, relative to the number or else to one."""


class Likeness(IntEnum):
    SAME = 0
    REORDERED = 1
    """The lines are the same, in another order."""
    CLOSE = 2
    """Only numbers differ, by as much as rounding might explain."""
    OTHER = 3


class Difference(NamedTuple):
    likeness: Likeness
    line: int = 0
    ours: str = ""
    theirs: str = ""


def tokens(line: str) -> list[str]:
    return [token.removeprefix("+").removesuffix("inity") or "+" for token in _TOKEN.findall(line)]


def is_real(token: str) -> bool:
    return bool(_REAL.fullmatch(token))


def _value(token: str) -> float:
    return float(token.lower().replace("d", "e"))


def _of_tokens(ours: str, theirs: str) -> Likeness:
    reals = [match for match in map(_REAL.fullmatch, (ours, theirs)) if match]
    if ours == theirs or len(reals) < 2:
        return Likeness.SAME if ours == theirs else Likeness.OTHER
    first, second = _value(ours), _value(theirs)
    distance, size = abs(first - second), max(abs(first), abs(second))
    is_double = any(len((real[1] + real[2]).lstrip("0")) > _SINGLE_DIGITS for real in reals)
    if first == second or distance <= _NOISE[is_double] * size:
        return Likeness.SAME
    # A format with few digits may round two close numbers apart.
    last_digit = min(float(f"1.5e{int(real[3] or 0) - len(real[2])}") for real in reals)
    is_close = distance <= max(_ROUNDING * max(size, _ROUNDING), last_digit)
    return Likeness.CLOSE if is_close else Likeness.OTHER


def _of_lines(ours: Sequence[tuple[int, str]], theirs: Sequence[tuple[int, str]]) -> Difference:
    worst = Difference(Likeness.SAME)
    for (number, mine), (_, other) in zip_longest(ours, theirs, fillvalue=(len(ours) + 1, "")):
        pairs = zip_longest(tokens(mine), tokens(other), fillvalue="") if mine != other else ()
        likeness = max((_of_tokens(*pair) for pair in pairs), default=Likeness.SAME)
        if likeness > worst.likeness:
            worst = Difference(likeness, number, " ".join(mine.split()), " ".join(other.split()))
    return worst


def _order(line: tuple[int, str]) -> list[tuple[float, str]]:
    return [(float(f"{_value(t):.3e}"), "") if is_real(t) else (0, t) for t in tokens(line[1])]


def difference(ours: str, theirs: str) -> Difference:
    """Return the first of the worst differences between two outputs. Empty lines do not count."""
    lines = [
        [(number, line) for number, line in enumerate(text.splitlines(), 1) if line.strip()]
        for text in (ours, theirs)
    ]
    in_order = _of_lines(*lines)
    if in_order.likeness is Likeness.SAME:
        return in_order
    in_any_order = _of_lines(*(sorted(some, key=_order) for some in lines))
    if in_any_order.likeness is Likeness.SAME:
        return in_order._replace(likeness=Likeness.REORDERED)
    return in_any_order if in_any_order.likeness < in_order.likeness else in_order


def has_the_same_tokens(ours: str, theirs: str) -> bool:
    first, second = (sorted(chain(*map(tokens, text.splitlines()))) for text in (ours, theirs))
    return first == second
