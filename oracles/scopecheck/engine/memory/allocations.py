"""Byte-addressed memory in which every pointer knows its allocation."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from scopecheck.engine.runs import Poison, Scalar, Undef
from scopecheck.engine.stops import misused_heap, too_large, undefined, unsupported
from scopecheck.engine.values.bits import GARBAGE, from_bits, to_bits
from scopecheck.ir import Op
from scopecheck.ir.types import Sort, Type, parse_type, strides_of
from scopecheck.symptoms import Key

MAX_ALLOCATION_BYTES = 1 << 24
UNWRITTEN_LLVM = Undef(GARBAGE & 0xFF)
OTHER_GARBAGE = Undef(~GARBAGE & 0xFF)
"""What every other call finds in unwritten memory, since the usual bits may happen to be right."""
ZEROED = Undef(0, mask=0)
UNWRITTEN_MEMREF = Poison(Key.UNWRITTEN_MEMORY.text())
PIECED_TOGETHER = Undef(None)
"""The value of a pointer loaded from bytes that were not stored as one whole pointer."""
DEAD = Poison(Key.DEAD_MEMORY.text())
ANY_ALIGNMENT = 1 << 32
"""The alignment of memory that the runtime lays out, so large that any access is aligned."""
_FIRST_PAGE = 4096
BYTE = parse_type("i8")


class Cell:
    """One scalar stored in an allocation. Each byte that it still covers refers to this object."""

    __slots__ = ("is_whole", "offset", "type", "value")

    def __init__(self, type: Type, value: Any, offset: int, is_whole: bool = True) -> None:
        self.type, self.value, self.offset = type, value, offset
        self.is_whole = is_whole
        """Whether none of the scalar's bytes has been overwritten."""


class Allocation:
    __slots__ = (
        *("alignment", "background", "cells", "dead", "heap", "history", "is_big_endian"),
        *("lifetime", "locked", "may_be_shared", "origin", "owner", "size", "space"),
    )

    def __init__(
        self,
        size: int,
        origin: Op | str,
        background: bytes | Undef | Poison,
        alignment: int,
        is_big_endian: bool,
    ) -> None:
        if size < 0:
            raise too_large("allocations of a negative size")
        if size > MAX_ALLOCATION_BYTES:
            raise too_large(f"allocations above {MAX_ALLOCATION_BYTES} bytes")
        self.size, self.origin, self.is_big_endian = size, origin, is_big_endian
        self.alignment = alignment
        """The alignment in bytes that the allocation's address is guaranteed to have."""
        self.cells: dict[int, Cell] = {}
        self.background = background
        """The initial contents: either a string of bytes, or one value that every byte has."""
        self.dead: Key | None = None
        """The error that any access gives, such as use after free, or None while it is live."""
        self.locked: Key | None = None
        """None while the memory is writable. Otherwise the error that a write to it gives."""
        self.lifetime = False
        """Whether lifetime markers apply to it, so that it may share an address with another."""
        self.may_be_shared = False
        """Whether it is a copy, or the source of one, that a pass may turn into an alias."""
        self.heap = False
        self.history: Any = None
        self.owner: tuple[int, ...] = ()
        self.space = 0
        """The GPU address space that the memory lies in."""

    def byte(self, offset: int) -> Scalar:
        cell = self.cells.get(offset)
        if cell is None:
            background = self.background
            if isinstance(background, bytes):
                return background[offset]
            return 0 if background is ZEROED else background
        shift = self._shift(offset - cell.offset, (cell.type.width + 7) >> 3)
        if type(cell.value) is int and shift + 8 <= cell.type.width:
            return cell.value >> shift & 0xFF
        if cell.type.sort is Sort.POINTER:
            return _pointer_byte(cell, shift)
        bits = to_bits(cell.value, cell.type)
        if isinstance(bits, Poison):
            return bits
        sample, mask = (bits.sample, bits.mask) if isinstance(bits, Undef) else (bits, 0)
        mask = (mask | -1 << cell.type.width) >> shift & 0xFF
        return Undef(sample >> shift & 0xFF, mask) if mask else sample >> shift & 0xFF

    def _shift(self, index: int, size: int) -> int:
        """Return the bit position of byte `index` within a scalar of `size` bytes."""
        return 8 * (size - 1 - index if self.is_big_endian else index)

    def read(self, offset: int, type: Type, size: int) -> Any:
        cells = self.cells
        cell = cells.get(offset)
        if (
            cell
            and cell.is_whole
            and cell.offset == offset
            and (cell.type is type or _both_pointers(cell.type, type))
        ):
            return cell.value
        sample = mask = 0
        for index in range(size):
            byte = self.byte(offset + index)
            if isinstance(byte, Poison):
                return byte
            if isinstance(byte, Undef):
                mask |= (byte.mask & 0xFF) << self._shift(index, size)
                byte = byte.sample
            sample |= int(byte) << self._shift(index, size)
        if type.sort is Sort.POINTER:
            if mask and any(map(_holds_an_address, map(cells.get, range(offset, offset + size)))):
                return PIECED_TOGETHER
            return Undef(None) if mask else Pointer(None, sample)
        return from_bits(Undef(sample, mask), type)

    def write(self, offset: int, type: Type, size: int, value: Any) -> None:
        cells = self.cells
        cell = cells.get(offset)
        if cell and cell.is_whole and cell.offset == offset and cell.type is type:
            cell.value = value
            return
        cell = Cell(type, value, offset)
        for place in range(offset, offset + size):
            if place in cells:
                cells[place].is_whole = False
            cells[place] = cell

    def copy_from(self, source: Allocation, start: int, offset: int, size: int) -> None:
        moved: dict[Cell, Cell] = {}
        copies = {}
        for index in range(size):
            cell = source.cells.get(start + index)
            if cell is None:
                copies[offset + index] = Cell(BYTE, source.byte(start + index), offset + index)
                continue
            if cell not in moved:
                fits = start <= cell.offset <= start + size - ((cell.type.width + 7) >> 3)
                at = cell.offset - start + offset
                moved[cell] = Cell(cell.type, cell.value, at, cell.is_whole and fits)
            copies[offset + index] = moved[cell]
        for cell in filter(None, map(self.cells.get, copies)):
            cell.is_whole = False
        self.cells.update(copies)


