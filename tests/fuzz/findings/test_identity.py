"""The rules of identity, on records made by hand. test_causes.py has real bugs."""

from dataclasses import replace

import pytest

from records import VAGUE, cause, finding
from scopecheck.evidence import Kind, Symptom, Violation
from scopefuzz.findings import identity
from scopefuzz.findings.bugs import bugs_of
from scopefuzz.findings.finding import FindingStatus
from scopefuzz.findings.marks import KnownBug, Mark, State, apply_known
from scopefuzz.findings.signature import Signature
from scopefuzz.triage.reproduction import Sought


def crash(*frames):
    return Signature("cse", Kind.CRASH, f"crash in {frames}", True, frames)


def hazard(text, blame):
    return Signature("translate", Kind.HAZARD, text, False, blame=blame)


def rejected(text):
    return Signature("cse", Kind.INVALID_IR, text, True)


INVALID = Signature("cse", Kind.INVALID_IR, "null operand found", False)
TRAP = replace(VAGUE, text="division by zero", culprit="division by zero at rem")
DEAD = ["unreachable block"]


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        (cause("ab"), cause("ab"), True),
        (cause("ab"), cause("abc"), False),
        (cause("a", rejected("sizes [N, -N]")), cause("a", rejected("sizes [N]")), True),
        (
            cause("a", rejected("'linalg.map' op a")),
            cause("a", rejected("'linalg.dot' op b")),
            True,
        ),
        (
            cause("a", rejected("'linalg.map' op a")),
            cause("b", rejected("'linalg.map' op a")),
            False,
        ),
        (cause("a", rejected("'scf.for' op a")), cause("a", rejected("'scf.for' op b")), False),
        (cause("a", rejected("sizes [N, -N]")), cause("a", rejected("strides [N]")), False),
        (cause("ab"), cause("ab", is_local=True), False),
        (cause("ab"), cause("bc"), False),
        (cause("ab"), cause("ab", replace(VAGUE, pass_name="sroa")), False),
        (cause("ab"), cause("ab", replace(VAGUE, text="a leak")), False),
        (cause("ab"), cause("ab", replace(VAGUE, text="poison", plainly=VAGUE.text)), True),
        (cause("a", pattern="P"), cause("b", pattern="P"), True),
        (cause("a", pattern="P"), cause("ab", pattern="Q"), False),
        (cause("a", pattern="P"), cause("a", replace(VAGUE, pass_name="x"), pattern="P"), True),
        (cause("a", INVALID, pattern="P<A>"), cause("b", INVALID, pattern="P<B>"), True),
        (cause("a", INVALID, pattern="P<A>"), cause("b", INVALID, pattern="Q<A>"), False),
        (cause("a", pattern="P<A>"), cause("b", pattern="P<B>"), False),
        (cause("a", rejected("'a.b' op fails")), cause("b", rejected("'a.b' op fails")), False),
        (cause("a", rejected("'a.b' op fails")), cause("a", rejected("'a.c' op fails")), False),
        (cause("a", TRAP), cause("b", TRAP), False),
        (cause("a", TRAP), cause("a", replace(TRAP, culprit="division by zero at div")), False),
        (cause("a", crash("mlir::f")), cause("b", crash("mlir::f")), False),
        (cause("a", crash("mlir::f")), cause("a", replace(crash("mlir::f"), pass_name="x")), True),
        (cause("a", crash("mlir::f")), cause("a", crash("mlir::g")), False),
        (
            cause("a", crash("mlir::Operation::fold")),
            cause("b", crash("mlir::Operation::fold")),
            False,
        ),
        (cause("a", crash("mlir::Operation::fold")), cause("a", crash("mlir::Block::erase")), True),
        (cause(DEAD, crash("mlir::Operation::fold")), cause(DEAD, INVALID), True),
        (cause("a", crash("mlir::Operation::fold")), cause("a", INVALID), False),
        (cause("a", hazard("in a task", "x")), cause("b", hazard("in teams", "x")), True),
        (cause("a", hazard("in a task", "x")), cause("a", hazard("in a task", "y")), False),
        (cause("abc", is_reduced=False), cause("xyz", is_reduced=False), True),
        (cause("abc", is_reduced=False), cause("xy"), False),
    ],
)
def test_which_two_failures_have_one_key(first, second, same):
    assert (identity.share_a_key(first, second)) == same


@pytest.mark.parametrize(
    ("known", "signature", "parts", "is_suspect"),
    [
        (cause("ab"), VAGUE, "abc", True),
        (cause("ab"), VAGUE, "ac", False),
        (cause("ab", is_reduced=False), VAGUE, "abc", False),
        (cause("ab", rejected("one")), rejected("one"), "ac", False),
        (cause("ab", INVALID), crash("mlir::Op::print"), "ab", True),
        (cause("ab", crash("mlir::Op::verify")), INVALID, "ab", True),
        (cause("ab", INVALID), crash("mlir::Operation::fold"), "ab", False),
        (cause("ab", rejected("one")), rejected("other"), "ab", False),
    ],
)
def test_which_known_bugs_a_failure_may_be(known, signature, parts, is_suspect):
    assert identity.may_be(known, signature, frozenset(parts)) == is_suspect


