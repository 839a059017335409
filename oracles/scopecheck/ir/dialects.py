"""What the upstream dialects say about the structure of their ops: branches, calls and scopes."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate, pairwise

from scopecheck.ir import attributes
from scopecheck.ir.model import Block, Op, Value
from scopecheck.ir.printer import print_function_type
from scopecheck.ir.syntax import bracketed, read_function_type
from scopecheck.ir.types import Type, nested, parse_type

FUNCTIONS = frozenset({"func.func", "llvm.func"})
CALLS = frozenset({"func.call", "llvm.call"})
RETURNS = frozenset({"func.return", "llvm.return"})
ALLOCAS = frozenset({"memref.alloca", "llvm.alloca"})
CONSTANTS = frozenset({"arith.constant", "llvm.mlir.constant", "index.constant"})
JUMPS = frozenset({"cf.br", "llvm.br"})
CONDITIONAL_BRANCHES = frozenset({"cf.cond_br", "llvm.cond_br"})
SWITCHES = frozenset({"cf.switch", "llvm.switch"})
BRANCHES = JUMPS | CONDITIONAL_BRANCHES | SWITCHES
CHOICES = CONDITIONAL_BRANCHES | SWITCHES | {"scf.if", "scf.index_switch", "scf.condition"}
"""Their first operand decides where control goes."""
SEGMENTS = "operandSegmentSizes"
DYNAMIC_GEP_INDEX = -(2**31)
DYNAMIC_BOUND = -(2**63)
INTEGER_PREDICATES = ("eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge")
_SYMBOL = re.compile(r'@(?:"[^"]*"|[\w$.]+)')
ARITH_TO_LLVM = {
    "addi": "add",
    "subi": "sub",
    "muli": "mul",
    "andi": "and",
    "ori": "or",
    "xori": "xor",
    "shli": "shl",
    "shrui": "lshr",
    "shrsi": "ashr",
    "divsi": "sdiv",
    "divui": "udiv",
    "remsi": "srem",
    "remui": "urem",
    "maxsi": "intr.smax",
    "minsi": "intr.smin",
    "maxui": "intr.umax",
    "minui": "intr.umin",
    "addf": "fadd",
    "subf": "fsub",
    "mulf": "fmul",
    "divf": "fdiv",
    "negf": "fneg",
    "extsi": "sext",
    "extui": "zext",
    "trunci": "trunc",
    "extf": "fpext",
    "truncf": "fptrunc",
    **{name: name for name in ("sitofp", "uitofp", "fptosi", "fptoui", "bitcast", "select")},
    "cmpi": "icmp",
    "cmpf": "fcmp",
    "constant": "mlir.constant",
}


def split(values: Sequence[Value], sizes: Sequence[int]) -> list[list[Value]]:
    return [list(values[a:b]) for a, b in pairwise(accumulate(sizes, initial=0))]


def operand_groups(op: Op) -> list[list[Value]]:
    return split(op.operands, attributes.integers(op.get(SEGMENTS)))


def set_operand_groups(op: Op, groups: Sequence[Sequence[Value]]) -> None:
    op.operands = [value for group in groups for value in group]
    op.set(SEGMENTS, attributes.array(map(len, groups)))


def successor_operands(branch: Op) -> list[list[Value]]:
    """For each successor of one of BRANCHES, the values that its arguments get."""
    if branch.name in JUMPS:
        return [list(branch.operands)]
    _, first, rest = operand_groups(branch)
    if branch.name in CONDITIONAL_BRANCHES:
        return [first, rest]
    return [first, *split(rest, attributes.integers(branch.get("case_operand_segments")))]


def set_successor_operands(branch: Op, passed: Sequence[Sequence[Value]]) -> None:
    if branch.name in JUMPS:
        branch.operands = list(passed[0])
        return
    rest = [value for group in passed[1:] for value in group]
    set_operand_groups(branch, [branch.operands[:1], passed[0], rest])
    if branch.name in SWITCHES:
        branch.set("case_operand_segments", attributes.array(map(len, passed[1:])))


def constant_integer(value: Value) -> int | None:
    op = value.definer
    if op is None or op.name not in CONSTANTS:
        return None
    try:
        return attributes.integer(op.get("value"))
    except ValueError:
        return None


def symbol_name(op: Op) -> str:
    return attributes.symbol(op.get("sym_name"))


def callee_name(call: Op) -> str:
    """Empty for an indirect call."""
    return attributes.symbol(call.get("callee"))


def symbols_named_by(op: Op) -> set[str]:
    """Those that any of its attributes refers to."""
    texts = (text for text in (*op.properties.values(), *op.attributes.values()) if "@" in text)
    return {attributes.symbol(name) for text in texts for name in _SYMBOL.findall(text)}


def is_declaration(function: Op) -> bool:
    return not function.regions or not function.regions[0].blocks


def is_public(function: Op) -> bool:
    hidden = ("#llvm.linkage<internal>", "#llvm.linkage<private>")
    visibility = function.get("sym_visibility", '"public"')
    return visibility == '"public"' and function.get("linkage") not in hidden


def signature(function: Op) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The argument and result types of one of FUNCTIONS."""
    return _signature(function.get("function_type"))


