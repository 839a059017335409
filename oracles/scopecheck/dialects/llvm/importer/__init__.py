"""Importing LLVM IR as a module of the llvm dialect, so that the interpreter can run it.

`mlir-translate --import-llvm` does the same, but it takes a process, brings its own bugs, and is
missing from the C API and from the reference target. This importer reads only what a run needs. An
instruction that it cannot read becomes an opaque op, which matters only if a run gets to it.
"""

from __future__ import annotations

import re
from collections.abc import Set

from scopecheck.dialects import dlti
from scopecheck.dialects.llvm.functions import FORM, FUNC
from scopecheck.dialects.llvm.importer.instructions import Body
from scopecheck.dialects.llvm.importer.operands import (
    Emitter,
    Symbols,
    Unreadable,
    alignment_in,
    type_of,
)
from scopecheck.engine.machine import IMPORTED
from scopecheck.ir import Block, Module, Op, Region
from scopecheck.ir.llvm_ir import NAME, Function, LlvmModule, leading_type, operands

_NAMED_TYPE = re.compile(rf"\n(%(?!\d){NAME}) = type (.*)")
_GLOBAL = re.compile(rf"\n@({NAME}) = ((?:\w+(?:\([\w:]+\))? )*?)(global|constant) (.*)")
_FUNCTIONS = re.compile(r"(?s)\n(?:define|declare) .*")
_INTEGER_ALIGNMENTS = {"1": "8", "8": "8", "16": "16", "32": "32", "64": "32"}
"""LLVM's default alignment of each integer width, both in bits."""
_PREFERRED_ALIGNMENT = "16"
_DEEPEST_TYPE = 16


def import_llvm(llvm: LlvmModule, prefix: str = "", shared: Set[str] = frozenset()) -> Module:
    """Return LLVM IR as a module of the llvm dialect.

    `prefix` is put before each defined name, except for the `shared` variables, which are left out.
    """
    layout, written = llvm.data_layout, "\n" + llvm.text
    text = _with_types_spelled_out(written)
    for space, width in re.findall(r"\bp(\d+):(\d+)", layout):
        if width != "64":
            text = text.replace(f"addrspace({space})", f"addrspace({space}:{width})")
    is_alike = _FUNCTIONS.findall(text) == _FUNCTIONS.findall(written)
    functions = (llvm if is_alike else LlvmModule(text)).functions.values()
    variables = {name.strip('"'): rest for name, *rest in _GLOBAL.findall(text)}
    defined = {f.name for f in functions if f.blocks} | variables.keys() - shared
    symbols = Symbols({name: prefix + name for name in defined})
    ops = [_variable(symbols, name, *rest) for name, rest in variables.items() if name in defined]
    ops += [_function(symbols, f) for f in functions if not f.name.startswith("llvm.")]
    module = Module.of(ops)
    module.op.attributes = {dlti.SPECIFICATION: _specification(layout), IMPORTED: ""}
    return module


def _with_types_spelled_out(text: str) -> str:
    named = dict(_NAMED_TYPE.findall(text))
    if not named:
        return text
    names = re.compile(f"(?:{'|'.join(map(re.escape, named))})(?![-\\w$.])")

    def spelled(text: str) -> str:
        return names.sub(lambda match: named[match[0]], text)

    for _ in range(_DEEPEST_TYPE):
        if not any(map(names.search, named.values())):
            break
        named = {name: spelled(body) for name, body in named.items()}
    return spelled(_NAMED_TYPE.sub("", text))


def _specification(layout: str) -> str:
    alignments = _INTEGER_ALIGNMENTS | dict(re.findall(r"\bi(\d+):(\d+)", layout))
    entries = [f"i{width} = {bits}" for width, bits in alignments.items()]
    entries += ['"dlti.endianness" = "big"'] * ("E" in layout.split("-"))
    return f"#dlti.dl_spec<{', '.join(entries)}>"


def _variable(symbols: Symbols, name: str, qualifiers: str, kind: str, rest: str) -> Op:
    definition, *options = operands(rest)
    type, block = leading_type(definition), Block()
    properties = {"sym_name": f'"{symbols[name]}"', "global_type": type_of(type)}
    properties |= {"constant": ""} if kind == "constant" else {}
    properties |= {"thread_local_": ""} if "thread_local" in qualifiers else {}
    if space := re.search(r"addrspace\((\d+)", qualifiers):
        properties["addr_space"] = space[1]
    # A definition that states no alignment gets the preferred one, which passes then rely on.
    properties |= alignment_in(options) or {"alignment": _PREFERRED_ALIGNMENT}
    # Flang's own names begin with _Q, and no caller knows them.
    if re.search("private|internal|weak|common|appending", qualifiers) or name.startswith("_Q"):
        properties["linkage"] = "#llvm.linkage<internal>"
    if (initial := definition[len(type) + 1 :]).startswith('c"'):
        properties["value"] = initial[1:]
    elif initial:
        emitter = Emitter(symbols, block)
        try:
            emitter.emit("llvm.return", [emitter.typed(definition)])
        except Unreadable:
            emitter.emit("llvm.initializer")
    return Op("llvm.mlir.global", (), (), properties, [Region([block] if block.ops else [])])


def _function(symbols: Symbols, function: Function) -> Op:
    inputs = [type_of(leading_type(one)) for one in function.parameters if one != "..."]
    results = [] if function.result == "void" else [type_of(function.result)]
    properties = {
        "sym_name": f'"{symbols[function.name]}"',
        "function_type": FORM.write_type(inputs, results),
    }
    if any("byval(" in parameter for parameter in function.parameters):
        properties["arg_attrs"] = f"[{', '.join(map(_passed_by_value, function.parameters))}]"
    region = Body(symbols, function, inputs).read() if function.blocks else Region()
    return Op(FUNC, (), (), properties, [region])


def _passed_by_value(parameter: str) -> str:
    before, _, rest = parameter.partition("byval(")
    if not rest:
        return "{}"
    entries = [f"llvm.byval = {type_of(leading_type(rest))}"]
    entries += [f"llvm.align = {n}" for n in re.findall(r"\balign (\d+)", before + rest)]
    return f"{{{', '.join(entries)}}}"
