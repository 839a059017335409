"""Integer arithmetic on values that are fully defined, by the names that LLVM gives it."""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import cache

from scopecheck.engine.runs import Poison
from scopecheck.engine.stops import undefined
from scopecheck.symptoms import Key

Binary = Callable[[int, int], int | Poison]
_Exact = Callable[[int, int], int]


def _toward_zero(a: int, b: int) -> int:
    return a // b if (a < 0) == (b < 0) else -(-a // b)


def _ceiling(a: int, b: int) -> int:
    return -(-a // b)


def _remainder(a: int, b: int) -> int:
    return a - b * _toward_zero(a, b)


_UNSIGNED: dict[str, _Exact] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "shl": operator.lshift,
    "lshr": operator.rshift,
    "umax": max,
    "umin": min,
    "udiv": operator.floordiv,
    "urem": operator.mod,
    "uceildiv": _ceiling,
}
_SIGNED: dict[str, _Exact] = {
    "ashr": operator.rshift,
    "smax": max,
    "smin": min,
    "sdiv": _toward_zero,
    "srem": _remainder,
    "sceildiv": _ceiling,
    "sfloordiv": operator.floordiv,
}
OPERATIONS = frozenset({*_UNSIGNED, *_SIGNED})
DIVISIONS = frozenset(name for name in OPERATIONS if "div" in name or "rem" in name)
SHIFTS = frozenset({"shl", "lshr", "ashr"})


@cache
def binary(name: str, width: int, flags: frozenset[str], origin: str) -> Binary:
    mask, half = (1 << width) - 1, 1 << (width - 1)
    is_signed = name in _SIGNED
    exact = _SIGNED[name] if is_signed else _UNSIGNED[name]
    if not (is_signed or flags or name in DIVISIONS or name in SHIFTS):
        return lambda a, b: exact(a, b) & mask
    poison = Poison(origin + "".join(f" {flag}" for flag in sorted(flags)))

    def apply(a: int, b: int) -> int | Poison:
        signed_a, signed_b = (a ^ half) - half, b if name in SHIFTS else (b ^ half) - half
        if name in SHIFTS and b >= width:
            return poison
        if name in DIVISIONS and b == 0:
            raise undefined(Key.DIVISION_BY_ZERO)
        if name in DIVISIONS and is_signed and (signed_a, signed_b) == (-half, -1):
            raise undefined(Key.DIVISION_OVERFLOW)
        result = exact(signed_a, signed_b) if is_signed else exact(a, b)
        if flags:
            divisor = 1 << b if name in SHIFTS else signed_b if is_signed else b
            if (
                ("nuw" in flags and not 0 <= result <= mask)
                or ("nsw" in flags and not -half <= exact(signed_a, signed_b) < half)
                or ("exact" in flags and (signed_a if is_signed else a) % divisor)
                or ("disjoint" in flags and a & b)
            ):
                return poison
        return result & mask

    return apply


def undefined_bits(name: str, width: int, a: int, a_mask: int, b: int, b_mask: int) -> int:
    """Return the mask of a binary op's undefined result bits, given its operands and their masks.

    The mask is exact for bitwise ops and logical shifts. For other ops all bits are undefined.
    """
    if name == "and":
        return (a_mask | b_mask) & (a | a_mask) & (b | b_mask)
    if name == "or":
        return (a_mask | b_mask) & (~a | a_mask) & (~b | b_mask)
    if name == "xor":
        return a_mask | b_mask
    if name in ("shl", "lshr") and not b_mask and b < width:
        return _UNSIGNED[name](a_mask & ((1 << width) - 1), b)
    return -1


INTEGER_PREDICATES = ("eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge")
_RELATIONS = (operator.lt, operator.le, operator.gt, operator.ge)


@cache
def comparison(predicate: int, width: int) -> Binary:
    """Return the function for an integer comparison, by its predicate number in arith or llvm."""
    if predicate < 2:
        return lambda a, b: int((a != b) == predicate)
    relation = _RELATIONS[(predicate - 2) % 4]
    bias = 1 << (width - 1) if predicate < 6 else 0
    return lambda a, b: int(relation(a ^ bias, b ^ bias))
