"""Access to the elements of a memref, which the interpreter holds as its LLVM descriptor."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from operator import mul
from typing import Any, NamedTuple

from scopecheck.engine.machine import Env, Machine, Meaning, Step
from scopecheck.engine.memory.allocations import Pointer, require_alignment
from scopecheck.engine.reading import integer_in
from scopecheck.engine.stops import undefined, unsupported
from scopecheck.engine.values.arrays import Tensor, points
from scopecheck.ir import Op
from scopecheck.ir.types import INDEX_WIDTH, Sort, Type, parse_type, shaped
from scopecheck.symptoms import Key

WORD = 1 << INDEX_WIDTH


class View(NamedTuple):
    """The fields of a memref descriptor, with the offset, sizes and strides as signed integers."""

    allocated: Pointer
    aligned: Pointer
    offset: int
    sizes: Sequence[int]
    strides: Sequence[int]

    def descriptor(self) -> tuple[Any, ...]:
        rows = [tuple(n % WORD for n in row) for row in (self.sizes, self.strides) if self.sizes]
        return (self.allocated, self.aligned, self.offset % WORD, *rows)


def view_of(machine: Machine, memref: Any) -> View:
    if type(memref) is not tuple or type(memref[1]) is not Pointer:
        raise undefined(Key.UNDEFINED_MEMREF)
    sizes, strides = (list(map(machine.signed, row)) for row in memref[3:] or ((), ()))
    return View(memref[0], memref[1], machine.signed(memref[2]), sizes, strides)


def memref_type(text: str) -> Type:
    type = parse_type(text)
    if type.sort is not Sort.MEMREF:
        raise unsupported(f"the type {text}")
    return type


class Elements:
    """The loads and stores that one op makes on memrefs of one type."""

    def __init__(self, machine: Machine, op: Op, type: str) -> None:
        self._machine, self._op = machine, op
        self.type = element = memref_type(type).element
        if element.sort is Sort.VECTOR and element.element.width == 1:
            # A mask gets a byte for each lane, where LLVM would pack them.
            self.type = parse_type(shaped("vector", element.shape, "i8"))
        self.stride = machine.layout(self.type).stride

    def address(self, memref: Any, indices: Sequence[Any], beyond: int = 0) -> Any:
        """Return a pointer to the element at `indices`, plus `beyond` unchecked elements."""
        if type(memref) is not tuple or type(base := memref[1]) is not Pointer:
            raise undefined(Key.ACCESS_TO_UNDEFINED_MEMREF)
        decide = self._machine.decide
        element = (memref[2] if type(memref[2]) is int else decide(memref[2])) + beyond
        for axis, index in enumerate(indices):
            size, stride = memref[3][axis], memref[4][axis]
            if not type(index) is type(size) is type(stride) is int:
                index, size, stride = decide(index), decide(size), decide(stride)
            if not 0 <= index < size:
                raise undefined(Key.OUT_OF_BOUNDS)
            element += index * stride
        element = (element + WORD // 2) % WORD - WORD // 2
        return Pointer(base.allocation, base.offset + element * self.stride) if element else base

    def require_alignment(self, memref: Any, indices: Sequence[int], beyond: int = 0) -> None:
        """Stop unless an element, which need not exist, has the alignment that the op states."""
        if alignment := integer_in(self._op, "alignment", 0):
            beyond += sum(map(mul, indices, view_of(self._machine, memref).strides))
            require_alignment(self.address(memref, (), beyond), alignment)

    def load(self, memref: Any, indices: Sequence[Any], beyond: int = 0) -> Any:
        return self._machine.load(self.address(memref, indices, beyond), self.type, self._op)

    def store(self, memref: Any, indices: Sequence[Any], value: Any, beyond: int = 0) -> None:
        self._machine.store(self.address(memref, indices, beyond), self.type, value, self._op)

    def contents(self, memref: Any) -> Tensor:
        sizes = view_of(self._machine, memref).sizes
        self._machine.spend(prod(sizes))
        return Tensor.of(sizes, lambda point: self.load(memref, point))

    def fill(self, memref: Any, contents: Tensor) -> None:
        if tuple(view_of(self._machine, memref).sizes) != contents.shape:
            raise undefined(Key.COPY_SHAPES_DIFFER)
        for point, cell in zip(points(contents.shape), contents.cells, strict=True):
            self.store(memref, point, cell)


def with_alignment(access: Meaning) -> Meaning:
    """Wrap the meaning of a load or a store of a memref, so that it checks a stated alignment."""

    def prepare(machine: Machine, op: Op) -> Step:
        plain, (memref, *indices) = access(machine, op), op.operands[not op.results :]
        if not op.has("alignment"):
            return plain
        elements = Elements(machine, op, memref.type)

        def step(env: Env) -> None:
            elements.require_alignment(env[memref], [machine.signed(env[at]) for at in indices])
            plain(env)

        return step

    return prepare
