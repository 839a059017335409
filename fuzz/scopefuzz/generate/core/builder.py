"""The state of one program in the making, and the place where ops are appended."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from scopecheck.ir import Attributes, Block, Op, Region, Value
from scopecheck.ir.model import NO_ATTRIBUTES
from scopefuzz.generate.core.choices import Choices
from scopefuzz.generate.core.devices import Device
from scopefuzz.generate.core.features import LLVM, STANDARD
from scopefuzz.generate.core.scope import Scope

MAX_DEPTH = 4
MAX_REPEATS = 40
"""How often one op may run in one call of its function. It keeps a run near a millisecond."""


@dataclass(frozen=True, slots=True)
class Statement:
    build: Callable[[Builder], object]
    weight: int
    features: tuple[str, ...] = ()
    """All of these must have been drawn."""
    applies: Callable[[Builder], bool] | None = None


@dataclass(frozen=True, slots=True)
class Parameter:
    type: str
    pointee: str = ""
    """For a pointer or memref: the type of the elements, all of them written."""
    shape: tuple[int, ...] = ()
    byval: bool = False
    written: bool = False
    """The callee writes the caller's memory through it."""


@dataclass(eq=False, slots=True)
class Function:
    name: str
    in_llvm: bool
    parameters: list[Parameter]
    results: list[str]
    writes_globals: bool = False
    returns: bool = True
    forks: bool = False
    """It starts threads, itself or through a call."""
    observes: bool = False
    """It calls a declared function, itself or through a call."""
    cost: int = 0
    """An estimate from above of the ops that one call runs."""
    called: bool = False


class Place(NamedTuple):
    """What holds for a whole region or loop body."""

    depth: int = 0
    repeats: int = 1
    level: int = 0
    """Parallel regions around here, within this function."""
    many_blocks: bool = True
    can_return: bool = True
    can_stop: bool = True
    """With `unreachable`. Every exit of a recipe's region must yield."""
    concurrency: int = 0
    """OpenMP constructs around here whose bodies run side by side."""
    variance: int = 0
    """Teams around here whose every thread runs this code. Their sizes are not fixed."""
    binding: str = ""
    """`parallel` or `teams` directly within one; `host` where only a target region may start."""
    leaf: bool = False
    """No OpenMP construct may stand here."""
    isolated: bool = False
    """In a target region or a recipe."""


@dataclass(eq=False)
class Builder:
    choices: Choices
    features: Set[str]
    weighted: Sequence[Statement]
    """A statement stands here as often as its weight says."""
    llvm_share: float
    integer_types: Sequence[str]
    value_types: Sequence[str]
    device: Device | None = None
    function: Function = field(init=False)
    block: Block = field(default_factory=Block)
    scope: Scope = field(default_factory=Scope)
    place: Place = field(default_factory=Place)
    budget: int = 0
    """Ops left for this function. Below zero nothing nests any more."""
    symbols: dict[str, Op] = field(default_factory=dict)
    callees: list[Function] = field(default_factory=list)
    used: set[Value] = field(default_factory=set)
    exercised: set[str] = field(default_factory=set)
    """The features that have had an effect."""
    extent: int = 0
    """That of most dimensions of arrays, so that they fit each other. Zero if there are none."""
    shapes: dict[Value, tuple[int, ...]] = field(default_factory=dict)
    """Those that tensors with a dynamic type have at run time."""
    suffix: str = ""
    """Keeps the names of new symbols apart from those that a module has."""

    @property
    def alloca_space(self) -> int:
        return self.device.alloca_space if self.device else 0

    @property
    def scalar_types(self) -> list[str]:
        return [type for type in self.value_types if "<" not in type]

    def may(self, feature: str, probability: float) -> bool:
        chosen = feature in self.features and self.choices.chance(probability)
        if chosen:
            self.exercised.add(feature)
        return chosen

    def wants_llvm(self, *types: str) -> bool:
        """Choose the dialect for an op on values of these types."""
        if LLVM not in self.features or "index" in types or "memref" in "".join(types):
            return False
        return STANDARD not in self.features or self.choices.chance(self.llvm_share)

    def emit(
        self,
        name: str,
        operands: Sequence[Value] = (),
        results: Sequence[str] = (),
        properties: Attributes = NO_ATTRIBUTES,
        regions: Sequence[Region] = (),
        successors: Sequence[Block] = (),
    ) -> Op:
        self.used.update(operands)
        self.budget -= 1
        self.function.cost += self.place.repeats
        op = Op(name, operands, results, properties, regions, successors)
        op.parent = block = self.block
        block.ops.append(op)
        return op

    def compute(
        self,
        name: str,
        operands: Sequence[Value],
        type: str,
        properties: Attributes = NO_ATTRIBUTES,
    ) -> Value:
        return self.emit(name, operands, (type,), properties).results[0]

    def statement(self) -> None:
        statement = self.choices.pick(self.weighted)
        while statement.applies and not statement.applies(self):
            statement = self.choices.pick(self.weighted)
        self.exercised.update(statement.features)
        statement.build(self)

    def statements(self, low: int, high: int) -> None:
        """Emit from `low` to `high` random statements, or just `low` if the budget is spent."""
        for _ in range(self.choices.between(low, high) if self.budget > 0 else low):
            self.choices.optional(self.statement)

    def spend_budget(self) -> None:
        """Emit random statements until the function's budget of ops is spent."""
        while self.budget > 0 and self.choices.optional(self.statement):
            pass

    def can_nest(self, trips: int = 1) -> bool:
        place = self.place
        return self.budget > 0 and place.depth < MAX_DEPTH and place.repeats * trips <= MAX_REPEATS

    def new_block(self, argument_types: Iterable[str] = ()) -> Block:
        assert self.block.parent is not None
        return self.block.parent.append(Block(argument_types))

    @contextmanager
    def deeper(self, trips: int = 1) -> Iterator[None]:
        """For blocks of the current region that may run `trips` times."""
        outer = self.place
        self.place = outer._replace(depth=outer.depth + 1, repeats=outer.repeats * trips)
        yield
        self.place = outer

    @contextmanager
    def region(
        self,
        argument_types: Iterable[str] = (),
        *,
        trips: int = 1,
        many_blocks: bool = False,
        parallel: bool = False,
        **changes: Any,
    ) -> Iterator[Region]:
        """Build in a new region, which sees the current scope, and come back afterwards.

        `changes` are to the other fields of the place.
        """
        block, scope, place = self.block, self.scope, self.place
        region = Region([Block(argument_types)])
        self.block, self.scope = region.entry, scope.child()
        self.place = place._replace(
            repeats=place.repeats * trips,
            level=place.level + parallel,
            many_blocks=many_blocks,
            can_return=False,
            **{"depth": place.depth + 1, **changes},
        )
        yield region
        self.block, self.scope, self.place = block, scope, place
