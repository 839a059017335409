"""Statements that allocate, load and store stack slots.

They may load uninitialized memory and store it elsewhere, but no result depends on it.
"""

from __future__ import annotations

from scopecheck.dialects.llvm.types import POINTER
from scopecheck.ir import Op, Region, Value, attributes
from scopecheck.ir.types import Sort, parse_type
from scopefuzz.generate.control import guards
from scopefuzz.generate.core import ops, values
from scopefuzz.generate.core.builder import Builder, Statement
from scopefuzz.generate.core.scope import READ_ONLY, Slot
from scopefuzz.generate.memory import slots

_SOURCE = '#llvm.di_file<"fuzz.c" in "/">'
_SCOPE = (
    f'#llvm.di_subprogram<scope = {_SOURCE}, name = "f", file = <"fuzz.c" in "/">,'
    " subprogramFlags = Optimized>"
)
DEBUG_VARIABLE = f'#llvm.di_local_variable<scope = {_SCOPE}, name = "v">'


def new_slot(g: Builder, in_llvm: bool) -> Slot:
    dynamic = g.may("dynamic-allocas", 0.25)
    if in_llvm:
        type = slots.llvm_type(g)
        several = dynamic or (type[0] != "!" and g.may("aggregates", 0.1))
        shape: tuple[int, ...] = (2 if type[0] != "!" else 1,) if several else ()
    else:
        type = slots.scalar_type(g, in_llvm)
        shape = slots.memref_shape(g) or ((2,) if dynamic else ())
    slot = slots.allocate(g, type, shape, in_llvm=in_llvm, dynamic=dynamic)
    if in_llvm and g.may("debug-intrinsics", 0.6):
        name = "llvm.intr.dbg.declare" if g.choices.chance(0.8) else "llvm.intr.dbg.value"
        g.emit(name, [slot.pointer], (), {"varInfo": DEBUG_VARIABLE})
    return slot


def introduce(g: Builder, slot: Slot) -> None:
    """Bring a new slot into scope, and either initialize it or leave it unwritten."""
    g.scope.add_slot(slot, written=False)
    if not g.may("unwritten-slots", 0.55):
        slots.fill(g, slot)
    elif len(slot.cells) == 1 and g.choices.chance(0.6):
        slot.flag = slots.allocate(g, "i1", in_llvm=not slot.is_memref)
        slots.write(g, slot.flag, (), ops.constant(g, "i1", 0))
    else:
        slot.scratch = g.choices.chance(0.3)


def allocation(g: Builder) -> None:
    """Emit an alloca, usually with some loads and stores, since an unused slot tests little."""
    slot = new_slot(g, g.wants_llvm())
    introduce(g, slot)
    for _ in range(g.choices.pick((0, 1, 2, 2, 3))):
        if g.choices.chance(0.5):
            load(g, slot)
        elif g.can_nest() and g.choices.chance(0.5):
            guards.when(g, values.condition(g), lambda: store(g, slot))
        else:
            store(g, slot)


def _locate(g: Builder, slot: Slot) -> tuple[slots.Path, str, int]:
    """Draw a cell of the slot.

    Return its path, its type, and a bit mask of the cells that the path may refer to at run time.
    """
    index = g.choices.below(len(slot.cells))
    cell = slot.cells[index]
    is_array = bool(slot.shape) or parse_type(slot.type).sort is Sort.ARRAY
    if is_array and g.scope.dead and g.choices.chance(0.5):
        extent = slot.cells[-1].path[0] + 1
        return (g.choices.pick((extent, extent + 1, -1)), *cell.path[1:]), cell.type, 1 << index
    if is_array and len(slot.cells) > 1 and g.choices.chance(0.15):
        index_type = "index" if slot.is_memref else g.choices.pick(("i32", "i64"))
        outer = values.below(g, index_type, slot.cells[-1].path[0] + 1)
        return (outer, *cell.path[1:]), cell.type, slot.all_cells
    return cell.path, cell.type, 1 << index


