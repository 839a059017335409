"""Mutators that change where an op's operands come from, their order, and who uses its results."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations

from scopecheck.ir import Op, Value
from scopecheck.ir.editing import replace_uses
from scopecheck.ir.opdef import Branch
from scopecheck.ir.operands import constant_integer, set_successor_operands, successor_operands
from scopecheck.ir.types import Sort, parse_type
from scopefuzz.mutate.insertion import is_open
from scopefuzz.mutate.ops import siblings_of
from scopefuzz.mutate.places import Place
from scopefuzz.mutate.site import Site
from scopefuzz.mutate.visibility import pass_out, show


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


def loaded_operand(site: Site) -> bool:
    """Take an operand from the memory of a new argument, which gives obstacles a place."""
    op = site.op
    sorts = [parse_type(value.type).sort for value in op.operands]
    options = [at for at, sort in enumerate(sorts) if sort in (Sort.INTEGER, Sort.FLOAT)]
    if not (options and is_open(op)):
        return False
    type = op.operands[at := site.choices.pick(options)].type
    if not (memory := site.new_argument("!llvm.ptr" if site.is_in_llvm else f"memref<4x{type}>")):
        return False
    indices = [] if site.is_in_llvm else [site.some_value("index") or site.integer(0)]
    op.operands[at] = Place(site, memory, indices, type).load()
    return True


def merged(site: Site) -> bool:
    """Give a branch's blocks one more argument, or a conditional one more result, and show it.

    Each edge or region passes a value of its own.
    """
    op, type = site.op, site.choices.pick(("i32", "i32", "i64"))

    def some_number(end: Op) -> Value:
        return site.at(end).integer(site.choices.below(100), type)

    if op.opdef.is_choice and op.opdef.yields_results and op.results:
        for region in op.regions:
            region.entry.ops[-1].operands.append(some_number(region.entry.ops[-1]))
        show(site.next, op.add_result(type))
        return True
    blocks = site.block.parent.blocks if site.block.parent else []
    ends = [block.ops[-1] for block in blocks if block.successors]
    if not (op.successors and all(end.opdef.branch for end in ends)):
        return False
    for block in dict.fromkeys(op.successors):
        for end in (end for end in ends if block in end.successors):
            pairs = zip(end.successors, successor_operands(end), strict=True)
            more = [[*old, some_number(end)] if to is block else old for to, old in pairs]
            set_successor_operands(end, more)
        show(site.at(block.ops[0]), block.add_argument(type))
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
