"""Edits to a listing. They know little of Fortran, and the compilers reject what they break."""

from __future__ import annotations

import re
from collections.abc import Iterator

from scopecheck.fortran import listing, statements
from scopecheck.fortran.listing import CODE, END, TEXT, field
from scopecheck.ir import Module, Op
from scopefuzz.triage.reduce.edit import Draft, Edit, Pass, on

_LIST = re.compile(r"::|^(?:integer|real|logical|complex)\b(?!.*::)|^print[^,]*,|\bonly ?:", re.I)
_SHORTER = (
    (r"(?i)^if ?\(.*\) ?(?=[a-z]+\b)(?!then)", ""),
    (r"(?i), ?(?:intent\(\w+\)|target|save|value|optional|volatile|contiguous)", ""),
    (r"(?<![<>=/])= ?(?![=>]).+$", "= 1"),
    (r" ?[-+*/] ?[\w.]+\b(?! ?\()", ""),
    (r"\b\d\d+\b", "4"),
)
"""Patterns for parts of a statement, each with a simpler text for its place."""


def remove_statements(module: Module) -> Iterator[Edit]:
    """Propose removing each statement or block. Without `implicit none`, types would change."""
    for op in reversed(listing.statements_in(module)):
        if statements.plain(field(op, CODE)) != "implicit none":
            yield on(op, Draft.remove)


def _unwrap(draft: Draft, op: Op) -> None:
    for inner in [inner for block in op.regions[0].blocks for inner in block.ops]:
        op.insert_before(inner)
    op.detach()


def unwrap_blocks(module: Module) -> Iterator[Edit]:
    for op in listing.statements_in(module):
        if op.regions and statements.opens(field(op, CODE)) not in statements.UNITS:
            yield on(op, _unwrap)


def _replace(draft: Draft, op: Op, old: str, new: str) -> None:
    listing.rewrite(op, field(op, CODE).replace(old, new, 1))


def remove_comments(module: Module) -> Iterator[Edit]:
    for op in listing.statements_in(module):
        if re.search(r"!(?!\$)|\n.*\n", field(op, TEXT)) or field(op, END).count("\n") > 1:
            yield on(op, _replace, "", "")


def remove_clauses(module: Module) -> Iterator[Edit]:
    for op in filter(listing.is_directive, listing.statements_in(module)):
        code = field(op, CODE)
        for clause in re.findall(r",? \w+(?: ?\((?:[^()]|\([^()]*\))*\))?", code)[1:]:
            yield on(op, _replace, clause, "")


def shorten_lists(module: Module) -> Iterator[Edit]:
    """Propose dropping each item of a declaration, an output list or a pair of parentheses."""
    for op in listing.statements_in(module):
        code = field(op, CODE)
        lists = [code[start:end] for start, end in statements.groups(code)]
        lists += [code[match.end() :] for match in _LIST.finditer(code)]
        for text in lists:
            first, *others = statements.arguments(
                text.partition(":")[2] or text if listing.is_directive(op) else text
            )
            for item in others:
                yield from (
                    on(op, _replace, old, "")
                    for old in re.findall(f", *{re.escape(item)}(?!\\w)", text)[:1]
                )
            for old in re.findall(f"{re.escape(first)} *, *", text)[:1] if others else ():
                yield on(op, _replace, old + others[0], others[0])


def simplify_statements(module: Module) -> Iterator[Edit]:
    for op in listing.statements_in(module):
        for pattern, simpler in _SHORTER:
            for old in re.findall(pattern, field(op, CODE)):
                yield on(op, _replace, old, simpler)


COARSE: tuple[Pass, ...] = (remove_comments, remove_statements, remove_clauses, unwrap_blocks)
PASSES = (*COARSE, shorten_lists, simplify_statements)
