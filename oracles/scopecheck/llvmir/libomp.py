"""Programs that libomp itself gets wrong. A wrong run of one says nothing of translation."""

from __future__ import annotations

from scopecheck.ir import Module, Op, openmp
from scopecheck.ir.dialects import CALLS, callee_name, constant_integer, is_declaration


def own_fault(module: Module, *, returned: bool) -> str:
    """Why libomp may be to blame, if it may."""
    ops = module.op.walk()
    if not returned and _may_start_task_in_league(module, ops):
        return "libomp itself fails on a task in teams with no parallel region between"
    if returned and any(map(_may_distribute_to_lone_threads, ops)):
        return "libomp itself gives teams of one thread the same iterations"
    return ""


def _is_in_league(op: Op) -> bool:
    teams = (outer.name for outer in op.ancestors() if outer.name in ("omp.teams", "omp.parallel"))
    return next(teams, None) == "omp.teams"


def _may_start_task_in_league(module: Module, ops: list[Op]) -> bool:
    defined = {name for name, op in module.symbols().items() if not is_declaration(op)}
    tasks = [op for op in ops if op.name in ("omp.task", "omp.taskloop")]
    calls = [op for op in ops if op.name in CALLS and callee_name(op) in defined]
    return bool(tasks) and any(map(_is_in_league, tasks + calls))


def _may_distribute_to_lone_threads(op: Op) -> bool:
    """A composite distribute and wsloop, in teams whose limit on threads can be 1."""
    if op.name != "omp.wsloop" or not op.parent_op or op.parent_op.name != "omp.distribute":
        return False
    leagues = (openmp.clauses(outer) for outer in op.ancestors() if outer.name == "omp.teams")
    limits = (limit for clauses in leagues for limit in clauses.get("thread_limit", ()))
    return any(constant_integer(limit) in (1, None) for limit in limits)
