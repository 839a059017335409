"""No alloca leaves a region that is still parallel, so that threads share it and one writes.

It fires if the output writes one fixed place in an alloca from within a parallel region that the
alloca is outside of, and no thread of the input could have written an alloca of that type. So
hoisting from a sequential loop, or from a wsloop to its omp.parallel, is quiet, and so is a region
that was serialized, was dissolved, or has one trip.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import prod

from scopecheck.evidence import Kind, Symptom, Violation
from scopecheck.ir import Module, Op, Value
from scopecheck.ir.editing import users_of
from scopecheck.ir.operands import allocated_type, constant_integer
from scopecheck.ir.symbols import (
    byval_types,
    callee_name,
    describe,
    enclosing_function,
    is_declaration,
    symbol_name,
)
from scopecheck.symptoms import Key

SHARED_ALLOCA = Symptom(Key.SHARED_ALLOCA.text(), is_specific=True)


def violations(before: Module, after: Module, output: Sequence[Op]) -> Iterator[Violation]:
    if not any(opdef.is_parallel for opdef in {op.opdef for op in output}):
        return
    for write in (op for op in output if op.opdef.written_operand is not None):
        alloca = _fixed_target(write)
        region = _shared_by(alloca, write) if alloca else None
        if alloca and region and _may_have_threads(region, after):
            leaves = allocated_type(alloca).leaves()
            if not any(leaves <= allocated_type(old).leaves() for old in _exposed_allocas(before)):
                message = (
                    f"{describe(alloca)} is outside '{region.name}', whose threads share it"
                    f" and write it at {describe(write)}"
                )
                checks = _checks(before, alloca, region)
                yield Violation(
                    "alloca-scope",
                    Kind.WRONG_CODE,
                    message,
                    SHARED_ALLOCA,
                    checks=checks,
                    culprits=(alloca, write),
                    expected=f"the alloca stands inside '{region.name}', one for each thread",
                )
                return


def _checks(before: Module, alloca: Op, region: Op) -> tuple[str, ...]:
    """Return FileCheck directives that reject the alloca before the parallel region.

    There are none if the input has an alloca of that type, which may stay where it is.
    """
    function, type = enclosing_function(alloca), allocated_type(alloca)
    if function is None or any(
        op.opdef.is_alloca and allocated_type(op) is type for op in before.op.walk()
    ):
        return ()
    return (
        f"CHECK-LABEL: func {{{{.*}}}}@{symbol_name(function)}(",
        f"CHECK-NOT: {alloca.name}{{{{.*}}}}{type.text}",
        f"CHECK: {region.name}",
    )


def _fixed_target(write: Op) -> Op | None:
    """Return the alloca that `write` stores to, if its indices are constant, and otherwise None."""
    position = write.opdef.written_operand
    if position is None:
        return None
    source = write.operands[position].definer
    indices = write.operands[position + 1 :] if write.opdef.is_store else []
    while source and source.opdef.is_view and len(indices) < 100:
        indices = [*indices, *source.operands[1:]]
        source = source.operands[0].definer
    fixed = all(constant_integer(index) is not None for index in indices)
    return source if fixed and source and source.opdef.is_alloca else None


def _between(alloca: Op, user: Op) -> list[Op]:
    around = set(alloca.ancestors())
    return [op for op in user.ancestors() if op not in around]


def _shared_by(alloca: Op, write: Op) -> Op | None:
    between = _between(alloca, write)
    if any(op.opdef.is_exclusive for op in between):
        return None
    return next((op for op in between if op.opdef.is_parallel), None)


def _may_have_threads(region: Op, module: Module) -> bool:
    if region.opdef.trips is None:
        return True
    return prod(2 if count is None else count for count in region.opdef.trips(region, module)) > 1


def _exposed_allocas(module: Module) -> list[Op]:
    """Return the allocas and heap allocations that a thread other than their owner may write."""
    users, symbols = users_of(module.op), module.symbols()

    def exposed(alloca: Op, pointer: Value) -> bool:
        for user in users.get(pointer, ()):
            positions = {at for at, operand in enumerate(user.operands) if operand is pointer}
            callee = symbols.get(callee_name(user)) if user.opdef.is_call else None
            written = user.opdef.written_operand
            if written in positions and any(op.opdef.is_parallel for op in _between(alloca, user)):
                return True
            if positions == {written}:
                continue
            if user.opdef.is_view:
                if exposed(alloca, user.result):
                    return True
            elif callee and callee.opdef.is_function:
                if not is_declaration(callee) and not positions <= byval_types(callee).keys():
                    return True
            elif user.opdef.lets_pointers_escape:
                return True
        return False

    made = (op for op in module.op.walk() if op.opdef.is_alloca or op.opdef.is_heap_allocation)
    return [op for op in made if exposed(op, op.result)]
