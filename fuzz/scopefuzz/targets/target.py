"""What every target offers."""

from __future__ import annotations

import shlex
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, replace

from scopecheck.evidence import Outcome, Status
from scopecheck.ir import Module, Op, ParseError, read_module
from scopefuzz.errors import UsageError
from scopefuzz.generate.program import Recipe

HANG_TIME_SCALE = 10
"""A hang counts only when the program, alone, reaches this many times the usual limit."""


@dataclass(frozen=True, slots=True)
class Conditions:
    time_scale: float = 1
    """Multiplies the limits on time."""
    poison_heap: bool = True
    explain: bool = False
    """Take the time to fetch invalid output."""
    most_patterns: int | None = None
    """Rewrite patterns after this many tries are skipped."""
    until_death: bool = False
    """A batch may end at the first crash or hang. Its other programs are then UNTRIED."""
    is_fresh: bool = False
    """The tool starts anew, and is not forked from a waiting copy."""


class Rejection(UsageError):
    """A target does not take a user's IR."""

    def __init__(self, place: str, target: str, reason: str, line: int = 0) -> None:
        super().__init__(f"{place}: {target} rejects it: {reason}")
        self.line = line
        self.reason = reason
        """In the tool's words."""


class Target(ABC):
    name: str
    """As `--target` takes it."""
    version: str
    libomp: str = ""

    @property
    def release(self) -> int | None:
        """LLVM's major version."""
        major = self.version.partition(".")[0]
        return int(major) if major.isdigit() else None

    @property
    def fingerprint(self) -> str:
        """It differs between any two builds, and with the arguments."""
        return self.name

    @property
    def arguments(self) -> tuple[str, ...]:
        """Flags that every run of its tool gets."""
        return ()

    @property
    def reads_custom_syntax(self) -> bool:
        return True

    @property
    @abstractmethod
    def features(self) -> frozenset[str]:
        """The generator's features that it can take."""

    @property
    def lowering(self) -> tuple[str, ...]:
        """The steps that make a program fit for `translate`."""
        return ()

    def lowering_for(self, module: Module) -> tuple[str, ...]:
        """Those of them that this program needs."""
        return ()

    @abstractmethod
    def offers(self, step: str) -> bool:
        """A quick answer, for a step of the catalogue."""

    @abstractmethod
    def require(self, step: str) -> None:
        """Raise UsageError unless `step` can be run."""

    def anchors(self, step: str) -> list[str]:
        """The ops that a step of one pass is nested on, outermost first."""
        return []

    def generate(self, recipe: Recipe) -> Module:
        """The program, spelled as this target understands it."""
        module = recipe.build()
        self.respell(module.op.walk())
        return module

    def respell(self, ops: Iterable[Op]) -> None:  # noqa: B027
        """From the form that the generator writes."""

    @abstractmethod
    def read(self, text: str, source: str) -> Module:
        """A user's IR in any syntax. Raises UsageError if it is not valid."""

    def read_plainly(self, text: str, source: str) -> Module:
        """With what its aliases stand for written out, so that its parts can go elsewhere."""
        return self.read(text, source)

    def unregistered(self, names: Set[str]) -> frozenset[str]:
        """The ops among these that it knows nothing of. From now on it takes them."""
        return frozenset()

    @abstractmethod
    def verified(self, modules: Sequence[Module]) -> list[Module]:
        """Those that it takes."""

    def from_fortran(self, text: str, source: str) -> str:
        """The IR that its Flang makes of a program."""
        raise UsageError(f"{source} is Fortran, and {self.name} has no Flang")

    def read_output(self, text: str, source: str) -> Outcome:
        """What some compiler printed. It may be invalid, which is that compiler's bug."""
        try:
            return Outcome(Status.OUTPUT, self.read(text, source))
        except Rejection as rejection:
            invalid = Outcome(Status.INVALID, diagnostics=f"error: {rejection.reason}")
            try:
                return replace(invalid, module=read_module(text))
            except ParseError:
                if "does not dominate" not in rejection.reason:
                    raise rejection from None
                return invalid

    @abstractmethod
    def write(self, module: Module) -> str:
        """In the most readable syntax that is at hand."""

    @abstractmethod
    def apply(self, step: str, modules: Sequence[Module], conditions: Conditions) -> list[Outcome]:
        """One outcome for each module. A failure of one costs the others nothing."""

    def lower(self, modules: Sequence[Module]) -> list[Outcome]:
        """All the steps of lowering at once, where the IR between steps need not be valid."""
        return [Outcome(Status.OUTPUT, module) for module in modules]

    def command(self, steps: Sequence[str], file: str, *, poison_heap: bool = False) -> str:
        """A shell command that runs the steps on a file."""
        options = ["--target", self.name, "--pipeline", ",".join(steps)]
        return shlex.join(["scopefuzz", "check", file, *options])

    def patterns_tried(self, step: str, module: Module) -> list[str]:
        """The rewrite patterns that a step tries, in order. Empty if the tool does not say."""
        return []

    def patterns_fired(
        self, step: str, modules: Sequence[Module], known: Set[str]
    ) -> dict[str, Module | None]:
        """Each pattern that is tried and not `known`, with a module on which it fires, if any."""
        return {}

    def object_code(self, module: Module) -> bytes:
        """A lowered module as the target's own LLVM compiles it; empty if it cannot."""
        return b""

    def memcheck(self, step: str, module: Module) -> str:
        """What valgrind says of the step; empty if it is not installed."""
        return ""

    def has_changed(self) -> bool:
        """Whether its programs were replaced since it was opened."""
        return False
