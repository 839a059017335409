"""OpenMP's private, firstprivate and reduction clauses."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from itertools import compress
from typing import Any, TypeVar

from scopecheck.dialects.omp import clauses as openmp
from scopecheck.dialects.omp.conformance import confuses_variables
from scopecheck.engine.loops import combine
from scopecheck.engine.machine import Env, Machine
from scopecheck.engine.stops import unsupported
from scopecheck.engine.threads import teams
from scopecheck.engine.values.bits import undef
from scopecheck.ir import Op, Region, Value
from scopecheck.ir.types import Sort, parse_type

LASTPRIVATE = "fortran.lastprivate"
"""The attribute that marks a privatizer as standing for Fortran's `lastprivate` clause."""
AFTER_LAST = "after the last"
"""The environment key of the callbacks to run after a construct's last iteration or section."""
_COMBINING = "reduction"

T = TypeVar("T")


def _in_recipe(machine: Machine, work: Callable[..., T], *arguments: Any) -> T:
    """Call `work` without logging volatile accesses, as OpenMP does not fix how often it runs."""
    thread = machine.thread
    was, thread.in_recipe = thread.in_recipe, True
    try:
        return work(*arguments)
    finally:
        thread.in_recipe = was


def _run_region(machine: Machine, region: Region, arguments: Sequence[Any]) -> Sequence[Any]:
    if len(arguments) < len(region.entry.arguments):
        raise unsupported("a recipe whose regions do not fit the clause that names it")
    return _in_recipe(machine, machine.run, region, {}, arguments)


def bindings(machine: Machine, op: Op, clause: str) -> list[tuple[Op, Value, Value]]:
    """Return the recipe, operand and block argument of each variable of a data clause.

    Stops the run where a variable lacks one of them, as it does in some forms of older releases.
    """
    recipes = [machine.symbol(name) for name in openmp.recipe_names(op, clause)]
    parts = (openmp.clauses(op).get(clause, ()), openmp.clause_arguments(op).get(clause, ()))
    if any(len(values) != len(recipes) for values in parts):
        raise unsupported(f"this form of the {clause} clause of '{op.name}'")
    return list(zip(recipes, *parts, strict=True))


def _takes(recipe: Op, variable: Value) -> bool:
    """Whether a privatizer's or reduction's regions take values of the kind that `variable` is."""
    sort, regions = parse_type(variable.type).sort, openmp.regions_of(recipe)
    named = (regions[name] for name in ("copy", "dealloc", "combiner") if name in regions)
    return all(parse_type(a.type).sort is sort for region in named for a in region.entry.arguments)


