"""Passes tensors and buffers to native code, and reads what it gives back, as NumPy arrays.

A function is called as MLIR's lowering defines it, with each memref as its descriptor's fields.
That needs no wrapper, so it also serves for a pass's output that is already in the llvm dialect.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import ml_dtypes
import numpy

from scopecheck.engine.inputs.arguments import Argument, Buffer, bytes_of, number_in
from scopecheck.engine.inputs.call import Call
from scopecheck.engine.native.transport import unpacked
from scopecheck.engine.runs import Array, name_of
from scopecheck.engine.values.arrays import Tensor, flat, nested
from scopecheck.ir.floats import epsilon, round_float, small_type
from scopecheck.ir.layout import layout_of
from scopecheck.ir.types import Sort, Type, parse_type, scalars

_BYTE = parse_type("i8")
_SMALL_INTEGER = 127
_ORDINARY_FLOAT = 2.0**20
_PERIOD = 509


def _dtype(scalar: Type) -> Any:
    if scalar.sort is Sort.INTEGER:
        return numpy.dtype(f"i{len(bytes_of(0, scalar))}")
    if scalar.width <= 8:
        return numpy.dtype(small_type(scalar.text))
    return numpy.dtype(ml_dtypes.bfloat16 if scalar.text == "bf16" else f"f{scalar.width // 8}")


def _numbers(data: bytes, scalar: Type) -> Any:
    """Return packed scalars as doubles, or as signed integers without their padding bits."""
    held = numpy.frombuffer(data, _dtype(scalar))
    if scalar.sort is Sort.FLOAT:
        with numpy.errstate(invalid="ignore"):
            return held.astype(float)
    return held.astype(numpy.int64) << (64 - scalar.width) >> (64 - scalar.width)


def _scalar_in(text: str) -> Type:
    type = parse_type(text)
    is_shaped = type.sort in (Sort.MEMREF, Sort.TENSOR, Sort.VECTOR)
    return number_in(type.element if is_shaped else type) or _BYTE


def can_pass(text: str) -> bool:
    """Whether values of the type can be given to native code and read back from it."""
    type = parse_type(text)
    element = type.element if type.sort in (Sort.MEMREF, Sort.TENSOR, Sort.VECTOR) else type
    scalar = number_in(element)
    is_sized = type.sort is Sort.VECTOR or layout_of(element) is not None
    return scalar is not None and scalar.width <= 64 and is_sized and not type.is_unranked


def with_buffers(call: Call) -> Call:
    """Return the call with each tensor argument as the buffer that bufferization makes of it."""

    def packed(argument: Argument, text: str) -> Argument:
        if not isinstance(argument, Tensor):
            return argument
        period, scalar = getattr(argument.cells, "period", argument.cells), _scalar_in(text)
        piece = b"".join(bytes_of(number, scalar) for number in flat(tuple(period)))
        size = len(piece) * len(argument.cells) // max(len(period), 1)
        return Buffer((piece * (size // max(len(piece), 1) + 1))[:size], argument.shape)

    return replace(call, arguments=tuple(map(packed, call.arguments, call.types)))


def size_of(call: Call) -> int:
    """Return the number of elements in the call's tensors, plus the bytes in its buffers."""
    held = (getattr(one, "cells", None) or getattr(one, "contents", ()) for one in call.arguments)
    return sum(map(len, held))


def is_tame(call: Call, *, takes_any_float: bool) -> bool:
    """Whether the call's buffers hold only numbers that are unlikely to give poison."""
    for argument, text in zip(call.arguments, call.types, strict=True):
        if isinstance(argument, Buffer):
            scalar = _scalar_in(text)
            if scalar.sort is Sort.FLOAT and takes_any_float:
                continue
            most = _ORDINARY_FLOAT if scalar.sort is Sort.FLOAT else _SMALL_INTEGER
            numbers = _numbers(argument.contents[: 8 * _PERIOD], scalar)
            if not ((-most <= numbers) & (numbers <= most)).all():
                return False
    return True


