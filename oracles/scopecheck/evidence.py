"""The evidence about one step of a pipeline on one program, and the verdicts that oracles give."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence, Set
from dataclasses import dataclass, field, replace
from enum import Enum, IntEnum, StrEnum
from functools import cached_property
from itertools import compress

from scopecheck.engine.inputs.call import Call
from scopecheck.engine.runs import Ending, Fact, Run
from scopecheck.fortran.transcripts import Linked
from scopecheck.ir import Module, Op, Value
from scopecheck.ir.llvm_ir import Instruction, LlvmModule
from scopecheck.symptoms import wording


class Status(Enum):
    OUTPUT = "output"
    REJECTED = "input rejected"
    REFUSED = "pass refused"
    """The pass failed with a diagnostic that is listed as a clean refusal."""
    ERROR = "unlisted error"
    """The pass failed with a diagnostic that is neither a listed refusal nor a sign of a bug."""
    INVALID = "invalid output"
    CRASH = "crash"
    TIMEOUT = "timeout"
    BROKEN = "not an answer"
    """The tool printed nothing or garbage, or exited with a status that no diagnostic explains."""
    UNTRIED = "untried"
    """The program was not run, because its batch was told to end at the first crash or hang."""


@dataclass(frozen=True, slots=True)
class Erasure:
    """The reference rewriter's record of an op that it erased."""

    op: str
    kind: str
    """The family of the erased op, as `OpDef.family` names it."""
    users: tuple[str, ...]
    """The ops that used the op's results when it was erased, or were given such a use later."""


@dataclass(frozen=True)
class Outcome:
    status: Status
    module: Module | None = None
    """The step's output, even if it is invalid. None if the tool did not print any MLIR."""
    llvm: LlvmModule | None = None
    diagnostics: str = ""
    exit_status: int = 0
    erasures: tuple[Erasure, ...] = ()
    text: str = ""
    """The output as the tool printed it, in place of `module`, if it was not to be parsed."""

    @cached_property
    def ops(self) -> Sequence[Op]:
        """Every op of the output, in printed order. Cached, since several oracles walk them."""
        return self.module.op.walk() if self.module else ()


class Assumption(StrEnum):
    """Something that a pass may take for granted about how functions are called."""

    DISTINCT_ARGUMENTS = "distinct-arguments"
    FINITE_FLOATS = "finite-floats"
    SIZES_FIT_VECTORS = "sizes-fit-vectors"


_WITHOUT = {
    Assumption.DISTINCT_ARGUMENTS: "arguments that overlap",
    Assumption.FINITE_FLOATS: "floats that are not finite",
    Assumption.SIZES_FIT_VECTORS: "sizes that exceed a new mask",
}


@dataclass(frozen=True, slots=True)
class Execution:
    """One call of a function, run on the step's input and on its output.

    The input runs in the interpreter, and the output there or natively. Both sides of a kernel, a
    function that is too much work for the interpreter, run natively.
    """

    call: Call
    expected: Run
    actual: Run | None
    """The run of the output. None if it was skipped because the input's run is unusable."""
    threads: int = 0
    """The thread count of a native run. Zero means that the output was interpreted."""
    alternatives: tuple[Run, ...] = ()
    """Runs of the input under other schedules, made only if `actual` differs from `expected`."""
    conditions: tuple[str, ...] = ()
    """Words for what else the runs rest on, such as "with vscale 2"."""

    @property
    def is_of_kernel(self) -> bool:
        return self.expected.arrays is not None

    @property
    def engine(self) -> str:
        """The words for how the output was run."""
        if self.threads:
            return f"natively on {self.threads} threads"
        return "compiled" if self.is_of_kernel else "interpreted"

    @property
    def breaks(self) -> list[Assumption]:
        """The assumptions that do not hold in this call."""
        facts = self.expected.facts
        is_given = Fact.PICKS_NOT_FINITE in facts and not self.call.has_finite_floats
        is_cut = self.actual is not None and Fact.SHORT_MASK in self.actual.facts - facts
        broken = (self.call.has_overlap, is_given or Fact.NOT_FINITE in facts, is_cut)
        return list(compress(Assumption, broken))

    @property
    def occasion(self) -> str:
        """The words that open the message of a violation, if no call that breaks less shows it."""
        needed = " and ".join(_WITHOUT[one] for one in self.breaks)
        return f"only with {needed}, for {self.call}" if needed else f"for {self.call}"


