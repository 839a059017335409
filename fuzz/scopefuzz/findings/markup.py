"""Keeping IR and compiler output as text in Markdown."""

from __future__ import annotations

import re


def _ticks(text: str, fewest: int) -> str:
    """More than any run of them within."""
    return "`" * max([fewest, *(len(run) + 1 for run in re.findall(r"`+", text))])


def block(text: str, language: str = "") -> str:
    fence = _ticks(text, 3)
    return f"{fence}{language}\n{text.rstrip()}\n{fence}"


def span(text: str) -> str:
    ticks = _ticks(text, 1)
    return f"{ticks} {' '.join(text.split())} {ticks}"
