"""Checking that a run of the output refines a run of the input, and describing any difference."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, repeat, takewhile
from typing import Any, NamedTuple

from scopecheck.engine.inputs import stubs
from scopecheck.engine.inputs.call import Call
from scopecheck.engine.runs import Ending, Fact, Near, Poison, Run, Scalar, Seen, Undef, name_of
from scopecheck.engine.values.arrays import points
from scopecheck.evidence import Symptom
from scopecheck.ir import attributes
from scopecheck.ir.floats import unpack
from scopecheck.ir.types import Sort, Type, parse_type, scalars
from scopecheck.oracles.execution.events import Event, Test, first_mismatch, first_out_of_order
from scopecheck.symptoms import Key, wording


class Difference(NamedTuple):
    story: str
    symptom: Symptom
    expected: str
    is_identity: bool = False
    """Whether the runs differ only in which memory a result refers to."""
    place: str = ""
    """The words for the value that differs, if a single one does."""


WRONG_VALUE = Symptom(Key.WRONG_VALUE.text())
_MOST_SHOWN = 17
_KEYS = {
    Ending.ABORTED: Key.FAILED_ASSERTION,
    Ending.RACE: Key.ENDS_IN_RACE,
    Ending.STACK_OVERFLOW: Key.STACK_OVERFLOW,
    Ending.DEADLOCK: Key.DEADLOCK,
    Ending.ENDLESS: Key.ENDLESS,
    Ending.SIGNAL: Key.KILLED,
    Ending.UNSUPPORTED: Key.NOT_RUNNABLE,
}


def allows(expected: Scalar, actual: Scalar) -> bool:
    """Whether `actual` refines `expected`. Poison and undefined bits allow anything; NaNs match."""
    if isinstance(expected, Poison):
        return True
    if isinstance(expected, Undef):
        sample = actual.sample if isinstance(actual, Undef) else actual
        if isinstance(expected, Near):
            return isinstance(sample, float) and abs(sample - expected.sample) <= expected.error
        if not isinstance(expected.sample, int) or not isinstance(sample, int):
            return True
        return not (expected.sample ^ sample) & ~expected.mask
    value = actual.sample if isinstance(actual, Undef) else actual
    if isinstance(expected, str) and value is None:
        return True  # It is a pointer into memory that may be an alias.
    if isinstance(expected, float) and isinstance(value, float):
        same_sign = math.copysign(1, expected) == math.copysign(1, value)
        return (expected == value and same_sign) or (expected != expected and value != value)
    return bool(expected == value)


def _allows_strictly(expected: Scalar, actual: Scalar) -> bool:
    """Whether `actual` refines `expected`, where undef may not become poison."""
    return allows(expected, actual) and not (isinstance(expected, Undef) and type(actual) is Poison)


def result_type(call: Call, index: int) -> Type | None:
    """Return the type of the scalar at `index` in the flattened results, or None if unclear."""
    types = _leading_scalars(call.result_types)
    return types[index] if index < len(types) else None


@lru_cache(maxsize=64)
def _leading_scalars(result_types: tuple[str, ...]) -> list[Type]:
    leaves = (leaf for text in result_types for leaf in scalars(parse_type(text)))
    return list(takewhile(lambda type: type.width, leaves))


def show(value: Scalar, type: Type | None = None) -> str:
    """Return a scalar's text for a message. An integer is shown signed if its type is given."""
    if isinstance(value, Poison):
        return f"poison (from {wording(value.origin)})"
    if isinstance(value, Undef):
        return f"about {value.sample:.6g}" if isinstance(value.sample, float) else "undef"
    if isinstance(value, tuple):
        return str(list(value))
    return attributes.literal(value, type) if type and type.sort is Sort.INTEGER else str(value)


def _symptom_of_value(actual: Scalar | None) -> Symptom:
    if isinstance(actual, Poison):
        return Symptom(Key.POISON.text(actual.origin), culprit=actual.origin)
    return WRONG_VALUE


def _returning(call: Call, run: Run) -> str:
    if run.ending is Ending.ABORTED:
        return "it aborts"
    shown = (show(value, result_type(call, at)) for at, value in enumerate(run.results))
    return f"it returns {', '.join(shown)}".rstrip()


def _wrong(what: str, expected: Any, actual: Any, type: Type | None = None) -> Difference:
    story = f"{what} is {show(actual, type)} instead of {show(expected, type)}"
    right = f"{what} is {show(expected, type)}"
    return Difference(story, _symptom_of_value(actual), right, place=what)


