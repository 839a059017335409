"""A `@test_main` that makes one call and prints what it shows, for upstream's runner."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from scopecheck.dialects.llvm.types import POINTER
from scopecheck.engine import stubs
from scopecheck.engine.inputs import Argument, Buffer
from scopecheck.evidence import Execution
from scopecheck.ir import Module, Op, attributes
from scopecheck.ir.editing import clone_module
from scopecheck.ir.symbols import is_declaration, signature, symbol_name
from scopecheck.ir.types import Sort, parse_type
from scopecheck.oracles.execution.refinement import allows

ENTRY = "test_main"
_PRINTING = "llvm.func @printU64(i64)\nllvm.func @printNewline()\n"
_TOTAL = "llvm.mlir.global internal @calls_total(0 : i64) : i64\n"
_ANYTHING = "{{.*}}"
_BYTES_SHOWN = 4
_WORD = 2**64


class Inexpressible(Exception):
    """The call has an argument or shows a value that the driver has no way to write."""


@dataclass
class _Body:
    """Ops in custom syntax. It keeps to the llvm dialect wherever the types allow."""

    lines: list[str] = field(default_factory=list)
    names: Iterator[int] = field(default_factory=count)

    def value(self, op: str) -> str:
        self.lines.append(f"%v{next(self.names)} = {op}")
        return self.lines[-1].partition(" ")[0]

    def constant(self, number: float, type: str) -> str:
        literal = attributes.typed_literal(number, parse_type(type))
        return self.value(
            f"arith.constant {literal}"
            if type == "index"
            else f"llvm.mlir.constant({literal}) : {type}"
        )

    def word(self, value: str, type: str) -> str:
        """The bits of a scalar, as an i64."""
        parsed = parse_type(type)
        if not stubs.is_logged(type):
            raise Inexpressible(type)
        if parsed.sort is Sort.FLOAT:
            return self.word(
                self.value(f"llvm.bitcast {value} : {type} to i{parsed.width}"), f"i{parsed.width}"
            )
        widen = "arith.index_castui" if type == "index" else "llvm.zext"
        return value if type == "i64" else self.value(f"{widen} {value} : {type} to i64")

    def show(self, word: str) -> None:
        self.lines += [
            f"llvm.call @printU64({word}) : (i64) -> ()",
            "llvm.call @printNewline() : () -> ()",
        ]

    def function(self, op_name: str, header: str, results: Sequence[tuple[str, str]] = ()) -> str:
        names, types = (", ".join(result[part] for result in results) for part in (0, 1))
        ending = op_name.replace(".func", ".return") + (f" {names} : {types}" if results else "")
        return "\n".join([f"{op_name} {header} {{", *self.lines, ending, "}\n"])


def _bits(value: Any, type: str) -> int | None:
    """None if the input leaves it open."""
    if isinstance(value, float) and value == value:
        return int.from_bytes(
            attributes.FLOAT_FORMATS[parse_type(type).width].pack(value), "little"
        )
    return value if isinstance(value, int) else None


def _line(value: Any, type: str) -> str:
    bits = _bits(value, type)
    return _ANYTHING if bits is None else str(bits)


def _stub(declaration: Op, number: int, *, parallel: bool) -> str:
    """It prints its number and its arguments; threads add them to a total instead."""
    (inputs, outputs), body = signature(declaration), _Body()
    logged = [(f"%a{at}", type) for at, type in enumerate(inputs) if stubs.is_logged(type)]
    words = [body.word(*argument) for argument in logged]
    for word in (body.constant(number, "i64"), *words):
        if parallel:
            total = body.value(f"llvm.mlir.addressof @calls_total : {POINTER}")
            body.value(f"llvm.atomicrmw add {total}, {word} monotonic : {POINTER}, i64")
        else:
            body.show(word)
    results = []
    for type in outputs:
        if parse_type(type).sort is Sort.FLOAT:
            results.append((body.constant(stubs.FLOAT_RESULT, type), type))
            continue
        answer = body.constant(stubs.OFFSET, "i64")
        for word in (
            w for w, (_, t) in zip(words, logged, strict=True) if parse_type(t).sort is Sort.INTEGER
        ):
            scaled = body.value(f"llvm.mul {word}, {body.constant(stubs.FACTOR, 'i64')} : i64")
            answer = body.value(f"llvm.add {answer}, {scaled} : i64")
        narrow = "arith.index_castui" if type == "index" else "llvm.trunc"
        answer = answer if type == "i64" else body.value(f"{narrow} {answer} : i64 to {type}")
        results.append((answer, type))
    return body.function(declaration.name, _header(declaration), results)


def _header(function: Op) -> str:
    inputs, outputs = signature(function)
    parameters = ", ".join(f"%a{at}: {type}" for at, type in enumerate(inputs))
    results = f" -> ({', '.join(outputs)})" if outputs else ""
    return f"@{symbol_name(function)}({parameters}){results}"


def _argument(body: _Body, argument: Argument, type: str, name: str, symbols: list[str]) -> str:
    if isinstance(argument, tuple):
        raise Inexpressible(type)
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


def _show_byte(body: _Body, pointer: str, type: str, offset: int) -> None:
    if type.startswith("memref"):
        address = body.value(f"memref.extract_aligned_pointer_as_index {pointer} : {type} -> index")
        pointer = body.value(f"llvm.inttoptr {body.word(address, 'index')} : i64 to {POINTER}")
    at = body.value(f"llvm.getelementptr {pointer}[{offset}] : ({POINTER}) -> {POINTER}, i8")
    body.show(body.word(body.value(f"llvm.load {at} : {POINTER} -> i8"), "i8"))


def _wrong_bytes(execution: Execution) -> Iterator[tuple[int, int, Any]]:
    """The argument's position, the offset, and what belongs there."""
    for position, argument in enumerate(execution.call.arguments):
        if isinstance(argument, Buffer) and execution.actual:
            ours, theirs = (
                run.memory.get(position, {}) for run in (execution.expected, execution.actual)
            )
            for offset in sorted(ours.keys() | theirs.keys()):
                expected, actual = (
                    bytes.get(offset, argument.contents[offset]) for bytes in (ours, theirs)
                )
                if not allows(expected, actual):
                    yield position, offset, expected


