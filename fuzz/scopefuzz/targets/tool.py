"""A target that is a real toolchain."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterable, Sequence, Set
from dataclasses import replace
from functools import cached_property
from hashlib import sha256

from scopecheck import process
from scopecheck.evidence import Outcome, Status
from scopecheck.ir import Module, Op, ParseError, print_module
from scopecheck.ir.editing import without_unreachable_blocks
from scopecheck.ir.opdef import defined_ops
from scopecheck.oracles.diagnostics import first_error
from scopefuzz.catalogue.lowering import LOWERING, usual_steps
from scopefuzz.catalogue.passes import STACK_TO_SHARED, all_passes
from scopefuzz.errors import UsageError
from scopefuzz.generate.core.features import Profile, features_of
from scopefuzz.targets import patterns, pipelines, probing, runner, toolchains, translate
from scopefuzz.targets.batches import SPLIT
from scopefuzz.targets.fortran.flang import Flang, level_of
from scopefuzz.targets.opt import (
    GENERIC,
    LOCAL_SCOPE,
    POISONED_HEAP,
    UNREGISTERED,
    read_printed,
)
from scopefuzz.targets.pipelines import TRANSLATE, gives_llvm, is_flang
from scopefuzz.targets.plain_opt import open_tool
from scopefuzz.targets.spellings import respell_ops
from scopefuzz.targets.target import Conditions, Rejection, Target

_MOST_STARTS_PER_PROGRAM = 0.1
_LARGE_BATCH = 32
_WASTE_WEIGHTS = {Status.TIMEOUT: 15, Status.CRASH: 4, Status.INVALID: 1, Status.REFUSED: 1}


class ToolTarget(Target):
    def __init__(self, toolchain: toolchains.Toolchain, arguments: Sequence[str] = ()) -> None:
        self.name, self.toolchain = toolchain.name, toolchain
        self.opt = open_tool(toolchain.opt, arguments)
        self.version = toolchains.version_of(toolchain.opt)
        self.libomp = str(toolchain.libomp() or toolchains.any_libomp() or "")
        self._stamps = self._current_stamps()
        self._given_arguments = tuple(arguments)
        self._is_unregistered: dict[str, bool] = {}
        self._usual_seconds: dict[str, float] = {}

    @property
    def fingerprint(self) -> str:
        return sha256(repr((self._stamps, self._given_arguments)).encode()).hexdigest()[:16]

    @cached_property
    def _capabilities(self) -> probing.Capabilities:
        return probing.probe(self.opt, self._translator)

    @cached_property
    def _flags(self) -> frozenset[str]:
        steps = (step for spec in all_passes() for way in spec.variants for step in way.after)
        names = {*map(pipelines.pass_name, steps), *(spec.name for spec in all_passes())}
        return self.opt.passes_among(sorted({*names, STACK_TO_SHARED}))

    @property
    def _translator(self) -> translate.Translator | None:
        path = self.toolchain.translator or self.toolchain.tool("mlir-translate")
        return translate.Translator(path, self.opt) if path else None

    @property
    def flang(self) -> Flang | None:
        path = self.toolchain.tool("flang", "flang-new")
        return Flang(path) if path else None

    def _required_flang(self, what: str) -> Flang:
        if self.flang is None:
            raise UsageError(f"{what} needs a flang beside {self.toolchain.opt}")
        return self.flang

    @property
    def arguments(self) -> tuple[str, ...]:
        return tuple(self.opt.command[1:])

    @property
    def features(self) -> frozenset[str]:
        lost = () if self.flang else features_of(Profile.FORTRAN)
        return self._capabilities.features.difference(lost)

    @cached_property
    def lowering(self) -> tuple[str, ...]:
        return tuple(filter(self.offers, LOWERING))

    def offers(self, step: str) -> bool:
        if step == TRANSLATE:
            return self._translator is not None
        if is_flang(step):
            return self.flang is not None
        if pipelines.pass_name(step) not in self._flags:
            return False
        try:
            return "{" not in step or bool(self.opt.anchored(step))
        except UsageError:
            return False

    def require(self, step: str) -> None:
        if is_flang(step):
            self._required_flang(f"'{step}'")
            level_of(step)
        elif step != TRANSLATE:
            self.opt.anchored(step)
        elif self._translator is None:
            raise UsageError(
                f"'{TRANSLATE}' needs --translator or an mlir-translate beside {self.toolchain.opt}"
            )

    def anchors(self, step: str) -> list[str]:
        return [] if gives_llvm(step) else self.opt.anchors(step)

    def respell(self, ops: Iterable[Op]) -> None:
        respell_ops(ops, self._capabilities.respellings)

    def read(self, text: str, source: str, flags: Sequence[str] = ()) -> Module:
        completed = self.opt.run([GENERIC, *flags], text)
        if (
            not completed.ok
            and "unregistered" in completed.stderr
            and UNREGISTERED not in self.opt.command
        ):
            self.opt.command.append(UNREGISTERED)
            return self.read(text, source, flags)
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
        """Resources and distinct attributes cannot be written out."""
        return self.read(text, source, () if re.search(r"\{-#|distinct", text) else [LOCAL_SCOPE])

    def unregistered(self, names: Set[str]) -> frozenset[str]:
        """Only such an op takes a number for its properties."""
        if new := sorted(names - self._is_unregistered.keys()):
            samples = [f'"{name}"() <42> : () -> ()\n' for name in new]
            flags = [GENERIC, "--split-input-file", *{UNREGISTERED} - {*self.opt.command}]
            printed = self.opt.run(flags, SPLIT.join(samples), len(new)).stdout
            self._is_unregistered |= {name: f'"{name}"() <42' in printed for name in new}
        found = frozenset(filter(self._is_unregistered.get, names))
        if found and UNREGISTERED not in self.opt.command:
            self.opt.command.append(UNREGISTERED)
        return found

    def verified(self, modules: Sequence[Module]) -> list[Module]:
        self.unregistered({op.name for m in modules for op in m.op.walk()} - defined_ops().keys())
        return self.opt.verified(modules)

    def from_fortran(self, text: str, source: str) -> str:
        return self._required_flang(source).to_mlir(text, source)

    def write(self, module: Module) -> str:
        text = print_module(module)
        completed = self.opt.run([], text)
        return completed.stdout.rstrip() + "\n" if completed.ok else text

    def apply(self, step: str, modules: Sequence[Module], conditions: Conditions) -> list[Outcome]:
        before = process.children_cpu_seconds()
        if step == TRANSLATE and self._translator:
            outcomes = self._translator.apply(modules, conditions)
        elif is_flang(step):
            flang = self._required_flang(f"'{step}'")
            return [flang.apply(step, module, conditions) for module in modules]
        else:
            passes = ",".join(map(self.opt.anchored, pipelines.parse(step)))
            outcomes = self.opt.apply(passes, modules, conditions)
        return self._charged(step, outcomes, process.children_cpu_seconds() - before)

    def _charged(self, step: str, outcomes: list[Outcome], seconds: float) -> list[Outcome]:
        """Share among the failures what the batch took beyond the cheapest that was seen."""
        start = self.opt.start_seconds
        usual = self._usual_seconds.get(step, start * _MOST_STARTS_PER_PROGRAM)
        if len(outcomes) >= _LARGE_BATCH:
            usual = self._usual_seconds[step] = min(usual, max(0, seconds - start) / len(outcomes))
        weights = [_WASTE_WEIGHTS.get(outcome.status, 0) for outcome in outcomes]
        share = max(0, seconds - start - usual * len(outcomes)) / (sum(weights) or 1)
        pairs = zip(outcomes, weights, strict=True)
        return [replace(o, waste=share * weight) if weight else o for o, weight in pairs]

    def lowering_for(self, module: Module) -> tuple[str, ...]:
        return tuple(filter(self.offers, usual_steps(module)))

    def lower(self, modules: Sequence[Module]) -> list[Outcome]:
        groups: dict[tuple[str, ...], list[Module]] = {}
        for module in modules:
            groups.setdefault(self.lowering_for(module), []).append(module)
        done = {module: Outcome(Status.OUTPUT, module) for module in groups.pop((), ())}
        for steps, group in groups.items():
            # Dialect conversion does not visit unreachable blocks, so they would stay.
            pruned = list(map(without_unreachable_blocks, group))
            nested = (step if step in LOWERING else self.opt.anchored(step) for step in steps)
            outcomes = self.opt.apply(
                ",".join(nested), pruned, Conditions(time_scale=2), verify=False
            )
            done.update(zip(group, outcomes, strict=True))
        return [done[module] for module in modules]

    def command(self, steps: Sequence[str], file: str, *, poison_heap: bool = False) -> str:
        if is_flang(steps[-1]):
            return super().command(steps, file)
        passes = ",".join(self.opt.anchored(step) for step in steps if step != TRANSLATE)
        stages = [[*self.opt.command, pipelines.flag(passes)]] if passes else []
        stages += (
            [list(self._translator.command)] if TRANSLATE in steps and self._translator else []
        )
        stages[0].append(file)
        settings = "".join(f"{name}={value} " for name, value in POISONED_HEAP.items())
        return " | ".join(settings * poison_heap + shlex.join(stage) for stage in stages)

    def patterns_tried(self, step: str, module: Module) -> list[str]:
        if gives_llvm(step):
            return []
        passes = ",".join(map(self.opt.anchored, pipelines.parse(step)))
        return patterns.tried(self.opt, passes, module)

    def patterns_fired(
        self, step: str, modules: Sequence[Module], known: Set[str]
    ) -> dict[str, Module | None]:
        if gives_llvm(step) or not modules:
            return {}
        return patterns.fired(self.opt, step, modules, known)

    def object_code(self, module: Module) -> bytes:
        path = self.toolchain.runner()
        return runner.object_code(path, self.opt, module, self.libomp) if path else b""

    def memcheck(self, step: str, module: Module) -> str:
        return "" if gives_llvm(step) else self.opt.memcheck(self.opt.anchored(step), module)

    def has_changed(self) -> bool:
        return self._current_stamps() != self._stamps

    def _current_stamps(self) -> list[tuple[str, int, int]]:
        """A shared build keeps its passes in a library."""
        opt = self.toolchain.opt.resolve()
        files = [
            opt,
            self.toolchain.translator or self.toolchain.tool("mlir-translate"),
            *opt.parent.parent.glob("lib/libMLIR.so*"),
        ]
        found = [(str(path), path.stat()) for path in files if path and path.exists()]
        return [(name, stat.st_size, stat.st_mtime_ns) for name, stat in found]
