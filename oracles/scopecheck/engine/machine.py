"""The interpreter's core: the loop that runs blocks, and the state that ops work on.

Each op is turned into a closure once, when its block is first reached, and that closure serves
every later input. Any work that grows with the run, such as comparing an access with those of many
unordered tasks, uses fuel too, so that fuel bounds time.

A meaning gives up by raising `Stop`. Any other exception is a bug of ours, and propagates with a
note that names the op.
"""

from __future__ import annotations

import random
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from math import prod
from typing import Any, TypeVar

from scopecheck.engine import own_errors, wrappers
from scopecheck.engine.inputs.stubs import Declarations, Reach
from scopecheck.engine.memory import spaces
from scopecheck.engine.memory.allocations import (
    ANY_ALIGNMENT,
    OTHER_GARBAGE,
    UNWRITTEN_LLVM,
    Allocation,
    Pointer,
    holds,
    resolve,
)
from scopecheck.engine.reading import has_only_plain_attributes, integer_in, unchecked_attributes
from scopecheck.engine.runs import Ending, Fact, Pace, Poison, Unchecked, Undef, Unset
from scopecheck.engine.stops import Stop, poisoned, undefined, unsupported
from scopecheck.engine.threads.ordering import History, Schedule, Thread
from scopecheck.engine.values.bits import in_full, parse_constant
from scopecheck.ir import Block, Module, Op, Region, Value
from scopecheck.ir.layout import Layout, data_layout, layout_of
from scopecheck.ir.symbols import describe
from scopecheck.ir.types import INDEX_WIDTH, Sort, Type, descriptor_type, parse_type
from scopecheck.symptoms import Key

STACK_BYTES = 8 << 20
"""The stack size of each interpreted thread, which is Linux's default for a process."""

IMPORTED = "scopecheck.imported"
"""The name of the attribute that marks a module as imported from LLVM IR."""
_ADDRESS_SHIFT = 32

T = TypeVar("T")
Env = dict[Any, Any]
"""The environment of a running function: a map from each SSA value to its run-time value."""
Step = Callable[[Env], Any]
"""A closure that runs one op.

That of a terminator returns the next block, or None to leave the region, and the values passed.
"""
Meaning = Callable[["Machine", Op], Step]
"""The type of `OpDef.run`: a function that turns an op into the closure that runs it."""
Library = Mapping[str, Callable[["Machine", Op, list[Any]], Any]]
"""Runtime functions by name. Each takes the machine, the call op and the argument values."""
_Prepared = tuple[Env, list[Step], list[Op], int]
"""A block that is ready to run: its constants, its other ops' closures, those ops, and its cost."""

_INDEX_SIGN = 1 << (INDEX_WIDTH - 1)
_FORK_COST = 12
"""The fuel charged for starting a thread, which takes about as long as this many ops."""
_COMPARISONS_PER_STEP = 8
_LANES_PER_STEP = 2


@lru_cache(maxsize=1 << 12)
def _lanes(type: str) -> int:
    return prod(parse_type(type).shape) if type.startswith("vector") else 0


@lru_cache(maxsize=1 << 12)
def _constant(text: str, type: str) -> Any:
    return parse_constant(text, parse_type(type))