@pytest.mark.parametrize(
    ("first", "second", "overlaps"),
    [
        (cause("ab", rejected("one")), cause("bc", rejected("one")), True),
        (cause("ab", rejected("one")), cause("cd", rejected("one")), False),
        (cause("ab", rejected("one")), cause("bc", rejected("other")), False),
        (cause("ab", rejected("one")), cause("bc", rejected("one"), is_local=True), False),
        (cause("ab", rejected("one")), cause(["b", "branch of llvm"], rejected("one")), False),
        (cause("ab"), cause("bc"), False),
    ],
)
def test_triggers_overlap_only_under_a_telling_symptom(first, second, overlaps):
    assert identity.overlap(first, second) == identity.overlap(second, first) == overlaps


@pytest.mark.parametrize(
    ("unreduced", "parts", "holds"),
    [
        (cause("bxy", rejected("one")), "bxy", True),
        (cause("xy", rejected("one")), "xy", False),
        (cause("bxy", rejected("other")), "bxy", False),
        (cause("bxy", rejected("one"), is_local=True), "bxy", False),
        (cause("bxy", rejected("one"), pattern="Another"), "bxy", False),
    ],
)
def test_an_unreduced_failure_needs_a_known_symptom_and_an_op_of_its_trigger(
    unreduced, parts, holds
):
    assert identity.may_hold(frozenset(parts), unreduced, cause("ab", rejected("one"))) == holds


@pytest.mark.parametrize("is_fold", [True, False])
def test_a_wrong_fold_is_one_bug_in_every_pass(is_fold):
    signatures = (replace(rejected("one"), pass_name=name) for name in ("cse", "sccp"))
    first, second = (cause("ab", signature, is_fold=is_fold) for signature in signatures)
    assert identity.share_a_key(first, second) == is_fold


@pytest.mark.parametrize(
    ("stored", "alike"),
    [("misplaced", True), ("misplaced, on omp.taskloop", True), ("misplaced, on omp.task", False)],
)
def test_a_stored_hazard_may_lack_its_construct_but_not_name_another(stored, alike):
    symptom = Symptom("misplaced", variant="on omp.taskloop")
    today = Violation("alloca-scope", Kind.HAZARD, "", symptom)
    assert Sought(Kind.HAZARD, stored).is_shown_by(today) == alike


def test_records_of_one_cause_are_one_finding_with_all_their_ids_and_hits():
    large = finding("large", "abc", ops=50, hits=2, status=FindingStatus.KNOWN)
    small = finding("small", "ab", aliases=("gone",), hits=3, same_as="large")
    (bug,) = bugs_of([large, small], {})
    assert (bug.ids, bug.finding.hits, bug.finding.status) == (
        ["small", "gone", "large"],
        5,
        "known",
    )


def test_a_variant_that_is_fixed_stands_apart():
    records = [
        finding("one", "ab", status=FindingStatus.FIXED),
        finding("two", "ab", same_as="one"),
    ]
    assert [(bug.ids, bug.state) for bug in bugs_of(records, {})] == [
        (["two"], "open"),
        (["one"], "fixed"),
    ]


@pytest.mark.parametrize(("state", "after"), [(State.REPORTED, "open"), (State.IGNORED, "ignored")])
def test_a_bug_that_comes_back_is_open_again_unless_it_is_ignored(state, after):
    marks = {"id": Mark(state, campaign=3)}
    assert bugs_of([finding(regressed_in=3)], marks)[0].state is state
    assert bugs_of([finding(regressed_in=4)], marks)[0].state == after


def test_the_settings_may_name_a_finding_by_an_alias():
    record = finding(aliases=("old",))
    apply_known([KnownBug("https://example.org/1", id="old")], [record])
    assert (record.status, bugs_of([record], {})[0].state) == ("known", "reported")


def test_the_outputs_of_one_pass_that_vary_are_one_bug():
    differs = Signature("cse", Kind.HAZARD, "the output differs between runs", False)
    assert len({identity.keys_of(cause(one, differs, varies=True)) for one in ("a", "b")}) == 1


@pytest.mark.parametrize(("name", "same"), [("translate", True), ("cse", False)])
def test_what_flang_shows_is_the_bug_of_translation_if_that_has_it_too(name, same):
    in_flang, other = (cause("ab", replace(VAGUE, pass_name=n)) for n in ("flang", name))
    assert (identity.share_a_key(in_flang, other)) == same
