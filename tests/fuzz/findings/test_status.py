"""What a hit or a recheck does to the findings of a folder."""

from dataclasses import replace

import pytest

from records import VAGUE, finding, hit
from scopecheck.evidence import Kind
from scopefuzz.findings.bugs import bugs_of
from scopefuzz.findings.finding import FindingStatus, Result
from scopefuzz.findings.hit import Priority
from scopefuzz.findings.status import Findings, Gain, Rechecked
from scopefuzz.targets import open_target


def stored(*findings):
    return Findings(open_target("reference"), findings)


def statuses(findings):
    return [(bug.finding.id, bug.finding.status) for bug in bugs_of(findings.all(), {})]


def test_only_the_findings_that_have_changed_are_saved_again():
    findings = stored(finding("a", "a"), finding("b", "b"))
    assert len(findings.take_unsaved()) == 2
    findings.count("b", hit("b"))
    assert [[f.id for f in findings.take_unsaved()] for _ in range(2)] == [["b"], []]


def test_a_finding_that_now_fails_in_another_pass_explains_hits_there():
    findings, moved = stored(finding()), replace(VAGUE, pass_name="sroa")
    assert findings.match(hit("ab")).finding
    findings.rechecked("id", Rechecked(Result.FAILS, moved, finding(signature=moved).cause))
    assert [bool(findings.match(hit("ab", one)).finding) for one in (VAGUE, moved)] == [False, True]


def test_a_second_reproducer_of_a_bug_adds_an_alias_and_replaces_a_larger_one():
    findings = stored(finding(ops=9, status=FindingStatus.KNOWN))
    kept, gain = findings.settle(hit("abc"), finding("other", "ab", ops=7))
    assert (kept.ids, kept.ops, kept.status, gain) == (
        ("id", "other"),
        7,
        "known",
        Gain.NOTHING_NEW,
    )


def test_two_causes_whose_reproducers_have_one_id_stay_two_findings():
    in_arith, in_llvm = (replace(VAGUE, culprit=f"a trap of {name}") for name in ("arith", "llvm"))
    findings = stored(finding(signature=in_arith))
    added, gain = findings.settle(hit("ab"), finding(signature=in_llvm))
    assert (gain, len(statuses(findings)), added.id == "id") == (Gain.FINDING, 2, False)


def test_a_failure_that_only_resembles_a_fixed_finding_is_another_bug():
    findings = stored(finding())
    findings.rechecked("id", Rechecked(Result.PASSES))
    assert findings.match(hit("ab")) == (None, Priority.UNEXPLAINED)
    findings.settle(hit("abc"), finding("other", "abc"))
    assert statuses(findings) == [("other", "new"), ("id", "fixed")]


def test_a_finding_that_cannot_be_tried_is_not_fixed():
    findings = stored(finding(status=FindingStatus.KNOWN))
    assert findings.rechecked("id", Rechecked(Result.UNPARSED)) is None
    assert [(f.status, f.note) for f in findings.all()] == [("known", "it does not parse")]


@pytest.mark.parametrize(
    ("kind", "text", "shape", "count"),
    [
        (Kind.INVALID_IR, "a wrong value in a branch", "xy", 1),
        (Kind.INVALID_IR, "another", "ab", 2),
        (Kind.WRONG_CODE, "a wrong value", "abc", 1),
        (Kind.WRONG_CODE, "a wrong value", "xy", 2),
    ],
)
def test_a_finding_that_cannot_be_read_is_matched_by_its_stored_symptom(kind, text, shape, count):
    old = finding(signature=replace(VAGUE, kind=kind), status=FindingStatus.KNOWN, cause=None)
    findings = stored(old)
    findings.rechecked("id", Rechecked(Result.UNPARSED))
    signature = replace(old.signature, text=text)
    findings.settle(hit(shape, signature=signature), finding("other", shape, signature))
    assert len(statuses(findings)) == count