class Machine:
    def __init__(self, module: Module, library: Library) -> None:
        self.module, self.library = module, library
        self.is_imported = module.op.has(IMPORTED)
        self.symbols = module.symbols()
        self.prepared: dict[Block, _Prepared] = {}
        self.data_layout = data_layout(module)
        self.declared: Declarations | None = None
        self.stand_ins: Mapping[str, Meaning] = {}
        """Implementations to use, by op name, for ops that the interpreter does not know."""
        self.input_number, self.reach, self.pace = 0, Reach.NOTHING, Pace.WHOLE
        self.watches_indices = self.is_whole_program = False
        self.orders_by_locks = False
        """Whether all that a thread did before it freed a lock happens before the next holder."""
        self.pure_callees: set[str] = set()
        self.uses_tensors = self.packs_lanes = False
        self.unchecked: set[Unchecked] = set()
        self.reset(0, Schedule())

    def reset(self, fuel: int, schedule: Schedule) -> None:
        self.fuel, self._schedule, self.is_scheduled = fuel, schedule, False
        self.thread = Thread("the main thread")
        self.globals: dict[str, Pointer] = {}
        self._numbered: dict[Allocation | None, int] = {None: 0}
        self.runtime: dict[Any, Any] = {}
        """The OpenMP runtime's state for the whole program, such as which locks are held."""
        self.calls: list[tuple[Any, ...]] = []
        self.call_order: list[tuple[int, object]] = []
        self.phase = self.unjoined = 0
        """How often all threads have met, and how many that the main thread started still run."""
        self.volatile: list[tuple[Any, ...]] = []
        self.shown: dict[str, list[tuple[Any, ...]]] = {}
        self.entered: set[Block] = set()
        self.facts: set[Fact] = set()
        self.faults: dict[Key, str] = {}
        self.orderings: set[tuple[str, Allocation | None]] = set()
        self.heap: set[Allocation] = set()
        self.owners: dict[Allocation, int | str] = {}
        """The memory that the caller has: each buffer's argument position, or a global's name."""
        self.rng = random.Random(schedule.seed) if schedule.seed else None
        self.call_depth = self.longest_loop = self.parallel_depth = self.largest_team = 0
        self.cancelled = 0.0
        """The largest sum of magnitudes that whole terms of a reduction have cancelled."""
        self.skipped = 0
        """The steps that a skimming run has left out, roughly."""
        self.guessed = self.misstates_layout = False
        self.epoch = 0
        self.concurrent = False
        """Whether any two threads are unordered, so that accesses must be recorded."""

    @property
    def schedule(self) -> Schedule:
        """The run's schedule. Reading it marks the run as one that may depend on the schedule."""
        self.is_scheduled = True
        return self._schedule

    def run(
        self, region: Region, env: Env, arguments: Sequence[Any] = (), start: Block | None = None
    ) -> Sequence[Any]:
        """Run a region with these block arguments, and return its last terminator's operands."""
        if not region.blocks:
            raise unsupported("how to run an empty region")
        block: Block | None = start or region.blocks[0]
        prepared, entered = self.prepared, self.entered
        step = None
        try:
            while block is not None:
                constants, steps, _, cost = prepared.get(block) or self._prepare(block)
                self.fuel -= cost
                if self.fuel < 0:
                    raise Stop(Ending.ENDLESS, "out of fuel")
                entered.add(block)
                if constants:
                    env.update(constants)
                if arguments:
                    env.update(zip(block.arguments, arguments))  # noqa: B905
                passed = None
                for step in steps:
                    passed = step(env)
                block, arguments = passed or (None, ())
        except Stop as stop:
            stop.op = stop.op or self._op_of(step)
            raise
        except Exception as error:
            op = self._op_of(step)
            if (
                op
                and isinstance(error, KeyError)
                and own_errors.is_used_too_early(op, *error.args[:1])
            ):
                raise unsupported(
                    f"an operand of '{op.name}' with no definition before it"
                ) from None
            own_errors.add_place(error, "running", op)
            raise
        return arguments

    def symbol(self, name: str) -> Op:
        """Return the op that defines a symbol at the top of the module, or stop the run."""
        if name not in self.symbols:
            raise unsupported(f"the symbol @{name}, which is not at the top of the module")
        self._read_attributes(self.symbols[name])
        return self.symbols[name]

    def _read_attributes(self, op: Op | None) -> None:
        if op and not (self.is_imported or has_only_plain_attributes(op)):
            self.unchecked.update(unchecked_attributes(op))

    def _op_of(self, step: Step | None) -> Op | None:
        blocks = self.prepared.values() if step else ()
        return next((ops[own.index(step)] for _, own, ops, _ in blocks if step in own), None)

    def run_scope(self, region: Region, env: Env, arguments: Sequence[Any] = ()) -> Sequence[Any]:
        """Run a region like `run`, and then free the allocas that it made."""
        mark = len(self.thread.stack)
        results = self.run(region, env, arguments)
        self.pop_stack(mark)
        return results

    def _prepare(self, block: Block) -> _Prepared:
        constants, steps, ops, width = {}, [], [], self.data_layout.index_width
        lanes = 0
        self._read_attributes(block.parent.parent if block.parent else None)
        for op in block.ops:
            opdef = op.opdef
            try:
                if op.properties or op.attributes:
                    self._read_attributes(op)
                if width != INDEX_WIDTH and any(
                    "index" in v.type for v in op.operands + op.results
                ):
                    raise unsupported(f"an index of {width} bits, as '{op.name}' has")
                if opdef.is_constant:
                    text = in_full(self.module, op.get("value"))
                    constants[op.results[0]] = _constant(text, op.results[0].type)
                    continue
                if (meaning := opdef.run or self.stand_ins.get(op.name)) is None:
                    raise unsupported(f"'{op.name}'")
                if opdef.is_pure:
                    for value in op.operands + op.results:
                        if value.type not in _known_types:
                            _require_known(value.type)
                step = meaning(self, op)
                if op.results and op.results[0].type.startswith("tensor"):
                    self.uses_tensors = True
                    step = wrappers.on_tensors(op, step) if opdef.is_elementwise else step
                if self.watches_indices:
                    step = wrappers.watching_indices(self, op, step)
            except Stop as stop:
                step = wrappers.failing(stop.detail)
            except Exception as error:
                own_errors.add_place(error, "preparing", op)
                raise
            steps.append(step)
            ops.append(op)
            lanes += _lanes(op.operands[0].type) if op.operands else 0
            lanes += _lanes(op.results[0].type) if op.results else 0
        self.prepared[block] = (
            constants,
            steps,
            ops,
            1 + len(block.ops) + lanes // _LANES_PER_STEP,
        )
        return self.prepared[block]

    def decide(self, value: Any) -> int:
        """Return `value` as a plain integer, for use in control flow or an address.

        Using poison is undefined behaviour. For an undef, one possible value is chosen and the run
        is marked as unreliable.
        """
        if type(value) is int:
            return value
        if isinstance(value, Poison):
            raise poisoned(value, "decides control flow or an address")
        if isinstance(value, Pointer) or not isinstance(value.sample, int):
            raise unsupported("addresses as numbers")
        self.guessed = True
        return int(value.sample)

    def decide_signed(self, env: Env, value: Value) -> int:
        if not (width := parse_type(value.type).width):
            raise unsupported(f"counts and indices of the type {value.type}")
        half = 1 << (width - 1)
        return (self.decide(env[value]) ^ half) - half

    def signed(self, value: Any) -> int:
        """Return an `index` value as a signed integer, handling poison and undef like `decide`."""
        return (self.decide(value) ^ _INDEX_SIGN) - _INDEX_SIGN

    def number_of(self, pointer: Pointer) -> int:
        """Return a made-up integer address for a pointer, which `pointer_at` maps back."""
        base = self._numbered.setdefault(pointer.allocation, len(self._numbered))
        return (base << _ADDRESS_SHIFT) + pointer.offset

    def pointer_at(self, number: int) -> Pointer:
        base, offset = divmod(number, 1 << _ADDRESS_SHIFT)
        is_known = 0 <= base < len(self._numbered)
        return Pointer(list(self._numbered)[base], offset) if is_known else Pointer(None, number)

    def note_fault(self, key: Key, op: Op) -> None:
        """Record undefined behaviour after which the run can go on."""
        self.faults.setdefault(key, describe(op))

    def log_call(self, event: tuple[Any, ...]) -> None:
        thread = self.thread
        self.calls.append(event)
        self.call_order.append((self.phase, object() if thread.in_recipe else thread.strand))

    def spend(self, fuel: int) -> None:
        """Charge `fuel` interpreter steps for extra work, and stop the run at its step limit."""
        self.require_fuel(fuel)
        self.fuel -= fuel

    def require_fuel(self, fuel: int) -> None:
        if fuel > self.fuel:
            raise Stop(Ending.ENDLESS, "out of fuel")

    def layout(self, type: Type) -> Layout:
        layout = layout_of(type, self.data_layout)
        if layout is None:
            raise unsupported(f"the layout of {type.text}")
        return layout

    def alignment(self, type: Type, op: Op) -> int:
        """Return the alignment of the memory that `op` allocates: as stated, or else the type's."""
        stated = integer_in(op, "alignment", 0)
        usual = max(self.layout(type).alignment, (layout_of(type) or Layout(0, 1)).alignment)
        # LLVM IR always states an alignment, even where its source left that to the target.
        return max(stated, usual) if self.is_imported else stated or usual

    @property
    def garbage(self) -> Undef:
        """What unwritten memory of the llvm dialect holds in this call."""
        return OTHER_GARBAGE if self.input_number % 2 else UNWRITTEN_LLVM

    def allocation(
        self, size: int, origin: Op | str, background: bytes | Undef | Poison, alignment: int
    ) -> Allocation:
        return Allocation(size, origin, background, alignment, self.data_layout.is_big_endian)

    def push(
        self, size: int, origin: Op, background: Undef | Poison, alignment: int = ANY_ALIGNMENT
    ) -> Pointer:
        thread = self.thread
        thread.stack_bytes += size
        if thread.stack_bytes > STACK_BYTES:
            raise Stop(Ending.STACK_OVERFLOW, f"more than {STACK_BYTES >> 20} MiB of allocas live")
        allocation = self.allocation(size, origin, background, alignment)
        if thread.hardware:
            allocation.owner, allocation.space = thread.hardware, spaces.PRIVATE
        thread.stack.append(allocation)
        return Pointer(allocation, 0)

    def pop_stack(self, mark: int) -> None:
        thread = self.thread
        while len(thread.stack) > mark:
            allocation = thread.stack.pop()
            allocation.dead = Key.USE_AFTER_SCOPE
            thread.stack_bytes -= allocation.size

    def access(self, pointer: Any, size: int, writes: bool, op: Op) -> tuple[Allocation, int]:
        allocation, offset = resolve(pointer, size)
        if writes:
            if allocation.locked:
                raise undefined(allocation.locked)
            if allocation.may_be_shared:
                self.facts.add(Fact.COPY_MAY_ALIAS)
        if self.thread.lanes:
            self.thread.lanes.record(allocation, offset, writes, op)
        if allocation.owner:
            spaces.require_reach(allocation, self.thread.hardware)
        if self.concurrent and size:
            history = allocation.history
            if history is None or history.epoch != self.epoch:
                history = allocation.history = History(self.epoch, self.thread)
            if compared := history.record(allocation, self.thread, offset, size, writes, op):
                self.fuel -= compared // _COMPARISONS_PER_STEP
        return allocation, offset

    def _parts(self, type: Type, pointer: Any) -> list[tuple[Type, Any]]:
        type = descriptor_type(len(type.shape)) if type.sort is Sort.MEMREF else type
        if type.sort is Sort.STRUCT:
            placed = list(zip(type.members, self.layout(type).offsets, strict=True))
        else:
            stride = self.layout(type).size // max(type.length, 1)
            placed = [(type.member(0), index * stride) for index in range(type.length)]
        allocation, offset = resolve(pointer, 0)
        return [(part, Pointer(allocation, offset + at)) for part, at in placed]

    def load(self, pointer: Any, type: Type, op: Op) -> Any:
        if not type.width:
            return tuple(self.load(at, part, op) for part, at in self._parts(type, pointer))
        size = (type.width + 7) >> 3
        allocation, offset = self.access(pointer, size, False, op)
        value = allocation.read(offset, type, size)
        if value.__class__ in (Undef, Unset):
            self.facts.add(Fact.READS_UNDEFINED)
        return value

    def store(self, pointer: Any, type: Type, value: Any, op: Op) -> None:
        if not type.width:
            parts = self._parts(type, pointer)
            values = [value] * len(parts) if isinstance(value, Poison | Undef) else value
            for (part, at), held in zip(parts, values, strict=True):
                self.store(at, part, held, op)
            return
        size = (type.width + 7) >> 3
        # A store that changes nothing counts as a read, so it races only with a real write.
        is_idle = self.is_imported and self.concurrent and holds(pointer, type, size, value)
        allocation, offset = self.access(pointer, size, not is_idle, op)
        allocation.write(offset, type, size, value)

    def in_some_order(self, threads: Sequence[T]) -> list[T]:
        order = list(reversed(threads) if self.schedule.contrary else threads)
        if self.rng:
            self.rng.shuffle(order)
        moved = self.schedule.rotation % max(len(order), 1)
        return order[moved:] + order[:moved]

    def fork(self, name: str) -> Thread:
        self.concurrent = self.is_scheduled = True
        child = self.thread.fork(name)
        if self.thread.depth == 0:
            self.phase += not self.unjoined
            self.unjoined += 1
        self.fuel -= _FORK_COST + len(child.clock) // _COMPARISONS_PER_STEP
        self.parallel_depth = max(self.parallel_depth, child.depth)
        return child

    def join(self, children: Sequence[Thread]) -> None:
        self.thread.join(children)
        if self.thread.depth == 0:
            self.unjoined -= len(children)
            self.phase += not self.unjoined
        if self.thread.depth == 0 and self.thread.context is None:
            self.concurrent, self.thread.clock = False, {}
            self.epoch += 1


_known_types: set[str] = set()
"""The types that have passed `_require_known`. A lookup here is cheaper than a cached call."""


def _require_known(type: str) -> None:
    """Stop at a type whose values cannot be held, such as one of an unknown dialect."""
    if parse_type(type).sort is Sort.OTHER:
        raise unsupported(f"the type {type}")
    _known_types.add(type)
