"""The rules of identity, on records made by hand. test_causes.py has real bugs."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from records import VAGUE, cause, finding
from scopecheck.evidence import Kind, Symptom, Violation
from scopefuzz.findings import identity
from scopefuzz.findings.bugs import bugs_of
from scopefuzz.findings.finding import FindingStatus
from scopefuzz.findings.marks import KnownBug, Mark, State, apply_known
from scopefuzz.findings.signature import Signature


def crash(*frames):
    return Signature("cse", Kind.CRASH, f"crash in {frames}", True, frames)


def hazard(text, blame):
    return Signature("translate", Kind.HAZARD, text, False, blame=blame)


def rejected(text):
    return Signature("cse", Kind.INVALID_IR, text, True)


INVALID = Signature("cse", Kind.INVALID_IR, "null operand found", False)
TRAP = replace(VAGUE, text="division by zero", culprit="division by zero at rem")
WRAPPER = "'omp.{}' op loop wrapper does not contain exactly one nested op"
TWINS = [
    (WRAPPER.format("simd"), WRAPPER.format("wsloop")),
    ("'memref.alloc' op lacks a size", "'memref.alloca' op lacks a size"),
    ("'vector.mask' op expects only one operation to mask", "'vector.mask' op expects a _ mask"),
    ("branch has N operands for successor #N", "type mismatch for bb argument #N of successor #N"),
]
DEAD = ["unreachable block"]


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        (cause("ab"), cause("abc"), True),
        (cause("ab"), cause("bc"), False),
        (cause("ab"), cause("ab", replace(VAGUE, pass_name="sroa")), False),
        (cause("ab"), cause("ab", replace(VAGUE, text="a leak")), False),
        (cause("ab"), cause("ab", replace(VAGUE, text="poison", plainly=VAGUE.text)), True),
        (cause("a", pattern="P"), cause("b", pattern="P"), True),
        (cause("a", pattern="P"), cause("ab", pattern="Q"), False),
        (cause("ab"), cause([*"ab", "affine step"]), False),
        (cause("ab"), cause([*"ab", "affine step"], is_reduced=False), True),
        (cause("a", INVALID, pattern="P<A>"), cause("b", INVALID, pattern="P<B>"), True),
        (cause("a", INVALID, pattern="P<A>"), cause("b", INVALID, pattern="Q<A>"), False),
        (cause("a", pattern="P<A>"), cause("b", pattern="P<B>"), False),
        *((cause("a", rejected(one)), cause("b", rejected(other)), True) for one, other in TWINS),
        (cause("a", rejected("'a.b' op fails")), cause("a", rejected("'a.c' op fails")), False),
        (cause("a", TRAP), cause("b", TRAP), True),
        (cause("a", TRAP), cause("a", replace(TRAP, culprit="division by zero at div")), False),
        (cause("a", crash("mlir::f")), cause("b", crash("mlir::f")), True),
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
def test_which_two_failures_are_one_bug(first, second, same):
    assert bool(identity.same_bug(first, [second])) == same
    assert bool(identity.same_bug(second, [first])) == same


def test_a_program_with_two_triggers_does_not_join_their_bugs():
    assert len(set(identity.classes([cause("a"), cause("ab"), cause("b")]))) == 2


CAUSES = st.builds(
    cause,
    st.sets(st.sampled_from(["a", "b", "c", *DEAD])),
    st.sampled_from([VAGUE, TRAP, INVALID, crash("mlir::f"), crash("mlir::Block::erase")]),
    pattern=st.sampled_from(["", "", "P", "Q"]),
    is_reduced=st.booleans(),
)


@settings(max_examples=200)
@given(st.lists(CAUSES, max_size=8), st.randoms(use_true_random=False))
def test_the_bugs_do_not_depend_on_the_order_of_arrival(causes, rng):
    def partition(some):
        numbers = identity.classes(some)
        return {frozenset(c for c, n in zip(some, numbers, strict=True) if n == k) for k in numbers}

    bugs = partition(causes)
    assert partition(rng.sample(causes, len(causes))) == bugs
    assert sum(map(len, bugs)) == len(set(causes))


@pytest.mark.parametrize(
    ("stored", "alike"),
    [("misplaced", True), ("misplaced, on omp.taskloop", True), ("misplaced, on omp.task", False)],
)
def test_a_stored_hazard_may_lack_its_construct_but_not_name_another(stored, alike):
    symptom = Symptom("misplaced", variant="on omp.taskloop")
    today = Violation("alloca-scope", Kind.HAZARD, "", symptom)
    assert identity.is_alike(Kind.HAZARD, stored, today) == alike


def test_records_of_one_cause_are_one_finding_with_all_their_ids_and_hits():
    large = finding("large", "abc", ops=50, hits=2, status=FindingStatus.KNOWN)
    small = finding("small", "ab", aliases=("gone",), hits=3)
    (bug,) = bugs_of([large, small], {})
    assert (bug.ids, bug.finding.hits, bug.finding.status) == (
        ["small", "gone", "large"],
        5,
        "known",
    )


def test_a_variant_that_is_fixed_stands_apart():
    records = [finding("one", "ab", status=FindingStatus.FIXED), finding("two", "ab")]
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


def test_an_output_that_varies_is_the_bug_of_its_pass_that_flaky():
    def varying(*trigger):
        differs = Signature("cse", Kind.HAZARD, "the output differs between runs", False)
        return identity.Cause(differs, frozenset(trigger), varies=True)

    steady = identity.Cause(crash("Steady::run"), frozenset())
    flaky = identity.Cause(crash("Flaky::run"), frozenset(), varies=True)
    assert identity.classes([steady, varying("load"), varying("store")]) == [0, 1, 1]
    assert identity.classes([steady, varying("load"), flaky]) == [0, 1, 1]


@pytest.mark.parametrize(
    ("first", "second", "is_same"),
    [
        ("'affine.load' op has a bad map", "'affine.store' op has a bad map", True),
        ("'vector.transfer_read' op is odd", "'vector.transfer_write' op is odd", True),
        ("expected upper bound map", "expected lower bound map", True),
        ("'affine.load' op has a bad map", "'affine.apply' op has a bad map", False),
        ("'affine.load' op has a bad map", "'memref.load' op has a bad map", False),
    ],
)
def test_messages_that_differ_by_load_and_store_name_one_bug(first, second, is_same):
    signatures = (Signature("cse", Kind.INVALID_IR, text, True) for text in (first, second))
    assert identity.share_a_name(*signatures) is is_same


@pytest.mark.parametrize(("name", "same"), [("translate", [0]), ("cse", [])])
def test_what_flang_shows_is_the_bug_of_translation_if_that_has_it_too(name, same):
    in_flang, other = (cause("ab", replace(VAGUE, pass_name=n)) for n in ("flang", name))
    assert identity.same_bug(in_flang, [other]) == same
