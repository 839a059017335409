"""Rules of the language reference: a change that breaks one fires, and its reverse is quiet."""

import pytest

from support import compare, fired, reasons

SLOT = "%n = llvm.mlir.constant(4 : i64) : i64\n%p = llvm.alloca %n x i32 {{alignment = {}}} : (i64) -> !llvm.ptr\n"
ALIGNED = SLOT.format(16)
STORE_AND_LOAD = "llvm.store %a, %p {} : i32, !llvm.ptr\n%r = llvm.load %p : !llvm.ptr -> i32"
NEGATE = "%z = llvm.mlir.constant(0 : i32) : i32\n%r = llvm.sub %z, %a {} : i32"
WIDEN = "%w = llvm.zext {} %a : i32 to i64\n%r = llvm.trunc %w : i64 to i32"
NARROW = "%w = llvm.trunc %a {} : i32 to i8\n%r = llvm.zext %w : i8 to i32"
HALVE = "%k = llvm.mlir.constant(1 : i32) : i32\n%r = llvm.lshr {} %a, %k : i32"
MOVE = (
    ALIGNED
    + """llvm.store %a, %p : i32, !llvm.ptr
%q = llvm.getelementptr %p[1] : (!llvm.ptr) -> !llvm.ptr, i8
"llvm.intr.mem@"(%q, %p, %n) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
%r = llvm.load %p : !llvm.ptr -> i32"""
)
RARE = """%k = llvm.mlir.constant(918273 : i32) : i32
%other = llvm.mlir.constant({} : i32) : i32
%is = llvm.icmp "eq" %a, %k : i32
%r = llvm.select %is, %other, %a : i1, i32"""


def function(body, argument=""):
    return f"llvm.func @f(%a: i32 {argument}) -> i32 {{\n{body}\nllvm.return %r : i32 }}"


WEAK_AND_STRONG = {
    "nuw": (NEGATE.format(""), NEGATE.format("overflow<nuw>")),
    "nneg": (WIDEN.format(""), WIDEN.format("nneg")),
    "nuw on trunc": (NARROW.format(""), NARROW.format("overflow<nuw>")),
    "exact": (HALVE.format(""), HALVE.format("exact")),
    "overlap": (MOVE.replace("@", "move"), MOVE.replace("@", "cpy")),
    "alignment": tuple(SLOT.format(n) + STORE_AND_LOAD.format("{alignment = 16}") for n in (16, 4)),
}


@pytest.mark.parametrize("rule", WEAK_AND_STRONG)
def test_a_promise_may_be_dropped_but_not_made_up(rule):
    weak, strong = map(function, WEAK_AND_STRONG[rule])
    assert fired(compare(weak, strong)) == {"execution"}
    assert fired(compare(strong, weak)) == set()


def test_an_argument_is_kept_in_its_stated_range():
    masked = "%k = llvm.mlir.constant(7 : i32) : i32\n%r = llvm.and %a, %k : i32"
    same = "%r = llvm.or %a, %a : i32"
    small = "{llvm.range = #llvm.constant_range<i32, 0, 8>}"
    assert fired(compare(function(masked), function(same))) == {"execution"}
    assert fired(compare(function(masked, small), function(same, small))) == set()


def test_a_volatile_access_must_stay_and_a_plain_one_may_go():
    gone = function("%r = llvm.or %a, %a : i32")
    plain = ALIGNED + STORE_AND_LOAD.format("")
    assert fired(compare(function(plain.replace("store", "store volatile")), gone)) == {"execution"}
    assert fired(compare(function(plain), gone)) == set()


def test_a_load_after_the_lifetime_is_poison():
    alive = ALIGNED + STORE_AND_LOAD.format("")
    dead = alive.replace("%r =", "llvm.intr.lifetime.end %p : !llvm.ptr\n%r =")
    assert fired(compare(function(alive), function(dead))) == {"execution"}
    assert fired(compare(function(dead), function(alive))) == set()


def test_the_programs_constants_are_tried_as_inputs():
    assert fired(compare(function(RARE.format(1)), function(RARE.format(2)))) == {"execution"}


def test_changed_code_that_no_input_reaches_is_named():
    body = """%sum = llvm.mul %a, %a : i32
        %k = llvm.mlir.constant(2 : i32) : i32
        %never = llvm.icmp "eq" %sum, %k : i32
        llvm.cond_br %never, ^rare, ^end(%a : i32)
      ^rare:
        %v = llvm.{} %a, %k : i32
        llvm.br ^end(%v : i32)
      ^end(%r: i32):"""
    report = compare(function(body.format("add")), function(body.format("xor")))
    assert fired(report) == set()
    assert any("no input reached the changed" in reason for reason in reasons(report))


@pytest.mark.parametrize(("visibility", "oracles"), [("", {"symbols"}), ("private", set())])
def test_only_a_private_symbol_may_go(visibility, oracles):
    kept = "func.func @f() { return }\n"
    assert fired(compare(kept + f"func.func {visibility} @g() {{ return }}", kept)) == oracles


@pytest.mark.parametrize(("order", "right", "wrong"), [("big", 1, 4), ("little", 4, 1)])
def test_bytes_lie_in_the_modules_order(order, right, wrong):
    def module(body):
        layout = f'#dlti.dl_spec<"dlti.endianness" = "{order}">'
        return f"module attributes {{dlti.dl_spec = {layout}}} {{ {function(body)} }}"

    first_byte = module(
        ALIGNED
        + """%k = llvm.mlir.constant(0x01020304 : i32) : i32
        llvm.store %k, %p : i32, !llvm.ptr
        %b = llvm.load %p : !llvm.ptr -> i8
        %r = llvm.zext %b : i8 to i32"""
    )
    constant = "%r = llvm.mlir.constant({} : i32) : i32"
    assert fired(compare(first_byte, module(constant.format(right)))) == set()
    assert fired(compare(first_byte, module(constant.format(wrong)))) == {"execution"}


@pytest.mark.parametrize(("place", "oracles"), [("recipe", set()), ("body", {"execution"})])
def test_a_volatile_access_in_a_privatizer_may_go_with_its_construct(place, oracles):
    load = "%v = llvm.load volatile %old : !llvm.ptr -> i32"
    before = f"""omp.private {{type = firstprivate}} @copied : i32 copy {{
      ^bb0(%old: !llvm.ptr, %new: !llvm.ptr):
        {load * (place == "recipe")}
        omp.yield(%new : !llvm.ptr) }}
      llvm.func @f(%p: !llvm.ptr) {{
        omp.parallel private(@copied %p -> %old : !llvm.ptr) {{
          {load * (place == "body")}
          omp.terminator }}
        llvm.return }}"""
    assert fired(compare(before, "llvm.func @f(%p: !llvm.ptr) { llvm.return }")) == oracles
