"""The omp dialect."""

from __future__ import annotations

from functools import partial
from typing import Any

from scopecheck.dialects import llvm
from scopecheck.dialects.omp import clauses, nesting
from scopecheck.dialects.omp import constructs as run
from scopecheck.engine.machine import Meaning, leave, nothing
from scopecheck.ir import Op, Value
from scopecheck.ir.opdef import Dialect, Group, OpDef


def _clause_operands(op: Op) -> list[Value]:
    present = clauses.clauses(op)
    return [value for name in clauses.clause_arguments(op) for value in present[name]]


def _op(name: str, meaning: Meaning | None = None, **traits: Any) -> OpDef:
    has_clauses = name in clauses.LAYOUTS
    return OpDef(
        name,
        run.if_conforming(meaning) if meaning else None,
        is_ill_formed=nesting.is_ill_formed,
        has_clauses=has_clauses,
        first_arguments=_clause_operands if has_clauses else None,
        **traits,
    )


_outlined = partial(_op, is_outlined=True, is_allocation_scope=True)
_wrapper = partial(_op, is_loop_wrapper=True)
_exclusive = partial(_op, is_exclusive=True)
_recipe = partial(_op, is_recipe=True, is_isolated=True, is_scaffolding=True)
_exit = partial(_op, meaning=leave, is_terminator=True, is_scaffolding=True)

DIALECT = Dialect(
    "omp",
    [
        _outlined("omp.parallel", run.team("num_threads"), is_parallel=True, starts=Group.TEAM),
        _outlined("omp.teams", run.team("num_teams"), is_parallel=True, starts=Group.LEAGUE),
        _outlined("omp.target", run.target, is_isolated=True),
        _outlined("omp.task", run.task, is_task=True),
        _outlined("omp.taskloop", run.taskloop, is_task=True, is_loop_wrapper=True),
        # Up to release 17 it is the loop itself.
        _wrapper("omp.wsloop", run.loop_wrapper, divides_among=Group.TEAM, is_loop=True),
        _wrapper("omp.distribute", run.loop_wrapper, divides_among=Group.LEAGUE),
        _wrapper("omp.simd", run.loop_wrapper),
        _op(
            "omp.loop_nest",
            run.loop_nest,
            is_loop=True,
            is_loop_nest=True,
            bounds=clauses.loop_bounds,
            is_allocation_scope=True,
            is_scaffolding=True,
        ),
        _op("omp.sections", run.sections, is_container=True),
        _exclusive("omp.section"),
        _exclusive("omp.single", run.single),
        _exclusive("omp.masked", run.masked),
        _exclusive("omp.master", run.masked),
        _exclusive("omp.critical", run.critical),
        _op("omp.barrier", run.barrier),
        _op("omp.reduction", run.reduction),
        _op("omp.taskgroup", run.taskgroup),
        _op("omp.taskwait", run.taskwait),
        _op("omp.taskyield", nothing),
        _op("omp.map.info", run.map_info, is_scaffolding=True),
        _op("omp.atomic.read", run.atomic(run.read)),
        _op("omp.atomic.write", run.atomic(run.write)),
        _op("omp.atomic.update", run.atomic(run.update)),
        _op("omp.atomic.capture", run.atomic(run.capture)),
        _recipe("omp.private"),
        _recipe("omp.declare_reduction"),
        _recipe("omp.reduction.declare"),
        _exit("omp.yield"),
        _exit("omp.terminator"),
    ],
    has_ordered_regions=True,
    is_translatable=True,
    lowered_by=("convert-openmp-to-llvm",),
    jump=llvm.JUMP,
)
