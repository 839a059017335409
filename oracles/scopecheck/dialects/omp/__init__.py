"""The omp dialect."""

from __future__ import annotations

from functools import partial
from typing import Any

from scopecheck.dialects import llvm
from scopecheck.dialects.omp import (
    atomics,
    clauses,
    conformance,
    loops,
    offloading,
    running,
    tasking,
)
from scopecheck.dialects.omp import constructs as run
from scopecheck.engine.machine import Meaning, leave, nothing
from scopecheck.ir import Op, Value
from scopecheck.ir.opdef import Dialect, Group, OpDef


def _clause_operands(op: Op) -> list[Value]:
    present = clauses.clauses(op)
    return [value for name in clauses.clause_arguments(op) for value in present[name]]


def _op(name: str, meaning: Meaning | None = None, **traits: Any) -> OpDef:
    has_clauses = name in clauses.LAYOUTS or name in clauses.LAYOUTS_24
    return OpDef(
        name,
        running.if_conforming(meaning) if meaning else None,
        is_ill_formed=conformance.is_ill_formed,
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
        _outlined("omp.target", offloading.target, is_isolated=True),
        _outlined("omp.task", tasking.task, is_task=True),
        _outlined("omp.taskloop", tasking.taskloop, is_task=True, is_loop_wrapper=True),
        _outlined("omp.taskloop.context", tasking.taskloop, is_task=True, is_container=True),
        _wrapper("omp.taskloop.wrapper", loops.loop_wrapper),
        # Up to release 17, omp.wsloop is the loop itself and not a wrapper.
        _wrapper("omp.wsloop", loops.loop_wrapper, divides_among=Group.TEAM, is_loop=True),
        _wrapper("omp.distribute", loops.loop_wrapper, divides_among=Group.LEAGUE),
        _wrapper("omp.simd", loops.loop_wrapper),
        _op(
            "omp.loop_nest",
            loops.loop_nest,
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
        _exclusive("omp.ordered.region", loops.ordered_region),
        _op("omp.scan", loops.scan),
        _op("omp.cancel", run.cancel),
        _op("omp.cancellation_point", run.cancellation_point),
        _op("omp.threadprivate", run.threadprivate),
        _op("omp.flush", nothing),
        _op("omp.target_data", offloading.target_data, is_inline=True),
        *(
            _op(f"omp.target_{name}", offloading.data_movement)
            for name in ("enter_data", "exit_data", "update")
        ),
        _op("omp.map.bounds", offloading.map_bounds),
        _op("omp.barrier", run.barrier),
        _op("omp.reduction", loops.reduction),
        _op("omp.taskgroup", tasking.taskgroup),
        _op("omp.taskwait", tasking.taskwait),
        _op("omp.taskyield", nothing),
        _op("omp.map.info", offloading.map_info, is_scaffolding=True),
        _op("omp.atomic.read", atomics.atomic(atomics.read)),
        _op("omp.atomic.write", atomics.atomic(atomics.write)),
        _op("omp.atomic.update", atomics.atomic(atomics.update)),
        _op("omp.atomic.capture", atomics.atomic(atomics.capture), is_container=True),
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
