"""No new finding splits a bug, joins two, or moves a mark, whatever the order of events."""

import tempfile
from dataclasses import replace
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule

from records import VAGUE, cause, finding, hit
from scopecheck.evidence import Kind
from scopefuzz.cli.commands.mark import _changes
from scopefuzz.findings.bugs import bug_with, bugs_of
from scopefuzz.findings.finding import FindingStatus, Result
from scopefuzz.findings.identity import id_of, keys_of
from scopefuzz.findings.marks import Mark, State
from scopefuzz.findings.signature import Signature
from scopefuzz.findings.status import Findings, Rechecked
from scopefuzz.findings.store import Store
from scopefuzz.targets import open_target

SIGNATURES = [
    VAGUE,
    replace(VAGUE, pass_name="sroa"),
    replace(VAGUE, text="poison", plainly=VAGUE.text),
    Signature("mem2reg", Kind.INVALID_IR, "a message", is_specific=True),
    *(Signature("translate", Kind.HAZARD, text, False, blame="allocas") for text in "xy"),
]
CAUSES = st.builds(
    cause,
    st.sets(st.sampled_from(["muli", "scf.for", "load"]), min_size=1),
    st.sampled_from(SIGNATURES),
    pattern=st.sampled_from(["", "", "P", "Q"]),
    is_reduced=st.sampled_from([True, True, False]),
)


class Folder(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.place = tempfile.TemporaryDirectory()
        self.store = Store(Path(self.place.name))
        self.begin()

    def teardown(self):
        self.store.close()
        self.place.cleanup()

    def begin(self):
        self.campaign, stored = self.store.begin_campaign({}), self.store.findings()
        for one in stored:
            one.status = FindingStatus.KNOWN if one.status.is_news else one.status
        self.findings = Findings(open_target("reference"), stored, (), self.campaign)
        self.save()

    def save(self):
        self.store.checkpoint(self.campaign, {}, {}, self.findings.take_unsaved(), {}, {})

    def bugs(self):
        return bugs_of(self.store.findings(), self.store.marks())

    def view(self, ids):
        """For each of the ids: those of them that are its bug, and that bug's mark."""
        return {id: (ids & {*bug.ids}, bug.mark) for bug in self.bugs() for id in ids & {*bug.ids}}

    def failing(self):
        return [one for one in self.findings.all() if one.status is not FindingStatus.FIXED]

    @rule(found=CAUSES, ops=st.integers(2, 9), title=st.sampled_from(["", "T"]), data=st.data())
    def a_finding_arrives(self, found, ops, title, data):
        """Triage may have shown it to be any stored bug."""
        others = self.failing()
        same_as = data.draw(st.sampled_from(["", "", *(one.id for one in others)]))
        new = finding(
            id_of(found.signature, found.trigger),
            found.trigger,
            found.signature,
            ops if found.is_reduced else 50,
            cause=found,
            same_as=same_as,
            corpus_title=title,
        )
        ids = {id for one in others for id in one.ids}
        fixed = {one.id for one in self.findings.all()} - ids
        keyed = {one.id for one in others if {*one.keys} & {*new.keys}}
        before = self.view(ids)
        kept, _ = self.findings.settle(hit(found.trigger), new)
        self.save()
        if kept.id in fixed:  # It is no new finding, but an old one that has come back.
            return
        assert self.view(ids) == before
        bug, related = bug_with(kept.id, self.bugs()), keyed | {same_as} - {""}
        assert bool(related) == (not related.isdisjoint(bug.ids))
        assert related or (bug.ids, bug.mark, kept.status) == ([kept.id], None, "new")
        assert (
            keys_of(found) & {key for one in self.store.findings() for key in one.keys} or same_as
        )

    @precondition(lambda self: self.findings.all())
    @rule(state=st.sampled_from([State.IGNORED, State.REPORTED, State.DUPLICATE]), data=st.data())
    def a_person_marks_one(self, state, data):
        id, other = (data.draw(st.sampled_from(self.findings.all())).id for _ in range(2))
        if state is not State.DUPLICATE or other not in bug_with(id, self.bugs()).ids:
            mark = Mark(state, other if state is State.DUPLICATE else "", id, self.campaign)
            self.store.set_marks(_changes(self.store, id, mark, replaces=True))

    @precondition(lambda self: self.failing())
    @rule(data=st.data())
    def one_is_fixed_and_the_rest_of_its_bug_stays_together(self, data):
        one = data.draw(st.sampled_from(self.failing()))
        rest = {other.id for other in self.failing()} - {one.id}
        before = {id: group for id, (group, _) in self.view(rest).items()}
        self.findings.rechecked(one.id, Rechecked(Result.PASSES))
        self.save()
        assert {id: group for id, (group, _) in self.view(rest).items()} == before

    @rule()
    def the_next_campaign_opens_the_store(self):
        ids = {id for one in self.findings.all() for id in one.ids}
        before = self.view(ids)
        self.store.close()
        self.store = Store(Path(self.place.name))
        self.begin()
        assert (self.view(ids), before.keys()) == (before, ids)


TestFolder = Folder.TestCase
TestFolder.settings = settings(max_examples=40, stateful_step_count=20)


def test_a_smaller_trigger_neither_splits_a_bug_nor_inherits_its_mark():
    findings = Findings(open_target("reference"))
    findings.settle(hit("ab"), finding("both", ["muli", "scf.for"]))
    findings.settle(
        hit("b"), finding("loop", ["scf.for"], replace(VAGUE, text="x"), same_as="both")
    )
    findings.settle(hit("a"), finding("muli", ["muli"]))
    bugs = bugs_of(findings.all(), {"both": Mark(State.IGNORED)})
    assert [(bug.ids, bug.state) for bug in bugs] == [
        (["muli"], "open"),
        (["both", "loop"], "ignored"),
    ]
