"""Builds a Fortran program with Flang and with a second compiler, and runs what they make."""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from scopecheck import scratch
from scopecheck.engine.runs import Ending
from scopecheck.evidence import Doubt, Evidence, Gap, Outcome, Status
from scopecheck.fortran import listing
from scopecheck.fortran.model import Model, Modelled
from scopecheck.fortran.transcripts import Linked, Transcript, Vetting
from scopecheck.ir import Module, graph
from scopecheck.ir.llvm_ir import LlvmModule
from scopecheck.oracles import executable
from scopecheck.process import Completed, Limits
from scopefuzz.catalogue.steps import FlangRun
from scopefuzz.checking.effort import Effort
from scopefuzz.targets import Target
from scopefuzz.targets.fortran import blame, compilers, flang
from scopefuzz.targets.fortran.compilers import Compiler, Executable

THREAD_COUNTS = (1, 2, 4)
_REFERENCE = Limits(cpu_seconds=10, idle_seconds=10)
_SLOWDOWN = 10
"""How many times as long as the reference an executable of Flang's may take before it hangs."""
_LEAST_SECONDS = 2
_REPEATS = 3
"""How many more times a reference is run, or a compiler whose failures may be flaky."""


def evidence_of(target: Target, step: FlangRun, program: Module, effort: Effort) -> Evidence:
    """Return the evidence of what Flang does with a listing."""
    with scratch.kept() as folder:
        return _Trial(target, program, effort, folder).evidence(step)


def is_accepted(compiler: Compiler, program: Module) -> bool:
    return compiler.compile(listing.source_of(program), ["-fsyntax-only"]).ok


