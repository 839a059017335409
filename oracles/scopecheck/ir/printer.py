"""Prints IR in generic form. Values and blocks are numbered afresh; all else is kept."""

from __future__ import annotations

from functools import lru_cache

from scopecheck.ir.model import Attributes, Block, Module, Op, Region, Value
from scopecheck.ir.reading.parts import RAW_PROPERTIES


def print_module(module: Module) -> str:
    return module.preamble + print_op(module.op)


def print_op(op: Op) -> str:
    printer = _Printer()
    printer.ops([op], "")
    return "".join(printer.parts)


def print_dictionary(entries: Attributes) -> str:
    return "{" + ", ".join([f"{k} = {v}" if v else k for k, v in entries.items()]) + "}"


def print_function_type(inputs: list[str], results: list[str]) -> str:
    bare = len(results) == 1 and not results[0].startswith("(")
    return f"({', '.join(inputs)}) -> " + (results[0] if bare else f"({', '.join(results)})")


@lru_cache(maxsize=1 << 13)
def _properties(items: tuple[tuple[str, str], ...]) -> str:
    entries = dict(items)
    return f" <{entries.get(RAW_PROPERTIES) or print_dictionary(entries)}>"


class _Names(dict[Value, str]):
    def __missing__(self, value: Value) -> str:
        name = self[value] = f"%{len(self)}"
        return name


class _Printer:
    def __init__(self) -> None:
        self.parts: list[str] = []
        self.names = _Names()
        self.labels: dict[Block, str] = {}

    def ops(self, ops: list[Op], indent: str) -> None:
        """Print a list of ops.

        The usual numbers of operands and results have branches of their own, which halves the time.
        """
        names, write = self.names, self.parts.append
        for op in ops:
            operands, results = op.operands, op.results
            if not operands:
                uses = inputs = ""
            elif len(operands) == 1:
                uses, inputs = names[operands[0]], operands[0].type
            elif len(operands) == 2:
                first, second = operands
                uses, inputs = f"{names[first]}, {names[second]}", f"{first.type}, {second.type}"
            else:
                uses = ", ".join([names[value] for value in operands])
                inputs = ", ".join([value.type for value in operands])
            if not results:
                head, outputs = f'{indent}"{op.name}"({uses})', "()"
            elif len(results) == 1 and results[0].type[:1] != "(":
                head, outputs = (
                    f'{indent}{names[results[0]]} = "{op.name}"({uses})',
                    results[0].type,
                )
            else:
                defined = ", ".join([names[value] for value in results])
                head = f'{indent}{defined} = "{op.name}"({uses})'
                outputs = f"({', '.join([value.type for value in results])})"
            if op.successors:
                head += (
                    f"[{', '.join([self.labels.get(b, '^INVALIDBLOCK') for b in op.successors])}]"
                )
            if op.properties:
                head += _properties(tuple(op.properties.items()))
            if op.regions:
                for index, region in enumerate(op.regions):
                    write(", {\n" if index else head + " ({\n")
                    self.region(region, indent)
                    write(indent + "}")
                head = ")"
            if op.attributes:
                head += " " + print_dictionary(op.attributes)
            if op.location:
                outputs += " " + op.location
            write(f"{head} : ({inputs}) -> {outputs}\n")

    def region(self, region: Region, indent: str) -> None:
        outer = self.labels
        self.labels = {block: f"^bb{index}" for index, block in enumerate(region.blocks)}
        for index, block in enumerate(region.blocks):
            if block.arguments and not block.argument_locations:
                arguments = ", ".join([f"{self.names[v]}: {v.type}" for v in block.arguments])
                self.parts.append(f"{indent}^bb{index}({arguments}):\n")
            elif block.arguments:
                arguments = ", ".join(
                    f"{self.names[v]}: {v.type} {block.argument_locations.get(v, '')}".rstrip()
                    for v in block.arguments
                )
                self.parts.append(f"{indent}^bb{index}({arguments}):\n")
            elif index or not block.ops or any(block in b.successors for b in region.blocks):
                self.parts.append(f"{indent}^bb{index}:\n")
            self.ops(block.ops, indent + "  ")
        self.labels = outer
