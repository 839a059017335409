"""Chains over all of arith, index and math. Each op takes the last result and a related operand.

Rewrites match an op together with the one before it, a constant, or an operand that occurs twice,
so those are what a chain is made of.
"""

from __future__ import annotations

from collections.abc import Callable

from scopecheck.engine.values.integers import INTEGER_PREDICATES
from scopecheck.engine.values.mathematics import INEXACT
from scopecheck.ir import Value, attributes
from scopecheck.ir.types import parse_type
from scopefuzz.generate.core import ops, values
from scopefuzz.generate.core.builder import Builder, Statement
from scopefuzz.generate.scalar import arithmetic

_NOT_DRAWN = ("tan", "asin", "acos", "atan2", "erf", "erfc")
"""The inexact functions that need other operands, or that older releases lack."""
_INEXACT = (*(name for name in INEXACT if name not in _NOT_DRAWN), "powf", "powf")
_EXTREMA = ("maxsi", "minsi", "maxui", "minui")
_TOTAL = ("addi", "addi", "subi", "subi", "muli", "andi", "ori", "xori", *_EXTREMA)
_DIVISIONS = ("divui", "divsi", "remui", "remsi", "ceildivui", "ceildivsi", "floordivsi")
_WIDTHS = ("i1", "i8", "i16", "i32", "i64", "index")
_ROUNDINGS = ("absf", "ceil", "floor", "round", "roundeven", "trunc", "sqrt")


