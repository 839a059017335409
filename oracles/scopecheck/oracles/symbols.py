"""What other modules can link to is still there: no public definition is erased.

A symbol may change its op, its visibility and the module that holds it. Exempt are those whose
linkage lets them go, and the passes that are documented to erase or replace public ones.
"""

from __future__ import annotations

from collections.abc import Iterator

from scopecheck.evidence import Evidence, Kind, Oracle, OracleResult, Status, Symptom, Violation
from scopecheck.ir import Module, Op
from scopecheck.ir.symbols import is_declaration, is_public, public_scopes, symbol_name
from scopecheck.symptoms import Key


def judge(evidence: Evidence) -> Iterator[OracleResult]:
    outcome = evidence.outcome
    if outcome.status is not Status.OUTPUT or not outcome.module or evidence.may_erase_symbols:
        return
    kept = {name for name, _ in _definitions(outcome.module)}
    gone = [(name, op) for name, op in _definitions(evidence.before) if name not in kept]
    for name, op in gone:
        is_discardable = op.opdef.is_discardable
        if (
            is_public(op)
            and not (is_discardable and is_discardable(op))
            and not _moved(op, outcome.module)
        ):
            message = f"the public symbol @{name} is gone"
            yield Violation(
                "symbols",
                Kind.WRONG_CODE,
                message,
                Symptom(Key.ERASED_SYMBOL.text(), blame=Key.ERASED_SYMBOL.text()),
                checks=(f"CHECK: @{symbol_name(op)}",),
                expected=f"@{name} is still defined",
            )
            return


def _definitions(module: Module) -> Iterator[tuple[str, Op]]:
    for prefix, scope in public_scopes(module).items():
        for op in scope.body.ops:
            is_known = op.opdef.function or op.opdef.global_memory
            if is_known and (not is_declaration(op) or op.has("value") or op.has("initial_value")):
                yield prefix + symbol_name(op), op


def _moved(symbol: Op, output: Module) -> bool:
    """Whether the output still has the symbol, in another module or as another kind of op."""
    name = symbol.get("sym_name")
    known = {op for scope in public_scopes(output).values() for op in scope.body.ops}
    return any(
        op.get("sym_name") == name and not (op in known and op.opdef.is_function)
        for op in output.op.walk()
    )


ORACLE = Oracle("symbols", judge)
