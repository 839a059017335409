import random
import re
from dataclasses import replace

import pytest
from hypothesis import given, settings

from scopecheck.ir import ParseError, attributes, print_module, read_module
from scopecheck.ir.equivalence import equivalent
from scopecheck.ir.layout import DEFAULT, layout_of
from scopecheck.ir.reading.lines import read_lines
from scopecheck.ir.reading.parts import MAX_NESTING
from scopecheck.ir.types import Sort, parse_type
from scopefuzz.catalogue.steps import Step
from scopefuzz.generate.core.features import BASIC, Profile
from scopefuzz.generate.program import Recipe
from scopefuzz.targets.target import Conditions
from support import CASES, generated, mlir, recipes

FOREIGN = """#map = affine_map<(d0) -> (d0 + 1)>
!pair = !foo.pair<"a>b", (i32) -> i32>
"builtin.module"() ({
  %r:2 = "foo.two"() <{note = "} // not a comment", set = affine_set<(d0) : (d0 >= 0)>}> : () -> (!pair, i1)
  "foo.graph"(%r#1) ({
  ^bb0(%a: tensor<?x4xf32, #foo.enc<[1, 2]>> loc("x":1:2)):
    "foo.early"(%late) : (i8) -> ()
    %late = "foo.late"() <"opaque"> {unit, "odd name" = #map} : () -> i8 loc(unknown)
  }, {
  }) : (i1) -> ()
}) : () -> ()
"""


def test_unknown_dialects_come_back_without_loss():
    printed = print_module(read_module(FOREIGN))
    for piece in (
        '"} // not a comment"',
        "d0 >= 0",
        'loc("x":1:2)',
        '<"opaque">',
        '"odd name" = #map',
        "!pair = ",
    ):
        assert piece in printed
    assert print_module(read_module(printed)) == printed


def test_spacing_comments_and_line_ends_do_not_matter():
    untidy = (
        FOREIGN.replace(" : (", "  // why\n\t: (")
        .replace(" ({\n", "\n(\n{\n")
        .replace("\n", "\r\n")
    )
    assert print_module(read_module(untidy)) == print_module(read_module(FOREIGN))


@pytest.mark.parametrize(
    "name",
    ["mem2reg-debug-var-stored-reload", "omp-gpu-task-private", "canon-block-merge-escaping-arg"],
)
def test_the_tool_reads_our_print_as_it_read_its_own(name):
    flags = ["--mlir-print-op-generic", "--mlir-print-debuginfo"]
    theirs = mlir().opt.run(flags, (CASES / f"{name}.mlir").read_text()).stdout
    assert "loc(" in theirs
    assert mlir().opt.run(flags, print_module(read_module(theirs))).stdout == theirs


@settings(max_examples=60)
@given(recipes())
def test_generated_programs_round_trip(recipe):
    text = print_module(recipe.build())
    assert print_module(read_module(text)) == text


def test_operands_that_nothing_defines_are_kept():
    (op,) = read_module('"a.b"(<<NULL VALUE>>, %gone) : (<<NULL TYPE>>, i32) -> ()').body.ops
    assert [operand.owner for operand in op.operands] == [None, None]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("func.func @f() {}", "1:1: expected an op in generic form"),
        ('\n"a.b"(%x) : () -> ()', "does not match"),
        ('%a = "a.b"() : () -> i1\n%a = "a.b"() : () -> i1\n', "%a is defined twice"),
        ('"a.b"() {x = "open} : () -> ()', "does not end"),
        ('"a.b"() <= ) : () -> ()', r"1:12: unbalanced '\)'"),
        ('"a.b"() : () -> t<= ]\n', r"1:21: unbalanced '\]'"),
        ('"a.b"() ({' * (MAX_NESTING + 1), "nested more than"),
    ],
)
def test_errors_say_where_and_what(text, message):
    with pytest.raises(ParseError, match=message):
        read_module(text)