class _Chain:
    """A chain of ops under construction. Most methods emit one op on the last result `x`."""

    def __init__(self, g: Builder, start: Value) -> None:
        self.g, self.seen = g, [start]
        self.in_index_dialect = g.may("index-dialect", 0.7)
        self.is_fragile = False

    def constant(self, type: str) -> Value:
        g = self.g
        is_plain = g.choices.chance(0.6)
        number = g.choices.pick((0, 0, 0, 1, -1)) if is_plain else values.number(g, type)
        if type == "index" and self.in_index_dialect:
            return g.compute(
                "index.constant",
                (),
                type,
                {"value": attributes.typed_literal(number, parse_type(type))},
            )
        return ops.constant(g, type, number)

    def partner(self, type: str) -> Value:
        kind, seen = self.g.choices.below(5), [value for value in self.seen if value.type == type]
        chosen = (
            self.constant(type)
            if kind < 2
            else self.g.choices.pick(seen)
            if kind < 4 and seen
            else values.variable(self.g, type)
        )
        self.seen.append(chosen)
        return chosen

    def binary(self, name: str, left: Value, right: Value) -> Value:
        if left.type == "index" and self.in_index_dialect:
            return self.g.compute(f"index.{name[:-1]}", (left, right), "index")
        return ops.binary(self.g, name, left, right)

    def sibling(self, x: Value) -> Value:
        """Return a second operand for `x`.

        If a unary op defines `x`, emit that op on another value.
        """
        op = x.definer
        if (
            op is None
            or len(op.operands) != 1
            or not op.opdef.is_pure
            or "fpto" in op.name
            or "math" in op.name
        ):
            return self.partner(x.type)
        return self.g.compute(
            op.name, [values.variable(self.g, op.operands[0].type)], x.type, op.properties
        )

    def pair(self, x: Value) -> list[Value]:
        other = self.sibling(x) if self.g.choices.chance(0.5) else self.partner(x.type)
        return [x, other][:: -1 if self.g.choices.chance(0.3) else 1]

    def total(self, x: Value) -> Value:
        return self.binary(self.g.choices.pick(_TOTAL), *self.pair(x))

    def limit(self, x: Value) -> Value:
        """Emit a min, max or mask of `x` with a constant, which gives analyses a known range."""
        name = self.g.choices.pick(("minui", "minui", "andi", "minsi", "maxsi"))
        bound = (
            values.number(self.g, x.type)
            if self.g.choices.chance(0.4)
            else self.g.choices.below(100)
        )
        return self.binary(name, x, ops.constant(self.g, x.type, bound))

    def divide(self, x: Value) -> Value:
        return self.binary(
            self.g.choices.pick(_DIVISIONS), x, arithmetic.safe_divisor(self.g, x.type)
        )

    def shift(self, x: Value) -> Value:
        g, width = self.g, parse_type(x.type).width
        shifted, amount = self.pair(x)
        most = g.choices.pick((width - 1, width // 2, g.choices.below(width)))
        amount = (
            ops.constant(g, x.type, most)
            if g.choices.chance(0.4)
            else ops.binary(g, "minui", amount, most)
        )
        return self.binary(g.choices.pick(("shli", "shrui", "shrsi")), shifted, amount)

    def compare(self, x: Value) -> Value:
        g = self.g
        left, right = (x, self.constant(x.type)) if g.choices.chance(0.6) else self.pair(x)
        if not values.is_integer(x.type):
            return ops.compare(g, g.choices.below(ops.FLOAT_PREDICATES), left, right)
        predicate = g.choices.pick(INTEGER_PREDICATES)
        if x.type == "index" and self.in_index_dialect:
            return g.compute(
                "index.cmp", (left, right), "i1", {"pred": f"#index<cmp_predicate {predicate}>"}
            )
        return ops.compare(g, predicate, left, right)

    def select(self, x: Value) -> Value:
        if x.type != "i1":
            return ops.select(self.g, self.partner("i1"), *self.pair(x))
        type = self.g.choices.pick(self.seen).type
        return ops.select(self.g, x, self.partner(type), self.partner(type))

    def cast(self, x: Value) -> Value:
        g, signed = self.g, self.g.choices.chance(0.5)
        widths = _WIDTHS[: -1 if "narrow-interface" in g.features else None]
        type = g.choices.pick((*widths, *g.scalar_types, self.seen[0].type))
        if self.in_index_dialect and {x.type, type} in ({"index", t} for t in _WIDTHS[:-1]):
            return g.compute("index.casts" if signed else "index.castu", [x], type)
        self.is_fragile |= values.is_integer(type) and not values.is_integer(x.type)
        return ops.convert(g, x, type, signed=signed)

    def bitcast(self, x: Value) -> Value:
        """Emit a bitcast of `x` to a float and straight back, since a computed NaN's bits vary."""
        real = ops.unary(self.g, "bitcast", x, f"f{x.type[1:]}")
        return ops.unary(self.g, "bitcast", real, x.type)

    def negate(self, x: Value) -> Value:
        name = self.g.choices.pick(("xori", "muli")) if x.type != "i1" else "xori"
        return self.binary(name, x, ops.constant(self.g, x.type, -1))

    def extended(self, x: Value) -> Value:
        name = self.g.choices.pick(("addui", "mulsi", "mului"))
        types = (x.type, "i1" if name == "addui" else x.type)
        return self.g.choices.pick(
            self.g.emit(f"arith.{name}_extended", self.pair(x), types).results
        )

    def count(self, x: Value) -> Value:
        name = self.g.choices.pick(("absi", "ctlz", "cttz", "ctpop", "ipowi"))
        self.is_fragile |= name == "absi"
        exponent = [ops.binary(self.g, "minui", self.partner(x.type), 5)] if name == "ipowi" else []
        return self.g.compute(f"math.{name}", [x, *exponent], x.type)

    def real(self, x: Value) -> Value:
        g = self.g
        extrema = ("maximumf", "minimumf", "maxnumf", "minnumf") * g.may("float-extrema", 1)
        name = g.choices.pick(("addf", "subf", "mulf", "divf", "remf", "negf", "negf", *extrema))
        self.is_fragile |= "num" in name
        return g.compute(f"arith.{name}", [x] if name == "negf" else self.pair(x), x.type)

    def exact(self, x: Value) -> Value:
        name = self.g.choices.pick((*_ROUNDINGS, "copysign", "fma"))
        more = [self.partner(x.type) for _ in range({"copysign": 1, "fma": 2}.get(name, 0))]
        self.is_fragile |= bool(more)
        return self.g.compute(f"math.{name}", [x, *more], x.type)

    def options(self, type: str) -> list[Callable[[Value], Value]]:
        features, common = self.g.features, [self.compare, self.select, self.cast]
        if not values.is_integer(type):
            return [*common, self.real, self.real, *[self.exact] * 3 * ("exact-math" in features)]
        if type == "i1":
            return [*common, self.select, self.total, self.negate]
        if "narrow-interface" in features:  # The ops that wide integers are emulated for.
            return [*common, self.total, self.total, self.limit, self.shift]
        rare = [self.extended] * (type != "index") + [self.count] * (
            "exact-math" in features and type != "index"
        )
        rare += [self.negate, self.cast, *[self.bitcast] * (type in ("i32", "i64"))]
        return [*common, *[self.total] * 5, self.limit, self.limit, self.divide, self.shift, *rare]


def chain(g: Builder) -> None:
    types = [
        *g.scalar_types,
        *["index"] * 3 * ("index-dialect" in g.features),
        *["f32"] * ("exact-math" in g.features),
    ]
    links = _Chain(g, values.variable(g, g.choices.pick(types)))
    result, results = links.seen[0], []
    for _ in range(g.choices.between(2, 5)):
        result = g.choices.pick(links.options(result.type))(result)
        links.seen.append(result)
        results.append(result)
        if links.is_fragile:
            g.scope.define_fragile(result)
            return
    g.scope.define(result)
    # Range analyses mostly show their results by folding a comparison.
    for link in results:
        if link.type != "i1" and g.choices.chance(0.5):
            g.scope.define(links.compare(link))


def _within_domain(g: Builder, name: str, x: Value) -> Value:
    """Return an operand for which a function has a real result, since a NaN is not compared."""
    if name in ("asin", "acos", "atanh"):
        return ops.binary(g, "mulf", x, 0.0625)
    if name.startswith("log") or name in ("rsqrt", "acosh"):
        square = ops.binary(g, "mulf", ops.binary(g, "mulf", x, 0.125), x)
        return ops.binary(g, "addf", square, 1.0 if name == "acosh" else 0.25)
    return x


def inexact(g: Builder) -> None:
    """Emit a math op with an inexact result, on operands small enough to bound its error."""
    type, name = (
        g.choices.pick(("f32", "f32", "f64", *g.scalar_types[-1:])),
        g.choices.pick(_INEXACT),
    )
    type = "f32" if values.is_integer(type) else type

    def moderate() -> Value:
        if g.choices.chance(0.3):
            return ops.constant(
                g, type, g.choices.pick((0.5, -0.5, 1.0, 2.0, 3.0, 4.0, -1.0, -2.0, 2.5))
            )
        whole = ops.binary(g, "remsi", values.variable(g, g.integer_types[0]), 12)
        real = ops.convert(g, whole, type, signed=True)
        return ops.binary(g, "mulf", real, 0.125) if g.choices.chance(0.5) else real

    operands = [_within_domain(g, name, moderate()) for _ in range(1 + (name == "powf"))]
    g.scope.define_fragile(g.compute(f"math.{name}", operands, type))


STATEMENTS = (Statement(chain, 40, ("op-chains",)), Statement(inexact, 8, ("inexact-math",)))
