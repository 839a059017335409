"""Target, the interface of a compiler under test."""

from __future__ import annotations

import shlex
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from scopecheck.evidence import Outcome, Status
from scopecheck.ir import Module, Op, ParseError, read_module
from scopefuzz.catalogue.catalogue import BUILT_IN, Catalogue
from scopefuzz.catalogue.steps import Pass, Pipeline, Step, spell
from scopefuzz.errors import UsageError
from scopefuzz.generate.core.features import SAMPLED
from scopefuzz.generate.program import Recipe

if TYPE_CHECKING:
    from scopefuzz.targets.fortran.compilers import Compiler
    from scopefuzz.targets.fortran.flang import Flang

HANG_TIME_SCALE = 10
"""The multiple of the usual time limit that a program must exceed, run alone, to be a hang."""
GETTING_FLANG = "Install one, such as Debian's flang-22, and give it as --target."


@dataclass(frozen=True, slots=True)
class Conditions:
    """The settings for one run of a compiler."""

    time_scale: float = 1
    """The factor on the run's time limits."""
    poison_heap: bool = True
    explain: bool = False
    """Whether to rerun a pass without the verifier, to get the invalid output that it made."""
    most_patterns: int | None = None
    """The number of rewrite patterns that are tried before all others are skipped, if limited."""
    until_death: bool = False
    """Whether a batch ends at its first crash or hang, leaving its other programs UNTRIED."""
    is_fresh: bool = False
    """Whether the tool is started as a new process, and not forked from a copy that is loaded."""
    as_text: bool = False
    """Whether outputs may be left unparsed. Parsing takes several times as long as most passes."""


class Rejection(UsageError):
    """The error for a user's IR that the target cannot parse or verify."""

    def __init__(self, place: str, target: str, reason: str, line: int = 0) -> None:
        super().__init__(f"{place}: {target} rejects it: {reason}")
        self.line = line
        self.reason = reason
        """The tool's own error message."""

    @property
    def is_for_a_missing_dialect(self) -> bool:
        return "' not found for custom op" in self.reason


def release_of(version: str) -> int | None:
    """Return the major version of a target's LLVM, or None if it has none."""
    major = version.partition(".")[0]
    return int(major) if major.isdigit() else None


