"""Decides which findings of a folder a patch is to answer for."""

from __future__ import annotations

from contextlib import closing

from scopefuzz.campaign.settings import Settings
from scopefuzz.findings.bugs import bugs_of
from scopefuzz.findings.finding import Finding, Result
from scopefuzz.findings.marks import State
from scopefuzz.findings.store import Store
from scopefuzz.report.comment import Broken
from scopefuzz.targets import Target
from scopefuzz.triage.builds import examine, recheck
from scopefuzz.triage.known import Corpus
from scopefuzz.triage.reproduction import Sought


def broken_by_patch(settings: Settings, new: Target, old: Target) -> list[Broken]:
    """Return the bugs whose reproducer fails on the new build and passes on the old one.

    Those of earlier campaigns count too. The old build runs each again, as it may be another one.
    """
    with closing(Store(settings.out)) as store:
        bugs = bugs_of(store.findings(), store.marks())
    corpus = Corpus.read(settings.corpus) if settings.corpus else Corpus()
    findings = (bug.finding for bug in bugs if bug.state not in (State.FIXED, State.IGNORED))
    failing = (one for one in findings if one.checked_on == new.fingerprint and not one.note)
    broken = (
        Broken(finding, _has_its_bug(old, finding, corpus))
        for finding in failing
        if recheck(old, finding, quickly=True).result is Result.PASSES
    )
    return sorted(broken, key=lambda one: one.is_exposed)


def _has_its_bug(build: Target, finding: Finding, corpus: Corpus) -> bool:
    """Whether a build fails the corpus file that a finding is known as."""
    return any(
        examine(build, entry.text, entry.record.pipeline, Sought(entry.record.kind)).result
        is Result.FAILS
        for entry in corpus.entries
        if entry.name == finding.known_as
    )
