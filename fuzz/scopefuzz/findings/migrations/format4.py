"""The rules by which format 4 of the store grouped findings, for the migration that links them.

That format had no links, and a mark covered whatever these rules grouped with its finding. They
work on the stored JSON, and must never change.
"""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator, Sequence

from scopefuzz.serial import Json

_TWINS = re.compile(
    r"(?<=[._])(load|store|read|write|alloca?)(?=' op )|\b(upper|lower)(?= bound)"
    r"|'[\w.]+'(?= op loop wrapper)|(?<=mask' op )expects .*"
    r"|^(branch has N operands|type mismatch for bb argument) .*"
)
_COMMON_FRAME = re.compile(
    r"mlir::(Operation|Block|Region|OpBuilder|OpTrait|RewriterBase|PatternApplicator|AsmPrinter)\b"
    r"|::(verify|print|isCompatible|convertOperation|apply\w*Greedily|~)"
)
_DEAD_CODE = {"unreachable block", "constant condition", "uncalled function"}
_HARD_PARTS = {"affine step", "affine product", "affine division"}


def shared_names(causes: Sequence[Json]) -> Iterator[tuple[int, int]]:
    """Yield pairs of positions of causes that were one bug. The relation was transitive."""
    bearers: dict[Hashable, int] = {}
    for position, cause in enumerate(causes):
        for name in filter(None, _names(cause, causes)):
            yield bearers.setdefault(name, position), position


def _place(signature: Json) -> str:
    return "translate" if signature["pass_name"] == "flang" else str(signature["pass_name"])


def _own_name(signature: Json) -> Hashable:
    place, text, frames = _place(signature), signature["text"], signature["frames"]
    if signature["blame"]:
        return place, "blame", signature["blame"]
    is_common = frames and _COMMON_FRAME.search(frames[0]) and text.startswith("crash")
    if signature["is_specific"] and not is_common:
        return place, signature["kind"], "symptom", _TWINS.sub("_", text)
    return (place, "op", signature["culprit"]) if signature["culprit"] else None


def _symptom(signature: Json, trigger: frozenset[str]) -> Hashable:
    place, kind = _place(signature), signature["kind"]
    if name := _own_name(signature):
        return name
    if kind in ("crash", "invalid-ir") and trigger and trigger <= _DEAD_CODE:
        return place, "dead code"
    return place, kind, "" if kind == "crash" else signature["plainly"] or signature["text"]


def _names(cause: Json, causes: Sequence[Json]) -> Iterator[Hashable]:
    signature, pattern, trigger = cause["signature"], cause["pattern"], frozenset(cause["trigger"])
    place, kind = _place(signature), signature["kind"]
    yield pattern and (place, kind, "pattern", pattern)
    yield pattern and kind == "invalid-ir" and (place, signature["text"], pattern.partition("<")[0])
    if name := _own_name(signature):
        yield name
    elif cause["varies"] and kind == "hazard":
        flaky = (other["signature"] for other in causes if other["varies"])
        named = (s for s in flaky if s["pass_name"] == signature["pass_name"] and _own_name(s))
        first = min(named, key=lambda s: (s["kind"], s["text"]), default=None)
        yield _own_name(first) if first else (signature["pass_name"], "varies")
    elif pattern:
        yield cause["is_reduced"] and (_symptom(signature, trigger), trigger)
    else:
        least = min(_smaller(cause, causes), key=lambda t: (len(t), sorted(t)), default=None)
        yield _symptom(signature, least or frozenset()), least


def _smaller(cause: Json, causes: Sequence[Json]) -> Iterator[frozenset[str]]:
    """Yield the triggers, of causes with the same symptom, that are within that of `cause`."""
    ours = frozenset(cause["trigger"])
    for other in causes:
        theirs = frozenset(other["trigger"])
        is_within = other["is_reduced"] and theirs <= ours
        is_within &= not cause["is_reduced"] or (ours - theirs).isdisjoint(_HARD_PARTS)
        if is_within and _symptom(other["signature"], theirs) == _symptom(
            cause["signature"], theirs
        ):
            yield theirs
