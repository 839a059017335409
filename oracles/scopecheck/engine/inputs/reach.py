"""What a declared function does to memory, in the calls that let it use what it can reach.

It can reach its pointer and memref arguments, the pointers stored there, and the public globals.
What it reads is logged, and it writes everything but pointers.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import Any

from scopecheck.engine.inputs import stubs
from scopecheck.engine.inputs.externals import scalars_in
from scopecheck.engine.inputs.stubs import Reach
from scopecheck.engine.machine import Machine
from scopecheck.engine.memory.allocations import BYTE, Allocation, Pointer
from scopecheck.engine.memory.memrefs import Elements, view_of
from scopecheck.engine.observing import pointers_in, whose
from scopecheck.engine.runs import Fact
from scopecheck.engine.values.arrays import points
from scopecheck.engine.values.elementwise import lift
from scopecheck.ir import Op
from scopecheck.ir.floats import round_float
from scopecheck.ir.symbols import argument_contracts, symbol_name
from scopecheck.ir.types import Sort, parse_type

_WORD_BYTES = 4
"""Memory of no known type is written as small numbers of this size."""


class Visit:
    """One call of a declared function, at the op `site`."""

    def __init__(self, machine: Machine, function: Op, site: Op) -> None:
        self._machine, self._site, self._name = machine, site, symbol_name(function)
        self._contracts, self._visited = argument_contracts(function), set[Allocation]()
        self._salt = stubs.salt(self._name, machine.input_number)

    def use(self, types: Sequence[str], arguments: Sequence[Any]) -> None:
        machine = self._machine
        machine.facts.add(Fact.MADE_UP_VALUES)
        starts = stubs.starts_of(types, len(self._site.operands))
        for at, (type, value) in enumerate(zip(types, arguments, strict=True)):
            contract = self._contracts.get(starts[at])
            if contract and (contract.is_write_only or contract.copied_type):
                continue
            writes = not (contract and contract.is_read_only)
            if parse_type(type).sort is Sort.MEMREF:
                self._memref(f"argument {at}", type, value, writes=writes)
            elif isinstance(value, Pointer):
                self._bytes(f"argument {at}", value, writes=writes)
        for memory, owner in machine.owners.items():
            if isinstance(owner, str) and not memory.locked:
                self._visited.discard(memory)
                self._bytes(f"@{owner}", Pointer(memory, 0), writes=True)

    def _log(self, what: str, pointer: Pointer, values: Sequence[Any]) -> None:
        reader = f"@{self._name}, in {what},"
        self._machine.shown.setdefault(reader, []).append(
            (reader, whose(self._machine, pointer), *values)
        )

    def _memref(self, what: str, type: str, memref: Any, *, writes: bool) -> None:
        machine, view = self._machine, view_of(self._machine, memref)
        elements, memory = Elements(machine, self._site, type), view.aligned.allocation
        if not prod(view.sizes):
            return
        cells = elements.contents(memref).cells
        self._log(what, elements.address(memref, ()), [*view.sizes, *scalars_in(list(cells))])
        scalar = elements.type
        if not (writes and self._may_write(memory) and stubs.is_logged(scalar.text)):
            return

        def following(old: float) -> float:
            return (
                round_float(old + 1, scalar)
                if isinstance(old, float)
                else (old + 1) % (1 << scalar.width)
            )

        for index, (point, old) in enumerate(zip(points(view.sizes), cells, strict=True)):
            fresh = stubs.result(scalar, (self._salt + index) % stubs.SALTS)
            elements.store(
                memref, point, lift(following, old) if machine.reach is Reach.UPDATES else fresh
            )

    def _may_write(self, memory: Allocation | None) -> bool:
        return self._machine.reach is not Reach.READS and memory is not None and not memory.locked

    def _bytes(self, what: str, pointer: Pointer, *, writes: bool) -> None:
        machine, (memory, start) = self._machine, pointer
        if memory is None or memory.dead or memory in self._visited or not 0 <= start < memory.size:
            self._log(what, pointer, ())
            return
        self._visited.add(memory)
        writes, offsets = writes and self._may_write(memory), range(start, memory.size)
        machine.spend(len(offsets))
        machine.access(pointer, len(offsets), writes, self._site)
        held = list(map(memory.byte, offsets))
        self._log(what, pointer, held)
        for offset, old in zip(offsets, held, strict=True) if writes else ():
            cell, is_lowest = memory.cells.get(offset), (offset - start) % _WORD_BYTES == 0
            if cell and cell.type.sort is Sort.POINTER:
                continue
            if machine.reach is Reach.OVERWRITES:
                memory.write(offset, BYTE, 1, self._salt if is_lowest else 0)
            elif is_lowest:
                memory.write(offset, BYTE, 1, lift(lambda byte: (byte + 1) % 256, old))
        for offset, further in pointers_in(memory):
            if offset >= start:
                self._bytes(
                    f"what byte {offset - start} of {what} points to", further, writes=writes
                )
