"""The cf dialect."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from scopecheck.engine.closures import go_to
from scopecheck.engine.machine import Env, Machine, Step
from scopecheck.engine.reading import integers_in
from scopecheck.engine.runs import Unset
from scopecheck.engine.stops import Stop, aborted, undefined
from scopecheck.ir import Op, attributes
from scopecheck.ir.opdef import Branch, Dialect, OpDef, uses
from scopecheck.ir.operands import successor_operands
from scopecheck.ir.types import parse_type
from scopecheck.symptoms import Key

JUMP = "cf.br"
BRANCH_ATTRIBUTES = {
    "br cond_br switch": uses(harmless="branch_weights", promises="loop_annotation"),
    "switch": uses("case_values case_operand_segments"),
}


def jump(machine: Machine, op: Op) -> Step:
    return go_to(op.successors[0], op.operands)


def _edges_by_value(op: Op) -> dict[int, int]:
    """Return the successor's position for each case value. The default successor is first."""
    if op.opdef.branch is Branch.CONDITIONAL:
        return {0: 1}
    span = 1 << parse_type(op.operands[0].type).width
    cases = list(enumerate(attributes.integers(op.get("case_values")), 1))
    return {case % span: edge for edge, case in reversed(cases)}


def _chosen(op: Op, value: int) -> int:
    return _edges_by_value(op).get(value % (1 << parse_type(op.operands[0].type).width), 0)


def _repeats_a_case(op: Op) -> bool:
    return len(_edges_by_value(op)) < len(op.successors) - 1


def multiway(machine: Machine, op: Op) -> Step:
    integers_in(op, "case_values")  # Stop the run if the cases cannot be read.
    edges = [go_to(*edge) for edge in zip(op.successors, successor_operands(op), strict=True)]
    selector, edge_of = op.operands[0], _edges_by_value(op)

    def step(env: Env) -> Any:
        if type(value := env[selector]) is Unset:
            raise undefined(Key.BRANCH_ON_UNDEF)
        return edges[edge_of.get(machine.decide(value), 0)](env)

    return step


def check(failure: Callable[[], Stop], machine: Machine, op: Op) -> Step:
    def step(env: Env) -> None:
        if not machine.decide(env[op.operands[0]]):
            raise failure()

    return step


def branches(dialect: str) -> list[OpDef]:
    """Return the OpDefs of `br`, `cond_br` and `switch` for `dialect`, which is cf or llvm."""
    branch = partial(OpDef, is_terminator=True, family="branch")
    choice = partial(branch, is_choice=True, chosen=_chosen)
    return [
        branch(f"{dialect}.br", jump, branch=Branch.JUMP),
        choice(f"{dialect}.cond_br", multiway, branch=Branch.CONDITIONAL),
        choice(f"{dialect}.switch", multiway, branch=Branch.SWITCH, is_ill_formed=_repeats_a_case),
    ]


DIALECT = Dialect(
    "cf",
    [*branches("cf"), OpDef("cf.assert", partial(check, aborted))],
    attributes={**BRANCH_ATTRIBUTES, "assert": uses(harmless="msg")},
)
