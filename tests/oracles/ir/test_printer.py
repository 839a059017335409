"""Printing and then reading is the identity, on IR that no generator of ours would write."""

from hypothesis import given, settings
from hypothesis import strategies as st

from scopecheck.ir import Block, Module, Op, Region, print_module, read_module
from scopecheck.ir.equivalence import equivalent

TYPES = st.sampled_from(["i1", "f32", "(i8) -> i8", '!a.b<"x>", [1]>', "memref<?x4xf32, 3>"])
VALUES = st.sampled_from(["", "1 : i8", '"} // no comment"', "[@a, {b = 2}]", "#a.b<(c) -> d>"])
ENTRIES = st.dictionaries(st.sampled_from(["a", "b.c", '"odd name"']), VALUES, max_size=2)


@st.composite
def regions(draw, outer=(), depth=0):
    region = Region(
        Block(draw(st.lists(TYPES, max_size=2))) for _ in range(draw(st.integers(0, 3)))
    )
    visible = [*outer, *(argument for block in region.blocks for argument in block.arguments)]
    for block in region.blocks:
        for _ in range(draw(st.integers(0, 2))):
            op = Op(
                draw(st.sampled_from(["a.b", "a.b.c_1"])),
                draw(st.lists(st.sampled_from(visible), max_size=3)) if visible else (),
                draw(st.lists(TYPES, max_size=3)),
                draw(ENTRIES),
                draw(st.lists(regions(visible, depth + 1), max_size=2)) if depth < 2 else (),
            )
            op.attributes, op.location = draw(ENTRIES), draw(st.sampled_from(["", 'loc("f":1:2)']))
            visible += block.append(op).results
        for last in block.ops[-1:]:
            last.successors = draw(st.lists(st.sampled_from(region.blocks), max_size=2))
    return region


@settings(max_examples=80)
@given(regions())
def test_print_then_read_is_the_identity(region):
    module = Module.of([Op("a.top", regions=[region])])
    again = read_module(print_module(module))
    assert equivalent(module, again)
    assert [(op.properties, op.attributes, op.location) for op in again.op.walk()] == [
        (op.properties, op.attributes, op.location) for op in module.op.walk()
    ]
