"""Adds a `@test_main` that makes one call and prints the results, for upstream's mlir-runner."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from scopecheck.dialects.llvm.types import POINTER
from scopecheck.engine.inputs import stubs
from scopecheck.engine.inputs.arguments import INPUT_COUNT, Argument, Buffer, suits_native_code
from scopecheck.engine.runs import Ending, Near
from scopecheck.engine.values.arrays import Tensor
from scopecheck.evidence import Execution
from scopecheck.ir import Module, Op, floats
from scopecheck.ir.attributes import reference
from scopecheck.ir.editing import clone_module
from scopecheck.ir.symbols import form_of, is_declaration, signature, symbol_name, symbols_named_by
from scopecheck.ir.types import Sort, parse_type
from scopefuzz.generate.driver import buffers, tensors
from scopefuzz.generate.driver.body import Body, Inexpressible

ENTRY = "test_main"
_PRINTING = "llvm.func @printU64(i64)\nllvm.func @printNewline()\n"
_TOTAL = "llvm.mlir.global internal @calls_total(0 : i64) : i64\n"
_COUNTING_HEAP = """
llvm.mlir.global internal @heap_blocks(0 : i64) : i64
llvm.func @calloc(i64, i64) -> !llvm.ptr
llvm.func @malloc(%size: i64) -> !llvm.ptr {
  %one = llvm.mlir.constant(1 : i64) : i64
  %count = llvm.mlir.addressof @heap_blocks : !llvm.ptr
  %old = llvm.atomicrmw add %count, %one monotonic : !llvm.ptr, i64
  %block = llvm.call @calloc(%one, %size) : (i64, i64) -> !llvm.ptr
  llvm.return %block : !llvm.ptr
}
llvm.func @free(%block: !llvm.ptr) {
  %null = llvm.mlir.zero : !llvm.ptr
  %is_block = llvm.icmp "ne" %block, %null : !llvm.ptr
  %freed = llvm.zext %is_block : i1 to i64
  %count = llvm.mlir.addressof @heap_blocks : !llvm.ptr
  %old = llvm.atomicrmw sub %count, %freed monotonic : !llvm.ptr, i64
  llvm.return
}
"""
"""Definitions of `malloc` and `free` that count live heap blocks, to show a leak.

