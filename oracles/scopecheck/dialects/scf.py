"""The scf dialect."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from itertools import islice
from typing import Any

from scopecheck.dialects.tensor import with_slice
from scopecheck.engine.closures import leave, nothing, with_results
from scopecheck.engine.loops import ascending, combine, in_parallel, in_turn
from scopecheck.engine.machine import Env, Machine, Step
from scopecheck.engine.runs import Ending
from scopecheck.engine.stops import Stop, too_large, unsupported
from scopecheck.engine.values.arrays import points
from scopecheck.engine.values.shaped import Slice
from scopecheck.ir import Block, Op, Region, Value, attributes
from scopecheck.ir.editing import Copies, clone_op
from scopecheck.ir.opdef import Dialect, OpDef, uses
from scopecheck.ir.operands import constant_integer, mixed, operand_groups
from scopecheck.ir.types import parse_type


def conditional(machine: Machine, op: Op) -> Step:
    def run(env: Env) -> Any:
        region = op.regions[0 if machine.decide(env[op.operands[0]]) else 1]
        return machine.run(region, env) if region.blocks else ()

    return with_results(op, run)


def index_switch(machine: Machine, op: Op) -> Step:
    regions = dict(zip(attributes.integers(op.get("cases")), op.regions[1:], strict=True))

    def run(env: Env) -> Any:
        selector = machine.decide_signed(env, op.operands[0])
        return machine.run(regions.get(selector, op.regions[0]), env)

    return with_results(op, run)


def execute_region(machine: Machine, op: Op) -> Step:
    return with_results(op, lambda env: machine.run(op.regions[0], env))


def for_loop(machine: Machine, op: Op) -> Step:
    span = 1 << parse_type(op.operands[0].type).width
    unsigned = op.is_set("unsignedCmp")

    def run(env: Env) -> Any:
        bounds = [machine.decide_signed(env, bound) for bound in op.operands[:3]]
        indices = ascending(*([bound % span for bound in bounds] if unsigned else bounds))
        if indices and indices[-1] + indices.step >= (span if unsigned else span // 2):
            raise too_large("loops whose induction variable overflows")
        return in_turn(machine, op, env, indices, span)

    return with_results(op, run)


def while_loop(machine: Machine, op: Op) -> Step:
    def run(env: Env) -> Any:
        carried: Sequence[Any] = [env[value] for value in op.operands]
        while True:
            again, *forwarded = machine.run(op.regions[0], env, carried)
            if not machine.decide(again):
                return forwarded
            carried = machine.run(op.regions[1], env, forwarded)

    return with_results(op, run)


def forall_bounds(forall: Op) -> list[list[int | Value]]:
    """Return the lower bounds, upper bounds and steps of an `scf.forall`."""
    dynamic = iter(forall.operands)
    return [
        mixed(forall, f"static{name}", dynamic) for name in ("LowerBound", "UpperBound", "Step")
    ]


def forall(machine: Machine, op: Op) -> Step:
    """Return the closure that runs `scf.forall`.

    Each iteration sees the shared tensors' initial values. They will be shared buffers, so a slice
    with elements that another iteration inserts makes the run unreliable.
    """
    bounds, body = forall_bounds(op), op.regions[0].entry
    inserts = [inner for block in body.ops[-1].regions[0].blocks for inner in block.ops]
    if any(one.name != "tensor.parallel_insert_slice" for one in inserts):
        raise unsupported("ops that end an scf.forall, other than insertions of slices")
    outputs = body.arguments[len(bounds[0]) :]
    slices = [o for o in body.ops if o.name == "tensor.extract_slice" and o.operands[0] in outputs]
    collected = [operand for insert in inserts for operand in insert.operands]
    collected += [operand for taken in slices for operand in taken.operands[1:]]

    def run(env: Env) -> list[Any]:
        shared = [env[value] for value in operand_groups(op)[3]]
        tensors = dict(zip(outputs, shared, strict=True))
        writers: dict[tuple[object, ...], int] = {}
        reads: list[tuple[int, Value, Slice]] = []
        for number, row in enumerate(in_parallel(machine, op, env, bounds, collected, shared)):
            held = iter(row)
            for insert in inserts:
                (source, _, *dynamic), target = (
                    islice(held, len(insert.operands)),
                    insert.operands[1],
                )
                tensors[target] = with_slice(machine, insert, source, tensors[target], *dynamic)
                part = Slice.of(machine, insert, dynamic)
                for place in map(part.place, points(part.sizes)):
                    if writers.setdefault((target, *place), number) != number:
                        raise Stop(Ending.RACE, "two iterations insert the same element", insert)
            for taken in slices:
                part = Slice.of(machine, taken, list(islice(held, len(taken.operands) - 1)))
                reads.append((number, taken.operands[0], part))
        machine.guessed |= any(
            writers.get((source, *part.place(at)), number) != number
            for number, source, part in reads
            for at in points(part.sizes)
        )
        return list(tensors.values())

    return with_results(op, run)


def parallel(machine: Machine, op: Op) -> Step:
    """Return the closure that runs `scf.parallel`, which in release 17 has several reduce ops."""
    *bounds, initial = operand_groups(op)
    reduces = [inner for inner in op.regions[0].entry.ops if inner.name == "scf.reduce"]
    reduced = [operand for inner in reduces for operand in inner.operands]
    combiners = [region for inner in reduces for region in inner.regions]

    def run(env: Env) -> Any:
        totals = [env[value] for value in initial]
        for parts in in_parallel(machine, op, env, bounds, reduced):
            rows = zip(combiners, totals, parts, strict=True)
            totals = [combine(machine, region, env, total, part) for region, total, part in rows]
        return totals

    return with_results(op, run)


def _trips(bounds: Sequence[Sequence[int | Value]]) -> list[int | None]:
    known = [[b if isinstance(b, int) else constant_integer(b) for b in group] for group in bounds]
    return [
        None if lower is None or upper is None or not step else max(0, -((lower - upper) // step))
        for lower, upper, step in zip(*known, strict=True)
    ]


def make_plain_loops(loop: Op, bounds: Sequence[Sequence[Value]], place: Op) -> Op:
    """Move a loop's body and reductions into a new `scf.for` nest before `place`, and return it."""
    body = loop.regions[0].entry
    last, types = body.ops.pop(), [result.type for result in loop.results]
    indices, carried = body.arguments, loop.operands[len(loop.operands) - len(types) :]
    outermost, block = None, None
    for index, *limits in zip(indices, *bounds, strict=True):
        inner = Block([index.type, *types])
        inner.arguments[0], index.owner = index, inner
        plain = Op("scf.for", [*limits, *carried], types, regions=[Region([inner])])
        if block:
            block.append(plain)
            block.append(Op("scf.yield", plain.results))
        outermost, block, carried = (
            outermost or place.insert_before(plain),
            inner,
            inner.arguments[1:],
        )
    assert block and outermost
    for op in body.ops:
        block.append(op)
    totals = []
    for total, part, combiner in zip(carried, last.operands, last.regions, strict=False):
        copies: Copies = dict(zip(combiner.entry.arguments, (total, part), strict=True))
        *work, result = (clone_op(op, copies) for op in combiner.entry.ops)
        totals += result.operands
        for op in work:
            block.append(op)
    block.append(Op("scf.yield", totals))
    return outermost


