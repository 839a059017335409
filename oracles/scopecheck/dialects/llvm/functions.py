"""The functions, calls and returns of the llvm dialect."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from scopecheck.dialects.llvm.types import nested
from scopecheck.engine.calls import call
from scopecheck.engine.closures import leave
from scopecheck.ir import Op, attributes
from scopecheck.ir.opdef import Contract, FunctionForm, FunctionType, OpDef, uses
from scopecheck.ir.syntax import bracketed
from scopecheck.ir.types import parse_type

FUNC = "llvm.func"
_TYPE = "!llvm.func<"
_HIDDEN = ("#llvm.linkage<internal>", "#llvm.linkage<private>")
_UNDERSTOOD = {"byval", "noundef", "nonnull", "noalias", "readonly", "readnone", "align"}
_UNDERSTOOD |= {"dereferenceable", "dereferenceable_or_null"}
# The attributes below concern calling conventions, or promise nothing about the value.
_UNDERSTOOD |= {"signext", "zeroext", "inreg", "nest", "sret", "alignstack", "elementtype"}
_UNDERSTOOD |= {"nocapture", "nofree", "writeonly", "writable", "dead_on_unwind", "name"}

SCOPES = "alias_scopes noalias_scopes"
_HINTS = "no_inline always_inline inline_hint convergent no_unwind CConv"
CALL_ATTRIBUTES = uses(
    f"callee arg_attrs res_attrs memory_effects {SCOPES}",
    # A group promises nothing until a loop's annotation names it.
    f"{_HINTS} var_callee_type callee_type op_bundle_sizes branch_weights access_groups",
    "tbaa fastmathFlags will_return TailCallKind",
)
FUNCTION_ATTRIBUTES = uses(
    "sym_name sym_visibility function_type arg_attrs res_attrs linkage",
    f"""{_HINTS} dso_local comdat personality garbageCollector function_entry_count visibility_
    section unnamed_addr alignment vscale_range frame_pointer target_cpu tune_cpu target_features
    prefer_vector_width instrument_function_entry instrument_function_exit optimize_none
    vec_type_hint work_group_size_hint uwtable_kind llvm.emit_c_interface llvm.linkage
    omp.declare_target omp.outline_parent_name gpu.kernel fir.bindc_name fir.internal_name
    fir.runtime fir.io fir.proc_attrs fir.host_symbol fir.llvm_memory""",
    "memory_effects memory will_return passthrough llvm.passthrough llvm.readnone",
)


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


@lru_cache(maxsize=1 << 10)
def read_contracts(text: str) -> dict[int, Contract]:
    return {at: _contract(entry) for at, entry in enumerate(attributes.dictionaries(text)) if entry}


def _contract(entry: Mapping[str, str]) -> Contract:
    own = {k.removeprefix("llvm."): v for k, v in entry.items() if k.startswith("llvm.")}
    bounds = re.search(r", (-?\d+), (-?\d+)>", own.get("range", ""))
    sizes = (own.get(name, "0") for name in ("dereferenceable", "dereferenceable_or_null"))
    unknown = own.keys() - _UNDERSTOOD - ({"range"} if bounds else set())
    return Contract(
        own.get("byval", ""),
        (int(bounds[1]), int(bounds[2])) if bounds else None,
        is_defined="noundef" in own,
        is_not_null="nonnull" in own,
        is_unaliased="noalias" in own,
        is_read_only=not own.keys().isdisjoint(("readonly", "readnone"))
        or entry.get("bufferization.writable") == "false",
        is_write_only=not own.keys().isdisjoint(("writeonly", "readnone")),
        alignment=attributes.integer(own.get("align", "0")),
        readable_bytes=max(map(attributes.integer, sizes)),
        unknown=f"llvm.{min(unknown)}" if unknown else "",
    )


def _has_no_effect(op: Op) -> bool:
    effects = op.get("memory_effects") or op.get("memory")
    return bool(effects) and "write" not in effects


def has_discardable_linkage(symbol: Op) -> bool:
    return "linkonce" in symbol.get("linkage") or "available_externally" in symbol.get("linkage")


def has_hidden_linkage(symbol: Op) -> bool:
    return symbol.get("linkage") in _HIDDEN


def function_ops(name: str, form: FunctionForm) -> list[OpDef]:
    """Return the OpDefs of a function, a call and a return, for the llvm or the func dialect."""
    return [
        OpDef(
            name,
            function=form,
            is_hidden=has_hidden_linkage,
            is_discardable=has_discardable_linkage,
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
    read_contracts,
    _has_no_effect,
    declarations_are_private=False,
)
OPS = function_ops(FUNC, FORM)