They replace the C library's for all calls in the translated module.
"""
_OWN_SYMBOLS = ("printU64", "printNewline", "calls_total", "heap_blocks", "calloc")
_BUFFER = "buffer"
_ANYTHING = "{{.*}}"
_WORD = 2**64


def _bits(value: Any, type: str) -> int | None:
    """Return the bits of an expected value, or None if the program leaves the value unspecified."""
    if isinstance(value, float) and value == value:
        return int.from_bytes(floats.pack(value, parse_type(type)), "little")
    return value if isinstance(value, int) else None


def _line(value: Any, type: str) -> str:
    bits = _bits(value, type)
    return _ANYTHING if bits is None else str(bits)


def _stub(declaration: Op, number: int, input_number: int, *, parallel: bool) -> str:
    """Return the text of a definition for an external function.

    The function prints its `number` and its arguments; with `parallel`, it adds them atomically to
    a total instead.
    """
    (inputs, outputs), body = signature(declaration), Body()
    logged = [(f"%a{at}", type) for at, type in enumerate(inputs) if stubs.is_logged(type)]
    words = [body.word(*argument) for argument in logged]
    for word in (body.constant(number, "i64"), *words):
        if parallel:
            counter = body.value(f"llvm.mlir.addressof @calls_total : {POINTER}")
            body.value(f"llvm.atomicrmw add {counter}, {word} monotonic : {POINTER}, i64")
        else:
            body.show(word)
    total, results = body.constant(stubs.salt(symbol_name(declaration), input_number), "i64"), []
    for at, ((value, type), word) in enumerate(zip(logged, words, strict=True) if outputs else ()):
        scaled = body.value(f"llvm.mul {word}, {body.constant(stubs.weight(at), 'i64')} : i64")
        if parse_type(type).sort is Sort.FLOAT:
            is_number, zero = (
                body.value(f'llvm.fcmp "ord" {value}, {value} : {type}'),
                body.constant(0, "i64"),
            )
            scaled = body.value(f"llvm.select {is_number}, {scaled}, {zero} : i1, i64")
        total = body.value(f"llvm.add {total}, {scaled} : i64")
    for at, type in enumerate(outputs):
        answer = body.value(f"llvm.add {total}, {body.constant(at, 'i64')} : i64") if at else total
        cast = "arith.index_castui" if type == "index" else "llvm.trunc"
        if parse_type(type).sort is Sort.FLOAT:
            modulus, cast = body.constant(stubs.FLOAT_RESULTS, "i64"), "llvm.uitofp"
            answer = body.value(f"llvm.urem {answer}, {modulus} : i64")
        results.append(
            (answer if type == "i64" else body.value(f"{cast} {answer} : i64 to {type}"), type)
        )
    return body.function(declaration.name, _header(declaration), results)


def _header(function: Op) -> str:
    inputs, outputs = signature(function)
    parameters = ", ".join(f"%a{at}: {type}" for at, type in enumerate(inputs))
    results = f" -> ({', '.join(outputs)})" if outputs else ""
    return f"{reference(symbol_name(function))}({parameters}){results}"


def _argument(body: Body, argument: Argument, type: str, name: str, symbols: list[str]) -> str:
    if isinstance(argument, Tensor):
        return tensors.constant(body, argument, type)
    if not suits_native_code(argument) or type.startswith("complex"):
        raise Inexpressible
    if not isinstance(argument, Buffer):
        return body.constant(argument, type)
    if argument.shape is None:
        size, listed = len(argument.contents), str(list(argument.contents))
        initial = f"dense<{listed}> : tensor<{size}xi8>"
        symbols.append(
            f"llvm.mlir.global internal @{name}({initial}) {{alignment = 16 : i64}}"
            f" : !llvm.array<{size} x i8>\n"
        )
        return body.value(f"llvm.mlir.addressof @{name} : {type}")
    if "?" in type:
        raise Inexpressible(type)
    symbols.append(
        f'memref.global "private" @{name} : {type} = dense<"0x{argument.contents.hex()}">\n'
    )
    return body.value(f"memref.get_global @{name} : {type}")


def with_driver(
    module: Module,
    execution: Execution,
    read: Callable[[str], Module],
    *,
    counts_heap: bool = False,
) -> tuple[Module, list[str]]:
    """Return the module with a `@test_main` added, and the lines that a correct run prints.

    `read` must parse custom syntax.
    """
    call, expected = execution.call, execution.expected
    symbols, parallel = module.symbols(), expected.parallel_depth > 0
    is_usual = call.is_plain and expected.ending is Ending.RETURNED
    if call.function not in symbols or ENTRY in symbols or not is_usual:
        raise Inexpressible(call.function)
    function, real = symbols[call.function], stubs.HEAP | stubs.DELAYS
    is_own = function.opdef.is_function and signature(function) == (call.types, call.result_types)
    if not is_own or any(event[0] not in symbols for event in expected.calls or ()):
        raise Inexpressible(call.function)
    stubbed = [
        n
        for n, op in symbols.items()
        if op.opdef.is_function and is_declaration(op) and n not in real
        if not n.startswith("omp_")
    ]
    parts = [_PRINTING, _TOTAL * parallel, _COUNTING_HEAP * counts_heap]
    parts += [
        _stub(symbols[name], number, call.number % INPUT_COUNT, parallel=parallel)
        for number, name in enumerate(stubbed, 1)
    ]

    logged = [
        (value, type)
        for name, *values in expected.calls or ()
        for value, type in zip(
            (stubbed.index(name) + 1, *values),
            ("i64", *filter(stubs.is_logged, signature(symbols[name])[0])),
            strict=True,
        )
    ]
    lines = [] if parallel else [_line(*entry) for entry in logged]
    body, (inputs, outputs) = Body(), signature(function)
    rows = enumerate(zip(call.arguments, call.types, strict=True))
    arguments = [
        _argument(body, argument, type, f"{_BUFFER}{at}", parts) for at, (argument, type) in rows
    ]
    results = [f"%r{at}" for at in range(len(outputs))]
    callee = reference(call.function)
    invocation = f"{function.name.replace('.func', '.call')} {callee}({', '.join(arguments)})"
    assignment = f"{', '.join(results)} = " if results else ""
    body.lines.append(f"{assignment}{invocation} : ({', '.join(inputs)}) -> ({', '.join(outputs)})")
    for result, type, value in tensors.to_show(body, results, outputs, expected, execution.actual):
        if isinstance(value, Near):
            result, type, value = body.is_near(result, type, value), "i1", 1
        body.show(body.word(result, type))
        lines.append(_line(value, type))
    for element, type, value in buffers.to_show(body, arguments, execution):
        body.show(body.word(element, type))
        lines.append(_line(value, type))
    if parallel:
        body.show_global("calls_total")
        words = [_bits(*entry) for entry in logged]
        lines.append(_ANYTHING if None in words else str(sum(filter(None, words)) % _WORD))
    if counts_heap:
        body.show_global("heap_blocks")
        lines.append("0")
    body.show(body.constant(0, "i64"))
    parts.append(body.function("llvm.func", f"@{ENTRY}()"))

    visibility = "private " if function.name == "func.func" else ""
    declared = f"{function.name} {visibility}{callee}({', '.join(inputs)})"
    parts.append(declared + (f" -> ({', '.join(outputs)})\n" if outputs else "\n"))
    driver, merged = read("".join(parts)), clone_module(module)
    replaced = {*stubbed, *(stubs.HEAP if counts_heap else ())}
    for op in (op for name, op in merged.symbols().items() if name in replaced):
        op.detach()
    for op in driver.body.ops[:-1]:
        merged.body.append(op)
    return merged, [*lines, "0"]


def without_driver(module: Module) -> Module:
    """Return the module without its `@test_main`, and with its stubs as declarations again."""
    if ENTRY not in module.symbols():
        return module
    bare = clone_module(module)
    used = {name for op in bare.symbols()[ENTRY].walk() for name in symbols_named_by(op)}
    arguments = {name for name in used if name.startswith(_BUFFER)}
    for name, op in bare.symbols().items():
        named = {name for inner in op.walk() for name in symbols_named_by(inner)}
        if name in (ENTRY, *_OWN_SYMBOLS) or name in arguments:
            op.detach()
        elif not named.isdisjoint(_OWN_SYMBOLS):
            op.regions[0].blocks = []
            is_private = form_of(op).declarations_are_private
            op.set("sym_visibility", '"private"' if is_private else None)
    return bare
