"""What is known about one step of a pipeline on one program, and what an oracle makes of it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, IntEnum, StrEnum
from functools import cached_property

from scopecheck.engine.inputs.selection import Call
from scopecheck.engine.runs import Ending, Run
from scopecheck.ir import Module, Op, Value
from scopecheck.ir.llvm_ir import Instruction, LlvmModule
from scopecheck.symptoms import wording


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
    BROKEN = "not an answer"
    """It printed nothing or garbage, or ended with a status that is no diagnostic."""
    UNTRIED = "untried"
    """Its batch was told to end at the first crash or hang."""


@dataclass(frozen=True, slots=True)
class Erasure:
    """A rewriter's note of an op that it erased."""

    op: str
    kind: str
    """The op's family."""
    users: tuple[str, ...]
    """The ops that used its results then, or were made to later."""


@dataclass(frozen=True)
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

    @cached_property
    def ops(self) -> Sequence[Op]:
        """All of the output, which several oracles go through."""
        return self.module.op.walk() if self.module else ()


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
class NativeRuns:
    module: Module
    """As it was translated."""
    executions: Sequence[Execution]
    rests_on_one_libomp: bool = False
    """Some failed, and neither the engine's model nor a second release of libomp bears that out."""


class Doubt(Enum):
    """Why there is no verdict. The value is the wording, with a place for the detail."""

    REJECTED = "input rejected: {}"
    REFUSED = "pass refused: {}"
    PASS_ORDER = "the pass makes new blocks inside '{}', which takes only one: lower that op first"
    ILL_FORMED = "LLVM rejects the output, but the input has a '{}' that no front end would write"
    UNLISTED_ERROR = "unlisted error: {}"
    BROKEN_TOOL = "the tool does not behave like a compiler: {}"
    NO_ANCHOR = "the pass ran on nothing, since there is no '{}' where it is nested"
    NO_ENTRY_POINT = "there is no public function to call"
    UNCALLABLE = "a function cannot be called: no value can be made for an argument of @{}"
    CALL_REWRITTEN = "the pass removed an unregistered op, whose meaning only the pass may know"
    NESTED = "functions in nested modules are not translated"
    OUT_OF_FUEL = "the input does not finish within the interpreter's limit"
    UNREACHED = "no input reached the changed {}"
    OPEN_RESULT = "{} is undefined or an address, so it was not compared"
    OPEN_ROUNDING = "floats were not compared, since a reduction may round them in any order"
    INDEX_NARROWED = "the results differ, but the pass's options change the width of index"
    OUTPUT_UNSUPPORTED = "in the output, {}"
    CALLS_LOST = "a native run made more calls than its log holds"
    UNSUPPORTED = "{}"
    INPUT_FAILS = "the input {}"
    INPUT_GUESSES = "the input depends on an undefined value, or on a choice of the target"
    INPUT_READS_UNDEFINED = "the input reads an undefined variable, which Fortran forbids"
    INPUT_RACES = "the input has a race"
    DEPENDS_ON_SCHEDULE = "the input's result depends on the schedule"
    RESULTS_CHANGED = "the pass changed the number of a function's results"
    LOOP_HOLDS_ALLOCA = "the stack overflows, but the input already has an alloca in a loop"
    NO_TRANSLATOR = "the target has no mlir-translate"
    NOT_LOWERED = "the program cannot be lowered"
    NOT_TRANSLATED = "the program cannot be translated"
    NOT_COMPILED = "not run natively: {}"
    ONE_LIBOMP = "a native run fails, but neither the interpreter nor a second libomp confirms it"
    ALIGNED_BY_LUCK = "the input accesses memory with more alignment than its allocation states"
    LAYOUT_DIFFERS = "the module's data layout and the host's give different sizes or offsets"
    LIBOMP_FAULT = "libomp itself {}"
    LOWERED_FIRST = "both sides ran only after {}, which is trusted"
    BASELINE = "{} here, but the baseline {}"


@dataclass(frozen=True, slots=True)
class Gap:
    """Something that could not be looked at."""

    doubt: Doubt
    details: tuple[str, ...] = ()
    call: Call | None = field(default=None, compare=False)
    """The first input that it is about."""

    @classmethod
    def of(cls, doubt: Doubt, *details: str) -> Gap:
        return cls(doubt, details)

    @property
    def summary(self) -> str:
        return str(self.doubt.value.format(*self.details))

    def __str__(self) -> str:
        return self.summary + (f", for {self.call}" if self.call else "")


