"""OpenMP privatizers and reduction declarations, with random code among their required ops."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from scopecheck.dialects.llvm.memory import DYNAMIC_GEP_INDEX
from scopecheck.dialects.llvm.types import POINTER
from scopecheck.ir import Block, Op, Region, Value, attributes
from scopecheck.ir.operands import set_successor_operands
from scopecheck.ir.types import parse_type
from scopefuzz.generate.control import guards
from scopefuzz.generate.core import ops, symbols, values
from scopefuzz.generate.core.builder import Builder, Function, Place
from scopefuzz.generate.core.scope import READ_ONLY, Accumulator, Scope, Slot
from scopefuzz.generate.memory import allocas, slots

DESCRIPTOR = "!llvm.struct<(ptr, i64)>"
"""The type of an allocatable's descriptor, after Flang's: a data pointer or null, and a count."""
_REGION_BUDGET = 8
_ATOMIC_UPDATES = {"addi": 1, "andi": 3, "ori": 5, "xori": 6, "maxsi": 7, "minui": 10}


@contextmanager
def _region(g: Builder, types: Sequence[str]) -> Iterator[Region]:
    """Build a region of a privatizer or reduction during the `with` body.

    The region sees no outer values, and runs once for each thread.
    """
    outer = (g.block, g.scope, g.place, g.function, g.budget)
    region = Region([Block(types)])
    g.block, g.scope, g.budget = region.entry, Scope(), _REGION_BUDGET
    g.place = Place(
        depth=2,
        repeats=4,
        level=1,
        can_return=False,
        can_stop=False,
        variance=1,
        leaf=True,
        isolated=True,
    )
    g.function = Function("", True, [], [])
    yield region
    g.block, g.scope, g.place, g.function, g.budget = outer


def _filler(g: Builder) -> None:
    if g.may("omp-recipe-code", 0.55):
        if g.choices.chance(0.7):
            allocas.allocation(g)
        if g.may("branches", 0.5):
            guards.when(g, values.condition(g), lambda: g.statements(1, 2))
        g.statements(0, 1)


def _declare(g: Builder, name: str, properties: dict[str, str], regions: Sequence[Region]) -> str:
    symbol = f"{name.rpartition('_')[2].removeprefix('omp.')}{len(g.symbols)}"
    g.symbols[symbol] = Op(
        name, properties={**properties, "sym_name": f'"{symbol}"'}, regions=regions
    )
    return symbol


def _privatizer(g: Builder, type: str, init: Region, copy: Region, dealloc: Region) -> str:
    kind = "firstprivate" if copy.blocks else "private"
    properties = {"data_sharing_type": f"#omp<data_sharing_type{{type = {kind}}}>", "type": type}
    return _declare(g, "omp.private", properties, [init, copy, dealloc])


def privatizer(g: Builder, type: str, *, first: bool, mold_is_written: bool) -> str:
    init, copy, dealloc = Region(), Region(), Region()
    if g.may("omp-init-regions", 0.7):
        with _region(g, [POINTER] * 2) as init:
            mold, private = init.entry.arguments
            if mold_is_written:
                g.scope.add_slot(Slot(mold, type, (), READ_ONLY), written=True)
                allocas.load(g)
            _filler(g)
            g.emit("omp.yield", [private])
    if first:
        with _region(g, [POINTER] * 2) as copy:
            source, target = (
                Slot(pointer, type, (), READ_ONLY) for pointer in copy.entry.arguments
            )
            g.scope.add_slot(source, written=True)
            _filler(g)
            for cell in source.cells:
                slots.write(g, target, cell.path, slots.read(g, source, cell.path, cell.type))
            g.emit("omp.yield", [target.pointer])
    if g.may("omp-dealloc-regions", 0.4):
        with _region(g, [POINTER]) as dealloc:
            _filler(g)
            g.emit("omp.yield")
    return _privatizer(g, type, init, copy, dealloc)


def descriptor_at(pointer: Value) -> Slot:
    return Slot(pointer, DESCRIPTOR, (), READ_ONLY)


def describe(g: Builder, data: Value, count: int) -> Slot:
    descriptor = slots.allocate(g, DESCRIPTOR, in_llvm=True)
    slots.write(g, descriptor, (0,), data)
    slots.write(g, descriptor, (1,), ops.constant(g, "i64", count))
    return descriptor


def heap_storage(g: Builder, element: str, count: Value) -> Value:
    size = ops.binary(g, "muli", count, slots.size_of(element))
    return symbols.call_library(g, "malloc", [size], [POINTER])[0]


def _if_allocated(g: Builder, descriptor: Slot, build: Callable[[Value], object]) -> None:
    data = slots.read(g, descriptor, (0,), POINTER)
    null = g.compute("llvm.mlir.zero", (), POINTER)
    guards.when(g, ops.compare(g, "ne", data, null), lambda: build(data))


def release(g: Builder, descriptor: Slot) -> None:
    _if_allocated(g, descriptor, lambda data: symbols.call_library(g, "free", [data], []))


def allocatable_privatizer(g: Builder, element: str, *, first: bool, on_stack: bool) -> str:
    """Declare a privatizer for an allocatable, and return its name.

    The private copy is allocated only if the original is, and then with as many elements.
    """
    copy, dealloc = Region(), Region()
    with _region(g, [POINTER] * 2) as init:
        mold, private = map(descriptor_at, init.entry.arguments)
        _filler(g)
        count = g.scope.define(slots.read(g, mold, (1,), "i64"))
        slots.write(g, private, (1,), count)
        slots.write(g, private, (0,), g.compute("llvm.mlir.zero", (), POINTER))

        def allocate(_: Value) -> None:
            if on_stack:
                storage = g.compute("llvm.alloca", [count], POINTER, {"elem_type": element})
            else:
                storage = heap_storage(g, element, count)
            slots.write(g, private, (0,), storage)

        _if_allocated(g, mold, allocate)
        g.emit("omp.yield", [private.pointer])
    if first:
        with _region(g, [POINTER] * 2) as copy:
            source, target = map(descriptor_at, copy.entry.arguments)

            def assign(data: Value) -> None:
                size = ops.binary(
                    g, "muli", slots.read(g, source, (1,), "i64"), slots.size_of(element)
                )
                operands = [slots.read(g, target, (0,), POINTER), data, size]
                g.emit("llvm.intr.memcpy", operands, (), {"isVolatile": "false"})

            _if_allocated(g, source, assign)
            g.emit("omp.yield", [target.pointer])
    if not on_stack:
        with _region(g, [POINTER]) as dealloc:
            _filler(g)
            release(g, descriptor_at(dealloc.entry.arguments[0]))
            g.emit("omp.yield")
    return _privatizer(g, DESCRIPTOR, init, copy, dealloc)


def _neutral(g: Builder, accumulator: Accumulator) -> Value:
    lowest = 1 << (parse_type(accumulator.slot.type).width - 1)
    number = {"andi": -1, "minui": -1, "maxsi": lowest}.get(accumulator.operation, 0)
    return ops.constant(g, accumulator.slot.type, number)


def _declare_reduction(g: Builder, type: str, **regions: Region) -> str:
    order = ("alloc", "init", "combiner", "atomic", "cleanup", "data_ptr_ptr")
    listed = [regions.get(name) or Region() for name in order]
    return _declare(g, "omp.declare_reduction", {"type": type}, listed)


def reduction_by_value(g: Builder, accumulator: Accumulator) -> str:
    type, atomic = accumulator.slot.type, Region()
    with _region(g, [type]) as init:
        _filler(g)
        g.emit("omp.yield", [_neutral(g, accumulator)])
    with _region(g, [type] * 2) as combiner:
        left, right = map(g.scope.define, combiner.entry.arguments)
        _filler(g)
        g.emit("omp.yield", [ops.binary(g, accumulator.operation, left, right)])
    if g.may("omp-atomic", 0.3):
        with _region(g, [POINTER] * 2) as atomic:
            total, part = atomic.entry.arguments
            properties = {
                "bin_op": f"{_ATOMIC_UPDATES[accumulator.operation]} : i64",
                "ordering": "2 : i64",
            }
            g.compute(
                "llvm.atomicrmw", [total, g.compute("llvm.load", [part], type)], type, properties
            )
            g.emit("omp.yield")
    return _declare_reduction(g, type, init=init, combiner=combiner, atomic=atomic)


def reduction_by_reference(g: Builder, accumulator: Accumulator) -> str:
    """Declare a by-reference reduction, and return its name.

    Each thread's partial result is on the heap, or in an alloca of the alloc or init region.
    """
    type, alloc, cleanup = accumulator.slot.type, Region(), Region()
    on_heap = g.choices.chance(0.3)
    if not on_heap and g.may("omp-reduction-alloc", 0.7):
        with _region(g, []) as alloc:
            g.emit("omp.yield", [slots.allocate(g, type, in_llvm=True).pointer])
    with _region(g, [POINTER] * (2 if alloc.blocks else 1)) as init:
        if on_heap:
            storage = heap_storage(g, type, ops.constant(g, "i64", 1))
        else:
            storage = (
                init.entry.arguments[1]
                if alloc.blocks
                else slots.allocate(g, type, in_llvm=True).pointer
            )
        _filler(g)
        g.emit("llvm.store", [_neutral(g, accumulator), storage])
        g.emit("omp.yield", [storage])
    with _region(g, [POINTER] * 2) as combiner:
        left, right = (
            g.compute("llvm.load", [pointer], type) for pointer in combiner.entry.arguments
        )
        _filler(g)
        g.emit(
            "llvm.store",
            [ops.binary(g, accumulator.operation, left, right), combiner.entry.arguments[0]],
        )
        g.emit("omp.yield", combiner.entry.arguments[:1])
    if on_heap:
        with _region(g, [POINTER]) as cleanup:
            symbols.call_library(g, "free", cleanup.entry.arguments, [])
            g.emit("omp.yield")
    return _declare_reduction(
        g, POINTER, alloc=alloc, init=init, combiner=combiner, cleanup=cleanup
    )


def reduction_of_descriptor(g: Builder, accumulator: Accumulator) -> str:
    """Declare a reduction as Flang does for an array, and return its name.

    Each thread gets a descriptor of its own, with data on the heap.
    """
    element = accumulator.slot.type

    def each_element(descriptors: Sequence[Value], build: Callable[[list[Value]], object]) -> None:
        data = [slots.read(g, descriptor_at(one), (0,), POINTER) for one in descriptors]
        count = slots.read(g, descriptor_at(descriptors[0]), (1,), "i64")
        test, body, end = g.new_block(["i64"]), g.new_block(), g.new_block()
        g.emit("llvm.br", [ops.constant(g, "i64", 0)], successors=[test])
        g.block, index = test, test.arguments[0]
        branch = g.emit(
            "llvm.cond_br", [ops.compare(g, "slt", index, count)], successors=[body, end]
        )
        set_successor_operands(branch, [[], []])
        g.block = body
        place = {"elem_type": element, "rawConstantIndices": attributes.array([DYNAMIC_GEP_INDEX])}
        build([g.compute("llvm.getelementptr", [one, index], POINTER, place) for one in data])
        g.emit("llvm.br", [ops.binary(g, "addi", index, 1)], successors=[test])
        g.block = end

    def combine(places: list[Value]) -> None:
        left, right = (g.compute("llvm.load", [place], element) for place in places)
        g.emit("llvm.store", [ops.binary(g, accumulator.operation, left, right), places[0]])

    with _region(g, []) as alloc:
        g.emit("omp.yield", [slots.allocate(g, DESCRIPTOR, in_llvm=True).pointer])
    with _region(g, [POINTER] * 2) as init:
        mold, own = map(descriptor_at, init.entry.arguments)
        count = slots.read(g, mold, (1,), "i64")
        slots.write(g, own, (1,), count)
        slots.write(g, own, (0,), heap_storage(g, element, count))
        each_element(
            [own.pointer], lambda at: g.emit("llvm.store", [_neutral(g, accumulator), *at])
        )
        g.emit("omp.yield", [own.pointer])
    with _region(g, [POINTER] * 2) as combiner:
        each_element(combiner.entry.arguments, combine)
        g.emit("omp.yield", combiner.entry.arguments[:1])
    with _region(g, [POINTER]) as cleanup:
        release(g, descriptor_at(cleanup.entry.arguments[0]))
        g.emit("omp.yield")
    return _declare_reduction(
        g, POINTER, alloc=alloc, init=init, combiner=combiner, cleanup=cleanup
    )