class Privatization:
    """The private and reduction clauses of one op.

    `enter` makes one thread's copies, and returns the function that combines and frees them.
    """

    def __init__(self, machine: Machine, op: Op) -> None:
        self.machine, self.op = machine, op
        if confuses_variables(op, may_copy_back=True):
            raise unsupported("a variable in two data clauses, or used past its private copy")
        self.privates = bindings(machine, op, "private")
        # Where loops carry their own bounds, omp.reduction ops do the reducing.
        has_bounds = "lower" in openmp.clauses(op)
        kinds = () if has_bounds else ("reduction", "in_reduction")
        self.reductions = [row for k in kinds for row in bindings(machine, op, k)]
        self.by_reference = [flag for kind in kinds for flag in openmp.by_reference(op, kind)]
        passed = [*self.privates, *compress(self.reductions, self.by_reference)]
        if not all(_takes(recipe, operand) for recipe, operand, _ in passed):
            raise unsupported("a privatizer or a reduction for another type than its variable has")
        used = (recipe for recipe, _, _ in (*self.privates, *self.reductions))
        self._regions = {recipe: openmp.regions_of(recipe) for recipe in used}
        self.last = [row for row in self.privates if row[0].has(LASTPRIVATE)]
        self.waits = op.is_set("private_needs_barrier") or any(
            openmp.is_firstprivate(recipe) for recipe, _, _ in self.last
        )
        self.waits &= not (op.opdef.is_task or op.name == "omp.simd")

    def enter(self, env: Env) -> Callable[[], None]:
        for recipe, mold, argument in self.privates:
            env[argument] = self._private(recipe, env[mold], mold.type)
        if self.waits:
            teams.barrier(self.machine)
        if self.last:
            copiers = (partial(self._copy_back, r, env[m], env[a]) for r, m, a in self.last)
            env[AFTER_LAST] = (*env.get(AFTER_LAST, ()), *copiers)
        rows, starts = list(zip(self.reductions, self.by_reference, strict=False)), {}
        for (recipe, shared, argument), by_reference in rows:
            env[argument], starts[argument] = self._partial(recipe, env[shared], by_reference)

        def leave() -> None:
            for (recipe, shared, argument), by_reference in rows:
                self._reduce(recipe, env[shared], env[argument], by_reference, starts[argument])
            for recipe, _, argument in self.privates:
                self._run(recipe, "dealloc", env[argument])

        return leave

    def _copy_back(self, recipe: Op, original: Any, private: Any, has_run: bool) -> None:
        type = parse_type(recipe.get("type"))
        value = self.machine.load(private, type, self.op) if has_run else undef(type)
        self.machine.store(original, type, value, self.op)

    def _run(self, recipe: Op, name: str, *arguments: Any) -> Any:
        """Run a recipe's region and return what it yields, or else the last of `arguments`.

        The region's allocas stay live afterwards.
        """
        machine, region = self.machine, self._regions[recipe].get(name)
        yielded = _run_region(machine, region, arguments) if region else ()
        return yielded[0] if yielded else arguments[-1] if arguments else None

    def _slot(self, recipe: Op) -> Any:
        machine, type = self.machine, parse_type(recipe.get("type"))
        size, alignment = machine.layout(type).stride, machine.alignment(type, recipe)
        return machine.push(size, recipe, machine.garbage, alignment)

    def _private(self, recipe: Op, mold: Any, mold_type: str) -> Any:
        type = parse_type(mold_type)
        if "alloc" in self._regions[recipe]:
            private = self._run(recipe, "alloc", mold)
        else:
            fresh = self._slot(recipe) if type.sort is Sort.POINTER else undef(type)
            private = self._run(recipe, "init", mold, fresh)
        return (
            self._run(recipe, "copy", mold, private) if openmp.is_firstprivate(recipe) else private
        )

    def _partial(self, recipe: Op, shared: Any, by_reference: int) -> tuple[Any, Any]:
        """Return a thread's copy of a reduction's variable, and what a by-value one starts as."""
        if by_reference:
            allocated = [self._run(recipe, "alloc")] if "alloc" in self._regions[recipe] else []
            return self._run(recipe, "init", shared, *allocated), None
        type, slot = parse_type(recipe.get("type")), self._slot(recipe)
        start = neutral(self.machine, recipe, shared, self.op)
        self.machine.store(slot, type, start, self.op)
        return slot, start

    def _reduce(self, recipe: Op, shared: Any, own: Any, by_reference: int, start: Any) -> None:
        """Combine a thread's copy into the shared variable, by the combiner or atomic region."""
        machine = self.machine
        is_atomic = machine.schedule.contrary and "atomic" in self._regions[recipe]
        if by_reference or is_atomic:
            with teams.holding(machine, _COMBINING):
                self._run(recipe, "atomic" if is_atomic else "combiner", shared, own)
            self._run(recipe, "cleanup", own)
        else:
            part = machine.load(own, parse_type(recipe.get("type")), self.op)
            accumulate(machine, recipe, shared, part, self.op, is_neutral=part == start)


def _region_of(recipe: Op, name: str) -> Region:
    if (region := openmp.regions_of(recipe).get(name)) is None:
        raise unsupported(f"reductions with no {name} region")
    return region


def neutral(machine: Machine, recipe: Op, shared: Any, op: Op) -> Any:
    """Return the neutral element of a by-value reduction, by running its init region.

    If that region uses its argument, the original variable is read, which may race.
    """
    type, init = parse_type(recipe.get("type")), _region_of(recipe, "init")
    is_read = any(init.entry.arguments[0] in inner.operands for inner in init.collect([]))
    original = machine.load(shared, type, op) if is_read else undef(type)
    return _run_region(machine, init, [original])[0]


def accumulate(
    machine: Machine, recipe: Op, shared: Any, part: Any, op: Op, *, is_neutral: bool = False
) -> Any:
    """Combine `part` into the shared variable of a by-value reduction, and return the new total.

    A runtime may combine any number of neutral copies, so the run is unreliable if one has effect.
    """
    type, combiner = parse_type(recipe.get("type")), _region_of(recipe, "combiner")
    with teams.holding(machine, _COMBINING):
        so_far = machine.load(shared, type, op)
        total = _in_recipe(machine, combine, machine, combiner, {}, so_far, part)
        machine.store(shared, type, total, op)
    machine.guessed |= is_neutral and isinstance(so_far, int) and total != so_far
    return total
