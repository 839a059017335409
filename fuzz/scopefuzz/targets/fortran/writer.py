"""The writer of Fortran that means the same as a function of the llvm, scf and omp dialects.

Each alloca is a variable, and a vector is an array. A variable that is defined in a construct is
private to it. Anything whose meaning Fortran would change is refused with `Inexpressible`.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, repeat
from typing import Any

from scopecheck.dialects.omp import clauses as openmp
from scopecheck.dialects.omp.conformance import is_ill_formed
from scopecheck.ir import Block, Module, Op, Region, Value, graph
from scopecheck.ir.operands import allocated_type, constant_integer, successor_operands
from scopecheck.ir.symbols import callee_name, defined_functions, is_declaration, symbol_name
from scopecheck.ir.types import parse_type
from scopefuzz.generate.fortran.spellings import Spelling
from scopefuzz.targets.fortran import spelled
from scopefuzz.targets.fortran.assignments import Assignments
from scopefuzz.targets.fortran.clauses import Clauses
from scopefuzz.targets.fortran.declarations import Unit
from scopefuzz.targets.fortran.expressions import Expressions, bare, literal
from scopefuzz.targets.fortran.variables import (
    Frame,
    Inexpressible,
    Misspelled,
    Names,
    kind_of,
    type_name,
)

_PLAIN = {"omp.barrier": "barrier", "omp.taskwait": "taskwait", "omp.taskyield": "taskyield"}
_BLOCKS = {"omp.critical": "critical", "omp.ordered.region": "ordered", "omp.masked": "masked"}
_BLOCKS |= {"omp.master": "master", "omp.taskgroup": "taskgroup"}
_WITH_DATA = ("omp.parallel", "omp.teams", "omp.task", "omp.single", "omp.sections")
_LOOPS = {"omp.wsloop": "do", "omp.simd": "simd", "omp.distribute": "distribute"}
_LOOPS |= {"omp.taskloop": "taskloop"}


def subroutine(module: Module) -> str:
    """Return the module's function as a Fortran subroutine of the same name.

    The subroutine and the functions that it calls have C's calling convention.
    """
    writer = _written(module, prints=False)
    arguments = ", ".join(name.text for name in writer.arguments)
    header = f"subroutine {symbol_name(writer.function)}({arguments}) bind(c)"
    return writer.text(
        header, [f"{type_name(a.type)}, value :: {a.text}" for a in writer.arguments]
    )


def program(module: Module, arguments: Sequence[Any] | None, *, is_main: bool = True) -> str:
    """Return a whole Fortran program that runs the module's function once on `arguments`.

    With None, it reads them. The program prints a line for each call of an external function.
    Unless `is_main`, the code stands in a subroutine: the variables of a main program are static,
    which may hide a bug.
    """
    writer = _written(module, prints=True)
    declared = [
        f"{type_name(name.type)}, volatile :: {name.text} = {bare(literal(value, name.type))}"
        for name, value in zip(writer.arguments, chain(arguments or (), repeat(1)), strict=False)
    ]
    read = ", ".join(name.text for name in writer.arguments) if arguments is None else ""
    header, footer = ("program test", "") if is_main else ("subroutine run", "\ncall run\nend")
    return writer.text(header, declared, [f"read *, {read}"] * bool(read), footer)


def _written(module: Module, *, prints: bool) -> _Writer:
    """Write the module's statements, without those spellings that the program does not allow."""
    ignored: set[tuple[Op, Spelling]] = set()
    while True:
        try:
            return _Writer(module, Names(ignored), prints=prints)
        except Misspelled as error:
            ignored.add((error.args[0], error.args[1]))


