"""Conversions between Python's floats and the bytes of f16, bf16, f32 and f64."""

from __future__ import annotations

import math
import struct

from scopecheck.ir.types import Type

_FORMATS = {"f16": struct.Struct("<e"), "f32": struct.Struct("<f"), "f64": struct.Struct("<d")}
_BRAIN_DIGITS = 8
_BRAIN_LEAST_EXPONENT = -125


def pack(value: float, type: Type) -> bytes:
    """Return the little-endian bytes of `value`, rounded to the nearest float of the type.

    A bf16 is the upper half of an f32.
    """
    if type.text != "bf16":
        try:
            return _FORMATS[type.text].pack(value)
        except OverflowError:
            return _FORMATS[type.text].pack(math.copysign(math.inf, value))
    if math.isfinite(value):
        unit = max(math.frexp(value)[1], _BRAIN_LEAST_EXPONENT) - _BRAIN_DIGITS
        value = math.copysign(round(math.ldexp(value, -unit)) * 2.0**unit, value)
    fits = not abs(value) >= 2.0**128
    return _FORMATS["f32"].pack(value if fits else math.copysign(math.inf, value))[2:]


def unpack(data: bytes, type: Type) -> float:
    is_brain = type.text == "bf16"
    value: float = _FORMATS["f32" if is_brain else type.text].unpack(b"\0\0" * is_brain + data)[0]
    return value


def round_float(value: float, type: Type) -> float:
    return unpack(pack(value, type), type)
