"""Says where an exception in a meaning came from, and whether the IR itself explains it."""

from __future__ import annotations

from scopecheck.ir import Block, Op, Value, graph
from scopecheck.ir.symbols import describe

_NOTE = "The interpreter was"


def add_place(error: Exception, doing: str, op: Op | None) -> None:
    """Add to an internal error the innermost op that it came from."""
    if op and not any(note.startswith(_NOTE) for note in getattr(error, "__notes__", ())):
        error.add_note(f"{_NOTE} {doing} {describe(op)}.")


def is_used_too_early(op: Op, key: object = None) -> bool:
    """Whether the IR itself explains why the environment lacks `key`, an operand within `op`.

    A graph region or invalid IR may use a value before its definition. Any other missing value is
    a bug in a meaning. Checking this only after a failure keeps lookups as fast as a plain dict's.
    """
    return isinstance(key, Value) and any(
        key in user.operands and not _dominates(key, user) for user in op.walk()
    )


def _dominates(value: Value, user: Op) -> bool:
    definer = value.definer
    home = definer.parent if definer else value.owner
    if not isinstance(home, Block) or (region := home.parent) is None:
        return False
    for op in (user, *user.ancestors()):
        if op is not user and op.opdef.is_isolated:
            break
        if op.parent is home:
            return definer is None or definer in home.ops[: home.ops.index(op)]
        if op.parent and op.parent in region.blocks:
            dominators = graph.dominators(graph.graph_of(region))[region.blocks.index(op.parent)]
            return bool(dominators >> region.blocks.index(home) & 1)
    return False
