"""Call, one way to call a function: its arguments, and the situation that it is called in."""

from __future__ import annotations

import math
from dataclasses import dataclass, field

from scopecheck.engine.inputs.arguments import Argument, Buffer, numbers_of, suits_native_code
from scopecheck.engine.inputs.stubs import Declarations, Reach
from scopecheck.engine.values.arrays import Tensor
from scopecheck.ir import attributes
from scopecheck.ir.types import DYNAMIC, parse_type

_USUAL_INDEX = 64


@dataclass(frozen=True, slots=True)
class Call:
    function: str
    number: int
    types: tuple[str, ...]
    arguments: tuple[Argument, ...]
    result_types: tuple[str, ...] = ()
    declared: Declarations | None = field(default=None, compare=False)
    unregistered: frozenset[str] = field(default=frozenset(), compare=False)
    """The names of the ops that the compiler has not registered. They are run as external calls."""
    loop_conditions: frozenset[str] = field(default=frozenset(), compare=False, kw_only=True)
    """Those of them on whose answer the input branches. They are not true for ever."""
    read_only: frozenset[int] = frozenset()
    """The positions of the arguments that the function promises not to write."""
    earlier: Call | None = None
    """A call that is made first, and leaves its state in the globals."""
    in_team: bool = False
    """Whether each thread of an OpenMP team makes the call."""
    reach: Reach = Reach.NOTHING
    handed_over: frozenset[int] = frozenset()
    """The positions of the buffers that are on the heap, and become the function's own."""
    is_tentative: bool = False
    """Whether the function may well not be meant for this call, so that a race in it is no news."""

    @property
    def is_plain(self) -> bool:
        """Whether the arguments are all there is to the call."""
        return not (self.earlier or self.in_team or self.reach.value or self.handed_over)

    @property
    def kind(self) -> tuple[object, ...]:
        """What sets the call's situation apart from others, whatever the arguments' values are."""
        return self.reach, bool(self.earlier), self.in_team, self.has_overlap, self.is_tentative

    @property
    def suits_native_code(self) -> bool:
        return self.is_plain and all(map(suits_native_code, self.arguments))

    @property
    def has_overlap(self) -> bool:
        return any(isinstance(one, Buffer) and one.within for one in self.arguments)

    @property
    def has_finite_floats(self) -> bool:
        pairs = zip(self.arguments, self.types, strict=True)
        return all(
            math.isfinite(n) for pair in pairs for n in numbers_of(*pair) if type(n) is not int
        )

    @property
    def has_only_zeros(self) -> bool:
        """Whether the call has arguments, and every number in them is zero."""
        return bool(self.types) and not any(map(any, map(numbers_of, self.arguments, self.types)))

    @property
    def has_a_huge_index(self) -> bool:
        """Whether an `index` argument is negative or too large for a usual loop bound or size."""
        pairs = zip(self.types, self.arguments, strict=True)
        return any(type == "index" and isinstance(n, int) and n > _USUAL_INDEX for type, n in pairs)

    def __str__(self) -> str:
        words = [f"@{self.function}({', '.join(map(_show, self.arguments, self.types))})"]
        if self.earlier:
            words.append(f"after {self.earlier}")
        if self.in_team:
            words.append("on each thread of a team")
        words += [f"owning argument {at}" for at in sorted(self.handed_over)]
        if self.reach.value:
            words.append(f"with declared functions that {self.reach.value} what they can reach")
        return " ".join(words)


def _show(argument: Argument, type: str) -> str:
    if isinstance(argument, Buffer):
        is_open = DYNAMIC in parse_type(type).shape
        shape = f" of the shape {list(argument.shape or ())}" if is_open else ""
        if argument.within:
            return f"buffer{shape} at byte {argument.within[1]} of argument {argument.within[0]}"
        return f"buffer{shape}"
    if isinstance(argument, Tensor):
        return f"a tensor of the shape {list(argument.shape)}"
    if isinstance(argument, int):
        return attributes.literal(argument, parse_type(type))
    return str(argument)
