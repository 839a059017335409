"""Lays out a program's control-flow graph for an SVG drawing.

Blocks are boxes one below the other, and regions are drawn inside their op's block. Edges run down
lanes to the right of the blocks.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from scopefuzz.findings.exhibit import Box, Line

_CHARACTER, _ROW = 7.3, 18
_PADDING, _INDENT, _GAP, _LANE = 8, 12, 10, 14
_LONGEST_LINE = 72


class Shape(NamedTuple):
    x: float
    y: float
    width: float
    text: str = ""
    height: float = _ROW
    marked: bool = False


@dataclass(slots=True)
class Drawing:
    width: float = 0
    height: float = 0
    boxes: list[Shape] = field(default_factory=list)
    lines: list[Shape] = field(default_factory=list)
    edges: list[tuple[str, bool]] = field(default_factory=list)
    """The SVG path of each edge, and whether that edge is at fault."""


def lay_out(lines: Sequence[Line]) -> Drawing:
    drawing = Drawing(width=_width(lines) + 2 * _PADDING)
    drawing.height = _place(drawing, lines, _PADDING, _PADDING) + _PADDING
    return drawing


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_LINE else text[: _LONGEST_LINE - 1] + "…"


def _width(lines: Sequence[Line]) -> float:
    widths = [len(_shortened(line["text"])) * _CHARACTER for line in lines]
    for region in (region for line in lines for region in line["regions"]):
        lanes = max(_lanes(region), default=-1) + 1
        widths.append(_INDENT + _box_width(region) + _LANE * (lanes + bool(lanes)))
    return max(widths, default=0)


def _box_width(region: Sequence[Box]) -> float:
    inner = (max(_width(b["lines"]), len(_shortened(b["label"])) * _CHARACTER) for b in region)
    return max(inner) + 2 * _PADDING


def _edges(region: Sequence[Box]) -> list[tuple[int, int, bool]]:
    """Return a region's edges as (from, to, at fault), shortest first, for the innermost lanes."""
    edges = [(at, to, marked) for at, box in enumerate(region) for to, marked in box["edges"]]
    return sorted(edges, key=lambda edge: abs(edge[1] - edge[0] - 0.5))


def _lanes(region: Sequence[Box]) -> list[int]:
    """Return for each edge the number of the vertical lane in which it overlaps no other."""
    taken: list[set[int]] = []
    lanes = []
    for source, target, _ in _edges(region):
        low, high = sorted((2 * source + 1, 2 * target))
        span = set(range(low, high + 1))
        lanes.append(next((n for n, used in enumerate(taken) if not used & span), len(taken)))
        taken += [set()] * (lanes[-1] == len(taken))
        taken[lanes[-1]] = taken[lanes[-1]] | span
    return lanes


def _place(drawing: Drawing, lines: Sequence[Line], x: float, y: float) -> float:
    """Add the ops in `lines` to the drawing at (x, y), and return the y just below them."""
    for line in lines:
        text = _shortened(line["text"])
        drawing.lines.append(Shape(x, y, len(text) * _CHARACTER, text, marked=line["marked"]))
        y += _ROW
        for region in line["regions"]:
            y = _place_region(drawing, region, x + _INDENT, y + 2)
    return y


def _place_region(drawing: Drawing, region: Sequence[Box], x: float, y: float) -> float:
    width, heads, feet = _box_width(region), [], []
    for box in region:
        position, top = len(drawing.boxes), y
        y = _place(drawing, box["lines"], x + _PADDING, y + _ROW) + 3
        shape = Shape(x, top, width, _shortened(box["label"]), y - top, box["marked"])
        drawing.boxes.insert(position, shape)
        heads.append(top + _ROW / 2)
        feet.append(y - _ROW / 2 - 3)
        y += _GAP
    right = x + width
    for (source, target, marked), lane in zip(_edges(region), _lanes(region), strict=True):
        out = right + _LANE * (lane + 1) + 4
        path = f"M{right:.0f} {feet[source]:.0f}H{out:.0f}V{heads[target]:.0f}H{right + 2:.0f}"
        drawing.edges.append((path, marked))
    drawing.edges.sort(key=lambda edge: edge[1])
    return y