@lru_cache(maxsize=1 << 12)
def _signature(text: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    if not text.startswith("!llvm.func<"):
        inputs, results, _ = read_function_type(text, 0)
        return tuple(inputs), tuple(results)
    body = text[len("!llvm.func<") : -1]
    start = bracketed(body, body.index("<"))[1] if "<" in body.partition(" (")[0] else 0
    start = body.index("(", start)
    result = body[:start].strip()
    arguments = tuple(parse_type(item).text for item in bracketed(body, start)[0])
    return arguments, () if result == "void" else (parse_type(result).text,)


def function_type(name: str, inputs: Sequence[str], results: Sequence[str]) -> str:
    """The `function_type` attribute for the function op called `name`."""
    if name != "llvm.func":
        return print_function_type(list(inputs), list(results))
    result = nested(results[0]) if results else "void"
    return f"!llvm.func<{result} ({', '.join(map(nested, inputs))})>"


def byval_types(function: Op) -> dict[int, str]:
    """For each argument that is passed by value, the type that is copied."""
    arguments = enumerate(attributes.dictionaries(function.get("arg_attrs")))
    return {index: entry["llvm.byval"] for index, entry in arguments if "llvm.byval" in entry}


def allocated_type(alloca: Op) -> Type:
    return parse_type(alloca.get("elem_type") or alloca.result.type)


def has_host_layout(module: Op) -> bool:
    """Whether its data layout aligns i64 to 8 bytes. MLIR's default is 4."""
    return "i64 = dense<64>" in module.get("dlti.dl_spec")


def forall_bounds(forall: Op) -> list[list[int | Value]]:
    """The lower bounds, upper bounds and steps of an `scf.forall`."""
    bounds = []
    names = ("staticLowerBound", "staticUpperBound", "staticStep")
    for name, group in zip(names, operand_groups(forall), strict=False):
        dynamic = iter(group)
        static = attributes.integers(forall.get(name))
        bounds.append([next(dynamic) if bound == DYNAMIC_BOUND else bound for bound in static])
    return bounds


def enclosing_function(op: Op) -> Op | None:
    return next((outer for outer in op.ancestors() if outer.name in FUNCTIONS), None)


def describe(place: Op | Block) -> str:
    """Where an op or a block stands, as a person would look for it in the printed IR."""
    if isinstance(place, Block):
        region = place.parent
        if region is None or region.parent is None:
            return "a detached block"
        around = describe(region.parent)
        return f"^bb{region.blocks.index(place)} of {around}" if region.blocks[1:] else around
    if place.has("sym_name"):
        return f"@{symbol_name(place)}"
    return f"'{place.name}'" + (f" in {describe(place.parent)}" if place.parent else "")
