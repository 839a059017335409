"""The values that a program exchanges with external code, other than scalars in calls.

External code is an unregistered op, or a declared function that takes or returns vectors, tensors
or memrefs. It touches no memory, and its results depend only on its name and the input number.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any
from zlib import crc32

from scopecheck.engine.inputs.arguments import Argument, Buffer, argument_for
from scopecheck.engine.machine import Env, Machine, Step
from scopecheck.engine.memory.allocations import Allocation, Pointer
from scopecheck.engine.memory.memrefs import Elements, View, view_of
from scopecheck.engine.runs import Fact, Scalar, Undef
from scopecheck.engine.stops import Stop, unsupported
from scopecheck.engine.values.arrays import Tensor, points
from scopecheck.ir import Op
from scopecheck.ir.types import Sort, parse_type
from scopecheck.symptoms import Key

RESULT = "@ result "
"""The prefix of the keys under which a run records the contents of returned memrefs.

Such a key may be missing from a run of lowered code, whose types differ.
"""
_MOST_READ = 256


def scalars_in(value: Any) -> Iterator[Scalar]:
    """Yield the scalars within a value, so that results compare alike once packed in a struct."""
    if isinstance(value, Pointer):
        yield Undef(0)
    elif isinstance(value, Tensor):
        yield from value.cells
    elif isinstance(value, tuple | list):
        for part in value:
            yield from scalars_in(part)
    else:
        yield value


def placed(machine: Machine, buffer: Buffer, origin: Op | str) -> tuple[Allocation, Any]:
    """Allocate a buffer argument. Return the allocation, and the pointer or memref to pass."""
    memory = machine.allocation(len(buffer.contents), origin, buffer.contents, buffer.alignment)
    memory.locked = Key.WRITE_TO_CONSTANT if buffer.is_read_only else None
    pointer, rank = Pointer(memory, 0), len(buffer.shape or ())
    offset, *rest = buffer.descriptor_integers()
    memref = View(pointer, pointer, offset, rest[:rank], rest[rank:]).descriptor()
    return memory, pointer if buffer.shape is None else memref


def results_of(machine: Machine, name: str, op: Op) -> list[Any]:
    """Return made-up results for `op`, which stands for the external code called `name`.

    A memref result is fresh memory, which the program may free but need not.
    """
    machine.facts.add(Fact.MADE_UP_VALUES)
    results: list[Argument] = []
    for position, result in enumerate(op.results, crc32(name.encode())):
        if (value := argument_for(result.type, position, machine.input_number)) is None:
            raise unsupported(f"what {name} gives, a {result.type}")
        if isinstance(value, Buffer):
            memory, value = placed(machine, value, op)
            memory.heap = True
        results.append(value)
    return results


def show(machine: Machine, name: str, op: Op, values: Sequence[Any]) -> None:
    """Log the operand values that `op` passes to external code, for comparison between runs.

    Only the sizes of a memref are logged, since a pass may legally move a store past the op.
    """
    shown: list[Scalar] = []
    for operand, value in zip(op.operands, values, strict=True):
        is_memref = parse_type(operand.type).sort is Sort.MEMREF
        shown += view_of(machine, value).sizes if is_memref else scalars_in(value)
    machine.spend(len(shown))
    types = ", ".join(operand.type for operand in op.operands)
    machine.shown.setdefault(f"{name} ({types})", []).append((name, *shown))


def show_results(
    machine: Machine, function: Op, types: Sequence[str], values: Sequence[Any]
) -> None:
    """Log the first elements of each memref that `function` returned, if they can be read."""
    for position, (type, value) in enumerate(zip(types, values, strict=False)):
        if parse_type(type).sort is Sort.MEMREF:
            with suppress(Stop):
                elements, sizes = Elements(machine, function, type), view_of(machine, value).sizes
                first = islice(points([min(size, _MOST_READ) for size in sizes]), _MOST_READ)
                cells = scalars_in([elements.load(value, point) for point in first])
                machine.shown[f"{RESULT}{position} {type}"] = [("the caller", *cells)]


def unregistered(machine: Machine, op: Op) -> Step:
    is_terminator = op.parent is not None and op.parent.ops[-1] is op
    if op.regions or op.successors or is_terminator:
        raise unsupported(f"'{op.name}'")

    def step(env: Env) -> None:
        show(machine, f"'{op.name}'", op, [env[operand] for operand in op.operands])
        env.update(zip(op.results, results_of(machine, f"'{op.name}'", op), strict=True))

    return step
