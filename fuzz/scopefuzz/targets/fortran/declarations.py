"""Puts a Fortran program together around its statements: modules, declarations and procedures."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from scopefuzz.generate.fortran.spellings import Spelling
from scopefuzz.targets.fortran.variables import Name, Names

_WIDTH = 100
_PASSED = {Spelling.DUMMY, Spelling.SECTION}


def derived_type(name: Name) -> str:
    return f"{name.text}_type"


def _type_and_entity(name: Name) -> tuple[str, str]:
    """Return the declaration of a variable's data, before and after `::` and without its name."""
    has, deferred = name.spellings.__contains__, "(:)" * bool(name.bounds)
    for spelling, word in ((Spelling.ALLOCATABLE, "allocatable"), (Spelling.POINTER, "pointer")):
        if has(spelling):
            return f"{name.element_type}, {word}", deferred
    return name.element_type, f"({name.bounds[0]}:)" if has(Spelling.SECTION) else name.extent


def _types(names: Iterable[Name]) -> Iterator[str]:
    for name in (name for name in names if Spelling.COMPONENT in name.spellings):
        yield f"type {derived_type(name)}"
        yield "  integer(2) :: tag"
        yield "  {} :: x{}".format(*_type_and_entity(name))
        yield "end type"


def _spread(name: Name) -> tuple[str, str]:
    """Return the declaration of a wider array, and its section that holds the variable."""
    size = 2 * len(name.bounds)
    shape, section = (f"({size})", f"({size}:1:-2)") if size else ("", "")
    return f"{name.text}_data{shape}", f"{name.text}_data{section}"


def _declared(names: Sequence[Name], *, in_module: bool = False) -> Iterator[str]:
    groups: dict[str, list[str]] = {}
    rest = []
    for name in names:
        has = name.spellings.__contains__
        kind, shape = _type_and_entity(name)
        if has(Spelling.COMPONENT):
            kind, shape = f"type({derived_type(name)})", ""
        is_static = has(Spelling.SAVE) or name.is_threadprivate
        kind += ", save" * (is_static and not (has(Spelling.COMMON) or in_module))
        groups.setdefault(kind, []).append(name.text + shape)
        if has(Spelling.POINTER):
            groups.setdefault(f"{name.element_type}, target", []).append(_spread(name)[0])
        if has(Spelling.COMMON):
            groups.setdefault("integer(8)", []).append(f"{name.text}_pad")
            rest.append(f"common {common_block(name)} {name.text}_pad, {name.text}")
        if name.is_threadprivate:
            rest.append(f"!$omp threadprivate({common_block(name)})")
    yield from (f"{kind} :: {', '.join(entities)}" for kind, entities in groups.items())
    yield from rest


def common_block(name: Name) -> str:
    """Return the name of a variable's common block as clauses list it, or else its own."""
    return f"/{name.text}_block/" if Spelling.COMMON in name.spellings else name.text


def _prologue(names: Sequence[Name]) -> Iterator[str]:
    if allocated := [n.data + n.extent for n in names if Spelling.ALLOCATABLE in n.spellings]:
        yield f"allocate({', '.join(allocated)})"
    for name in (name for name in names if Spelling.POINTER in name.spellings):
        lower = f"({name.bounds[0]}:)" if name.bounds else ""
        yield f"{name.text}{lower} => {_spread(name)[1]}"


def _epilogue(names: Sequence[Name]) -> Iterator[str]:
    static = (n for n in names if not n.spellings.isdisjoint((Spelling.SAVE, Spelling.MODULE)))
    if allocated := [name.data for name in static if Spelling.ALLOCATABLE in name.spellings]:
        yield f"deallocate({', '.join(allocated)})"


def _indented(lines: Iterable[str]) -> list[str]:
    return [f"  {line}" for line in lines]


@dataclass(frozen=True)
class Unit:
    """The parts of a program unit that do not depend on how its variables are spelled."""

    header: str
    specification: Sequence[str]
    opening: Sequence[str]
    statements: Sequence[str]
    procedures: Sequence[str]
    footer: str = ""

    def text(self, names: Names) -> str:
        variables = [name for name in names.all if name.text[0] != "a"]

        def spelled(*spellings: Spelling) -> list[Name]:
            return [name for name in variables if not name.spellings.isdisjoint(spellings)]

        shared, hosted, passed = spelled(Spelling.MODULE), spelled(Spelling.HOST), spelled(*_PASSED)
        own = [name for name in variables if name not in (*shared, *hosted)]
        in_module = [*_types(variables), *_declared(shared, in_module=True)]
        lines = ["module data", *_indented(in_module), "end module", ""] * bool(in_module)
        declared = [
            f"!$omp declare reduction({i} : {t} : {r}" for (i, t), r in names.reductions.items()
        ]
        top = ["use data"] * bool(in_module) + [*self.specification]
        inner, body = (
            [*_declared(own), *declared],
            [*_prologue(variables), *self.statements, *_epilogue(variables)],
        )
        procedures = [*self.procedures]
        if hosted or passed:
            dummies = ", ".join(name.text for name in passed)
            procedures += [
                f"subroutine body({dummies})",
                *_indented([*inner, *body]),
                "end subroutine",
            ]
            inner, body = _host(hosted, passed)
        lines += [self.header, *_indented([*top, *inner, *self.opening, *body])]
        lines += ["contains", *_indented(procedures)] * bool(procedures)
        lines += ["end", *self.footer.splitlines()]
        return "".join(f"{part}\n" for line in lines for part in _wrapped(line))


def _host(hosted: Sequence[Name], passed: Sequence[Name]) -> tuple[list[str], list[str]]:
    """Return the declarations and the statements of the host that calls the program's body."""
    sections = [name for name in passed if Spelling.SECTION in name.spellings]
    declared = list(_declared([*hosted, *(name for name in passed if name not in sections)]))
    declared += [f"{name.element_type} :: {_spread(name)[0]}" for name in sections]
    actuals = (_spread(name)[1] if name in sections else name.text for name in passed)
    return declared, [f"call body({', '.join(actuals)})"]


def _wrapped(line: str) -> list[str]:
    if len(line) <= _WIDTH:
        return [line]
    indent = line[: len(line) - len(line.lstrip())] + ("!$omp& " if "!$omp" in line else "  ")
    parts = textwrap.wrap(
        line, _WIDTH - 2, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )
    return [*(f"{part} &" for part in parts[:-1]), parts[-1]]
