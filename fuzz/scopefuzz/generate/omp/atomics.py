"""OpenMP's atomic reads, writes, updates and captures."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from scopecheck.ir import Value, attributes
from scopecheck.ir.types import parse_type
from scopefuzz.generate.core import ops, values
from scopefuzz.generate.core.builder import Builder, Statement
from scopefuzz.generate.core.scope import Slot
from scopefuzz.generate.memory import slots

_OPERATIONS = ("addi", "subi", "muli", "andi", "ori", "xori", "maxsi", "minsi", "maxui", "minui")


def _order(g: Builder, *options: str) -> dict[str, str]:
    """Draw the `memory_order` property of an atomic op. Ops inside a capture never get one."""
    if g.place.binding == "capture" or not g.may("omp-atomic-forms", 0.4):
        return {}
    return {"memory_order": f"#omp<memoryorderkind {g.choices.pick((*options, 'seq_cst'))}>"}


def update(g: Builder, slot: Slot, compute: Callable[[Value], Value]) -> None:
    with g.region([slot.type]) as region:
        g.emit("omp.yield", [compute(region.entry.arguments[0])])
    properties = _order(g, "relaxed", "release")
    if g.may("omp-atomic-control", 0.7):
        properties["atomic_control"] = "#omp.atomic_control<remote_memory = true>"
    g.emit("omp.atomic.update", [slot.pointer], (), properties, [region])


def _read(g: Builder, slot: Slot, into: Slot) -> None:
    properties = {"element_type": slot.type, **_order(g, "relaxed", "acquire")}
    g.emit("omp.atomic.read", [slot.pointer, into.pointer], (), properties)


def capture(
    g: Builder, slot: Slot, into: Slot, change: Callable[[], object], *, reads_first: bool = False
) -> None:
    steps = [lambda: _read(g, slot, into), change]
    with g.region(binding="capture") as region:
        for step in steps if reads_first else g.choices.shuffled(steps):
            step()
        g.emit("omp.terminator")
    g.emit("omp.atomic.capture", (), (), _order(g, "relaxed", "acquire", "acq_rel"), [region])


def _value(g: Builder, type: str) -> Value:
    """Return a value for an atomic variable. A float is no NaN, whose bits a swap could miss."""
    if members := parse_type(type).members:
        return _struct(g, type, [_value(g, member.text) for member in members])
    if values.is_integer(type):
        return values.value(g, type, 0.4)
    return ops.convert(g, values.value(g, "i32", 0.4), type, signed=True)


def _struct(g: Builder, type: str, parts: Sequence[Value]) -> Value:
    whole = g.compute("llvm.mlir.undef", (), type)
    for at, part in enumerate(parts):
        whole = g.compute("llvm.insertvalue", [whole, part], type, _position(at))
    return whole


def _position(index: int) -> dict[str, str]:
    return {"position": attributes.array([index], 64)}


def _combined(g: Builder, left: Value, right: Value) -> Value:
    if members := parse_type(left.type).members:
        pairs = (
            [g.compute("llvm.extractvalue", [v], type.text, _position(at)) for v in (left, right)]
            for at, type in enumerate(members)
        )
        return _struct(g, left.type, [_combined(g, *pair) for pair in pairs])
    names = _OPERATIONS if values.is_integer(left.type) else ("addf", "subf", "mulf")
    return ops.binary(g, g.choices.pick(names), left, right)


def on_own_variable(g: Builder) -> None:
    """Emit a random atomic op on a variable that no other thread has.

    The result is then the same under every schedule, and so can be observed.
    """
    type = g.choices.pick(("i32", "i64", "i32", "i16", "i8"))
    if g.may("omp-atomic-floats", 0.4):
        type = g.choices.pick(("f32", "f64"))
    elif g.may("omp-atomic-structs", 0.5):
        type = f"!llvm.struct<({', '.join([g.choices.pick(('i32', 'i64', 'f32'))] * 2)})>"
    slot, into = (slots.generic(g, slots.allocate(g, type, in_llvm=True)) for _ in range(2))
    for variable in (slot, into):
        slots.write(g, variable, (), _value(g, type))
    operand = _value(g, type)

    def change() -> None:
        def compute(old: Value) -> Value:
            left, right = g.choices.shuffled([old, operand])
            return _combined(g, left, right)

        update(g, slot, compute)

    def write() -> None:
        g.emit("omp.atomic.write", [slot.pointer, operand], (), _order(g, "relaxed", "release"))

    forms: tuple[Callable[[], None], ...] = (
        change,
        write,
        lambda: _read(g, slot, into),
        lambda: capture(g, slot, into, change),
        lambda: capture(g, slot, into, write, reads_first=True),
    )
    g.choices.pick(forms)()
    if g.choices.chance(0.2):
        g.emit("omp.flush")
    for variable in (slot, into):
        for cell in variable.cells:
            g.scope.define(slots.read(g, variable, cell.path, cell.type))


def _may_stand(g: Builder) -> bool:
    return not g.place.leaf and g.place.binding not in ("teams", "host") and g.can_nest()


STATEMENTS = (Statement(on_own_variable, 5, ("omp-atomic-forms",), _may_stand),)
