"""Mutators that change how often a loop runs, what it carries, and whether it is parallel."""

from __future__ import annotations

import re
from dataclasses import dataclass

from scopecheck.ir import Block, Op, Region, Value, attributes
from scopecheck.ir.operands import (
    DYNAMIC_NUMBER,
    SEGMENTS,
    constant_integer,
    operand_groups,
    set_operand_groups,
)
from scopecheck.ir.types import Sort, parse_type
from scopefuzz.mutate.site import Site
from scopefuzz.mutate.visibility import carry, show

_LOWER, _UPPER, _STEP = range(3)
_MAPS = ("lowerBoundMap", "upperBoundMap")
_FAR_OUTSIDE = 1 << 20
"""An index that lies outside any buffer of a test."""


@dataclass(frozen=True, slots=True)
class _Range:
    """The lower bound, upper bound and step of one dimension of a loop."""

    site: Site
    positions: tuple[int, ...]
    """Which operands they are. An affine loop has none, as it keeps them in attributes."""

    @classmethod
    def of(cls, site: Site) -> _Range | None:
        loop = site.op
        if all(map(loop.has, _MAPS)):
            return cls(site, ())
        if loop.opdef.carries_results:
            return cls(site, (0, 1, 2))
        bounds = loop.opdef.bounds and loop.opdef.bounds(loop)
        if not bounds or any(isinstance(bound, int) for some in bounds for bound in some):
            return None
        count = len(bounds[0])
        return cls(site, tuple(range(site.choices.below(count), 3 * count, count)))

    @property
    def type(self) -> str:
        return self.site.op.operands[self.positions[0]].type if self.positions else "index"

    def number(self, which: int) -> int | None:
        loop = self.site.op
        if self.positions:
            return constant_integer(loop.operands[self.positions[which]])
        if which == _STEP:
            return attributes.integer(loop.get("step"))
        match = re.fullmatch(r"affine_map<\(\) -> \((-?\d+)\)>", loop.get(_MAPS[which]))
        return int(match[1]) if match else None

    def value(self, which: int) -> Value:
        """Return a bound as a value. That of an affine loop is 0 unless it is a constant."""
        if self.positions:
            return self.site.op.operands[self.positions[which]]
        return self.site.start.integer(self.number(which) or 0)

    def set(self, which: int, new: int | Value) -> None:
        loop = self.site.op
        if self.positions:
            value = new if isinstance(new, Value) else self.site.integer(new, self.type)
            loop.operands[self.positions[which]] = value
        elif which == _STEP:
            loop.set("step", f"{new} : index")
        else:
            groups, is_fixed = operand_groups(loop), isinstance(new, int)
            groups[which] = [] if isinstance(new, int) else [new]
            set_operand_groups(loop, groups)
            text = f"() -> ({new})" if is_fixed else "()[s0] -> (s0)"
            loop.set(_MAPS[which], f"affine_map<{text}>")

    def set_unless(self, which: int, condition: Value, new: Value) -> None:
        """Make a bound keep its value only if the condition holds, so that no pass can know it."""
        old = self.value(which)
        # An affine loop's symbols must be defined at the top of the function.
        site = self.site if self.positions else self._top()
        self.set(which, site.select(condition, old, new))

    def _top(self) -> Site:
        site = self.site
        return site.at(
            next(o for o in (site.op, *site.op.ancestors()) if o.parent_op is site.function)
        )


def other_range(site: Site) -> bool:
    """Give a loop another start, end or step, so that it is empty or leaves a remainder."""
    if not (bounds := _Range.of(site)):
        return False
    choices, low = site.choices, bounds.number(_LOWER) or 0
    high = low + 8 if (upper := bounds.number(_UPPER)) is None else upper
    options = {
        _LOWER: (low + 1, low + 2, low + 3, high, low - 1),
        _UPPER: (low, low - 1, low + 1, high - 1, high - 2, high - 3, high + 5),
        _STEP: (2, 3, 3, 5, max(high, 1)),
    }
    for which in choices.shuffled(list(options))[: choices.pick((1, 1, 2, 3))]:
        number = choices.pick(options[which])
        if (bounds.positions or which != _STEP) and choices.chance(0.25):
            start = site.start
            bounds.set_unless(which, start.condition(), start.integer(number, bounds.type))
        else:
            bounds.set(which, number)
    return True