class Target(ABC):
    """A compiler under test: a real MLIR toolchain, or scopefuzz's reference passes."""

    name: str
    """The target's name, in the form that `--target` accepts."""
    version: str
    libomp: str = ""
    catalogue: Catalogue = BUILT_IN
    """The descriptions of the target's passes, including those from the user's settings."""

    @property
    def release(self) -> int | None:
        return release_of(self.version)

    @property
    def fingerprint(self) -> str:
        """A string that changes with the tool, its arguments, and all that it runs or loads."""
        return self.name

    @property
    def arguments(self) -> tuple[str, ...]:
        """The command-line flags that every run of the tool gets."""
        return ()

    @property
    def own_options(self) -> frozenset[str]:
        """The names of the tool's flags that are not passes."""
        return frozenset()

    @property
    def reads_custom_syntax(self) -> bool:
        return True

    @property
    @abstractmethod
    def features(self) -> frozenset[str]:
        """The generator features whose programs this target accepts."""

    @property
    def basic_features(self) -> frozenset[str]:
        """Those of `features` that are quick to probe, which leaves out OpenMP and graphs."""
        return self.features.difference(SAMPLED)

    @property
    def lowering(self) -> tuple[Pass, ...]:
        """The passes that lower a generated program to the llvm dialect, for `translate`."""
        return ()

    def lowering_for(self, module: Module) -> tuple[Pass, ...]:
        """Return the passes that `module` needs before it can be translated to LLVM IR."""
        return ()

    @abstractmethod
    def offers(self, step: Step) -> bool:
        """Whether the target has the step. This is cheaper than `require`, and raises nothing."""

    @abstractmethod
    def require(self, step: Step) -> None:
        """Raise UsageError unless `step` can be run."""

    def lacks(self, step: Pass) -> bool:
        """Whether the target has no pass of this name, whatever the step's options."""
        return not self.offers(Pass(step.name))

    def skipping_unknown_passes(self) -> Target:
        """Return this target, changed so that a pass which it lacks leaves a program as it is.

        That is how a build without a patch compares with one to which the patch adds a pass.
        """
        return self

    def anchors(self, step: Pass) -> list[str]:
        """Return the names of the ops that a single pass is nested on, outermost first."""
        return []

    def generate(self, recipe: Recipe) -> Module:
        """Generate a recipe's program, in the op forms that this target's MLIR version accepts."""
        module = recipe.build()
        self.respell(module.op.walk())
        return module

    def respell(self, ops: Iterable[Op]) -> None:  # noqa: B027
        """Rewrite generated ops in place, from MLIR 22's forms to those this target accepts."""

    @abstractmethod
    def read(self, text: str, source: str) -> Module:
        """Parse a user's IR, in custom or generic syntax. Raises UsageError if it is invalid."""

    def read_plainly(self, text: str, source: str) -> Module:
        """Parse IR as `read` does, with aliases inlined, so that ops can move between modules."""
        return self.read(text, source)

    def unregistered(self, names: Set[str]) -> frozenset[str]:
        """Return the op names among `names` that the tool has no definition of."""
        return frozenset()

    def admitting(self, modules: Iterable[Module]) -> Target:
        """Return this target, or a copy that allows unregistered dialects if the IR needs it."""
        return self

    @property
    def lenient(self) -> Target:
        """The same target, with unregistered dialects allowed."""
        return self

    @abstractmethod
    def verified(self, modules: Sequence[Module]) -> list[Module]:
        """Return those of the modules that pass the target's verifier."""

    def _lacks_flang(self, what: str) -> UsageError:
        return UsageError(f"{what} is Fortran, and {self.name} has no Flang. {GETTING_FLANG}")

    def required_flang(self, what: str) -> Flang:
        raise self._lacks_flang(what)

    @property
    def second_compilers(self) -> Sequence[Compiler]:
        """The compilers that Flang may be compared with. The first that takes a program is used."""
        return ()

    def from_fortran(self, program: Module, pipeline: Pipeline, source: str) -> str:
        """Return the MLIR that Flang makes of a listing, for a pipeline of this target's passes."""
        raise self._lacks_flang(source)

    def read_output(self, text: str, source: str) -> Outcome:
        """Parse IR that another compiler printed. If it fails to verify, the outcome is INVALID."""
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
        """Return the module as text: in custom syntax if a tool can print that, or else generic."""

    @abstractmethod
    def apply(self, step: Step, modules: Sequence[Module], conditions: Conditions) -> list[Outcome]:
        """Run a step on each module, and return their outcomes.

        One's failure does not affect others.
        """

    def lower(
        self, modules: Sequence[Module], time_scale: float = 2, *, otherwise: bool = False
    ) -> list[Outcome]:
        """Lower each module to the llvm dialect in one run, without verifying between passes.

        With `otherwise`, passes get other options where they have any.
        """
        return [Outcome(Status.OUTPUT, module) for module in modules]

    def command(self, steps: Pipeline, file: str, *, poison_heap: bool = False) -> str:
        """Return a shell command that runs the steps on a file."""
        options = ["--target", self.name, "--pipeline", spell(steps)]
        return shlex.join(["scopefuzz", "check", file, *options])

    def patterns_tried(self, step: Pass, module: Module) -> list[str]:
        """Return the rewrite patterns that a pass tries, in order, or [] if the tool has no log."""
        return []

    def patterns_fired(
        self, step: Pass, modules: Sequence[Module], known: Set[str]
    ) -> dict[str, Module | None]:
        """Return each tried pattern that is not `known`, with a module it fires on, or None."""
        return {}

    def object_code(self, module: Module) -> bytes:
        """Return a lowered module compiled by the target's own LLVM, or b"" if it cannot be."""
        return b""

    def stuck_in(self, step: Pass, module: Module) -> list[str]:
        """Return the functions that a hanging pass stays in, innermost first, if that is known."""
        return []

    def memcheck(self, step: Pass, module: Module) -> str:
        """Return valgrind's report on running the pass, or "" if valgrind is not installed."""
        return ""

    def has_changed(self) -> bool:
        """Whether the compiler's files changed on disk since its fingerprint was first taken."""
        return False
