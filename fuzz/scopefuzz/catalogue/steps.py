"""The steps of a pipeline: an MLIR pass, the translation to LLVM IR, or a run of Flang."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import ClassVar

from scopecheck.dialects.builtin import MODULE
from scopecheck.ir import ParseError
from scopecheck.ir.syntax import bracketed
from scopefuzz.errors import UsageError
from scopefuzz.serial import Spelled

_NESTING = re.compile(r"([\w.]+) ?(\(.*\))")


class Step(Spelled):
    """One stage of a pipeline, whose output is judged before the next stage runs."""

    gives_llvm: ClassVar[bool] = False
    """Whether the output is LLVM IR, so that no further step can follow."""

    @classmethod
    def of(cls, text: str) -> Step:
        return _step(text)

    @cached_property
    def name(self) -> str:
        """The name of the pass or tool, without nesting and options."""
        return self.text.partition("{")[0].rpartition("(")[2].strip(") ")


class Pass(Step):
    """An MLIR pass with its nesting and options, or several that run in one process."""

    @classmethod
    def together(cls, passes: Iterable[Step]) -> Pass:
        """Return the one step that runs all of `passes` in one process."""
        return cls(spell(passes))

    @cached_property
    def members(self) -> tuple[Pass, ...]:
        """The single passes of this step, in order."""
        return tuple(Pass(step.text) for step in parse(self.text))

    @cached_property
    def name(self) -> str:
        """The names of the passes, with commas between."""
        return ",".join(Step(member.text).name for member in self.members)

    def in_its_place(self, other: str) -> Pass:
        """Return the pass `other` with this step's nesting, as in `func.func(other)`."""
        head = self.members[0].text.partition("{")[0]
        return Pass(head[: head.rfind("(") + 1] + other + ")" * head.count("("))


class Translation(Step):
    """The step that lowers a program to the llvm dialect and translates it to LLVM IR."""

    gives_llvm = True


class FlangRun(Step):
    """The step that has Flang compile a listing, or an MLIR program that is written as Fortran."""

    gives_llvm = True

    def __init__(self, text: str) -> None:
        super().__init__(text)
        if not (match := re.fullmatch(r"flang(?:\{opt=([0-3])\})?", text)):
            raise UsageError("'flang' takes only the option opt=0 to opt=3, as in flang{opt=2}")
        self.level = f"-O{match[1] or 0}"
        """Flang's flag for the optimization level."""
        self.levels = tuple(dict.fromkeys(("-O0", f"-O{match[1] or 2}")))
        """The levels at which a listing is built."""


Pipeline = tuple[Step, ...]
TRANSLATE = Translation("translate")
FLANG = FlangRun("flang")


@lru_cache(maxsize=1 << 10)
def _step(text: str) -> Step:
    if text == TRANSLATE.text:
        return TRANSLATE
    return FlangRun(text) if text.partition("{")[0] == FLANG.text else Pass(text)


def parse(text: str) -> Pipeline:
    """Split a pipeline into steps of one pass each.

    `func.func(a,b)` gives `func.func(a)` and `func.func(b)`. Raises UsageError if it is malformed.
    """
    try:
        texts = _flattened(f"({text})")
    except (ParseError, RecursionError):
        raise UsageError(f"the brackets of the pipeline '{text}' do not balance") from None
    if all(one.startswith(f"{MODULE}(") for one in texts):
        texts = [one[len(MODULE) + 1 : -1] for one in texts]
    if not texts or not all(texts):
        raise UsageError(f"the pipeline '{text}' has an empty step")
    steps = tuple(map(Step.of, texts))
    for step in steps[:-1]:
        if step.gives_llvm:
            raise UsageError(f"'{step}' must be the last step of the pipeline")
    return steps


def spell(steps: Iterable[Step]) -> str:
    """Return the steps as `--pipeline` takes them."""
    return ",".join(step.text for step in steps)


def passes_of(steps: Iterable[Step]) -> list[Pass]:
    """Return the steps that are MLIR passes, leaving out a translation or a Flang run."""
    return [step for step in steps if isinstance(step, Pass)]


def _flattened(group: str) -> list[str]:
    items, end = bracketed(group, 0)
    if end != len(group):
        raise ParseError(group, end, "unbalanced")
    found = []
    for item in items:
        if nesting := _NESTING.fullmatch(item):
            found += [f"{nesting[1]}({inner})" for inner in _flattened(nesting[2])]
        else:
            found.append(item)
    return found
