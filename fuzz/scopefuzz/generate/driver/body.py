"""Writes the body of a function of the test driver, as text."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count, product

from scopecheck.dialects.llvm.types import POINTER
from scopecheck.engine.inputs import stubs
from scopecheck.engine.runs import Near
from scopecheck.engine.values.arrays import flat
from scopecheck.ir import attributes
from scopecheck.ir.floats import round_float
from scopecheck.ir.types import Sort, Type, parse_type


class Inexpressible(Exception):
    """Raised when the test driver cannot write an argument or print a value."""


@dataclass
class Body:
    """The ops of one function in custom syntax, in the llvm dialect wherever the types allow."""

    lines: list[str] = field(default_factory=list)
    names: Iterator[int] = field(default_factory=count)

    def value(self, op: str) -> str:
        self.lines.append(f"%v{next(self.names)} = {op}")
        return self.lines[-1].partition(" ")[0]

    def constant(self, value: float | tuple[float, ...], type: str) -> str:
        parsed = parse_type(type)
        if isinstance(value, tuple):
            lanes = [attributes.literal(lane, parsed.scalar) for lane in flat(value)]
            literal = attributes.dense(lanes, parsed)
        else:
            literal = attributes.typed_literal(value, parsed)
        is_llvm = parsed.scalar.text != "index" and len(parsed.shape) < 2
        return self.value(
            f"llvm.mlir.constant({literal}) : {type}" if is_llvm else f"arith.constant {literal}"
        )

    def scalars(self, value: str, type: Type) -> Iterator[tuple[str, str]]:
        """Yield the name and type of each scalar in a value, and emit the ops that extract them."""
        if type.sort is Sort.VECTOR:
            for place in product(*map(range, type.shape)):
                if len(place) == 1 and type.element.text != "index":
                    lane = self.constant(place[0], "i32")
                    op = f"llvm.extractelement {value}[{lane} : i32] : {type.text}"
                else:
                    op = f"vector.extract {value}{list(place)}"
                    op += f" : {type.element.text} from {type.text}"
                yield self.value(op), type.element.text
        elif type.sort in (Sort.STRUCT, Sort.ARRAY):
            for at in range(len(type.members) if type.sort is Sort.STRUCT else type.shape[0]):
                member = self.value(f"llvm.extractvalue {value}[{at}] : {type.text}")
                yield from self.scalars(member, type.member(at))
        else:
            yield value, type.text

    def is_near(self, value: str, type: str, right: Near) -> str:
        """Emit ops that test whether a float is within the error of an inexact one."""
        tests = []
        for predicate, end in (("oge", -right.error), ("ole", right.error)):
            limit = self.constant(round_float(right.sample + end, parse_type(type)), type)
            tests.append(self.value(f'llvm.fcmp "{predicate}" {value}, {limit} : {type}'))
        return self.value(f"llvm.and {tests[0]}, {tests[1]} : i1")

    def show_global(self, name: str) -> None:
        address = self.value(f"llvm.mlir.addressof @{name} : {POINTER}")
        self.show(self.value(f"llvm.load {address} : {POINTER} -> i64"))

    def word(self, value: str, type: str) -> str:
        """Emit ops that turn the bits of a scalar into an i64, and return the name of that i64."""
        parsed = parse_type(type)
        if not stubs.is_logged(type):
            raise Inexpressible(type)
        if parsed.sort is Sort.FLOAT:
            return self.word(
                self.value(f"llvm.bitcast {value} : {type} to i{parsed.width}"), f"i{parsed.width}"
            )
        widen = "arith.index_castui" if type == "index" else "llvm.zext"
        return value if type == "i64" else self.value(f"{widen} {value} : {type} to i64")

    def show(self, word: str) -> None:
        self.lines += [
            f"llvm.call @printU64({word}) : (i64) -> ()",
            "llvm.call @printNewline() : () -> ()",
        ]

    def function(self, op_name: str, header: str, results: Sequence[tuple[str, str]] = ()) -> str:
        names, types = (", ".join(result[part] for result in results) for part in (0, 1))
        ending = op_name.replace(".func", ".return") + (f" {names} : {types}" if results else "")
        return "\n".join([f"{op_name} {header} {{", *self.lines, ending, "}\n"])
