"""The scalar operations that arith, index and llvm share, lifted to poison, undef and vectors."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from itertools import product
from typing import Any

from scopecheck.engine.closures import computes
from scopecheck.engine.machine import Env, Machine, Meaning, Step
from scopecheck.engine.memory.allocations import NULL, Pointer
from scopecheck.engine.reading import integer_in, scalar_of
from scopecheck.engine.runs import Address, Fact, Near, Poison, Undef
from scopecheck.engine.stops import undefined, unsupported
from scopecheck.engine.values import floats, integers
from scopecheck.engine.values.arrays import Tensor, flat
from scopecheck.engine.values.bits import filled, from_bits, is_negative, to_bits, with_sign
from scopecheck.engine.values.fastmath import under_flags
from scopecheck.ir import Op, attributes
from scopecheck.ir.floats import round_float
from scopecheck.ir.types import DYNAMIC, Sort, Type, parse_type
from scopecheck.symptoms import Key

_FLAG_ATTRIBUTES = {"isExact": "exact", "isDisjoint": "disjoint", "nonNeg": "nneg"}
_ADDRESSES = 1 << 64
_NO_FLAGS: frozenset[str] = frozenset()
_INEXACT_OR_PLAIN = frozenset({Near, float, int})


def _flags(op: Op) -> frozenset[str]:
    if not op.properties:
        return _NO_FLAGS
    return _parsed_flags(op.get("overflowFlags"), *filter(op.is_set, _FLAG_ATTRIBUTES))


@lru_cache(maxsize=256)
def _parsed_flags(text: str, *names: str) -> frozenset[str]:
    found = [_FLAG_ATTRIBUTES[name] for name in names]
    if text[:1].isdigit():
        return frozenset(found + [f for bit, f in ((1, "nsw"), (2, "nuw")) if int(text[0]) & bit])
    return frozenset(found + [flag for flag in ("nsw", "nuw") if flag in text])


def _parts(value: Any) -> tuple[Any, int]:
    return (value.sample, value.mask) if isinstance(value, Undef) else (value, 0)


def lift(function: Callable[..., Any], *operands: Any) -> Any:
    """Apply `function`, which takes defined scalars, to vectors, poison and undef as well."""
    if type(operands[0]) is tuple:
        return tuple(lift(function, *lanes) for lanes in zip(*operands, strict=True))
    for operand in operands:
        if isinstance(operand, Poison):
            return operand
    result = function(*[_parts(operand)[0] for operand in operands])
    certain = not any(isinstance(operand, Undef) for operand in operands)
    if certain or isinstance(result, Poison):
        return result
    return _bounded(function, operands, result) or Undef(_parts(result)[0])


def _bounded(function: Callable[..., Any], operands: Sequence[Any], result: Any) -> Near | None:
    """Return a float result with its error, from the function's values at its operands' limits.

    That holds for a function that is monotonic there, as rounding is. One whose result lies
    outside those values has a peak or a pole, and gets no bound.
    """
    if not _INEXACT_OR_PLAIN.issuperset(map(type, operands)):
        return None
    ends = [_ends(one) if type(one) is Near else (one,) for one in operands]
    corners = [function(*corner) for corner in product(*ends)]
    if not {float, Near}.issuperset(map(type, (result, *corners))):
        return None
    sample = _parts(result)[0]
    limits = [end for one in corners for end in (_ends(one) if type(one) is Near else (one,))]
    low, high = min(limits), max(limits)
    if not (low <= sample <= high and math.isfinite(sum(limits))):
        return None
    return Near(sample, error=max(sample - low, high - sample))


def _ends(near: Near) -> tuple[float, float]:
    return (near.sample - near.error) or -0.0, near.sample + near.error + 0.0


def _binary(op: Op, plain: type, fast: Callable[[Any, Any], Any], slow: Callable[..., Any]) -> Step:
    (left, right), result = op.operands, op.results[0]

    def step(env: Env) -> None:
        a, b = env[left], env[right]
        env[result] = fast(a, b) if type(a) is plain is type(b) else slow(fast, a, b)

    return step


def integer_binary(name: str) -> Meaning:
    def slow(machine: Machine, op: Op, function: integers.Binary, a: Any, b: Any) -> Any:
        if type(a) is tuple:
            return tuple(slow(machine, op, function, *lanes) for lanes in zip(a, b, strict=True))
        if name in integers.DIVISIONS:
            if isinstance(b, Poison):
                raise undefined(Key.DIVISION_BY_POISON)
            # A dividend that is not known may be the one that overflows.
            is_open = isinstance(a, Poison | Undef)
            function(
                1 << (scalar_of(op.result).width - 1) if is_open else 0,
                machine.decide(b),
            )
        result = lift(function, a, b)
        if isinstance(result, Undef):
            if _flags(op) or name in integers.SHIFTS:
                machine.facts.add(Fact.UNDEF_MAY_BE_POISON)
            scalar = scalar_of(op.result)
            mask = integers.undefined_bits(name, scalar.width, *_parts(a), *_parts(b))
            return from_bits(Undef(result.sample, mask), scalar)
        return result

    def prepare(machine: Machine, op: Op) -> Step:
        (left, right), (result,) = op.operands, op.results
        fast = integers.binary(name, scalar_of(result).width, _flags(op), op.name)

        def step(env: Env) -> None:
            a, b = env[left], env[right]
            env[result] = fast(a, b) if type(a) is int is type(b) else slow(machine, op, fast, a, b)

        return step

    return prepare


def float_binary(name: str) -> Meaning:
    def prepare(machine: Machine, op: Op) -> Step:
        type = scalar_of(op.result)
        rounds_to = type if name.startswith("f") else None
        function = under_flags(machine, op, floats.binary(name, type), rounds_to)
        return _binary(op, float, function, lift)

    return prepare


def negate(machine: Machine, op: Op) -> Step:
    type = scalar_of(op.result)
    flip = under_flags(machine, op, lambda real: with_sign(real, not is_negative(real, type), type))
    return computes(op, partial(lift, flip))


def compare_integers(machine: Machine, op: Op) -> Step:
    return comparison(op, integer_in(op, "predicate"))


def comparison(op: Op, predicate: int) -> Step:
    scalar = scalar_of(op.operands[0])
    compare = integers.comparison(predicate, scalar.width)

    def compare_open(_: object, a: Any, b: Any) -> Any:
        is_fixed = predicate < 2 and all(type(v) is Address or v == 0 for v in (a, b))
        return compare(_parts(a)[0], _parts(b)[0]) if is_fixed else lift(compare, a, b)

    if scalar.sort is not Sort.POINTER:
        return _binary(op, int, compare, compare_open)

    def compare_pointers(a: Any, b: Any) -> Any:
        if not (isinstance(a, Pointer) and isinstance(b, Pointer)):
            return Undef(0)
        is_equality, is_signed = predicate < 2, 2 <= predicate < 6
        if a.allocation is not b.allocation:
            return predicate if is_equality and _are_apart(a, b) else Undef(predicate & 1)
        result = compare(a.offset % _ADDRESSES, b.offset % _ADDRESSES)
        is_fixed = a.allocation is None or is_equality
        return (
            result
            if is_fixed or (_is_within(a, 0) and _is_within(b, 0) and not is_signed)
            else Undef(result)
        )

    return computes(op, lambda a, b: lift(compare_pointers, a, b))


def _is_within(pointer: Pointer, size: int) -> bool:
    return pointer.allocation is not None and 0 <= pointer.offset <= pointer.allocation.size - size


def _are_apart(a: Pointer, b: Pointer) -> bool:
    """Whether pointers into different allocations are unequal wherever the allocations lie.

    An allocation may start where another ends, or where a freed one was.
    """
    if NULL in (a, b):
        return _is_within(a, 0) or _is_within(b, 0)
    blocks = [p.allocation for p in (a, b) if p.allocation and _is_within(p, 1)]
    return len(blocks) == 2 and not any(m.dead or m.lifetime or m.locked for m in blocks)


def compare_floats(machine: Machine, op: Op) -> Step:
    compare = under_flags(machine, op, floats.comparison(integer_in(op, "predicate")))
    return _binary(op, float, compare, _compare_inexact)


def _compare_inexact(compare: Callable[[float, float], int], a: Any, b: Any) -> Any:
    """Compare floats that may be inexact. The result is undef if their error ranges overlap."""
    if {type(a), type(b)} <= {Near, float}:
        (x, _), (y, _) = _parts(a), _parts(b)
        if not abs(x - y) <= sum(v.error for v in (a, b) if isinstance(v, Near)):
            return compare(x, y)
    return lift(compare, a, b)


def _choose(condition: Any, a: Any, b: Any) -> Any:
    if type(condition) is int:
        return a if condition else b
    if type(condition) is tuple:
        return tuple(map(_choose, condition, a, b))
    if isinstance(condition, Undef) and any(
        type(v) is tuple and v and type(v[0]) is Pointer for v in (a, b)
    ):
        raise unsupported("a choice between memrefs by an undefined value")
    if type(a) is tuple is type(b):
        return tuple(_choose(condition, *lanes) for lanes in zip(a, b, strict=True))
    if isinstance(condition, Poison):
        return condition
    chosen = a if condition.sample else b
    if isinstance(chosen, Poison) or (a == b and type(a) is not float):
        return chosen
    if isinstance(chosen, Tensor):
        raise unsupported("a choice between tensors by an undefined value")
    return Undef(_parts(chosen)[0])


def _noting_undef(machine: Machine, function: Callable[..., Any]) -> Callable[..., Any]:
    """Wrap an operation that can give poison, so the run records if its operand was undef."""

    def noting(first: Any, *rest: Any) -> Any:
        if type(first) is not int and any(isinstance(lane, Undef) for lane in flat(first)):
            machine.facts.add(Fact.UNDEF_MAY_BE_POISON)
        return function(first, *rest)

    return noting


def select(machine: Machine, op: Op) -> Step:
    choose = _noting_undef(machine, _choose)
    if op.get("fastmathFlags", "<none>").endswith("<none>"):
        return computes(op, choose)
    if scalar_of(op.result).sort is not Sort.FLOAT:
        return computes(op, choose)
    checked = under_flags(machine, op, lambda chosen: chosen)
    return computes(op, lambda *operands: lift(checked, choose(*operands)))


def _types(op: Op) -> tuple[Type, Type]:
    return scalar_of(op.operands[0]), scalar_of(op.result)


def resize(*, signed: bool) -> Meaning:
    """Return the meaning of an op that extends or truncates an integer."""

    def prepare(machine: Machine, op: Op) -> Step:
        flags = _flags(op)
        convert = _resizer(*_types(op), signed, flags, op.name)
        return computes(op, _noting_undef(machine, convert) if flags else convert)

    return prepare


@lru_cache(maxsize=1 << 10)
def _resizer(
    source: Type, target: Type, signed: bool, flags: frozenset[str], name: str
) -> Callable[[Any], Any]:
    all_ones, sign = (1 << target.width) - 1, signed << (source.width - 1)

    def convert(value: Any) -> Any:
        if type(value) is int and not flags:
            return ((value ^ sign) - sign) & all_ones
        if type(value) is tuple:
            return tuple(map(convert, value))
        if isinstance(value, Poison):
            return value
        bits, mask = _parts(value)
        number = attributes.signed(bits, source.width)
        if (
            ("nneg" in flags and number < 0)
            or ("nuw" in flags and bits > all_ones)
            or ("nsw" in flags and number != attributes.signed(bits, target.width))
        ):
            return Poison(name)
        mask &= (1 << source.width) - 1
        return from_bits(Undef(number if signed else bits, (mask ^ sign) - sign), target)

    return convert


def integer_to_float(*, signed: bool) -> Meaning:
    def prepare(machine: Machine, op: Op) -> Step:
        source, target = _types(op)

        is_not_negative = "nneg" in _flags(op)

        def convert(bits: int) -> float | Poison:
            if is_not_negative and bits >> (source.width - 1):
                return Poison(f"{op.name} nneg")
            number = attributes.signed(bits, source.width) if signed else bits
            return floats.from_integer(number, target)

        return computes(op, _noting_undef(machine, partial(lift, convert)))

    return prepare


def float_to_integer(*, signed: bool) -> Meaning:
    def prepare(machine: Machine, op: Op) -> Step:
        span = 1 << _types(op)[1].width
        lowest = -span // 2 if signed else 0

        def convert(real: float) -> int | Poison:
            fits = math.isfinite(real) and lowest <= int(real) < lowest + span
            return int(real) % span if fits else Poison(op.name)

        return computes(op, _noting_undef(machine, partial(lift, convert)))

    return prepare


def resize_float(machine: Machine, op: Op) -> Step:
    """Return the closure that runs a float extension or truncation. Fast math may drop a pair."""
    source, target = _types(op)
    rounds_to = target if target.width < source.width else None

    def rounded(real: float) -> float | Undef:
        result = round_float(real, target)
        # Folders, expansions and hardware differ on how a value is cut to a bare exponent.
        return Undef(result) if target.text == "f8E8M0FNU" and result != real else result

    convert = under_flags(machine, op, rounded, rounds_to)
    return computes(op, partial(lift, convert))


def bitcast(machine: Machine, op: Op) -> Step:
    source, target = _types(op)
    to_vector = parse_type(op.result.type).sort in (Sort.VECTOR, Sort.TENSOR)
    order = -1 if machine.data_layout.is_big_endian else 1

    def convert(value: Any) -> Any:
        if source.sort is Sort.POINTER:
            return value
        if type(value) is tuple and value and type(value[0]) is tuple:
            return tuple(map(convert, value))
        lanes = [to_bits(lane, source) for lane in (value if type(value) is tuple else (value,))]
        results, lanes = [], lanes[::order]
        for low in range(0, len(lanes) * source.width, target.width):
            first, skipped = divmod(low, source.width)
            covered = lanes[first : (low + target.width - 1) // source.width + 1]
            poison = next((lane for lane in covered if isinstance(lane, Poison)), None)
            bits = mask = 0
            for lane in [] if poison else reversed(covered):
                bits = bits << source.width | _parts(lane)[0]
                mask = mask << source.width | _parts(lane)[1] & (1 << source.width) - 1
            results.append(poison or from_bits(Undef(bits >> skipped, mask >> skipped), target))
        return tuple(results[::order]) if to_vector else results[0]

    return computes(op, convert)


def extended(exactly: Callable[[int, int], int], *, signed: bool) -> Meaning:
    """Return the implementation of an op that also gives its carry, borrow or high half."""

    def prepare(machine: Machine, op: Op) -> Step:
        width = scalar_of(op.operands[0]).width
        high_width = scalar_of(op.results[1]).width if op.results[1:] else 1

        def half(shift: int, bits: int) -> Callable[[int, int], int]:
            def apply(a: int, b: int) -> int:
                if signed:
                    a, b = attributes.signed(a, width), attributes.signed(b, width)
                return exactly(a, b) >> shift & (1 << bits) - 1

            return apply

        def step(env: Env) -> None:
            a, b = (env[operand] for operand in op.operands)
            low, high = lift(half(0, width), a, b), lift(half(width, high_width), a, b)
            env.update(
                zip(op.results, (low, high) if op.results[1:] else [(low, high)], strict=True)
            )

        return step

    return prepare


def poison(machine: Machine, op: Op) -> Step:
    type, lane = parse_type(op.result.type), Poison(op.name)
    value = filled(type, lambda _: lane)
    if type.sort is Sort.TENSOR and DYNAMIC not in type.shape:
        value = Tensor.of(type.shape, lambda _: lane)
    return computes(op, lambda: value)
