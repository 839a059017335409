"""The arith, index and ub dialects."""

from __future__ import annotations

from scopecheck.interpreter import elementwise as each
from scopecheck.interpreter.machine import Env, Machine, Semantics, Step, computes
from scopecheck.interpreter.values import filled, undefined
from scopecheck.ir import Op
from scopecheck.ir.types import parse_type
from scopecheck.runs import Poison

# The operation by LLVM's name, and what arith and index call it.
_INTEGER_OPERATIONS = {
    "add": ("addi", "add"),
    "sub": ("subi", "sub"),
    "mul": ("muli", "mul"),
    "and": ("andi", "and"),
    "or": ("ori", "or"),
    "xor": ("xori", "xor"),
    "shl": ("shli", "shl"),
    "lshr": ("shrui", "shru"),
    "ashr": ("shrsi", "shrs"),
    "udiv": ("divui", "divu"),
    "sdiv": ("divsi", "divs"),
    "urem": ("remui", "remu"),
    "srem": ("remsi", "rems"),
    "uceildiv": ("ceildivui", "ceildivu"),
    "sceildiv": ("ceildivsi", "ceildivs"),
    "sfloordiv": ("floordivsi", "floordivs"),
    "smax": ("maxsi", "maxs"),
    "smin": ("minsi", "mins"),
    "umax": ("maxui", "maxu"),
    "umin": ("minui", "minu"),
}
_FLOAT_OPERATIONS = {"addf": "fadd", "subf": "fsub", "mulf": "fmul", "divf": "fdiv", "remf": "frem"}
_FLOAT_OPERATIONS |= {"maximumf": "maximum", "minimumf": "minimum"}
SHARED_WITH_LLVM: Semantics = {
    "negf": each.negate,
    "cmpi": each.compare_integers,
    "cmpf": each.compare_floats,
    "select": each.select,
    "extsi": each.resize(signed=True),
    **dict.fromkeys(("extui", "trunci"), each.resize(signed=False)),
    "sitofp": each.integer_to_float(signed=True),
    "uitofp": each.integer_to_float(signed=False),
    "fptosi": each.float_to_integer(signed=True),
    "fptoui": each.float_to_integer(signed=False),
    **dict.fromkeys(("extf", "truncf"), each.resize_float),
    "bitcast": each.bitcast,
}


def poison(machine: Machine, op: Op) -> Step:
    value = filled(parse_type(op.result.type), lambda _: Poison(op.name))
    return computes(op, lambda: value)


def unreachable(machine: Machine, op: Op) -> Step:
    def step(env: Env) -> None:
        raise undefined("control reaches an unreachable point")

    return step


SEMANTICS: Semantics = {
    **{f"arith.{names[0]}": each.integer_binary(op) for op, names in _INTEGER_OPERATIONS.items()},
    **{f"index.{names[1]}": each.integer_binary(op) for op, names in _INTEGER_OPERATIONS.items()},
    **{f"arith.{name}": each.float_binary(op) for name, op in _FLOAT_OPERATIONS.items()},
    **{f"arith.{name}": prepare for name, prepare in SHARED_WITH_LLVM.items()},
    "index.cmp": each.compare_integers,
    **dict.fromkeys(("arith.index_cast", "index.casts"), each.resize(signed=True)),
    **dict.fromkeys(("arith.index_castui", "index.castu"), each.resize(signed=False)),
    "arith.addui_extended": each.extended("add", signed=False),
    "arith.mului_extended": each.extended("mul", signed=False),
    "arith.mulsi_extended": each.extended("mul", signed=True),
    "index.bool.constant": lambda machine, op: computes(op, lambda: int(op.get("value") == "true")),
    "ub.poison": poison,
    "ub.unreachable": unreachable,
}
