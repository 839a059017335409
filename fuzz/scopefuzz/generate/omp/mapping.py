"""Programs for a device with memory of its own, whose results show what each map has moved.

The host and the kernels change the same variables in turn, and the host observes them at the end.
Whatever is mapped is first copied to the device, or written there, so nothing unset is ever read.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from scopecheck.dialects.llvm.types import POINTER
from scopecheck.dialects.omp.maps import ATTACHING
from scopecheck.ir import Op, Region, Value, attributes
from scopecheck.ir.operands import SEGMENTS, set_operand_groups
from scopecheck.ir.types import parse_type
from scopefuzz.generate.core import observation, ops, values
from scopefuzz.generate.core.builder import Builder, Statement
from scopefuzz.generate.core.scope import Scope, Slot, cells_of
from scopefuzz.generate.memory import slots
from scopefuzz.generate.omp import recipes, regions
from scopefuzz.generate.omp.clauses import Clauses, list_length
from scopefuzz.generate.omp.offloading import bounds_of, entry_for

Path = tuple[int, ...]
_ROW = 2
_LENGTH = _ROW * _ROW
_ARRAY = f"!llvm.array<{_LENGTH} x i32>"
_RECORD = "!llvm.struct<(i32, array<2 x i32>, struct<(i32, i32)>, i32)>"
_MEMBERS = ((0,), (1,), (2, 0), (2, 1), (3,))
_DESCRIPTOR = "!llvm.struct<(ptr, i64)>"


@dataclass(frozen=True)
class _Variable:
    """A variable of the host, with the part of it that every construct maps."""

    pointer: Value
    type: str
    section: range | None = None
    members: Sequence[Path] = ()
    is_partial: bool = True
    data: Value | None = None
    """For a descriptor, the array that it points to."""
    is_attached_apart: bool = False
    """Whether a separate map attaches the array to its descriptor, as after release 22."""

    @property
    def cells(self) -> list[Path]:
        """The mapped integers, which for a descriptor are in its array."""
        if self.section:
            return [(index,) for index in self.section]
        paths = [cell.path for cell in cells_of(self.type)]
        parts = self.members if self.members and self.is_partial else [()]
        return [path for path in paths if any(path[: len(part)] == part for part in parts)]

    def at(self, pointer: Value) -> _Variable:
        return replace(self, pointer=pointer)


def _filled(g: Builder, type: str) -> Value:
    """Emit a variable with random contents, on the stack or as a global, and return its address."""
    if g.may("omp-mapped-globals", 0.5):
        name = f"mapped{len(g.symbols)}{g.suffix}"
        properties = {"sym_name": f'"{name}"', "global_type": type}
        properties["linkage"] = "#llvm.linkage<internal>"
        g.symbols[name] = Op("llvm.mlir.global", properties=properties, regions=[Region()])
        address = g.compute("llvm.mlir.addressof", (), POINTER, {"global_name": f"@{name}"})
        slot = Slot(address, type, (), 0)
    else:
        slot = slots.allocate(g, type, in_llvm=True)
    slots.fill(g, slot)
    return slot.pointer


def _variable(g: Builder, *, may_point: bool = True) -> _Variable:
    first = g.choices.below(_LENGTH)
    section, kind = range(first, g.choices.between(first + 1, _LENGTH)), g.choices.below(6)
    points = kind > 3 and may_point
    is_apart = points and g.may("omp-attach-maps", 1)
    if is_apart or (points and g.may("omp-descriptors", 1)):
        pointer, data = slots.allocate(g, _DESCRIPTOR, in_llvm=True).pointer, _filled(g, _ARRAY)
        for at, field in enumerate((data, ops.constant(g, "i64", _LENGTH))):
            g.emit("llvm.store", [field, slots.gep(g, pointer, _DESCRIPTOR, (0, at))])
        return _Variable(pointer, _DESCRIPTOR, section, data=data, is_attached_apart=is_apart)
    if kind < 2:
        return _Variable(_filled(g, _ARRAY), _ARRAY, section if kind else None)
    members = g.choices.shuffled(_MEMBERS)[: g.choices.below(4)]
    return _Variable(_filled(g, _RECORD), _RECORD, None, members, g.choices.chance(0.75))


def _variables(g: Builder) -> list[_Variable]:
    return [_variable(g) for _ in range(list_length(g, 1, 2))]


def _bounds(g: Builder, variable: _Variable) -> list[Value]:
    """Emit the bounds of a variable's section. A descriptor's array may have two dimensions."""
    if not (section := variable.section):
        return []
    (top, left), (bottom, right) = divmod(section[0], _ROW), divmod(section[-1], _ROW)
    columns, rows = range(left, right + 1), range(top, bottom + 1)
    if variable.data and len(rows) * len(columns) == len(section) and g.choices.chance(0.5):
        return [bounds_of(g, columns, _ROW), bounds_of(g, rows, _ROW)]
    return [bounds_of(g, section, _LENGTH)]


def _entries(g: Builder, variable: _Variable, flags: str, *, enters: bool = True) -> list[Value]:
    """Emit the variable's `omp.map.info` ops, and return its own entry before its members'."""
    pointer, type, bounds = variable.pointer, variable.type, _bounds(g, variable)
    if variable.data:
        holder = slots.gep(g, pointer, type, (0, 0))
        of_data = partial(entry_for, g, pointer, bounds=bounds, holder=[holder])
        if variable.is_attached_apart:
            data = of_data(type, flags, var_ptr_ptr_type="i32")
            links = [of_data(type, ATTACHING, var_ptr_ptr_type="i32")] if enters else []
        else:
            data, links = of_data("i32", flags), []
        own = entry_for(g, pointer, type, flags, members=[data], partial_map="false")
        return [own, *links, data]
    members = []
    for path in variable.members:
        held = parse_type(type).member(path[0])
        held = held.member(path[1]) if path[1:] else held
        members.append(entry_for(g, slots.gep(g, pointer, type, (0, *path)), held.text, flags))
    more = {"members_index": str(list(map(list, variable.members)))} if members else {}
    more |= {"partial_map": str(variable.is_partial).lower()} if members else {}
    own = entry_for(g, pointer, type, flags, members=members, bounds=bounds, holder=(), **more)
    return [own, *members]


def _all_entries(
    g: Builder, variables: Sequence[_Variable], flags: Sequence[str], *, enters: bool = True
) -> list[Value]:
    groups = [_entries(g, *pair, enters=enters) for pair in zip(variables, flags, strict=True)]
    return [group[0] for group in groups] + [entry for group in groups for entry in group[1:]]


def _change(g: Builder, variable: _Variable, number: Value, *, reads: bool = True) -> None:
    """Emit code that changes some of the mapped cells, or without `reads` sets all of them."""
    pointer, type = variable.pointer, variable.type
    if variable.data:
        pointer, type = g.compute("llvm.load", [pointer], POINTER), _ARRAY
    slot, cells = Slot(pointer, type, (), 0), variable.cells
    for path in g.choices.shuffled(cells)[: g.choices.between(1, 2)] if reads else cells:
        old = slots.read(g, slot, g.choices.pick(cells), "i32") if reads else number
        slots.write(g, slot, path, ops.binary(g, "addi", ops.binary(g, "muli", old, 3), number))


def _pass_a_scalar(g: Builder, clauses: Clauses) -> None:
    """Give a target region a last argument that holds a number: by copy, or as firstprivate."""
    pointer = slots.full_slot(g, "i32", in_llvm=True).pointer
    maps, is_private = clauses.operands.setdefault("map", []), g.may("omp-target-private", 0.7)
    if is_private:
        recipe = recipes.privatizer(g, "i32", first=True, mold_is_written=True)
        clauses.operands["private"] = [pointer]
        clauses.properties["private_syms"] = f"[@{recipe}]"
        clauses.properties["private_maps"] = attributes.array([len(maps)], 64)
    maps.append(entry_for(g, pointer, "i32", "to" if is_private else "implicit"))


def _kernel(
    g: Builder,
    clause: str,
    variables: Sequence[_Variable],
    entries: list[Value],
    written: Sequence[bool],
    *,
    is_task: bool = False,
) -> None:
    """Emit a target region that changes each variable. It only sets those that are `written`.

    As a task, it depends on the first variable, and may be deferred.
    """
    clauses = Clauses("omp.target", {clause: list(entries)})
    has_scalar = not is_task and g.choices.chance(0.5)
    if has_scalar:
        _pass_a_scalar(g, clauses)
    count = sum(map(len, clauses.operands.values()))
    if is_task:
        clauses.operands["depend"] = [variables[0].pointer]
        clauses.properties["depend_kinds"] = "[#omp<clause_task_depend(taskdependinout)>]"
        clauses.properties |= {"nowait": ""} if g.choices.chance(0.7) else {}
    clauses.operands["device"] = _device(g)
    if clause == "map":
        clauses.condition(g)
    clauses.count(g, "thread_limit", "omp-num-threads", 0.2)
    with g.region([POINTER] * count, isolated=True, binding="") as region:
        g.scope, arguments = Scope(), region.entry.arguments
        number = ops.constant(g, "i32", g.choices.between(1, 99))
        if has_scalar:
            number = ops.binary(g, "xori", g.compute("llvm.load", arguments[-1:], "i32"), number)
        for variable, pointer, is_set in zip(variables, arguments, written, strict=False):
            _change(g, variable.at(pointer), number, reads=not is_set)
        g.emit("omp.terminator")
    clauses.emit(g, region)


def _mapped_kernel(g: Builder, variables: Sequence[_Variable], options: Sequence[str]) -> None:
    # A descriptor that is not copied to the device would come back undefined.
    flags = [g.choices.pick([o for o in options if o != "from" or not v.data]) for v in variables]
    written = [one == "from" for one in flags]
    _kernel(g, "map", variables, _all_entries(g, variables, flags), written)


def _show(g: Builder, variables: Sequence[_Variable]) -> None:
    for one in variables:
        slot = Slot(one.data or one.pointer, _ARRAY if one.data else one.type, (), 0)
        for cell in slot.cells:
            g.scope.define(slots.read(g, slot, cell.path, cell.type))
        observation.observe_unused(g)


def _some(g: Builder, variables: Sequence[_Variable]) -> list[_Variable]:
    return g.choices.shuffled(variables)[: g.choices.between(1, len(variables))]


def single_kernel(g: Builder) -> None:
    variables = _variables(g)
    options = ("to|from", "to|from", "to", "from", "to|from|always", "to|from|implicit", "to|close")
    _mapped_kernel(g, variables, options)
    _show(g, variables)


def kernels_as_tasks(g: Builder) -> None:
    """Emit target regions that only their dependences put in order, and wait for them."""
    # A descriptor is read where a region is met, which would race with the region before.
    variables = [_variable(g, may_point=False)]
    for _ in range(g.choices.between(1, 3)):
        entries = _all_entries(g, variables, ["to|from"])
        _kernel(g, "map", variables, entries, [False], is_task=True)
    g.emit("omp.taskwait")
    _show(g, variables)


def through_mapper(g: Builder) -> None:
    members = g.choices.shuffled(_MEMBERS)[: g.choices.between(1, 3)]
    variable, name = (
        _Variable(_filled(g, _RECORD), _RECORD, None, members),
        f"mapper{len(g.symbols)}",
    )
    with g.region([POINTER], isolated=True) as region:
        g.scope, inner = Scope(), variable.at(region.entry.arguments[0])
        g.emit("omp.declare_mapper.info", _entries(g, inner, g.choices.pick(("to|from", "to"))))
    properties = {"sym_name": f'"{name}{g.suffix}"', "type": _RECORD}
    g.symbols[name + g.suffix] = Op("omp.declare_mapper", (), (), properties, [region])
    flags, mapper = g.choices.pick(("to|from", "to|from", "to")), f"@{name}{g.suffix}"
    entry = entry_for(g, variable.pointer, _RECORD, flags, mapper_id=mapper)
    _kernel(g, "map", [variable], [entry], [False])
    _show(g, [variable])


def _device(g: Builder) -> list[Value]:
    """Emit the operand of a `device` clause, or none."""
    is_stated = g.may("omp-device-numbers", 0.5)
    return [ops.constant(g, g.choices.pick(("i32", "i64")), 0)] if is_stated else []


def _move(g: Builder, name: str, variables: Sequence[_Variable], *options: str) -> None:
    flags = [g.choices.pick(options) for _ in variables]
    entries = _all_entries(g, variables, flags, enters=name == "enter_data")
    device = _device(g)
    condition = [values.condition(g)] if name == "update" and g.choices.chance(0.2) else []
    set_operand_groups(g.emit(f"omp.target_{name}"), [[], device, condition, entries])


def _data_region(
    g: Builder, groups: Sequence[list[Value]], body: Callable[[Sequence[Value]], object]
) -> None:
    """Emit an `omp.target_data` with these maps, device addresses and device pointers."""
    device = _device(g)
    condition = [ops.constant(g, "i1", 1)] if g.may("omp-if", 0.3) else []
    with g.region([POINTER] * sum(map(len, groups[1:])), depth=g.place.depth) as region:
        body(region.entry.arguments)
        g.emit("omp.terminator")
    set_operand_groups(g.emit("omp.target_data", regions=[region]), [device, condition, *groups])


def _by_device_address(g: Builder, variables: Sequence[_Variable]) -> None:
    """Emit a kernel that gets the device's addresses of mapped variables from the host."""
    is_pointer = g.choices.chance(0.5)
    used = [entry_for(g, one.pointer, one.type, "return_param") for one in variables]

    def body(arguments: Sequence[Value]) -> None:
        addresses = [g.compute("llvm.load", [a], POINTER) if is_pointer else a for a in arguments]
        entries = [entry_for(g, a, one.type) for a, one in zip(addresses, variables, strict=True)]
        _kernel(g, "has_device_addr", variables, entries, [False] * len(variables))

    _data_region(g, ([], [], used) if is_pointer else ([], used, []), body)


