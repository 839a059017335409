"""The privatizers, reductions and copy functions that Fortran's clauses stand for."""

from __future__ import annotations

from collections.abc import Sequence

from scopecheck.dialects.llvm.types import POINTER
from scopecheck.dialects.omp.privatization import LASTPRIVATE
from scopecheck.ir import Block, Op, Region, Value, attributes
from scopecheck.ir.types import Type, parse_type
from scopefuzz.generate.core.symbols import function_op

DEFAULT = "fortran.default"
"""The attribute that holds a construct's `default(...)` clause.

Variables with that kind of data sharing are then left to the default, and not listed.
"""
OPERATORS = {
    "llvm.add": "+",
    "llvm.mul": "*",
    "llvm.and": "iand",
    "llvm.or": "ior",
    "llvm.xor": "ieor",
    "llvm.intr.smax": "max",
    "llvm.intr.smin": "min",
}
"""The Fortran operator for each llvm op that a reduction may combine with."""


def _copying(block: Block, type: str, source: Value, target: Value) -> Block:
    value = block.append(Op("llvm.load", [source], [type])).result
    block.append(Op("llvm.store", [value, target]))
    return block


def privatizer(name: str, type: str, *, first: bool, last: bool = False) -> Op:
    copy = Region()
    if first:
        source, target = copy.append(Block([POINTER] * 2)).arguments
        _copying(copy.entry, type, source, target).append(Op("omp.yield", [target]))
    kind = f"#omp<data_sharing_type{{type = {'firstprivate' if first else 'private'}}}>"
    properties = {"data_sharing_type": kind, "sym_name": f'"{name}"', "type": type}
    op = Op("omp.private", (), (), properties, [Region(), copy, Region()])
    op.attributes = {LASTPRIVATE: ""} if last else {}
    return op


def neutral(operator: str, type: Type) -> int:
    lowest = 1 << (type.scalar.width - 1)
    return {"*": 1, "iand": -1, "max": lowest, "min": lowest - 1}.get(operator, 0)


def reduction(name: str, type: str, operation: str) -> Op:
    start = neutral(OPERATORS[operation], parse_type(type))
    value = {"value": attributes.typed_literal(start, parse_type(type))}

    def yielding(types: Sequence[str], op_name: str) -> Region:
        block = Block(types)
        is_constant = op_name != operation
        op = Op(
            op_name, () if is_constant else block.arguments, [type], value if is_constant else {}
        )
        block.append(Op("omp.yield", block.append(op).results))
        return Region([block])

    init, combiner = yielding([type], "llvm.mlir.constant"), yielding([type] * 2, operation)
    regions = [Region(), init, combiner, Region(), Region(), Region()]
    return Op("omp.declare_reduction", (), (), {"sym_name": f'"{name}"', "type": type}, regions)


def copier(name: str, type: str) -> Op:
    """Return a function that copies one value of `type`, as a `copyprivate` clause needs."""
    block = Block([POINTER] * 2)
    _copying(block, type, block.arguments[1], block.arguments[0]).append(Op("llvm.return"))
    return function_op(name, True, [POINTER] * 2, (), Region([block]))
