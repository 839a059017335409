"""Whether one run is among those that another allows."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from scopecheck.engine.inputs import Buffer, Call
from scopecheck.engine.runs import Ending, Poison, Run, Scalar, Undef
from scopecheck.evidence import Symptom


class Difference(NamedTuple):
    story: str
    symptom: Symptom


_WRONG_VALUE = Symptom("a wrong value")


def allows(expected: Scalar, actual: Scalar) -> bool:
    """Poison and undef may become anything, and one NaN is as good as another."""
    if isinstance(expected, Poison):
        return True
    if isinstance(expected, Undef):
        sample = actual.sample if isinstance(actual, Undef) else actual
        if not isinstance(expected.sample, int) or not isinstance(sample, int):
            return True
        return not (expected.sample ^ sample) & ~expected.mask
    value = actual.sample if isinstance(actual, Undef) else actual
    if isinstance(expected, float) and isinstance(value, float):
        same_sign = math.copysign(1, expected) == math.copysign(1, value)
        return (expected == value and same_sign) or (expected != expected and value != value)
    return bool(expected == value)


def show(value: Scalar) -> str:
    if isinstance(value, Poison):
        return f"poison (from {value.origin})"
    return "undef" if isinstance(value, Undef) else str(value)


def _wrong(what: str, expected: Scalar, actual: Scalar) -> Difference:
    symptom = (
        Symptom(f"poison from {actual.origin}") if isinstance(actual, Poison) else _WRONG_VALUE
    )
    return Difference(f"{what} is {show(actual)} instead of {show(expected)}", symptom)


def difference(call: Call, expected: Run, actual: Run) -> Difference | None:
    """The first thing that `actual` shows and `expected`, which returned, does not allow."""
    if actual.ending is not Ending.RETURNED:
        story = f"it {actual.ending.value}" + (f": {actual.detail}" if actual.detail else "")
        return Difference(story, _symptom_of(actual))
    if len(expected.results) != len(actual.results):
        return Difference("the number of results differs", _WRONG_VALUE)
    for index, pair in enumerate(zip(expected.results, actual.results, strict=True)):
        if not allows(*pair):
            return _wrong(f"result {index}", *pair)
    return _in_memory(call, expected, actual) or _in_calls(expected, actual)


def _symptom_of(run: Run) -> Symptom:
    cause = run.cause if run.ending is Ending.UNDEFINED else run.ending.value
    return Symptom(cause, ending=run.ending)


def _in_memory(call: Call, expected: Run, actual: Run) -> Difference | None:
    for name, ours in expected.memory.items():
        theirs = actual.memory.get(name)
        if theirs is None or ours == theirs:
            continue
        argument = call.arguments[name] if isinstance(name, int) else None
        place = f"argument {name}" if isinstance(name, int) else f"@{name}"
        for offset in sorted(ours.keys() | theirs.keys()):
            initial = argument.contents[offset] if isinstance(argument, Buffer) else None
            mine, other = ours.get(offset, initial), theirs.get(offset, initial)
            if mine is not None and other is not None and not allows(mine, other):
                return _wrong(f"byte {offset} of {place}", mine, other)
    return None


def _call_allows(expected: Sequence[Any], actual: Sequence[Any]) -> bool:
    return len(expected) == len(actual) and all(map(allows, expected, actual))


def _show_call(call: Sequence[Any]) -> str:
    return f"@{call[0]}({', '.join(map(show, call[1:]))})"


def _is_exact(call: Sequence[Any]) -> bool:
    return all(isinstance(part, str | int) for part in call)


def _in_calls(expected: Run, actual: Run) -> Difference | None:
    ours, theirs = expected.calls, actual.calls
    if ours is None or theirs is None:
        return None
    if expected.parallel_depth or actual.parallel_depth:
        ours, theirs = _unmatched(ours, theirs)
    for mine, other in zip(ours, theirs, strict=False):
        if not (mine == other and 0 not in mine) and not _call_allows(mine, other):
            poison = [b for a, b in zip(mine, other, strict=False) if not allows(a, b)][:1]
            symptom = _wrong("", 0, poison[0] if poison else 0).symptom
            return Difference(
                f"it calls {_show_call(other)} instead of {_show_call(mine)}", symptom
            )
    if len(ours) > len(theirs):
        return Difference(f"it does not call {_show_call(ours[len(theirs)])}", _WRONG_VALUE)
    if len(ours) < len(theirs):
        return Difference(f"it also calls {_show_call(theirs[len(ours)])}", _WRONG_VALUE)
    return None


def _unmatched(ours: list[Any], theirs: list[Any]) -> tuple[list[Any], list[Any]]:
    """Threads call in any order. Where undefined arguments blur the pairing, counts decide."""
    if Counter(ours) == Counter(theirs) and all(map(_is_exact, set(ours))):
        return [], []
    exact = Counter(filter(_is_exact, ours)) & Counter(filter(_is_exact, theirs))

    def without_exact(calls: list[Any]) -> list[Any]:
        budget = exact.copy()
        kept = []
        for call in calls:
            if _is_exact(call) and budget[call]:
                budget[call] -= 1
            else:
                kept.append(call)
        return sorted(kept, key=lambda call: str(call[0]))

    ours, theirs = without_exact(ours), without_exact(theirs)
    if [call[0] for call in ours] != [call[0] for call in theirs]:
        return ours, theirs
    missing = [mine for mine in ours if not any(_call_allows(mine, other) for other in theirs)]
    extra = [other for other in theirs if not any(_call_allows(mine, other) for mine in ours)]
    return missing, extra
