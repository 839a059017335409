"""Fortran variables, expressions and assignments, and which code may access each variable."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from scopecheck.dialects.llvm.types import POINTER
from scopecheck.ir import Op, Region, Value, attributes
from scopefuzz.generate.core import ops, symbols
from scopefuzz.generate.core.builder import Builder
from scopefuzz.generate.fortran import spellings
from scopefuzz.generate.fortran.spellings import Spelling

INTEGER, LOGICAL = "i32", "i1"
_LENGTH = 4
ARRAY = f"vector<{_LENGTH}x{INTEGER}>"
IDEMPOTENT = ("andi", "ori", "maxsi", "minsi")
COUNTING = ("addi", "addi", "xori")
OF_LOGICALS = ("andi", "ori", "xori")
_MASK = 1023


@dataclass(frozen=True, eq=False)
class Variable:
    """A Fortran variable as one piece of code sees it. A private copy is a separate Variable."""

    pointer: Value | str
    """The variable's address, or the name of the global if the variable is threadprivate."""
    type: str
    is_allocatable: bool = False


@dataclass(frozen=True)
class Sum:
    """A thread's private copy of a reduction variable, which code may only combine values into."""

    variable: Variable
    operation: str
    variance: int


@dataclass
class View:
    """The values and variables that code at one point may use, on every path to that point."""

    values: list[Value]
    readable: list[Variable] = field(default_factory=list)
    writable: list[Variable] = field(default_factory=list)
    """The variables that this code may write, because no other thread accesses them."""
    sums: list[Sum] = field(default_factory=list)
    shared: list[Variable] = field(default_factory=list)
    """The variables that the innermost team shares, if this code stands directly in its region."""
    of_team: list[Variable] = field(default_factory=list)
    """The shared variables that no other team reads, which may be written between barriers."""
    variance: int = 0
    """The number of enclosing OpenMP teams in which every thread runs this code."""
    scratch: list[Variable] = field(default_factory=list)
    """The private variables that are assigned before each use, as the index of a loop is."""

    def copy(self) -> View:
        lists = ("values", "readable", "writable", "sums", "shared", "of_team", "scratch")
        return replace(self, **{name: getattr(self, name).copy() for name in lists})

    def hide(self, variable: Variable) -> None:
        for listed in (self.readable, self.writable, self.shared, self.of_team):
            if variable in listed:
                listed.remove(variable)


def address(g: Builder, variable: Variable) -> Value:
    if isinstance(variable.pointer, Value):
        return variable.pointer
    name = {"global_name": f"@{variable.pointer}"}
    return g.compute(
        "omp.threadprivate", [g.compute("llvm.mlir.addressof", (), POINTER, name)], POINTER
    )


def declare(g: Builder, view: View) -> Variable:
    type = ARRAY if g.may("fortran-arrays", 0.4) else INTEGER
    type = LOGICAL if g.may("fortran-logicals", 0.3) else type
    if g.place.depth == 0 and g.may("fortran-threadprivate", 0.4):
        variable = Variable(f"own{len(g.symbols)}", type)
        properties = {"sym_name": f'"{variable.pointer}"', "global_type": type}
        properties |= {"linkage": "#llvm.linkage<internal>", "addr_space": "0 : i32"}
        op = Op("llvm.mlir.global", (), (), properties, [Region()])
        g.symbols[str(variable.pointer)] = op
    else:
        op = g.emit("llvm.alloca", [ops.constant(g, "i64", 1)], [POINTER], {"elem_type": type})
        variable = Variable(op.result, type, g.may("fortran-allocatables", 0.5))
        op.attributes = {Spelling.ALLOCATABLE.value: ""} if variable.is_allocatable else {}
    spellings.of_variable(g, op, is_threadprivate=isinstance(variable.pointer, str))
    view.writable.append(variable)
    assign(g, view, variable)
    return variable


def small(g: Builder, value: Value) -> Value:
    op = value.definer
    is_small = value.type == LOGICAL or (op and (op.opdef.is_constant or op.name == "llvm.and"))
    return value if is_small else ops.binary(g, "andi", value, _MASK)


def _element(g: Builder, variable: Variable, index: int) -> Value:
    place = {"elem_type": INTEGER, "rawConstantIndices": attributes.array([index])}
    return g.compute("llvm.getelementptr", [address(g, variable)], POINTER, place)


