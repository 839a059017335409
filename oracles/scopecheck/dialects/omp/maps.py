"""What map clauses move between the host and a device, in a module that names offload targets."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import reduce
from operator import or_
from typing import Any

from scopecheck.dialects.llvm.types import POINTER
from scopecheck.engine.machine import Env, Machine
from scopecheck.engine.memory.allocations import Pointer, resolve
from scopecheck.engine.memory.device_data import DeviceData, Flag, Item
from scopecheck.engine.stops import undefined, unsupported
from scopecheck.ir import Module, Op, Value, attributes
from scopecheck.ir.operands import operand_groups
from scopecheck.ir.types import Sort, Type, parse_type
from scopecheck.symptoms import Key

INFO = "omp.map.info"
TRIPLES = "omp.target_triples"
MAP_FLAGS = {
    **{
        name: Flag[name.upper()]
        for name in ("to", "from", "always", "implicit", "close", "present")
    },
    "del": Flag.DELETE,
    "return_param": Flag.RETURNED,
    "storage": Flag(0),
    "none": Flag(0),
}
_MOTION = Flag.TO | Flag.FROM
ATTACHING = "attach|ref_ptr|ref_ptee"
POINTEE_TYPE = "var_ptr_ptr_type"
"""The type of a descriptor's data. Where it is stated, only a separate map attaches that data."""


def has_device_memory(module: Module) -> bool:
    return '"' in module.op.get(TRIPLES) and module.op.get("omp.is_target_device") != "true"


def is_by_copy(entry: Value) -> bool:
    return bool(entry.definer and "ByCopy" in entry.definer.get("map_capture_type"))


def _variable_type(info: Op) -> Type:
    return parse_type(info.get("var_type") or info.get("var_ptr_type"))


def type_of(info: Op) -> Type:
    return parse_type(info.get(POINTEE_TYPE)) if info.has(POINTEE_TYPE) else _variable_type(info)


def _flags_of(info: Op) -> Flag:
    text = info.get("map_type")
    if text.endswith(f" {ATTACHING}>") and info.has(POINTEE_TYPE):
        return Flag.ATTACH
    if text[:1].isdigit():
        names = [n for n, flag in MAP_FLAGS.items() if attributes.integer(text) & flag]
        names += ["?"] if attributes.integer(text) & ~sum(MAP_FLAGS.values()) else []
    else:
        names = re.findall(r"\w+", text.partition("flags")[2])
    if not MAP_FLAGS.keys() >= set(names):
        raise unsupported("this map type")
    return reduce(or_, map(MAP_FLAGS.__getitem__, names), Flag(0))


def _info(entry: Value) -> Op:
    if entry.definer is None or entry.definer.name != INFO:
        raise unsupported("a map that no 'omp.map.info' describes")
    return entry.definer


