"""Matching the calls, or the volatile accesses, of two runs."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain, groupby, zip_longest
from operator import itemgetter
from typing import Any

from scopecheck.engine.runs import Scalar

Event = tuple[Any, ...]
"""A logged call or volatile access: its name, followed by its scalar values."""
Test = Callable[[Scalar, Scalar], bool]
"""A function that says whether an expected scalar allows an actual one."""
_EXACT_TYPES = frozenset({str, int, bool})


def first_mismatch(
    ours: list[Event], theirs: list[Event], test: Test, *, ordered: bool
) -> tuple[Event | None, Event | None]:
    """Return the first expected and actual events that do not match, or two Nones if all do.

    One side is None if the event on the other side has no partner.
    """
    # Python takes 0.0 and -0.0 for equal.
    if ours == theirs and float not in map(type, chain.from_iterable(ours)):
        return None, None
    if not ordered:
        ours, theirs = _unmatched(ours, theirs, test)
    for mine, other in zip_longest(ours, theirs):
        if not (mine == other and 0 not in mine) and not (
            mine and other and _allows(mine, other, test)
        ):
            return mine, other
    return None, None


def first_out_of_order(
    ours: list[Event], order: Sequence[tuple[int, object]], theirs: list[Event], test: Test
) -> tuple[Event | None, Event | None]:
    """Return an expected event that comes at the wrong time in `theirs`, and the one in its place.

    Both lists have the same events. `order` gives the phase and the strand of each of `ours`.
    """
    start = 0
    for _, group in groupby(order, key=itemgetter(0)):
        strands = [strand for _, strand in group]
        mine, others = (events[start : start + len(strands)] for events in (ours, theirs))
        start += len(strands)
        found = first_mismatch(mine, others, test, ordered=len(set(strands)) == 1)
        if any(found) or any(found := _out_of_strand(mine, strands, others)):
            return found
    return None, None


def _out_of_strand(
    ours: list[Event], strands: Sequence[object], theirs: list[Event]
) -> tuple[Event | None, Event | None]:
    """Return two events of one strand that `theirs` has only in the other order, or two Nones."""
    places: dict[Event, list[int]] = {}
    for place, event in enumerate(theirs):
        places.setdefault(event, []).append(place)
    counts, last = Counter(ours), dict[object, int]()
    for event, strand in zip(ours, strands, strict=True):
        if _is_exact(event) and len(own := places.get(event, ())) >= counts[event]:
            if (index := bisect_right(own, last.get(strand, -1))) == len(own):
                return theirs[last[strand]], event
            last[strand] = own[index]
    return None, None


def _allows(expected: Event, actual: Event, test: Test) -> bool:
    return len(expected) == len(actual) and all(map(test, expected, actual))


def _is_exact(event: Event) -> bool:
    """Whether the event allows only those equal to it. Python's == is wrong on zeros and NaNs."""
    return all(type(v) in _EXACT_TYPES or (type(v) is float and abs(v) > 0) for v in event)


def _unmatched(
    ours: list[Event], theirs: list[Event], test: Test
) -> tuple[list[Event], list[Event]]:
    """Return the events of each list that have no partner in the other, ignoring their order.

    Where undefined arguments make the pairing ambiguous, the counts decide.
    """
    if Counter(ours) == Counter(theirs) and all(map(_is_exact, set(ours))):
        return [], []
    exact = Counter(filter(_is_exact, ours)) & Counter(filter(_is_exact, theirs))

    def without_exact(events: list[Event]) -> list[Event]:
        budget = exact.copy()
        kept = []
        for event in events:
            if _is_exact(event) and budget[event]:
                budget[event] -= 1
            else:
                kept.append(event)
        return sorted(kept, key=lambda event: str(event[0]))

    ours, theirs = without_exact(ours), without_exact(theirs)
    if [event[0] for event in ours] != [event[0] for event in theirs]:
        return ours, theirs
    # Each distinct event is tried once, so that a long loop does not make this quadratic.
    mine, others = (list({repr(e): e for e in events}.values()) for events in (ours, theirs))
    missing = [a for a in mine if not any(_allows(a, b, test) for b in others)]
    return missing, [b for b in others if not any(_allows(a, b, test) for a in mine)]
