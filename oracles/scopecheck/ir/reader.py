"""Reads MLIR's generic form, valid or not.

Most ops take one line whose tail (attributes and types) has been seen before, so one regular
expression and a cache read them. All else goes through the general path, which takes any spacing.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from scopecheck.ir.model import NO_ATTRIBUTES, Attributes, Block, Module, Op, Region, Value
from scopecheck.ir.syntax import (
    STRING,
    ParseError,
    bracketed,
    read_dictionary,
    read_function_type,
    skip_space,
    tidy,
)

MAX_CHARACTERS = 32 * 2**20
"""Some 300,000 ops, which is already minutes of work for the interpreter and the reducer."""
MAX_NESTING = 100
"""Regions within regions. Every walk over the IR recurses, within Python's own limit."""
RAW_PROPERTIES = "<>"
"""The key under which properties that are no dictionary are kept."""

_NO_SPACE = frozenset('^{}(),"%')
_ID = r"[\w$.-]+"
_ONE_LINE_OP = re.compile(
    r'\s*+(?:(%\w++)(?::([1-9]))? = )?"([\w.]++)"\(((?:%[\w#]++(?:, )?)*+)\)(?:\[([\w^, ]++)\])?'
    r" (.*+)\n"
)
_ONE_LINE_LABEL = re.compile(r"\s*+(\^\w++)(\(%.*\))?:(?: +//[^\n)]*+)?\n")
_PLAIN_PROPERTY = re.compile(r"<\{(\w++) = ([-+\w.]++(?: : \w++)?)\}> (: .*)")
_RESULT = re.compile(rf"(%{_ID})(?:\s*:\s*(\d{{1,6}}))?")
_OPERAND = re.compile(rf"%{_ID}(?:#\d+)?|<<[A-Z ]+>>")
_OP_NAME = re.compile(STRING)
_LABEL = re.compile(rf"\^{_ID}")
_ARGUMENT = re.compile(rf"(%{_ID}) ?: ?(.+?)(?: (loc ?\(.*))?")
_ALIAS = re.compile(rf"[#!]{_ID}\s*=\s*")
_ALIAS_PIECE = re.compile(rf'{STRING}|->|//[^\n]*|[^][(){{}}<>"\n/-]+|[/-]')


class _Tail(NamedTuple):
    attributes: Attributes
    operand_types: list[str]
    result_types: list[str]
    location: str


def read_module(text: str) -> Module:
    """Read a file. As in MLIR, several top-level ops get a module around them."""
    ops, preamble = _Reader(text).read_file()
    if len(ops) == 1 and ops[0].opdef.is_module and _has_body(ops[0]):
        return Module(ops[0], preamble)
    return Module(Module.of(ops).op, preamble)


def read_modules(text: str) -> list[Module]:
    """Read a module that holds nothing but modules, as separate programs."""
    outer = read_module(text)
    for op in outer.body.ops:
        if not _has_body(op):
            raise ParseError(text, 0, f"expected a module, found '{op.name}'")
        op.parent = None
    return [Module(op, outer.preamble) for op in outer.body.ops]


def _numbered(name: str, count: str) -> Sequence[str]:
    return [name, *[f"{name}#{index}" for index in range(1, int(count))]]


def _has_body(op: Op) -> bool:
    return len(op.regions) == 1 and len(op.regions[0].blocks) == 1


def _read_properties(text: str, position: int) -> tuple[Attributes, int]:
    if not text.startswith("<", position):
        return NO_ATTRIBUTES, position
    end = bracketed(text, position)[1]
    inside = skip_space(text, position + 1)
    if text.startswith("{", inside):
        return read_dictionary(text, inside)[0], skip_space(text, end)
    return {RAW_PROPERTIES: tidy(text[inside : end - 1])}, skip_space(text, end)


def _read_location(text: str, position: int) -> tuple[str, int]:
    start = skip_space(text, position)
    if not text.startswith("loc", start):
        return "", position
    end = bracketed(text, skip_space(text, start + 3))[1]
    return tidy(text[start:end]), end


def _read_tail(text: str, position: int) -> tuple[_Tail, int]:
    attributes = NO_ATTRIBUTES
    if text.startswith("{", position):
        attributes, position = read_dictionary(text, position)
        position = skip_space(text, position)
    if not text.startswith(":", position):
        raise ParseError(text, position, "expected ':' and the op's type")
    operands, results, position = read_function_type(text, skip_space(text, position + 1))
    location, position = _read_location(text, position)
    return _Tail(attributes, operands, results, location), position


