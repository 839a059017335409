"""LLVM IR, read into the engine. The values are worked out by hand from the language reference."""

import pytest

from scopecheck.dialects.llvm.importer import import_llvm
from scopecheck.engine.inputs.selection import calls_for
from scopecheck.engine.interpreter import Interpreter
from scopecheck.engine.runs import Ending, Poison
from scopecheck.ir.llvm_ir import LlvmModule

PRELUDE = """%pair = type { i8, i64 }
%nest = type { %pair, ptr }
@text = private constant [3 x i8] c"a\\0A\\00", align 1
@name = constant [2 x i8] c"hi"
@table = internal global %nest { %pair { i8 -1, i64 5 }, ptr getelementptr (i8, ptr @text, i64 1) }
define i32 @twice(i32 %x) {
  %y = shl i32 %x, 1
  ret i32 %y
}
define i32 @"per %cent"(i32 %x) {
  %y = sub i32 0, %x
  ret i32 %y
}
"""


def run(body, layout="e-i64:64"):
    lines = "\n".join(line if line.endswith(":") else f"  {line}" for line in body.split("; "))
    text = f'target datalayout = "{layout}"\n{PRELUDE}define i32 @main() {{\n{lines}\n}}\n'
    module = import_llvm(LlvmModule(text))
    return Interpreter(module).run(calls_for(module.symbols()["main"], [0])[0], 10_000)


@pytest.mark.parametrize(
    ("body", "result"),
    [
        ("%a = sub i32 3, 5; %b = sdiv exact i32 %a, -1; ret i32 %b", 2),
        (
            "br label %l; l:; %i = phi i32 [ 0, %0 ], [ %n, %l ]; %n = add nuw i32 %i, 2; "
            "%c = icmp ult i32 %n, 5; br i1 %c, label %l, label %e, !llvm.loop !0; e:; ret i32 %n",
            6,
        ),
        (
            "switch i8 -1, label %a [ i8 0, label %a i8 -1, label %b ]; a:; ret i32 1; b:; ret i32 2",
            2,
        ),
        (
            "%f = getelementptr inbounds %nest, ptr @table, i32 0, i32 1; %p = load ptr, ptr %f; "
            "%c = load i8, ptr %p, align 1; %r = zext nneg i8 %c to i32; ret i32 %r",
            10,
        ),
        ("%r = tail call noundef i32 @twice(i32 noundef signext 4) #1; ret i32 %r", 8),
        ("%f = select i1 true, ptr @twice, ptr null; %r = call i32 %f(i32 21); ret i32 %r", 42),
        ('%"a b" = add i32 1, 2; %r = call i32 @"per %cent"(i32 %"a b"); ret i32 %r', -3 % 2**32),
        (
            "%a = add i32 9, 0; %b = sub i32 %a, 7; %c = sub i32 %b, 7; %r = sub i32 %a, %c; ret i32 %r",
            14,
        ),
        (
            "br label %b; c:; %y = mul i32 %x, 5; br label %j; b:; %x = add i32 1, 2; br label %c; "
            "j:; %r = phi i32 [ %y, %c ]; ret i32 %r; u:; br label %v; v:; br label %u",
            15,
        ),
        ("%r = call i32 @llvm.smax.i32(i32 -3, i32 2); ret i32 %r", 2),
        (
            "%v = add <2 x i32> <i32 1, i32 2>, splat (i32 10); "
            "%s = shufflevector <2 x i32> %v, <2 x i32> poison, <2 x i32> <i32 1, i32 0>; "
            "%r = extractelement <2 x i32> %s, i64 0; ret i32 %r",
            12,
        ),
        (
            "%a = fmul float 0x3FF8000000000000, 4.000000e+00; %r = fptosi float %a to i32; ret i32 %r",
            6,
        ),
        (
            "%p = alloca i32, align 4; store atomic i32 3, ptr %p release, align 4; "
            "%o = atomicrmw nand ptr %p, i32 -2 monotonic, align 4; "
            "%x = cmpxchg ptr %p, i32 -3, i32 9 acq_rel monotonic, align 4; "
            "%r = load i32, ptr %p; ret i32 %r",
            9,
        ),
        (
            "%p = alloca [2 x i32]; %n = ptrtoint ptr %p to i64; %m = add i64 %n, 4; "
            "%q = inttoptr i64 %m to ptr; store i32 7, ptr %q; "
            "%g = getelementptr i32, ptr %p, i64 1; %r = load i32, ptr %g; ret i32 %r",
            7,
        ),
    ],
)
def test_what_it_returns(body, result):
    assert run(body).results == [result]


@pytest.mark.parametrize(("layout", "offset"), [("e-i64:64", 8), ("e", 4)])
def test_structs_lie_as_the_data_layout_says(layout, offset):
    body = (
        "%p = getelementptr %pair, ptr null, i32 0, i32 1; %r = ptrtoint ptr %p to i32; ret i32 %r"
    )
    assert run(body, layout).results == [offset]


def test_a_narrow_pointer_takes_only_its_own_bytes():
    body = (
        "%s = alloca ptr addrspace(5), addrspace(5); store ptr addrspace(5) %s, ptr addrspace(5) %s; "
        "store ptr null, ptr addrspace(5) %s; ret i32 0"
    )
    ended = run(body, "e-p5:32:32-A5")
    assert ended.ending is Ending.UNDEFINED
    assert "out of bounds at 'store ptr null" in ended.detail


@pytest.mark.parametrize(
    "access",
    [
        "%v = load volatile i32, ptr %p",
        "store i32 1, ptr %p",
        "%v = atomicrmw xchg ptr %p, i32 1 monotonic",
    ],
)
@pytest.mark.parametrize(
    ("made", "offset", "ending"),
    [(8, 0, Ending.RETURNED), (4, 0, Ending.UNDEFINED), (8, 4, Ending.UNDEFINED)],
)
def test_an_access_needs_the_alignment_that_it_states(access, made, offset, ending):
    body = f"%m = alloca [8 x i8], align {made}; %p = getelementptr i8, ptr %m, i64 {offset}"
    assert run(f"{body}; {access}, align 8; ret i32 0").ending is ending


def test_a_global_has_the_alignment_that_it_states_or_else_the_preferred_one():
    assert run("%v = load volatile i8, ptr @table, align 16; ret i32 0").ending is Ending.RETURNED
    assert run("%v = load volatile i8, ptr @text, align 2; ret i32 0").ending is Ending.UNDEFINED


@pytest.mark.parametrize(("result", "ending"), [("0", Ending.RETURNED), ("%r", Ending.UNDEFINED)])
def test_a_load_that_is_only_copied_to_an_alloca_which_nothing_reads_is_not_run(result, ending):
    copy = "%p = alloca i32; %v = load i32, ptr null; store i32 %v, ptr %p"
    read = "; %r = load i32, ptr %p" * (result != "0")
    assert run(f"{copy}{read}; ret i32 {result}").ending is ending


def test_a_public_string_is_among_what_a_run_shows():
    assert run("ret i32 0").memory == {"name": {0: 104, 1: 105}}


def test_a_constant_string_cannot_be_written():
    assert "constant" in run("store i8 1, ptr @text; ret i32 0").detail


def test_flags_give_poison():
    assert isinstance(run("%a = add nsw i32 2147483647, 1; ret i32 %a").results[0], Poison)


def test_an_unknown_instruction_matters_only_if_it_is_reached():
    body = "br i1 {}, label %a, label %b; a:; %v = va_arg ptr null, i32; ret i32 %v; b:; ret i32 1"
    assert run(body.format("false")).results == [1]
    assert run(body.format("true")).ending is Ending.UNSUPPORTED
