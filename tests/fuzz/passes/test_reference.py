import multiprocessing
from dataclasses import fields, replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.generator import rejected
from scopecheck.evidence import Oracle, Status
from scopecheck.oracles import ORACLES
from scopefuzz import selftest
from scopefuzz.catalogue.steps import Step, parse
from scopefuzz.checking.checker import Checker
from scopefuzz.checking.effort import Effort
from scopefuzz.checking.subject import Subject
from scopefuzz.errors import UsageError
from scopefuzz.generate.core.features import BASIC, Profile
from scopefuzz.passes.decisions import Decisions
from scopefuzz.passes.faults import FAULTS, fault_named
from scopefuzz.targets import open_target
from scopefuzz.targets.target import Conditions
from support import case, generated, ir, mlir, recipes, scopefuzz

REFERENCE = open_target("reference")


def apply(step, module):
    (outcome,) = REFERENCE.apply(Step.of(step), [module], Conditions())
    assert outcome.status is Status.OUTPUT, outcome.diagnostics
    return outcome.module


@pytest.mark.parametrize("profile", BASIC)
def test_the_passes_and_real_threads_agree_with_the_interpreter(profile):
    subjects = [Subject(module, range(3)) for module in generated(REFERENCE, profile, 40)]
    reports = Checker(REFERENCE, Effort(native=True)).check(
        subjects, parse("inline,mem2reg,translate")
    )
    assert [report.failures[0].violations[0].message for report in reports if report.failures] == []
    assert [doubt.reason for report in reports for doubt in report.inconclusive] == []
    assert all(report.ran_natively for report in reports) or profile is Profile.DEVICE


@pytest.mark.parametrize("profile", BASIC)
@settings(max_examples=12)
@given(data=st.data())
def test_the_passes_preserve_meaning(profile, data):
    recipe = data.draw(recipes(REFERENCE.features, [profile]))
    (report,) = Checker(REFERENCE).check(
        [Subject(recipe.build(), range(3))], parse("inline,mem2reg,simplify")
    )
    assert (report.completed, report.failures, report.inconclusive) == (True, [], [])


def test_mlirs_verifier_accepts_their_output():
    modules = [module for profile in BASIC for module in generated(REFERENCE, profile, 30)]
    assert rejected(mlir(), [apply("mem2reg", apply("inline", module)) for module in modules]) == []


def test_mem2reg_carries_a_slot_through_nested_regions():
    promoted = apply(
        "mem2reg",
        ir("""func.func @f(%n: index, %c: i1) -> index {
      %m = memref.alloca() : memref<index>
      scf.for %i = %n to %n step %n { scf.if %c { memref.store %i, %m[] : memref<index> } }
      %r = memref.load %m[] : memref<index>
      return %r : index }"""),
    )
    names = [op.name for op in promoted.op.walk()]
    assert "ub.poison" in names
    assert not [name for name in names if name.startswith("memref")]


def test_the_byval_copy_is_made_inside_the_parallel_loop():
    (alloca,) = (
        op
        for op in apply("inline", case("inline-byval-leaves-forall")).op.walk()
        if op.name == "llvm.alloca"
    )
    assert alloca.parent_op.name == "scf.forall"


@pytest.mark.slow
def test_selftest_catches_every_planted_fault_with_its_own_oracle():
    done = scopefuzz("selftest")
    assert (done.returncode, done.stdout.count("caught ")) == (0, len(FAULTS)), done.stdout
    # The reference passes have no Flang. test_fortran_programs.py plants faults in a real one.
    assert len(FAULTS) >= 25 and {fault.oracle for fault in FAULTS} == {*ORACLES} - {"executable"}


def test_each_fault_replaces_exactly_one_decision():
    right, names = Decisions(), [field.name for field in fields(Decisions)]
    for fault in FAULTS:
        wrong = [name for name in names if getattr(fault.decisions, name) != getattr(right, name)]
        assert len(wrong) == 1, fault.name


def test_selftest_says_which_faults_the_generator_found_unaided():
    done = scopefuzz("selftest", "alloca-never-erased", "opaque-op-changed")
    unaided, aided, closing = done.stdout.splitlines()
    assert unaided.endswith("found by the generator")
    assert aided.endswith("oracle only, with fixed IR")
    assert closing.endswith("s: 1 found by the generator, 1 oracle only")


def test_an_error_in_a_hunt_keeps_its_traceback_and_leaves_no_worker():
    before = multiprocessing.active_children()
    with pytest.raises(UsageError) as raised:
        list(selftest.hunt_all([replace(FAULTS[0], name="unknown")], 0, 1))
    assert "in fault_named" in str(raised.value.__cause__)
    assert multiprocessing.active_children() == before


def test_selftest_misses_a_fault_whose_oracle_is_blind(monkeypatch):
    monkeypatch.setitem(ORACLES, "dominance", Oracle("dominance", lambda evidence: ()))
    monkeypatch.setattr(selftest, "MOST_PROGRAMS", 30)
    assert selftest.hunt(fault_named("193708")) is None