@lru_cache(maxsize=1 << 14)
def _one_line_tail(line: str) -> tuple[Attributes, _Tail | None] | None:
    """What follows the operands, if the line holds all of it. No tail: the regions open here."""
    # Constants are too many to be remembered, but what follows them is not.
    if plain := _PLAIN_PROPERTY.fullmatch(line):
        rest = _one_line_tail(plain[3])
        return rest and ({plain[1]: plain[2]}, rest[1])
    try:
        properties, position = _read_properties(line, 0)
        if line[position:] == "({":
            return properties, None
        tail, position = _read_tail(line, position)
    except ParseError:
        return None
    return (properties, tail) if skip_space(line, position) == len(line) else None


@lru_cache(maxsize=1 << 12)
def _closing_line(line: str) -> _Tail | None:
    parsed = _one_line_tail(line.strip())
    return parsed[1] if parsed and not parsed[0] else None


@lru_cache(maxsize=1 << 13)
def _block_arguments(text: str) -> list[tuple[str, ...]] | None:
    """The name, type and location of each, if `text` is a whole list of them."""
    try:
        items, end = bracketed(text, 0)
    except ParseError:
        return None
    found = [match.groups("") for item in items if (match := _ARGUMENT.fullmatch(item))]
    return found if end == len(text) and len(found) == len(items) else None


