"""How types lie in memory."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from math import prod

from scopecheck.ir.model import Module
from scopecheck.ir.types import Sort, Type


@dataclass(frozen=True, slots=True)
class Layout:
    """`size` bytes are read or written; `stride` adds the padding between array elements."""

    size: int
    alignment: int
    offsets: tuple[int, ...] = ()

    @property
    def stride(self) -> int:
        return _round_up(self.size, self.alignment)


HOST_ALIGNMENT = 8
DEFAULT_ALIGNMENT = 4
"""Of i64. A module with no data layout gets this one in MLIR's passes, unlike any 64-bit host."""


def _round_up(size: int, alignment: int) -> int:
    return -(-size // alignment) * alignment


@lru_cache(maxsize=1 << 12)
def layout_of(type: Type, i64_alignment: int = HOST_ALIGNMENT) -> Layout | None:
    """None for a type whose layout is not known."""
    if type.sort in (Sort.INTEGER, Sort.FLOAT, Sort.POINTER):
        size = _round_up(type.width, 8) // 8
        natural = 1 << (size - 1).bit_length()
        return Layout(size, min(natural, i64_alignment) if type.sort is Sort.INTEGER else natural)
    if type.sort in (Sort.MEMREF, Sort.OTHER):
        return None
    members = [layout for m in type.members if (layout := layout_of(m, i64_alignment))]
    if len(members) != len(type.members):
        return None
    if type.sort is Sort.VECTOR:
        size = members[0].size * type.shape[0]
        whole_bytes = type.element.width == 8 * members[0].stride
        return Layout(size, 1 << (size - 1).bit_length()) if whole_bytes else None
    if type.sort is Sort.ARRAY:
        return Layout(members[0].stride * prod(type.shape), members[0].alignment)
    offsets, size = [], 0
    for member in members:
        offsets.append(size if type.packed else _round_up(size, member.alignment))
        size = offsets[-1] + member.stride
    alignment = 1 if type.packed else max((member.alignment for member in members), default=1)
    return Layout(_round_up(size, alignment), alignment, tuple(offsets))


def lies_alike_everywhere(type: Type) -> bool:
    """Whether MLIR's default layout and a 64-bit host's agree on every offset within `type`."""
    host, default = layout_of(type), layout_of(type, DEFAULT_ALIGNMENT)
    if host and default and (host.stride, host.offsets) != (default.stride, default.offsets):
        return False
    return all(map(lies_alike_everywhere, type.members))


@dataclass(frozen=True, slots=True)
class DataLayout:
    """What a module says about the machine that it is for."""

    i64_alignment: int = DEFAULT_ALIGNMENT
    alloca_space: int = 0


def data_layout(module: Module) -> DataLayout:
    read = module.op.opdef.data_layout
    return read(module.op) if read else DataLayout()


def alloca_space(module: Module) -> int:
    return data_layout(module).alloca_space
