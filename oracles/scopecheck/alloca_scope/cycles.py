"""No pass moves or makes an alloca in a cycle with no scope or stack restore.

Each turn would take fresh stack, so a long loop that ran before overflows. An alloca that a loop of
the input already held is exempt, however that loop is lowered.
"""

from __future__ import annotations

from collections.abc import Iterator

from scopecheck.evidence import Kind, Violation
from scopecheck.ir import Block, Module, Op, Region, graph, openmp
from scopecheck.ir.dialects import (
    ALLOCAS,
    FUNCTIONS,
    allocated_type,
    describe,
    enclosing_function,
    symbol_name,
)

_LOOPS = frozenset({"scf.for", "scf.forall", "scf.parallel", "affine.for", "affine.parallel"})
_LOOPS |= {"omp.loop_nest", "omp.wsloop"}
_SCOPES = frozenset({"memref.alloca_scope", *FUNCTIONS, *openmp.OUTLINED, *_LOOPS})
_TRANSPARENT = frozenset({"scf.if", "scf.execute_region", "scf.index_switch"})


def violations(before: Module, allocas: list[Op]) -> Iterator[Violation]:
    growing = [alloca for alloca in allocas if _grows(alloca)]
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
                "an alloca is put in a cycle",
                telling=True,
                checks=_checks(alloca),
                culprits=(alloca,),
            )
            return


def _checks(alloca: Op) -> tuple[str, ...]:
    """Past the entry block, no alloca comes before a scope or a stack save."""
    function = enclosing_function(alloca)
    return (
        f"CHECK-LABEL: func {{{{.*}}}}@{symbol_name(function) if function else ''}(",
        "CHECK: {{bb[0-9]+|scf.while}}",
        f"CHECK-NOT: {alloca.name}{{{{[ (]}}}}",
        "CHECK: {{alloca_scope|stacksave|^  [}]$}}",
    )


def held_by_loops(module: Module) -> list[Op]:
    """The allocas that may run many times before their scope, or a loop's turn, ends."""
    return [op for op in module.op.walk() if op.name in ALLOCAS and _is_held(op)]


def _cycle_through(block: Block | None) -> list[Block]:
    region = block.parent if block else None
    if block is None or region is None or len(region.blocks) < 2:
        return []
    mask = graph.cycle_through(graph.graph_of(region), region.blocks.index(block))
    return [other for index, other in enumerate(region.blocks) if mask >> index & 1]


def _is_reachable(block: Block | None) -> bool:
    return (
        block is None or block.parent is None or block not in graph.unreachable_blocks(block.parent)
    )


def _restores_stack(blocks: list[Block]) -> bool:
    ops = [inner for block in blocks for op in block.ops for inner in op.walk()]
    return any(op.name == "llvm.intr.stackrestore" for op in ops)


def _blocks(regions: list[Region]) -> list[Block]:
    return [block for region in regions for block in region.blocks]


def _grows(alloca: Op) -> bool:
    inner = alloca
    for outer in alloca.ancestors():
        is_while = outer.name == "scf.while"
        cycle = _blocks(list(outer.regions)) if is_while else _cycle_through(inner.parent)
        if cycle:
            live = all(_is_reachable(op.parent) for op in (alloca, *alloca.ancestors()))
            return live and not _restores_stack(cycle)
        if outer.name not in _TRANSPARENT:
            return False
        inner = outer
    return False


def _is_held(alloca: Op) -> bool:
    """Where the answer is not known, as within an unknown op, it is yes."""
    inner = alloca
    for outer in alloca.ancestors():
        if _cycle_through(inner.parent) or outer.name in _LOOPS:
            return True
        if outer.name not in _TRANSPARENT:
            return outer.name not in _SCOPES
        inner = outer
    return False
