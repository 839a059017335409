"""Reaching into vectors of one dimension and into aggregates, in the vector and llvm dialects."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from scopecheck.interpreter.machine import Machine, Semantics, Step, computes
from scopecheck.interpreter.values import unsupported
from scopecheck.ir import Op, attributes
from scopecheck.ir.types import Sort, parse_type
from scopecheck.runs import Poison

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
    static = attributes.integers(op.get("static_position") or op.get("position"))
    return [machine.decide(index) for index in dynamic] or static


def extract(machine: Machine, op: Op) -> Step:
    return computes(op, lambda whole, *at: _extract(whole, _position(machine, op, at)))


def insert(machine: Machine, op: Op) -> Step:
    """llvm names the whole first, and vector the part."""

    def apply(first: Any, second: Any, *at: Any) -> Any:
        whole, part = (first, second) if op.name.startswith("llvm") else (second, first)
        return _insert(whole, _position(machine, op, at), part)

    return computes(op, apply)


def broadcast(machine: Machine, op: Op) -> Step:
    type = parse_type(op.result.type)
    if type.sort is not Sort.VECTOR:
        raise unsupported(type.text)
    lanes = type.shape[0]
    return computes(op, lambda x: x * (lanes // len(x)) if isinstance(x, tuple) else (x,) * lanes)


def shuffle(machine: Machine, op: Op) -> Step:
    mask = attributes.integers(op.get("mask"))
    return computes(op, lambda a, b: tuple(_extract(a + b, [lane]) for lane in mask))


SEMANTICS: Semantics = {
    **dict.fromkeys(("vector.extract", "vector.extractelement"), extract),
    **dict.fromkeys(("llvm.extractelement", "llvm.extractvalue"), extract),
    **dict.fromkeys(("vector.insert", "vector.insertelement"), insert),
    **dict.fromkeys(("llvm.insertelement", "llvm.insertvalue"), insert),
    **dict.fromkeys(("vector.broadcast", "vector.splat"), broadcast),
    **dict.fromkeys(("vector.shuffle", "llvm.shufflevector"), shuffle),
    "vector.from_elements": lambda machine, op: computes(op, lambda *lanes: lanes),
}
