"""No alloca leaves a region that is still parallel, so that threads share it and one writes.

It fires if the output writes one fixed place in an alloca from within a parallel region that the
alloca is outside of, and no thread of the input could have written an alloca of that type. So
hoisting from a sequential loop, or from a wsloop to its omp.parallel, is quiet, and so is a region
that was serialized, was dissolved, or has one trip.
"""

from __future__ import annotations

from collections.abc import Iterator
from math import prod

from scopecheck.evidence import Kind, Violation
from scopecheck.ir import Module, Op, Value
from scopecheck.ir.dialects import (
    ALLOCAS,
    CALLS,
    allocated_type,
    byval_types,
    callee_name,
    constant_integer,
    describe,
    enclosing_function,
    forall_bounds,
    is_declaration,
    operand_groups,
    symbol_name,
)
from scopecheck.ir.editing import users_of

_PARALLEL = frozenset({"scf.forall", "scf.parallel", "omp.parallel", "omp.teams"})
_ONE_AT_A_TIME = frozenset(
    {"omp.critical", "omp.single", "omp.masked", "omp.master", "omp.section"}
)
_VIEWS = frozenset({"llvm.getelementptr", "llvm.addrspacecast", "memref.cast"})
_COPIES = ("llvm.intr.memcpy", "llvm.intr.memmove", "llvm.intr.memset")
_WRITTEN_OPERAND = {"llvm.store": 1, "memref.store": 1, **dict.fromkeys(_COPIES, 0)}
_HARMLESS = ("llvm.load", "memref.load", "llvm.intr.lifetime.", "llvm.intr.dbg.")


def violations(before: Module, output: list[Op]) -> Iterator[Violation]:
    if not any(op.name in _PARALLEL for op in output):
        return
    for write in output:
        alloca = _fixed_target(write) if write.name in _WRITTEN_OPERAND else None
        region = _shared_by(alloca, write) if alloca else None
        if alloca and region and _may_have_threads(region):
            leaves = allocated_type(alloca).leaves()
            if not any(leaves <= allocated_type(old).leaves() for old in _exposed_allocas(before)):
                message = (
                    f"{describe(alloca)} is outside '{region.name}', whose threads share it"
                    f" and write it at {describe(write)}"
                )
                symptom = "threads share an alloca"
                checks = _checks(before, alloca, region)
                yield Violation(
                    "alloca-scope",
                    Kind.WRONG_CODE,
                    message,
                    symptom,
                    telling=True,
                    checks=checks,
                    culprits=(alloca, write),
                )
                return


def _checks(before: Module, alloca: Op, region: Op) -> tuple[str, ...]:
    """None if the input has such an alloca of its own, which may stay where it is."""
    function, type = enclosing_function(alloca), allocated_type(alloca)
    if function is None or any(
        op.name in ALLOCAS and allocated_type(op) is type for op in before.op.walk()
    ):
        return ()
    return (
        f"CHECK-LABEL: func {{{{.*}}}}@{symbol_name(function)}(",
        f"CHECK-NOT: {alloca.name}{{{{.*}}}}{type.text}",
        f"CHECK: {region.name}",
    )


def _fixed_target(write: Op) -> Op | None:
    """The alloca that `write` goes to, if it goes to the same place on every thread."""
    source = write.operands[_WRITTEN_OPERAND[write.name]].definer
    indices = write.operands[2:] if write.name == "memref.store" else []
    while source and source.name in _VIEWS and len(indices) < 100:
        indices = [*indices, *source.operands[1:]]
        source = source.operands[0].definer
    fixed = all(constant_integer(index) is not None for index in indices)
    return source if fixed and source and source.name in ALLOCAS else None


def _between(alloca: Op, user: Op) -> list[Op]:
    around = set(alloca.ancestors())
    return [op for op in user.ancestors() if op not in around]


def _shared_by(alloca: Op, write: Op) -> Op | None:
    between = _between(alloca, write)
    if any(op.name in _ONE_AT_A_TIME for op in between):
        return None
    return next((op for op in between if op.name in _PARALLEL), None)


def _may_have_threads(region: Op) -> bool:
    if region.name.startswith("omp."):
        return True
    bounds = forall_bounds(region) if region.name == "scf.forall" else operand_groups(region)[:3]
    known = [[b if isinstance(b, int) else constant_integer(b) for b in group] for group in bounds]
    trips = [
        2 if lower is None or upper is None or not step else len(range(lower, upper, step)[:2])
        for lower, upper, step in zip(*known, strict=True)
    ]
    return prod(trips) > 1


def _exposed_allocas(module: Module) -> list[Op]:
    """Those that a thread which does not own them may write, as far as anyone can tell."""
    users, symbols = users_of(module.op), module.symbols()

    def exposed(alloca: Op, pointer: Value) -> bool:
        for user in users.get(pointer, ()):
            positions = {at for at, operand in enumerate(user.operands) if operand is pointer}
            callee = symbols.get(callee_name(user)) if user.name in CALLS else None
            if user.name in _VIEWS:
                if exposed(alloca, user.result):
                    return True
            elif positions == {_WRITTEN_OPERAND.get(user.name)}:
                if any(op.name in _PARALLEL for op in _between(alloca, user)):
                    return True
            elif callee:
                if not is_declaration(callee) and not positions <= byval_types(callee).keys():
                    return True
            elif not user.name.startswith((*_HARMLESS, *_COPIES)):
                return True
        return False

    return [op for op in module.op.walk() if op.name in ALLOCAS and exposed(op, op.result)]
