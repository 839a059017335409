"""What a worker runs, and what it leaves out."""

import pytest

from scopecheck.ir.equivalence import equivalent
from scopefuzz.campaign.search import search
from scopefuzz.catalogue.catalogue import BUILT_IN
from scopefuzz.catalogue.steps import Step, parse
from scopefuzz.generate.core.features import Profile
from scopefuzz.sources.generated import Generator
from scopefuzz.sources.source import Batch, Request
from scopefuzz.targets import open_target
from scopefuzz.targets.target import Conditions
from support import generated, mlir


def tally_of(*pipelines, profile=Profile.MEMORY):
    reference = open_target("reference")
    batch = Batch(tuple(map(parse, pipelines)), Request(0, 20, profile))
    return search(reference, batch, Generator.of(reference)).tally


def test_a_step_that_pipelines_share_is_run_and_counted_once():
    alone, shared = tally_of("mem2reg,inline"), tally_of("mem2reg", "mem2reg,inline")
    assert shared.changes == alone.changes
    assert shared.useful == alone.useful > 10


def test_a_pipeline_whose_steps_another_has_run_has_had_its_turn():
    tally = tally_of("inline,mem2reg,simplify", "inline,mem2reg")
    assert tally.pipelines["inline,mem2reg"]


def test_a_program_that_a_pass_has_nothing_to_do_on_is_not_sent():
    alone, shared = tally_of("inline"), tally_of("inline", "mem2reg")
    assert alone.changes["inline"] == shared.changes["inline"]
    assert shared.steps["inline"] < alone.steps["inline"] == 20


def test_an_output_that_was_seen_before_is_no_useful_check():
    once, twice = tally_of("mem2reg"), tally_of("mem2reg,mem2reg")
    assert (twice.useful, twice.steps.total()) == (once.useful, 40)


@pytest.mark.parametrize(
    "step",
    [
        *("inline{default-pipeline=}", "lift-cf-to-scf", "control-flow-sink", "convert-scf-to-cf"),
        *("scf-forall-to-for", "scf-forall-to-parallel", "mem2reg", "sroa"),
    ],
)
def test_the_real_pass_leaves_alone_what_it_is_said_to_have_nothing_to_do_on(step):
    needs = BUILT_IN[Step.of(step)].needs
    modules = [one for profile in ("cfg", "memory") for one in generated(mlir(), profile, 60)]
    idle = [module for module in modules if not any(map(needs, module.op.walk()))]
    assert 1 < len(idle) < len(modules) or "forall" in step
    for module, outcome in zip(idle, mlir().apply(Step.of(step), idle, Conditions()), strict=True):
        assert equivalent(module, outcome.module)
