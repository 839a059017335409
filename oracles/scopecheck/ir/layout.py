"""The sizes, alignments and field offsets of types in memory."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from math import prod

from scopecheck.ir.model import Module
from scopecheck.ir.types import INDEX_WIDTH, Sort, Type, descriptor_type

_DEFAULT_WIDE_ALIGNMENT = 4
"""MLIR's default alignment, in bytes, of integers of 64 bits and more.

No 64-bit host agrees with it.
"""


@dataclass(frozen=True, slots=True, eq=False)
class DataLayout:
    """The data layout that a module states for its target.

    Alignments are in bytes, by bit width.
    """

    integer_alignments: Mapping[int, int] = field(default_factory=dict)
    float_alignments: Mapping[int, int] = field(default_factory=dict)
    pointer_widths: Mapping[int, int] = field(default_factory=dict)
    """The width of a pointer in bits, by address space."""
    index_width: int = INDEX_WIDTH
    is_big_endian: bool = False
    alloca_space: int = 0
    is_ambiguous: bool = False
    """Whether MLIR's passes and the translation to LLVM IR would read different byte orders."""

    def has_full_pointers(self, space: int) -> bool:
        """Whether pointers into the address space are 64 bits wide."""
        return self.pointer_widths.get(space, self.pointer_widths.get(0, 64)) == 64

    def alignment_of(self, scalar: Type) -> int:
        natural = 1 << ((scalar.width - 1) // 8).bit_length()
        if scalar.sort is not Sort.INTEGER:
            return (
                self.float_alignments.get(scalar.width, natural)
                if scalar.sort is Sort.FLOAT
                else natural
            )
        if listed := self.integer_alignments:
            return listed[min((w for w in listed if w >= scalar.width), default=max(listed))]
        return natural if scalar.width < 64 else _DEFAULT_WIDE_ALIGNMENT


DEFAULT = DataLayout()
HOST = DataLayout({8: 1, 16: 2, 32: 4, 64: 8, 128: 16})


@dataclass(frozen=True, slots=True)
class Layout:
    """The place that a type takes in memory, in bytes.

    `size` bytes are read or written; `stride` adds the padding between array elements.
    """

    size: int
    alignment: int
    offsets: tuple[int, ...] = ()
    stride: int = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "stride", _round_up(self.size, self.alignment))


def _round_up(size: int, alignment: int) -> int:
    return -(-size // alignment) * alignment


@lru_cache(maxsize=1 << 12)
def layout_of(type: Type, rules: DataLayout = HOST) -> Layout | None:
    """Return a type's size, alignment and field offsets, or None if they are not known."""
    if type.sort is Sort.POINTER and not rules.has_full_pointers(type.space):
        return None
    if type.sort in (Sort.INTEGER, Sort.FLOAT, Sort.POINTER):
        return Layout(_round_up(type.width, 8) // 8, rules.alignment_of(type))
    if type.sort is Sort.MEMREF:
        return None if type.is_unranked else layout_of(descriptor_type(len(type.shape)), rules)
    if type.sort in (Sort.TENSOR, Sort.OTHER):
        return None
    if type.sort is Sort.VECTOR and type.shape[1:]:
        row = layout_of(type.member(0), rules)
        return row and Layout(row.stride * type.length, row.alignment)
    members = [layout for m in type.members if (layout := layout_of(m, rules))]
    if len(members) != len(type.members):
        return None
    if type.sort is Sort.VECTOR:
        size = members[0].size * type.length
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


def lies_alike(type: Type, first: DataLayout, second: DataLayout) -> bool:
    """Whether two data layouts agree on every stride and offset within `type`."""
    ours, theirs = layout_of(type, first), layout_of(type, second)
    if ours and theirs and (ours.stride, ours.offsets) != (theirs.stride, theirs.offsets):
        return False
    return all(lies_alike(member, first, second) for member in type.members)


def data_layout(module: Module) -> DataLayout:
    read = module.op.opdef.data_layout
    return read(module.op) if read else DEFAULT


def alloca_space(module: Module) -> int:
    return data_layout(module).alloca_space
