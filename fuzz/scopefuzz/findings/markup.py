"""Quotes IR and compiler output in Markdown, so that it is never read as markup."""

from __future__ import annotations

import re

_QUOTES = "'`"
_CODE = re.compile(r"((?<!\w)'[^'`]+'|`[^`]+`|(?:\w*%|[@^#])[\w.]*\w(?:\([^()`]*\))?)")


def _ticks(text: str, fewest: int) -> str:
    """Return at least `fewest` backticks, and more than any run of backticks in `text`."""
    return "`" * max([fewest, *(len(run) + 1 for run in re.findall(r"`+", text))])


def block(text: str, language: str = "") -> str:
    fence = _ticks(text, 3)
    return f"{fence}{language}\n{text.rstrip()}\n{fence}"


def span(text: str) -> str:
    ticks = _ticks(text, 1)
    return f"{ticks} {' '.join(text.split())} {ticks}"


def plain(text: str) -> str:
    return re.sub(r"[][\\|<>*`&]|\b_|_\b", r"\\\g<0>", text)


def prose(text: str) -> str:
    """Return sentences about IR as Markdown. Quotes and names such as @main become code."""
    parts = _CODE.split(" ".join(text.split()))
    return "".join(
        f"`{part.strip(_QUOTES)}`" if at % 2 else plain(part) for at, part in enumerate(parts)
    )
