"""Writes a main program for a file that has none: it calls each procedure and prints the results.

The procedures and their arguments are read from Flang's table of symbols. Arguments are allocated
with room to spare, so that valgrind sees an access past their ends.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from math import prod
from typing import NamedTuple

from scopecheck.fortran.statements import arguments as split_at_commas

_PROCEDURE = re.compile(r" *([a-z]\w*)((?:, [\w()]+)*) \((Function|Subroutine)\): Subprogram (.*)")
_SCOPE = re.compile(r" *(\w+) scope: (\S*)")
_ENTITY = re.compile(
    r" *(\w+)((?:, [\w()]+)*).*?: ObjectEntity (?:dummy|funcResult) type: "
    r"(INTEGER|REAL|COMPLEX|LOGICAL|CHARACTER)\(((?:\*,|\d+_\d,)?\d+)\)(?: shape: (.*))?"
)
_NUMBERS = (7, 2, 1)
"""The value of the first integer argument in each call. Later ones count up from it."""
_ROOM = 4096
_EXTENT = 12
_FILLERS = {
    "integer": "mod({0} * 5, 7) + 1",
    "real": "0.25 * (mod({0} * 5, 11) + 1)",
    "complex": "cmplx(mod({0}, 5) + 1, mod({0}, 3) - 1)",
    "logical": "mod({0}, 3) == 1",
    "character": "achar(97 + mod({0}, 26)) // 'bcd'",
}


class _Entity(NamedTuple):
    name: str
    category: str
    type: str
    attributes: list[str]
    shape: list[str]

    @property
    def is_described(self) -> bool:
        """Whether it is an array that takes its shape from the actual argument."""
        return bool(self.shape) and all(bounds.endswith(":") for bounds in self.shape)

    @property
    def declaration(self) -> str:
        shape = f"({','.join(':' * len(self.shape))})" if self.is_described else "(*)"
        return (
            f"{', '.join([self.type, *self.attributes])} :: {self.name}{shape * bool(self.shape)}"
        )

    @property
    def extents(self) -> list[int]:
        if self.is_described or not self.shape:
            return [_EXTENT] * len(self.shape)
        known = (re.fullmatch(r"(-?\d+)_8:(-?\d+)_8", bounds) for bounds in self.shape)
        return [max(prod(int(b[2]) - int(b[1]) + 1 if b else _EXTENT for b in known), _ROOM)]


class Driver(NamedTuple):
    text: str
    left_out: list[str]
    """The procedures for whose arguments no values can be made."""


def _entity(line: str) -> _Entity | None:
    if (match := _ENTITY.fullmatch(line)) is None:
        return None
    name, attributes, category, parameters, shape = match.groups("")
    length, _, kind = parameters.rpartition(",")
    type = f"{category.lower()}({length.partition('_')[0] or kind})"
    listed = attributes.lower().split(", ")[1:]
    return _Entity(name, category.lower(), type, listed, split_at_commas(shape) if shape else [])


def _call(name: str, given: list[_Entity], is_function: bool) -> Iterator[str]:
    """Yield the body of a subroutine that calls a procedure several times."""
    variables = [f"arg{position}" for position in range(len(given))]
    yield "integer :: round_, i_"
    for one, variable in zip(given, variables, strict=True):
        storage = "pointer" if "pointer" in one.attributes else "allocatable"
        shape = f"({','.join(':' * len(one.extents))})" if one.shape else ""
        yield f"{one.type.replace('*', '6')}, {storage} :: {variable}{shape}"
    yield f"integer, parameter :: numbers_({len(_NUMBERS)}) = {list(_NUMBERS)}"
    yield f"do round_ = 1, {len(_NUMBERS)}"
    for position, (one, variable) in enumerate(zip(given, variables, strict=True)):
        sizes = ", ".join(map(str, one.extents))
        yield f"allocate({variable}{f'({sizes})' * bool(sizes)})"
        if one.shape:
            value = _FILLERS[one.category].format(f"(i_ + {position})")
            yield f"{variable} = reshape([({value}, &"
            yield f"  i_ = 1, size({variable}))], shape({variable}))"
        elif one.category == "integer":
            earlier = sum(other.type == one.type and not other.shape for other in given[:position])
            yield f"{variable} = numbers_(round_) + {earlier}"
        else:
            yield f"{variable} = {_FILLERS[one.category].format(f'(round_ + {position})')}"
    yield f"print *, '{name}'"
    listed = ", &\n  ".join(variables)
    yield f"call shown_({name}({listed}))" if is_function else f"call {name}({listed})"
    for one, variable in zip(given, variables, strict=True):
        if {"allocatable", "pointer", "intent(in)", "value"}.isdisjoint(one.attributes):
            is_roomy = one.shape and not one.is_described
            yield f"print *, {variable}" + (f"(:{_EXTENT**2})" if is_roomy else "")
        yield f"if (allocated({variable})) deallocate({variable})" * (
            "pointer" not in one.attributes
        )
    yield "end do"


def _caller(module: str, match: re.Match[str], entities: dict[str, _Entity]) -> list[str] | None:
    """Return a subroutine that calls one procedure, or None if it cannot be called."""
    name, kind, rest = match[1], match[3].lower(), match[4]
    head, _, listed = rest.rpartition(" (") if " (" in rest else ("", "", rest[1:])
    names = [item.split()[-1] for item in split_at_commas(listed[:-1]) if item]
    result = head.split()[-1] if kind == "function" else ""
    if not entities.keys() >= {*names, *filter(None, [result])}:
        return None
    given = [entities[one] for one in names]
    if result and (entities[result].shape or "*" in entities[result].type):
        return None
    lines = [f"subroutine drive_{name}()", f"use {module}, only: {name}" * bool(module)]
    if not module:
        bound = re.search(r"bindName:(\S+)", rest)
        suffix = f" result({result})" * (result not in ("", name))
        suffix += f" bind(c, name='{bound[1]}')" if bound else ""
        declared = [entities[one].declaration for one in (*names, *filter(None, [result]))]
        dummies = ", &\n  ".join(names)
        lines += ["interface", f"{kind} {name}({dummies}) &\n  {suffix}".removesuffix(" &\n  ")]
        lines += [*declared, f"end {kind}", "end interface"]
    lines += _call(name, given, bool(result))
    if result:  # A function in an output list must not print.
        lines += ["contains", "subroutine shown_(x)", f"{entities[result].type} :: x", "print *, x"]
        lines.append("end subroutine")
    return [*lines, "end subroutine"]


def _procedures(symbols: str) -> Iterator[tuple[str, re.Match[str], dict[str, _Entity]]]:
    """Yield the module, table entry and arguments of each procedure that a caller can see."""
    scopes: dict[int, tuple[str, str]] = {}
    found: dict[tuple[str, str], tuple[re.Match[str], dict[str, _Entity]]] = {}
    for line in symbols.splitlines():
        depth = len(line) - len(line.lstrip())
        scopes = {at: scope for at, scope in scopes.items() if at < depth}
        path = [scope for scope in scopes.values() if scope[0] != "Global"]
        module = "".join(name for kind, name in path[:1] if kind == "Module")
        inner = path[bool(module) :]
        if scope := _SCOPE.match(line):
            scopes[depth] = (scope[1], scope[2])
        elif not inner and (match := _PROCEDURE.match(line)):
            if not re.search(r"\bPRIVATE\b|isInterface", line):
                found[module, match[1]] = match, {}
        elif len(inner) == 1 and (module, inner[0][1]) in found and (entity := _entity(line)):
            found[module, inner[0][1]][1][entity.name] = entity
    for (module, _), (match, entities) in found.items():
        yield module, match, entities


def driver_for(symbols: str, *, is_fixed: bool, besides: set[str]) -> Driver:
    """Return the driver for the procedures in a table of symbols, but for the modules `besides`."""
    lines, calls, left_out = [], [], []
    for module, match, entities in _procedures(symbols):
        if module not in besides and (caller := _caller(module, match, entities)):
            lines += caller
            calls.append(f"call drive_{match[1]}()")
        elif module not in besides:
            left_out.append(match[1])
    whole = "\n".join(filter(None, [*lines, "program driver_", *calls, "end program"])) + "\n"
    if is_fixed:
        whole = re.sub(r"(?m)^", " " * 6, whole.rstrip()).replace("&\n      ", "\n     &") + "\n"
    return Driver(whole if calls else "", left_out)
