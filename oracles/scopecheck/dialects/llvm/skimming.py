"""Shortens the counted loops of imported LLVM IR, so that a long program can be run in part."""

from __future__ import annotations

from scopecheck.dialects.llvm.values import CONSTANT
from scopecheck.ir import Block, Module, Op, Region, Value, graph
from scopecheck.ir.editing import clone_module
from scopecheck.ir.operands import set_successor_operands, successor_operands
from scopecheck.ir.symbols import defined_functions

CUT = "scopecheck.cut"
"""The attribute of the first op of a block that is entered only if a loop was cut short."""
_COUNTER, _LESS_THAN = "i32", "6"


def with_short_loops(module: Module, trips: int) -> Module:
    """Return a copy of the module in which each counted loop ends after `trips` iterations.

    A loop is counted if its header tests one of its own arguments. One that waits for a value in
    memory is left as it is.
    """
    copy = clone_module(module)
    for region in (function.regions[0] for function in defined_functions(copy)):
        dominators = dict(zip(region.blocks, graph.dominators(graph.graph_of(region)), strict=True))
        for number, header in enumerate(region.blocks[:]):
            entering = [block for block in dominators if header in block.successors]
            latches = [block for block in entering if dominators[block] >> number & 1]
            if latches and _is_counted(header):
                _shorten(region, header, entering, latches, trips)
    return copy


def _is_counted(header: Block) -> bool:
    branch = header.ops[-1]
    test = branch.operands[0].definer if branch.name == "llvm.cond_br" else None
    is_of_argument = test is not None and test.name == "llvm.icmp"
    return bool(test and is_of_argument and test.operands[0] in header.arguments)


def _constant(before: Op, number: int) -> Value:
    return before.insert_before(Op(CONSTANT, (), [_COUNTER], {"value": str(number)})).result


def _shorten(
    region: Region, header: Block, entering: list[Block], latches: list[Block], trips: int
) -> None:
    count, branch = header.add_argument(_COUNTER), header.ops[-1]
    for block in entering:
        jump = block.ops[-1]
        value = _constant(jump, int(block in latches))
        if block in latches:
            value = jump.insert_before(Op("llvm.add", [count, value], [_COUNTER])).result
        pairs = zip(jump.successors, successor_operands(jump), strict=True)
        set_successor_operands(jump, [[*given, *[value] * (to is header)] for to, given in pairs])
    (body, after), (to_body, to_after) = branch.successors, successor_operands(branch)
    guard, cut = region.append(Block()), region.append(Block())
    branch.successors = [guard, after]
    set_successor_operands(branch, [[], to_after])
    cut.append(Op("llvm.br", to_after, (), {CUT: ""}, successors=[after]))
    choice = guard.append(Op("llvm.cond_br", successors=[body, cut]))
    test = Op("llvm.icmp", [count, _constant(choice, trips)], ["i1"], {"predicate": _LESS_THAN})
    choice.operands = [choice.insert_before(test).result]
    set_successor_operands(choice, [to_body, []])
