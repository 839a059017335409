"""The LLVM IR that is linked with a program to run it: stubs, and wrappers of its entry points.

Arguments, results and the log of calls all travel as 64-bit words, one for each scalar, so the
child process needs to know nothing about types.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import count

from scopecheck.engine.inputs import stubs
from scopecheck.engine.inputs.stubs import Declarations
from scopecheck.engine.native.builtins import BUILT_IN
from scopecheck.ir.llvm_ir import Function, LlvmModule, as_type, leading_type
from scopecheck.ir.types import Sort, Type

LOG_WORDS = 1 << 16
YIELDS = 96
"""The most times that one run yields the processor. On a busy machine each costs a time slice."""
RUNTIME_PREFIXES = ("llvm.", "__kmpc_", "omp_", "__scopefuzz_", "__atomic_")
_MAX_DELAY_MICROSECONDS = 20_000
_SPARE_NAMES = (
    "cacosh casinh catanh ccosh csinh ctanh cexp fdim hypot ilogb j0 j1 jn lgamma logb nextafter"
    " remquo scalbln significand tgamma y0 y1 yn cabs carg cacos casin catan ccos csin ctan"
)
# A store, or a load whose address is stored to a few lines further down.
_PREEMPTED = re.compile(
    r"^  (?:store .*|\S+ = load [^\n%@]*([%@][\w.]+)\b.*(?=(?:\n  .*){0,4}?\n  store .* \1\b))",
    re.MULTILINE,
)
_FLOAT_NAMES = {"f16": "half", "bf16": "bfloat", "f32": "float", "f64": "double"}

# The child defines the first five globals, and sets them before each run.
_PRELUDE = f"""
@__scopefuzz_log = external global [{LOG_WORDS} x i64]
@__scopefuzz_input = external global i64
@__scopefuzz_fill = external global i8
@__scopefuzz_heap = external global i64
@__scopefuzz_yields = external global i64
declare i32 @__scopefuzz_libc_sched_yield()
declare i32 @__scopefuzz_libc_usleep(i32)
declare ptr @__scopefuzz_libc_malloc(i64)
declare void @__scopefuzz_libc_free(ptr)
"""
_LOG = f"""
define internal ptr @__scopefuzz_reserve(i64 %words) {{
  %at = atomicrmw add ptr @__scopefuzz_log, i64 %words monotonic
  %fits = icmp ult i64 %at, {LOG_WORDS - 256}
  %start = select i1 %fits, i64 %at, i64 {LOG_WORDS - 256}
  %entry = getelementptr i64, ptr @__scopefuzz_log, i64 %start
  ret ptr %entry
}}
"""
_FILLING = """
define internal void @__scopefuzz_fill_with_garbage(ptr %block, i64 %size) {
  %byte = load i8, ptr @__scopefuzz_fill
  %is.wanted = icmp ne i8 %byte, 0
  %length = select i1 %is.wanted, i64 %size, i64 0
  call void @llvm.memset.p0.i64(ptr %block, i8 %byte, i64 %length, i1 true)
  ret void
}
define internal void @__scopefuzz_fill_stack() {
  %block = alloca [262144 x i8]
  call void @__scopefuzz_fill_with_garbage(ptr %block, i64 262144)
  ret void
}
"""
_LIBM = re.compile(
    "(a?(sin|cos|tan)h?|atan2|cbrt|erfc?|exp(2|m1)?|log(2|10|1p)?|pow|sqrt|fma|fabs|ceil|floor"
    "|trunc|round|roundeven)f?"
)
"""Matches the functions of libm that the math dialect is lowered to."""


def spell(type: Type) -> str:
    """Return the text of a type in LLVM IR."""
    if type.sort is Sort.STRUCT:
        members = "{ " + ", ".join(map(spell, type.members)) + " }"
        return f"<{members}>" if type.packed else members
    if type.sort in (Sort.VECTOR, Sort.ARRAY):
        inner = f"{type.shape[0]} x {spell(type.element)}"
        return f"<{inner}>" if type.sort is Sort.VECTOR else f"[{inner}]"
    if type.sort is Sort.POINTER:
        return f"ptr addrspace({type.space})" if type.space else "ptr"
    return _FLOAT_NAMES[type.text] if type.sort is Sort.FLOAT else f"i{type.width}"


def is_stubbed(declared: str) -> bool:
    return not declared.startswith(RUNTIME_PREFIXES) and declared not in BUILT_IN


def stubbed(module: LlvmModule, declared: Declarations | None) -> list[Function]:
    """Return the declared functions that get stubs. The log names a callee by its index here."""
    external = (f for f in module.functions.values() if not f.blocks and is_stubbed(f.name))
    return [f for f in external if f.name in (declared or ()) or not _LIBM.fullmatch(f.name)]


def stand_ins(declared: Iterable[str]) -> dict[str, str]:
    """Return a substitute name for each stubbed function, which any process can link.

    A toolchain's runner links a program before it writes the object file. Our stubs then take over
    these names, which belong to functions of libm that no back end calls of its own accord.
    """
    spare = (stem + suffix for suffix in ("", "f", "l") for stem in _SPARE_NAMES.split())
    missing = (name for name in declared if is_stubbed(name) and not _LIBM.fullmatch(name))
    return dict(zip(sorted(missing), spare, strict=False))


def with_preemption(module: LlvmModule) -> str:
    """Return the module's text with yields after stores and within updates, and delays in tasks.

    Short threads otherwise run one after another, and a race between them never shows. This comes
    after the compiler has finished, so the passes see the program unchanged.
    """
    tasks = re.findall(r"@__kmpc_omp_task_alloc\(.*, ptr (@[^,()]+)\)", module.text)
    text = _PREEMPTED.sub(r"\g<0>\n  call void @__scopefuzz_yield()", module.text)
    for task in set(tasks):
        header = rf"(?m)^define .* {re.escape(task)}\(.*\n(?:\S+:.*\n)?"
        text = re.sub(header, r"\g<0>  call void @__scopefuzz_delay()\n", text)
    return text + "declare void @__scopefuzz_yield()\ndeclare void @__scopefuzz_delay()\n"


def build(
    module: LlvmModule,
    entries: list[Function],
    declared: Declarations | None,
    *,
    parallel: bool,
    renamed: bool,
) -> str:
    """Return the harness for a module as LLVM IR: stubs, built-in functions and entry wrappers.

    Entry number N is called through `@__scopefuzz_call_N(ptr arguments, ptr results)`.
    """
    parts = [_PRELUDE, _LOG, _FILLING]
    wanted = {*module.functions, *(("__scopefuzz_yield", "__scopefuzz_delay") if parallel else ())}
    wanted.update(["__truncsfbf2"] if "bfloat" in module.text else ())
    defined = {name for name, function in module.functions.items() if function.blocks}
    parts += [f"define {body}" for name, body in BUILT_IN.items() if name in wanted - defined]
    functions = stubbed(module, declared)
    names = stand_ins(function.name for function in functions) if renamed else {}
    parts += [
        _stub(f, names.get(f.name, f.name), number, logged_by(f, declared) or [])
        for number, f in enumerate(functions)
    ]
    parts += [_entry_wrapper(function, number) for number, function in enumerate(entries)]
    return "\n".join(parts)


def logged_by(stub: Function, declared: Declarations | None) -> Sequence[int] | None:
    types = [type.text for type in stub.parameter_types()]
    return stubs.logged_positions(stub.name, types, declared)


def _stub(function: Function, name: str, number: int, positions: Sequence[int]) -> str:
    types = [leading_type(parameter) for parameter in function.parameters if parameter != "..."]
    parameters = ", ".join(f"{type} %a{index}" for index, type in enumerate(types))
    lines = [f'define {function.result} @"{name}"({parameters}) {{']
    result = as_type(function.result)
    if function.name in stubs.DELAYS:
        lines.append(f"call i32 @__scopefuzz_libc_usleep(i32 {_MAX_DELAY_MICROSECONDS})")
        answer = "zeroinitializer"
    else:
        lines += _logging(function.name, number, [(at, as_type(types[at])) for at in positions])
        answer = _answer(result, lines, count(), count())
    lines.append("ret void" if result.text == "void" else f"ret {function.result} {answer}")
    return "\n  ".join(lines) + "\n}"


def _logging(name: str, number: int, logged: list[tuple[int, Type]]) -> Iterator[str]:
    """Yield the instructions with which a stub logs its call and computes `%answer`.

    Word 0 of the log counts the words after it. An entry is the stub's number and its arguments.
    """
    yield f"%entry = call ptr @__scopefuzz_reserve(i64 {len(logged) + 1})"
    words = [(f"i64 {number}"), *(f"{spell(type)} %a{index}" for index, type in logged)]
    for position, word in enumerate(words, 1):
        yield f"%w{position} = getelementptr i64, ptr %entry, i64 {position}"
        yield f"store {word}, ptr %w{position}"
    yield "%input = load i64, ptr @__scopefuzz_input"
    yield f"%shift = urem i64 %input, {stubs.SALT_SHIFTS}"
    yield f"%code = lshr i64 {stubs.code_of(name)}, %shift"
    yield f"%s = urem i64 %code, {stubs.SALTS}"
    total = "%s"
    for place, (index, type) in enumerate(logged):
        bits, integer = f"%a{index}", f"i{type.width}"
        if type.sort is Sort.FLOAT:
            yield f"%b{index} = bitcast {spell(type)} {bits} to {integer}"
            yield f"%o{index} = fcmp ord {spell(type)} {bits}, {bits}"
            yield f"%n{index} = select i1 %o{index}, {integer} %b{index}, {integer} 0"
            bits = f"%n{index}"
        yield f"%z{index} = {'bitcast' if type.width == 64 else 'zext'} {integer} {bits} to i64"
        yield f"%m{index} = mul i64 %z{index}, {stubs.weight(place)}"
        yield f"%s{index} = add i64 {total}, %m{index}"
        total = f"%s{index}"
    yield f"%answer = add i64 {total}, 1"


def _answer(type: Type, lines: list[str], names: Iterator[int], scalars: Iterator[int]) -> str:
    """Add the instructions that compute a stub's result as `stubs.result` does, and return it."""

    def emit(instruction: str) -> str:
        lines.append(f"%r{next(names)} = {instruction}")
        return lines[-1].partition(" ")[0]

    if type.sort in (Sort.INTEGER, Sort.FLOAT) and type.width <= 64:
        word = emit(f"add i64 %answer, {next(scalars)}")
        if type.sort is Sort.FLOAT:
            return emit(
                f"uitofp i64 {emit(f'urem i64 {word}, {stubs.FLOAT_RESULTS}')} to {spell(type)}"
            )
        return word if type.width == 64 else emit(f"trunc i64 {word} to {spell(type)}")
    whole = "zeroinitializer"
    for index, member in enumerate(type.members if type.sort is Sort.STRUCT else ()):
        part = _answer(member, lines, names, scalars)
        whole = emit(f"insertvalue {spell(type)} {whole}, {spell(member)} {part}, {index}")
    return whole


