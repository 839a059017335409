"""The calls of libomptarget, for one device with memory of its own.

The host's module has no kernels, only the fallback functions that run where a launch fails. So a
launch maps its data and then says that it failed, and `LAUNCH` runs the fallback on the copies.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import Any

from scopecheck.engine import calls
from scopecheck.engine.memory.allocations import NULL, Pointer
from scopecheck.engine.memory.device_data import DeviceData, Flag, Item
from scopecheck.engine.stops import unsupported
from scopecheck.engine.threads import teams
from scopecheck.engine.threads.runtime.caller import I32, I64, POINTER, Caller, Calls, moved
from scopecheck.ir.symbols import signature

CALLS = Calls()
LAUNCH = "__scopecheck_launch"
"""The function that stands in for a call of a fallback. It gets the fallback, and its arguments."""
_WORD = 8
_KNOWN_FLAGS = sum(Flag) | Flag.MEMBER
_COUNT_OFFSET = 4
_ARRAY_OFFSETS = (8, 16, 24, 32, 48)
"""Where a launch's record has the arrays of bases, beginnings, sizes, map types and mappers."""


def _item(c: Caller, base: Any, begin: Any, size: Any, type: Any) -> Item:
    if (flags := c.machine.decide(type)) & ~int(_KNOWN_FLAGS):
        raise unsupported(f"the map type {flags:#x}")
    return Item(base, begin, c.number(size, I64), Flag(flags))


def _listed(c: Caller, count: Any, *arrays: Any) -> Iterator[list[Item]]:
    """Yield the items of each entry of the arrays: its own, or those that its mapper gives."""
    *columns, mappers = arrays
    for at in range(0, _WORD * c.number(count), _WORD):
        fields = [
            c.read(one, t, at) for one, t in zip(columns, (POINTER, POINTER, I64, I64), strict=True)
        ]
        mapper, item = NULL if mappers == NULL else c.read(mappers, POINTER, at), _item(c, *fields)
        if mapper == NULL:
            yield [item]
            continue
        handle = Pointer(c.machine.allocation(0, "a mapper's handle", c.machine.garbage, 1), 0)
        parts = c.machine.runtime["mapper", handle] = list[Item]()
        c.call(mapper, handle, *fields, NULL)
        # Only the entry itself says whether its base is passed on.
        passing = Flag.PARAMETER | Flag.RETURNED
        begin = parts[0].begin if parts else item.begin
        own = Item(item.base, begin, 0, item.flags & passing | Flag.MEMBER)
        yield [*(part._replace(flags=part.flags & ~passing) for part in parts), own]


def _components(c: Caller, handle: Any) -> list[Item]:
    if ("mapper", handle) not in c.machine.runtime:
        raise unsupported("a mapper that the runtime has not called")
    parts: list[Item] = c.machine.runtime["mapper", handle]
    return parts


CALLS.plain("__tgt_mapper_num_components")(lambda c, handle: len(_components(c, handle)))


@CALLS.plain("__tgt_push_mapper_component")
def _(c: Caller, handle: Any, base: Any, begin: Any, size: Any, type: Any, name: Any) -> None:
    _components(c, handle).append(_item(c, base, begin, size, type))


def _of_a_data_call(c: Caller, *arguments: Any) -> list[list[Item]]:
    _, _, count, *arrays, _, mappers = arguments
    return list(_listed(c, count, *arrays, mappers))


def _flat(entries: list[list[Item]]) -> list[Item]:
    return [item for items in entries for item in items]


@CALLS.plain("__tgt_target_data_begin_mapper")
def _(c: Caller, *arguments: Any) -> None:
    entries, bases = _of_a_data_call(c, *arguments), arguments[3]
    entered = iter(DeviceData(c.machine, c.op).enter(_flat(entries)))
    for at, items in enumerate(entries):
        *_, on_device = islice(entered, len(items))
        if Flag.RETURNED in items[-1].flags:
            c.write(bases, POINTER, on_device, _WORD * at)


@CALLS.plain("__tgt_target_data_end_mapper")
def _(c: Caller, *arguments: Any) -> None:
    DeviceData(c.machine, c.op).leave(_flat(_of_a_data_call(c, *arguments)))


@CALLS.plain("__tgt_target_data_update_mapper")
def _(c: Caller, *arguments: Any) -> None:
    DeviceData(c.machine, c.op).update(_flat(_of_a_data_call(c, *arguments)))


@CALLS.plain("omp_target_alloc")
def _(c: Caller, size: Any, device: Any) -> Pointer:
    return calls.allocate(c.machine, c.number(size, I64), c.op, c.machine.garbage)


@CALLS.plain("omp_target_free")
def _(c: Caller, memory: Any, device: Any) -> None:
    calls.free(c.machine, memory, c.op)


@CALLS.plain("__tgt_target_kernel")
def _(c: Caller, location: Any, device: Any, count: Any, limit: Any, id: Any, record: Any) -> int:
    arrays = (c.read(record, POINTER, offset) for offset in _ARRAY_OFFSETS)
    items = _flat(list(_listed(c, c.read(record, I32, _COUNT_OFFSET), *arrays)))
    bases = zip(items, DeviceData(c.machine, c.op).enter(items), strict=True)
    passed = [(item, base) for item, base in bases if Flag.PARAMETER in item.flags]
    c.machine.runtime["launch of", c.machine.thread] = items, passed
    return 1


def _by_value(c: Caller, literal: Any, variable: Any) -> Pointer:
    """Return a new variable for a number that the device gets in place of a pointer.

    A narrow number leaves the rest of such a pointer undefined, and is then read from the host.
    """
    copy = c.machine.push(_WORD, c.op, c.machine.garbage)
    assert copy.allocation is not None
    if isinstance(literal, Pointer):
        c.write(copy, I64, literal.offset)
    else:
        source, start = moved(variable, 0)
        assert source is not None
        copy.allocation.copy_from(source, start, 0, min(_WORD, source.size - start))
    return copy


@CALLS.plain(LAUNCH)
def _(c: Caller, fallback: Any, *arguments: Any) -> None:
    machine, thread = c.machine, c.machine.thread
    items, passed = machine.runtime.pop(("launch of", thread), ((), ()))
    # The values that the host evaluates for the region come before its variables.
    first, mark = len(arguments) - len(passed), len(thread.stack)
    if first < 0 or len(signature(calls.function_at(fallback))[0]) != len(arguments):
        raise unsupported("a kernel that gets more arguments than its fallback")
    given = list(arguments[:first])
    for (item, base), variable in zip(passed, arguments[first:], strict=True):
        is_number = Flag.LITERAL in item.flags and not getattr(base, "allocation", None)
        given.append(_by_value(c, base, variable) if is_number else base)
    c.call(fallback, *given)
    if not thread.depth:
        teams.wait_for(machine, teams.context_of(machine).team.tasks)
    machine.pop_stack(mark)
    DeviceData(machine, c.op).leave(items)
