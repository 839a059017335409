"""The vector dialect, for one dimension. llvm reaches into its aggregates in the same way."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

from scopecheck.engine.machine import Machine, Meaning, Step, computes
from scopecheck.engine.runs import Poison
from scopecheck.engine.values import filled, unsupported
from scopecheck.ir import Op, attributes
from scopecheck.ir.opdef import Dialect, OpDef
from scopecheck.ir.types import Sort, parse_type

_OUT_OF_RANGE = Poison("a lane out of range")


def _extract(whole: Any, position: Sequence[int]) -> Any:
    for index in position:
        if not 0 <= index < len(whole):
            return _OUT_OF_RANGE
        whole = whole[index]
    return whole


def _insert(whole: Any, position: Sequence[int], part: Any) -> Any:
    if not position:
        return part
    index = position[0]
    if not 0 <= index < len(whole):
        return (_OUT_OF_RANGE,) * len(whole)
    return (*whole[:index], _insert(whole[index], position[1:], part), *whole[index + 1 :])


def _position(machine: Machine, op: Op, dynamic: Sequence[Any]) -> Sequence[int]:
    """A lane that is poison gives poison, as one out of range does."""
    static = attributes.integers(op.get("static_position") or op.get("position"))
    return [-1 if isinstance(at, Poison) else machine.decide(at) for at in dynamic] or static


def extract(machine: Machine, op: Op) -> Step:
    nothing = filled(parse_type(op.result.type), lambda _: _OUT_OF_RANGE)

    def apply(whole: Any, *at: Any) -> Any:
        part = _extract(whole, _position(machine, op, at))
        return nothing if part is _OUT_OF_RANGE else part

    return computes(op, apply)


def insert(*, part_first: bool) -> Meaning:
    def prepare(machine: Machine, op: Op) -> Step:
        def apply(first: Any, second: Any, *at: Any) -> Any:
            whole, part = (second, first) if part_first else (first, second)
            return _insert(whole, _position(machine, op, at), part)

        return computes(op, apply)

    return prepare


def broadcast(machine: Machine, op: Op) -> Step:
    type = parse_type(op.result.type)
    if type.sort is not Sort.VECTOR:
        raise unsupported(type.text)
    lanes = type.shape[0]
    return computes(op, lambda x: x * (lanes // len(x)) if isinstance(x, tuple) else (x,) * lanes)


def shuffle(machine: Machine, op: Op) -> Step:
    mask = attributes.integers(op.get("mask"))
    return computes(op, lambda a, b: tuple(_extract(a + b, [lane]) for lane in mask))


_pure = partial(OpDef, is_pure=True)

DIALECT = Dialect(
    "vector",
    [
        _pure("vector.extract", extract),
        _pure("vector.extractelement", extract),
        _pure("vector.insert", insert(part_first=True)),
        _pure("vector.insertelement", insert(part_first=True)),
        _pure("vector.broadcast", broadcast),
        _pure("vector.splat", broadcast),
        _pure("vector.shuffle", shuffle),
        _pure("vector.from_elements", lambda machine, op: computes(op, lambda *lanes: lanes)),
    ],
    lowered_by=("convert-vector-to-llvm",),
)