class _Reader:
    def __init__(self, text: str) -> None:
        if len(text) > MAX_CHARACTERS:
            raise ParseError("", 0, f"the input is larger than {MAX_CHARACTERS >> 20} MiB")
        self.text = text
        self.position = 0
        self.depth = 0
        self.visible: dict[str, Value] = {}
        self.awaited: dict[str, Value] = {}
        self.blocks: dict[str, Block] = {}
        # Values of regions that have ended, and the uses that may mean them. Such a use is
        # invalid, but a name can also be defined again further down, which then wins.
        self.ended: dict[str, Value] = {}

    def fail(self, problem: str) -> ParseError:
        return ParseError(self.text, self.position, problem)

    def peek(self) -> str:
        if (next := self.text[self.position : self.position + 1]) in _NO_SPACE:
            return next
        self.position = skip_space(self.text, self.position)
        return self.text[self.position : self.position + 1]

    def accept(self, character: str) -> bool:
        found = self.peek() == character
        self.position += found
        return found

    def take(self, pattern: re.Pattern[str], what: str) -> re.Match[str]:
        self.peek()
        match = pattern.match(self.text, self.position)
        if match is None:
            raise self.fail(f"expected {what}")
        self.position = match.end()
        return match

    def take_list(self, pattern: re.Pattern[str], what: str) -> list[str]:
        start = self.position
        items, self.position = bracketed(self.text, start)
        if not all(pattern.fullmatch(item) for item in items):
            raise ParseError(self.text, start, f"expected a list of {what}")
        return items

    def read_file(self) -> tuple[list[Op], str]:
        top = Block()
        preamble = []
        while True:
            self.read_ops(top)
            start = self.position
            if not self.peek():
                break
            if self.text.startswith("{-#", start):
                self.position = bracketed(self.text, start)[1]
            else:
                self.skip_alias()
            preamble.append(tidy(self.text[start : self.position]) + "\n")
        self.bind_escaped_uses(top)
        for op in top.ops:
            op.parent = None
        return top.ops, "".join(preamble)

    def skip_alias(self) -> None:
        self.take(_ALIAS, "an op in generic form")
        while self.text[self.position : self.position + 1] not in ("\n", ""):
            piece = _ALIAS_PIECE.match(self.text, self.position)
            self.position = piece.end() if piece else bracketed(self.text, self.position)[1]

    def bind_escaped_uses(self, top: Block) -> None:
        escaped = {
            use: self.ended[name] for name, use in self.awaited.items() if name in self.ended
        }
        if escaped:
            for op in Region([top]).collect([]):
                op.operands = [escaped.get(operand, operand) for operand in op.operands]

    def read_ops(self, block: Block) -> None:
        """Read up to the next thing that is not an op."""
        text, visible, awaited, append = self.text, self.visible, self.awaited, block.ops.append
        match, value_of = _ONE_LINE_OP.match, visible.__getitem__
        while True:
            line = match(text, self.position)
            parsed = line and _one_line_tail(line[6])
            if line and parsed:
                result, count, name, uses, labels, _ = line.groups()
                properties, tail = parsed
                regions: Sequence[Region] = ()
                if tail is None:
                    self.position = line.end() - 2
                    regions = self.read_regions()
                    tail = self.read_closing_tail()
                else:
                    self.position = line.end()
                names = uses.split(", ") if uses else ()
                successors = [*map(self.block, labels.split(", "))] if labels else ()
                results = _numbered(result, count) if count else (result,) if result else ()
            elif self.peek() in ('"', "%"):
                results = self.read_result_names()
                name = self.take(_OP_NAME, "an op in generic form")[0][1:-1]
                if self.peek() != "(":
                    raise self.fail("expected '(' and the operands")
                names = self.take_list(_OPERAND, "operands")
                labels = self.take_list(_LABEL, "blocks") if self.peek() == "[" else ()
                successors = [self.block(label) for label in labels]
                self.peek()
                properties, self.position = _read_properties(text, self.position)
                regions = self.read_regions() if self.accept("(") else ()
                tail = self.read_closing_tail()
            elif block.ops and text.startswith("loc", self.position):
                block.ops[-1].location, self.position = _read_location(text, self.position)
                continue
            else:
                return
            attributes, operand_types, result_types, location = tail
            if len(names) != len(operand_types) or (results and len(results) != len(result_types)):
                raise self.fail(f"the type of '{name}' does not match its operands and results")
            try:
                operands = [*map(value_of, names)] if names else ()
            except KeyError:
                operands = [*map(self.use, names, operand_types)]
            op = Op(name, operands, result_types, properties, regions, successors)
            op.attributes = attributes
            op.location = location
            op.parent = block
            append(op)
            if len(results) == 1 and results[0] not in visible and results[0] not in awaited:
                visible[results[0]] = op.results[0]
            elif results:
                op.results = [*map(self.define, results, op.results)]

    def read_result_names(self) -> list[str]:
        names: list[str] = []
        while self.peek() == "%":
            names += _numbered(*self.take(_RESULT, "a result name").groups("1"))
            if not self.accept(","):
                if not self.accept("="):
                    raise self.fail("expected '='")
                break
        return names

    def read_closing_tail(self) -> _Tail:
        end = self.text.find("\n", self.position)
        tail = _closing_line(self.text[self.position : end]) if end >= 0 else None
        if tail is not None:
            self.position = end
            return tail
        self.peek()
        tail, self.position = _read_tail(self.text, self.position)
        return tail

    def read_regions(self) -> list[Region]:
        regions = [self.read_region()]
        while self.accept(","):
            regions.append(self.read_region())
        if not self.accept(")"):
            raise self.fail("expected ')' after the regions")
        return regions

    def read_region(self) -> Region:
        if not self.accept("{"):
            raise self.fail("expected '{'")
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise self.fail(f"regions are nested more than {MAX_NESTING} deep")
        outer_blocks, self.blocks = self.blocks, {}
        outer_values = len(self.visible)
        region = Region()
        if self.peek() not in ("^", "}"):
            self.read_ops(region.append(Block()))
        while not self.accept("}"):
            self.read_ops(region.append(self.read_block_header()))
        while len(self.visible) > outer_values:
            name, value = self.visible.popitem()
            self.ended[name] = value
        self.blocks = outer_blocks
        self.depth -= 1
        return region

    def read_block_header(self) -> Block:
        line = _ONE_LINE_LABEL.match(self.text, self.position)
        arguments = (_block_arguments(line[2]) if line[2] else []) if line else None
        if line and arguments is not None:
            label, self.position = line[1], line.end() - 1
        else:
            label = self.take(_LABEL, "an op in generic form, a block or '}'")[0]
            items = self.take_list(_ARGUMENT, "block arguments") if self.peek() == "(" else ()
            arguments = [m.groups("") for item in items if (m := _ARGUMENT.fullmatch(item))]
            if not self.accept(":"):
                raise self.fail("expected ':' after the block's label")
        block = self.block(label)
        if block.parent is not None:
            raise self.fail(f"{label} is defined twice")
        for name, type, location in arguments:
            value = self.define(name, Value(type, block))
            block.arguments.append(value)
            if location:
                block.argument_locations[value] = location
        return block

    def block(self, label: str) -> Block:
        if label not in self.blocks:
            self.blocks[label] = Block()
        return self.blocks[label]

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
