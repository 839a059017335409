"""Compares what two programs print, with numbers taken as numbers.

Spacing and the digits of list-directed output are each compiler's choice.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import chain, zip_longest
from operator import itemgetter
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


@lru_cache(maxsize=1 << 12)
def _of_lines(ours: str, theirs: str) -> Likeness:
    pairs = zip_longest(tokens(ours), tokens(theirs), fillvalue="") if ours != theirs else ()
    return max((_of_tokens(*pair) for pair in pairs), default=Likeness.SAME)


def _worst(ours: Sequence[str], theirs: Sequence[str]) -> tuple[Likeness, str, str]:
    pairs = dict.fromkeys(zip_longest(ours, theirs, fillvalue=""))
    judged = ((_of_lines(*pair), *pair) for pair in pairs)
    return max(judged, key=itemgetter(0), default=(Likeness.SAME, "", ""))


@lru_cache(maxsize=1 << 12)
def _order(line: str) -> list[tuple[float, str]]:
    return [(float(f"{_value(t):.3e}"), "") if is_real(t) else (0, t) for t in tokens(line)]


@lru_cache(maxsize=8)
def difference(ours: str, theirs: str) -> Difference:
    """Return the first of the worst differences between two outputs. Empty lines do not count."""
    first, second = (list(filter(str.strip, text.splitlines())) for text in (ours, theirs))
    likeness, mine, other = _worst(first, second)
    if likeness is not Likeness.SAME:
        in_any_order = _worst(sorted(first, key=_order), sorted(second, key=_order))
        if in_any_order[0] is Likeness.SAME:
            likeness = Likeness.REORDERED
        elif in_any_order[0] < likeness:
            likeness, mine, other = in_any_order
    pairs = [*zip_longest(first, second, fillvalue="")] if likeness else []
    number = pairs.index((mine, other)) if (mine, other) in pairs else [*first, mine].index(mine)
    return Difference(likeness, number + 1, " ".join(mine.split()), " ".join(other.split()))


def has_the_same_tokens(ours: str, theirs: str) -> bool:
    first, second = (sorted(chain(*map(tokens, text.splitlines()))) for text in (ours, theirs))
    return first == second