class Pointer(NamedTuple):
    allocation: Allocation | None
    offset: int


NULL = Pointer(None, 0)


def _both_pointers(first: Type, second: Type) -> bool:
    return first.sort is second.sort is Sort.POINTER and second.width <= first.width


def _holds_an_address(cell: Cell | None) -> bool:
    """Whether a cell may hold bytes of a pointer, which look undefined once copied as integers."""
    return cell is not None and (type(cell.value) is Pointer or cell.type.sort is not Sort.POINTER)


def _pointer_byte(cell: Cell, shift: int) -> Scalar:
    """Return one byte of a stored pointer. It is undefined if the pointer has an allocation."""
    if isinstance(cell.value, Pointer) and cell.value.allocation is None:
        return cell.value.offset >> shift & 0xFF
    return cell.value if isinstance(cell.value, Poison) else UNWRITTEN_LLVM


def resolve(pointer: Any, size: int) -> tuple[Allocation, int]:
    """Return the allocation and offset of an access of `size` bytes, or stop if it is invalid."""
    if type(pointer) is not Pointer:
        if pointer is PIECED_TOGETHER:
            raise unsupported("pointers that are put together from parts")
        raise undefined(Key.UNDEFINED_POINTER)
    allocation, offset = pointer
    if allocation is None:
        if not 0 <= offset < _FIRST_PAGE:
            raise unsupported("addresses as numbers")
        raise undefined(Key.NULL_POINTER)
    if allocation.dead:
        raise (misused_heap if allocation.heap else undefined)(allocation.dead)
    if offset < 0 or offset + size > allocation.size:
        raise undefined(Key.OUT_OF_BOUNDS)
    return allocation, offset


def holds(pointer: Any, type: Type, size: int, value: Any) -> bool:
    """Whether the memory at `pointer` already contains `value`, bit for bit."""
    allocation, offset = resolve(pointer, size)
    if (
        offset not in allocation.cells
        and allocation.background in (UNWRITTEN_LLVM, OTHER_GARBAGE)
        and not isinstance(value, Undef)
    ):
        return False
    held = allocation.read(offset, type, size)
    if type.sort is Sort.FLOAT:
        held, value = to_bits(held, type), to_bits(value, type)
    return bool(held == value)


def descriptor(pointer: Pointer, shape: Sequence[int]) -> tuple[Any, ...]:
    """Return the descriptor tuple of a memref at `pointer` with the identity layout."""
    if not shape:
        return (pointer, pointer, 0)
    return (pointer, pointer, 0, tuple(shape), strides_of(shape))


def is_aligned(pointer: Pointer, alignment: int) -> bool:
    """Whether the pointer has this alignment, wherever its allocation may be placed."""
    allocation, offset = pointer
    return not offset % alignment and (allocation is None or allocation.alignment >= alignment)


def require_alignment(pointer: Any, alignment: int) -> None:
    if alignment and isinstance(pointer, Pointer) and not is_aligned(pointer, alignment):
        raise undefined(Key.MISALIGNED)