@dataclass(frozen=True, slots=True)
class NativeRuns:
    module: Module
    """The MLIR module that was translated and compiled for these runs."""
    executions: Sequence[Execution]
    rests_on_one_libomp: bool = False
    """Whether some runs failed, and neither the interpreter nor a second libomp confirms it."""


class Doubt(Enum):
    """A reason why a check is inconclusive. The value is its wording, with `{}` for each detail."""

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
    OPEN_ROUNDING = "floats were not compared, since the program leaves their rounding open"
    INEXACT = "floats were not compared, since they come from a function that is not exact"
    NOT_COMPARED = "{} was not compared"
    UNKNOWN_ATTRIBUTE = "the interpreter does not know the attribute {} of '{}'"
    NEW_PROMISE = "the output promises more with the attribute {} of '{}', which is not checked"
    WEAKER_ORDER = "the output lacks a {}, which other threads may count on"
    OUTPUT_GUESSES = "only the output depends on an undefined value, or on a choice of the target"
    COPY_MAY_ALIAS = "the results differ, but the input writes to a buffer whose copy may alias it"
    UNUSED_STRIDE = "the results differ, but the input reads a stride that no element uses"
    TEST_PASS = "the results differ, but a test pass or this schedule need not keep them: {}"
    INDEX_NARROWED = "the results differ, but index is narrowed, and some index needs its width"
    OUTPUT_UNSUPPORTED = "in the output, {}"
    CALLS_LOST = "a native run made more calls than its log holds"
    UNSUPPORTED = "{}"
    INPUT_FAILS = "the input {}"
    NOT_ASSUMED = "no call of @{} keeps to what the pass assumes"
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
    OWN_LOWERING = "the input's ops get their meaning from {}, so its own patterns were not judged"
    RETYPED = "the pass changed a type in the signature of @{}, so its values cannot be compared"
    KERNEL_NOT_RUN = "a call is too much for the interpreter, and was not run natively: {}"
    LOWERING_DIFFERS = "compiled code differs, but {}"
    SKIMMED_OUTPUT_FAILS = "a run of the ends of the output's loops {}"
    SOURCE_RACES = "the source has a race: {}"
    RACES_UNJUDGED = "races were not judged: {}"
    MODEL_FAULT = "the executables agree, but in the model {}"
    NO_SECOND_COMPILER = "the front end was not judged: {}"
    REFERENCE_FAILS = "with {}, the program {}"
    NO_SINGLE_RESULT = "{}, but {}"
    NO_MAIN_PROGRAM = "there is no main program, and no procedure that a driver can call"
    NOT_DRIVEN = "a procedure cannot be called: no value can be made for an argument of {}"
    BASELINE = "{} here, but the baseline {}"


@dataclass(frozen=True, slots=True)
class Gap:
    """Something that a check could not examine, with the reason and the details for its message."""

    doubt: Doubt
    details: tuple[str, ...] = ()
    call: Call | None = field(default=None, compare=False)
    """The first call that the gap applies to, if it is about particular arguments."""

    @classmethod
    def of(cls, doubt: Doubt, *details: str) -> Gap:
        return cls(doubt, details)

    @property
    def summary(self) -> str:
        return str(self.doubt.value.format(*self.details))

    def __str__(self) -> str:
        return self.summary + (f", for {self.call}" if self.call else "")


class Freeing(IntEnum):
    """What a pass promises about freeing heap memory. A pipeline keeps its weakest promise."""

    LEFT_TO_OTHERS = 0
    AS_BEFORE = 1
    ALL = 2