def _as_integer(g: Builder, logical: Variable) -> Value:
    truth = g.compute("llvm.load", [address(g, logical)], LOGICAL)
    return g.compute(
        "llvm.select", [truth, *(ops.constant(g, INTEGER, n) for n in (21, 8))], INTEGER
    )


def _operand(g: Builder, view: View, type: str) -> Value:
    options = [v for v in view.readable if type == INTEGER or v.type == ARRAY]
    if options and g.choices.chance(0.65):
        variable = g.choices.recent(options)
        if variable.type == LOGICAL:
            return _as_integer(g, variable)
        is_whole = variable.type == type
        pointer = (
            address(g, variable) if is_whole else _element(g, variable, g.choices.below(_LENGTH))
        )
        return g.compute("llvm.load", [pointer], type)
    if type == ARRAY:
        return ops.lanes(g, ARRAY, [g.choices.below(50) for _ in range(_LENGTH)])
    is_constant = g.choices.chance(0.3)
    return (
        ops.constant(g, type, g.choices.below(50)) if is_constant else g.choices.recent(view.values)
    )


def test(g: Builder, view: View) -> Value:
    predicate = g.choices.pick(("slt", "sgt", "ne"))
    return ops.compare(g, predicate, expression(g, view), expression(g, view))


def expression(g: Builder, view: View, type: str = INTEGER) -> Value:
    if type == LOGICAL:
        return test(g, view)
    value = _operand(g, view, type)
    if g.choices.chance(0.3):
        return value
    if g.choices.chance(0.3):
        value = ops.binary(g, "muli", value, 3, "nsw")
    operation = g.choices.pick(("addi", "addi", "subi", "xori", "maxsi"))
    flags = "nsw" if operation in ("addi", "subi") else ""
    return small(g, ops.binary(g, operation, value, _operand(g, view, type), flags))


def assign(g: Builder, view: View, variable: Variable) -> None:
    """Emit an assignment to the whole variable, after which the variable may be read."""
    value = small(g, expression(g, view, variable.type))
    store = g.emit("llvm.store", [value, address(g, variable)])
    spellings.of_assignment(g, store, is_array=variable.type == ARRAY)
    if variable not in view.readable:
        view.readable.append(variable)


def assign_some(g: Builder, view: View) -> None:
    variable = g.choices.recent(view.writable)
    if variable.type == ARRAY and variable in view.readable and g.choices.chance(0.5):
        value = small(g, expression(g, view))
        store = g.emit("llvm.store", [value, _element(g, variable, g.choices.below(_LENGTH))])
        spellings.of_assignment(g, store, is_array=False)
    else:
        assign(g, view, variable)


def use_scratch(g: Builder, view: View) -> None:
    pointer = address(g, g.choices.pick(view.scratch))
    g.emit("llvm.store", [small(g, expression(g, view)), pointer])
    view.values.append(g.compute("llvm.load", [pointer], INTEGER))


def show(g: Builder, variable: Variable) -> None:
    if variable.type == LOGICAL:
        symbols.call_external(g, "observe", [_as_integer(g, variable)])
        return
    is_array = variable.type == ARRAY
    places = [_element(g, variable, at) for at in (0, _LENGTH - 1)] if is_array else []
    loaded = [g.compute("llvm.load", [at], INTEGER) for at in places or [address(g, variable)]]
    symbols.call_external(g, "observe", loaded)


def usable_sums(view: View) -> list[Sum]:
    return [s for s in view.sums if s.operation in IDEMPOTENT or s.variance == view.variance]


def contribute(g: Builder, view: View, total: Sum) -> None:
    variable = total.variable
    part = small(g, expression(g, view, variable.type))
    old = g.compute("llvm.load", [address(g, variable)], variable.type)
    g.emit("llvm.store", [ops.binary(g, total.operation, old, part), address(g, variable)])


def conclude(g: Builder, view: View) -> None:
    """Emit code that makes the current body's results visible, by a reduction or a call."""
    for total in usable_sums(view)[-2:]:
        contribute(g, view, total)
    if not view.variance:
        symbols.call_external(g, "observe", [expression(g, view)])
