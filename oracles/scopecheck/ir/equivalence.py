"""Whether a pass left a program as it was.

A tool prints the default values of attributes that its input left out, and has its own way to
write a float. Neither is a change. Any doubt answers "changed", so that the output gets judged.
"""

from __future__ import annotations

import re
from typing import Any

from scopecheck.ir.model import Attributes, Module, Op

_DEFAULT = re.compile(r".*<(none|ccc|external|)>|0 : i(32|64)|false|array<i32>")
_DECIMAL = re.compile(r"-?\d+\.\d+(?:[eE][-+]?\d+)?")


def equivalent(first: Module, second: Module) -> bool:
    ours, theirs = first.op.walk(), second.op.walk()
    if len(ours) != len(theirs) or first.preamble != second.preamble:
        return False
    twin: dict[Any, Any] = {}
    pairs = list(zip(ours, theirs, strict=True))
    return all(_match(a, b, twin) for a, b in pairs) and all(
        [twin.get(value) for value in a.operands] == b.operands
        and [twin.get(block) for block in a.successors] == list(b.successors)
        for a, b in pairs
    )


def _match(a: Op, b: Op, twin: dict[Any, Any]) -> bool:
    """Compare all but the uses, and pair up what the two ops define."""
    if a.name != b.name or not _same(a.properties, b.properties):
        return False
    if not _same(a.attributes, b.attributes) or len(a.regions) != len(b.regions):
        return False
    defined = [(a.results, b.results)]
    for ours, theirs in zip(a.regions, b.regions, strict=True):
        if [len(x.ops) for x in ours.blocks] != [len(y.ops) for y in theirs.blocks]:
            return False
        for x, y in zip(ours.blocks, theirs.blocks, strict=True):
            twin[x] = y
            defined.append((x.arguments, y.arguments))
    for values, twins in defined:
        if [value.type for value in values] != [value.type for value in twins]:
            return False
        twin.update(zip(values, twins, strict=True))
    return True


def _same(ours: Attributes, theirs: Attributes) -> bool:
    if ours == theirs:
        return True
    for name in ours.keys() | theirs.keys():
        a, b = ours.get(name), theirs.get(name)
        if a is None or b is None:
            if name == "value" or not _DEFAULT.fullmatch(a or b or ""):
                return False
        elif a != b and _plain_floats(a) != _plain_floats(b):
            return False
    return True


def _plain_floats(text: str) -> str:
    return _DECIMAL.sub(lambda match: repr(float(match[0])), text)