def perturbed(call: Call, ulps: float, seed: int) -> Call:
    """Return the call with each float moved up or down by some units in the last place."""
    rng = numpy.random.default_rng(seed)

    def moved(argument: Argument, text: str) -> Argument:
        scalar = _scalar_in(text)
        if scalar.sort is not Sort.FLOAT or isinstance(argument, Tensor):
            return argument
        is_buffer = isinstance(argument, Buffer)
        numbers = (
            _numbers(argument.contents, scalar) if isinstance(argument, Buffer) else flat(argument)
        )
        factors = 1 + ulps * epsilon(scalar) * rng.choice((-1, 1), len(numbers))
        if is_buffer:
            with numpy.errstate(all="ignore"):
                contents = (numbers * factors).astype(_dtype(scalar)).tobytes()
            return replace(argument, contents=contents)  # type: ignore[type-var]
        lanes = [round_float(float(n), scalar) for n in numbers * factors]
        return nested(lanes, parse_type(text).shape) if isinstance(argument, tuple) else lanes[0]

    return replace(call, arguments=tuple(map(moved, call.arguments, call.types)))


def result_words(text: str) -> int:
    """Return how many words a result of this type takes once it is lowered."""
    type = parse_type(text)
    is_memory = type.sort in (Sort.MEMREF, Sort.TENSOR)
    return 3 + 2 * len(type.shape) if is_memory else len(scalars(type))


def returned_memrefs(call: Call) -> Iterator[tuple[int, int, int]]:
    """Yield the first word, the rank and the element size of each memref among the results."""
    start = 0
    for type in map(parse_type, call.result_types):
        if type.sort in (Sort.MEMREF, Sort.TENSOR) and (layout := layout_of(type.element)):
            yield start, len(type.shape), layout.stride
        start += result_words(type.text)


def _strided(
    data: bytes, text: str, sizes: Sequence[int], strides: Sequence[int], at: int
) -> Array:
    """Return the elements of a memref, given the memory in which it starts at element `at`."""
    element, scalar = parse_type(text).element, _scalar_in(text)
    numbers, layout = _numbers(data, scalar), layout_of(element)
    step, lanes = (layout.stride if layout else 1) // _dtype(scalar).itemsize, scalars(element)
    inner = [len(lanes)] if element.members else []
    steps = [8 * step * stride for stride in strides] + [8] * len(inner)
    if not all(sizes):
        return Array(numpy.zeros([*sizes, *inner], numbers.dtype), scalar)
    view = numpy.lib.stride_tricks.as_strided(numbers[at * step :], [*sizes, *inner], steps)
    return Array(view.copy(), scalar)


def arrays_in(call: Call, reply: Mapping[str, Any]) -> dict[str, Array]:
    """Return the results, buffers and globals of the child's report on a run, by their names."""
    found, words, memrefs = {}, reply["results"], iter(reply["memrefs"])
    for at, type in enumerate(map(parse_type, call.result_types)):
        own, words = words[: result_words(type.text)], words[result_words(type.text) :]
        if type.sort in (Sort.MEMREF, Sort.TENSOR):
            data, *placement = next(memrefs)
            found[f"result {at}"] = _strided(unpacked(data), type.text, *placement)
        else:
            scalar = _scalar_in(type.text)
            data = b"".join(word.to_bytes(8, "little")[: _dtype(scalar).itemsize] for word in own)
            numbers = _numbers(data, scalar)
            found[f"result {at}"] = Array(
                numbers.reshape(type.shape or -1 if type.members else ()), scalar
            )
    held = iter(reply["buffers"])
    for at, (one, text) in enumerate(zip(call.arguments, call.types, strict=True)):
        if not isinstance(one, Buffer) or one.within:
            continue
        data, (offset, *rest) = unpacked(next(held)), one.descriptor_integers()
        is_shared = any(
            isinstance(o, Buffer) and (o.within or (-1,))[0] == at for o in call.arguments
        )
        if text.startswith("tensor"):
            continue  # The callee may use its memory as it likes.
        if one.shape is None or is_shared:
            found[f"the memory of {name_of(at)}"] = Array(
                _numbers(data, _scalar_in(text)), _scalar_in(text)
            )
        else:
            rank = len(one.shape)
            found[name_of(at)] = _strided(data, text, rest[:rank], rest[rank:], offset)
    for name, data in reply["globals"].items():
        found[f"the bytes of {name_of(name)}"] = Array(_numbers(bytes.fromhex(data), _BYTE), _BYTE)
    return found


def floats_as_array(numbers: Sequence[float], type: Type) -> Array:
    return Array(numpy.array(numbers, float), type)