def guarded(site: Site) -> bool:
    """Make an operand harmful exactly when the loop or branch around its op does not run.

    The program stays as defined as it was, unless a pass moves the op out.
    """
    op, holder = site.op, site.op.parent_op
    assert holder is not None
    if holder is site.function or op.opdef.is_terminator:
        return False
    outside = site.at(holder)
    options = [
        at
        for at, value in enumerate(op.operands)
        if parse_type(value.type).sort is Sort.INTEGER and outside.sees(value)
    ]
    is_if = holder.opdef.is_choice and [value.type for value in holder.operands] == ["i1"]
    bounds = None if is_if else _Range.of(outside)
    if not (options and (bounds or is_if)):
        return False
    at, condition = (
        site.choices.pick(options),
        site.start.condition() if bounds else holder.operands[0],
    )
    if bounds:
        bounds.set_unless(_UPPER, condition, bounds.value(_LOWER))
    type = parse_type(op.operands[at].type)
    harmful = (_FAR_OUTSIDE, 0) if type.text == "index" else (0, 0, -1, -(1 << type.width - 1))
    both = [op.operands[at], outside.integer(site.choices.pick(harmful), type.text)]
    runs_if_true = site.block.parent is holder.regions[0]
    op.operands[at] = outside.select(condition, *(both if runs_if_true else both[::-1]))
    return True


def delayed(site: Site) -> bool:
    """Make a loop carry one more value, which is what another value was an iteration before."""
    loop, choices = site.op, site.choices
    if not loop.opdef.carries_results:
        return False
    body = loop.regions[0].entry
    source = choices.recent(body.arguments)
    if not (first := site.some_value(source.type)):
        return False
    position = choices.below(len(loop.results) + 1)
    argument, result = carry(loop, first, position)
    uses = [(op, at) for op in loop.walk()[1:] for at, v in enumerate(op.operands) if v is source]
    if uses and choices.chance(0.4):
        user, at = choices.pick(uses)
        user.operands[at] = argument
    body.ops[-1].operands[position] = source
    show(site.next, result)
    return True


def made_parallel(site: Site) -> bool:
    """Make a loop that carries nothing parallel. If its iterations conflict, it is never judged."""
    loop = site.op
    bounds = _Range.of(site) if loop.opdef.carries_results and not loop.results else None
    if not bounds or bounds.type != "index" or loop.is_set("unsignedCmp"):
        return False
    body = loop.regions[0].entry
    values = list(map(bounds.value, range(3))) if bounds.positions else loop.operands
    if not bounds.positions:
        name, properties = (
            "affine.parallel",
            {"steps": f"[{bounds.number(_STEP)}]", "reductions": "[]"},
        )
        for side, map_name in zip(("lower", "upper"), _MAPS, strict=True):
            properties[f"{side}BoundsMap"] = loop.get(map_name)
            properties[f"{side}BoundsGroups"] = "dense<1> : tensor<1xi32>"
    elif site.choices.chance(0.5):
        body.ops[-1].rename("scf.reduce")
        name, properties = "scf.parallel", {SEGMENTS: attributes.array([1, 1, 1, 0])}
    else:
        body.ops[-1].detach()
        body.append(Op("scf.forall.in_parallel", regions=[Region([Block()])]))
        numbers = list(map(constant_integer, values))
        values = [value for value, number in zip(values, numbers, strict=True) if number is None]
        sizes = [int(number is None) for number in numbers]
        name, properties = "scf.forall", {SEGMENTS: attributes.array([*sizes, 0])}
        for key, number in zip(("LowerBound", "UpperBound", "Step"), numbers, strict=True):
            stated = DYNAMIC_NUMBER if number is None else number
            properties[f"static{key}"] = attributes.array([stated], 64)
    parallel = loop.insert_before(Op(name, values, (), properties, [Region([body])]))
    loop.detach()
    site.context.respell([parallel, body.ops[-1]])
    return True