def load(g: Builder, slot: Slot | None = None) -> None:
    slot = slot or g.choices.recent(g.scope.slots)
    path, type, cells = _locate(g, slot)
    loaded = slots.read(g, slot, path, type)
    if g.scope.dead or (not slot.scratch and g.scope.written[slot] & cells == cells):
        g.scope.define(loaded)
    elif slot.flag:
        written = slots.read(g, slot.flag, (), "i1")
        g.scope.define(ops.select(g, written, loaded, values.value(g, type)))
    else:
        g.scope.unwritten += (loaded,)


def store(g: Builder, slot: Slot | None = None) -> None:
    slot = slot or g.choices.recent(slots.writable(g))
    path, type, cells = _locate(g, slot)
    moved = [value for value in g.scope.unwritten if value.type == type] if slot.scratch else []
    slots.write(g, slot, path, g.choices.pick(moved) if moved else values.value(g, type))
    if slot.flag:
        slots.write(g, slot.flag, (), ops.constant(g, "i1", 1))
    if not any(isinstance(index, Value) for index in path):
        g.scope.written[slot] |= cells


def stored_reload(g: Builder) -> None:
    """Emit a load of a cell and a store of that value back. An unwritten cell stays unwritten."""
    slot = g.choices.recent(slots.writable(g))
    path, type, _ = _locate(g, slot)
    slots.write(g, slot, path, slots.read(g, slot, path, type))


def add_global(g: Builder, in_llvm: bool) -> None:
    name, type = (
        f"global{len(g.symbols)}",
        g.choices.pick([t for t in g.integer_types if t != "index"]),
    )
    initial = attributes.literal(values.number(g, type), parse_type(type))
    properties = {"sym_name": f'"{name}"'}
    if in_llvm:
        linkage = g.choices.pick(("external", "internal"))
        properties |= {"global_type": type, "linkage": f"#llvm.linkage<{linkage}>"}
        properties["value"] = initial if type == "i1" else f"{initial} : {type}"
        g.symbols[name] = Op("llvm.mlir.global", properties=properties, regions=[Region()])
        return
    properties["type"] = f"memref<{type}>"
    properties["initial_value"] = f"dense<{initial}> : tensor<{type}>"
    if g.choices.chance(0.5):
        properties["sym_visibility"] = '"private"'
    g.symbols[name] = Op("memref.global", properties=properties)


def global_slot(g: Builder) -> None:
    name = g.choices.pick([name for name in g.symbols if name.startswith("global")])
    op = g.symbols[name]
    if op.name == "memref.global":
        pointer = g.compute("memref.get_global", (), op.get("type"), {"name": f"@{name}"})
        type = parse_type(pointer.type).element.text
    else:
        pointer = g.compute("llvm.mlir.addressof", (), POINTER, {"global_name": f"@{name}"})
        type = op.get("global_type")
    level = 0 if g.function.writes_globals else READ_ONLY
    g.scope.add_slot(Slot(pointer, type, (), level), written=True)
    load(g)


def has_slot(g: Builder) -> bool:
    return bool(g.scope.slots)


def has_writable_slot(g: Builder) -> bool:
    return any(slot.level == g.place.level for slot in g.scope.slots)


STATEMENTS = (
    Statement(allocation, 5, ("slots",)),
    Statement(allocation, 14, ("slots",), lambda g: g.place.repeats > 1 and g.budget > 0),
    Statement(load, 4, (), has_slot),
    Statement(load, 9, ("slots",), has_slot),
    Statement(store, 4, (), has_writable_slot),
    Statement(store, 7, ("slots",), has_writable_slot),
    Statement(stored_reload, 3, ("stored-reloads",), has_writable_slot),
    Statement(global_slot, 2, ("globals",), lambda g: not g.place.isolated),
)
