"""The clauses of an OpenMP construct: drawn before its region, and brought into scope inside."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial

from scopecheck.dialects.llvm.types import POINTER
from scopecheck.dialects.omp import clauses as openmp
from scopecheck.ir import Op, Region, Value
from scopecheck.ir.opdef import OPDEFS
from scopefuzz.generate.control import guards
from scopefuzz.generate.core import observation, ops, symbols, values
from scopefuzz.generate.core.builder import Builder
from scopefuzz.generate.core.scope import READ_ONLY, Accumulator, Allocatable, Guard, Slot
from scopefuzz.generate.memory import allocas, slots
from scopefuzz.generate.omp import accumulators, hints, recipes


@dataclass(frozen=True, slots=True)
class _Private:
    mold: Slot | Allocatable
    first: bool
    recipe: str


@dataclass
class Clauses:
    name: str
    operands: dict[str, list[Value]] = field(default_factory=dict)
    properties: dict[str, str] = field(default_factory=dict)
    privates: list[_Private] = field(default_factory=list)
    reductions: list[Accumulator] = field(default_factory=list)
    described: list[Accumulator] = field(default_factory=list)
    """The reductions whose variable is passed through a descriptor, as Flang passes arrays."""

    def condition(self, g: Builder) -> None:
        if g.may("omp-if", 0.2):
            self.operands["if"] = [values.condition(g)]

    def count(self, g: Builder, clause: str, feature: str, rate: float = 0.35) -> None:
        """Perhaps add a clause such as `num_threads`, with a small constant or computed value."""
        if g.may(feature, rate):
            fixed = g.choices.chance(0.6)
            number = g.choices.between(1, 4)
            value = (
                ops.constant(g, "i32", number)
                if fixed
                else ops.binary(g, "addi", values.below(g, "i32", 4), 1)
            )
            self.operands[clause] = [value]

    def privatize(self, g: Builder, feature: str, *, worksharing: bool = False) -> None:
        """Perhaps add private and firstprivate variables, each with a new privatizer.

        With `worksharing`, only variables that the team shares can be firstprivate.
        """
        for _ in range(list_length(g, 1, 3) if g.may(feature, 0.7) else 0):
            taken = [private.mold for private in self.privates]
            mold = _some_mold(g, taken)
            data = mold.data if isinstance(mold, Allocatable) else mold
            is_full = data is None or slots.plain(g.scope, data)
            is_shared = data is None or data.level < g.place.level
            may_copy = is_full and (is_shared or not worksharing) and self.name != "omp.simd"
            first = may_copy and g.may("omp-firstprivate", 0.55)
            if isinstance(mold, Allocatable):
                on_stack = "task" not in self.name and g.may("dynamic-allocas", 0.4)
                recipe = recipes.allocatable_privatizer(
                    g, mold.element, first=first, on_stack=on_stack
                )
            else:
                recipe = recipes.privatizer(g, mold.type, first=first, mold_is_written=is_full)
            self.privates.append(_Private(mold, first, recipe))
            self.operands.setdefault("private", []).append(slots.cast(g, mold.pointer, POINTER))
            self.properties["private_syms"] = (
                f"[{', '.join('@' + p.recipe for p in self.privates)}]"
            )

    def reduce(self, g: Builder, reduced: Sequence[Accumulator], clause: str = "reduction") -> None:
        if not reduced:
            return
        self.reductions = list(reduced)
        by_reference = [
            clause == "reduction" and g.may("omp-reduction-byref", 0.4) for _ in reduced
        ]
        names = []
        for accumulator, flag in zip(reduced, by_reference, strict=True):
            operand = accumulator.slot.pointer
            if flag and not g.place.isolated and g.may("omp-reduction-descriptors", 0.5):
                self.described.append(accumulator)
                names.append(recipes.reduction_of_descriptor(g, accumulator))
                operand = recipes.describe(g, operand, 1).pointer
            else:
                declare = recipes.reduction_by_reference if flag else recipes.reduction_by_value
                names.append(declare(g, accumulator))
            self.operands.setdefault(clause, []).append(operand)
        self.properties[f"{clause}_syms"] = f"[{', '.join('@' + name for name in names)}]"
        self.properties[f"{clause}_byref"] = (
            f"array<i1: {', '.join(str(f).lower() for f in by_reference)}>"
        )

    @property
    def argument_types(self) -> list[str]:
        return [POINTER] * (len(self.privates) + len(self.reductions))

    def enter(self, g: Builder, arguments: Sequence[Value], *, reused: bool = False) -> None:
        """Bring the private and reduction copies into scope, at the start of the region.

        `reused` says that one private copy serves several iterations, in no fixed order.
        """
        # OpenMP has no way to name the original inside the construct.
        molds = [private.mold for private in self.privates]
        hidden = [mold.data if isinstance(mold, Allocatable) else mold for mold in molds]
        hidden += [slot for slot in g.scope.slots if slot.is_alias and molds]
        g.scope.slots = tuple(slot for slot in g.scope.slots if slot not in hidden)
        if OPDEFS[self.name].is_task:
            g.scope.enter_task()
        for private, pointer in zip(self.privates, arguments, strict=False):
            _enter_private(g, private, pointer, reused)
        for accumulator, pointer in zip(
            self.reductions, arguments[len(self.privates) :], strict=True
        ):
            if accumulator in self.described:
                pointer = slots.read(g, recipes.descriptor_at(pointer), (0,), POINTER)
            slot = Slot(pointer, accumulator.slot.type, (), READ_ONLY)
            mine = replace(accumulator, slot=slot, owner=g.place.concurrency, guard=some_guard(g))
            g.scope.accumulators = (
                *(a for a in g.scope.accumulators if a is not accumulator),
                replace(mine, is_reduction_copy=True),
            )

    def hint(self, g: Builder) -> Clauses:
        """Perhaps add clauses that change no result, such as `priority`. Return the same object."""
        operands, properties = hints.draw(g, self.name)
        self.operands |= operands
        self.properties |= properties
        return self

    def emit(self, g: Builder, region: Region) -> Op:
        op = g.emit(self.name, properties=self.properties, regions=[region])
        openmp.set_clauses(op, self.operands, openmp.LAYOUTS[self.name])
        g.used.update(op.operands)
        g.function.forks = True
        return op


def list_length(g: Builder, least: int, most: int) -> int:
    """Draw how many variables a clause lists. A long list outgrows the compiler's small vectors."""
    is_long = g.budget > 0 and g.may("omp-long-clauses", 0.6)
    return g.choices.between(7, 9) if is_long else g.choices.between(least, most)


