"""The memory of an offloading device, which holds copies of the host's, as libomptarget keeps it.

A copy is as large as the host's allocation, so that a pointer keeps its offset. Only the bytes that
a map moves are ever set in it, and so a wrong map gives a wrong value.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntFlag
from typing import Any, NamedTuple

from scopecheck.engine.machine import Machine
from scopecheck.engine.memory.allocations import Allocation, Pointer, resolve
from scopecheck.engine.stops import undefined, unsupported
from scopecheck.ir import Op
from scopecheck.ir.types import Sort, Type
from scopecheck.symptoms import Key

_POINTER = Type("pointer", Sort.POINTER, 64)
_POINTER_BYTES = 8


class Flag(IntFlag):
    """The map types, with the numbers that the runtime gets."""

    TO = 0x1
    FROM = 0x2
    ALWAYS = 0x4
    DELETE = 0x8
    POINTEE = 0x10
    """The base is the address of a pointer, whose copy must point to the copy of the data."""
    PARAMETER = 0x20
    RETURNED = 0x40
    LITERAL = 0x100
    IMPLICIT = 0x200
    CLOSE = 0x400
    PRESENT = 0x1000
    ATTACH = 0x4000
    """The item maps nothing. The copy of the descriptor at its base is pointed at its data."""
    MEMBER = 0xFFFF << 48
    """The item lies within an earlier one, whose count of references it shares."""


_NO_DATA = Flag.LITERAL | Flag.ATTACH
_ELSEWHERE = "a map whose base lies in other memory than its data"


class Item(NamedTuple):
    """One range of host memory that a construct maps."""

    base: Any
    begin: Any
    size: int
    flags: Flag


@dataclass(eq=False)
class _Entry:
    host: Allocation
    bytes: range
    copy: Allocation
    references: int = 1
    attached: dict[int, tuple[Any, Any]] = field(default_factory=dict)
    """By offset, the host's and the device's value of each pointer whose data is mapped too."""


class DeviceData:
    """The mapped memory of a run, as one construct or call changes it."""

    def __init__(self, machine: Machine, op: Op) -> None:
        self._machine, self._op = machine, op
        self._entries: list[_Entry] = machine.runtime.setdefault("device data", [])

    def _entry(self, pointer: Any, size: int) -> _Entry | None:
        """Return the entry that holds a range. One that holds only a part of it is an error."""
        if size < 0:
            raise undefined(Key.NEGATIVE_SIZE)
        host, start = resolve(pointer, size)
        for entry in (entry for entry in self._entries if entry.host is host):
            if start in entry.bytes and start + size <= entry.bytes.stop:
                return entry
            if start < entry.bytes.stop and entry.bytes.start < start + size:
                raise undefined(Key.PARTLY_MAPPED)
        return None

    def is_present(self, item: Item) -> bool:
        return self._entry(item.begin, item.size) is not None

    def _move(self, entry: _Entry, item: Item, *, is_to_device: bool) -> None:
        start, size = item.begin.offset, item.size
        source, target = (entry.host, entry.copy)[:: 1 if is_to_device else -1]
        for memory in (source, target):
            self._machine.access(Pointer(memory, start), size, memory is target, self._op)
        self._machine.spend(size // 2)
        target.copy_from(source, start, start, size)
        for offset, values in entry.attached.items():
            if start <= offset < start + size:
                target.write(offset, _POINTER, _POINTER_BYTES, values[is_to_device])

    def _acquire(self, item: Item, *, counts: bool) -> _Entry | None:
        entry, flags = self._entry(item.begin, item.size), item.flags
        if entry:
            entry.references += counts
            is_new = not counts and entry.references == 1
        elif Flag.PRESENT in flags:
            raise undefined(Key.NOT_MAPPED)
        elif is_new := item.size > 0:
            machine, (host, start) = self._machine, item.begin
            copy = machine.allocation(host.size, "the device", machine.garbage, host.alignment)
            self._entries.append(entry := _Entry(host, range(start, start + item.size), copy))
        if entry and Flag.TO in flags and (is_new or Flag.ALWAYS in flags):
            self._move(entry, item, is_to_device=True)
        return entry

    def enter(self, items: Sequence[Item]) -> list[Any]:
        """Map the items in order, and return what the base of each is on the device."""
        old = list(self._entries)
        bases = [item.base if item.flags & _NO_DATA else self._enter(item) for item in items]
        for item in (item for item in items if Flag.ATTACH in item.flags):
            holder, data = self._entry(item.base, item.size), self._entry(item.begin, 0)
            if holder and data and (Flag.ALWAYS in item.flags or not {holder, data} <= {*old}):
                self._move(holder, item._replace(begin=item.base), is_to_device=True)
                self._attach(holder, item.base, data)
        return bases

    def _attach(self, holder: _Entry, place: Pointer, data: _Entry) -> None:
        """Make the device's copy of the pointer at `place` point into the copy of its data."""
        pointer = self._machine.load(place, _POINTER, self._op)
        if not isinstance(pointer, Pointer) or pointer.allocation is not data.host:
            raise unsupported(_ELSEWHERE)
        on_device = Pointer(data.copy, pointer.offset)
        holder.attached[place.offset] = (pointer, on_device)
        holder.copy.write(place.offset, _POINTER, _POINTER_BYTES, on_device)

    def _enter(self, item: Item) -> Any:
        counts, base, holder = not item.flags & Flag.MEMBER, item.base, None
        if Flag.POINTEE in item.flags:
            holder = self._acquire(Item(base, base, _POINTER_BYTES, Flag(0)), counts=counts)
            base, counts = self._machine.load(base, _POINTER, self._op), True
        entry = self._acquire(item, counts=counts)
        if entry and holder:
            self._attach(holder, item.base, entry)
        if entry and isinstance(base, Pointer) and base.allocation is entry.host:
            return Pointer(entry.copy, base.offset)
        if entry and item.flags & (Flag.PARAMETER | Flag.RETURNED):
            raise unsupported(_ELSEWHERE)
        return base

    def leave(self, items: Sequence[Item]) -> None:
        """Unmap the items, last first. A copy is freed only when all have been seen to."""
        unused = []
        for item in (item for item in reversed(items) if not item.flags & _NO_DATA):
            if (entry := self._present(item)) is None:
                continue
            is_last = entry.references <= 1 or Flag.DELETE in item.flags
            if Flag.FROM in item.flags and (is_last or Flag.ALWAYS in item.flags):
                self._move(entry, item, is_to_device=False)
            if Flag.POINTEE in item.flags or not item.flags & Flag.MEMBER:
                entry.references = 0 if is_last else entry.references - 1
                unused += [entry] if is_last else []
        for entry in dict.fromkeys(unused):
            self._entries.remove(entry)
            entry.copy.dead = Key.USE_AFTER_UNMAP

    def update(self, items: Sequence[Item]) -> None:
        for item in (item for item in items if not item.flags & _NO_DATA):
            entry = self._present(item)
            for flag in (Flag.TO, Flag.FROM):
                if entry and flag in item.flags:
                    self._move(entry, item, is_to_device=flag is Flag.TO)

    def _present(self, item: Item) -> _Entry | None:
        entry = self._entry(item.begin, item.size)
        if entry is None and Flag.PRESENT in item.flags:
            raise undefined(Key.NOT_MAPPED)
        return entry
