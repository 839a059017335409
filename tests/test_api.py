"""`check`, `check_pair`, `programs` and plugins, as a user calls them."""

import pytest
from hypothesis import given, settings

import scopefuzz
from support import CASES, mlir
from support import scopefuzz as command

BEFORE = """func.func @f(%x: i32, %y: i32) -> i32 {
  %r = arith.subi %x, %y : i32
  return %r : i32
}"""


def test_check_gives_the_verdict_and_the_violations():
    text = (CASES / "licm-rem-from-empty-loop.mlir").read_text()
    wrong = scopefuzz.check(text, pipeline="loop-invariant-code-motion", target=mlir().name)
    assert (bool(wrong), wrong.verdict) == (False, "violated")
    assert {(v.kind, v.step) for v in wrong.violations} == {
        ("wrong-code", "loop-invariant-code-motion")
    }
    assert wrong.violations[0].message in repr(wrong)
    right = scopefuzz.check(
        "\ufeff" + text.replace("\n", "\r\n"), pipeline="cse", target=mlir().name
    )
    assert (bool(right), right.verdict, right.violations) == (True, "clean", ())


@pytest.mark.parametrize(
    ("after", "verdict", "kinds"),
    [
        (BEFORE, "clean", set()),
        (BEFORE.replace("subi", "addi"), "violated", {"wrong-code"}),
        (BEFORE.replace("return %r : i32", "return"), "violated", {"invalid-ir"}),
    ],
)
def test_check_pair(after, verdict, kinds):
    result = scopefuzz.check_pair(BEFORE, after, target=mlir().name)
    assert (result.verdict, {v.kind for v in result.violations}) == (verdict, kinds)


@pytest.mark.parametrize(
    ("text", "pipeline", "words"),
    [
        (BEFORE, "no-such-pass", "cannot run"),
        ("func.func @", "cse", "rejects it"),
        ("// only", "cse", "no IR"),
    ],
)
def test_a_wrong_call_raises(text, pipeline, words):
    with pytest.raises(ValueError, match=words):
        scopefuzz.check(text, pipeline=pipeline, target=mlir().name)


def test_programs_for_a_target_are_spelled_as_it_reads_them():
    @settings(max_examples=8)
    @given(scopefuzz.programs("openmp", target=mlir(19).name))
    def verifies(program):
        assert mlir(19).read(program.text, "the program").op_count() > 0

    verifies()
    with pytest.raises(ValueError, match="cannot take the profile"):
        scopefuzz.programs("tensor", target="reference")


def test_a_plugins_meaning_is_what_a_lowering_is_held_to(tmp_path):
    (tmp_path / "mine-1.dist-info").mkdir()
    (tmp_path / "mine-1.dist-info" / "METADATA").write_text("Name: mine\nVersion: 1\n")
    (tmp_path / "mine-1.dist-info" / "entry_points.txt").write_text(
        "[scopefuzz.ops]\nmine = mine:OPS\n"
    )
    (tmp_path / "mine.py").write_text(
        "import scopefuzz\nOPS = [scopefuzz.CustomOp('my.less', lambda attributes, x, y: x - int(attributes['times'].split()[0]) * y)]"
    )
    (tmp_path / "after.mlir").write_text(BEFORE)
    for times, status in ((1, 0), (2, 1)):
        own = f'"my.less"(%x, %y) {{times = {times}}} : (i32, i32) -> i32'
        (tmp_path / "before.mlir").write_text(BEFORE.replace("arith.subi %x, %y : i32", own))
        arguments = ("before.mlir", "--against", "after.mlir", "--strict", "--target", mlir().name)
        assert (
            command("check", *arguments, cwd=tmp_path, PYTHONPATH=str(tmp_path)).returncode
            == status
        )
