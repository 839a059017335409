"""Outlines regions, divides loops among threads, and lowers the parallel loops of scf."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from scopecheck.dialects.scf import forall_bounds
from scopecheck.ir import Op, Value
from scopecheck.ir.operands import operand_groups
from scopefuzz.passes.lowering.emitter import Emitter, Operand, Rule, Variable, becomes_literal
from scopefuzz.passes.lowering.scalars import resize

ZERO = Operand("i64", "0")
REDUCTION_LOCK = 0


def _free_values(op: Op) -> list[Value]:
    ops = op.walk()
    inside = {
        *ops[1:],
        *(block for inner in ops for region in inner.regions for block in region.blocks),
    }
    used = dict.fromkeys(operand for inner in ops for operand in inner.operands)
    return [
        v for v in used if v.owner not in inside and not (v.definer and becomes_literal(v.definer))
    ]


def outline(
    e: Emitter,
    op: Op,
    build: Callable[[Emitter, list[Operand]], object],
    extra: Sequence[Operand] = (),
) -> tuple[Operand, Operand]:
    """Emit a new LLVM function whose body comes from `build`.

    Return pointers to that function and to a struct of the values that it captures: those that `op`
    uses from outside, then `extra`.
    """
    values = e.unit.decisions.captured(_free_values(op))
    captured = [*(e[value] for value in values), *extra]
    type = "{ " + ", ".join(operand.type for operand in captured) + " }"
    frame = e.cast_pointer(e.allocate(type).address, "ptr")
    inner = Emitter(e.unit)

    def field(function: Emitter, base: Operand, index: int) -> Variable:
        address = function.compute("ptr", f"getelementptr {type}, {base}, i32 0, i32 {index}")
        return Variable(captured[index].type, address)

    e.write([field(e, frame, index) for index in range(len(captured))], captured)
    parameter = Operand("ptr", "%captures")
    loaded = [inner.read(field(inner, parameter, index)) for index in range(len(captured))]
    inner.operands.update(zip(values, loaded, strict=False))
    if op.name.startswith("omp") and e.unit.decisions.hoists_body_allocas:
        inner.hoisted_block = op.regions[0].entry
    build(inner, loaded[len(values) :])
    inner.do("ret void")
    name = f"@outlined.{next(e.unit.numbers)}"
    inner.finish(f"internal void {name}({parameter})")
    return Operand("ptr", name), frame


@contextmanager
def locked(e: Emitter, lock: int) -> Iterator[None]:
    e.call("i64", "__scopefuzz_lock", Operand("i64", str(lock)))
    yield
    e.call("void", "__scopefuzz_unlock", Operand("i64", str(lock)))


def thread_number(e: Emitter) -> Operand:
    return e.call("i64", "__scopefuzz_thread_number")


@contextmanager
def shared_loop(
    e: Emitter, bounds: Sequence[Sequence[Operand]], *, inclusive: bool = False
) -> Iterator[list[Operand]]:
    """Emit a loop that divides a collapsed nest among a team, and yield the induction variables.

    Thread k of n runs iterations k, k + n and so on.
    """
    total = Operand("i64", "1")
    axes = []
    for triple in zip(*bounds, strict=True):
        lower, upper, step = (resize(e, bound, "i64", signed=True) for bound in triple)
        direction = e.call("i64", "llvm.scmp.i64.i64", step, ZERO)
        end = upper if inclusive else e.compute("i64", f"sub {upper}, {direction.name}")
        distance = e.compute("i64", f"sub {end}, {lower.name}")
        padded = e.compute("i64", f"add {distance}, {step.name}")
        trips = e.call(
            "i64", "llvm.smax.i64", e.compute("i64", f"sdiv {padded}, {step.name}"), ZERO
        )
        total = e.compute("i64", f"mul {total}, {trips.name}")
        axes.append((lower, step, trips, triple[0].type))
    with e.loop(thread_number(e), total, e.call("i64", "__scopefuzz_team_size")) as rest:
        indices = []
        for lower, step, trips, type in reversed(axes):
            ordinal = e.compute("i64", f"urem {rest}, {trips.name}")
            rest = e.compute("i64", f"udiv {rest}, {trips.name}")
            offset = e.compute("i64", f"mul {ordinal}, {step.name}")
            indices.append(
                resize(e, e.compute("i64", f"add {lower}, {offset.name}"), type, signed=True)
            )
        yield indices[::-1]


def _parallel_loop(e: Emitter, op: Op) -> None:
    is_forall = op.name == "scf.forall"
    bounds = forall_bounds(op) if is_forall else operand_groups(op)[:3]
    totals = e.variables(op.results)
    e.write(totals, [] if is_forall else [e[value] for value in operand_groups(op)[3]])

    def body(inner: Emitter, addresses: list[Operand]) -> None:
        known = [
            [Operand("i64", str(b)) if isinstance(b, int) else inner[b] for b in g] for g in bounds
        ]
        with shared_loop(inner, known) as indices:
            parts = inner.inline_scope(op.regions[0], indices)
            combiners = op.regions[0].entry.ops[-1].regions
            for part, address, combiner in zip(parts, addresses, combiners, strict=False):
                total = Variable(part.type, address)
                with locked(inner, REDUCTION_LOCK):
                    inner.write([total], inner.inline(combiner, [inner.read(total), part]))

    e.call("void", "__scopefuzz_fork", *outline(e, op, body, [t.address for t in totals]), ZERO)
    e.bind_results(op, [e.read(total) for total in totals])


RULES: dict[str, Rule] = dict.fromkeys(("scf.forall", "scf.parallel"), _parallel_loop)
