"""What is known about one step of a pipeline on one program, and what an oracle makes of it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, StrEnum

from scopecheck.inputs import Call
from scopecheck.ir import Module, Op, Value
from scopecheck.llvmir.model import LlvmModule
from scopecheck.runs import Ending, Run


class Status(Enum):
    OUTPUT = "output"
    REJECTED = "input rejected"
    REFUSED = "pass refused"
    """With a diagnostic that is listed as a clean refusal."""
    ERROR = "unlisted error"
    """The pass itself failed, with a diagnostic that is not known to be either clean or a bug."""
    INVALID = "invalid output"
    CRASH = "crash"
    TIMEOUT = "timeout"


@dataclass(frozen=True, slots=True)
class Erasure:
    """A rewriter's note of an op that it erased."""

    op: str
    users: tuple[str, ...]
    """The ops that used its results then, or were made to later."""


@dataclass(frozen=True, slots=True)
class Outcome:
    status: Status
    module: Module | None = None
    """The output, even if invalid, where the tool could print it."""
    llvm: LlvmModule | None = None
    diagnostics: str = ""
    exit_status: int = 0
    erasures: tuple[Erasure, ...] = ()
    waste: float = 0.0
    """The CPU seconds by which this failure made its batch dearer."""


@dataclass(frozen=True, slots=True)
class Execution:
    """One call, to the input in the interpreter and to the output in either engine."""

    call: Call
    expected: Run
    actual: Run | None
    """None if `expected` is nothing to compare with."""
    threads: int = 0
    """Of a native run. Zero means that the output was interpreted."""
    alternatives: tuple[Run, ...] = ()
    """The input under other schedules. Needed only where `actual` differs."""


@dataclass(frozen=True, slots=True)
class Evidence:
    before: Module
    outcome: Outcome
    repeats: Sequence[Outcome] = ()
    """Of the same step on the same input."""
    needs_poisoned_heap: bool = False
    """The failure shows only if memory is overwritten as it is freed."""
    memcheck: str = ""
    """What valgrind says of the failing run."""
    executions: Sequence[Execution] = ()
    not_executed: Sequence[str] = ()
    """Why an engine did not run the program."""


class Kind(StrEnum):
    """Worst first."""

    WRONG_CODE = "wrong-code"
    INVALID_IR = "invalid-ir"
    CRASH = "crash"
    HANG = "hang"
    HAZARD = "hazard"


@dataclass(frozen=True, slots=True)
class Violation:
    oracle: str
    kind: Kind
    message: str
    symptom: str
    """The message less all that differs between two hits of one bug."""
    telling: bool = False
    """The symptom is enough to tell this bug from others in the same pass."""
    execution: Execution | None = None
    checks: tuple[str, ...] = ()
    """FileCheck directives that this output fails and a correct one meets, if there are such."""
    culprits: tuple[Op | Value, ...] = ()
    """What a drawing of the output should mark."""

    @property
    def stalls(self) -> bool:
        """The compiler or the compiled code does not finish, so each hit uses up a limit."""
        return Ending.ENDLESS.value in self.symptom


@dataclass(frozen=True, slots=True)
class Inconclusive:
    oracle: str
    reason: str


Verdict = Violation | Inconclusive