@dataclass(frozen=True, slots=True)
class Evidence:
    before: Module
    outcome: Outcome
    repeats: Sequence[Outcome] = ()
    """The outcomes of further runs of the same step on the same input."""
    needs_poisoned_heap: bool = False
    """Whether the failure shows only when the compiler's memory is overwritten as it is freed."""
    memcheck: str = ""
    """Valgrind's report on the failing run of the compiler, if valgrind was run."""
    spans_passes: bool = False
    """Whether the step is several passes that ran in one process."""
    may_erase_symbols: bool = False
    narrows_index: bool = False
    assumes: Set[Assumption] = frozenset()
    keeps_meaning: bool = True
    """Whether the step claims that its output does what its input does."""
    makes_blocks_of: Sequence[str] = ()
    """The dialects, such as scf, whose regions the pass lowers to blocks and branches."""
    via_fortran: str = ""
    """If Flang compiled the input as Fortran, its flag for the level of optimization."""
    linked: Linked | None = None
    """For a listing, the runs of its executables."""
    freeing: Freeing = Freeing.AS_BEFORE
    lowered_by: Sequence[str] = ()
    """The passes that gave a meaning to ops which have no OpDef."""
    missing_anchor: str = ""
    """The name of the op that the pass is nested on, if the program has no such op."""
    output_share: float = 1.0
    """The fraction of the compiler's successful runs that gave this particular output."""
    executions: Sequence[Execution] = ()
    """The calls for which the output was run in the interpreter."""
    interpreted: Module | None = None
    """For a translation, the LLVM IR imported as the llvm dialect, as the interpreter ran it."""
    must_run: Sequence[Op] = ()
    """The changed ops of input and output that some run must reach for a full verdict."""
    native: NativeRuns | None = None
    not_executed: Sequence[Gap] = ()
    """The reasons why the program, or a function of it, was not run."""

    @property
    def rate(self) -> float:
        """The fraction of the compiler's runs that ended like `outcome`."""
        runs = [self.outcome, *self.repeats]
        return sum(run.status is runs[0].status for run in runs) / len(runs) * self.output_share


class Kind(StrEnum):
    """The class of a violation, listed from the most severe to the least."""

    WRONG_CODE = "wrong-code"
    INVALID_IR = "invalid-ir"
    CRASH = "crash"
    HANG = "hang"
    HAZARD = "hazard"


@dataclass(frozen=True, slots=True)
class Symptom:
    """The part of a violation that is the same for every failure of one bug.

    Its strings are hashed into the ids of findings, so they never change. `str` gives the wording
    for people.
    """

    cause: str
    frames: tuple[str, ...] = ()
    """The names of the functions in a crash's stack trace, innermost first."""
    variant: str = ""
    """A key that tells apart different forms of one `cause`, such as the construct involved."""
    is_specific: bool = False
    """Whether the symptom alone tells this bug from other bugs in the same pass."""
    ending: Ending | None = None
    """How the compiler or the compiled code ended, if that ending is itself the symptom."""
    blame: str = ""
    """A key for the root cause, if the oracle can tell it. Symptoms that share it are one bug."""
    alternatives: tuple[str, ...] = field(default=(), compare=False)
    """Other values of `cause` that a reduced program may show for the same bug."""
    culprit: str = field(default="", compare=False)
    """The name of the op in the output that goes wrong, followed by any flags such as `nsw`."""

    @property
    def cause_names_culprit(self) -> bool:
        """Whether `cause` already ends with the culprit, as "poison from arith.addi" does."""
        return bool(self.culprit) and self.cause.endswith(self.culprit)

    @property
    def headline(self) -> str:
        """The symptom's wording for a title, with only the innermost stack frame."""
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
    """A description of the violation for people. Ids do not depend on it."""
    symptom: Symptom
    execution: Execution | None = None
    checks: tuple[str, ...] = ()
    """FileCheck directives that this output fails and a correct output meets. May be empty."""
    culprits: tuple[Op | Value | Instruction, ...] = ()
    """The ops, values and instructions that a drawing of the output should highlight."""
    expected: str = ""
    """A description, for people, of what a correct output would do."""
    blamed: str = ""
    """The pass at fault, if the step is a whole compiler and that is known."""

    @property
    def stalls(self) -> bool:
        """Whether the compiler or compiled code hangs, so each reproduction costs a timeout."""
        return self.symptom.ending is Ending.ENDLESS

    @property
    def is_native(self) -> bool:
        """Whether the violation was seen in compiled code, where real threads can make it flaky."""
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
    """Whether the oracle's verdict comes from running the input and the output."""
    locates_faults: bool = False
    """Whether the oracle finds each fault in the IR, so two symptoms in one output are two bugs."""
    compares_repeats: bool = False
    """Whether the oracle compares several runs of the compiler, so one run cannot fail it."""
    depends_on_schedule: bool = False
    """Whether, on real threads, the oracle's violations show only under some schedules."""
    vouches_for_output: bool = False
    """Whether an inconclusive result means that there is no valid output for other oracles."""
