"""The builder, which holds the state of the program being generated and appends ops to it."""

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
"""The most times that one op may run in a call of its function, to keep runs near 1 ms."""


@dataclass(frozen=True, slots=True)
class Statement:
    """A kind of statement that the generator can write: a function that emits a few ops.

    It also has the weight with which it is drawn, and the conditions under which it may be.
    """

    build: Callable[[Builder], object]
    weight: int
    features: tuple[str, ...] = ()
    """The features that a program must all have for this statement to be drawn."""
    applies: Callable[[Builder], bool] | None = None
    """A test of whether the statement may stand at the builder's position. None means anywhere."""


@dataclass(frozen=True, slots=True)
class Parameter:
    type: str
    pointee: str = ""
    """The element type behind a pointer or memref parameter. Callers initialize all elements."""
    shape: tuple[int, ...] = ()
    byval: bool = False
    written: bool = False
    """Whether the callee may write the caller's memory through this parameter."""


@dataclass(eq=False, slots=True)
class Function:
    name: str
    in_llvm: bool
    parameters: list[Parameter]
    results: list[str]
    writes_globals: bool = False
    returns: bool = True
    forks: bool = False
    """Whether the function starts threads, directly or through a call."""
    observes: bool = False
    """Whether the function calls an external (only declared) function, directly or indirectly."""
    cost: int = 0
    """An upper estimate of the number of ops that one call executes."""
    called: bool = False


class Place(NamedTuple):
    """The facts about the builder's position that hold for a whole region or loop body."""

    depth: int = 0
    repeats: int = 1
    """The most times that an op at this position runs in one call of its function."""
    level: int = 0
    """The number of parallel regions around this position, within the current function."""
    many_blocks: bool = True
    can_return: bool = True
    can_stop: bool = True
    """Whether a block may end in `unreachable`. In a privatizer or reduction, every exit yields."""
    concurrency: int = 0
    """The number of enclosing OpenMP constructs whose bodies run concurrently."""
    variance: int = 0
    """The number of enclosing OpenMP teams in which every thread runs this code.

    A team's size is up to the runtime. So if this is above zero, the generator cannot know how
    often the code runs.
    """
    binding: str = ""
    """The construct directly around this position, which limits what OpenMP may stand here.

    It is "parallel", "teams", "capture" (an atomic capture), "host" (where only a target region may
    start), or empty.
    """
    leaf: bool = False
    """Whether OpenMP constructs are forbidden at this position."""
    isolated: bool = False
    """Whether this position is in a target region, a privatizer or a reduction declaration."""


@dataclass(eq=False)
class Builder:
    """The state of the program being generated, with the block to which new ops are appended."""

    choices: Choices
    features: Set[str]
    weighted: Sequence[Statement]
    """The statements that this program may draw, each repeated as often as its weight says."""
    llvm_share: float
    integer_types: Sequence[str]
    value_types: Sequence[str]
    device: Device | None = None
    function: Function = field(init=False)
    block: Block = field(default_factory=Block)
    scope: Scope = field(default_factory=Scope)
    place: Place = field(default_factory=Place)
    budget: int = 0
    """The number of ops left for the current function. Once it is spent, nothing new nests."""
    symbols: dict[str, Op] = field(default_factory=dict)
    callees: list[Function] = field(default_factory=list)
    used: set[Value] = field(default_factory=set)
    exercised: set[str] = field(default_factory=set)
    """The features that have had an effect on the program so far."""
    extent: int = 0
    """The size of most array dimensions, so that arrays fit each other. Zero without arrays."""
    shapes: dict[Value, tuple[int, ...]] = field(default_factory=dict)
    """The run-time shape of each tensor whose type has dynamic dimensions."""
    suffix: str = ""
    """A suffix for new symbols' names, so that they do not clash with an existing module's."""

    @property
    def alloca_space(self) -> int:
        return self.device.alloca_space if self.device else 0

    @property
    def scalar_types(self) -> list[str]:
        return [type for type in self.value_types if "<" not in type]

    def may(self, feature: str, probability: float) -> bool:
        """Return True with the given probability if the program has the feature, and else False."""
        chosen = feature in self.features and self.choices.chance(probability)
        if chosen:
            self.exercised.add(feature)
        return chosen

    def wants_llvm(self, *types: str) -> bool:
        """Choose at random whether an op on these types is written in the llvm dialect."""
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
        """Count the code emitted in the `with` body as nested, and as running up to `trips` times.

        The code stays in the current region.
        """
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
        """Make a new region that sees the current scope, and build in it during the `with` body.

        `changes` sets further fields of the builder's `Place` inside the region.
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
