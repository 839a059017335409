"""Every part of the product works on affine.for, though only two modules name it."""

import pytest

from benchmarks.generator import rejected
from scopecheck.engine.maps import read_map, simpler_maps
from scopecheck.ir import print_module
from scopefuzz.catalogue.steps import parse
from scopefuzz.checking.checker import Checker
from scopefuzz.checking.effort import Effort
from scopefuzz.checking.subject import Subject
from scopefuzz.sources.generated import Generator
from scopefuzz.sources.source import Request
from scopefuzz.triage.reduce.search import Search
from support import compare, fired, ir, mlir, violations_of

LOOP = """func.func @f(%n: index, %x: i32) -> i32 {{
  %mask = arith.constant 7 : index
  %few = arith.andi %n, %mask : index
  %r = affine.for %i = 1 to min affine_map<()[s0] -> (s0 ceildiv 2 + 1, {})>()[%few]
      iter_args(%sum = %x) -> i32 {{
    %next = arith.addi %sum, %x : i32
    affine.yield %next : i32 }}
  return %r : i32 }}"""


def with_loops(target, count):
    source = Generator.of(target, "cfg", added={"affine-for"})
    modules = [program.module for program in source.load(target, Request(0, count))]
    return [m for m in modules if any(op.name == "affine.for" for op in m.op.walk())]


@pytest.mark.parametrize(
    ("results", "expected"),
    [
        ("d0 mod 3, d0 floordiv 3, d0 ceildiv 3", [2, -3, -2]),
        ("-d0 floordiv 2 - s0 * 2, (d0 + s0) * -1", [-7, 2]),
    ],
)
def test_maps(results, expected):
    assert read_map(f"affine_map<(d0)[s0] -> ({results})>")([-7, 5]) == expected


@pytest.mark.parametrize(("bound", "oracles"), [(9, set()), (2, {"execution"})])
def test_a_loop_that_ends_early_is_wrong_code(bound, oracles):
    report = compare(LOOP.format(8), LOOP.format(bound))
    assert (fired(report), report.inconclusive) == (oracles, [])


@pytest.mark.parametrize("release", [17, 22])
def test_the_interpreter_agrees_with_native_code(release):
    subject = Subject(ir(LOOP.format(3), release))
    (report,) = Checker(mlir(release), Effort(native=True)).check(
        [subject], parse("lower-affine,translate")
    )
    assert (report.ran_natively, report.failures, report.inconclusive) == (True, [], [])


def test_generated_loops_verify_and_keep_their_meaning_when_lowered():
    modules = with_loops(mlir(), 60)
    assert len(modules) > 20 and rejected(mlir(), modules) == []
    reports = Checker(mlir()).check([Subject(m, range(3)) for m in modules], parse("lower-affine"))
    assert [(r.failures, r.inconclusive) for r in reports] == [([], [])] * len(modules)
    assert mlir().lowering_for(modules[0])[0].name == "lower-affine"


def test_the_reducer_drops_its_results_and_unwraps_it():
    def reduced(needed):
        def still_fails(batch):
            return [needed in print_module(m) and not rejected(mlir(), [m]) for m in batch]

        return Search(ir(LOOP.format(3)), still_fails, 8).run().op.walk()

    assert [op.results for op in reduced("affine.for") if op.name == "affine.for"] == [[]]
    assert not [op for op in reduced("arith.addi") if op.name.startswith("affine")]


@pytest.mark.parametrize(
    ("loop", "oracles"),
    [
        ("affine.parallel (%i) = (0) to (4)", ["alloca-scope"]),
        ("affine.parallel (%i) = (0) to (1)", []),
        ("affine.for %i = 0 to 4", []),
    ],
)
def test_an_alloca_may_leave_a_loop_unless_threads_then_share_it(loop, oracles):
    alloca, write = "%m = memref.alloca() : memref<i8>\n", "memref.store %v, %m[] : memref<i8>"
    before, after = (
        f"func.func @f(%v: i8) {{ {body}\nreturn }}"
        for body in (f"{loop} {{ {alloca}{write} }}", f"{alloca}{loop} {{ {write} }}")
    )
    assert [violation.oracle for violation in violations_of(before, after)] == oracles


def test_a_simpler_map_has_an_operand_in_the_place_of_one_operation():
    simpler = simpler_maps("affine_map<(d0)[s0] -> (7, (d0 + 1) floordiv s0)>")
    assert [read_map(text)([9, 4]) for text in simpler] == [[7, 10], [7, 4], [7, 2], [7, 0]]
