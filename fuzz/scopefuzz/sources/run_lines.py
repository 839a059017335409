"""Works out the pipeline of a lit test from its RUN lines, without executing them."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import PurePath

from scopefuzz.catalogue.steps import TRANSLATE, Pipeline, parse
from scopefuzz.errors import UsageError
from scopefuzz.sources.text import SPLIT_MARKER

_DIRECTIVE = re.compile(r"(?m)^[ \t]*//+[ \t]*(RUN|DEFINE|REDEFINE):[ \t]*(.*?)[ \t]*$")
_OF_NO_ACCOUNT = re.compile(
    r"(allow-unregistered-dialect|verify-.*|mlir-(print|disable|elide|timing|pass-stat|pretty).*"
    r"|emit-bytecode|print-op-generic|output-split-marker|debug|dump-pass-pipeline)"
)
"""Matches the flags of mlir-opt that do not change what the passes do."""
_WITH_A_VALUE = ("o", "p", "pass-pipeline", "passes", "debug-only")
_OUTSIDE = re.compile(r"""(?<=[=,{\s"'])[/~]|(?<![^=,{\s"'/])\.\.(?![^/,}\s"'])""")
"""Matches where an option names a path that is absolute or goes up a folder."""
_LONGEST_LINE = 1 << 16


@dataclass(frozen=True, slots=True)
class Run:
    pipeline: Pipeline
    marker: str = ""
    """The line at which the test file is split into chunks, or "" if it is not split."""


def run_lines(text: str) -> Iterator[str]:
    """Yield the RUN lines of a lit test, with continuations joined and DEFINEs substituted."""
    defined: dict[str, str] = {}
    begun = ""
    for kind, piece in _DIRECTIVE.findall(text):
        line, begun = begun + piece, ""
        if line.endswith("\\"):
            begun = line[:-1] + " "
        elif kind == "RUN":
            # As lit does, once each, and the latest first.
            for name, value in reversed(defined.items()):
                line = line.replace(name, value)[:_LONGEST_LINE]
            yield line
        else:
            name, _, value = line.partition("=")
            defined[name.strip()] = value.strip()


def run_of(line: str, tool: str = "") -> Run:
    """Return the pipeline that a RUN line runs on its own file. Raises UsageError if there is none.

    Any program whose name ends in "opt" or is `tool` is taken to be the target.
    """
    steps: list[str] = []
    marker = ""
    for number, (program, *words) in enumerate(_stages(line)):
        name = PurePath(program).name
        if not (name == tool or re.search(r"(opt|translate)\W?$", name)):
            if number:
                break
            raise UsageError("it expects a failure" if name == "not" else f"it runs {name}")
        if not number and "%s" not in words:
            raise UsageError("it reads another file")
        for flag, value in _flags(words):
            if flag == "split-input-file":
                marker = marker if number else value or SPLIT_MARKER
            elif flag in ("p", "pass-pipeline", "passes"):
                steps += map(str, parse(value))
            elif flag == "mlir-to-llvmir":
                steps.append(TRANSLATE.text)
            elif not (flag in _WITH_A_VALUE or _OF_NO_ACCOUNT.fullmatch(flag)):
                steps.append(f"{flag}{{{value}}}" if value else flag)
        if TRANSLATE.text in steps:
            break
    if not steps:
        raise UsageError("it runs no pass")
    return Run(parse(",".join(steps)), marker)


def confined(pipeline: Pipeline) -> Pipeline:
    """Return a test's pipeline. Raises UsageError if it could write outside the scratch folder."""
    for step in pipeline:
        if _OUTSIDE.search(step.text):
            raise UsageError(f"an option of {step.name} names a path outside the scratch folder")
    return pipeline


def _stages(line: str) -> list[list[str]]:
    """Return the stages of the shell pipe that reads `%s`, as words, without variable settings."""
    lexer = shlex.shlex(line, posix=True, punctuation_chars="|&;")
    lexer.whitespace_split, lexer.commenters = True, ""
    try:
        commands = _split(list(lexer), ("&&", "||", ";"))
    except ValueError as error:
        raise UsageError(f"it cannot be read: {error}") from error
    command = next((words for words in commands if "%s" in words), commands[0] if commands else [])
    stages = ([w for w in s if not re.fullmatch(r"env|\w+=.*", w)] for s in _split(command, ("|",)))
    return list(filter(None, stages))


def _split(words: Sequence[str], marks: Sequence[str]) -> list[list[str]]:
    return [list(group) for is_mark, group in groupby(words, marks.__contains__) if not is_mark]


def _flags(words: Sequence[str]) -> Iterator[tuple[str, str]]:
    for word, following in zip(words, [*words[1:], ""], strict=False):
        if word.startswith("-") and word != "-":
            flag, has_value, value = word.lstrip("-").partition("=")
            yield flag, following if flag in _WITH_A_VALUE and not has_value else value.strip()
