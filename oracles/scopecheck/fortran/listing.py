"""A Fortran program as a listing: a module with an op for each statement.

Campaigns, the store and the reducer then handle a user's Fortran as they handle any program. A
block is an op whose region holds the statements between its first line and its last.
"""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from scopecheck.fortran import statements
from scopecheck.fortran.statements import DIRECTIVE, Statement
from scopecheck.ir import Block, Module, Op, Region, attributes
from scopecheck.ir.editing import clone_module

_FILE, _STATEMENT = "source.file", "source.statement"
TEXT, CODE, END, ORIGIN = "text", "code", "end", "origin"
_OUTDENTED = ("else", "contains", "elsewhere")
_DEEPEST = 50
"""The most blocks within each other. Deeper statements are kept side by side."""


class Source(NamedTuple):
    """All that a compiler is given."""

    text: str
    suffix: str
    """One of .f, .F, .f90 and .F90, which says the form and whether to preprocess."""
    flags: tuple[str, ...] = ()

    @property
    def is_fixed(self) -> bool:
        forms = [flag for flag in self.flags if flag in ("-ffixed-form", "-ffree-form")]
        return forms[-1] == "-ffixed-form" if forms else self.suffix.lower() == ".f"


def field(op: Op, name: str) -> str:
    return attributes.string(op.get(name, '""')).decode(errors="surrogateescape")


def set_field(op: Op, name: str, text: str) -> None:
    data = text.encode(errors="surrogateescape")
    escaped = re.sub(rb"[^ !#-[\]-~]", lambda match: b"\\%02X" % match[0][0], data)
    op.set(name, f'"{escaped.decode()}"' if text else None)


def _op(name: str, fields: dict[str, str], ops: Sequence[Op] | None = None) -> Op:
    op = Op(name, regions=[] if ops is None else [Region([Block()])])
    for inner in ops or ():
        op.regions[0].entry.append(inner)
    for key, text in fields.items():
        set_field(op, key, text)
    return op


def of(
    source: Source,
    before: Sequence[tuple[str, str]] = (),
    driver: str = "",
    left_out: Sequence[str] = (),
) -> Module:
    """Return the listing of a program.

    `before` has the name and text of each file whose modules it uses. `left_out` are the
    procedures that its `driver` does not call.
    """
    ops = []
    for origin, text in (*before, ("", source.text), ("the driver", driver)):
        ended = text if text.endswith("\n") or not text else text + "\n"
        ops += _nested(statements.split(ended, is_fixed=source.is_fixed), origin)
    fields = {"suffix": source.suffix, "flags": shlex.join(source.flags)}
    fields["left_out"] = " ".join(left_out)
    return Module.of([_op(_FILE, fields, ops)])


def _nested(found: Sequence[Statement], origin: str) -> list[Op]:
    """Return the statements as ops. One that opens a block which is never closed stays plain."""
    done: list[Op] = []
    waiting: list[tuple[str, int]] = []
    for text, code in found:
        label = re.match(r"\d+", code)
        kinds = {*statements.closes(code), *([f"do {label[0]}"] if label else ())}
        openers = [at for at, (kind, _) in enumerate(waiting) if kind in kinds]
        if openers and len(waiting) < _DEEPEST:
            start = waiting[openers[-1]][1]
            fields = {name: field(done[start], name) for name in (TEXT, CODE, ORIGIN)}
            done[start:] = [_op(_STATEMENT, {**fields, END: text}, done[start + 1 :])]
            del waiting[openers[-1] :]
            continue
        if kind := statements.opens(code):
            until = re.match(r"do \d+", statements.skeleton(code))
            waiting.append((until[0] if until else kind, len(done)))
        done.append(_op(_STATEMENT, {TEXT: text, CODE: code, ORIGIN: origin}))
    return done


def is_listing(module: Module) -> bool:
    return bool(module.op.regions[0].blocks) and [op.name for op in module.body.ops] == [_FILE]


def is_in(text: str) -> bool:
    """Whether `text` is the generic form of a listing."""
    return bool(re.search(rf'(?m)^ *"{_FILE}"\(\)', text))


def statements_in(module: Module) -> list[Op]:
    return module.op.walk()[2:] if is_listing(module) else []


def _pieces(holder: Op) -> Iterator[tuple[Op, str]]:
    for op in (op for region in holder.regions for block in region.blocks for op in block.ops):
        yield op, field(op, TEXT)
        yield from _pieces(op)
        yield op, field(op, END)


def source_of(module: Module) -> Source:
    (file,) = module.body.ops
    return _source("".join(text for _, text in _pieces(file)), file)


def _source(text: str, file: Op) -> Source:
    return Source(text, field(file, "suffix"), tuple(shlex.split(field(file, "flags"))))


class Line(NamedTuple):
    statement: Op
    place: str
    """Words such as "line 7", which count in the file that the user wrote."""


def lines_of(module: Module) -> dict[int, Line]:
    """Return the statement at each line of the text that compilers get."""
    found: dict[int, Line] = {}
    counts: dict[str, int] = {}
    for op, text in _pieces(module.body.ops[0]):
        origin = field(op, ORIGIN)
        for _ in range(text.count("\n")):
            counts[origin] = counts.get(origin, 0) + 1
            place = f"line {counts[origin]}" + (f" of {origin}" if origin else "")
            found[len(found) + 1] = Line(op, place)
    return found


def codes_in(module: Module) -> list[str]:
    """Return the `plain` form of each statement."""
    return [statements.plain(field(op, CODE)) for op in statements_in(module)]


def is_directive(op: Op) -> bool:
    return field(op, CODE).startswith(DIRECTIVE)


def left_out(module: Module) -> list[str]:
    return field(module.body.ops[0], "left_out").split()


def has_main_program(module: Module) -> bool:
    """Whether a statement stands outside all modules and procedures. `program` may be left out."""
    blocks = module.body.ops[0].regions[0].blocks
    outermost = (field(op, CODE) for block in blocks for op in block.ops)
    codes = (
        code for code in outermost if code and not statements.plain(code).startswith("include")
    )
    return any(
        statements.opens(code) not in ("function", "subroutine", "module", "submodule", "block")
        for code in codes
    )


def rewrite(op: Op, code: str, indent: str | None = None) -> None:
    """Give a statement other code, and drop the comments before it and before its end."""
    is_fixed = _source("", op.top().body.ops[0]).is_fixed
    if indent is None:
        indent = "".join(re.findall(r"(?m)^ *(?=\S)", field(op, TEXT))[-1:])
    ends = statements.split(field(op, END), is_fixed=is_fixed)
    set_field(op, CODE, code)
    for name, one in ((TEXT, code), (END, ends[0].code if ends else "")):
        set_field(op, name, statements.written(one, indent, is_fixed=is_fixed))


def reindented(module: Module) -> Module:
    """Return a copy of a reduced listing as one file, with the blocks of plain lines indented."""
    copy = clone_module(module)
    for op in statements_in(copy):
        set_field(op, ORIGIN, "")
        if (field(op, TEXT) + field(op, END)).count("\n") <= 1 + bool(op.regions):
            depth = (
                len(list(op.ancestors())) - 2 - (statements.plain(field(op, CODE)) in _OUTDENTED)
            )
            rewrite(op, field(op, CODE), "  " * depth)
    return copy
