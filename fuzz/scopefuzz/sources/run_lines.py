"""Works out the pipeline of a lit test from its RUN lines, without executing them."""

from __future__ import annotations

import platform
import re
import shlex
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path, PurePath

from lit.BooleanExpression import BooleanExpression

from scopefuzz.catalogue.steps import TRANSLATE, Pipeline, parse
from scopefuzz.errors import UsageError
from scopefuzz.sources.text import SPLIT_MARKER

_DIRECTIVE = re.compile(r"(?m)^[ \t]*//+[ \t]*(RUN|DEFINE|REDEFINE):[ \t]*(.*?)[ \t]*$")
_CONDITION = re.compile(r"(?m)^[ \t]*//+[ \t]*(REQUIRES|UNSUPPORTED|XFAIL):(.*)")
_END = re.compile(r"(?m)^[ \t]*//+[ \t]*END\.[ \t]*$")
_BRANCH = r"\s*%\{((?:(?!%if |%\}).)*)%\}"
_INNERMOST_IF = re.compile(rf"%if ((?:(?!%\{{).)*){_BRANCH}(?:\s*%else{_BRANCH}|(?!\s*%else))")
HOST_FEATURES = frozenset(
    {
        "system-linux",
        "shell",
        "native",
        "host-supports-jit",
        f"target={platform.machine()}-linux-gnu",
    }
)
"""The features of lit that hold wherever scopefuzz runs."""
_OF_NO_ACCOUNT = re.compile(
    r"(allow-unregistered-dialect|verify-.*|mlir-(print|disable|elide|timing|pass-stat|pretty).*"
    r"|emit-bytecode|print-op-generic|output-split-marker|debug|dump-pass-pipeline)"
)
"""Matches the flags of mlir-opt that do not change what the passes do."""
_PLUGIN_FLAGS = ("load-pass-plugin", "load-dialect-plugin")
_WITH_A_VALUE = ("o", "p", "pass-pipeline", "passes", "debug-only", *_PLUGIN_FLAGS)
_OUTSIDE = re.compile(r"""(?<=[=,{\s"'])[/~]|(?<![^=,{\s"'/])\.\.(?![^/,}\s"'])""")
"""Matches where an option names a path that is absolute or goes up a folder."""
_LONGEST_LINE = 1 << 16


@dataclass(frozen=True, slots=True)
class Run:
    pipeline: Pipeline
    marker: str = ""
    """The line at which the test file is split into chunks, or "" if it is not split."""
    plugins: tuple[str, ...] = ()
    """The flags with which the line loads plugins."""
    libraries: tuple[Path, ...] = ()
    """The files of schedules that the line preloads."""


def _holds(condition: str, features: Set[str]) -> bool:
    try:
        return condition.strip() == "*" or bool(BooleanExpression.evaluate(condition, features))
    except ValueError:
        raise UsageError(f"its condition '{condition.strip()}' cannot be read") from None


def require_features(text: str, features: Set[str]) -> None:
    """Raise UsageError if lit, with these features, would skip the test or expect it to fail."""
    for kind, listed in _CONDITION.findall(_END.split(text)[0]):
        for condition in filter(None, map(str.strip, listed.split(","))):
            if _holds(condition, features) is not (kind == "REQUIRES"):
                advice = "; lit-features in the settings can grant that" * (kind == "REQUIRES")
                raise UsageError(f"it has '{kind}: {condition}'{advice}")


def _with_conditions(line: str, features: Set[str]) -> str:
    while match := _INNERMOST_IF.search(line):
        chosen = match[2] if _holds(match[1], features) else match[3] or ""
        line = line[: match.start()] + chosen + line[match.end() :]
    return line


def run_lines(text: str, features: Set[str] = HOST_FEATURES) -> Iterator[str]:
    """Yield the RUN lines of a lit test, with continuations, DEFINEs and %if resolved."""
    defined: dict[str, str] = {}
    begun = ""
    for kind, piece in _DIRECTIVE.findall(_END.split(text)[0]):
        line, begun = begun + piece, ""
        if line.endswith("\\"):
            begun = line[:-1] + " "
        elif kind == "RUN":
            # As lit does, once each, and the latest first.
            for name, value in reversed(defined.items()):
                line = line.replace(name, value)[:_LONGEST_LINE]
            if line := _with_conditions(line, features).replace("%/s", "%s").strip():
                yield line
        else:
            name, _, value = line.partition("=")
            defined[name.strip()] = value.strip()


def run_of(line: str, tool: str = "") -> Run:
    """Return the pipeline that a RUN line runs on its own file. Raises UsageError if there is none.

    Any program whose name ends in "opt" or is `tool` is taken to be the target.
    """
    steps: list[str] = []
    marker, plugins, stages = "", [], _stages(line)
    if stages[1:] and stages[0] == ["cat", "%s"]:
        stages = [[*stages[1], "%s"], *stages[2:]]
    for number, (program, *words) in enumerate(stages):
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
            elif flag in _PLUGIN_FLAGS:
                plugins.append(f"--{flag}={value}")
            elif flag == "mlir-to-llvmir":
                steps.append(TRANSLATE.text)
            elif not (flag in _WITH_A_VALUE or _OF_NO_ACCOUNT.fullmatch(flag)):
                steps.append(f"{flag}{{{value}}}" if value else flag)
        if TRANSLATE.text in steps:
            break
    if not steps:
        raise UsageError("it runs no pass")
    return Run(parse(",".join(steps)), marker, tuple(plugins))


def confined(pipeline: Pipeline) -> Pipeline:
    """Return a test's pipeline. Raises UsageError if it could write outside the scratch folder."""
    for step in pipeline:
        if _OUTSIDE.search(step.text):
            raise UsageError(f"an option of {step.name} names a path outside the scratch folder")
    return pipeline


def _stages(line: str) -> list[list[str]]:
    """Return the stages of the shell pipe that reads `%s`, as words, without variable settings."""
    lexer = shlex.shlex(line, posix=True, punctuation_chars="|&;<")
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
