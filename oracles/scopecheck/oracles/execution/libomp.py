"""Programs that libomp itself gets wrong. A wrong run of one says nothing of translation."""

from __future__ import annotations

from scopecheck.dialects.omp import clauses as openmp
from scopecheck.evidence import Doubt, Gap
from scopecheck.ir import Module, Op
from scopecheck.ir.opdef import Group
from scopecheck.ir.operands import constant_integer
from scopecheck.ir.symbols import callee_name, defined_functions, symbol_name


def own_fault(module: Module, *, returned: bool) -> Gap | None:
    """Why libomp may be to blame, if it may."""
    ops = module.op.walk()
    if not returned and _may_start_task_in_league(module, ops):
        return Gap.of(
            Doubt.LIBOMP_FAULT, "fails on a task in teams with no parallel region between"
        )
    if returned and any(map(_may_distribute_to_lone_threads, ops)):
        return Gap.of(Doubt.LIBOMP_FAULT, "gives teams of one thread the same iterations")
    return None


def _is_in_league(op: Op) -> bool:
    return (
        next(filter(None, (outer.opdef.starts for outer in op.ancestors())), None) is Group.LEAGUE
    )


def _may_start_task_in_league(module: Module, ops: list[Op]) -> bool:
    defined = set(map(symbol_name, defined_functions(module)))
    tasks = [op for op in ops if op.opdef.is_task]
    calls = [op for op in ops if op.opdef.is_call and callee_name(op) in defined]
    return bool(tasks) and any(map(_is_in_league, tasks + calls))


def _may_distribute_to_lone_threads(op: Op) -> bool:
    """A composite distribute and wsloop, in teams whose limit on threads can be 1."""
    groups = [loop.opdef.divides_among for loop in (op, op.parent_op) if loop]
    if groups != [Group.TEAM, Group.LEAGUE]:
        return False
    leagues = (
        openmp.clauses(outer) for outer in op.ancestors() if outer.opdef.starts is Group.LEAGUE
    )
    limits = (limit for clauses in leagues for limit in clauses.get("thread_limit", ()))
    return any(constant_integer(limit) in (1, None) for limit in limits)
