"""ToolTarget, the target for a real toolchain: mlir-opt and the tools beside it."""

from __future__ import annotations

import copy
import re
import shlex
from collections.abc import Iterable, Sequence, Set
from dataclasses import replace
from functools import cached_property
from itertools import filterfalse

from scopecheck import process
from scopecheck.dialects.transform import (
    INTERPRETER,
    is_pattern_set,
    with_expanding_schedule,
    without_schedule,
)
from scopecheck.evidence import Outcome, Status
from scopecheck.fortran import listing
from scopecheck.ir import Module, Op, ParseError, print_module, read_module
from scopecheck.ir.editing import without_unreachable_blocks
from scopecheck.ir.reading.parts import TOO_DEEP, is_nested_too_deeply
from scopecheck.ir.syntax import is_bytecode
from scopecheck.oracles.diagnostics import first_error
from scopefuzz.catalogue.catalogue import BUILT_IN, Catalogue
from scopefuzz.catalogue.lowering import LOWERING, usual_steps, with_other_options
from scopefuzz.catalogue.passes import STACK_TO_SHARED
from scopefuzz.catalogue.steps import (
    TRANSLATE,
    FlangRun,
    Pass,
    Pipeline,
    Step,
    Translation,
    passes_of,
)
from scopefuzz.errors import UsageError
from scopefuzz.generate.core.features import SAMPLED, Profile, features_of
from scopefuzz.targets import patterns, probing, runner, toolchains, translate
from scopefuzz.targets.batches import SPLIT
from scopefuzz.targets.fingerprint import Fingerprint
from scopefuzz.targets.fortran.compilers import Compiler
from scopefuzz.targets.fortran.flang import Flang, rejected, rejection
from scopefuzz.targets.opt import (
    GENERIC,
    LOCAL_SCOPE,
    POISONED_HEAP,
    UNREGISTERED,
    pipeline_flag,
    portable,
    read_printed,
)
from scopefuzz.targets.paths import from_anywhere
from scopefuzz.targets.plain_opt import open_tool
from scopefuzz.targets.spellings import respell_ops
from scopefuzz.targets.target import GETTING_FLANG, Conditions, Rejection, Target

_DIALECT = re.compile(r'["!#](\w+)(?:[.<]|"\()')
"""Matches the dialect name of an op, a type or an attribute in generic form."""


def _needs_leniency(completed: process.Completed) -> bool:
    return not completed.ok and "unregistered" in completed.stderr


def _as_refusal(outcome: Outcome) -> Outcome:
    """Return the outcome of a schedule, whose errors only say that it does not apply."""
    return replace(outcome, status=Status.REFUSED) if outcome.status is Status.ERROR else outcome


