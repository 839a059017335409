"""Splits a lit test into programs whose functions can be called."""

from __future__ import annotations

from scopecheck.dialects.transform import schedule_of
from scopecheck.ir import Block, Module, Op, Region
from scopecheck.ir.editing import clone_op
from scopecheck.ir.symbols import defined_functions, is_public, symbol_name, symbols_named_by

_TOP = "top_level"


def programs_of(test: Module) -> dict[str, Module]:
    """Return one program for each entry function of the test, by the function's name.

    An entry function is public, or is referenced by no other symbol. Its program has it as a public
    function, with every symbol that it needs. Top-level code is first put into a function of its
    own. A test with a schedule stays whole, since the schedule may count on each function.
    """
    if schedule_of(test):
        whole = Module.of(
            _shown(op) if op in defined_functions(test) else clone_op(op) for op in test.body.ops
        )
        whole.op.attributes, whole.preamble = test.op.attributes, test.preamble
        return {"": whole}
    test = _with_code_in_a_function(test)
    symbols, functions = test.symbols(), defined_functions(test)
    named = {
        op: {n for inner in op.walk() for n in symbols_named_by(inner)} for op in test.body.ops
    }
    called = {name for op, names in named.items() for name in names - {symbol_name(op)}}
    programs = {}
    for root in (f for f in functions if is_public(f) or symbol_name(f) not in called):
        needed = [
            root,
            *(op for op in test.body.ops if op.opdef.is_module or not op.has("sym_name")),
        ]
        for op in needed:
            needed += [s for name in named[op] if (s := symbols.get(name)) and s not in needed]
        program = Module.of(
            _shown(op) if op is root else clone_op(op) for op in named if op in needed
        )
        program.op.attributes, program.op.properties = test.op.attributes, test.op.properties
        program.preamble = test.preamble
        programs[symbol_name(root)] = program
    return programs or {"": test}


def _shown(function: Op) -> Op:
    copy = clone_op(function)
    for name in () if is_public(copy) else ("sym_visibility", "linkage"):
        copy.set(name, None)
    return copy


def _with_code_in_a_function(test: Module) -> Module:
    def is_code(op: Op) -> bool:
        return not (op.has("sym_name") or op.opdef.is_symbol_table)

    if not any(op.results or op.operands for op in test.body.ops):
        return test
    copy, body = Module(clone_op(test.op), test.preamble), Block()
    for op in list(filter(is_code, copy.body.ops)):
        op.detach()
        body.append(op)
    body.append(Op("func.return"))
    properties = {"function_type": "() -> ()", "sym_name": f'"{_TOP}"'}
    copy.body.append(Op("func.func", (), (), properties, [Region([body])]))
    return copy
