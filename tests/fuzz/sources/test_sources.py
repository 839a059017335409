import pytest

from scopecheck.ir import print_module
from scopefuzz.campaign.campaign import Campaign
from scopefuzz.campaign.settings import Settings
from scopefuzz.catalogue.steps import parse
from scopefuzz.errors import UsageError
from scopefuzz.generate import canary
from scopefuzz.generate.program import Recipe
from scopefuzz.serial import from_json
from scopefuzz.sources.files import Files
from scopefuzz.sources.generated import Generator
from scopefuzz.sources.pipelines import Candidates
from scopefuzz.sources.source import Batch, Request, Source
from scopefuzz.sources.suite import Suite
from scopefuzz.targets import open_target

REFERENCE = open_target("reference")
EMPTY = '"func.func"() <{{function_type = () -> (), sym_name = "{}"}}> ({{}}) : () -> ()\n'


def test_a_worker_gets_only_the_files_of_its_batch(tmp_path):
    (tmp_path / "a.mlir").write_text("// -----\n".join(map(EMPTY.format, "abcdefghi")))
    (tmp_path / "b.mlir").write_text('"a.b"(%gone) : (i1) -> ()')
    source = Files(tmp_path, Candidates.of(REFERENCE, {}))
    _, batch, end = (source.next_batch(1) for _ in range(3))
    programs = source.programs_of(batch)
    good, bad = programs.load(REFERENCE, batch.request)
    assert (len(programs.texts), list(good.module.symbols()), end) == (2, ["i"], None)
    assert "b.mlir" in bad.reason


def test_the_origin_of_a_generated_program_gives_it_again():
    source = Generator.of(REFERENCE, "calls", seed=3, count=5)
    for program in source.load(REFERENCE, Request(source.numbers.start, 5, size=20)):
        assert print_module(from_json(Recipe, program.origin).build()) == print_module(
            program.module
        )


@pytest.mark.parametrize("wish", [{"excluded": {"flaots"}}, {"added": {"flaots"}}])
def test_a_feature_that_cannot_be_asked_for_gets_the_list(wish):
    with pytest.raises(UsageError, match=r"no feature 'f.*there are: a"):
        Generator.of(REFERENCE, **wish)


def test_a_campaign_checks_the_programs_of_any_source_and_gives_it_feedback(tmp_path, monkeypatch):
    class OneTest(Source):
        numbers, pipelines, learned = range(1), (parse("mem2reg"),), None

        def next_batch(self, seconds):
            return None if self.drawn else Batch(self.pipelines, self._take(1))

        def programs_of(self, batch):
            return suite.programs_of(batch)

        def learn(self, batch, feedback):
            self.learned = [(timing.step.name, timing.programs) for timing in feedback.timings]

    text = "// RUN: opt %s -cse\n" + print_module(canary.program())
    (tmp_path / "a.mlir").write_text(text)
    suite, source = Suite([tmp_path], REFERENCE, parse("inline"), 0, None), OneTest()
    monkeypatch.setattr(Settings, "source", lambda settings, target, baseline: source)
    summary = Campaign(REFERENCE, None, Settings(tmp_path / "out")).run()
    assert (summary["passes"]["mem2reg"]["changed"], source.learned) == (1, [("mem2reg", 1)])
