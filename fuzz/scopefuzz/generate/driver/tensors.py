"""The test driver's tensors: those that it passes, and the elements of results that it prints."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import prod
from typing import Any

from scopecheck.engine.inputs.arguments import bytes_of
from scopecheck.engine.runs import Run
from scopecheck.engine.values.arrays import Tensor, points
from scopecheck.ir import attributes
from scopecheck.ir.types import Sort, parse_type, scalars, shaped
from scopecheck.oracles.execution.refinement import allows
from scopefuzz.generate.driver.body import Body, Inexpressible

_MOST_LISTED = 100
"""The most elements that are written as numbers. More are written as bytes, as MLIR does."""
_MOST_WRITTEN = 1 << 16


def constant(body: Body, tensor: Tensor, text: str) -> str:
    element = parse_type(text).element
    if not element.width or not 0 < len(tensor.cells) <= _MOST_WRITTEN:
        raise Inexpressible(text)
    static = parse_type(shaped("tensor", tensor.shape, element.text))
    if len(tensor.cells) <= _MOST_LISTED or element.width == 1:
        literal = attributes.dense([attributes.literal(n, element) for n in tensor.cells], static)
    else:
        data = b"".join(bytes_of(number, element) for number in tensor.cells)
        literal = f'dense<"0x{data.hex()}"> : {static.text}'
    value = body.value(f"arith.constant {literal}")
    is_cast = static.text != text
    return body.value(f"tensor.cast {value} : {static.text} to {text}") if is_cast else value


def _results(run: Run, types: Sequence[str]) -> list[tuple[Sequence[int], Sequence[Any]]]:
    """Return the shape and the scalars of each result of an interpreted run."""
    found: list[tuple[Sequence[int], Sequence[Any]]] = []
    rest = run.results
    for at, type in enumerate(map(parse_type, types)):
        seen = (run.seen or {}).get(f"the shape of result {at}")
        shape = seen.values[0] if seen and type.sort is Sort.TENSOR else ()
        count = prod(shape) if type.sort is Sort.TENSOR else len(scalars(type))
        found.append((shape, rest[:count]))
        rest = rest[count:]
    return found


def to_show(
    body: Body, names: Sequence[str], types: Sequence[str], expected: Run, actual: Run | None
) -> Iterator[tuple[str, str, Any]]:
    """Yield the name, type and right value of each scalar to print, and emit the ops that get it.

    Of a tensor, those are its sizes and its first wrong element.
    """
    if expected.arrays is not None and actual and actual.arrays:
        from scopecheck.oracles.execution.arrays import first_mismatch  # NumPy is slow to load.

        for at, (name, text) in enumerate(zip(names, types, strict=True)):
            ours, theirs = expected.arrays[f"result {at}"], actual.arrays[f"result {at}"]
            if text.startswith("tensor") and ours.values.shape == theirs.values.shape:
                for point, value, _ in filter(None, [first_mismatch(ours, theirs)]):
                    right = value % (1 << ours.type.width) if isinstance(value, int) else value
                    yield *_element(body, name, text, point), right
        return
    others = _results(actual, types) if actual and actual.seen is not None else []
    for at, (shape, values) in enumerate(_results(expected, types)):
        name, type = names[at], parse_type(types[at])
        if type.sort is not Sort.TENSOR:
            pairs = zip(body.scalars(name, type), values, strict=False)
            yield from ((*leaf, value) for leaf, value in pairs)
            continue
        for axis, size in enumerate(shape):
            index = body.constant(axis, "index")
            yield body.value(f"tensor.dim {name}, {index} : {type.text}"), "index", size
        wrong = others[at][1] if others and others[at][0] == shape else ()
        rows = zip(points(shape), values, wrong, strict=False)
        for place, value, _ in [row for row in rows if not allows(*row[1:])][:1]:
            yield *_element(body, name, type.text, place), value


def _element(body: Body, tensor: str, type: str, point: Sequence[int]) -> tuple[str, str]:
    indices = ", ".join(body.constant(index, "index") for index in point)
    value = body.value(f"tensor.extract {tensor}[{indices}] : {type}")
    return value, parse_type(type).element.text
