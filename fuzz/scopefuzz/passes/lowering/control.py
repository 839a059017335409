"""Lowers branches, calls, and the sequential ops of scf."""

from __future__ import annotations

from collections.abc import Sequence

from scopecheck.ir import Op, Region, attributes
from scopecheck.ir.opdef import Branch, defined_ops
from scopecheck.ir.operands import successor_operands
from scopecheck.ir.symbols import callee_name
from scopefuzz.passes.lowering import symbols
from scopefuzz.passes.lowering.emitter import Emitter, Operand, Rule
from scopefuzz.passes.rewriter import Refusal


def _switch(e: Emitter, selector: Operand, cases: Sequence[int], count: int) -> list[str]:
    """Emit an LLVM `switch`, and return new labels for its default and then for each case."""
    labels = [e.new_label() for _ in range(count)]
    arms = [
        f"{selector.type} {case}, label %{to}" for case, to in zip(cases, labels[1:], strict=True)
    ]
    e.do(f"switch {selector}, label %{labels[0]} [ {' '.join(arms)} ]")
    return labels


def _branch(e: Emitter, op: Op) -> None:
    """Lower a branch op. Each edge gets its own block, which stores the successor's arguments."""
    labels = [""]
    if op.opdef.branch is not Branch.JUMP:
        cases = (
            [0]
            if op.opdef.branch is Branch.CONDITIONAL
            else attributes.integers(op.get("case_values"))
        )
        labels = _switch(e, e[op.operands[0]], cases, len(op.successors))
    for label, successor, passed in zip(labels, op.successors, successor_operands(op), strict=True):
        if label:
            e.start(label)
        target, variables = e.labels[successor]
        e.write(variables, [e[value] for value in passed])
        e.goto(target)


def _call(e: Emitter, op: Op) -> None:
    callee = e.unit.symbols.get(callee_name(op))
    if callee is None:
        raise Refusal("lowering indirect calls is not yet implemented")
    instruction = "call " + symbols.argument_list(callee, [e[operand] for operand in op.operands])
    if len(op.results) > 1:
        whole = e.compute(symbols.result_type(callee), instruction)
        for index, result in enumerate(op.results):
            e.define(result, f"extractvalue {whole}, {index}")
    elif op.results:
        e.define(op.result, instruction)
    else:
        e.do(instruction)


def _one_of(e: Emitter, op: Op, cases: Sequence[int], arms: Sequence[Region]) -> None:
    results, after = e.variables(op.results), e.new_label()
    for label, arm in zip(_switch(e, e[op.operands[0]], cases, len(arms)), arms, strict=True):
        e.start(label)
        if arm.blocks and (yielded := e.inline(arm)):
            e.write(results, yielded)
        e.goto(after)
    e.start(after)
    e.bind_results(op, [e.read(result) for result in results])


def _for(e: Emitter, op: Op) -> None:
    lower, upper, step, *initial = (e[operand] for operand in op.operands)
    carried = e.variables(op.results)
    e.write(carried, initial)
    with e.loop(lower, upper, step) as index:
        e.write(carried, e.inline_scope(op.regions[0], [index, *map(e.read, carried)]))
    e.bind_results(op, [e.read(variable) for variable in carried])


def _while(e: Emitter, op: Op) -> None:
    carried, head = e.variables(op.operands), e.new_label()
    e.write(carried, [e[operand] for operand in op.operands])
    e.goto(head)
    e.start(head)
    again, *forwarded = e.inline(op.regions[0], [e.read(variable) for variable in carried])
    with e.when(again):
        e.write(carried, e.inline(op.regions[1], forwarded))
        e.goto(head)
        e.start(e.new_label())
    e.bind_results(op, forwarded)


RULES: dict[str, Rule] = {
    **{name: lambda e, op: e.leave(op) for name, op in defined_ops().items() if op.is_terminator},
    **{name: _branch for name, opdef in defined_ops().items() if opdef.branch},
    **{name: _call for name, opdef in defined_ops().items() if opdef.is_call},
    "ub.unreachable": lambda e, op: e.do("unreachable"),
    "llvm.unreachable": lambda e, op: e.do("unreachable"),
    "scf.if": lambda e, op: _one_of(e, op, [0], op.regions),
    "scf.index_switch": lambda e, op: _one_of(
        e, op, attributes.integers(op.get("cases")), op.regions
    ),
    "scf.execute_region": lambda e, op: e.bind_results(op, e.inline(op.regions[0])),
    "memref.alloca_scope": lambda e, op: e.bind_results(op, e.inline_scope(op.regions[0])),
    "scf.for": _for,
    "scf.while": _while,
}
