"""Lowers OpenMP constructs and their data clauses. Tasks run immediately, which OpenMP allows."""

from __future__ import annotations

import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from scopecheck.dialects.omp import clauses as openmp
from scopecheck.ir import Op
from scopecheck.ir.editing import clone_op
from scopefuzz.passes.lowering import threads
from scopefuzz.passes.lowering.emitter import Emitter, Operand, Rule, Variable, llvm_type
from scopefuzz.passes.lowering.scalars import resize
from scopefuzz.passes.rewriter import Refusal

_ATOMIC_LOCK = 1
_KNOWN_CLAUSES = {
    "if",
    "num_threads",
    "private",
    "reduction",
    "chunk",
    "depend",
    "final",
    "priority",
}


def _recipe(e: Emitter, recipe: Op, name: str, *arguments: Operand) -> Operand:
    """Inline a copy of the named region of a privatizer or reduction, and return what it yields.

    If there is no such region, return the last argument.
    """
    region = openmp.regions_of(clone_op(recipe)).get(name)
    if region is None:
        return arguments[-1]
    outer = e.hoisted_block
    e.hoisted_block = region.entry if e.unit.decisions.hoists_recipe_allocas else None
    yielded = e.inline(region, arguments)
    e.hoisted_block = outer
    return yielded[0] if yielded else threads.ZERO


def _private_slot(e: Emitter, recipe: Op, mold: Operand) -> Operand:
    slot = e.allocate(llvm_type(recipe.get("type"))).address
    return e.cast_pointer(slot, mold.type) if e.unit.decisions.casts_private_pointers else slot


def _private(e: Emitter, recipe: Op, mold: Operand) -> Operand:
    if "alloc" in openmp.regions_of(recipe):
        private = _recipe(e, recipe, "alloc", mold)
    else:
        private = _recipe(e, recipe, "init", mold, _private_slot(e, recipe, mold))
    copies = openmp.is_firstprivate(recipe) and e.unit.decisions.copies_firstprivate
    return _recipe(e, recipe, "copy", mold, private) if copies else private


def _partial(e: Emitter, recipe: Op, shared: Operand, by_reference: int) -> Operand:
    if by_reference:
        allocated = [_recipe(e, recipe, "alloc")] if "alloc" in openmp.regions_of(recipe) else []
        return _recipe(e, recipe, "init", shared, *allocated)
    type, slot = llvm_type(recipe.get("type")), _private_slot(e, recipe, shared)
    if e.unit.decisions.initializes_reduction:
        e.write([Variable(type, slot)], [_recipe(e, recipe, "init", Operand(type, "undef"))])
    return slot


def _reduce(e: Emitter, recipe: Op, shared: Operand, partial: Operand, by_reference: int) -> None:
    total, part = (Variable(llvm_type(recipe.get("type")), at) for at in (shared, partial))
    with (
        threads.locked(e, threads.REDUCTION_LOCK)
        if e.unit.decisions.locks_reduction
        else nullcontext()
    ):
        if by_reference:
            _recipe(e, recipe, "combiner", shared, partial)
        else:
            e.write([total], [_recipe(e, recipe, "combiner", e.read(total), e.read(part))])
    _recipe(e, recipe, "cleanup", partial)


@contextmanager
def _privatized(e: Emitter, op: Op) -> Iterator[None]:
    if unknown := openmp.clauses(op).keys() - _KNOWN_CLAUSES:
        raise Refusal(f"the clause {min(unknown)} of '{op.name}' is not yet implemented")
    privates, reduced = (openmp.bindings(op, c, e.unit.symbols) for c in ("private", "reduction"))
    reductions = list(zip(reduced, openmp.by_reference(op), strict=True))
    for recipe, mold, argument in privates:
        e.bind(argument, _private(e, recipe, e[mold]))
    for (recipe, shared, argument), by_reference in reductions:
        e.bind(argument, _partial(e, recipe, e[shared], by_reference))
    yield
    for (recipe, shared, argument), by_reference in reductions:
        _reduce(e, recipe, e[shared], e[argument], by_reference)
    for recipe, _, argument in privates if e.unit.decisions.deallocates_private else ():
        _recipe(e, recipe, "dealloc", e[argument])


def _body(e: Emitter, op: Op) -> None:
    with _privatized(e, op):
        e.inline(op.regions[0])


def _barrier(e: Emitter, op: Op) -> None:
    if not op.has("nowait") and e.unit.decisions.waits_at_barrier:
        e.call("i64", "__scopefuzz_barrier")


def _parallel(e: Emitter, op: Op) -> None:
    present, size = openmp.clauses(op), threads.ZERO
    for requested in present.get("num_threads", ()):
        size = resize(e, e[requested], "i64", signed=True)
    for condition in present.get("if", ()):
        size = e.compute("i64", f"select {e[condition]}, {size}, i64 1")
    e.call(
        "void", "__scopefuzz_fork", *threads.outline(e, op, lambda inner, _: _body(inner, op)), size
    )


def _task(e: Emitter, op: Op) -> None:
    function, captures = threads.outline(e, op, lambda inner, _: _body(inner, op))
    e.do(f"call void {function.name}({captures})")


def _worksharing_loop(e: Emitter, op: Op) -> None:
    _body(e, op)
    _barrier(e, op)


def _loop_nest(e: Emitter, op: Op) -> None:
    bounds = [[e[bound] for bound in g] for g in openmp.loop_bounds(op)]
    inclusive = (
        openmp.attribute(op, "loop_inclusive") is not None and e.unit.decisions.honours_inclusive
    )
    with threads.shared_loop(e, bounds, inclusive=inclusive) as indices:
        e.inline(op.regions[0], indices)


def _on_one_thread(e: Emitter, op: Op) -> None:
    chosen = e[op.operands[0]] if op.name == "omp.masked" and op.operands else threads.ZERO
    number = resize(e, chosen, "i64", signed=True)
    is_chosen = e.compute("i1", f"icmp eq {threads.thread_number(e)}, {number.name}")
    with e.when(is_chosen) if e.unit.decisions.single_has_one_thread else nullcontext():
        _body(e, op)
    if op.name == "omp.single":
        _barrier(e, op)


def _critical(e: Emitter, op: Op) -> None:
    lock = 2 + zlib.crc32(op.get("name").encode())
    with threads.locked(e, lock) if e.unit.decisions.locks_critical else nullcontext():
        e.inline(op.regions[0])
    if not e.unit.decisions.unlocks_critical:
        e.call("i64", "__scopefuzz_lock", Operand("i64", str(lock)))


def _atomic_update(e: Emitter, op: Op) -> None:
    variable = Variable(llvm_type(op.regions[0].entry.arguments[0].type), e[op.operands[0]])
    with threads.locked(e, _ATOMIC_LOCK):
        e.write([variable], e.inline(op.regions[0], [e.read(variable)]))


RULES: dict[str, Rule] = {
    "omp.parallel": _parallel,
    "omp.wsloop": _worksharing_loop,
    "omp.loop_nest": _loop_nest,
    **dict.fromkeys(("omp.single", "omp.masked", "omp.master"), _on_one_thread),
    "omp.critical": _critical,
    "omp.barrier": _barrier,
    "omp.atomic.update": _atomic_update,
    "omp.task": _task,
    "omp.taskgroup": _body,
    "omp.teams": _body,  # One team, which OpenMP allows where no clause asks for more.
    **dict.fromkeys(("omp.taskwait", "omp.taskyield"), lambda e, op: None),
}
