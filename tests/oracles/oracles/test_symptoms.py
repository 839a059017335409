"""Ids hash the keys of symptoms, so keys never change, and their wording is free to."""

from pathlib import Path

import pytest

from scopecheck import symptoms
from scopecheck.engine.stops import undefined
from scopecheck.evidence import Symptom
from scopecheck.symptoms import Key, wording


def test_the_keys_are_those_that_stores_hold():
    """A new key gets a new line in that file. No line of it may ever change."""
    pinned = Path(__file__).with_name("symptom_keys.txt").read_text().splitlines()
    assert [f"{key.name}: {key.value}" for key in Key] == pinned


@pytest.mark.parametrize("key", Key)
def test_each_key_has_its_own_wording_with_all_its_details(key):
    details = ["x.first", "x.second"][: key.value.count("{}")]
    prose = symptoms._PROSE.get(key, key.value)
    assert prose.count("{}") == len(details)
    assert wording(key.text(*details)) == prose.format(*details)


def test_a_run_and_its_symptom_keep_the_key_and_show_the_wording():
    stop = undefined(Key.NULL_POINTER)
    symptom = Symptom(stop.cause)
    assert symptom.key == "access through a pointer to nothing"
    assert stop.detail == str(symptom) == symptom.headline == "access through a null pointer"


def test_the_parts_of_a_stored_key_are_worded_too():
    symptom = Symptom(Key.ERASED_OP.text(), variant=Key.ERASED_KIND.text("load"))
    assert symptom.key == "an erased op is used, its kind is load"
    assert wording(symptom.key) == str(symptom) == "an erased op is used, and is of the kind 'load'"
    assert wording("poison from range") == "poison from a violated range attribute"


@pytest.mark.parametrize(
    "text", ["", "range in operand #N is empty", "crash in a::b, called from c::d", "'x.y' op {}"]
)
def test_other_text_comes_back_as_it_is(text):
    assert wording(text) == text
