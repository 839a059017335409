"""Tells whether a construct can be written as its spelling asks, with the same meaning."""

from __future__ import annotations

from typing import NamedTuple

from scopecheck.dialects.omp import clauses as openmp
from scopecheck.ir import Op
from scopecheck.ir.operands import constant_integer
from scopecheck.ir.types import parse_type
from scopefuzz.generate.fortran.spellings import TYPES, Spelling
from scopefuzz.targets.fortran.expressions import Expressions
from scopefuzz.targets.fortran.variables import Name

_COMBINING = {"omp.parallel": ("omp.wsloop", "omp.sections"), "omp.teams": ("omp.distribute",)}
_PRIVATIZING_INDICES = ("omp.parallel", "omp.task")
_ON_ONE_THREAD = ("omp.wsloop", "omp.sections", "omp.single")


def _statements(op: Op, values: Expressions) -> list[Op]:
    """Return the ops in a construct's body that get a statement, or none if it has branches."""
    blocks = op.regions[0].blocks
    ops = [] if blocks[1:] else blocks[0].ops[:-1]
    return [inner for inner in ops if not values.is_written_at_its_use(inner)]


def combined_with(op: Op, values: Expressions) -> Op | None:
    """Return the one construct in a team's region, if a combined directive can stand for both."""
    has_data = op.name not in _COMBINING or openmp.clauses(op).keys() & {"private", "reduction"}
    if has_data or not op.has(Spelling.COMBINED) or not (ops := _statements(op, values)):
        return None
    *before, last = ops
    # Values can as well be computed before the region, and a barrier at its start does nothing.
    is_alone = all(one.opdef.is_pure or one.name == "omp.barrier" for one in before)
    is_alone &= not any(one.opdef.is_load for one in op.regions[0].entry.ops)
    fits = last.name in _COMBINING[op.name] and not last.has("omp.composite")
    fits |= op.name == "omp.parallel" and is_workshare(last, values)
    return last if is_alone and fits else None


def is_workshare(op: Op, values: Expressions) -> bool:
    """Whether the op is a `single` that only assigns to variables which its team shares."""
    if op.name != "omp.single" or not op.has(Spelling.WORKSHARE) or openmp.clauses(op):
        return False
    team = next((outer for outer in op.ancestors() if outer.name.startswith("omp.")), None)
    stores = _statements(op, values)
    if team is None or team.name != "omp.parallel" or not stores:
        return False
    inside = {value for inner in team.walk() for value in inner.results}
    inside.update(team.regions[0].entry.arguments)
    return all(one.name == "llvm.store" and one.operands[1] not in inside for one in stores)


class Index(NamedTuple):
    variable: Name
    stores: tuple[Op, Op]
    """The stores whose effect a do loop has on its index: on each turn, and at its end."""


def index_of(loop: Op, values: Expressions) -> Index | None:
    """Return the variable that a loop counts in, if it can be the index of a do loop.

    OpenMP makes such an index private to the innermost parallel region or task. So the program
    must do the same, and the clause that says so is left out.
    """
    lower, upper, step = map(constant_integer, loop.operands)
    body, siblings = loop.regions[0].entry, loop.parent.ops if loop.parent else []
    first, last = body.ops[0], siblings[siblings.index(loop) + 1]
    if not (loop.has(Spelling.INDEX) and first.name == last.name == "llvm.store"):
        return None
    index, pointer = first.operands
    is_counted = step == 1 and lower is not None and upper is not None and lower <= upper
    is_counted &= index is body.arguments[0] and constant_integer(last.operands[0]) == upper
    users = [op for op in loop.walk() if pointer in op.operands]
    if not is_counted or last.operands[1] is not pointer or users != [first]:
        return None
    name, _ = values.place(pointer, parse_type(index.type))
    frames = values.names.frames
    owner = next((f for f in reversed(frames) if f.constructs[0].name not in _ON_ONE_THREAD), None)
    if name.bounds or owner is None or owner.constructs[0].name not in _PRIVATIZING_INDICES:
        return None
    inner = frames[frames.index(owner) + 1 :]
    is_private = owner.listed.get(name) == "private" and len(owner.constructs) == 1
    is_nested = any(op.opdef.has_clauses for op in loop.walk())
    if not is_private or is_nested or any(name in frame.listed for frame in inner):
        return None
    name.forbid(Spelling.ALLOCATABLE, *TYPES)
    owner.predetermined.add(name)
    return Index(name, (first, last))