def difference(call: Call, expected: Run, actual: Run) -> Difference | None:
    """Return the first thing that the run `actual` does and the run `expected` does not allow."""
    if actual.ending is not expected.ending:
        return _in_endings(call, expected, actual)
    test = allows if Fact.UNDEF_MAY_BE_POISON in expected.facts else _allows_strictly
    return (
        _in_results(call, expected, actual, test)
        or _in_arrays(expected, actual)
        or _in_memory(expected, actual, test)
        or _in_what_is_seen(expected, actual, test, is_identity=False)
        or _in_calls(call, expected, actual, test)
        or _in_volatile_accesses(expected, actual, test)
        or _in_what_is_shown(expected, actual, test)
        or _in_faults(call, expected, actual)
        or _in_what_is_seen(expected, actual, test, is_identity=True)
    )


def _in_endings(call: Call, expected: Run, actual: Run) -> Difference:
    right = _returning(call, expected)
    if actual.ending is Ending.RETURNED:
        story = f"it returns, though in the input {expected.detail}"
        return Difference(story, Symptom(Key.NO_ABORT.text()), right)
    story = f"it {actual.ending.value}" + (f": {actual.detail}" if actual.detail else "")
    cause = actual.cause if actual.ending is Ending.UNDEFINED else _KEYS[actual.ending].text()
    return Difference(story, Symptom(cause, ending=actual.ending, culprit=actual.culprit), right)


def _in_faults(call: Call, expected: Run, actual: Run) -> Difference | None:
    for key, place in actual.faults.items():
        if key not in expected.faults:
            story = f"it {Ending.UNDEFINED.value}: {wording(key.text())} at {place}"
            symptom = Symptom(key.text(), ending=Ending.UNDEFINED)
            return Difference(story, symptom, _returning(call, expected))
    return None


def has_other_results(expected: Run, actual: Run) -> bool:
    """Whether the runs give different numbers of results, and no result's shape explains that."""
    return len(expected.results) != len(actual.results) and not _in_shapes(expected, actual)


def _in_shapes(expected: Run, actual: Run) -> Difference | None:
    for name, ours, theirs in _seen_by_both(expected, actual):
        if isinstance(ours.values[0], tuple) and ours.values != theirs.values:
            return _wrong(name, ours.values[0], theirs.values[0])
    return None


def _in_results(call: Call, expected: Run, actual: Run, test: Test) -> Difference | None:
    if found := _in_shapes(expected, actual):
        return found
    if len(expected.results) != len(actual.results):
        return Difference("the number of results differs", WRONG_VALUE, _returning(call, expected))
    for index, (ours, theirs) in enumerate(zip(expected.results, actual.results, strict=True)):
        if not test(ours, theirs):
            return _wrong(f"result {index}", ours, theirs, result_type(call, index))
    return None


def _seen_by_both(expected: Run, actual: Run) -> Iterator[tuple[str, Seen, Seen]]:
    for name, ours in (expected.seen or {}).items():
        if ours.values and (theirs := (actual.seen or {}).get(name)) and theirs.values:
            yield name, ours, theirs


def _in_what_is_seen(
    expected: Run, actual: Run, test: Test, *, is_identity: bool
) -> Difference | None:
    for name, ours, theirs in _seen_by_both(expected, actual):
        # Memory that is gone is no matter of identity.
        if is_identity != (ours.is_identity and not isinstance(theirs.values[0], Poison)):
            continue
        for point, mine, other in zip(points(ours.shape), ours.values, theirs.values, strict=False):
            if not test(mine, other):
                what = f"element {list(point)} of {name}" if point else name
                return _wrong(what, mine, other, ours.type)._replace(is_identity=is_identity)
    return None


def _in_arrays(expected: Run, actual: Run) -> Difference | None:
    if not (expected.arrays and actual.arrays):
        return None
    from scopecheck.oracles.execution import arrays  # NumPy is slow to load.

    for name, ours in expected.arrays.items():
        theirs = actual.arrays.get(name, ours)
        if ours.values.shape != theirs.values.shape:
            return _wrong(f"the shape of {name}", ours.values.shape, theirs.values.shape)
        if found := arrays.first_mismatch(ours, theirs):
            point, right, wrong = found
            return _wrong(f"element {point} of {name}" if point else name, right, wrong, ours.type)
    return None


