"""Inputs on which a wrong verdict is easy to give."""

import csv
import json

import pytest

from scopefuzz.catalogue.steps import parse
from scopefuzz.checking.checker import Checker
from scopefuzz.checking.subject import Subject
from support import CAREFUL, ROOT, fired, ir, mlir, reasons, scopefuzz

pytestmark = pytest.mark.slow

FOLDER = ROOT / "tests" / "verdicts"
ROWS = list(csv.DictReader((FOLDER / "verdicts.tsv").read_text().splitlines(), delimiter="\t"))


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["name"])
def test_the_verdict_is_right(row):
    name, pipeline, right = row["name"], row["pipeline"], row["right"]
    how = (
        ("--against", FOLDER / f"{name}.after.mlir")
        if pipeline == "-"
        else ("--pipeline", pipeline)
    )
    command = ("check", FOLDER / f"{name}.mlir", *how, "--target", mlir().name, "--json")
    # One output in eight is wrong, so 44 runs miss it once in 300 times.
    for _ in range(4 if name == "output-varies-and-is-wrong" else 1):
        result = json.loads(scopefuzz(*command).stdout)
        if result["violations"]:
            break
    if right == "quiet":
        assert result["violations"] == []
    elif right == "clean":
        assert result["verdict"] == "clean", result
    elif right == "not-clean":
        assert result["verdict"] != "clean"
    else:
        first = result["violations"][0]
        assert (result["verdict"], first["kind"]) == ("violated", right)
        assert first["pass"] == ("unknown" if pipeline == "-" else pipeline)


@pytest.mark.parametrize(
    ("pipeline", "text"),
    [
        (
            "duplicate-function-elimination",
            """func.func @a(%x: i32) -> i32 { return %x : i32 }
            func.func @b(%x: i32) -> i32 { return %x : i32 }
            func.func @f(%x: i32) -> i32 { %r = call @b(%x) : (i32) -> i32  return %r : i32 }""",
        ),
        (
            "async-to-async-runtime",
            """func.func @f(%x: i32, %m: memref<i32>) {
              %t = async.execute { memref.store %x, %m[] : memref<i32>  async.yield }
              async.await %t : !async.token
              return }""",
        ),
    ],
)
def test_no_run_is_awaited_of_a_function_that_may_go_or_of_a_coroutines_destruction(pipeline, text):
    (report,) = Checker(mlir(), CAREFUL).check([Subject(ir(text))], parse(pipeline))
    assert (fired(report), reasons(report), report.compared) == (set(), [], True)


def test_an_allocation_that_is_hoisted_before_deallocation_is_no_leak_in_a_native_run(tmp_path):
    text = """func.func @f(%size: index, %m: memref<?xf32>, %c: i1) {
      %r = scf.if %c -> memref<?xf32> {
        %new = memref.alloc(%size) : memref<?xf32>
        scf.yield %new : memref<?xf32> } else { scf.yield %m : memref<?xf32> }
      return }"""
    (tmp_path / "f.mlir").write_text(text)
    options = ("--pipeline", "buffer-hoisting", "--target", mlir().name, "--json")
    found = json.loads(scopefuzz("check", tmp_path / "f.mlir", *options).stdout)["violations"]
    assert ["a negative size" in one["message"] for one in found] == [True]


def test_a_leak_that_only_a_narrowed_index_reaches_is_not_blamed():
    text = """func.func @f() {
      %zero = index.constant 0
      %far = index.constant -9223372036854775807
      %c = index.cmp slt(%zero, %far)
      scf.if %c { %m = memref.alloc() : memref<4xi32> }
      return }"""
    (report,) = Checker(mlir(), CAREFUL).check([Subject(ir(text))], parse("convert-index-to-spirv"))
    assert fired(report) == set()


@pytest.mark.parametrize(("amount", "is_judged"), [(31, True), (32, False), (63, False)])
def test_a_shift_by_more_than_a_narrowed_index_has_is_not_blamed(amount, is_judged):
    text = f"""func.func @f(%x: i8) -> i32 {{
      %wide = arith.extui %x : i8 to i32
      %i = arith.index_castui %wide : i32 to index
      %n = arith.constant {amount} : index
      %s = index.shru %i, %n
      %r = arith.index_castui %s : index to i32
      return %r : i32 }}"""
    steps = parse("convert-index-to-spirv")
    (report,) = Checker(mlir(), CAREFUL).check([Subject(ir(text))], steps)
    assert (fired(report), not reasons(report)) == (set(), is_judged)
