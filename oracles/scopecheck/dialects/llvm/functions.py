"""The functions, calls and returns of the llvm dialect."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from scopecheck.dialects.llvm.types import nested
from scopecheck.engine.calls import call
from scopecheck.engine.machine import leave
from scopecheck.ir import Op, attributes
from scopecheck.ir.opdef import FunctionForm, FunctionType, OpDef
from scopecheck.ir.syntax import bracketed
from scopecheck.ir.types import parse_type

FUNC = "llvm.func"
_TYPE = "!llvm.func<"
_HIDDEN = ("#llvm.linkage<internal>", "#llvm.linkage<private>")


@lru_cache(maxsize=1 << 12)
def _read_type(text: str) -> FunctionType:
    body = text[len(_TYPE) : -1]
    start = bracketed(body, body.index("<"))[1] if "<" in body.partition(" (")[0] else 0
    start = body.index("(", start)
    result = body[:start].strip()
    arguments = tuple(parse_type(item).text for item in bracketed(body, start)[0])
    return arguments, () if result == "void" else (parse_type(result).text,)


def _write_type(inputs: Sequence[str], results: Sequence[str]) -> str:
    result = nested(results[0]) if results else "void"
    return f"{_TYPE}{result} ({', '.join(map(nested, inputs))})>"


def _byval_types(function: Op) -> dict[int, str]:
    arguments = enumerate(attributes.dictionaries(function.get("arg_attrs")))
    return {index: entry["llvm.byval"] for index, entry in arguments if "llvm.byval" in entry}


def has_hidden_linkage(symbol: Op) -> bool:
    return symbol.get("linkage") in _HIDDEN


def function_ops(name: str, form: FunctionForm) -> list[OpDef]:
    """The func dialect has the same three."""
    return [
        OpDef(
            name,
            function=form,
            is_hidden=has_hidden_linkage,
            is_isolated=True,
            is_allocation_scope=True,
            is_scaffolding=True,
        ),
        OpDef(form.call_op, call, is_call=True, family="call"),
        OpDef(form.return_op, leave, is_return=True, is_terminator=True, is_scaffolding=True),
    ]


FORM = FunctionForm(
    "llvm.call",
    "llvm.return",
    _read_type,
    _write_type,
    _byval_types,
    declarations_are_private=False,
)
OPS = function_ops(FUNC, FORM)
