"""Compares the arrays of two native runs, and says how far a right output's floats may be off."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy

from scopecheck.engine.runs import Array, Near
from scopecheck.ir.floats import epsilon
from scopecheck.ir.types import Sort

_MARGIN = 8
"""The factor by which an output may exceed the largest deviation that a few runs have shown."""
_ULPS_OF_CONSTANTS = 1 << 10
"""The units in the last place allowed to an array that no argument has any effect on."""


def _are_equal(ours: Any, theirs: Any) -> Any:
    return (ours == theirs) | ((ours != ours) & (theirs != theirs))


def first_mismatch(expected: Array, actual: Array) -> tuple[list[int], Any, Any] | None:
    """Return the index and the two values of the first element that is not as expected."""
    ours, theirs = expected.values, actual.values
    slack = numpy.broadcast_to(0 if expected.slack is None else expected.slack, ours.shape)
    with numpy.errstate(all="ignore"):
        is_near = (slack > 0) & (abs(ours - theirs) <= slack)
    is_wrong = ~(_are_equal(ours, theirs) | is_near | (slack == numpy.inf))
    if not is_wrong.any():
        return None
    at = numpy.unravel_index(is_wrong.argmax(), ours.shape)
    right = Near(ours[at].item(), error=float(slack[at])) if slack[at] else ours[at].item()
    return list(map(int, at)), right, theirs[at].item()


def with_slack(
    arrays: Mapping[str, Array],
    refilled: Mapping[str, Array],
    perturbed: Sequence[Mapping[str, Array]],
    ulps: float,
) -> dict[str, Array] | None:
    """Return a run's arrays with their slack, or None if that would leave little to compare.

    An element that is different in `refilled`, a run with other garbage in fresh memory, is open.
    The runs in `perturbed` had floats that were moved by `ulps`. They round differently throughout,
    so their spread shows both the rounding error and how sensitive the element is.
    """
    found = {}
    for name, array in arrays.items():
        values, others = array.values, [run[name].values for run in (refilled, *perturbed)]
        if any(other.shape != values.shape for other in others):
            return None
        slack = _spread(array, others[1:], ulps) if perturbed and values.size else 0 * (values != 0)
        is_undefined = ~_are_equal(values, others[0])
        if 2 * (numpy.isinf(slack) & ~is_undefined).sum() > values.size:
            return None
        found[name] = array._replace(slack=numpy.where(is_undefined, numpy.inf, slack))
    return found


def _spread(array: Array, others: Sequence[Any], ulps: float) -> Any:
    values = array.values
    is_steady = numpy.all([_are_equal(values, other) for other in others], axis=0)
    if array.type.sort is Sort.INTEGER:
        return numpy.where(is_steady, 0, numpy.inf)
    with numpy.errstate(all="ignore"):
        spread = numpy.where(is_steady, 0, numpy.max(abs(numpy.array(others) - values), axis=0))
    spread = numpy.where(numpy.isnan(spread), numpy.inf, spread)
    sizes, unit = numpy.where(numpy.isfinite(values), abs(values), 0), epsilon(array.type)
    moved = spread[numpy.isfinite(spread) & (spread > 0)]
    usual = numpy.median(moved) if moved.size else _ULPS_OF_CONSTANTS * unit * sizes.max()
    return _MARGIN * numpy.maximum(spread, usual) + ulps * unit * sizes