def with_driver(
    module: Module, execution: Execution, read: Callable[[str], Module]
) -> tuple[Module, list[str]]:
    """The module made runnable, and the lines that it must print. `read` takes custom syntax."""
    call, expected = execution.call, execution.expected
    if call.function not in module.symbols():
        raise Inexpressible(call.function)
    symbols, parallel = module.symbols(), expected.parallel_depth > 0
    function, real = symbols[call.function], stubs.HEAP | stubs.DELAYS | stubs.THREAD_QUERIES
    stubbed = [
        n
        for n, op in symbols.items()
        if op.opdef.is_function and is_declaration(op) and n not in real
    ]
    parts = [_PRINTING, _TOTAL * parallel]
    parts += [
        _stub(symbols[name], number, parallel=parallel) for number, name in enumerate(stubbed, 1)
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
    body, (inputs, outputs) = _Body(), signature(function)
    rows = enumerate(zip(call.arguments, call.types, strict=True))
    arguments = [
        _argument(body, argument, type, f"buffer{at}", parts) for at, (argument, type) in rows
    ]
    results = [f"%r{at}" for at in range(len(outputs))]
    invocation = (
        f"{function.name.replace('.func', '.call')} @{call.function}({', '.join(arguments)})"
    )
    assignment = f"{', '.join(results)} = " if results else ""
    body.lines.append(f"{assignment}{invocation} : ({', '.join(inputs)}) -> ({', '.join(outputs)})")
    for result, type, value in zip(results, outputs, expected.results, strict=False):
        body.show(body.word(result, type))
        lines.append(_line(value, type))
    for position, offset, value in list(_wrong_bytes(execution))[:_BYTES_SHOWN]:
        _show_byte(body, arguments[position], call.types[position], offset)
        lines.append(_line(value, "i8"))
    if parallel:
        total = body.value(f"llvm.mlir.addressof @calls_total : {POINTER}")
        body.show(body.value(f"llvm.load {total} : {POINTER} -> i64"))
        words = [_bits(*entry) for entry in logged]
        lines.append(_ANYTHING if None in words else str(sum(filter(None, words)) % _WORD))
    body.show(body.constant(0, "i64"))
    parts.append(body.function("llvm.func", f"@{ENTRY}()"))

    visibility = "private " if function.name == "func.func" else ""
    declared = f"{function.name} {visibility}@{call.function}({', '.join(inputs)})"
    parts.append(declared + (f" -> ({', '.join(outputs)})\n" if outputs else "\n"))
    driver, merged = read("".join(parts)), clone_module(module)
    for op in (op for name, op in merged.symbols().items() if name in stubbed):
        op.detach()
    for op in driver.body.ops[:-1]:
        merged.body.append(op)
    return merged, [*lines, "0"]
