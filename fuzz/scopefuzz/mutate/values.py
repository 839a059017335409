"""Mutators that change where an op's operands come from, their order, and who uses its results."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations

from scopecheck.ir import Value
from scopecheck.ir.editing import replace_uses
from scopecheck.ir.opdef import Branch
from scopecheck.ir.operands import constant_integer, set_successor_operands, successor_operands
from scopecheck.ir.types import Sort, parse_type
from scopefuzz.mutate.ops import siblings_of
from scopefuzz.mutate.site import Site
from scopefuzz.mutate.visibility import pass_out


def computed_operand(site: Site) -> bool:
    """Compute an operand with one more op, from which a pass may conclude too much about it."""
    op, choices = site.op, site.choices
    sorts = {at: parse_type(value.type).scalar.sort for at, value in enumerate(op.operands)}
    numbers = [at for at, sort in sorts.items() if sort in (Sort.INTEGER, Sort.FLOAT)]
    unknown = [at for at in numbers if constant_integer(op.operands[at]) is None]
    if not numbers or op.opdef.is_terminator:
        return False
    at = choices.pick(unknown if unknown and choices.chance(0.8) else numbers)
    old, type = op.operands[at], parse_type(op.operands[at].type)
    is_llvm = site.is_in_llvm and type.text != "index"
    value = (choices.chance(0.5) and site.new_argument(old.type)) or old
    if (
        type.sort is Sort.INTEGER
        and type.width > 8
        and type.text[1].isdigit()
        and choices.chance(0.1)
    ):
        cut, widen = ("llvm.trunc", "llvm.sext") if is_llvm else ("arith.trunci", "arith.extsi")
        narrow = site.add(cut, [value], ["i8"]).result
        op.operands[at] = site.add(choices.pick(siblings_of(widen)), [narrow], [old.type]).result
        return True
    if not (other := site.constant(old.type)):
        return False
    both = [value, other] if choices.chance(0.8) else [other, value]
    if choices.chance(0.1):
        op.operands[at] = site.select(site.condition(), *both)
        return True
    sums = ("llvm.add", "llvm.fadd") if is_llvm else ("arith.addi", "arith.addf")
    name = choices.pick(siblings_of(sums[sorts[at] is Sort.FLOAT]))
    op.operands[at] = site.add(name, both, [old.type]).result
    return True


def _pairs(values: Sequence[Value]) -> list[tuple[int, int]]:
    """Return the positions of each two different values that have the same type."""
    pairs = combinations(enumerate(values), 2)
    return [(i, j) for (i, a), (j, b) in pairs if a.type == b.type and a is not b]


def swapped(site: Site) -> bool:
    """Exchange an op's two edges, its two branches, or two of its results or operands."""
    op, choices = site.op, site.choices
    results, operands = _pairs(op.results), _pairs(op.operands)
    if op.opdef.branch is Branch.CONDITIONAL:
        set_successor_operands(op, successor_operands(op)[::-1])
        op.successors = op.successors[::-1]
    elif op.opdef.is_choice and op.regions[1:] and all(region.blocks for region in op.regions):
        op.regions = op.regions[::-1]
    elif results and (not operands or choices.chance(0.5)):
        first, second = (op.results[at] for at in choices.pick(results))
        replace_uses(site.function, {first: second, second: first})
    elif operands:
        i, j = choices.pick(operands)
        op.operands[i], op.operands[j] = op.operands[j], op.operands[i]
    else:
        return False
    return True


def used_again(site: Site) -> bool:
    """Give one of the op's results one more use, for a pass that takes it to have only one."""
    op = site.op
    if not op.results or op.opdef.is_constant:
        return False
    return pass_out(site.next, site.choices.pick(op.results))
