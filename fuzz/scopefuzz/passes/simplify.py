"""Small rewrites of single ops, each behind the condition that makes it right."""

from __future__ import annotations

from collections.abc import Callable

from scopecheck.ir import Op, attributes
from scopecheck.ir.operands import constant_integer
from scopecheck.ir.types import parse_type
from scopefuzz.passes.decisions import Decisions
from scopefuzz.passes.rewriter import Rewriter

_COMMUTATIVE = ("arith.addf", "arith.mulf")


def run(rewriter: Rewriter, decisions: Decisions) -> None:
    for op in rewriter.module.op.walk():
        if rule := _RULES.get(op.name):
            rule(rewriter, decisions, op)


def _freeze(rewriter: Rewriter, decisions: Decisions, op: Op) -> None:
    if decisions.is_never_poison(op.operands[0]):
        rewriter.replace_all_uses(op.result, op.operands[0])
        rewriter.erase(op)


def _move(rewriter: Rewriter, decisions: Decisions, op: Op) -> None:
    if decisions.are_disjoint(*op.operands[:2]):
        op.rename("llvm.intr.memcpy")


def _extension(rewriter: Rewriter, decisions: Decisions, op: Op) -> None:
    if decisions.is_not_negative(op.operands[0]):
        op.set("nonNeg", "")


def _element_pointer(rewriter: Rewriter, decisions: Decisions, op: Op) -> None:
    """Add `nuw` to an `inbounds` GEP that only moves forward, since such a GEP cannot wrap."""
    indices = attributes.integers(op.get("rawConstantIndices"))
    if op.get("noWrapFlags") == "3 : i32" and decisions.moves_forward(indices):
        op.set("noWrapFlags", "7 : i32")


def _alloca(rewriter: Rewriter, decisions: Decisions, op: Op) -> None:
    users = rewriter.users(op.result)
    is_plain = all(user.operands[-1] is op.result and user.has("alignment") for user in users)
    if op.has("alignment") and users and is_plain:
        stated = [attributes.integer(user.get("alignment")) for user in users]
        op.set("alignment", f"{decisions.needed_alignment(stated)} : i64")


def _single(rewriter: Rewriter, decisions: Decisions, op: Op) -> None:
    assert op.parent is not None
    following = op.parent.ops[op.parent.ops.index(op) + 1]
    if following.name in decisions.ops_that_wait_first:
        op.set("nowait", "")


def _comparison(rewriter: Rewriter, decisions: Decisions, op: Op) -> None:
    """Rewrite an equality test with a constant so that the constant is the first operand."""
    left, right = op.operands
    number = constant_integer(right)
    if number is not None and right.definer and attributes.integer(op.get("predicate")) == 0:
        value = attributes.typed_literal(
            decisions.compared_constant(number), parse_type(right.type)
        )
        constant = rewriter.insert_before(
            op, Op(right.definer.name, (), [right.type], {"value": value})
        )
        rewriter.replace_use(op, right, constant.result)
        op.operands = [constant.result, constant.result if left is right else left]


def _respelled(rewriter: Rewriter, decisions: Decisions, op: Op) -> None:
    op.rename(decisions.spelling(op.name))
    op.operands = op.operands[::-1] if op.name in _COMMUTATIVE else op.operands


def _free(rewriter: Rewriter, decisions: Decisions, op: Op) -> None:
    """Rebuild a `memref.dealloc` as the last op before its block's terminator."""
    assert op.parent is not None
    last = op.parent.ops[-1]
    op.detach()
    for _ in range(decisions.frees_of_a_buffer):
        last.insert_before(Op(op.name, op.operands))


_RULES: dict[str, Callable[[Rewriter, Decisions, Op], None]] = {
    "llvm.freeze": _freeze,
    "llvm.intr.memmove": _move,
    "llvm.zext": _extension,
    "llvm.getelementptr": _element_pointer,
    "llvm.alloca": _alloca,
    "omp.single": _single,
    "memref.dealloc": _free,
    **dict.fromkeys(("arith.cmpi", "llvm.icmp"), _comparison),
    **dict.fromkeys((*_COMMUTATIVE, "math.erf"), _respelled),
}
