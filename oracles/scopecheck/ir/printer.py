"""Prints IR in generic form. Values and blocks are numbered afresh; all else is kept."""

from __future__ import annotations

from scopecheck.ir.model import Attributes, Block, Module, Op, Region, Value
from scopecheck.ir.reader import RAW_PROPERTIES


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
        name_of, write = self.names.__getitem__, self.parts.append
        for op in ops:
            results = f"{', '.join(map(name_of, op.results))} = " if op.results else ""
            write(f'{indent}{results}"{op.name}"({", ".join(map(name_of, op.operands))})')
            if op.successors:
                labels = [self.labels.get(block, "^INVALIDBLOCK") for block in op.successors]
                write(f"[{', '.join(labels)}]")
            if op.properties:
                raw = op.properties.get(RAW_PROPERTIES)
                write(f" <{raw or print_dictionary(op.properties)}>")
            if op.regions:
                for index, region in enumerate(op.regions):
                    write(", {\n" if index else " ({\n")
                    self.region(region, indent)
                    write(indent + "}")
                write(")")
            if op.attributes:
                write(" " + print_dictionary(op.attributes))
            type = print_function_type([v.type for v in op.operands], [v.type for v in op.results])
            write(f" : {type} {op.location}\n" if op.location else f" : {type}\n")

    def region(self, region: Region, indent: str) -> None:
        outer = self.labels
        self.labels = {block: f"^bb{index}" for index, block in enumerate(region.blocks)}
        for index, block in enumerate(region.blocks):
            if block.arguments:
                arguments = ", ".join(
                    f"{self.names[v]}: {v.type} {block.argument_locations.get(v, '')}".rstrip()
                    for v in block.arguments
                )
                self.parts.append(f"{indent}^bb{index}({arguments}):\n")
            elif index or not block.ops or any(block in b.successors for b in region.blocks):
                self.parts.append(f"{indent}^bb{index}:\n")
            self.ops(block.ops, indent + "  ")
        self.labels = outer