def _entry_wrapper(function: Function, number: int) -> str:
    lines: list[str] = []
    names, inputs, outputs = count(), count(), count()

    def emit(instruction: str) -> str:
        lines.append(f"%v{next(names)} = {instruction}")
        return lines[-1].partition(" ")[0]

    def read(type: Type) -> str:
        if type.sort in (Sort.STRUCT, Sort.ARRAY):
            whole = "undef"
            for index in range(type.shape[0] if type.shape else len(type.members)):
                part = f"{spell(type.member(index))} {read(type.member(index))}"
                whole = emit(f"insertvalue {spell(type)} {whole}, {part}, {index}")
            return whole
        if type.sort is not Sort.VECTOR:
            word = emit(f"getelementptr i64, ptr %in, i64 {next(inputs)}")
            return emit(f"load {spell(type)}, ptr {word}")
        vector = "undef"
        for lane in range(type.shape[0]):
            element = f"{spell(type.element)} {read(type.element)}"
            vector = emit(f"insertelement {spell(type)} {vector}, {element}, i32 {lane}")
        return vector

    def write(type: Type, value: str) -> None:
        if not type.members:
            word = emit(f"getelementptr i64, ptr %out, i64 {next(outputs)}")
            lines.append(f"store {spell(type)} {value}, ptr {word}")
        for index in range(type.shape[0] if type.shape else len(type.members)):
            take = (
                "extractelement {} {}, i32 {}"
                if type.sort is Sort.VECTOR
                else "extractvalue {} {}, {}"
            )
            write(type.member(index), emit(take.format(spell(type), value, index)))

    pairs = zip(function.parameters, function.parameter_types(), strict=True)
    arguments = ", ".join(f"{parameter} {read(type)}" for parameter, type in pairs)
    lines.append("call void @__scopefuzz_fill_stack()")
    call = f'call {function.result} @"{function.name}"({arguments})'
    if function.result == "void":
        lines.append(call)
    else:
        write(as_type(function.result), emit(call))
    return (
        f'declare {function.result} @"{function.name}"({", ".join(function.parameters)})\n'
        f"define void @__scopefuzz_call_{number}(ptr %in, ptr %out) {{\n  "
        + "\n  ".join([*lines, "ret void\n}"])
    )
