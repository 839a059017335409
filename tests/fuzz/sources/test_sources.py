import pytest

from scopecheck.ir import print_module
from scopefuzz.campaign.plan import Plan
from scopefuzz.campaign.records import Tally
from scopefuzz.campaign.settings import Settings
from scopefuzz.campaign.steering import Steering
from scopefuzz.campaign.work import Searcher
from scopefuzz.errors import UsageError
from scopefuzz.generate import canary
from scopefuzz.generate.program import Recipe
from scopefuzz.serial import from_json
from scopefuzz.sources.files import Files
from scopefuzz.sources.generated import Generator
from scopefuzz.sources.source import Input, Request, Source
from scopefuzz.targets import open_target
from support import ROOT

REFERENCE = open_target("reference")
EMPTY = '"func.func"() <{{function_type = () -> (), sym_name = "{}"}}> ({{}}) : () -> ()\n'


def test_a_part_of_the_files_holds_only_its_own_and_gives_the_same_programs(tmp_path):
    (tmp_path / "a.mlir").write_text("// -----\n".join(map(EMPTY.format, "fgh")))
    (tmp_path / "b.mlir").write_text('"a.b"(%gone) : (i1) -> ()')
    source, request = Files.under(tmp_path), Request(2, 2)
    part = source.part(request)
    good, bad = part.programs(REFERENCE, request)
    assert (len(source.numbers), len(part.texts), list(good.module.symbols())) == (4, 2, ["h"])
    assert "b.mlir" in bad.reason


def test_the_origin_of_a_generated_program_gives_it_again():
    source = Generator.of(REFERENCE, "calls", seed=3, count=5)
    for program in source.programs(REFERENCE, Request(source.numbers.start, 5, size=20)):
        assert print_module(from_json(Recipe, program.origin).build()) == print_module(
            program.module
        )


@pytest.mark.parametrize("wish", [{"excluded": {"flaots"}}, {"added": {"flaots"}}])
def test_a_feature_that_cannot_be_asked_for_gets_the_list(wish):
    with pytest.raises(UsageError, match=r"no feature 'f.*there are: a"):
        Generator.of(REFERENCE, **wish)


def test_a_campaign_checks_the_programs_of_any_source():
    class Canaries(Source):
        numbers = range(3)

        def programs(self, target, request):
            return (Input(canary.program(), {"canary": n}) for n in request.numbers)

    batch = Plan(REFERENCE, Canaries(), Settings(ROOT)).next_batch(Steering([], Tally()), 1)
    tally = Searcher(REFERENCE).check(batch, Canaries()).tally
    assert (tally.programs, tally.changes["mem2reg"], tally.inconclusive) == (3, 3, 0)