def _in_memory(expected: Run, actual: Run, test: Test) -> Difference | None:
    for (key, offset), (type, near) in expected.inexact.items():
        value = _float_at(actual, key, offset, type) if key in actual.memory else near
        if not test(near, value):
            return _wrong(f"the {type.text} at byte {offset} of {name_of(key)}", near, value)
    for key, ours in expected.memory.items():
        theirs = actual.memory.get(key)
        if theirs is None or (ours == theirs and expected.byte(key, 0) == actual.byte(key, 0)):
            continue
        for offset in sorted({0, *ours, *theirs}):
            mine, other = expected.byte(key, offset), actual.byte(key, offset)
            if mine is not None and other is not None and not test(mine, other):
                return _wrong(f"byte {offset} of {name_of(key)}", mine, other)
    return None


def _float_at(run: Run, key: int | str, offset: int, type: Type) -> Scalar:
    """Return the float in a run's memory, which the output may have computed exactly."""
    if (key, offset) in run.inexact:
        return run.inexact[key, offset][1]
    held: list[Any] = [run.byte(key, offset + at) or 0 for at in range(-(-type.width // 8))]
    if poison := next((byte for byte in held if isinstance(byte, Poison)), None):
        return poison
    return unpack(bytes(byte.sample if isinstance(byte, Undef) else byte for byte in held), type)


def _in_calls(call: Call, expected: Run, actual: Run, test: Test) -> Difference | None:
    if expected.calls is None or actual.calls is None:
        return None
    ours, theirs, order = expected.calls, actual.calls, expected.call_order
    if pure := expected.pure_callees:
        order = [place for place, event in zip(order, ours, strict=False) if event[0] not in pure]
        ours, theirs = ([e for e in calls if e[0] not in pure] for calls in (ours, theirs))
    is_in_order = len(set(order)) < 2 and not actual.parallel_depth
    mine, other = first_mismatch(ours, theirs, test, ordered=is_in_order)
    if not (mine or other or is_in_order or ours == theirs):
        mine, other = first_out_of_order(ours, order, theirs, test)

    def shown(event: Event) -> str:
        declared = filter(stubs.is_logged, (call.declared or {}).get(event[0], ()))
        types = chain(map(parse_type, declared), repeat(None))
        return f"@{event[0]}({', '.join(map(show, event[1:], types))})"

    if mine and other:
        wrong = next((b for a, b in zip(mine, other, strict=False) if not test(a, b)), None)
        story = f"it calls {shown(other)} instead of {shown(mine)}"
        return Difference(story, _symptom_of_value(wrong), f"it calls {shown(mine)}")
    if mine:
        return Difference(f"it does not call {shown(mine)}", WRONG_VALUE, f"it calls {shown(mine)}")
    if other:
        right = f"it does not call {shown(other)}"
        return Difference(f"it also calls {shown(other)}", WRONG_VALUE, right)
    return None


def _in_what_is_shown(expected: Run, actual: Run, test: Test) -> Difference | None:
    """Return the first difference in the values passed to external code, ignoring their order.

    Tests put unregistered ops in loops that their pass is meant to reorder.
    """
    ours, theirs = expected.shown, actual.shown
    if ours is None or theirs is None or not theirs.keys() <= ours.keys():
        return None  # A pass has changed the types, and `limits` says so.
    for key in ours:
        mine, other = first_mismatch(ours[key], theirs.get(key, []), test, ordered=False)
        if mine or other:
            name = (mine or other or ())[0]
            right, wrong = (
                f"{name} gets ({', '.join(map(show, event[1:_MOST_SHOWN]))})"
                if event
                else f"{name} is reached no more often"
                for event in (mine, other)
            )
            return Difference(f"{wrong}, where in the input {right}", WRONG_VALUE, right)
    return None


def _in_volatile_accesses(expected: Run, actual: Run, test: Test) -> Difference | None:
    ours, theirs = expected.volatile, actual.volatile
    if ours is None or theirs is None or not (ours or theirs):
        return None
    mine, other = first_mismatch(ours, theirs, test, ordered=_is_sequential(expected, actual))
    if mine and other and mine[0] == other[0]:
        return _wrong(f"the value of a volatile {mine[0]}", mine[-1], other[-1])
    if event := mine or other:
        story = f"a volatile {event[0]} is {'missing or out of order' if mine else 'new'}"
        symptom = Symptom(Key.VOLATILE_ACCESSES.text(), is_specific=True)
        return Difference(story, symptom, "it makes the volatile accesses of the input, in order")
    return None


def _is_sequential(expected: Run, actual: Run) -> bool:
    return not (expected.parallel_depth or actual.parallel_depth)