def test_damaged_text_gives_ir_or_a_located_error():
    rng, outcomes = random.Random(1), set()
    for _ in range(3000):
        at = rng.randrange(len(FOREIGN))
        damaged = (
            FOREIGN[:at] + rng.choice(["", *'(){}<>[]%^":,#\n']) + FOREIGN[at + rng.randrange(4) :]
        )
        try:
            outcomes.add(bool(print_module(read_module(damaged))))
        except ParseError as error:
            outcomes.add(not str(error)[0].isdigit())
    assert outcomes == {True, False}


def read_both_ways(text):
    """None where reading by lines gives up. It never takes a line that ends in a return."""
    if read_lines(text) is None:
        return None
    untidy = text.replace("\n", "\r\n")
    assert read_lines(untidy) is None
    return [print_module(read_module(one)) for one in (text, untidy)]


@pytest.mark.parametrize("release", [17, 22])
def test_all_that_a_tool_prints_is_read_by_lines_and_as_with_any_spacing(release):
    modules = [module for profile in Profile for module in generated(mlir(release), profile, 2)]
    outputs = [
        one.module
        for one in mlir(release).apply(Step.of("cse"), modules, Conditions())
        if one.module
    ]
    assert len(outputs) > 10
    for output in outputs:
        by_lines, general = read_both_ways(output.printed)
        assert by_lines == general == print_module(output)


def test_damaged_text_that_is_still_read_by_lines_means_the_same():
    rng, read = random.Random(3), 0
    samples = [print_module(replace(Recipe.draw(p, 1), size=5).build()) for p in BASIC]
    for _ in range(1500):
        pieces = re.findall(r"[%^]?\w+|\W", rng.choice(samples))
        at = rng.randrange(len(pieces))
        alike = [piece for piece in pieces if piece[0] == pieces[at][0]]
        pieces[at] = rng.choice(rng.choice((pieces, alike, [""])))
        if both := read_both_ways("".join(pieces)):
            assert both[0] == both[1]
            read += 1
    assert 100 < read < 1400


def test_any_bytes_give_ir_or_a_located_error():
    rng, kinds = random.Random(2), set()
    samples = [FOREIGN, *(print_module(Recipe.draw(p, 1).build())[:1500] for p in Profile)]
    pieces = re.findall(r"\w+|\W", "".join(samples))
    for _ in range(4000):
        data = bytearray(rng.choice(samples).encode())
        for _ in range(rng.choice((1, 1, 3, 30))):
            at = rng.randrange(len(data) + 1)
            token = rng.choice(pieces).encode() * rng.choice((1, 1, 2, 300))
            data[at : at + rng.choice((0, 1, 8, 200))] = rng.choice((token, rng.randbytes(3), b""))
        try:
            kinds.add(bool(print_module(read_module(data.decode(errors="replace")))))
        except ParseError as error:
            assert re.match(r"\d+:\d+: ", str(error))
            kinds.add(False)
    assert kinds == {True, False}


def test_equivalence_ignores_defaults_but_not_values():
    def module(properties):
        return read_module(f'%0 = "a.b"() <{{{properties}}}> : () -> f32')

    assert equivalent(
        module("value = 1.0 : f32"), module("value = 1.000000e+00 : f32, ordering = 0 : i64")
    )
    assert equivalent(module("value = 16777216.0 : f32"), module("value = 0x4B800000 : f32"))
    assert not equivalent(module("value = 0.0 : f32"), module("value = -0.0 : f32"))
    assert not equivalent(module("a = 1"), module("a = 1, overflowFlags = 1 : i32"))


@pytest.mark.parametrize("type", ["i8", "i13", "i32", "index"])
def test_integers_that_a_tool_prints_as_bytes_are_read(type):
    numbers = list(range(-60, 60))
    (op,) = mlir().read(f"%0 = arith.constant dense<{numbers}> : vector<120x{type}>", "x").body.ops
    assert op.get("value").startswith('dense<"0x')
    assert list(attributes.integers(op.get("value"))) == numbers


def test_struct_layout_follows_the_alignment_of_i64():
    type = parse_type("!llvm.struct<(i8, i64, array<3 x i16>)>")
    assert (layout_of(type).offsets, layout_of(type).size) == ((0, 8, 16), 24)
    assert layout_of(type, DEFAULT).offsets == (0, 4, 12)
    assert parse_type("vector<[4]xi32>").sort is Sort.OTHER