def _some_mold(g: Builder, taken: Sequence[Slot | Allocatable]) -> Slot | Allocatable:
    """Draw a variable to privatize: an argument, an alloca, a global, or an outer private copy."""
    boxes = [box for box in g.scope.allocatables if box not in taken]
    if boxes and g.choices.chance(0.6):
        return g.choices.recent(boxes)
    pointers = [mold.pointer for mold in taken]
    options = [
        slot
        for slot in g.scope.slots
        if not (slot.shape or slot.is_memref or slot.flag or slot.is_alias)
        if slot.pointer not in pointers
    ]
    if options and g.choices.chance(0.8):
        return g.choices.recent(options)
    return slots.full_slot(g, slots.llvm_type(g), in_llvm=True)


def _enter_private(g: Builder, private: _Private, pointer: Value, reused: bool) -> None:
    mold = private.mold
    level = READ_ONLY if reused and private.first else g.place.level
    slot = None
    if isinstance(mold, Slot):
        slot = Slot(pointer, mold.type, (), level)
    else:
        if mold.data:
            data = slots.read(g, recipes.descriptor_at(pointer), (0,), POINTER)
            slot = Slot(data, mold.element, mold.data.shape, level)
        others = (box for box in g.scope.allocatables if box is not mold)
        g.scope.allocatables = (*others, Allocatable(pointer, mold.element, slot))
    if slot:
        g.scope.add_slot(slot, written=private.first)
        if not private.first and g.choices.chance(0.8):
            slots.fill(g, slot)
        if g.may("declarations", 0.6 if g.alloca_space else 0.3):
            # In code that a whole team runs, the number of calls would vary, so the call is dead.
            escape = partial(symbols.call_external, g, "escape", [slot.pointer])
            if g.place.variance:
                guards.never(g, escape)
            else:
                escape()
        allocas.load(g)
        # A copy that is never written might as well be shared.
        if level != READ_ONLY and (private.first or not g.scope.is_full(slot)):
            slots.fill(g, slot)


def some_guard(g: Builder) -> Guard:
    options = {"omp-atomic": Guard.ATOMIC, "omp-critical": Guard.CRITICAL}
    return g.choices.pick(
        [guard for name, guard in options.items() if name in g.features] or [Guard.REDUCTION]
    )


@contextmanager
def own_reductions(g: Builder, clauses: Clauses, feature: str) -> Iterator[None]:
    """Perhaps add reductions to a construct that a single thread encounters.

    The reduced variables are new or owned by that thread. The `with` body emits the construct, and
    the new variables' results are loaded after it.
    """
    made: list[Accumulator] = []
    if g.may(feature, 0.6):
        owned = [a for a in g.scope.accumulators if a.owner == g.place.concurrency]
        count = list_length(g, not owned, 2)
        made = [accumulators.create(g, Guard.REDUCTION) for _ in range(count)]
        clauses.reduce(g, [*owned[:1], *made])
    yield
    for accumulator in made:
        accumulators.publish(g, accumulator)


def finish_body(g: Builder, low: int, high: int, terminator: str = "omp.terminator") -> None:
    g.statements(low, high)
    if accumulators.usable(g):
        contribution(g)
    observation.observe_unused(g)
    g.emit(terminator)


def contribution(g: Builder) -> None:
    accumulators.contribute(g, values.variable(g, values.wide_type(g)), lambda: g.statements(0, 2))


def cancel(g: Builder, kind: str) -> None:
    """Emit an `omp.cancel`.

    The code after it may be skipped, so that code is kept from having observable effects, unless
    the cancel's condition is constant false.
    """
    directive = {"cancel_directive": f"#omp<cancellationconstructtype {kind}>"}
    is_idle = g.choices.chance(0.3)
    condition = ops.constant(g, "i1", 0) if is_idle else values.condition(g)
    g.emit("omp.cancel", [condition] if is_idle or g.choices.chance(0.8) else [], (), directive)
    if g.choices.chance(0.4):
        g.emit("omp.cancellation_point", (), (), directive)
    if not is_idle:
        g.scope.accumulators, g.scope.mailbox = (), None
        g.place = g.place._replace(variance=g.place.variance + 2)


def schedule(g: Builder, clauses: Clauses) -> None:
    if g.may("omp-schedules", 0.6):
        kind = g.choices.pick(("static", "dynamic", "guided", "auto", "runtime"))
        clauses.properties["schedule_kind"] = f"#omp<schedulekind {kind}>"
        if kind not in ("auto", "runtime"):
            clauses.count(g, "chunk", "omp-schedules")
