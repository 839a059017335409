"""The model of `_FortranAAssign`. All other calls of Flang's runtime are stubbed."""

from __future__ import annotations

from math import prod
from typing import Any, NamedTuple

from scopecheck.engine.memory.allocations import NULL
from scopecheck.engine.stops import unsupported
from scopecheck.engine.threads.runtime.caller import I8, I64, POINTER, Caller, Calls, moved

CALLS = Calls()
# The layout of ISO_Fortran_binding.h.
_ELEMENT_SIZE, _RANK, _EXTRA, _DIMENSIONS = 8, 20, 23, 24
_DIMENSION_BYTES, _EXTENT, _STRIDE = 24, 8, 16


class _Array(NamedTuple):
    data: Any
    element_size: int
    extents: list[int]


def _array(c: Caller, descriptor: Any) -> _Array:
    data = c.read(descriptor, POINTER)
    size = c.number(c.read(descriptor, I64, _ELEMENT_SIZE), I64)
    rank, extra = (c.number(c.read(descriptor, I8, at), I8) for at in (_RANK, _EXTRA))
    extents: list[int] = []
    for axis in range(rank if data != NULL else 0):
        start = _DIMENSIONS + axis * _DIMENSION_BYTES
        extent, stride = (
            c.number(c.read(descriptor, I64, start + at), I64) for at in (_EXTENT, _STRIDE)
        )
        extra |= extent > 1 and stride != size * prod(extents)
        extents.append(extent)
    if extra:
        raise unsupported("assignments of derived types, and of arrays with gaps")
    return _Array(data, size, extents)


@CALLS.plain("_FortranAAssign")
def _(c: Caller, to: Any, source: Any, *place: Any) -> None:
    target, given = _array(c, to), _array(c, source)
    if (
        target.data == NULL
        or target.element_size != given.element_size
        or given.extents not in ([], target.extents)
    ):
        raise unsupported("assignments that allocate, pad or cut")
    size, writes = given.element_size * prod(given.extents), target.data != given.data
    for at in range(0, target.element_size * prod(target.extents), size or 1):
        read, start = c.machine.access(given.data, size, False, c.op)
        written, offset = c.machine.access(moved(target.data, at), size, writes, c.op)
        written.copy_from(read, start, offset, size)
        c.machine.spend(size)
