"""Pointer types agree wherever a pointer flows, and allocas are in the data layout's space.

LLVM's verifier lets through a call whose type differs from its callee's, and a pointer that is
stored in one space and loaded in another, which is how a capture of an outlined function goes
wrong. Only kinds of mismatch that the input lacks count. The copy of a byval argument is in the
space that the argument's type names, as in LLVM's own inliner, and a buffer in that of its type.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from scopecheck.evidence import (
    Evidence,
    Kind,
    Oracle,
    OracleResult,
    Outcome,
    Status,
    Symptom,
    Violation,
)
from scopecheck.ir import Module, Op, Value
from scopecheck.ir.layout import alloca_space
from scopecheck.ir.llvm_ir import Function, Instruction, LlvmModule
from scopecheck.ir.operands import is_raw_alloca, successor_operands
from scopecheck.ir.symbols import byval_types, callee_name, defined_functions, describe, signature
from scopecheck.ir.types import Sort, Type, parse_type
from scopecheck.oracles import verifier
from scopecheck.symptoms import Key, wording

_ALLOCA = Key.ALLOCA_SPACE.text()
_CALL = Key.CALL_SPACE.text()
_BRANCH = Key.BRANCH_SPACE.text()
_MEMORY = Key.MEMORY_SPACE.text()
_OPERAND = Key.OPERAND_SPACE.text()

_MISTYPED = re.compile(r"defined with type 'ptr[^']*' but expected 'ptr")
_ABOUT_TYPES = re.compile(
    "Call parameter type|Invalid bitcast|Both operands|PHI node operands"
    "|Invalid operands for select|Function return type|alloca on amdgpu|Intrinsic"
)


class _Mismatch(NamedTuple):
    kind: str
    story: str
    mark: str = ""
    """A suffix of the symptom's key that tells this mismatch from others of its kind."""
    culprits: tuple[Instruction, ...] = ()


def judge(evidence: Evidence) -> Iterator[OracleResult]:
    outcome = evidence.outcome
    if outcome.status is Status.INVALID and not (outcome.llvm or outcome.module):
        yield from () if verifier.ill_formed_input(evidence) else _reported_by_llvm(outcome)
        return
    if outcome.llvm:
        found = list(_in_llvm(outcome.llvm, alloca_space(evidence.before)))
    else:
        found = (
            list(_in_mlir(outcome.module, outcome.ops, evidence.before)) if outcome.module else []
        )
    if not found and outcome.status is Status.INVALID and _MISTYPED.search(outcome.diagnostics):
        found = [_Mismatch(_OPERAND, outcome.diagnostics.strip().partition("\n")[0])]
    before = evidence.before
    seen = {one.kind for one in _in_mlir(before, before.op.walk(), before)} if found else set()
    for kind, story, mark, culprits in found:
        if kind not in seen and kind + mark not in seen:
            seen.add(kind + mark)
            yield Violation(
                "address-space",
                Kind.INVALID_IR,
                f"{wording(kind)}: {story}",
                Symptom(
                    kind + mark,
                    blame=(kind + mark) * bool(mark or kind == _ALLOCA),
                    alternatives=(_CALL,) * (kind in (_BRANCH, _MEMORY, _OPERAND)),
                ),
                checks=_checks(outcome.module) if kind == _ALLOCA and outcome.module else (),
                culprits=culprits,
                expected="each pointer is in the address space that its place calls for",
            )


def _checks(module: Module) -> tuple[str, ...]:
    """Return FileCheck directives that reject the allocas which are in the wrong address space."""
    allocas = {(op.name, op.result.type) for op in module.op.walk() if is_raw_alloca(op)}
    wrong = sorted(pair for pair in allocas if parse_type(pair[1]).space != alloca_space(module))
    return ("CHECK: module", *(f"CHECK-NOT: {op}{{{{.*}}}}-> {t}{{{{$}}}}" for op, t in wrong))


def _reported_by_llvm(outcome: Outcome) -> Iterator[Violation]:
    """Yield a violation if LLVM's verifier complains of address spaces. No IR is printed then."""
    lines = outcome.diagnostics.splitlines()[:3]
    if _ABOUT_TYPES.match(outcome.diagnostics) and "addrspace(" in "".join(lines):
        reported = verifier.describe(outcome, "address-space")
        said = " ".join(" ".join(lines).split())
        callee = re.search(r"\bcall [^@]*@([\w.]+)\(", said)
        cause = reported.symptom.cause + (_runtime_mark(callee[1]) if callee else "")
        yield replace(reported, message=said[:400], symptom=replace(reported.symptom, cause=cause))


