"""The check before a campaign: the target runs, does something, and a failure would be seen."""

from __future__ import annotations

from dataclasses import replace

from scopecheck.diagnostics import first_error
from scopecheck.evidence import Outcome, Status
from scopecheck.ir import Module, read_module
from scopecheck.ir.editing import clone_module
from scopecheck.ir.equivalence import equivalent
from scopefuzz.checking import SCREENING, Checker, Subject
from scopefuzz.errors import UsageError
from scopefuzz.targets import Target
from scopefuzz.targets.pipelines import TRANSLATE
from scopefuzz.targets.target import HANG_PATIENCE, Conditions

# Each of these passes has work to do on the canary.
_PASSES = ("mem2reg", "canonicalize", "cse")
_CANARY = """
"func.func"() <{function_type = (i32) -> i32, sym_name = "canary"}> ({
^entry(%x: i32):
  %slot = "memref.alloca"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<i32>
  %a = "arith.constant"() <{value = 7 : i32}> : () -> i32
  %b = "arith.constant"() <{value = 7 : i32}> : () -> i32
  %sum = "arith.xori"(%x, %a) : (i32, i32) -> i32
  "memref.store"(%sum, %slot) : (i32, memref<i32>) -> ()
  %loaded = "memref.load"(%slot) : (memref<i32>) -> i32
  %product = "arith.muli"(%loaded, %b) : (i32, i32) -> i32
  "func.return"(%product) : (i32) -> ()
}) : () -> ()
"""
_INPUTS = range(3)


def check_target(target: Target) -> list[str]:
    """Raise UsageError if a night on it would prove nothing. Give what it cannot do."""
    canary, checker = (
        read_module(_CANARY),
        Checker(target, replace(SCREENING, patience=HANG_PATIENCE)),
    )
    output = canary
    if step := next(filter(target.offers, _PASSES), None):
        # Two, since a batch takes another way through the tool than one program does.
        outcome, _ = target.apply(step, [canary, clone_module(canary)], Conditions(HANG_PATIENCE))
        if outcome.status is not Status.OUTPUT or outcome.module is None:
            said = f"{outcome.status.value}: {first_error(outcome.diagnostics)}"
            raise UsageError(f"{target.name} fails {step} on the simplest program ({said})")
        if equivalent(canary, outcome.module):
            raise UsageError(f"{target.name} does nothing: {step} leaves a program as it was")
        output = outcome.module
    for oracle, broken in (("execution", _with_other_result), ("dominance", _with_late_definition)):
        report = checker.compare(
            Subject(canary, _INPUTS), Outcome(Status.OUTPUT, broken(output)), ""
        )
        if oracle not in {v.oracle for failure in report.failures for v in failure.violations}:
            raise UsageError(f"the {oracle} oracle misses a planted failure; scopefuzz is broken")
    if not target.offers(TRANSLATE):
        return ["No native runs, since there is no mlir-translate beside the tool."]
    (report,) = checker.start([Subject(canary, _INPUTS)])
    checker.run_natively([report])
    return [] if report.ran_natively else [f"No native runs: {report.inconclusive[0].reason}."]


def _with_other_result(module: Module) -> Module:
    copy = clone_module(module)
    body = copy.body.ops[0].regions[0].entry
    body.ops[-1].operands = list(body.arguments)
    return copy


def _with_late_definition(module: Module) -> Module:
    copy = clone_module(module)
    ops = copy.body.ops[0].regions[0].entry.ops
    ops[:-1] = ops[-2::-1]
    return copy
