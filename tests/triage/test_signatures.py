import json

import pytest

from scopefuzz.findings.finding import Finding
from scopefuzz.triage import case as cases
from scopefuzz.triage import verdict
from support import CAREFUL, CASES, ir, mlir


def finding(name, step, release=22, edit=lambda text: text):
    module = ir(edit((CASES / f"{name}.mlir").read_text()), release)
    return verdict.as_finding(
        cases.confirm(mlir(release), module, (step,), lambda violation: True, CAREFUL)
    )


@pytest.mark.parametrize(
    ("name", "step"),
    [
        ("mem2reg-default-value-in-loop", "mem2reg"),
        ("canon-addi-nsw-constant-wrap", "canonicalize"),
    ],
)
def test_ids_do_not_depend_on_names_types_lines_or_release(name, step):
    moved = finding(
        name, step, 21, lambda text: "\n\n" + text.replace("@entry", "@other").replace("i64", "i16")
    )
    assert finding(name, step).id == moved.id


def test_two_miscompiles_in_one_pass_are_two_findings():
    first, second = (
        finding(name, "canonicalize", 17)
        for name in ("canon-index-cast-narrow-roundtrip", "canon-block-merge-escaping-arg")
    )
    assert first.symptom == second.symptom
    assert first.id != second.id
    assert not first.is_same_bug(second)


def test_a_record_survives_json():
    original = finding("rdv-uncalled-private-loop", "remove-dead-values")
    assert Finding.from_json(json.loads(json.dumps(original.to_json()))) == original
