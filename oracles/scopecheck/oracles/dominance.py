"""Every definition dominates its uses, successor operands and phi operands included.

A value is visible in the regions nested below it, unless an op that is isolated from above stands
between. Like MLIR and LLVM, this skips uses in unreachable blocks, and the order of ops in graph
regions, which is what the one-block region of an unknown op may be.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from scopecheck.evidence import Evidence, Kind, Oracle, OracleResult, Status, Symptom, Violation
from scopecheck.ir import Block, Module, Op, Region, Value, graph
from scopecheck.ir.llvm_ir import Function, Instruction, LlvmModule
from scopecheck.ir.symbols import describe
from scopecheck.oracles import verifier
from scopecheck.symptoms import Key

_CAUSE = Key.NOT_DOMINATED.text()


def judge(evidence: Evidence) -> Iterator[OracleResult]:
    outcome = evidence.outcome
    found: str | None = None
    cause = _CAUSE
    culprits: tuple[Op | Value | Instruction, ...] = ()
    if outcome.module and (problems := _Walk(outcome.module.op).problems):
        user, index, _ = problems[0]
        found, culprits = _story(*problems[0]), (user, user.operands[index])
        cause += verifier.kind_of_user(user.opdef)
    elif outcome.llvm and (use := next(undominated_llvm_uses(outcome.llvm), None)):
        found, culprits = use[0], use[1:]
    if outcome.status is Status.INVALID and "not dominate" in outcome.diagnostics:
        reported = verifier.describe(outcome, "dominance")
        symptom, message = replace(reported.symptom, is_specific=False), found or reported.message
        yield replace(reported, message=message, symptom=symptom, culprits=culprits)
    elif found and not any(undominated_uses(evidence.before)):
        yield Violation("dominance", Kind.INVALID_IR, found, Symptom(cause), culprits=culprits)


def undominated_uses(module: Module) -> Iterator[str]:
    """Return a message for each use that its definition does not dominate.

    Operands that nothing defines are left to the erase-before-use oracle.
    """
    return (_story(*problem) for problem in _Walk(module.op).problems)


def _story(user: Op, index: int, problem: str) -> str:
    owner = user.operands[index].owner
    assert owner is not None
    what = "an argument of " if isinstance(owner, Block) else ""
    return f"operand #{index} of {describe(user)} is {what}{describe(owner)}, which {problem}"


class _Walk:
    """A walk over the IR that collects each use that is not dominated or not visible."""

    def __init__(self, top: Op) -> None:
        self.problems: list[tuple[Op, int, str]] = []
        for region in top.regions:
            self.region(region, set(), set())

    def region(self, region: Region, outer: set[Value], in_scope: set[Region | None]) -> None:
        """Check a region, given the values defined outside it in `outer`.

        `outer` is changed and then restored, since a copy for each block would take quadratic time.
        """
        blocks, owner = region.blocks, region.parent
        if not blocks:
            return
        in_scope = in_scope | {region}
        if len(blocks) == 1:
            ordered = owner is not None and owner.opdef.dialect.has_ordered_regions
            own = _defined_in(blocks[0])
            outer.update(() if ordered else own)
            self.block(blocks[0], outer, in_scope)
            outer -= own
            return
        masks = graph.dominators(graph.graph_of(region))
        index_of = {mask: index for index, mask in enumerate(masks)}
        children: defaultdict[int | None, list[int]] = defaultdict(list)
        for index, mask in enumerate(masks):
            if mask != -1:
                children[index_of.get(mask & ~(1 << index))].append(index)
        if -1 in index_of:
            everything = outer.union(*map(_defined_in, blocks))
            for block in (b for b, mask in zip(blocks, masks, strict=True) if mask == -1):
                self.block(block, everything, in_scope, reachable=False)
        # Down the tree of dominators. The complement of an index stands for the way back up.
        work = children[None]
        while work:
            if (index := work.pop()) < 0:
                outer -= _defined_in(blocks[~index])
            else:
                self.block(blocks[index], outer, in_scope)
                work += [~index, *reversed(children[index])]

    def block(
        self,
        block: Block,
        defined: set[Value],
        in_scope: set[Region | None],
        reachable: bool = True,
    ) -> None:
        defined.update(block.arguments)
        for op in block.ops:
            for operand in op.operands:
                if operand not in defined:
                    self.report(op, defined, in_scope, reachable)
                    break
            for region in op.regions:
                isolated = op.opdef.is_isolated
                self.region(region, set() if isolated else defined, set() if isolated else in_scope)
            for result in op.results:
                defined.add(result)

    def report(
        self, op: Op, defined: set[Value], in_scope: set[Region | None], reachable: bool
    ) -> None:
        for index, operand in enumerate(op.operands):
            home = operand.owner.parent if isinstance(operand.owner, Op) else operand.owner
            if operand in defined or home is None:
                continue
            if home.parent not in in_scope:
                self.problems.append((op, index, "is not visible there"))
            elif reachable:
                self.problems.append((op, index, "does not dominate it"))


def _defined_in(block: Block) -> set[Value]:
    return {*block.arguments, *[result for op in block.ops for result in op.results]}


def undominated_llvm_uses(module: LlvmModule) -> Iterator[tuple[str, Instruction]]:
    """Yield a message and the using instruction for each use in LLVM IR that is not dominated."""
    for function in module.functions.values():
        if function.blocks:
            yield from _undominated_in(function)


def _undominated_in(function: Function) -> Iterator[tuple[str, Instruction]]:
    number = {block.label: index for index, block in enumerate(function.blocks)}
    masks = graph.dominators(function.edges)
    home = {
        instruction.result: index
        for index, block in enumerate(function.blocks)
        for instruction in block.instructions
    }

    def reaches_the_end(name: str, block: int) -> bool:
        return name not in home or bool(masks[block] >> home[name] & 1)

    for index, block in enumerate(function.blocks):
        defined = set[str]()
        for instruction in block.instructions:
            if instruction.body.startswith("phi "):
                wrong = [
                    n for n, via in instruction.incoming() if not reaches_the_end(n, number[via])
                ]
            else:
                wrong = [
                    name
                    for name in instruction.uses()
                    if name not in defined
                    and masks[index] != -1
                    and (home.get(name) == index or not reaches_the_end(name, index))
                ]
            for name in wrong:
                story = f"{name} does not dominate '{instruction.text}' in @{function.name}"
                yield story, instruction
            defined.add(instruction.result)


ORACLE = Oracle("dominance", judge)
