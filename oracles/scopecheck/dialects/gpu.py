"""The gpu dialect. Each block of a launch is a team of logical threads that meet at barriers."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import partial, reduce
from math import prod
from operator import add, sub, xor
from typing import Any

from scopecheck.dialects import dlti
from scopecheck.dialects.memref import storage
from scopecheck.engine.closures import computes, leave, with_results
from scopecheck.engine.loops import combine, iteration_space
from scopecheck.engine.machine import Env, Machine, Meaning, Step
from scopecheck.engine.memory.memrefs import memref_type
from scopecheck.engine.reading import enum_in, integer_in, integers_in, scalar_of
from scopecheck.engine.stops import undefined, unsupported
from scopecheck.engine.threads import teams
from scopecheck.engine.values.arrays import points
from scopecheck.engine.values.bits import undef
from scopecheck.engine.values.combining import combiner
from scopecheck.ir import Module, Op, Value, attributes
from scopecheck.ir.opdef import Dialect, OpDef, uses
from scopecheck.ir.operands import constant_integer, operand_groups
from scopecheck.ir.symbols import NESTING
from scopecheck.ir.types import parse_type
from scopecheck.symptoms import Key

_COORDINATES = ("block_id", "thread_id", "grid_dim", "block_dim")
_SUBGROUP = 32
_MEET = "the other threads of a collective op"
_SIZE_GROUPS = 7
"""The operand groups that every launch starts with: its dependences and six sizes."""
_ARGUMENT_GROUP = 11
"""The position of the operand group that holds the arguments of a launched kernel."""


def _sizes(op: Op) -> list[Value]:
    """Return the six size operands of a launch: three for the grid, then three for a block."""
    if len(operand_groups(op)) < _SIZE_GROUPS:
        raise unsupported(f"this form of '{op.name}'")
    waited, *groups = operand_groups(op)
    if waited or op.results or any(groups[6:9]):
        raise unsupported("launches that are asynchronous or have clusters")
    return [value for group in groups[:6] for value in group]


def _launch(machine: Machine, op: Op, kernel: Op, leading: Callable[[Env], list[Any]]) -> Step:
    """Return the closure that launches `kernel` with the sizes that `op` gives.

    `leading` gives the arguments of the kernel's body that come before its memory attributions.
    """
    operands, body = _sizes(op), kernel.regions[0]
    shared_count = integer_in(kernel, "workgroup_attributions", 0)
    memory = body.entry.arguments[
        12 if kernel is op else len(operand_groups(op)[_ARGUMENT_GROUP]) :
    ]

    def new(argument: Value) -> Any:
        shape, allocate = memref_type(argument.type).shape, storage.on_stack(machine, kernel)
        return storage.new_memref(machine, kernel, argument.type, shape, allocate)

    def run_block(env: Env, block: Sequence[int], grid: Sequence[int], size: Sequence[int]) -> None:
        shared, threads = list(map(new, memory[:shared_count])), list(points(size))

        def run_thread() -> None:
            thread = threads[teams.context_of(machine).member[0]]
            machine.thread.coordinates = dict(
                zip(_COORDINATES, (block, thread, grid, size), strict=True)
            )
            own = map(new, memory[shared_count:])
            machine.run_scope(body, dict(env), [*leading(env), *shared, *own])

        teams.run_team(machine, len(threads), run_thread, league=False)
        machine.pop_stack(0)

    def step(env: Env) -> None:
        sizes, host = [machine.signed(env[operand]) for operand in operands], machine.thread
        for name, given in (("known_grid_size", sizes[:3]), ("known_block_size", sizes[3:])):
            stated = integers_in(kernel, name) or integers_in(kernel, f"gpu.{name}")
            if stated and list(stated) != given:
                raise undefined(Key.LAUNCH_AGAINST_KERNEL)
        # A real launch of nothing is an error, which passes leave to the runtime.
        machine.guessed |= min(sizes) < 1
        machine.spend(prod(max(size, 0) for size in sizes))
        blocks = iteration_space(machine, list(map(range, sizes[:3]))) if min(sizes) > 0 else []
        leaders = [machine.fork(f"block {', '.join(map(str, block))}") for block in blocks]
        for leader, block in machine.in_some_order(list(zip(leaders, blocks, strict=True))):
            machine.thread = leader
            run_block(env, block, sizes[:3], sizes[3:])
        machine.thread = host
        machine.join(leaders)

    return step


def launch(machine: Machine, op: Op) -> Step:
    return _launch(
        machine, op, op, lambda env: [n for row in machine.thread.coordinates.values() for n in row]
    )


def launch_function(machine: Machine, op: Op) -> Step:
    outer, _, inner = map(attributes.symbol, op.get("kernel").partition(NESTING))
    holder, groups = machine.symbol(outer), operand_groups(op)
    kernel = Module(holder).symbols().get(inner) if holder.opdef.is_symbol_table else None
    if kernel is None or kernel.name != "gpu.func" or len(groups) <= _ARGUMENT_GROUP:
        raise unsupported("launches of a kernel that is not a gpu.func, or in release 17's form")
    arguments = groups[_ARGUMENT_GROUP]
    return _launch(machine, op, kernel, lambda env: [env[value] for value in arguments])


def _coordinate(read: Callable[..., int], *names: str) -> Meaning:
    def prepare(machine: Machine, op: Op) -> Step:
        axis = enum_in(op, "dimension", ("x", "y", "z"))

        def apply() -> int:
            if not (coordinates := machine.thread.coordinates):
                raise unsupported(f"'{op.name}' outside of a launch")
            number = read(*(coordinates[name][axis] for name in names))
            # An id is below its bound, and a size at most its bound.
            if op.has("upper_bound") and number + op.name.endswith("_id") > integer_in(
                op, "upper_bound"
            ):
                raise undefined(Key.ID_PAST_BOUND)
            return number

        return computes(op, apply)

    return prepare


def barrier(machine: Machine, op: Op) -> Step:
    if not op.get("scope", "<workgroup>").endswith("<workgroup>"):
        raise unsupported("a barrier for other threads than those of a block")
    return lambda env: teams.barrier(machine)


def _gathered(machine: Machine, value: Any) -> dict[int, Any]:
    """Return the value that each thread of the block brings, once all have come."""
    if not machine.thread.coordinates:
        raise unsupported("a collective op outside of a launch")
    values, (number, size) = teams.shared(machine, "values", {}), teams.context_of(machine).member
    values[number] = value
    teams.wait_until(machine, lambda: len(values) == size, _MEET)
    return dict(values)


def all_reduce(machine: Machine, op: Op) -> Step:
    kind = "".join(re.findall(r"(\w+)>$", op.get("op")))
    named = combiner(machine, op, kind, scalar_of(op.result)) if kind else None

    def run(env: Env) -> list[Any]:
        values = _gathered(machine, env[op.operands[0]]).values()
        machine.spend(len(values))
        return [reduce(named or partial(combine, machine, op.regions[0], env), values)]

    return with_results(op, run)


def shuffle(machine: Machine, op: Op) -> Step:
    """Return the closure that runs `gpu.shuffle`, in subgroups of 32 threads along x."""
    source_of = (xor, add, sub, lambda lane, offset: offset)[
        enum_in(op, "mode", ("xor", "down", "up", "idx"))
    ]

    def run(env: Env) -> list[Any]:
        if tuple((machine.thread.coordinates or {}).get("block_dim", ())[1:]) != (1, 1):
            raise unsupported("shuffles in a block with several dimensions")
        group, lane = divmod(teams.context_of(machine).member[0], _SUBGROUP)
        offset, width = (machine.decide_signed(env, value) for value in op.operands[1:])
        values = teams.shared(machine, f"shuffle in {group}", {})
        values[lane], source = env[op.operands[0]], source_of(lane, offset)
        if not 0 <= source < width:
            return [undef(parse_type(op.results[0].type)), 0]
        teams.wait_until(machine, lambda: source in values, _MEET)
        return [values[source], 1]

    return with_results(op, run)


_exit = partial(OpDef, run=leave, is_terminator=True, is_scaffolding=True)
_GLOBAL_ID = _coordinate(lambda a, b, c: a * b + c, "block_id", "block_dim", "thread_id")

DIALECT = Dialect(
    "gpu",
    [
        OpDef("gpu.module", is_symbol_table=True, is_isolated=True, data_layout=dlti.read_layout),
        OpDef("gpu.func", is_isolated=True, is_allocation_scope=True),
        OpDef(
            "gpu.launch",
            launch,
            is_parallel=True,
            is_allocation_scope=True,
            trips=lambda op, module: [
                constant_integer(v) for g in operand_groups(op)[1:7] for v in g
            ],
            first_arguments=lambda op: (),
        ),
        OpDef("gpu.launch_func", launch_function),
        OpDef("gpu.barrier", barrier),
        OpDef("gpu.all_reduce", all_reduce),
        OpDef("gpu.shuffle", shuffle),
        _exit("gpu.yield"),
        *(OpDef(f"gpu.{name}", _coordinate(int, name)) for name in _COORDINATES),
        OpDef("gpu.global_id", _GLOBAL_ID),
        _exit("gpu.terminator"),
        _exit("gpu.return"),
        _exit("gpu.module_end"),
    ],
    has_ordered_regions=True,
    attributes={
        "module": uses("sym_name", "targets offloadingHandler dlti.dl_spec"),
        "func": uses(
            "sym_name function_type workgroup_attributions known_block_size known_grid_size"
            " gpu.known_block_size gpu.known_grid_size",
            "gpu.kernel kernel",
            "arg_attrs res_attrs workgroup_attrib_attrs private_attrib_attrs",
        ),
        "launch": uses(
            "workgroup_attributions", "module function kernelFunc kernelModule SCFToGPU_visited"
        ),
        "launch_func": uses("kernel"),
        "all_reduce": uses("op", "uniform"),
        "barrier": uses("scope"),
        "shuffle": uses("mode"),
        "*_id *_dim": uses("dimension upper_bound"),
    },
)
