"""IR that the interpreter cannot run ends a run on purpose, with a reason."""

import pytest

from scopecheck.dialects.llvm.importer import import_llvm
from scopecheck.engine.inputs.call import Call
from scopecheck.engine.inputs.selection import calls_of
from scopecheck.engine.interpreter import Interpreter
from scopecheck.engine.maps import simpler_maps
from scopecheck.engine.runs import Ending
from scopecheck.ir.llvm_ir import LlvmModule
from support import ir

DECLARED = """
llvm.func @malloc(f32) -> !llvm.ptr
llvm.func @omp_get_thread_num(i32) -> i32
llvm.func @__kmpc_get_hardware_thread_id_in_block() -> i32
memref.global "private" @blob : memref<2xi32> = dense_resource<blob>
func.func private @scalable() -> vector<[4]xi32>
"""
IN_MLIR = {
    "the type vector<[4]xi32>": "%a = ub.poison : vector<[4]xi32>",
    "what @scalable gives": "%a = call @scalable() : () -> vector<[4]xi32>\n%b = arith.addi %a, %a : vector<[4]xi32>",
    "arithmetic on vector<2xf80>": "%a = ub.poison : vector<2xf80>\n%b = arith.addf %a, %a : vector<2xf80>",
    "a tensor that has no shape": "%a = ub.poison : tensor<?xi32>\n%b = arith.addi %a, %a : tensor<?xi32>",
    "not listed as numbers": "%a = memref.get_global @blob : memref<2xi32>",
    "a reduction over no dimension": "%a = arith.constant dense<1> : vector<2xi8>\n%b = vector.multi_reduction <add>, %a, %a [] : vector<2xi8> to vector<2xi8>",
    "outside of a launch": "%a = gpu.thread_id x",
    "@malloc does when it has this type": "%a = arith.sitofp %x : i32 to f32\n%b = llvm.call @malloc(%a) : (f32) -> !llvm.ptr",
    "this number of arguments": "%a = llvm.call @omp_get_thread_num(%x) : (i32) -> i32",
    "outside of a kernel": "%a = llvm.call @__kmpc_get_hardware_thread_id_in_block() : () -> i32",
    "atomic update number": "%a = llvm.mlir.zero : !llvm.ptr\n%b = llvm.atomicrmw uinc_wrap %a, %x monotonic : !llvm.ptr, i32",
    "how a value is held": "%a = llvm.mlir.undef : !llvm.struct<(i32)>\n%b = builtin.unrealized_conversion_cast %a : !llvm.struct<(i32)> to memref<?xf32>",
    "no stack save gave": "%a = llvm.mlir.undef : !llvm.ptr\nllvm.intr.stackrestore %a : !llvm.ptr",
}
IN_LLVM = {
    "llvm.unread.va_arg": "%a = va_arg ptr null, i32",
    "llvm.unread.extractelement": "%a = extractelement <vscale x 4 x i32> undef, i32 0",
    "llvm.unread.atomicrmw": "%a = atomicrmw usub_sat ptr null, i32 1 monotonic",
    "llvm.unread.fadd": "%a = fadd fp128 0xL0, 0xL0",
    "llvm.unread.store": "store ptr blockaddress(@f, %0), ptr null",
    "another type than it has": "%a = call i32 @f()",
    "the symbol @missing": "call void @missing()",
}


def function(body):
    return ir(f"{DECLARED} func.func @f(%x: i32) {{\n{body}\nreturn\n}}")


def reason(module):
    run = Interpreter(module).run(Call("f", 0, ("i32",), (5,)), 10_000)
    assert run.ending is Ending.UNSUPPORTED
    return run.detail


@pytest.mark.parametrize(("axis", "ending"), [(0, Ending.RETURNED), (1, Ending.UNDEFINED)])
def test_a_dimension_beyond_the_rank_is_undefined_and_not_unknown(axis, ending):
    module = function(
        "%a = memref.alloca() : memref<2xi8>\n%i = arith.index_cast %x : i32 to index\n"
        "%b = memref.dim %a, %i : memref<2xi8>"
    )
    assert Interpreter(module).run(Call("f", 0, ("i32",), (axis,)), 10_000).ending is ending


@pytest.mark.parametrize("words", IN_MLIR)
def test_valid_mlir(words):
    module = function(IN_MLIR[words])
    assert calls_of(module, range(33))["f"] and words in reason(module)


@pytest.mark.parametrize("words", IN_LLVM)
def test_llvm_ir(words):
    text = f"define void @f(i32 %x) {{\n  {IN_LLVM[words]}\n  ret void\n}}\n"
    assert words in reason(import_llvm(LlvmModule(text)))


def test_a_use_before_its_definition():
    module = function("%a = arith.addi %x, %x : i32\n%b = arith.muli %a, %a : i32")
    ops = module.symbols()["f"].regions[0].entry.ops
    ops[:2] = ops[1::-1]
    assert "an operand of 'arith.muli' with no definition before it" in reason(module)


@pytest.mark.parametrize("text", ["affine_map<() -> ()>", "affine_map<(d0) -> ()>"])
def test_a_map_with_no_results_has_no_simpler_form(text):
    assert list(simpler_maps(text)) == []
