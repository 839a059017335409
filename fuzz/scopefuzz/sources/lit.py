"""Reads lit test files into chunks, each with the pipelines that its RUN lines give."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass, replace
from pathlib import Path

from scopefuzz.catalogue.steps import Pipeline, Step
from scopefuzz.errors import UsageError
from scopefuzz.mutate.runnable import programs_of
from scopefuzz.sources.libraries import with_libraries, without_preloading
from scopefuzz.sources.run_lines import (
    HOST_FEATURES,
    Run,
    confined,
    require_features,
    run_lines,
    run_of,
)
from scopefuzz.sources.source import (
    Input,
    Skipped,
)
from scopefuzz.sources.text import Chunk, chunks, read_text, without_definition_at
from scopefuzz.targets import Target
from scopefuzz.targets.target import Rejection

_EXPECTED = re.compile(r"//.*\bexpected-(error|warning|remark|note)\b")
_RECORDED = re.compile(r"(?m)^[ \t]*// *scopefuzz-pipeline: *(.*?)[ \t]*$")
_MOST_READINGS = 40


@dataclass(frozen=True, slots=True)
class Test:
    """One chunk of a lit test file, with the pipelines that its RUN lines give."""

    file: str
    line: int
    text: str
    pipelines: tuple[Pipeline, ...]
    libraries: tuple[Path, ...] = ()

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}"

    def programs(self, target: Target) -> Iterator[Input | Skipped]:
        """Yield the test's functions as programs, or as `Skipped` if the target rejects them."""
        text, origin = self.text, {"file": self.file, "line": self.line}
        for _ in range(_MOST_READINGS):
            try:
                module = Chunk(text, self.line).read(target.read_plainly, self.file)
                module = with_libraries(module, self.libraries, target)
            except UsageError as error:
                line = error.line if isinstance(error, Rejection) else 0
                reason = str(error).removeprefix(self.file).lstrip(":0123456789 ")
                rest = without_definition_at(text, line - self.line + 1)
                yield Skipped(f"{self.file}:{line}" if chunks(rest, "") else self.place, reason)
                if not chunks(text := rest, ""):
                    return
            else:
                for name, program in programs_of(module).items():
                    yield Input(program, {**origin, "function": name})
                return
        yield Skipped(self.place, f"more than {_MOST_READINGS} of its functions cannot be read")


def files_in(paths: Iterable[Path]) -> list[Path]:
    """Return the files among `paths`, and the .mlir files under the folders among them."""
    files = (f for p in paths for f in (sorted(p.rglob("*.mlir")) if p.is_dir() else [p]))
    return [path for path in dict.fromkeys(files) if not path.is_dir()]


class Reader:
    """Finds the tests in files, and keeps the reasons for those that it skips."""

    def __init__(self, target: Target, pipeline: Pipeline | None, features: Set[str]) -> None:
        self._target, self._pipeline, self._features = target, pipeline, HOST_FEATURES | features
        self._refusals: dict[Step, str] = {}
        self.skipped: list[Skipped] = []
        self.chunks_in = Counter[str]()
        """For each file that was met, the number of its chunks that could have been run."""

    def tests_in(self, path: Path) -> Iterator[Test]:
        self.chunks_in[str(path)] = 0
        try:
            text = read_text(path)
            runs = self._runs(path, text)
        except UsageError as error:
            self.skipped.append(Skipped(str(path), str(error)))
            return
        for marker, libraries in dict.fromkeys((run.marker, run.libraries) for run in runs):
            alike = (run for run in runs if (run.marker, run.libraries) == (marker, libraries))
            own = tuple(dict.fromkeys(run.pipeline for run in alike))
            for chunk in chunks(text, marker, is_asked_for=True):
                self.chunks_in[str(path)] += 1
                test = Test(str(path), chunk.line, chunk.text, own, libraries)
                if expected := _EXPECTED.search(chunk.text):
                    reason = f"it expects a diagnostic ({expected[1]})"
                    self.skipped.append(Skipped(test.place, reason))
                else:
                    yield test

    def _runs(self, path: Path, text: str) -> list[Run]:
        """Return the usable pipelines of a file, from its RUN lines or its corpus record.

        The record is preferred, since a corpus file's RUN lines also lower and execute the program.
        """
        recorded = [f"opt %s -p '{found}'" for found in _RECORDED.findall(text)]
        if not recorded:
            require_features(text, self._features)
        lines, runs, reasons = recorded or list(run_lines(text, self._features)), [], []
        file = str(path)
        for line in lines:
            try:
                run = run_of(line, Path(self._target.name).name)
                steps = self._pipeline or self._without_tool_flags(run.pipeline)
                steps, libraries = without_preloading(steps, path.parent)
                pipeline = steps if self._pipeline else confined(steps)
                runs.append(self._usable(replace(run, pipeline=pipeline, libraries=libraries)))
            except UsageError as error:
                reasons.append(str(error))
        if not runs:
            self.skipped.append(Skipped(file, reasons[0] if reasons else "it has no RUN line"))
        else:
            self.skipped += [
                Skipped(f"{file}, one RUN line", why) for why in dict.fromkeys(reasons)
            ]
        return runs

    def _without_tool_flags(self, pipeline: Pipeline) -> Pipeline:
        """Return the steps that are not options of the tool itself, such as its log level."""
        steps = tuple(step for step in pipeline if step.name not in self._target.own_options)
        if not steps:
            raise UsageError("it runs no pass")
        return steps

    def _usable(self, run: Run) -> Run:
        for step in run.pipeline:
            if step not in self._refusals:
                self._refusals[step] = ""
                try:
                    self._target.require(step)
                except UsageError as error:
                    self._refusals[step] = str(error)
            if self._refusals[step] and run.plugins:
                flags = (f"--tool-arg={flag.partition('=')[0]}=PATH" for flag in run.plugins)
                name = Path(run.plugins[0].partition("=")[2]).name
                raise UsageError(f"it loads {name}; give its path once, with {' '.join(flags)}")
            if self._refusals[step]:
                raise UsageError(self._refusals[step])
        return run