class _Writer:
    def __init__(self, module: Module, names: Names, *, prints: bool) -> None:
        self._symbols, self._prints = module.symbols(), prints
        copiers = {
            name for op in module.op.walk() for name in openmp.recipe_names(op, "copyprivate")
        }
        functions = [f for f in defined_functions(module) if symbol_name(f) not in copiers]
        if (
            len(functions) != 1
            or module.op.has("omp.is_gpu")
            or not symbol_name(functions[0]).isalnum()
        ):
            raise Inexpressible("its functions: there must be one, for the host")
        self.function, self._names = functions[0], names
        self._values = Expressions(self.function, self._names, self._symbols)
        self._assignments = Assignments(self._values)
        self._lines: list[str] = []
        self._callees: dict[str, list[str]] = {}
        self._implied: set[Op] = set()
        """The ops that need no statement, since another one has their effect."""
        self._depth = self._labels = 0
        given = self.function.regions[0].entry.arguments
        self.arguments = [self._names.new("a", parse_type(one.type)) for one in given]
        if any(name.extent or not kind_of(name.type) for name in self.arguments):
            raise Inexpressible("arguments other than integers")
        self._values.bound.update(zip(given, self.arguments, strict=True))
        self._region(self.function.regions[0])

    def text(
        self, header: str, declared: Sequence[str], opening: Sequence[str] = (), footer: str = ""
    ) -> str:
        procedures = [*chain(*self._assignments.procedures.values())]
        specification = [*declared, *self._interfaces()]
        return Unit(header, specification, opening, self._lines, procedures, footer).text(
            self._names
        )

    def _interfaces(self) -> Iterator[str]:
        for name, types in self._callees.items():
            yield "interface"
            yield f"  subroutine {name}({', '.join(f'x{n}' for n in range(len(types)))}) bind(c)"
            yield from (f"    {type}, value :: x{n}" for n, type in enumerate(types))
            yield "  end"
            yield "end interface"

    def _say(self, line: str) -> None:
        self._lines.append("  " * self._depth + line)

    @contextmanager
    def _indented(self) -> Iterator[None]:
        self._depth += 1
        yield
        self._depth -= 1

    def _region(self, region: Region) -> None:
        dead = graph.unreachable_blocks(region)
        blocks = [block for block in region.blocks if block not in dead]
        if any(block.arguments for block in blocks[1:]):
            raise Inexpressible("the arguments of a block")
        labels = {block: self._label() for block in blocks[1:]}
        end = self._label() if labels else 0
        for block in _in_dominance_order(blocks):
            if block in labels:
                self._say(f"{labels[block]} continue")
            for op in block.ops[:-1]:
                self._op(op)
            self._leave(block, labels, end)
        if end:
            self._say(f"{end} continue")

    def _label(self) -> int:
        self._labels += 10
        return self._labels

    def _leave(self, block: Block, labels: dict[Block, int], end: int) -> None:
        op = block.ops[-1]
        if not op.successors:
            if op.operands or op.name == "llvm.unreachable":
                raise Inexpressible(f"this '{op.name}'")
            if end:
                self._say(f"goto {end}")
            return
        if op.name.endswith("switch") or any(successor_operands(op)):
            raise Inexpressible(f"this '{op.name}'")
        if op.operands:
            self._say(
                f"if ({bare(self._values.of(op.operands[0]))}) goto {labels[op.successors[0]]}"
            )
        self._say(f"goto {labels[op.successors[-1]]}")

    def _op(self, op: Op) -> None:
        values, opdef = self._values, op.opdef
        if values.is_written_at_its_use(op) or op in self._implied:
            return
        if op.name.startswith("omp.") and is_ill_formed(op):
            raise Inexpressible(f"'{op.name}' where it stands")
        if op.name == "llvm.alloca":
            self._alloca(op)
        elif op.name == "llvm.store" and not op.has("volatile_"):
            holder = op.parent_op
            is_divided = holder is not None and spelled.is_workshare(holder, values)
            lines = self._assignments.lines(op, plainly=is_divided)
            # A construct that begins with a block would end with it.
            opens_construct = re.match(r" *(!\$omp (?!end)|$)", "".join(self._lines[-1:]))
            for line in ["continue"] * bool(opens_construct and lines[0] == "block") + lines:
                self._say(line)
        elif opdef.is_pure or (op.name == "llvm.load" and not op.has("volatile_")):
            expression = bare(values.computed(op))
            values.bound[op.result] = self._names.new("t", parse_type(op.result.type))
            self._say(f"{values.of(op.result)} = {expression}")
        elif opdef.is_call:
            self._call(op)
        elif op.name in _PLAIN and not (op.operands or op.properties):
            self._say(f"!$omp {_PLAIN[op.name]}")
        elif op.name in _BLOCKS and not (op.operands or op.has("name")):
            self._between(
                f"!$omp {_BLOCKS[op.name]}", op.regions[0], f"!$omp end {_BLOCKS[op.name]}"
            )
        elif op.name in _LOOPS or op.has("omp.composite"):
            self._loop(op)
        elif inner := spelled.combined_with(op, values):
            for before in inner.parent.ops[: inner.parent.ops.index(inner)] if inner.parent else ():
                if before.opdef.is_pure:
                    self._op(before)
            (self._with_data if inner.name in _WITH_DATA else self._loop)(inner, op)
        elif op.name in _WITH_DATA:
            self._with_data(op)
        elif op.name == "scf.if" and not (op.results or op.regions[1].blocks):
            self._between(f"if ({bare(values.of(op.operands[0]))}) then", op.regions[0], "end if")
        elif op.name == "scf.for" and not op.results:
            if found := spelled.index_of(op, values):
                values.bound[op.regions[0].entry.arguments[0]] = found.variable
                self._implied.update(found.stores)
            (header,) = self._headers(op, [[bound] for bound in op.operands], listed=True)
            self._between(header, op.regions[0], "end do")
        else:
            raise Inexpressible(f"'{op.name}'")

    def _alloca(self, op: Op) -> None:
        """Declare the Fortran variable for an alloca.

        All executions of the alloca share that variable, so an alloca that may run again while its
        memory is live is refused.
        """
        holder = op.parent_op
        repeats = graph.blocks_in_cycle_with(op.parent) or (
            holder and holder.name.startswith("scf")
        )
        if repeats or constant_integer(op.operands[0]) != 1:
            raise Inexpressible("this alloca")
        self._values.bound[op.result] = self._names.new("v", allocated_type(op), op)

    def _call(self, op: Op) -> None:
        name, types = callee_name(op), [parse_type(operand.type) for operand in op.operands]
        is_plain = name.isidentifier() and name[0] != "_" and is_declaration(self._symbols[name])
        if op.results or not is_plain or any(type.shape or not kind_of(type) for type in types):
            raise Inexpressible("this call")
        arguments = [bare(self._values.of(operand)) for operand in op.operands]
        if self._prints:
            self._say(f"print '(*(g0, :, 1x))', {', '.join([repr(name), *arguments])}")
        else:
            self._callees[name] = list(map(type_name, types))
            self._say(f"call {name}({', '.join(arguments)})")

    def _between(self, opening: str, region: Region, closing: str) -> None:
        self._say(opening)
        with self._indented():
            self._region(region)
        self._say(closing)

    def _body(self, op: Op) -> None:
        if not op.opdef.is_container:
            with self._indented():
                self._region(op.regions[0])
            return
        outer = op.regions[0].entry
        for section in outer.ops[:-1]:
            arguments = zip(section.regions[0].entry.arguments, outer.arguments, strict=True)
            self._values.bound.update((own, self._values.bound[of]) for own, of in arguments)
            self._say("!$omp section")
            self._body(section)

    def _with_data(self, op: Op, *outer: Op) -> None:
        name = "workshare" if spelled.is_workshare(op, self._values) else op.name[len("omp.") :]
        words = [*(one.name.removeprefix("omp.") for one in outer), name]
        self._construct([*outer, op], " ".join(words), lambda: self._body(op))

    def _construct(
        self, ops: Sequence[Op], name: str, body: Callable[[], object], *more: str
    ) -> None:
        clauses, start = Clauses(ops, self._values, self._symbols), len(self._lines)
        frame = Frame(list(ops), clauses.listed)
        self._say("")
        self._names.frames.append(frame)
        body()
        self._names.frames.pop()
        self._lines[start] += " ".join(["!$omp", name, *more, *clauses.words(frame)])
        if clauses.closing or not ops[-1].opdef.is_loop_wrapper:
            self._say(" ".join(["!$omp end", name, *clauses.closing]))

    def _loop(self, op: Op, *outer: Op) -> None:
        """Write an OpenMP loop. Its wrappers become one directive, with any `outer` construct."""
        ops = [op]
        while not ops[-1].opdef.is_loop_nest:
            inner = ops[-1].regions[0].entry.ops if ops[-1].regions else []
            if not inner or any(not one.opdef.is_terminator for one in inner[1:]):
                raise Inexpressible(f"this '{op.name}'")
            ops.append(inner[0])
        *wrappers, nest = ops
        words = [_LOOPS.get(one.name, "parallel") for one in wrappers]
        words[:2] = words[1::-1] if words[0] == "parallel" else words[:2]
        bounds = openmp.loop_bounds(nest)

        def body() -> None:
            # The index of a simd loop would otherwise be written back.
            headers = self._headers(nest, bounds, listed="simd" in words)
            for header in headers:
                self._say(header)
            with self._indented():
                self._region(nest.regions[0])
            for _ in headers:
                self._say("end do")

        collapse = [f"collapse({len(bounds[0])})"] if bounds[0][1:] else []
        words[:0] = (one.name.removeprefix("omp.") for one in outer)
        self._construct([*outer, *wrappers], " ".join(words), body, *collapse)

    def _headers(self, loop: Op, bounds: Sequence[Sequence[Value]], *, listed: bool) -> list[str]:
        values, headers = self._values, []
        is_inclusive = openmp.attribute(loop, "loop_inclusive") is not None
        for index, lower, upper, step in zip(loop.regions[0].entry.arguments, *bounds, strict=True):
            last = values.of(upper) if is_inclusive else values.one_less(upper, step)
            parts = [values.of(lower), last, *[values.of(step)] * (constant_integer(step) != 1)]
            if index not in values.bound:
                values.bound[index] = self._names.new("i", parse_type(index.type), listed=listed)
            headers.append(f"do {values.of(index)} = {', '.join(map(bare, parts))}")
        return headers


def _in_dominance_order(blocks: list[Block]) -> list[Block]:
    """Return the blocks in breadth-first order, so that each value is named before it is used."""
    order = blocks[:1]
    for block in order:
        order += [other for other in dict.fromkeys(block.successors) if other not in order]
    return order
