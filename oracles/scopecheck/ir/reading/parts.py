"""The parts that both readers of the generic form share: an op's tail, and the scope of names."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from scopecheck.ir.model import NO_ATTRIBUTES, Attributes, Block, Op, Value
from scopecheck.ir.syntax import (
    STRING,
    ParseError,
    bracketed,
    read_dictionary,
    read_function_type,
    skip_space,
    tidy,
)

MAX_NESTING = 100
"""The greatest depth of nested regions that is read.

Every walk over the IR recurses, and must stay within Python's recursion limit.
"""
TOO_DEEP = f"regions are nested more than {MAX_NESTING} deep"
RAW_PROPERTIES = "<>"
"""The key under which properties that are no dictionary are kept."""
ID = r"[\w$.-]+"
RESULT = re.compile(rf"(%{ID})(?:\s*:\s*(\d{{1,6}}))?")
ARGUMENT = re.compile(rf"(%{ID}) ?: ?(.+?)(?: (loc ?\(.*))?")


class Tail(NamedTuple):
    """The part of an op's generic form that follows its regions."""

    attributes: Attributes
    operand_types: list[str]
    result_types: list[str]
    location: str


def numbered(name: str, count: str) -> Sequence[str]:
    """Return the names of the values that `%name:count` defines."""
    return [name, *[f"{name}#{index}" for index in range(1, int(count or 1))]]


def read_properties(text: str, position: int) -> tuple[Attributes, int]:
    if not text.startswith("<", position):
        return NO_ATTRIBUTES, position
    end = bracketed(text, position)[1]
    inside = skip_space(text, position + 1)
    if text.startswith("{", inside):
        return read_dictionary(text, inside)[0], skip_space(text, end)
    return {RAW_PROPERTIES: tidy(text[inside : end - 1])}, skip_space(text, end)


def read_location(text: str, position: int) -> tuple[str, int]:
    start = skip_space(text, position)
    if not text.startswith("loc", start):
        return "", position
    end = bracketed(text, skip_space(text, start + 3))[1]
    return tidy(text[start:end]), end


def read_tail(text: str, position: int) -> tuple[Tail, int]:
    attributes = NO_ATTRIBUTES
    if text.startswith("{", position):
        attributes, position = read_dictionary(text, position)
        position = skip_space(text, position)
    if not text.startswith(":", position):
        raise ParseError(text, position, "expected ':' and the op's type")
    operands, results, position = read_function_type(text, skip_space(text, position + 1))
    location, position = read_location(text, position)
    return Tail(attributes, operands, results, location), position


class Names:
    """The values and blocks that are in scope while a text is read."""

    def __init__(self) -> None:
        self.visible: dict[str, Value] = {}
        self.awaited: dict[str, Value] = {}
        """The values that have been used but not yet defined, by name."""
        self.ended: dict[str, Value] = {}
        """The values of regions that have ended, by name.

        A use of such a name is invalid, unless the name is defined again.
        """
        self.blocks: dict[str, Block] = {}

    def fail(self, problem: str) -> ParseError:
        return ParseError("", 0, problem)

    def block(self, label: str) -> Block:
        return self.blocks.get(label) or self.blocks.setdefault(label, Block())

    def begin_block(self, label: str, arguments: Sequence[Sequence[str]]) -> Block:
        """Define the block `label` and return it.

        Each argument is a name, a type and a location.
        """
        block = self.block(label)
        if block.parent is not None:
            raise self.fail(f"{label} is defined twice")
        for name, type, location in arguments:
            value = self.define(name, Value(type, block))
            block.arguments.append(value)
            if location:
                block.argument_locations[value] = location
        return block

    def end_scope(self, outer_values: int) -> None:
        """Leave a region: hide all but the first `outer_values` values, which lie outside it."""
        while len(self.visible) > outer_values:
            name, value = self.visible.popitem()
            self.ended[name] = value

    def operands(self, op_name: str, names: Sequence[str], types: Sequence[str]) -> list[Value]:
        if len(names) != len(types):
            raise self._mismatch(op_name)
        return [*map(self.use, names, types)]

    def name_results(self, op: Op, names: Sequence[str]) -> None:
        if len(names) != len(op.results):
            raise self._mismatch(op.name)
        op.results = [*map(self.define, names, op.results)]

    def _mismatch(self, op_name: str) -> ParseError:
        return self.fail(f"the type of '{op_name}' does not match its operands and results")

    def use(self, name: str, type: str) -> Value:
        name = name.removesuffix("#0")
        if name.startswith("<<"):
            return Value(type)
        return self.visible.get(name) or self.awaited.setdefault(name, Value(type))

    def define(self, name: str, value: Value) -> Value:
        if name in self.visible:
            raise self.fail(f"{name} is defined twice")
        if name in self.awaited:
            early = self.awaited.pop(name)
            early.owner, early.type = value.owner, value.type
            value = early
        self.visible[name] = value
        return value


def is_nested_too_deeply(text: str) -> bool:
    """Whether IR in any syntax is far past `MAX_NESTING`, so that reading it may kill a tool.

    Dictionaries have braces too, so IR that is just past the limit is left to the reader.
    """
    tokens = re.findall(rf"{STRING}|//.*|([{{}}])", text)
    depths = accumulate(1 if token == "{" else -1 for token in tokens if token)
    return max(depths, default=0) > 2 * MAX_NESTING
