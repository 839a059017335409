"""What a schedule knows of the op that it is transforming, and of the loops it has made."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from scopecheck.dialects.linalg import indexing_maps
from scopecheck.ir import Op, Value, attributes
from scopecheck.ir.types import DYNAMIC, parse_type
from scopefuzz.generate.schedule.writer import Writer

_TILED_BY_RESULT = ("linalg.softmax", "linalg.pack", "linalg.unpack", "tensor.pad")


class Axis(NamedTuple):
    """One dimension of an op's iteration space."""

    size: int
    """The most iterations that it has at run time."""
    is_static: bool
    reduces: bool
    is_plain: bool = True
    """Whether it is only ever a whole subscript, unlike the spatial ones of a convolution."""

    def tiled(self, size: int) -> Axis:
        is_even = self.is_static and (self.size % (size or 1) == 0 or size >= self.size)
        is_static = is_even or size == 1
        return self._replace(size=min(size, self.size), is_static=is_static) if size else self


class Loop(NamedTuple):
    """An `scf.for` that tiling has made around the op."""

    handle: Value
    over: Axis
    step: int


@dataclass(frozen=True)
class Subject:
    handle: Value
    origin: Op
    """The op of the payload that this one was made from."""
    name: str
    axes: tuple[Axis, ...]
    loops: tuple[Loop, ...] = ()
    is_untouched: bool = True
    """Whether the op is still where the payload has it, with the same operands."""
    is_on_buffers: bool = False

    @classmethod
    def of(cls, w: Writer, op: Op, *, is_marked: bool = False) -> Subject:
        return cls(w.find(op, is_marked=is_marked), op, op.name, tuple(_axes(w, op)))

    def then(self, handle: Value, axes: Sequence[Axis] | None = None, name: str = "") -> Subject:
        """Return the op that a transform has made of this one."""
        axes = self.axes if axes is None else tuple(axes)
        return replace(self, handle=handle, axes=axes, name=name or self.name, is_untouched=False)

    @property
    def is_structured(self) -> bool:
        return self.origin.opdef.is_structured

    @property
    def is_plain(self) -> bool:
        return self.is_structured and all(axis.is_plain for axis in self.axes)

    @property
    def is_static(self) -> bool:
        return all(axis.is_static for axis in self.axes)

    @property
    def reductions(self) -> list[int]:
        return [at for at, axis in enumerate(self.axes) if axis.reduces]

    @property
    def body(self) -> list[str]:
        return [op.name for op in self.origin.walk()[1:]]

    @property
    def may_run_further(self) -> bool:
        """Whether further iterations, on zeros and with results that are dropped, are defined."""
        return {"arith.divsi", "arith.divui", "tensor.extract"}.isdisjoint(self.body)

    @property
    def ignores_zeros(self) -> bool:
        """Whether further terms, of inputs that are zero, leave the op's reductions as they are."""
        name = self.origin.name
        is_sum = name.endswith(("matmul", "matvec", "vecmat", "dot", "mmt4d", "contract"))
        return is_sum and "quantized" not in name


class Rule(NamedTuple):
    """A transform of a subject. It returns the op to go on with, or None if there is none."""

    apply: Callable[[Writer, Subject], Subject | None]
    weight: int
    feature: str
    applies: Callable[[Subject], object]


def can_be_tiled(op: Op) -> bool:
    return op.opdef.is_structured or op.name in _TILED_BY_RESULT


def axes_of(w: Writer, tensor: Value) -> list[Axis]:
    stated = parse_type(tensor.type).shape
    pairs = zip(w.g.shapes.get(tensor, stated), stated, strict=True)
    return [Axis(size, known != DYNAMIC, False) for size, known in pairs]


def _axes(w: Writer, op: Op) -> list[Axis]:
    if op.name in _TILED_BY_RESULT:
        axes = axes_of(w, op.result)
        summed = attributes.integer(op.get("dimension", "-1"))
        count = len(parse_type(op.operands[0].type).shape) if op.name == "linalg.pack" else None
        return [axis._replace(reduces=at == summed) for at, axis in enumerate(axes[:count])]
    maps, found = indexing_maps(w.payload, op), dict[int | None, Axis]()
    for map, operand in zip(maps, op.operands, strict=True):
        for loop, axis in zip(map.plain, axes_of(w, operand), strict=True):
            found.setdefault(loop, axis)  # The first operand that has a loop gives its bound.
    sums = [f for m in maps for f, loop in zip(m.results, m.plain, strict=True) if loop is None]
    loops = range(maps[0].input_count)
    return [
        found[loop]._replace(
            reduces=loop not in maps[-1].plain,
            is_plain=not any(result([n == loop for n in loops]) for result in sums),
        )
        for loop in loops
    ]
