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
    transformations,
)
from scopecheck.dialects.omp import constructs as run
from scopecheck.engine.closures import leave, nothing
from scopecheck.engine.machine import Meaning
from scopecheck.ir import Op, Value
from scopecheck.ir.opdef import Dialect, Group, OpDef, uses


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
_exclusive = partial(_op, is_exclusive=True, binds_to_team=True)
_atomic = partial(_op, binds_to_team=True)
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
        _wrapper(
            "omp.wsloop",
            loops.loop_wrapper,
            divides_among=Group.TEAM,
            is_loop=True,
            binds_to_team=True,
        ),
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
        _op(transformations.LOOP, transformations.canonical_loop, has_fixed_form=True),
        _op(transformations.TILE, transformations.tile),
        _op("omp.unroll_heuristic", nothing),
        _op("omp.new_cli", nothing, is_scaffolding=True),
        _op("omp.sections", run.sections, is_container=True, binds_to_team=True),
        _exclusive("omp.section"),
        _exclusive("omp.single", run.single),
        _exclusive("omp.masked", run.masked),
        _exclusive("omp.master", run.masked),
        _exclusive("omp.critical", run.critical),
        _op("omp.critical.declare", is_scaffolding=True),
        _exclusive("omp.ordered.region", loops.ordered_region),
        _op("omp.scan", loops.scan),
        _op("omp.cancel", run.cancel),
        _op("omp.cancellation_point", run.cancellation_point),
        _op("omp.threadprivate", run.threadprivate),
        _op("omp.flush", atomics.flush),
        _op("omp.target_data", offloading.target_data, is_inline=True),
        *(
            _op(f"omp.target_{name}", offloading.data_movement)
            for name in ("enter_data", "exit_data", "update")
        ),
        _op("omp.declare_mapper", is_isolated=True),
        _exit("omp.declare_mapper.info"),
        _op("omp.map.bounds", offloading.map_bounds),
        _op("omp.target_allocmem", offloading.device_allocation),
        _op("omp.target_freemem", offloading.device_deallocation),
        _op("omp.barrier", run.barrier, binds_to_team=True),
        _op("omp.reduction", loops.reduction),
        _op("omp.taskgroup", tasking.taskgroup),
        _op("omp.taskwait", tasking.taskwait),
        _op("omp.taskyield", nothing),
        _op("omp.map.info", offloading.map_info, is_scaffolding=True),
        _atomic("omp.atomic.read", atomics.atomic(atomics.read)),
        _atomic("omp.atomic.write", atomics.atomic(atomics.write)),
        _atomic("omp.atomic.update", atomics.atomic(atomics.update)),
        _atomic("omp.atomic.capture", atomics.atomic(atomics.capture), is_container=True),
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
    rounds_freely=True,
    attributes={
        "*": uses(" ".join(clauses.ATTRIBUTES), "omp.combined"),
        "parallel": uses(harmless="proc_bind_kind proc_bind_val"),
        "task taskloop*": uses("nogroup", "mergeable untied grainsize_mod num_tasks_mod"),
        "wsloop": uses(harmless="schedule_mod schedule_modifier schedule_simd simd_modifier"),
        "wsloop simd distribute": uses(
            "linear_var_types linear_modifiers", "dist_schedule_static", "order order_mod order_val"
        ),
        "simd": uses("safelen", "simdlen", "alignments alignment_values"),
        "loop_nest": uses(harmless="collapse_num_loops"),
        "critical": uses("name"),
        "critical.declare": uses("sym_name", "hint hint_val"),
        "ordered.region": uses("par_level_simd simd"),
        "target": uses(harmless="private_maps", promises="kernel_type"),
        "map.info": uses(
            "var_type var_ptr_type var_ptr_ptr_type map_capture_type",
            "name members_index partial_map",
            "map_type mapper_id",
        ),
        "target_allocmem": uses("in_type", "uniq_name bindc_name"),
        "map.bounds": uses(promises="stride_in_bytes"),
        "declare_mapper": uses("sym_name type"),
        "atomic.*": uses("element_type", "hint hint_val atomic_control"),
        "private *reduction*": uses("sym_name type data_sharing_type", "byref_element_type"),
    },
)