class ToolTarget(Target):
    def __init__(
        self,
        toolchain: toolchains.Toolchain,
        arguments: Sequence[str] = (),
        catalogue: Catalogue = BUILT_IN,
    ) -> None:
        self.name, self.toolchain, self.catalogue = toolchain.name, toolchain, catalogue
        self.opt = open_tool(toolchain.opt, list(map(from_anywhere, arguments)))
        self.version = toolchains.version_of(toolchain.opt)
        self.libomp = str(toolchain.libomp() or toolchains.any_libomp() or "")
        self.rival: Compiler | None = None
        """The Fortran compiler of --baseline. A Flang is used only if gfortran will not do."""
        self._given_command = list(self.opt.command)
        self._skips_unknown = False
        self._is_unknown: dict[str, bool] = {}
        self._is_unregistered: dict[str, bool] = {}
        self._is_accepted: dict[frozenset[str], bool] = {}
        """For each set of dialect names, whether the tool accepts them as registered."""

    @property
    def fingerprint(self) -> str:
        return self._fingerprint.text

    @cached_property
    def _fingerprint(self) -> Fingerprint:
        translator = self.toolchain.translator or self.toolchain.tool("mlir-translate")
        others = (translator, self.flang and self.flang.path)
        commands = [[str(path), "--version"] for path in others if path]
        return Fingerprint.of([self._given_command, *commands])

    @cached_property
    def _capabilities(self) -> probing.Capabilities:
        return probing.probe(self.opt)

    @cached_property
    def _flags(self) -> frozenset[str]:
        drawn = (spec.pipeline(variant) for spec in self.catalogue for variant in spec.variants)
        names = {step.name for pipeline in drawn for step in pipeline}
        names.update(spec.name for spec in self.catalogue)
        return self.opt.passes_among(sorted({*names, STACK_TO_SHARED.name}))

    @property
    def _translator(self) -> translate.Translator | None:
        path = self.toolchain.translator or self.toolchain.tool("mlir-translate")
        return translate.Translator(path, self.opt) if path else None

    def _required_translator(self) -> translate.Translator:
        if (translator := self._translator) is None:
            raise UsageError(
                f"'{TRANSLATE}' needs --translator or an mlir-translate beside {self.toolchain.opt}"
            )
        return translator

    @property
    def flang(self) -> Flang | None:
        path = self.toolchain.flang or self.toolchain.tool("flang", "flang-new")
        return Flang(path) if path else None

    @property
    def second_compilers(self) -> Sequence[Compiler]:
        gfortran = toolchains.gfortran()
        usual = [Compiler(gfortran)] if gfortran else []
        is_named = self.rival and not isinstance(self.rival, Flang)
        return [*(() if is_named else usual), *filter(None, [self.rival])]

    def required_flang(self, what: str) -> Flang:
        if (flang := self.flang) is None:
            raise UsageError(f"{what} needs a flang beside {self.toolchain.opt}. {GETTING_FLANG}")
        return flang

    @property
    def arguments(self) -> tuple[str, ...]:
        return tuple(self.opt.command[1:])

    @cached_property
    def own_options(self) -> frozenset[str]:
        # Passes are indented further.
        return frozenset(
            re.findall(r"(?m)^  --?([\w-]+)", self.opt.run(["--help-hidden"], "").stdout)
        )

    @cached_property
    def _sampled_features(self) -> frozenset[str]:
        return probing.sampled_features(self.opt, self._translator, self._capabilities)

    @property
    def features(self) -> frozenset[str]:
        return self.basic_features | self._sampled_features.intersection(SAMPLED)

    @property
    def basic_features(self) -> frozenset[str]:
        lost = () if self.flang else features_of(Profile.FORTRAN)
        return self._capabilities.features.difference(lost, SAMPLED)

    @cached_property
    def lowering(self) -> tuple[Pass, ...]:
        return tuple(filter(self.offers, LOWERING))

    def offers(self, step: Step) -> bool:
        if isinstance(step, Pass) and (step.name not in self._flags or step.text == step.name):
            return step.name in self._flags
        try:
            self.require(step)
        except UsageError:
            return False
        return True

    def require(self, step: Step) -> None:
        match step:
            case Pass():
                self.anchored(step)
            case Translation():
                self._required_translator()
            case FlangRun():
                self.required_flang(f"'{step}'")

    def anchored(self, *passes: Pass) -> str:
        """Return the passes as the tool takes them, each with the nesting that it needs."""
        members = (one for step in passes for one in step.members)
        return ",".join(self.opt.anchored(one.text) for one in members if not self._skips(one))

    def anchors(self, step: Pass) -> list[str]:
        return [] if self._skips(step) else self.opt.anchors(step.text)

    def lacks(self, step: Pass) -> bool:
        if step.name not in self._is_unknown:
            said = self.opt.run([pipeline_flag(step.name)], "").stderr
            self._is_unknown[step.name] = "does not refer to a registered pass" in said
        return self._is_unknown[step.name]

    def skipping_unknown_passes(self) -> ToolTarget:
        twin = copy.copy(self)
        twin._skips_unknown = True
        return twin

    def _skips(self, step: Pass) -> bool:
        return self._skips_unknown and self.lacks(step)

    def respell(self, ops: Iterable[Op]) -> None:
        respell_ops(ops := list(ops), self._capabilities.respellings)
        # Releases differ in their sets of patterns, and a schedule does without one.
        for op in filter(is_pattern_set, ops):
            if op.name in self._missing_pattern_sets:
                op.detach()

    @cached_property
    def _missing_pattern_sets(self) -> frozenset[str]:
        return probing.missing_pattern_sets(self.opt)

    def read(self, text: str, source: str, flags: Sequence[str] = ()) -> Module:
        if listing.is_in(text):
            return read_module(text)
        if not is_bytecode(text) and is_nested_too_deeply(text):
            raise UsageError(f"{source}: {TOO_DEEP}")
        completed = self._run_on_any_dialect([GENERIC, *flags], text)
        if not completed.ok:
            place = re.search(r"<stdin>(:(\d+):\d+): error", completed.stderr)
            reason = first_error(completed.stderr) or "the tool died reading it"
            suffix, line = place.groups() if place else ("", "0")
            raise Rejection(source + suffix, self.name, reason, int(line))
        try:
            return read_printed(completed.stdout)
        except ParseError as error:
            raise UsageError(
                f"{source}: what {self.name} makes of it cannot be read: {error.problem}"
            ) from error

    def read_plainly(self, text: str, source: str) -> Module:
        """Parse IR with its aliases inlined, unless it has resources or distinct attributes."""
        return self.read(text, source, () if re.search(r"\{-#|distinct", text) else [LOCAL_SCOPE])

    def unregistered(self, names: Set[str]) -> frozenset[str]:
        """Return the op names among `names` that the tool has no definition of.

        The test is that only an unregistered op accepts a bare number as its properties.
        """
        if new := sorted(names - self._is_unregistered.keys()):
            samples = [f'"{name}"() <42> : () -> ()\n' for name in new]
            flags = [GENERIC, "--split-input-file", *{UNREGISTERED} - {*self.opt.command}]
            printed = self.opt.run(flags, SPLIT.join(samples), len(new)).stdout
            self._is_unregistered |= {name: f'"{name}"() <42' in printed for name in new}
        return frozenset(filter(self._is_unregistered.get, names))

    def admitting(self, modules: Iterable[Module]) -> ToolTarget:
        for module in filterfalse(listing.is_listing, modules):
            text = module.preamble + module.printed if module.printed else print_module(module)
            dialects = frozenset(_DIALECT.findall(text))
            if dialects not in self._is_accepted:
                completed = self.opt.run([], print_module(module))
                self._is_accepted[dialects] = not _needs_leniency(completed)
            if not self._is_accepted[dialects]:
                return self.lenient
        return self

    @cached_property
    def lenient(self) -> ToolTarget:
        if portable(self.arguments):
            return self
        twin = copy.copy(self)
        twin.opt, twin._is_accepted = self.opt.with_flag(UNREGISTERED), {}
        return twin

    def _run_on_any_dialect(self, flags: Sequence[str], text: str) -> process.Completed:
        completed = self.opt.run(flags, text)
        return self.lenient.opt.run(flags, text) if _needs_leniency(completed) else completed

    def verified(self, modules: Sequence[Module]) -> list[Module]:
        return self.admitting(modules).opt.verified(modules)

    def from_fortran(self, program: Module, pipeline: Pipeline, source: str) -> str:
        emitted = self.required_flang(source).to_mlir(listing.source_of(program))
        if isinstance(emitted, str):
            return emitted
        raise rejected(source, rejection(program, emitted))

    def write(self, module: Module) -> str:
        text = print_module(module)
        if listing.is_listing(module):
            return text
        completed = self._run_on_any_dialect([], text)
        return completed.stdout.rstrip() + "\n" if completed.ok else text

    def apply(self, step: Step, modules: Sequence[Module], conditions: Conditions) -> list[Outcome]:
        match step:
            case Pass():
                found = self.opt.apply(self.anchored(step), modules, conditions)
                return list(map(_as_refusal, found)) if INTERPRETER in step.name else found
            case FlangRun():
                flang = self.required_flang(f"'{step}'")
                return [flang.apply(step, module, conditions) for module in modules]
            case _:
                return self._required_translator().apply(modules, conditions)

    def lowering_for(self, module: Module) -> tuple[Pass, ...]:
        return tuple(filter(self.offers, usual_steps(without_schedule(module))))

    def lower(
        self, modules: Sequence[Module], time_scale: float = 2, *, otherwise: bool = False
    ) -> list[Outcome]:
        groups: dict[tuple[Pass, ...], list[Module]] = {}
        for module in modules:
            groups.setdefault(self.lowering_for(module), []).append(module)
        done = {one: Outcome(Status.OUTPUT, without_schedule(one)) for one in groups.pop((), ())}
        for steps, group in groups.items():
            # Dialect conversion does not visit unreachable blocks, so they would stay.
            pruned = [without_unreachable_blocks(without_schedule(module)) for module in group]
            rest = with_other_options(steps) if otherwise else steps
            if Pass(INTERPRETER) in rest:
                pruned = list(map(self._expanded, pruned))
                rest = tuple(step for step in rest if step.name != INTERPRETER)
            nested = (step.text if step in LOWERING else self.anchored(step) for step in rest)
            outcomes = self.opt.apply(
                ",".join(nested), pruned, Conditions(time_scale), verify=False
            )
            done.update(zip(group, outcomes, strict=True))
        return [done[module] for module in modules]

    def _expanded(self, module: Module) -> Module:
        """Return the module without the ops that only a schedule lowers, or as it is."""
        scheduled = [with_expanding_schedule(module)]
        (outcome,) = self.apply(Pass(INTERPRETER), scheduled, Conditions(time_scale=2))
        is_done = outcome.status is Status.OUTPUT and outcome.module
        return without_schedule(outcome.module) if is_done and outcome.module else module

    def command(self, steps: Pipeline, file: str, *, poison_heap: bool = False) -> str:
        if isinstance(steps[-1], FlangRun):
            return super().command(steps, file)
        stages = []
        if passes := passes_of(steps):
            stages.append([*self.opt.command, pipeline_flag(self.anchored(*passes))])
        if TRANSLATE in steps:
            stages.append(list(self._required_translator().command))
        stages[0].append(file)
        heap = POISONED_HEAP if poison_heap else {}
        settings = "".join(f"{name}={value} " for name, value in heap.items())
        return " | ".join(settings + shlex.join(stage) for stage in stages)

    def patterns_tried(self, step: Pass, module: Module) -> list[str]:
        return patterns.tried(self.opt, self.anchored(step), module)

    def patterns_fired(
        self, step: Pass, modules: Sequence[Module], known: Set[str]
    ) -> dict[str, Module | None]:
        return patterns.fired(self.opt, step, modules, known) if modules else {}

    def object_code(self, module: Module) -> bytes:
        path = self.toolchain.runner()
        return runner.object_code(path, self.opt, module, self.libomp) if path else b""

    def stuck_in(self, step: Pass, module: Module) -> list[str]:
        return self.opt.stuck_in(self.anchored(step), module)

    def memcheck(self, step: Pass, module: Module) -> str:
        return self.opt.memcheck(self.anchored(step), module)

    def has_changed(self) -> bool:
        return self._fingerprint.has_changed
