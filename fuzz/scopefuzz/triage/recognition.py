"""Finds the stored findings and the corpus file that are the same bug as an examined failure."""

from __future__ import annotations

from collections.abc import Mapping, Set
from dataclasses import dataclass, field, replace

from scopefuzz.catalogue.passes import CANONICALIZER
from scopefuzz.findings import identity
from scopefuzz.findings.hit import Hit
from scopefuzz.findings.identity import Cause
from scopefuzz.findings.shape import parts_of
from scopefuzz.targets import Target
from scopefuzz.targets.toolchains import RELEASE_NAME
from scopefuzz.triage import blame
from scopefuzz.triage.case import Case
from scopefuzz.triage.confirm import (
    with_simpler_step,
)
from scopefuzz.triage.known import Corpus, Entry, Filed
from scopefuzz.triage.sifting import more_general_than, same_bugs, sift


@dataclass(frozen=True)
class Tools:
    """The compilers and the corpus that all tasks of a campaign use. A worker is sent them once."""

    target: Target
    baseline: Target | None = None
    main: Target | None = None
    """A build of LLVM's main, on which findings are tried too."""
    corpus: Corpus = field(default_factory=Corpus)
    stock: Target | None = None
    """The installed release with the target's version, if the target is another build of it."""


def recognize(
    tools: Tools,
    case: Case,
    cause: Cause,
    stored: Mapping[str, Cause],
    made_here: Set[str] = frozenset(),
) -> tuple[list[str], Entry | None]:
    """Return the ids of the stored findings and the corpus file that are the same bug as a case.

    A new bug often needs fewer ops than an old one. So a smaller trigger is taken for a known bug
    only if the failure is as old: if a release has it, or the toolchain on which the finding was
    made, as with those in `made_here`. So is a hang in the same function. A trigger that only
    overlaps needs the release, and so does a program that there was no time to reduce.
    """
    own = cause.signature
    searches = [(tools.corpus.with_symptom(own), own), (tools.corpus, own)]
    if cause.pattern:  # Many passes run the canonicalizer's patterns.
        searches.append((tools.corpus, replace(own, pass_name=CANONICALIZER)))
    filed: dict[str, Filed] = {}
    for corpus, signature in searches:
        filed |= corpus.suspects(signature, tools.target, tools.stock)
        causes = {**stored, **{name: one.cause for name, one in filed.items()}}
        if names := same_bugs(tools.target, case, cause, causes):
            break
    else:
        is_released = tools.stock or RELEASE_NAME.fullmatch(tools.target.name)
        is_old = is_released and not cause.is_local
        if case.is_minimal:
            names = [n for n in more_general_than(cause, causes) if is_old or n in made_here]
            names += [n for n in causes if is_old and identity.overlap(cause, causes[n])]
        else:
            parts = parts_of(case.module)
            names = [n for n in filed if is_old and identity.may_hold(parts, cause, causes[n])]
        stuck = (
            name for name in causes if cause.stuck_in and cause.stuck_in == causes[name].stuck_in
        )
        names = [*names, *(name for name in stuck if is_old or name in made_here)][:1]
    entry = next((filed[name].entry for name in names if name in filed), None)
    return [name for name in names if name in stored], entry


def filed_as(tools: Tools, case: Case) -> Entry | None:
    """Return the corpus file that shows the same bug as a failure which has not been reduced."""
    tools = replace(tools, corpus=tools.corpus.with_symptom(case.signature))
    if not tools.corpus.entries:
        return None
    case = with_simpler_step(case)
    if not tools.corpus.suspects(case.signature, tools.target, tools.stock):
        return None
    return recognize(tools, case, blame.find_cause(case, tools.stock), {})[1]


def unreduced_form(tools: Tools, cause: Cause, large: Mapping[str, Hit]) -> str:
    """Return the id of one of the `large` stored reproducers that `cause` explains, or ""."""
    ids = [id for id, hit in large.items() if identity.may_be(cause, hit.signature, hit.shape)]
    sifted = sift(tools.target, [large[id] for id in ids], {"": cause}, tools.stock)
    return next((ids[at] for at in sifted.explained), "")