@dataclass
class _Trial:
    target: Target
    program: Module
    effort: Effort
    folder: Path
    gaps: list[Gap] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._flang = self.target.required_flang("a Fortran program")
        self._source, self._seconds = listing.source_of(self.program), 0.0

    def _build(self, compiler: Compiler, *options: str) -> Executable | Completed:
        return compiler.build(self._source, options, self.folder, self.effort.time_scale)

    def evidence(self, step: FlangRun) -> Evidence:
        runs_it = self.effort.fuel and listing.has_main_program(self.program)
        evidence = Evidence(self.program, Outcome(Status.OUTPUT), via_fortran=step.levels[-1])
        built: dict[str, Executable] = {}
        for level in step.levels:
            options = [level] if runs_it else [level, "-S", "-emit-llvm"]
            results = [
                self._build(self._flang, *options) for _ in range(1 + _REPEATS * self.effort.fresh)
            ]
            outcomes = [self._failure(one) for one in results if isinstance(one, Completed)]
            if outcomes:
                others = [*outcomes[1:], *[evidence.outcome] * (len(results) - len(outcomes))]
                return replace(evidence, outcome=outcomes[0], repeats=others, via_fortran=level)
            assert isinstance(results[0], Executable)
            built[level] = replace(results[0], compiler=f"{self._flang.name} at {level}")
        if self.effort.fuel:
            self.gaps += [Gap.of(Doubt.NOT_DRIVEN, name) for name in listing.left_out(self.program)]
            self.gaps += [] if runs_it else [Gap(Doubt.NO_MAIN_PROGRAM)]
        linked = self._linked(built) if runs_it else None
        return replace(evidence, linked=linked, not_executed=self.gaps)

    def _failure(self, completed: Completed) -> Outcome:
        outcome = flang.outcome_of(completed)
        if outcome.status is not Status.ERROR:
            return outcome
        if "undefined reference" in completed.stderr:
            reason = f"error: the program does not link: {compilers.first_error(completed)}"
            return Outcome(Status.REFUSED, diagnostics=reason)
        return Outcome(Status.REJECTED, diagnostics=flang.rejection(self.program, completed))

    def _reference(self) -> tuple[Compiler, Executable] | None:
        reasons = []
        for compiler in self.target.second_compilers:
            if isinstance(built := self._build(compiler, "-O0"), Executable):
                return compiler, replace(built, has_large_stack=True)
            reasons.append(f"{compiler.name} rejects the program: {compilers.first_error(built)}")
        reason = next(iter(reasons), "there is no gfortran, and no --baseline")
        self.gaps.append(Gap.of(Doubt.NO_SECOND_COMPILER, reason))
        return None

    def _run_reference(self, built: Executable, threads: int) -> Transcript:
        began = time.monotonic()
        transcript = built.run(threads, self._scaled(_REFERENCE))
        self._seconds = max(self._seconds, time.monotonic() - began)
        return transcript

    def _scaled(self, usual: Limits) -> Limits:
        scale = min(self.effort.time_scale, 2)
        return Limits(usual.cpu_seconds * scale, idle_seconds=usual.idle_seconds * scale)

    def _run(self, built: Executable, threads: int) -> Transcript:
        seconds = _LEAST_SECONDS + _SLOWDOWN * self._seconds
        return built.run(threads, self._scaled(Limits(seconds * threads, idle_seconds=seconds)))

    def _runs(
        self, built: Executable, counts: Sequence[int], llvm: LlvmModule | None
    ) -> Iterator[Transcript]:
        """Yield a run of Flang's executable on each number of threads, up to one that fails."""
        for threads in counts:
            run = (
                self._run(built, threads) if self._seconds else self._run_reference(built, threads)
            )
            if compilers.ends_by_stack(run):
                roomy = self._run(replace(built, has_large_stack=True), threads)
                # Where arrays go is the compiler's choice, but a loop must not use up the stack.
                is_leak = roomy.ending is not run.ending and llvm and _allocates_in_a_loop(llvm)
                run = replace(run, ending=Ending.STACK_OVERFLOW, said="") if is_leak else roomy
            yield run
            if run.ending is Ending.ENDLESS:
                return

    def _linked(self, built: dict[str, Executable]) -> Linked:
        reference, second = self._reference(), list[Transcript]()
        is_parallel = any(map(listing.is_directive, listing.statements_in(self.program)))
        counts: Sequence[int] = THREAD_COUNTS if is_parallel else THREAD_COUNTS[:1]
        for threads in counts if reference else ():
            assert reference is not None
            second.append(self._run_reference(reference[1], threads))
            if second[-1].ending is Ending.ENDLESS:
                counts = counts[: len(second)]
                break
        llvm = self._flang.to_llvm(self._source, self.effort.time_scale)
        tested = [run for one in built.values() for run in self._runs(one, counts, llvm)]
        model = Model(self.program, llvm) if llvm else None
        linked = Linked(tested, second, Modelled("Flang gives no LLVM IR"))
        mismatch = executable.first_mismatch(self.program, linked)
        if model and (is_parallel or mismatch):
            linked = replace(linked, model=model.examine())
            mismatch = executable.first_mismatch(self.program, linked)
        if mismatch is None or linked.model.race:
            return linked
        compiler, plain = reference or (self._flang, next(iter(built.values())))
        vetting = self._vetting(compiler, plain, mismatch.expected.threads)
        if model and is_parallel and linked.model.is_complete:
            vetting = replace(vetting, model_prints=model.other_prints(mismatch.expected.threads))
        linked = replace(linked, vetting=vetting)
        is_wanted = self.effort.careful and mismatch.is_right_unoptimized
        if not is_wanted or executable.excuse_for(mismatch, self.program, linked):
            return linked
        level = next(at for at, one in built.items() if one.compiler == mismatch.actual.compiler)

        def is_wrong(one: Executable) -> bool:
            tried = replace(
                linked, tested=[*tested[: len(counts)], self._run(one, mismatch.actual.threads)]
            )
            return executable.first_mismatch(self.program, tried) is not None

        return replace(
            linked,
            blamed=blame.pass_at_fault(self._flang, self._source, level, self.folder, is_wrong),
        )

    def _vetting(self, compiler: Compiler, plain: Executable, threads: int) -> Vetting:
        repeats = [self._run_reference(plain, threads) for _ in range(_REPEATS)]
        for options in compiler.variants:
            if isinstance(variant := self._build(compiler, *options), Executable):
                named = replace(plain, path=variant.path, compiler=f"{compiler.name} {options[0]}")
                repeats.append(self._run_reference(named, threads))
        for failed in (run for run in repeats if run.ending is Ending.SIGNAL):
            return Vetting(repeats, f"with checks, {failed.compiler} {failed.how_it_ends}")
        complaint = plain.memcheck(threads, self._scaled(_REFERENCE))
        said = f"valgrind says '{complaint}'" if complaint else ""
        return Vetting(repeats, said, is_memchecked=complaint is not None)


def _allocates_in_a_loop(llvm: LlvmModule) -> bool:
    """Whether some function takes fresh stack on each turn of a loop, and never gives it back."""
    for function in llvm.functions.values():
        labels = [block.label for block in function.blocks]
        is_freed = any("@llvm.stackrestore" in one.body for one in function.instructions())
        places = (labels.index(alloca.block) for alloca in function.allocas)
        if not is_freed and any(graph.cycle_through(function.edges, place) for place in places):
            return True
    return False
