"""Reads MLIR's generic form, valid or not, with any spacing."""

from __future__ import annotations

import re

from scopecheck.ir.model import Block, Module, Op, Region
from scopecheck.ir.reading.lines import read_lines
from scopecheck.ir.reading.parts import (
    ARGUMENT,
    ID,
    MAX_NESTING,
    RESULT,
    TOO_DEEP,
    Names,
    numbered,
    read_location,
    read_properties,
    read_tail,
)
from scopecheck.ir.syntax import STRING, ParseError, bracketed, skip_space, tidy

MAX_CHARACTERS = 32 * 2**20
"""The length of the longest text that is read.

That is some 300,000 ops, which is already minutes of work for the interpreter and the reducer.
"""

_OPERAND = re.compile(rf"%{ID}(?:#\d+)?|<<[A-Z ]+>>")
_OP_NAME = re.compile(STRING)
_LABEL = re.compile(rf"\^{ID}")
_ALIAS = re.compile(rf"[#!]{ID}\s*=\s*")
_ALIAS_PIECE = re.compile(rf'{STRING}|->|//[^\n]*|[^][(){{}}<>"\n/-]+|[/-]')


def read_module(text: str) -> Module:
    """Parse a file in generic form. As in MLIR, several top-level ops get a module around them."""
    if len(text) > MAX_CHARACTERS:
        raise ParseError("", 0, f"the input is larger than {MAX_CHARACTERS >> 20} MiB")
    ops, preamble = _Reader(text).read_file()
    if len(ops) == 1 and ops[0].opdef.is_module and _has_body(ops[0]):
        return Module(ops[0], preamble)
    return Module(Module.of(ops).op, preamble)


def _has_body(op: Op) -> bool:
    return len(op.regions) == 1 and len(op.regions[0].blocks) == 1


class _Reader(Names):
    def __init__(self, text: str) -> None:
        super().__init__()
        self.text = text
        self.position = 0
        self.depth = 0

    def fail(self, problem: str) -> ParseError:
        return ParseError(self.text, self.position, problem)

    def peek(self) -> str:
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
        preamble: list[str] = []
        while True:
            is_first = not top.ops and self.peek() == '"'
            if is_first and (ops := read_lines(self.text[self.position :])):
                return ops, "".join(preamble)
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
        """Bind each use of a value outside its region to that value, for oracles to report."""
        escaped = {
            use: self.ended[name] for name, use in self.awaited.items() if name in self.ended
        }
        if escaped:
            for op in Region([top]).collect([]):
                op.operands = [escaped.get(operand, operand) for operand in op.operands]

    def read_ops(self, block: Block) -> None:
        """Read ops into `block`, up to the first text that is not an op."""
        while True:
            if self.peek() in ('"', "%"):
                block.append(self.read_op())
            elif block.ops and self.text.startswith("loc", self.position):
                block.ops[-1].location, self.position = read_location(self.text, self.position)
            else:
                return

    def read_op(self) -> Op:
        results = self.read_result_names()
        name = self.take(_OP_NAME, "an op in generic form")[0][1:-1]
        if self.peek() != "(":
            raise self.fail("expected '(' and the operands")
        names = self.take_list(_OPERAND, "operands")
        labels = self.take_list(_LABEL, "blocks") if self.peek() == "[" else ()
        successors = [self.block(label) for label in labels]
        self.peek()
        properties, self.position = read_properties(self.text, self.position)
        regions = self.read_regions() if self.accept("(") else ()
        self.peek()
        tail, self.position = read_tail(self.text, self.position)
        attributes, operand_types, result_types, location = tail
        operands = self.operands(name, names, operand_types)
        op = Op(name, operands, result_types, properties, regions, successors)
        op.attributes, op.location = attributes, location
        if results:
            self.name_results(op, results)
        return op

    def read_result_names(self) -> list[str]:
        names: list[str] = []
        while self.peek() == "%":
            names += numbered(*self.take(RESULT, "a result name").groups(""))
            if not self.accept(","):
                if not self.accept("="):
                    raise self.fail("expected '='")
                break
        return names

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
            raise self.fail(TOO_DEEP)
        outer_blocks, self.blocks = self.blocks, {}
        outer_values = len(self.visible)
        region = Region()
        if self.peek() not in ("^", "}"):
            self.read_ops(region.append(Block()))
        while not self.accept("}"):
            self.read_ops(region.append(self.read_block_header()))
        self.end_scope(outer_values)
        self.blocks = outer_blocks
        self.depth -= 1
        return region

    def read_block_header(self) -> Block:
        label = self.take(_LABEL, "an op in generic form, a block or '}'")[0]
        items = self.take_list(ARGUMENT, "block arguments") if self.peek() == "(" else ()
        if not self.accept(":"):
            raise self.fail("expected ':' after the block's label")
        return self.begin_block(
            label, [m.groups("") for i in items if (m := ARGUMENT.fullmatch(i))]
        )
