"""No pass moves or makes an alloca in a cycle with no scope or stack restore.

Each iteration would take fresh stack, so a long loop that ran before overflows. An alloca that a
loop of the input already held is exempt, however that loop is lowered.
"""

from __future__ import annotations

from collections.abc import Iterator

from scopecheck.evidence import Kind, Symptom, Violation
from scopecheck.ir import Block, Module, Op, Region, graph
from scopecheck.ir.opdef import defined_ops
from scopecheck.ir.operands import allocated_type
from scopecheck.ir.symbols import describe, enclosing_function, symbol_name
from scopecheck.symptoms import Key

_GROWING = Symptom(Key.ALLOCA_IN_CYCLE.text(), is_specific=True)


def violations(before: Module, allocas: list[Op]) -> Iterator[Violation]:
    one_each = {alloca.parent: alloca for alloca in allocas}
    grows = {block: _grows(alloca) for block, alloca in one_each.items()}
    growing = [alloca for alloca in allocas if grows[alloca.parent]]
    exempt = (
        [allocated_type(alloca).leaves() for alloca in held_by_loops(before)] if growing else []
    )
    for alloca in growing:
        if not any(allocated_type(alloca).leaves() <= leaves for leaves in exempt):
            message = f"{describe(alloca)} is in a cycle, and takes fresh stack on every turn"
            yield Violation(
                "alloca-scope",
                Kind.WRONG_CODE,
                message,
                _GROWING,
                checks=_checks(alloca),
                culprits=(alloca,),
                expected="the alloca is before the cycle, or in a scope that each iteration ends",
            )
            return


def _checks(alloca: Op) -> tuple[str, ...]:
    """Return FileCheck directives that reject an alloca in a loop without a stack scope."""
    function = enclosing_function(alloca)
    cycles = "|".join(name for name, opdef in defined_ops().items() if opdef.is_cycle)
    return (
        f"CHECK-LABEL: func {{{{.*}}}}@{symbol_name(function) if function else ''}(",
        f"CHECK: {{{{bb[0-9]+|{cycles}}}}}",
        f"CHECK-NOT: {alloca.name}{{{{[ (]}}}}",
        "CHECK: {{alloca_scope|stacksave|^  [}]$}}",
    )


def held_by_loops(module: Module) -> list[Op]:
    """Return the module's allocas that lie in a loop or a cycle, and so may run many times."""
    return [op for op in module.op.walk() if op.opdef.is_alloca and _is_held(op)]


def _is_reachable(block: Block | None) -> bool:
    return (
        block is None or block.parent is None or block not in graph.unreachable_blocks(block.parent)
    )


def _restores_stack(blocks: list[Block]) -> bool:
    ops = [inner for block in blocks for op in block.ops for inner in op.walk()]
    return any(op.opdef.restores_stack for op in ops)


def _blocks(regions: list[Region]) -> list[Block]:
    return [block for region in regions for block in region.blocks]


def _grows(alloca: Op) -> bool:
    inner = alloca
    for outer in alloca.ancestors():
        repeats = outer.opdef.is_cycle
        cycle = (
            _blocks(list(outer.regions)) if repeats else graph.blocks_in_cycle_with(inner.parent)
        )
        if cycle:
            live = all(_is_reachable(op.parent) for op in (alloca, *alloca.ancestors()))
            return live and not _restores_stack(cycle)
        if not outer.opdef.is_inline:
            return False
        inner = outer
    return False


def _is_held(alloca: Op) -> bool:
    """Whether the alloca lies in a loop or a cycle. Within an unknown op the answer is yes."""
    inner = alloca
    for outer in alloca.ancestors():
        if graph.blocks_in_cycle_with(inner.parent) or outer.opdef.is_loop:
            return True
        if not outer.opdef.is_inline:
            return not outer.opdef.is_allocation_scope
        inner = outer
    return False
