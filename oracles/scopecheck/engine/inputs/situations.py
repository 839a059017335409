"""The special situations that a function may be called in, beyond ordinary argument values.

These are odd sizes, arguments that overlap, a second call, a call from a whole team, and declared
functions that use memory. A program gets only those that can make a difference to it.
"""

from __future__ import annotations

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, islice

from scopecheck.engine.inputs.arguments import Argument, Buffer, argument_for, filled_with
from scopecheck.engine.inputs.call import Call
from scopecheck.engine.inputs.stubs import Reach
from scopecheck.ir import Module, Op
from scopecheck.ir.layout import Layout, layout_of
from scopecheck.ir.opdef import Group, Use
from scopecheck.ir.symbols import argument_contracts, is_declaration, is_public, signature
from scopecheck.ir.types import DYNAMIC, Sort, parse_type

Arguments = list[Argument | None]
_SIZES = (*((size,) for size in (3, 1, 0, 5)), (1, 3), (0, 2), *[(2, 3)] * 10, (2, 3, 5), (1, 4, 7))
"""The pools that dynamic sizes are drawn from, one for each call. Sizes must often agree."""
_MOST_PAIRS = 10
_MOST_EARLIER = 8
_MOST_BYTES = 1 << 18
"""The size of a call's buffers from which they overlap in only a few ways, as each is a copy."""
_POINTER_SHIFT = 8


def _arguments(
    types: Sequence[str],
    number: int,
    indices: Sequence[int],
    shapes: Sequence[tuple[int, ...] | None] = (),
) -> Arguments:
    rng, shapes = random.Random(number), shapes or [None] * len(types)
    plain = (argument_for(types[at], at, number, shape) for at, shape in enumerate(shapes))
    chosen = (rng.choice(indices) if indices and type == "index" else None for type in types)
    return list(map(filled_with, chosen, plain, types))


def usual_lists(types: Sequence[str]) -> list[Arguments]:
    """Return the argument lists that situations start from, with indices that tend to be valid."""
    return [_arguments(types, 0, ()), _arguments(types, 9, (0, 1)), _arguments(types, 2, (1, 2, 4))]


def other_sizes(types: Sequence[str]) -> Iterator[Arguments]:
    """Yield argument lists whose dynamic sizes are odd, one or zero, and differ from each other."""
    stated = [parse_type(type).shape for type in types]
    for variant, pool in enumerate(_SIZES if any(DYNAMIC in shape for shape in stated) else ()):
        rng = random.Random(variant)
        # In every other list, arguments of one type have one shape, as elementwise ops need.
        keys = stated if variant % 2 else range(len(types))
        drawn = {
            key: tuple(rng.choice(pool) if size == DYNAMIC else size for size in shape)
            for key, shape in zip(keys, stated, strict=True)
        }
        yield _arguments(types, 3 * (variant % 10), (0, 1), [drawn[key] or None for key in keys])


class Situations:
    """The special situations that can make a difference to one module."""

    def __init__(self, module: Module) -> None:
        ops = module.op.walk()
        functions = [op for op in ops if op.opdef.is_function]
        variables = [op for op in ops if op.opdef.global_memory and not op.is_set("constant")]
        self._has_state = bool(variables)
        self._has_orphans = any(
            op.opdef.binds_to_team and all(o.opdef.starts is not Group.TEAM for o in op.ancestors())
            for op in ops
        )
        # No run checks what a program promises about its accesses, so none may put that in doubt.
        self._promises = any(map(_promises_accesses, ops))
        bodies = [op for op in functions if not is_declaration(op)]
        contracts = [one for op in bodies for one in argument_contracts(op).values()]
        self._reaches: list[Reach] = []
        handed = (type for op in functions if is_declaration(op) for type in signature(op)[0])
        is_exposed = len(bodies) < len(functions) and any(map(is_public, variables))
        if is_exposed or any(parse_type(t).sort in (Sort.POINTER, Sort.MEMREF) for t in handed):
            if not any(one.copied_type for one in contracts):
                self._reaches.append(Reach.READS)
            if not (contracts or self._promises):
                self._reaches += [Reach.OVERWRITES, Reach.UPDATES]

    def around(
        self, function: Op, bases: Sequence[Call], earlier: Iterable[Call]
    ) -> Iterator[Call]:
        """Yield each situation for each of `bases`. `earlier` has the calls that may come first."""
        firsts = list(islice(earlier, _MOST_EARLIER)) if self._has_state else []
        for call in dict.fromkeys(replace(base, number=0) for base in bases):
            yield from (replace(call, reach=reach) for reach in self._reaches)
            yield from (replace(call, earlier=first) for first in firsts)
            if self._has_orphans:
                yield replace(call, in_team=True)
        for call in () if self._promises else bases:
            size = sum(len(one.contents) for one in call.arguments if isinstance(one, Buffer))
            is_large = size > _MOST_BYTES
            for group in _groups(function, call)[: 1 if is_large else None]:
                for shift, order in ((0, group), (1, group), (1, group[::-1])):
                    yield _overlapping(call, order, shift)
            if is_large:
                break


def _promises_accesses(op: Op) -> bool:
    known = op.opdef.attributes or {}
    names = (name for name in op.properties if known.get(name) is Use.PROMISE)
    return any(word in name for name in names for word in ("alias", "tbaa", "memory", "access"))


def _groups(function: Op, call: Call) -> list[Sequence[int]]:
    """Return the sets of buffer arguments that may share memory: all of one kind, and pairs."""
    contracts, kinds = argument_contracts(function), dict[object, list[int]]()
    for at, argument in enumerate(call.arguments):
        one, type = contracts.get(at), parse_type(call.types[at])
        is_apart = one and (one.is_unaliased or one.is_read_only or one.copied_type)
        if isinstance(argument, Buffer) and not is_apart:
            kinds.setdefault((type.members, type.space), []).append(at)
    wholes = [group for group in kinds.values() if len(group) > 2]
    pairs = (pair for group in kinds.values() for pair in combinations(group, 2))
    return [*wholes, *islice(pairs, _MOST_PAIRS)]


def _overlapping(call: Call, positions: Sequence[int], shift: int) -> Call:
    """Return the call with each of these arguments `shift` elements after the one before it."""
    buffers = {at: one for at in positions if isinstance(one := call.arguments[at], Buffer)}
    first, type = positions[0], parse_type(call.types[positions[0]])
    size = _POINTER_SHIFT
    if type.members:
        size = (layout_of(type.element) or Layout(1, 1)).stride
    starts = {at: index * shift * size for index, at in enumerate(positions)}
    memory = b"".join(one.contents for one in buffers.values())
    memory = memory.ljust(max(starts[at] + len(one.contents) for at, one in buffers.items()), b"\1")
    arguments = list(call.arguments)
    for at, one in buffers.items():
        contents = memory[starts[at] :][: len(one.contents)]
        arguments[at] = replace(one, contents=contents, within=(first, starts[at]))
    end = max(starts[at] + len(one.contents) for at, one in buffers.items())
    alignment = max(one.alignment for one in buffers.values())
    arguments[first] = replace(buffers[first], contents=memory[:end], alignment=alignment)
    return replace(call, arguments=tuple(arguments))
