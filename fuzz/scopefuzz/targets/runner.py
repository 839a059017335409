"""Compiles lowered MLIR to object code with a toolchain's own mlir-runner."""

from __future__ import annotations

import os
from pathlib import Path

from scopecheck import process
from scopecheck.dialects.llvm import functions as llvm_functions
from scopecheck.engine.native import harness
from scopecheck.ir import Block, Module, Op, Region, print_module
from scopecheck.ir.editing import clone_module
from scopecheck.ir.symbols import callee_name, is_declaration, symbol_name
from scopefuzz.generate.core.symbols import function_op
from scopefuzz.targets.opt import QUICK_CRASHES, Opt

_NO_JIT_DUMP = {"JITDUMPDIR": os.devnull}
"""The environment that stops a runner with perf support from leaving a .debug folder behind."""


def object_code(runner: Path, opt: Opt, module: Module, libomp: str) -> bytes:
    """Return the object file that the runner compiles `module` to, or b"" if it fails.

    The runner writes one only after it has linked and called something, so it gets an empty entry
    point.
    """
    module = clone_module(module)
    declared = [
        n for n, op in module.symbols().items() if op.opdef.is_function and is_declaration(op)
    ]
    names = harness.stand_ins(declared)
    for op in module.op.walk():
        if op.opdef.global_memory:
            op.set("linkage", "#llvm.linkage<external>")
        elif op.opdef.is_function and symbol_name(op) in names:
            op.set("sym_name", f'"{names[symbol_name(op)]}"')
        elif callee_name(op) in names:
            op.set("callee", f"@{names[callee_name(op)]}")
    body = Region([Block()])
    body.entry.append(Op(llvm_functions.FORM.return_op))
    module.body.append(function_op("__scopefuzz_nothing", True, (), (), body))
    text = opt.readable(print_module(module))
    with open(os.memfd_create("object"), "rb") as written:
        flags = ["-e", "__scopefuzz_nothing", "--entry-point-result=void", "--dump-object-file"]
        flags += [f"--object-filename=/proc/{os.getpid()}/fd/{written.fileno()}"]
        flags += [f"--shared-libs={libomp}"] if libomp else []
        limits = opt.limits(len(text), time_scale=20)
        process.run(
            [runner, *flags, process.STDIN], text, limits, {**QUICK_CRASHES, **_NO_JIT_DUMP}
        )
        return written.read()
