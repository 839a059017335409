"""Writes a store as a Fortran assignment, or as one of the constructs that do the same."""

from __future__ import annotations

from scopecheck.ir import Op, Value
from scopecheck.ir.types import parse_type
from scopefuzz.generate.fortran import recipes
from scopefuzz.generate.fortran.spellings import OF_AN_ARRAY, TYPES, Spelling
from scopefuzz.targets.fortran.expressions import Expressions, bare, combination, lanes_of
from scopefuzz.targets.fortran.variables import (
    ENCODINGS,
    LARGEST_ENCODED,
    Misspelled,
    Name,
    kind_of,
    type_name,
)


def _is_small(value: Value) -> bool:
    op = value.definer
    if op and op.opdef.is_constant:
        return all(0 <= lane <= LARGEST_ENCODED for lane in lanes_of(op))
    return op is not None and op.name == "llvm.and" and any(map(_is_small, op.operands))


class Assignments:
    def __init__(self, values: Expressions) -> None:
        self._values = values
        self.procedures: dict[str, list[str]] = {}
        """The internal procedures that the assignments call, by name."""

    def lines(self, store: Op, *, plainly: bool = False) -> list[str]:
        values, (value, pointer) = self._values, store.operands
        type = parse_type(value.type)
        name, place = values.place(pointer, type)
        if name.encoding and values.names.is_reducing(name):
            return [f"{place} = {self._update(store, name, place)}"]
        if name.encoding and not _is_small(value):
            name.forbid(*TYPES)
        stored = (name.encoding.stored if name.encoding else "{0}").format
        expression, shape = bare(values.of(value)), f"({type.length})" if type.shape else ""
        spellings = () if plainly else values.names.spellings_of(store)
        spelling = next((one for one in spellings if shape or one not in OF_AN_ARRAY), None)
        spelling = None if shape and not kind_of(type) else spelling
        if spelling is Spelling.ASSOCIATE:
            return [f"associate (z => {place})", f"  z = {stored(expression)}", "end associate"]
        if spelling is Spelling.CALL:
            setter = self._setter(name, type_name(type), shape, stored("y"))
            # A vector whose lanes are all equal is written as a scalar.
            zeros = f" + spread(0, 1, {type.length})" if shape else ""
            return [f"call {setter}({place}, ({expression}){zeros})"]
        if spelling is not Spelling.BLOCK and spelling not in OF_AN_ARRAY:
            return [f"{place} = {stored(expression)}"]
        lower, upper = (name.bounds[0], name.bounds[-1]) if shape else (0, 0)
        element, last = f"{place}(k + ({lower - 1})) = {stored('b(k)')}", type.length
        inner = {
            Spelling.BLOCK: [f"{place} = {stored('b')}"],
            Spelling.REVERSED: [f"{place}({upper}:{lower}:-1) = {stored(f'b({last}:1:-1)')}"],
            Spelling.WHERE: [
                f"where (b > 9) {place} = {stored('b')}",
                f"where (b <= 9) {place} = {stored('b')}",
            ],
            Spelling.FORALL: [f"forall (k = 1:{last}) {element}"],
            Spelling.CONCURRENT: [f"do concurrent (k = 1:{last})", f"  {element}", "end do"],
        }[spelling]
        declared = [f"{type_name(type)} :: b{shape}", *["integer :: k"] * ("k = " in inner[0])]
        return [
            "block",
            *(f"  {line}" for line in (*declared, f"b = {expression}", *inner)),
            "end block",
        ]

    def _update(self, store: Op, name: Name, place: str) -> str:
        """Return the expression that combines a value into a reduction's copy, in its own type."""
        values, value = self._values, store.operands[0]
        op, encoding = value.definer, name.encoding
        if op and encoding and (operator := recipes.OPERATORS.get(op.name)) in encoding.operators:
            old, part = op.operands
            load = old.definer
            is_update = (
                load
                and load.opdef.is_load
                and values.place(load.operands[0], parse_type(old.type))[1] == place
            )
            if is_update and _is_small(part):
                return combination(operator, place, encoding.stored.format(bare(values.of(part))))
        raise Misspelled(name.origin, *name.spellings & ENCODINGS.keys())

    def _setter(self, name: Name, type: str, shape: str, stored: str) -> str:
        setter = f"set_{name.text}" + "_all" * bool(shape)
        self.procedures[setter] = [
            f"subroutine {setter}(x, y)",
            f"  {name.element_type}, intent(out) :: x{shape}",
            f"  {type}, intent(in) :: y{shape}",
            f"  x = {stored}",
            "end subroutine",
        ]
        return setter