class Maps:
    """The items of one construct's map clauses, with the values that they have in `env`."""

    def __init__(self, machine: Machine, op: Op, env: Env) -> None:
        self._machine, self._op, self._env = machine, op, env
        self.data = DeviceData(machine, op)

    def items(self, entries: Iterable[Value]) -> list[Item]:
        infos = [_info(entry) for entry in entries if not is_by_copy(entry)]
        members = {member.definer for info in infos for member in operand_groups(info)[2]}
        links = [info for info in infos if _flags_of(info) is Flag.ATTACH]
        groups = [list(self._of_variable(i)) for i in infos if i not in members and i not in links]
        hosts = [{resolve(item.begin, 0)[0] for item in group} for group in groups]
        if len(set().union(*hosts)) < sum(map(len, hosts)):
            raise unsupported("the order of two maps of one variable")
        return [*(item for group in groups for item in group), *map(self._link, links)]

    def _link(self, info: Op) -> Item:
        """Return the item of a map that only attaches a descriptor's data to it."""
        item, variable = self._item(info), self._env[info.operands[0]]
        if resolve(item.base, 0) != resolve(variable, 0) or operand_groups(info)[2]:
            raise unsupported("a descriptor that does not begin with its pointer")
        size = self._machine.layout(_variable_type(info)).stride
        return Item(variable, item.begin, size, Flag.ATTACH)

    def on_device(self, pointer: Any, items: Iterable[Item], bases: Iterable[Any]) -> Any:
        """Return a host pointer as the device has it, given the `bases` of the entered `items`."""
        host, offset = resolve(pointer, 0)
        mapped = ((i, base) for i, base in zip(items, bases, strict=True) if i.flags != Flag.ATTACH)
        copies = (base for item, base in mapped if item.begin[0] is host)
        copy = next(copies, None)
        return pointer if copy is None else Pointer(copy.allocation, offset)

    def _of_variable(self, info: Op) -> Iterator[Item]:
        own, members = self._item(info), list(map(_info, operand_groups(info)[2]))
        if info.has("mapper_id"):
            yield from self._by_mapper(info, own)
            return
        if info.has(POINTEE_TYPE):
            raise unsupported("a descriptor's data that is mapped without it")
        if any(operand_groups(member)[2] or member.has("mapper_id") for member in members):
            raise unsupported("members that have members or mappers")
        parts = list(map(self._item, members))
        places = [(p.base, 8) if Flag.POINTEE in p.flags else (p.begin, p.size) for p in parts]
        stated = [own.base._replace(offset=own.base.offset + n) for n in self._offsets(info)]
        if [resolve(place, 0) for place, _ in places] != [resolve(one, 0) for one in stated]:
            raise unsupported("members that are not where their indices say")
        if parts and info.is_set("partial_map"):
            start = min(place.offset for place, _ in places)
            size = max(place.offset + size for place, size in places) - start
            own = Item(own.base, own.begin._replace(offset=start), size, Flag(0))
        elif any(not part.flags & Flag.POINTEE and part.flags != own.flags for part in parts):
            raise unsupported("members that are mapped in another way than their whole variable")
        yield own
        for member, part in zip(members, parts, strict=True):
            if member.has(POINTEE_TYPE):
                yield part._replace(base=part.begin, flags=part.flags & ~Flag.POINTEE)
            else:
                yield part._replace(flags=part.flags | Flag.MEMBER)

    def _offsets(self, info: Op) -> Iterator[int]:
        """Yield where in its variable each member lies, by `members_index`."""
        for path in re.findall(r"\[([^][]+)\]", info.get("members_index")):
            type, offset = type_of(info), 0
            for index in map(attributes.integer, path.split(",")):
                if type.sort is not Sort.STRUCT or not 0 <= index < len(type.members):
                    raise unsupported("members of other types than structs")
                offset, type = (
                    offset + self._machine.layout(type).offsets[index],
                    type.member(index),
                )
            yield offset

    def _item(self, info: Op) -> Item:
        (variable,), holder, _, bounds = operand_groups(info)[:4]
        machine, type, flags = self._machine, type_of(info), _flags_of(info)
        base = begin = self._env[(holder or [variable])[0]]
        if holder:
            begin, flags = machine.load(base, parse_type(POINTER), self._op), flags | Flag.POINTEE
        (host, start), size = resolve(begin, 0), machine.layout(type).stride
        if bounds:
            element = type.element if type.sort is Sort.ARRAY else type
            first, last = self._section(bounds, element)
            stride = machine.layout(element).stride
            start, size = start + first * stride, (last - first + 1) * stride
        return Item(base, Pointer(host, start), size, flags)

    def _section(self, bounds: list[Value], element: Type) -> tuple[int, int]:
        """Return the first and the last element of a section with no gaps.

        The first of the `bounds` is that of the dimension whose elements are adjacent.
        """
        if element.sort is Sort.ARRAY:
            raise unsupported("these bounds of a map")
        first, last, count = 0, 0, 1
        for low, high, extent in map(self._dimension, reversed(bounds)):
            first, last = first * extent + low, last * extent + high
            count *= high - low + 1
        if count != last - first + 1:
            raise unsupported("a section with gaps")
        return first, last

    def _dimension(self, bounds: Value) -> tuple[int, int, int]:
        """Return the first index, the last index and the extent that an `omp.map.bounds` states."""
        maker = bounds.definer
        groups = operand_groups(maker) if maker else []
        if not (groups and all(groups[:4])):
            raise unsupported("these bounds of a map")
        first, last, extent, step = (
            self._machine.decide_signed(self._env, g[0]) for g in groups[:4]
        )
        if maker and not maker.is_set("stride_in_bytes") and step != 1:
            raise unsupported("a section with gaps")
        if not 0 <= first <= last < extent:
            raise undefined(Key.OUT_OF_BOUNDS)
        return first, last, extent

    def _by_mapper(self, info: Op, own: Item) -> Iterator[Item]:
        """Yield the items that a mapper lists. Each moves only where the variable's does."""
        body = self._machine.symbol(attributes.symbol(info.get("mapper_id"))).regions[0]
        if self.data.is_present(own) or any(operand_groups(info)[1:]):
            raise unsupported("a mapper of memory that is mapped already, or of a part of it")
        env: Env = {}
        self._machine.run(body, env, [own.base])
        for item in Maps(self._machine, self._op, env).items(body.entry.ops[-1].operands):
            yield item._replace(flags=item.flags & ~(_MOTION & ~own.flags))
