import pytest

from scopefuzz.catalogue.steps import Step, parse
from scopefuzz.triage import blame
from scopefuzz.triage.confirm import confirm
from scopefuzz.triage.reproduction import Sought
from support import CAREFUL, case, generated, ir, mlir

pytestmark = pytest.mark.slow


def confirmed(module, step="canonicalize", release=22):
    return confirm(mlir(release), module, parse(step), Sought().in_one_run, CAREFUL)


@pytest.mark.parametrize("release", [21, 22])
@pytest.mark.parametrize(
    ("name", "pattern"),
    [
        ("canon-index-cast-narrow-roundtrip", "IndexCastOfIndexCast"),
        ("canon-addi-nsw-constant-wrap", "AddIAddConstant"),
    ],
)
def test_the_pattern_at_fault_is_found_among_many_that_apply(name, pattern, release):
    module = case(name, release)
    (ballast,) = generated(mlir(release), "cfg", 1)
    for op in list(ballast.body.ops):
        if op.get("sym_name") == '"main"':
            op.set("sym_name", '"ballast"')
        module.body.insert(0, op)
    assert len(set(mlir(release).patterns_tried(Step.of("canonicalize"), module))) > 10
    assert blame.rewrite_at_fault(confirmed(module, release=release)).pattern == pattern


def test_a_pattern_that_crashes_is_named():
    module = ir("""func.func @f(%a: i32) -> i1 {
      %zero = arith.constant 0.0 : f32
      %real = arith.sitofp %a : i32 to f32
      %always = arith.cmpf true, %real, %zero : f32
      return %always : i1 }""")
    assert blame.find_cause(confirmed(module)).pattern == "CmpFIntToFPConst"


def test_no_pattern_is_blamed_for_corrupt_ir_that_the_pass_gave_it():
    crash = confirmed(case("rdv-uncalled-private-loop"), "remove-dead-values")
    cause = blame.find_cause(crash)
    assert (crash.violation.kind, cause.pattern) == ("crash", "")
    assert (cause.signature.text, cause.trigger) == ("null operand found", {"uncalled function"})


def test_a_release_that_cannot_tell_names_no_pattern():
    found = confirmed(case("canon-index-cast-narrow-roundtrip", 17), release=17)
    assert blame.rewrite_at_fault(found) is None
