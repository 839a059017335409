"""Conversions between Python's floats and the bytes of MLIR's float types."""

from __future__ import annotations

import math
import struct
from functools import cache
from typing import Any

from scopecheck.ir.types import Type

_FORMATS = {"f16": struct.Struct("<e"), "f32": struct.Struct("<f"), "f64": struct.Struct("<d")}
_BRAIN_DIGITS = 8
_BRAIN_LEAST_EXPONENT = -125
_DIGITS = {"f16": 11, "bf16": _BRAIN_DIGITS, "f32": 24, "f64": 53}
_LEAST_EXPONENTS = {"f16": -24, "bf16": -133, "f32": -149, "f64": -1074}


@cache
def small_type(name: str) -> Any:
    """Return NumPy's scalar type for a float of 8 bits or fewer, such as f8E4M3FN."""
    import ml_dtypes  # It is slow to load, and few programs need it.

    return getattr(ml_dtypes, f"float{name[1]}_{name[2:].lower()}")


@cache
def _small_values(name: str) -> list[float]:
    import numpy

    patterns = numpy.arange(1 << int(name[1]), dtype=numpy.uint8)
    return list(map(float, patterns.view(small_type(name))))


def pack(value: float, type: Type) -> bytes:
    """Return the little-endian bytes of `value`, rounded to the nearest float of the type.

    A bf16 is the upper half of an f32.
    """
    if format := _FORMATS.get(type.text):
        try:
            return format.pack(value)
        except OverflowError:
            return format.pack(math.copysign(math.inf, value))
    if type.width <= 8:
        return bytes([small_type(type.text)(value).view("u1")])
    if math.isfinite(value):
        unit = max(math.frexp(value)[1], _BRAIN_LEAST_EXPONENT) - _BRAIN_DIGITS
        value = math.copysign(round(math.ldexp(value, -unit)) * 2.0**unit, value)
    fits = not abs(value) >= 2.0**128
    return _FORMATS["f32"].pack(value if fits else math.copysign(math.inf, value))[2:]


def unpack(data: bytes, type: Type) -> float:
    if type.width <= 8:
        return _small_values(type.text)[data[0] % (1 << type.width)]
    is_brain = type.text == "bf16"
    value: float = _FORMATS["f32" if is_brain else type.text].unpack(b"\0\0" * is_brain + data)[0]
    return value


def round_float(value: float, type: Type) -> float:
    return unpack(pack(value, type), type)


@cache
def epsilon(type: Type) -> float:
    """Return the distance from one to the next float of the type."""
    return 2.0 ** (1 - (_DIGITS.get(type.text) or int(type.text.partition("M")[2][0]) + 1))


@cache
def least_float(type: Type) -> float:
    """Return the least positive float of the type."""
    if type.width <= 8:
        return min(value for value in _small_values(type.text) if value > 0)
    return 2.0 ** _LEAST_EXPONENTS[type.text]
