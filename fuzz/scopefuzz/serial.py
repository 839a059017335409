"""Converts records to JSON values and back, by their type annotations."""

from __future__ import annotations

from collections import Counter
from typing import Any, TypeVar, get_origin

import msgspec

from scopefuzz.errors import UsageError

T = TypeVar("T")
Json = dict[str, Any]


class Spelled:
    """A value that is identified by its text, and is stored as that text."""

    def __init__(self, text: str) -> None:
        self.text = text

    @classmethod
    def of(cls, text: str) -> Spelled:
        """Return the value that `text` spells, which may be of a subclass."""
        return cls(text)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Spelled) and self.text == other.text

    def __hash__(self) -> int:
        return hash(self.text)

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.text!r})"


def to_json(record: object) -> Json:
    """Return a record as plain values. Sets are sorted, so that equal records give equal text."""
    data: Json = msgspec.to_builtins(record, enc_hook=_encode, order="deterministic")
    return data


def from_json(type: type[T], data: object) -> T:
    """Return the record that `data` holds. Raises UsageError if it does not fit `type`."""
    try:
        return msgspec.convert(data, type, dec_hook=_decode)
    except msgspec.ValidationError as error:
        raise UsageError(f"this is no {type.__name__.lower()}: {error}") from error


def _encode(value: Spelled) -> str:
    return value.text


def _decode(type: Any, data: object) -> object:
    """Build a Counter or a Spelled value from its JSON form, which msgspec cannot do itself."""
    if get_origin(type) is Counter:
        return Counter(msgspec.convert(data, dict[str, int]))
    return type.of(msgspec.convert(data, str))
