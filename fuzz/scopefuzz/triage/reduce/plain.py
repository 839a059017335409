"""Edits that rewrite loops and OpenMP constructs as `scf.for`, `omp.parallel` or `omp.single`.

A bug in code that several constructs share then reduces to one form, and so to one finding.
"""

from __future__ import annotations

from collections.abc import Iterator

from scopecheck.dialects import scf
from scopecheck.dialects.omp import clauses as openmp
from scopecheck.dialects.omp import editing
from scopecheck.ir import Module, Op, Value
from scopefuzz.triage.reduce.control import can_unwrap, unwrap
from scopefuzz.triage.reduce.edit import Draft, Edit, on


def _place_of(loop: Op) -> Op:
    """Return the outermost loop wrapper around a loop, or the loop itself if it has no wrapper."""
    holder = loop.parent_op
    return _place_of(holder) if holder and holder.opdef.is_loop_wrapper else loop


def _can_be_plain_loop(op: Op) -> bool:
    if not (op.opdef.bounds and op.opdef.bounds(op)) or op.regions[0].blocks[1:]:
        return False
    place = _place_of(op)
    return place is op or (place is op.parent_op and not openmp.clauses(place))


def _to_plain_loop(draft: Draft, op: Op) -> None:
    place = _place_of(op)

    def value(bound: int | Value) -> Value:
        made = draft.constant_before(place, "index", bound) if isinstance(bound, int) else bound
        assert made is not None
        return made

    given = op.opdef.bounds(op) if op.opdef.bounds else None
    plain = scf.make_plain_loops(op, [list(map(value, group)) for group in given or ()], place)
    for old, new in zip(op.results, plain.results, strict=True):
        draft.forward(old, new)
    place.detach()


def _to_parallel(draft: Draft, op: Op) -> None:
    editing.wrap_in_parallel(op, draft.forward)
    unwrap(draft, op, 0)


def _edit_for(op: Op) -> Edit | None:
    if editing.can_be_single(op):
        return on(op, lambda draft, copy: editing.make_single(copy))
    if op.opdef.has_clauses and editing.can_be_parallel(op) and can_unwrap(op, 0):
        return on(op, _to_parallel)
    return on(op, _to_plain_loop) if _can_be_plain_loop(op) else None


def use_plain_constructs(module: Module) -> Iterator[Edit]:
    return filter(None, map(_edit_for, module.op.walk()))


def has_plainer_form(op: Op) -> bool:
    """Whether `use_plain_constructs` has an edit for the op."""
    return _edit_for(op) is not None
