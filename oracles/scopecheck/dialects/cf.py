"""The cf dialect."""

from __future__ import annotations

from functools import partial

from scopecheck.engine.machine import Env, Machine, Step
from scopecheck.engine.values import undefined
from scopecheck.ir import Block, Op, attributes
from scopecheck.ir.opdef import Branch, Dialect, OpDef
from scopecheck.ir.operands import successor_operands
from scopecheck.ir.types import parse_type

JUMP = "cf.br"


def jump(machine: Machine, op: Op) -> Step:
    target, operands = op.successors[0], op.operands
    return lambda env: (target, [env[operand] for operand in operands])


def _multiway(machine: Machine, op: Op, edge_of: dict[int, int]) -> Step:
    edges = list(zip(op.successors, successor_operands(op), strict=True))
    selector = op.operands[0]

    def step(env: Env) -> tuple[Block, list[object]]:
        target, operands = edges[edge_of.get(machine.decide(env[selector]), 0)]
        return target, [env[operand] for operand in operands]

    return step


def conditional_branch(machine: Machine, op: Op) -> Step:
    return _multiway(machine, op, {0: 1})


def switch(machine: Machine, op: Op) -> Step:
    span = 1 << parse_type(op.operands[0].type).width
    cases = list(enumerate(attributes.integers(op.get("case_values")), 1))
    return _multiway(machine, op, {case % span: edge for edge, case in reversed(cases)})


def check(machine: Machine, op: Op) -> Step:
    def step(env: Env) -> None:
        if not machine.decide(env[op.operands[0]]):
            raise undefined("an assertion fails")

    return step


def branches(dialect: str) -> list[OpDef]:
    """llvm has the same three."""
    branch = partial(OpDef, is_terminator=True, family="branch")
    return [
        branch(f"{dialect}.br", jump, branch=Branch.JUMP),
        branch(f"{dialect}.cond_br", conditional_branch, branch=Branch.CONDITIONAL, is_choice=True),
        branch(f"{dialect}.switch", switch, branch=Branch.SWITCH, is_choice=True),
    ]


DIALECT = Dialect("cf", [*branches("cf"), OpDef("cf.assert", check)])
