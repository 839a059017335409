import pytest

from scopefuzz.campaign import own_work
from scopefuzz.campaign.search import search
from scopefuzz.catalogue import requirements as needs
from scopefuzz.catalogue.catalogue import BUILT_IN
from scopefuzz.catalogue.passes import PASSES
from scopefuzz.catalogue.steps import parse
from scopefuzz.generate.core.features import ALL_FEATURES, Profile
from scopefuzz.sources.generated import Generator
from scopefuzz.sources.source import Batch, Request
from support import ROOT, ir, mlir, scopefuzz

NEST = """func.func @f(%x: i32) {{
  %m = memref.alloc() : memref<5x5xi32>
  affine.for %i = 0 to 4 {{ affine.for %j = 0 to 4 {{
    %v = affine.load %m[{}] : memref<5x5xi32>
    affine.store %v, %m[{}] : memref<5x5xi32>
  }} }}
  return }}"""


@pytest.mark.parametrize(
    ("read", "written", "holds"),
    [
        ("%i, %j", "%i, %j", True),
        ("%j + 1, %i", "%j + 1, %i", True),
        ("%i, %j + 1", "%i + 1, %j", False),
        ("%i, 0", "%i, 0", False),
        ("%i, %j floordiv 2", "%i, %j floordiv 2", False),
    ],
)
def test_loops_are_independent_if_each_iteration_keeps_to_its_own_element(read, written, holds):
    assert needs.INDEPENDENT_LOOPS.holds(ir(NEST.format(read, written))) == holds


def test_the_features_that_passes_name_exist():
    steps = [spec.step() for spec in PASSES]
    wanted, unwanted = BUILT_IN.wanted_features(steps), BUILT_IN.unwanted_features(steps)
    assert wanted and unwanted and wanted | unwanted <= ALL_FEATURES


def searched(step, profile, **request):
    batch = Batch((parse(step),), Request(0, 24, profile, **request))
    return search(mlir(), batch, Generator.of(mlir())).tally


def test_a_campaign_gives_a_pass_only_what_it_requires():
    step = "buffer-loop-hoisting"
    freed = searched(step, Profile.BUFFERS, stressed=frozenset({"reallocs", "deallocs"}))
    avoided = tuple(frozenset({name}) for name in sorted(BUILT_IN.unwanted_features(parse(step))))
    suited = searched(step, Profile.BUFFERS, avoided=avoided)
    assert freed.steps[step] == freed.checks < 5 < 18 < suited.steps[step]


def test_check_says_when_a_failing_input_breaks_a_requirement():
    file = ROOT / "tests" / "wider" / "affine-unroll-jam-skewed-dependence.mlir"
    step = "affine-loop-unroll-jam{unroll-jam-factor=2}"
    done = scopefuzz("check", file, "--target", mlir().name, "--pipeline", step)
    assert done.returncode == 1
    assert "takes on trust that no affine loop carries a dependence" in done.stdout


def test_folding_alone_is_no_work_of_a_pass(monkeypatch):
    monkeypatch.setattr(own_work, "SAMPLE_SIZE", 24)
    idle, busy = "lower-vector-mask", "scf-for-to-while"
    folded, worked = searched(idle, Profile.AFFINE), searched(busy, Profile.AFFINE)
    assert folded.own_work[idle] < 6 and folded.changes[idle] >= 20
    assert worked.own_work[busy] >= 20


@pytest.mark.parametrize(("op", "holds"), [("fma %x, %x, %x", False), ("sqrt %x", True)])
def test_the_expansion_of_math_gets_no_fma(op, holds):
    module = ir(f"func.func @f(%x: f32) {{ %r = math.{op} : f32 return }}")
    assert needs.NO_FUSED_ROUNDING.holds(module) is holds
