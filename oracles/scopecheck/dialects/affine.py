"""The affine dialect: its sequential loop, and the maps that give a loop's bounds."""

from __future__ import annotations

import ast
import operator
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

from scopecheck.engine.loops import ascending, in_turn
from scopecheck.engine.machine import Env, Machine, Step, leave, with_results
from scopecheck.engine.values import undefined, unsupported
from scopecheck.ir import Module, Op, Value, attributes
from scopecheck.ir.opdef import Dialect, OpDef
from scopecheck.ir.types import INDEX_WIDTH

_MAP = re.compile(r"affine_map<\((.*?)\) ?(?:\[(.*?)\])? ?-> ?\((.*)\)>")
# Python's operators of the same precedence stand in, so that its parser can read an expression.
_AS_PYTHON = {"mod": "%", "floordiv": "//", "ceildiv": "@"}
_OPERATIONS: dict[type, Callable[[int, int], int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Mod: operator.mod,
    ast.FloorDiv: operator.floordiv,
    ast.MatMult: lambda a, b: -(-a // b),
}
_LIMIT = 1 << (INDEX_WIDTH - 1)


@dataclass(frozen=True, slots=True)
class AffineMap:
    inputs: tuple[str, ...]
    """The names of its dimensions, then those of its symbols."""
    results: tuple[ast.expr, ...]

    def __call__(self, values: Sequence[int]) -> list[int]:
        bound = dict(zip(self.inputs, values, strict=True))
        return [_evaluate(result, bound) for result in self.results]


@lru_cache(maxsize=1 << 10)
def read_map(text: str) -> AffineMap:
    if (match := _MAP.fullmatch(text)) is None:
        raise unsupported("this affine map")
    python = re.sub("|".join(_AS_PYTHON), lambda word: _AS_PYTHON[word[0]], match[3])
    parts = python.split(",") if python else []
    try:
        results = [ast.parse(part.strip(), mode="eval").body for part in parts]
    except SyntaxError as error:
        raise unsupported("this affine map") from error
    return AffineMap(tuple(re.findall(r"\w+", f"{match[1]} {match[2] or ''}")), tuple(results))


def _evaluate(node: ast.expr, bound: Mapping[str, int]) -> int:
    match node:
        case ast.Constant(int(number)):
            return number
        case ast.Name(name):
            return bound[name]
        case ast.UnaryOp(ast.USub(), operand):
            value = -_evaluate(operand, bound)
        case ast.BinOp(left, kind, right):
            a, b = _evaluate(left, bound), _evaluate(right, bound)
            if b <= 0 and isinstance(kind, ast.Mod | ast.FloorDiv | ast.MatMult):
                raise undefined("an affine map divides by a number that is not positive")
            value = _OPERATIONS[type(kind)](a, b)
        case _:
            raise unsupported("this affine map")
    if not -_LIMIT <= value < _LIMIT:
        raise unsupported("affine maps that overflow")
    return value


def for_loop(machine: Machine, op: Op) -> Step:
    """Release 17 has other names for the maps."""
    lower, upper = (
        read_map(machine.module.attribute(op.get(f"{end}BoundMap") or op.get(f"{end}_bound")))
        for end in ("lower", "upper")
    )
    step, split = attributes.integer(op.get("step")), len(lower.inputs)
    operands = op.operands[: split + len(upper.inputs)]

    def run(env: Env) -> Sequence[Any]:
        values = [machine.decide_signed(env, operand) for operand in operands]
        indices = ascending(max(lower(values[:split])), min(upper(values[split:])), step)
        if indices and indices[-1] + step >= _LIMIT:
            raise unsupported("loops whose induction variable overflows")
        return in_turn(machine, op, env, indices, 2 * _LIMIT)

    return with_results(op, run)


def _first_arguments(op: Op) -> list[Value | None]:
    return [None, *op.operands[len(op.operands) - len(op.results) :]]


def _parallel_trips(op: Op, module: Module) -> list[int | None]:
    """Known where each dimension has one constant at either end."""
    steps = attributes.integers(op.get("steps"))
    lower, upper = (
        read_map(module.attribute(op.get(f"{end}BoundsMap"))) for end in ("lower", "upper")
    )
    if lower.inputs or upper.inputs or not len(lower.results) == len(upper.results) == len(steps):
        return [None]
    return [len(range(*bounds)) for bounds in zip(lower(()), upper(()), steps, strict=True)]


_loop = partial(OpDef, is_loop=True, is_allocation_scope=True, is_single_block=True)

DIALECT = Dialect(
    "affine",
    [
        _loop(
            "affine.for",
            for_loop,
            yields_results=True,
            carries_results=True,
            first_arguments=_first_arguments,
        ),
        _loop("affine.parallel", is_parallel=True, trips=_parallel_trips, family="parallel loop"),
        OpDef("affine.yield", leave, is_terminator=True, is_yield=True, is_scaffolding=True),
    ],
    has_ordered_regions=True,
    lowered_by=("lower-affine",),
)
