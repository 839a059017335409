"""Affine expressions of the indices in scope, each with its least and greatest possible value."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from scopecheck.ir import Value
from scopefuzz.generate.core import ops, values
from scopefuzz.generate.core.builder import Builder
from scopefuzz.generate.core.scope import Index

_ARITH = {"+": "addi", "*": "muli", "floordiv": "floordivsi", "ceildiv": "ceildivsi"}


@dataclass(frozen=True, slots=True)
class Expression:
    """An affine expression whose value lies from `low` to `high`, both included.

    It is an index, an operator applied to `parts`, or else the constant `low`.
    """

    low: int
    high: int
    index: Index | None = None
    operator: str = ""
    parts: tuple[Expression, ...] = ()

    def indices(self) -> list[Index]:
        return [self.index] if self.index else [i for part in self.parts for i in part.indices()]

    def operators(self) -> list[str]:
        inner = [operator for part in self.parts for operator in part.operators()]
        return [*inner, self.operator] if self.parts else []

    def text(self, names: dict[Index, str]) -> str:
        if self.parts:
            return f"({f' {self.operator} '.join(part.text(names) for part in self.parts)})"
        return names[self.index] if self.index else str(self.low)

    def emit(self, g: Builder) -> Value:
        """Emit arith ops that compute the expression, and return their result."""
        if not self.parts:
            return self.index.value if self.index else ops.constant(g, "index", self.low)
        left, right = (part.emit(g) for part in self.parts)
        if self.operator != "mod":
            return ops.binary(g, _ARITH[self.operator], left, right)
        if self.parts[0].low < 0:
            left = ops.binary(g, "addi", ops.binary(g, "remsi", left, right), right)
        return ops.binary(g, "remui", left, right)


def number(value: int) -> Expression:
    return Expression(value, value)


def of(index: Index) -> Expression:
    return Expression(index.low, index.high, index)


def combined(left: Expression, operator: str, right: Expression | int) -> Expression:
    """Return the expression `left operator right` with its range. A divisor must be positive."""
    right = number(right) if isinstance(right, int) else right
    if operator == "+" and right == number(0):
        return left
    pairs = [(a, b) for a in (left.low, left.high) for b in (right.low, right.high)]
    ends = {
        "+": lambda: [a + b for a, b in pairs],
        "*": lambda: [a * b for a, b in pairs],
        "floordiv": lambda: [a // b for a, b in pairs],
        "ceildiv": lambda: [-(-a // b) for a, b in pairs],
        "mod": lambda: [0, right.high - 1],
    }[operator]()
    return Expression(min(ends), max(ends), None, operator, (left, right))


def add_symbol(g: Builder) -> None:
    """Add an affine symbol with a small range to the scope, if this is a function's top level.

    Only a value that is defined there is sure to be a valid symbol.
    """
    if g.place.depth == 0:
        low, count = g.choices.pick((0, 1, 1, 1)), g.choices.pick((1, 2, 4, g.extent))
        value = values.below(g, "index", count)
        value = ops.binary(g, "addi", value, low) if low else value
        g.scope.indices += (Index(value, low, low + count - 1, is_symbol=True),)


def any_of(g: Builder, indices: Sequence[Index], depth: int, dividing: int = 1) -> Expression:
    """Draw an expression of the indices with up to `depth` levels of operators.

    Only constants and symbols multiply or divide. `dividing` is the weight of each division.
    """
    if not indices or depth <= 0:
        return of(g.choices.pick(indices)) if indices else number(g.choices.between(-2, 5))
    left = any_of(g, indices, depth - 1, dividing)
    divisions = ("mod", "floordiv", "ceildiv") * dividing * ("affine-divisions" in g.features)
    # Simplifications look for an operator that is applied twice, and for a symbol on both sides.
    repeated = [one for one in left.operators() if one in divisions] * 4
    operator = g.choices.pick(("+", "+", "+", "*", "*", *divisions, *repeated))
    if operator == "+":
        return combined(
            left, "+", any_of(g, indices if g.choices.chance(0.6) else (), g.choices.below(depth))
        )
    symbols = [i for i in indices if i.is_symbol and (operator == "*" or i.low > 0)]
    if symbols and g.may("semi-affine", 0.5):
        again = [symbol for symbol in symbols if symbol in left.indices()]
        return combined(left, operator, of(g.choices.pick(symbols + again * 3)))
    return combined(left, operator, g.choices.pick((2, 3, 4, 8, *[-1, -1, 9] * (operator == "*"))))


def fitted(g: Builder, expression: Expression, extent: int) -> Expression:
    """Return the expression shifted, wrapped or replaced by a constant, to lie in [0, extent)."""
    room = extent - (expression.high - expression.low)
    if room < 1:
        wraps = g.may("affine-divisions", 1)
        return combined(expression, "mod", extent) if wraps else number(g.choices.below(extent))
    if expression.low >= 0 and expression.high < extent and g.choices.chance(0.6):
        return expression
    return combined(expression, "+", g.choices.below(room) - expression.low)


def within(
    g: Builder, extent: int, indices: Sequence[Index], usual: Index | None = None
) -> Expression:
    """Draw a subscript in [0, extent), which is most often the `usual` index plus a constant.

    At times that index has a stride which is known only at run time.
    """
    if usual and g.choices.chance(0.75):
        strides = [index for index in indices if index.is_symbol and index.high == 1]
        if strides and g.may("semi-affine", 0.3):
            return fitted(g, combined(of(usual), "*", of(g.choices.pick(strides))), extent)
        return fitted(g, of(usual), extent)
    return fitted(
        g, any_of(g, indices if g.choices.chance(0.85) else (), g.choices.below(3)), extent
    )


def written(
    expressions: Sequence[Expression], joint: str = "->", tails: Sequence[str] = ()
) -> tuple[str, list[Value]]:
    """Return the text inside an `affine_map<...>` of the expressions, and the map's operands.

    With ":" as `joint` and a constraint for each expression in `tails`, the text is an
    `affine_set`'s.
    """
    used = dict.fromkeys(index for expression in expressions for index in expression.indices())
    dims, symbols = ([i for i in used if i.is_symbol == wanted] for wanted in (False, True))
    names = {i: f"d{at}" for at, i in enumerate(dims)} | {
        i: f"s{at}" for at, i in enumerate(symbols)
    }
    head = f"({', '.join(map(names.__getitem__, dims))})"
    head += f"[{', '.join(map(names.__getitem__, symbols))}]" * bool(symbols)
    results = (e.text(names) + "".join(tails[at : at + 1]) for at, e in enumerate(expressions))
    return f"{head} {joint} ({', '.join(results)})", [index.value for index in (*dims, *symbols)]


def mapped(expressions: Sequence[Expression]) -> tuple[dict[str, str], list[Value]]:
    body, operands = written(expressions)
    return {"map": f"affine_map<{body}>"}, operands