class Freeing(IntEnum):
    """What a step promises of heap memory. Of several passes, the least holds."""

    LEFT_TO_OTHERS = 0
    AS_BEFORE = 1
    ALL = 2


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
    spans_passes: bool = False
    """The step is several passes in one process."""
    may_erase_symbols: bool = False
    narrows_index: bool = False
    makes_blocks_of: Sequence[str] = ()
    """The dialects whose regions the step turns into blocks, wherever they stand."""
    via_fortran: bool = False
    """The step wrote the input as Fortran, and a front end compiled that."""
    freeing: Freeing = Freeing.AS_BEFORE
    lowered_by: Sequence[str] = ()
    """The passes that both sides went through before they ran, as they had ops with no meaning."""
    missing_anchor: str = ""
    """The op that the step is nested on, if the program has none."""
    output_share: float = 1.0
    """Of the runs that gave output, those that gave this one."""
    executions: Sequence[Execution] = ()
    """In the interpreter."""
    interpreted: Module | None = None
    """For a translation, the LLVM IR as the interpreter ran it."""
    must_run: Sequence[Op] = ()
    """The ops of the input and the output that the step has touched, and that a run could reach."""
    native: NativeRuns | None = None
    not_executed: Sequence[Gap] = ()
    """Why an engine did not run the program."""

    @property
    def rate(self) -> float:
        """The share of runs in which the compiler ended like this."""
        runs = [self.outcome, *self.repeats]
        return sum(run.status is runs[0].status for run in runs) / len(runs) * self.output_share


class Kind(StrEnum):
    """Worst first."""

    WRONG_CODE = "wrong-code"
    INVALID_IR = "invalid-ir"
    CRASH = "crash"
    HANG = "hang"
    HAZARD = "hazard"


@dataclass(frozen=True, slots=True)
class Symptom:
    """What is the same for every hit of one bug."""

    cause: str
    frames: tuple[str, ...] = ()
    """Of a crash, innermost first."""
    variant: str = ""
    """What tells apart the hazards of one cause."""
    is_specific: bool = False
    """It is enough to tell this bug from others in the same pass."""
    ending: Ending | None = None
    """Of the compiler or the compiled code, if the way that it ended is the symptom."""
    blame: str = ""
    """The cause in words, if the oracle can tell. Symptoms that share it are one bug's variants."""
    alternatives: tuple[str, ...] = field(default=(), compare=False)
    """Values of `cause` that a smaller program may show for the same fault."""
    culprit: str = field(default="", compare=False)
    """The name of the op in the output that goes wrong, and then any flags that make it so."""

    @property
    def cause_names_culprit(self) -> bool:
        """As that of poison does, however the poison shows."""
        return bool(self.culprit) and self.cause.endswith(self.culprit)

    @property
    def headline(self) -> str:
        """With only the innermost frame."""
        return str(replace(self, frames=self.frames[:1]))

    @property
    def place(self) -> str:
        return " in " + ", called from ".join(self.frames) if self.frames else ""

    @property
    def key(self) -> str:
        """The text by which ids and corpus records know this symptom. It never changes."""
        return self.cause + self.place + (f", {self.variant}" if self.variant else "")

    def __str__(self) -> str:
        variant = f", {wording(self.variant)}" if self.variant else ""
        return wording(self.cause) + self.place + variant


@dataclass(frozen=True, slots=True)
class Violation:
    oracle: str
    kind: Kind
    message: str
    """For a person. No code reads it."""
    symptom: Symptom
    execution: Execution | None = None
    checks: tuple[str, ...] = ()
    """FileCheck directives that this output fails and a correct one meets, if there are such."""
    culprits: tuple[Op | Value | Instruction, ...] = ()
    """What a drawing of the output should mark."""
    expected: str = ""
    """What would be right, for a person."""

    @property
    def stalls(self) -> bool:
        """The compiler or the compiled code does not finish, so each hit uses up a limit."""
        return self.symptom.ending is Ending.ENDLESS

    @property
    def is_native(self) -> bool:
        """It was seen in compiled code, where threads can make it come and go."""
        return self.execution is not None and self.execution.threads > 0


@dataclass(frozen=True, slots=True)
class Inconclusive:
    oracle: str
    gap: Gap

    @property
    def reason(self) -> str:
        return str(self.gap)


OracleResult = Violation | Inconclusive


@dataclass(frozen=True, slots=True)
class Oracle:
    """One check of a step, with the facts about its violations that triage needs."""

    name: str
    judge: Callable[[Evidence], Iterable[OracleResult]]
    runs_programs: bool = False
    """Its verdict comes from running the input and the output, so it needs both to run."""
    locates_faults: bool = False
    """It reads each fault off the IR, so two of its symptoms in one output are two failures."""
    compares_repeats: bool = False
    """It compares several runs of the compiler, so no single run shows its violation."""
    depends_on_heap: bool = False
    """Its violations depend on where the compiler's memory lies, so a run may miss them."""
    depends_on_schedule: bool = False
    """On real threads, its violations show only under some schedules."""
    vouches_for_output: bool = False
    """When it is inconclusive there is no valid output, so no other oracle has had its say."""
