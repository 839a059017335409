import pickle

import pytest

from scopefuzz.catalogue.catalogue import BUILT_IN, Catalogue
from scopefuzz.catalogue.own import OwnPass
from scopefuzz.catalogue.steps import FlangRun, Pass, Pipeline, Translation, parse, spell
from scopefuzz.errors import UsageError
from scopefuzz.serial import from_json, to_json


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        (" inline , cse ", ["inline", "cse"]),
        (
            "builtin.module(func.func(a{x=1 y=2,3},b),c)",
            ["func.func(a{x=1 y=2,3})", "func.func(b)", "c"],
        ),
    ],
)
def test_pipelines_split_into_single_passes(text, steps):
    assert [step.text for step in parse(text)] == steps


@pytest.mark.parametrize("text", ["", "a,,b", "a(b", "a)b", "translate,cse", "flang{opt=7}"])
def test_malformed_pipelines(text):
    with pytest.raises(UsageError):
        parse(text)


@pytest.mark.parametrize(
    ("text", "kind", "name"),
    [
        ("gpu.module(gpu.func(cse{a=(1)}))", Pass, "cse"),
        ("translate", Translation, "translate"),
        ("flang{opt=2}", FlangRun, "flang"),
    ],
)
def test_a_step_has_its_type_also_after_it_was_stored(text, kind, name):
    stored = to_json(parse(text))
    (step,) = from_json(Pipeline, stored)
    assert (list(stored), type(step), step.name) == ([text], kind, name)


def test_passes_that_run_together_are_one_step():
    together = Pass.together(parse("func.func(a{x=1}),b"))
    assert (together.name, spell(together.members)) == ("a,b", "func.func(a{x=1}),b")


def test_another_pass_can_take_the_place_of_a_nested_one():
    assert Pass("a.b(c.d(e{f=(1)}))").in_its_place("g{h}") == Pass("a.b(c.d(g{h}))")


def test_a_users_pass_is_in_their_catalogue_alone_and_travels_to_a_worker():
    theirs = pickle.loads(pickle.dumps(Catalogue({"cse": OwnPass(feeds_on=("floats",))})))
    assert (theirs[Pass("cse")].feeds_on, BUILT_IN[Pass("cse")].feeds_on) == ("floats", "")