def device_buffer(g: Builder) -> None:
    """Emit memory that only the device has. One kernel fills it, and another reads it out."""
    type, device = g.choices.pick((_ARRAY, _RECORD)), ops.constant(g, "i32", 0)
    sizes = {SEGMENTS: attributes.array([1, 0, 0])}
    address = g.compute("omp.target_allocmem", [device], "i64", {"in_type": type, **sizes})
    pointer, result = g.compute("llvm.inttoptr", [address], POINTER), _filled(g, type)
    _kernel(g, "has_device_addr", [_Variable(pointer, type)], [entry_for(g, pointer, type)], [True])
    operands = {"has_device_addr": [entry_for(g, pointer, type)]}
    clauses = Clauses("omp.target", operands | {"map": [entry_for(g, result, type)]})
    with g.region([POINTER] * 2, isolated=True, binding="") as region:
        g.scope = Scope()
        source, target = (Slot(argument, type, (), 0) for argument in region.entry.arguments)
        for cell in source.cells:
            slots.write(g, target, cell.path, slots.read(g, source, cell.path, cell.type))
        g.emit("omp.terminator")
    clauses.emit(g, region)
    g.emit("omp.target_freemem", [device, address])
    _show(g, [_Variable(result, type)])


def _in_turn(g: Builder, variables: Sequence[_Variable]) -> None:
    """Emit a few kernels, updates and changes by the host, of variables that are on the device."""
    options = ("to|from", "to|from", "storage", "to|always", "from|always", "to|from|present")
    for _ in range(g.choices.between(1, 4)):
        some, kind = _some(g, variables), g.choices.below(5)
        whole = [one for one in some if not (one.section or one.members)]
        if kind == 0:
            _change(g, some[0], values.value(g, "i32", 0.5))
        elif kind == 1:
            _move(g, "update", some, "to", "from")
        elif whole and g.may("omp-device-addresses", 0.9):
            _by_device_address(g, whole)
        else:
            _mapped_kernel(g, some, options)


def mapped_data(g: Builder) -> None:
    variables = _variables(g)
    if g.choices.chance(0.5):
        flags = [g.choices.pick(("to|from", "to|from", "to")) for _ in variables]
        entries = _all_entries(g, variables, flags)
        _data_region(g, (entries, [], []), lambda _: _in_turn(g, variables))
    else:
        enter = partial(_move, g, "enter_data", variables, "to", "to", "to|always")
        for _ in range(count := g.choices.between(1, 2)):
            enter()
        _in_turn(g, variables)
        for left in range(count, 0, -1):
            _move(g, "exit_data", variables, "from", "from", "storage", *["del"] * (left == 1))
    _show(g, variables)


STATEMENTS = (
    Statement(single_kernel, 14, ("omp-offloading",), regions.at_top),
    Statement(kernels_as_tasks, 10, ("omp-target-tasks",), regions.at_top),
    Statement(device_buffer, 8, ("omp-device-buffers",), regions.at_top),
    Statement(through_mapper, 8, ("omp-mappers",), regions.at_top),
    Statement(mapped_data, 24, ("omp-mapped-data",), regions.at_top),
)