def _runtime_mark(callee: str) -> str:
    """Return a suffix for the symptom that names the OpenMP runtime function being called.

    Translation emits the calls of each such function in separate code, which has separate bugs.
    """
    return f" to {callee}" if callee.startswith("__kmpc") else ""


def _differ(first: Type, second: Type) -> bool:
    return first.space != second.space and first.sort is second.sort


def _first_difference(passed: Sequence[Type], expected: Sequence[Type]) -> str:
    for index, (ours, theirs) in enumerate(zip(passed, expected, strict=False)):
        if _differ(ours, theirs):
            return f"argument {index} is in space {ours.space} and not in space {theirs.space}"
    return ""


def _types(values: Sequence[Value]) -> list[Type]:
    return [parse_type(value.type) for value in values]


def _goes_through_pointer(op: Op) -> bool:
    is_access = op.opdef.is_load or op.opdef.is_store
    return is_access and parse_type(op.operands[-1].type).sort is Sort.POINTER


def _has_a_stated_space(alloca: Op, before: Module) -> bool:
    """Whether the input names the alloca's space, for a buffer on the stack or a byval argument."""
    buffers = (op for op in before.op.walk() if op.opdef.is_alloca and not is_raw_alloca(op))
    spaces = {parse_type(op.result.type).space for op in buffers}
    return parse_type(alloca.result.type).space in spaces or any(
        (alloca.result.type, alloca.get("elem_type")) == (signature(function)[0][at], copied)
        for function in defined_functions(before)
        for at, copied in byval_types(function).items()
    )


def _in_mlir(module: Module, ops: Sequence[Op], before: Module) -> Iterator[_Mismatch]:
    space = alloca_space(module)
    types = {value.type for op in ops for value in op.operands}
    types |= {value.type for op in ops for value in op.results}
    if not space and not any(parse_type(type).space for type in types):
        return
    symbols = module.symbols()
    accessed: dict[Value, tuple[Type, Op]] = {}
    for op in ops:
        callee = symbols.get(callee_name(op)) if op.opdef.is_call else None
        if is_raw_alloca(op) and (actual := parse_type(op.result.type).space) != space:
            if not _has_a_stated_space(op, before):
                story = f"{describe(op)} is in space {actual} and not in space {space}"
                yield _Mismatch(_ALLOCA, story)
        elif callee and callee.opdef.is_function:
            expected = list(map(parse_type, signature(callee)[0]))
            if difference := _first_difference(_types(op.operands), expected):
                yield _Mismatch(_CALL, f"at {describe(op)}, {difference}")
        elif op.opdef.branch:
            for target, passed in zip(op.successors, successor_operands(op), strict=False):
                if difference := _first_difference(_types(passed), _types(target.arguments)):
                    yield _Mismatch(_BRANCH, f"at {describe(op)}, {difference}")
        elif _goes_through_pointer(op):
            type = parse_type((op.results or op.operands)[0].type)
            if type.sort is Sort.POINTER:
                other, first = accessed.setdefault(op.operands[-1], (type, op))
                if _differ(type, other):
                    yield _Mismatch(_MEMORY, f"{describe(first)} and {describe(op)}")


def _in_llvm(module: LlvmModule, input_space: int) -> Iterator[_Mismatch]:
    if not module.alloca_space and "addrspace(" not in module.text:
        return
    for function in module.functions.values():
        for alloca in function.allocas:
            if alloca.space not in (module.alloca_space, input_space):
                mark = f" ({re.sub(r'[0-9]', '', alloca.name)})"
                story = f"'{alloca.text}' in @{function.name}"
                yield _Mismatch(_ALLOCA, story, mark, (alloca.instruction,))
        for instruction in function.instructions():
            name, passed = instruction.call()
            callee = module.functions.get(name)
            if callee and (difference := _first_difference(passed, callee.parameter_types())):
                story = f"in '{instruction.text}' in @{function.name}, {difference}"
                yield _Mismatch(_CALL, story, _runtime_mark(name), (instruction,))
        yield from _through_memory(function)


def _through_memory(function: Function) -> Iterator[_Mismatch]:
    """Yield each access of a pointer whose address space differs from that which the slot holds.

    A slot's type is known from its alloca, from its struct, or from its first access.
    """
    holds = {alloca.name: alloca.type for alloca in function.allocas}
    for instruction in function.instructions():
        if field := instruction.field_type():
            holds[instruction.result] = field
        elif access := instruction.access():
            type, address = access
            if type.sort is Sort.POINTER and _differ(type, holds.setdefault(address, type)):
                held = holds[address].space
                story = f"'{instruction.text}' in @{function.name} (it holds space {held})"
                yield _Mismatch(_MEMORY, story, culprits=(instruction,))


ORACLE = Oracle("address-space", judge, locates_faults=True)
