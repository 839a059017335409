"""Records as JSON values and back, by their type annotations."""

from __future__ import annotations

from collections import Counter
from typing import Any, TypeVar

import msgspec

from scopefuzz.errors import UsageError

T = TypeVar("T")
Json = dict[str, Any]


def to_json(record: object) -> Json:
    """Sets come sorted, so that equal records give equal text."""
    data: Json = msgspec.to_builtins(record, order="deterministic")
    return data


def _counter(type: Any, counts: object) -> Counter[str]:
    """The one type in our records that msgspec does not know."""
    return Counter(msgspec.convert(counts, dict[str, int]))


def from_json(type: type[T], data: object) -> T:
    try:
        return msgspec.convert(data, type, dec_hook=_counter)
    except msgspec.ValidationError as error:
        raise UsageError(f"this is no {type.__name__.lower()}: {error}") from error
