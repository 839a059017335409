"""Makes a value part of what a program gives its caller, so that a wrong one is seen.

The value is passed out through the results of the ops around it. That adds no effect on memory,
which would keep a pass from rewriting.
"""

from __future__ import annotations

from scopecheck.ir import Block, Op, Value
from scopecheck.ir.editing import users_of
from scopecheck.ir.operands import SEGMENTS, operand_groups, set_operand_groups
from scopecheck.ir.symbols import (
    callee_name,
    set_signature,
    signature,
    symbol_name,
    symbols_named_by,
)
from scopecheck.ir.types import Sort, parse_type
from scopefuzz.mutate.site import Site, block_of


def show(site: Site, value: Value) -> None:
    """Make a value that the site can use visible, in the last resort to a declared function."""
    if not pass_out(site, value):
        site.call("observe", [value])


def show_unused(site: Site) -> None:
    """Pass out each number that an op of the site's function computes and that nothing uses."""
    users = users_of(site.function)
    for op in site.function.walk()[1:]:
        if not (op.opdef.is_constant or op.is_in_fixed_form):
            for value in (result for result in op.results if result not in users):
                pass_out(site.at(op).next, value)


def pass_out(site: Site, value: Value) -> bool:
    """Make a function's result depend on the value, and return whether that could be done."""
    if parse_type(value.type).scalar.sort not in (Sort.INTEGER, Sort.FLOAT):
        return False
    holder = site.op.parent_op
    assert holder is not None
    if holder is site.function:
        return _return(site, value)
    can_yield = holder.opdef.carries_results or holder.opdef.is_inline
    is_plain = holder.opdef.yields_results and not any(r.blocks[1:] for r in holder.regions)
    outside, end = site.at(holder), site.at(site.block.ops[-1])
    if not (can_yield and is_plain and (other := outside.constant(value.type, 0))):
        return False
    if holder.opdef.carries_results:
        total, result = carry(holder, other, len(holder.results))
        end.op.operands[-1] = _mixed(end, total, value)
    else:
        result = holder.add_result(value.type)
        for region in holder.regions:
            block = region.entry if region.blocks else region.append(block_of(end.op.name))
            block.ops[-1].operands.append(value if block is site.block else other)
    return pass_out(outside.next, result)


def carry(loop: Op, first: Value, position: int) -> tuple[Value, Value]:
    """Give a loop one more carried value, and return its block argument and its result.

    The loop yields it unchanged, as its operand number `position`.
    """
    body: Block = loop.regions[0].entry
    later = len(loop.results) - position
    argument, result = Value(first.type, body), Value(first.type, loop)
    if loop.has(SEGMENTS):
        groups = operand_groups(loop)
        groups[-1].insert(position, first)
        set_operand_groups(loop, groups)
    else:
        loop.operands.insert(len(loop.operands) - later, first)
    body.arguments.insert(len(body.arguments) - later, argument)
    body.ops[-1].operands.insert(position, argument)
    loop.results.insert(position, result)
    return argument, result


def _mixed(site: Site, total: Value, value: Value) -> Value:
    """Return a value that depends on both, and on which of them is which."""
    is_float = parse_type(value.type).scalar.sort is Sort.FLOAT
    name = "arith.addf" if is_float else "arith.addi"
    if site.is_in_llvm and value.type != "index":
        name = "llvm.fadd" if is_float else "llvm.add"
    twice = site.add(name, [total, total], [value.type]).result
    return site.add(name, [twice, value], [value.type]).result


def _return(site: Site, value: Value) -> bool:
    function, name = site.function, symbol_name(site.function)
    ends = [site.at(b.ops[-1]) for b in function.regions[0].blocks if b.ops[-1].opdef.is_return]
    if not (ends and all(end.sees(value) for end in ends)):
        return False
    inputs, results = signature(function)
    calls = [op for op in site.module.op.walk() if name in symbols_named_by(op)]
    # A recursive function would pass its new result out for ever.
    is_leaf = not (calls and any(op.opdef.is_call for op in function.walk()))
    is_direct = all(op.opdef.is_call and callee_name(op) == name for op in calls)
    if (
        is_leaf
        and is_direct
        and not function.has("res_attrs")
        and not (site.is_in_llvm and results)
    ):
        set_signature(function, inputs, [*results, value.type])
        for end in ends:
            end.op.operands.append(value)
        for call in calls:
            show(site.at(call).next, call.add_result(value.type))
        return True
    for end in ends if value.type in results else ():
        at = results.index(value.type)
        end.op.operands[at] = _mixed(end, end.op.operands[at], value)
    return value.type in results
