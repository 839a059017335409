"""Reading, evaluating and simplifying affine maps and integer sets."""

from __future__ import annotations

import ast
import operator
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from scopecheck.engine.stops import Stop, too_large, undefined, unsupported
from scopecheck.ir import Module
from scopecheck.ir.syntax import bracketed
from scopecheck.ir.types import INDEX_WIDTH
from scopecheck.symptoms import Key

LIMIT = 1 << (INDEX_WIDTH - 1)
_MOST_OPERATORS = 190
"""The limit on the size of an expression, since reading and evaluating it recurse."""
_MAP = re.compile(r"affine_(?:map|set)<\((.*?)\) ?(?:\[(.*?)\])? ?(?:->|:) ?\((.*)\)>")
# Python's operators of the same precedence stand in, so that its parser can read an expression.
_AS_PYTHON = {"mod": "%", "floordiv": "//", "ceildiv": "@"}
_OPERATIONS: dict[type, Callable[[int, int], int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Mod: operator.mod,
    ast.FloorDiv: operator.floordiv,
    ast.MatMult: lambda a, b: -(-a // b),
    ast.Eq: operator.eq,
    ast.GtE: operator.ge,
    ast.LtE: operator.le,
}

Expression = Callable[[Sequence[int]], int]


@dataclass(frozen=True, slots=True)
class AffineMap:
    """A callable affine map or integer set. A set's results say whether each constraint holds."""

    input_count: int
    results: tuple[Expression, ...]
    plain: tuple[int | None, ...]
    """For each result, the position of the input that it equals, or None for other expressions."""
    followed: tuple[int | None, ...]
    """For each result, the position of the input that it equals up to a constant, or None."""

    def __call__(self, values: Sequence[int]) -> list[int]:
        return [result(values) for result in self.results]


def map_in(module: Module, text: str) -> AffineMap:
    return read_map(module.attribute(text) if text.startswith("#") else text)


def maps_in(module: Module, text: str) -> list[AffineMap]:
    return [map_in(module, item) for item in bracketed(text, 0)[0]]


@lru_cache(maxsize=1 << 12)
def read_map(text: str) -> AffineMap:
    if (match := _MAP.fullmatch(text)) is None:
        raise unsupported("this affine map")
    inputs = re.findall(r"\w+", f"{match[1]} {match[2] or ''}")
    parts = _python_parts(match[3])
    results = [_expression(_parsed(part), inputs) for part in parts]

    def among_inputs(part: str) -> int | None:
        return inputs.index(part) if part in inputs else None

    followed = (among_inputs(re.sub(r" [-+] -?\d+$", "", part.strip("()"))) for part in parts)
    return AffineMap(len(inputs), tuple(results), tuple(map(among_inputs, parts)), tuple(followed))


def _parsed(python: str) -> ast.expr:
    """Return the tree of one result of a map, written with Python's operators."""
    if len(re.findall(r"[-+*%/@(]", python)) > _MOST_OPERATORS:
        raise unsupported(f"affine expressions with more than {_MOST_OPERATORS} operators")
    try:
        return ast.parse(python, mode="eval").body
    except SyntaxError as error:
        raise unsupported("this affine map") from error


def _python_parts(results: str) -> list[str]:
    python = re.sub("|".join(_AS_PYTHON), lambda word: _AS_PYTHON[word[0]], results)
    return [part.strip() for part in python.split(",")] if python else []


def simpler_maps(text: str) -> Iterator[str]:
    """Yield copies of a map or set in which one operation is replaced by one of its operands."""
    match = _MAP.fullmatch(text)
    offset = match.start(3) if match else 0
    for written in match[3].split(",") if match else ():
        # Padded to their own length, the operators leave each position where it is.
        python = re.sub("|".join(_AS_PYTHON), lambda w: _AS_PYTHON[w[0]].ljust(len(w[0])), written)
        start = offset + len(python) - len(python.lstrip())
        try:
            nodes = list(ast.walk(_parsed(python.strip())))
        except Stop:
            nodes = []  # The map has no results, or this one is too large to read.
        for node in (node for node in nodes if isinstance(node, ast.BinOp)):
            for part in (node.left, node.right):
                (a, b), (c, d) = (
                    (start + n.col_offset, start + (n.end_col_offset or 0)) for n in (node, part)
                )
                yield f"{text[:a]}({text[c:d]}){text[b:]}"
        offset += len(written) + 1


def _expression(node: ast.expr, inputs: list[str]) -> Expression:
    match node:
        case ast.Constant(int(number)):
            return lambda values: number
        case ast.Name(name) if name in inputs:
            return operator.itemgetter(inputs.index(name))
        case ast.UnaryOp(ast.USub(), operand):
            return _binary(ast.Sub(), lambda values: 0, _expression(operand, inputs))
        case ast.BinOp(left, kind, right):
            return _binary(kind, _expression(left, inputs), _expression(right, inputs))
        case ast.Compare(left, [relation], [right]):
            return _binary(relation, _expression(left, inputs), _expression(right, inputs))
    raise unsupported("this affine map")


def _binary(kind: ast.AST, left: Expression, right: Expression) -> Expression:
    if type(kind) not in _OPERATIONS:
        raise unsupported("this affine map")
    apply, divides = _OPERATIONS[type(kind)], isinstance(kind, ast.Mod | ast.FloorDiv | ast.MatMult)

    def evaluate(values: Sequence[int]) -> int:
        second = right(values)
        if divides and second <= 0:
            raise undefined(Key.AFFINE_DIVISOR)
        value = apply(left(values), second)
        if not -LIMIT <= value < LIMIT:
            raise too_large("affine maps that overflow")
        return value

    return evaluate
