"""Inlines every call that is not recursive, callees first, and drops unused private functions."""

from __future__ import annotations

import networkx as nx

from scopecheck.dialects.llvm.types import POINTER, pointer_in
from scopecheck.ir import Block, Op, Value
from scopecheck.ir.editing import clone_op, insert_blocks_after, split_block
from scopecheck.ir.layout import data_layout, layout_of
from scopecheck.ir.operands import constant_integer
from scopecheck.ir.symbols import byval_types, callee_name, is_declaration, is_public, symbol_name
from scopecheck.ir.types import parse_type
from scopefuzz.passes.decisions import Decisions
from scopefuzz.passes.rewriter import Rewriter

_MANY_BLOCKS = {"scf.execute_region", "omp.loop_nest", "omp.single"}


def run(rewriter: Rewriter, decisions: Decisions) -> None:
    symbols = rewriter.module.symbols()
    functions = [op for op in symbols.values() if op.opdef.is_function and not is_declaration(op)]
    sites = {
        function: [(op, symbols.get(callee_name(op))) for op in function.walk() if op.opdef.is_call]
        for function in functions
    }
    calls: nx.DiGraph[Op] = nx.DiGraph()
    calls.add_nodes_from(functions)
    calls.add_edges_from(
        (f, callee) for f in functions for _, callee in sites[f] if callee in sites
    )
    recursive = {f for f in functions if any(nx.has_path(calls, c, f) for c in calls[f])}
    for function in nx.dfs_postorder_nodes(calls):
        for call, callee in sites[function]:
            if callee in sites and callee not in recursive and _fits(call, callee):
                _inline(rewriter, decisions, call, clone_op(callee))
    for function in functions:
        reference = f"@{symbol_name(function)}"
        everything = rewriter.module.op.walk()
        is_kept = is_public(function) and (decisions.keeps_public_functions or reference == "@main")
        if not is_kept and not any(reference in str(op.properties) for op in everything):
            rewriter.erase(function)


def _is_straight(function: Op) -> bool:
    blocks = function.regions[0].blocks
    return len(blocks) == 1 and blocks[0].ops[-1].opdef.is_return


def _fits(call: Op, callee: Op) -> bool:
    has_layout = all(layout_of(parse_type(type)) for type in byval_types(callee).values())
    holder = call.parent_op
    return has_layout and (_is_straight(callee) or (holder is not None and _takes_blocks(holder)))


def _takes_blocks(op: Op) -> bool:
    return op.opdef.is_function or op.opdef.is_outlined or op.name in _MANY_BLOCKS


def _constant(value: int) -> Op:
    return Op("llvm.mlir.constant", (), ["i64"], {"value": f"{value} : i64"})


def _copy_argument(
    rewriter: Rewriter, decisions: Decisions, call: Op, source: Value, type: str
) -> Value:
    entry = decisions.byval_copy_scope(call).regions[0].entry
    one = rewriter.insert(entry, 0, _constant(1))
    pointer = pointer_in(decisions.stack_space(rewriter.module))
    copy = rewriter.insert(entry, 1, Op("llvm.alloca", one.results, [pointer], {"elem_type": type}))
    if pointer != source.type:
        copy = rewriter.insert_before(call, Op("llvm.addrspacecast", copy.results, [source.type]))
    layout = layout_of(parse_type(type), data_layout(rewriter.module))
    size = rewriter.insert_before(
        call, _constant(decisions.copied_bytes(layout.size if layout else 0))
    )
    operands = [copy.result, source, size.result]
    rewriter.insert_before(call, Op("llvm.intr.memcpy", operands, (), {"isVolatile": "false"}))
    return copy.result


def _hoist_static_allocas(rewriter: Rewriter, scope: Block, entry: Block) -> None:
    """Move the constant-size allocas of the callee's `entry` block to the start of `scope`."""
    for alloca in [op for op in entry.ops if op.opdef.is_alloca]:
        if all(constant_integer(size) is not None for size in alloca.operands):
            alloca.detach()
            sizes = [clone_op(size.definer) for size in alloca.operands if size.definer]
            alloca.operands = [size.result for size in sizes]
            for op in (alloca, *sizes):
                rewriter.insert(scope, 0, op)


def _inline(rewriter: Rewriter, decisions: Decisions, call: Op, callee: Op) -> None:
    """Replace the call with the body of `callee`, which must be a copy since it is taken apart."""
    body, straight = callee.regions[0], _is_straight(callee)
    arguments = list(call.operands)
    for position, type in byval_types(callee).items() if decisions.copies_byval else ():
        arguments[position] = _copy_argument(rewriter, decisions, call, arguments[position], type)
    _hoist_static_allocas(
        rewriter, decisions.callee_alloca_scope(call).regions[0].entry, body.entry
    )
    saved = None
    if decisions.restores_stack and any(op.opdef.is_alloca for op in callee.walk()):
        saved = rewriter.insert_before(call, Op("llvm.intr.stacksave", (), [POINTER]))
    for block in body.blocks:
        ops, block.ops = block.ops, []
        for position, op in enumerate(ops):
            rewriter.insert(block, position, op)
    for parameter, argument in zip(body.entry.arguments, arguments, strict=True):
        rewriter.replace_all_uses(parameter, argument)
    body.entry.arguments = []
    if saved:
        rewriter.insert_after(call, Op("llvm.intr.stackrestore", saved.results))
    results = (
        _splice_ops(rewriter, call, body.entry)
        if straight
        else _splice_blocks(rewriter, call, body.blocks)
    )
    for old, new in zip(call.results, results, strict=True):
        rewriter.replace_all_uses(old, new)
    rewriter.erase(call)


def _splice_ops(rewriter: Rewriter, call: Op, block: Block) -> list[Value]:
    *ops, last = block.ops
    rewriter.erase(last)
    for op in ops:
        call.insert_before(op)
    return last.operands


def _splice_blocks(rewriter: Rewriter, call: Op, blocks: list[Block]) -> list[Value]:
    assert call.parent is not None
    jump = "llvm.br" if call.name == "llvm.call" else "cf.br"
    rest = split_block(call)
    results = [rest.add_argument(result.type) for result in call.results]
    for block in blocks:
        last = block.ops[-1]
        if last.opdef.is_return:
            rewriter.insert_before(last, Op(jump, last.operands, successors=[rest]))
            rewriter.erase(last)
    insert_blocks_after(call.parent, blocks)
    rewriter.insert_after(call, Op(jump, successors=[blocks[0]]))
    return results