def _chosen_case(op: Op, value: int) -> int:
    cases = attributes.integers(op.get("cases"))
    return cases.index(value) + 1 if value in cases else 0


def _has_no_step(steps: Sequence[Value]) -> bool:
    return 0 in map(constant_integer, steps)


_ON_THREADS = ("convert-scf-to-openmp", "convert-openmp-to-llvm")
_inline = partial(OpDef, is_inline=True, yields_results=True)
_choice = partial(_inline, is_choice=True, is_single_block=True)
_loop = partial(OpDef, is_loop=True, is_allocation_scope=True, is_single_block=True)
_parallel_loop = partial(_loop, is_parallel=True, family="parallel loop")
_exit = partial(OpDef, is_terminator=True, is_scaffolding=True)

DIALECT = Dialect(
    "scf",
    [
        _choice("scf.if", conditional, chosen=lambda op, value: int(not value)),
        _choice("scf.index_switch", index_switch, chosen=_chosen_case),
        _inline("scf.execute_region", execute_region),
        _loop(
            "scf.for",
            for_loop,
            yields_results=True,
            carries_results=True,
            is_ill_formed=lambda op: _has_no_step(op.operands[2:3]),
            first_arguments=lambda op: [op.operands[0], *op.operands[3:]],
        ),
        OpDef("scf.while", while_loop, is_cycle=True, is_single_block=True),
        _parallel_loop(
            "scf.forall",
            forall,
            trips=lambda op, module: _trips(forall_bounds(op)),
            bounds=lambda op: None if op.results else forall_bounds(op),
            lowered_by=("scf-forall-to-parallel", "convert-index-to-llvm", *_ON_THREADS),
        ),
        _parallel_loop(
            "scf.parallel",
            parallel,
            trips=lambda op, module: _trips(operand_groups(op)[:3]),
            bounds=lambda op: operand_groups(op)[:3],
            is_ill_formed=lambda op: _has_no_step(operand_groups(op)[2]),
            lowered_by=_ON_THREADS,
        ),
        _exit("scf.yield", leave, is_yield=True),
        _exit("scf.condition", leave, is_choice=True),
        _exit("scf.reduce.return", leave),
        _exit("scf.forall.in_parallel", nothing, is_single_block=True, is_container=True),
        OpDef("scf.reduce", nothing, is_terminator=True, is_single_block=True),
    ],
    has_ordered_regions=True,
    is_standard=True,
    attributes={
        "index_switch": uses("cases"),
        "execute_region": uses(harmless="no_inline"),
        "for": uses("unsignedCmp", "__peeled_loop__ __partial_iteration__"),
        "forall": uses("staticLowerBound staticUpperBound staticStep"),
        "forall parallel": uses(harmless="mapping SCFToGPU_visited"),
    },
)
