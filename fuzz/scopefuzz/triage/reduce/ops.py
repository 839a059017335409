"""Edits to ops and their operands, in any dialect."""

from __future__ import annotations

import re
from collections.abc import Iterator

from scopecheck.dialects import affine, llvm
from scopecheck.dialects.omp import clauses as openmp
from scopecheck.ir import Module, Op, Value, attributes
from scopecheck.ir.editing import users_of
from scopecheck.ir.operands import constant_integer, is_raw_alloca
from scopecheck.ir.symbols import enclosing_function, is_declaration
from scopecheck.ir.types import Sort, parse_type
from scopefuzz.triage.reduce.edit import (
    Draft,
    Edit,
    Inapplicable,
    function_in_sight,
    is_terminator,
    on,
)

_OPTIONAL = (
    *("overflowFlags", "volatile_", "inbounds", "noWrapFlags", "alignment"),
    *("sym_visibility", "arg_attrs", "res_attrs"),
    *("nowait", "nogroup", "schedule_kind", "untied"),
)


def _inner_ops(module: Module) -> list[Op]:
    """Return the ops that an edit may remove, last first, so that users go before definitions."""
    ops = [inner for op in module.body.ops for inner in op.walk()[op.has("sym_name") :]]
    return [
        op
        for op in reversed(ops)
        if not (is_terminator(op) or _is_wrapped(op) or op.is_in_fixed_form)
    ]


def _is_wrapped(op: Op) -> bool:
    holder = op.parent_op
    return holder is not None and holder.opdef.is_loop_wrapper


def remove_ops(module: Module) -> Iterator[Edit]:
    used = users_of(module.op)
    for op in _inner_ops(module):
        if not op.opdef.is_constant or op.result not in used:
            yield on(op, Draft.remove)


def remove_unused_ops(module: Module) -> Iterator[Edit]:
    """Propose removing each op whose results are unused, or are used only by such ops.

    `remove_ops` would need a round for each link of such a chain.
    """
    users = {value: set(ops) for value, ops in users_of(module.op).items()}
    gone: set[Op] = set()
    for op in _inner_ops(module):
        if op.results and not op.regions and all(users.get(v, gone) <= gone for v in op.results):
            gone.add(op)
            yield on(op, Draft.remove)


def forward_operand(draft: Draft, op: Op, index: int) -> None:
    """Remove an op with one result, and let its users use its operand at `index`."""
    if len(op.results) != 1 or index >= len(op.operands):
        raise Inapplicable("an earlier edit has changed the op's signature")
    draft.forward(op.result, op.operands[index])
    op.detach()


def forward_operands(module: Module) -> Iterator[Edit]:
    for op in _inner_ops(module):
        for index, operand in enumerate(op.operands if len(op.results) == 1 else ()):
            if operand.type == op.result.type and not op.opdef.is_scaffolding:
                yield on(op, forward_operand, index)


def _to_argument(draft: Draft, op: Op) -> None:
    for result in op.results:
        if argument := draft.new_argument(op, result.type):
            draft.forward(result, argument)
    draft.remove(op)


def results_to_arguments(module: Module) -> Iterator[Edit]:
    """Propose replacing each op's results by new arguments of its function.

    This serves where the bug needs a value that is not constant. Constant conditions are replaced
    too, since they would suggest that the bug is about dead code.
    """
    conditions = {op.operands[0] for op in module.op.walk() if op.opdef.is_choice}
    for op in _inner_ops(module):
        if op.results and (not op.opdef.is_constant or op.result in conditions):
            yield on(op, _to_argument)


def results_to_ones(module: Module) -> Iterator[Edit]:
    """Propose replacing each op's results by the constant 1, for bugs that a zero would hide."""
    for op in _inner_ops(module):
        if op.results and not op.opdef.is_constant:
            yield on(op, Draft.remove, 1)


def _set_operand(draft: Draft, op: Op, index: int, value: Value) -> None:
    if index < len(op.operands) and op.operands[index].type == value.type:
        op.operands[index] = draft.copies[value]


def _earlier(op: Op, operand: Value) -> list[Value]:
    """Return up to two values of an operand's type that could replace it.

    They are taken from the operands of its defining op, then from the function's arguments.
    """
    function = enclosing_function(op)
    block = function.regions[0].entry if function else op.parent
    arguments = block.arguments if block else []
    options = [*(operand.definer.operands if operand.definer else ()), *arguments]
    alike = [value for value in options if value.type == operand.type]
    return alike[: alike.index(operand) if operand in alike else 2][:2]


def rewire_operands(module: Module) -> Iterator[Edit]:
    """Propose replacing each operand by a value of its type that is defined earlier."""
    for op in (op for op in module.op.walk() if not op.is_in_fixed_form):
        for index, operand in enumerate(op.operands):
            for value in _earlier(op, operand):
                yield on(op, _set_operand, index, value)


def share_constants(module: Module) -> Iterator[Edit]:
    """Propose merging equal constants of a function into one, at the top of the function."""

    def share(draft: Draft, op: Op, first: Op) -> None:
        kept, function = draft.live(first), enclosing_function(op)
        if kept and function:
            kept.detach()
            function.regions[0].entry.insert(0, kept)
            draft.forward(op.result, kept.result)
            op.detach()

    seen: dict[tuple[object, ...], Op] = {}
    for op in module.op.walk():
        if op.opdef.is_constant and function_in_sight(op):
            first = seen.setdefault((enclosing_function(op), op.get("value"), op.result.type), op)
            if first is not op:
                yield on(op, share, first)


def _set(draft: Draft, op: Op, name: str, text: str | None) -> None:
    op.set(name, text)


def _is_needed(op: Op, name: str, module: Module) -> bool:
    """Whether the op is invalid without the attribute.

    Older releases print the maps and the step of affine ops among the discardable attributes.
    """
    if op.opdef.dialect is affine.DIALECT:
        return name == "step" or name in affine.maps_of(op, module)
    if name == "sym_visibility":
        return op.opdef.is_function and is_declaration(op)
    return name == "schedule_kind" and "chunk" in openmp.clauses(op)


def simplify_attributes(module: Module) -> Iterator[Edit]:
    """Propose dropping optional attributes, and simplifying integer constants and alloca types.

    The module's own attributes describe the target machine, so they are dropped only all together.
    """
    if module.op.has(llvm.TRIPLE):
        yield on(module.op, lambda draft, top: setattr(top, "attributes", {}))
    for op in module.op.walk()[1:]:
        for name in (*op.attributes, *filter(op.properties.__contains__, _OPTIONAL)):
            is_default = re.fullmatch(r".*<none>|0 : i32", op.get(name))
            if not (is_default or _is_needed(op, name, module)):
                yield on(op, _set, name, None)
        if is_raw_alloca(op) and op.get("elem_type") != "i32":
            yield on(op, _set, "elem_type", "i32")
        if op.opdef.is_constant and (type := parse_type(op.result.type)).sort is Sort.INTEGER:
            for number in (1, 0):
                if constant_integer(op.result) not in (0, number):
                    yield on(op, _set, "value", attributes.typed_literal(number, type))
