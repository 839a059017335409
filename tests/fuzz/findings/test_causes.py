import json

import pytest

from scopecheck.engine.runs import Ending
from scopecheck.evidence import Kind, Symptom, Violation
from scopefuzz.catalogue.steps import parse
from scopefuzz.findings.finding import Finding
from scopefuzz.findings.identity import look_of
from scopefuzz.findings.shape import trigger_of
from scopefuzz.serial import from_json, to_json
from scopefuzz.triage import recording
from scopefuzz.triage.blame import find_cause
from scopefuzz.triage.confirm import confirm
from scopefuzz.triage.reproduction import Sought
from support import CAREFUL, CASES, ir, mlir

pytestmark = pytest.mark.slow


def finding(name, step, release=22, edit=lambda text: text):
    module = ir(edit((CASES / f"{name}.mlir").read_text()), release)
    case = confirm(mlir(release), module, parse(step), Sought().in_one_run, CAREFUL)
    return recording.as_finding(case, find_cause(case))


@pytest.mark.parametrize(
    ("name", "step"),
    [
        ("mem2reg-default-value-in-loop", "mem2reg"),
        ("canon-addi-nsw-constant-wrap", "canonicalize"),
    ],
)
def test_ids_do_not_depend_on_names_types_lines_or_release(name, step):
    moved = finding(
        name, step, 21, lambda text: "\n\n" + text.replace("@entry", "@other").replace("i64", "i16")
    )
    assert finding(name, step).id == moved.id


def test_two_miscompiles_in_one_pass_are_two_findings():
    first, second = (
        finding(name, "canonicalize", 17)
        for name in ("canon-index-cast-narrow-roundtrip", "canon-block-merge-escaping-arg")
    )
    assert first.signature == second.signature
    assert first.id != second.id
    assert not first.keys & second.keys


def test_a_record_survives_json():
    original = finding("rdv-uncalled-private-loop", "remove-dead-values")
    assert from_json(Finding, json.loads(json.dumps(to_json(original)))) == original


def test_code_that_is_dead_in_another_way_is_another_finding():
    def with_branch(branch):
        return lambda text: text.replace("cf.cond_br %on, ^live, ^never", branch)

    constant = finding("rdv-constant-dead-branch", "remove-dead-values")
    island = finding(
        "rdv-constant-dead-branch", "remove-dead-values", edit=with_branch("cf.br ^live")
    )
    assert constant.signature == island.signature
    assert not constant.keys & island.keys
    assert "uncalled function" in finding("rdv-uncalled-private-loop", "remove-dead-values").shape
    assert finding("licm-rem-from-empty-loop", "loop-invariant-code-motion").shape.isdisjoint(
        {"uncalled function", "constant condition", "unreachable block"}
    )


def test_poison_is_one_bug_whether_it_is_returned_or_decides_a_branch():
    start = """func.func @f(%x: i32, %y: i32) -> i1 {
      %a = arith.extui %x : i32 to i64
      %b = arith.extui %y : i32 to i64
      %shifted = arith.shrui %a, %b : i64
      %less = arith.cmpi ult, %shifted, %a : i64
    """
    returned = "return %less : i1 }"
    decides = """cf.cond_br %less, ^next, ^next
    ^next:
      %false = arith.constant false
      return %false : i1 }"""
    first, second = (
        confirm(
            mlir(22), ir(start + end), parse("arith-emulate-wide-int"), Sought().in_one_run, CAREFUL
        )
        for end in (returned, decides)
    )
    assert (first.violation.symptom.ending, second.violation.symptom.ending) == (
        None,
        Ending.UNDEFINED,
    )
    assert look_of(first.signature) == look_of(second.signature)


@pytest.mark.parametrize(
    ("operand", "trigger"), [("%product", {"arith.muli"}), ("%a", {"arith.muli", "arith.xori"})]
)
def test_an_op_that_only_keeps_another_in_use_is_no_part_of_a_trigger(operand, trigger):
    module = ir(
        f"""func.func @f(%a: i8) {{
          %product = arith.muli %a, %a : i8
          %unused = arith.xori {operand}, %a : i8
          return }}"""
    )
    assert trigger_of(module, Violation("", Kind.WRONG_CODE, "", Symptom(""))) == trigger
