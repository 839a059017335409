"""The elements of its buffers that the test driver prints after the call."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from math import prod
from typing import Any

from scopecheck.dialects.llvm.types import POINTER
from scopecheck.engine.inputs import stubs
from scopecheck.engine.inputs.arguments import Buffer
from scopecheck.engine.values.arrays import points
from scopecheck.evidence import Execution
from scopecheck.ir.types import parse_type
from scopecheck.oracles.execution.refinement import allows
from scopefuzz.generate.driver.body import Body

_MOST_SHOWN = 4
Shown = tuple[str, str, Any]
"""The name of a value, its type, and its right bits, or None if those are unspecified."""


def to_show(body: Body, names: Sequence[str], execution: Execution) -> list[Shown]:
    """Return the first few elements that the call leaves wrong, and emit the ops that load them."""
    return list(islice(_wrong_elements(body, names, execution), _MOST_SHOWN))


def _wrong_elements(body: Body, names: Sequence[str], execution: Execution) -> Iterator[Shown]:
    call, expected, actual = execution.call, execution.expected, execution.actual
    for position, (buffer, type) in enumerate(zip(call.arguments, call.types, strict=True)):
        if not (isinstance(buffer, Buffer) and actual):
            continue
        ours, theirs = (
            [run.memory.get(position, {}).get(*byte) for byte in enumerate(buffer.contents)]
            for run in (expected, actual)
        )
        has_elements = buffer.shape is not None and stubs.is_logged(parse_type(type).element.text)
        count = prod(buffer.shape or ()) if has_elements else len(ours)
        size = len(ours) // count if count else 0
        for number, point in enumerate(points(buffer.shape or () if has_elements else [count])):
            right, wrong = (data[number * size :][:size] for data in (ours, theirs))
            if not all(map(allows, right, wrong)):
                known = bytes(byte for byte in right if isinstance(byte, int))
                bits = int.from_bytes(known, "little") if len(known) == size else None
                load = _element if has_elements else _byte
                yield *load(body, names[position], type, point), bits


def _element(body: Body, memref: str, type: str, point: Sequence[int]) -> tuple[str, str]:
    indices = ", ".join(body.constant(index, "index") for index in point)
    return body.value(f"memref.load {memref}[{indices}] : {type}"), parse_type(type).element.text


def _byte(body: Body, pointer: str, type: str, point: Sequence[int]) -> tuple[str, str]:
    if type.startswith("memref"):
        address = body.value(f"memref.extract_aligned_pointer_as_index {pointer} : {type} -> index")
        pointer = body.value(f"llvm.inttoptr {body.word(address, 'index')} : i64 to {POINTER}")
    at = body.value(f"llvm.getelementptr {pointer}[{point[0]}] : ({POINTER}) -> {POINTER}, i8")
    return body.value(f"llvm.load {at} : {POINTER} -> i8"), "i8"
