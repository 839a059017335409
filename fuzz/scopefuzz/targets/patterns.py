"""Asking a tool which rewrite patterns it tries, and finding out which of them fire.

Release builds of 19 and later tell what they try, but not how it went. So a pattern has fired if a
program comes out differently with it than without.
"""

from __future__ import annotations

import re
from collections.abc import Sequence, Set
from functools import cache

from scopecheck.ir import Module, print_module
from scopefuzz.catalogue.passes import CANONICALIZER
from scopefuzz.targets import pipelines
from scopefuzz.targets.batches import SPLIT
from scopefuzz.targets.opt import Opt
from scopefuzz.targets.target import Conditions

_PROFILE = "--profile-actions-to=-"
"""Unlike the log of actions, it is flushed line by line, so it outlives a crash."""
_TRY = re.compile(r'"desc": "`apply-pattern pattern: ([^"]*)"')
_NAMESPACE = re.compile(r"(?:\(anonymous namespace\)|\{anonymous\}|\w+)::")
"""Each C++ compiler spells them in its own way."""
_COUNTED_PROGRAMS = 16
_MOST_COUNTED_RUNS = 16


def _plain(name: str) -> str:
    return _NAMESPACE.sub("", name).replace(" >", ">")


def _tries(opt: Opt, passes: str, texts: Sequence[str]) -> list[str]:
    flags = [_PROFILE, "--split-input-file", "-o", "/dev/null", pipelines.flag(passes)]
    return _TRY.findall(opt.run(flags, SPLIT.join(texts), len(texts), Conditions(2)).stdout)


def tried(opt: Opt, passes: str, module: Module) -> list[str]:
    return list(map(_plain, _tries(opt, passes, [print_module(module)])))


def fired(
    opt: Opt, step: str, modules: Sequence[Module], known: Set[str]
) -> dict[str, Module | None]:
    """For a pass other than the canonicalizer, only the first few modules are looked into."""
    passes, texts = opt.anchored(step), {print_module(module): module for module in modules}
    names = set(_tries(opt, passes, list(texts)) if texts else ())
    names = {name for name in names if name and _plain(name) not in known}
    found: dict[str, str] = {}
    if names and pipelines.pass_name(step) == CANONICALIZER:
        found = _Switching(opt, passes).search(sorted(names), list(texts))
    elif names:
        in_vain = set()
        for text in _changed_by_patterns(opt, passes, list(texts))[:_COUNTED_PROGRAMS]:
            tries = _tries(opt, passes, [text]) if names - found.keys() else []
            if (wanted := frozenset(names.intersection(tries) - found.keys())) not in in_vain:
                found |= dict.fromkeys(_by_counting(opt, passes, text, tries, wanted), text)
                in_vain.add(wanted)
    return dict.fromkeys(map(_plain, names)) | {_plain(n): texts[t] for n, t in found.items()}


def _changed_by_patterns(opt: Opt, passes: str, texts: Sequence[str]) -> list[str]:
    flags, whole = ["--split-input-file", pipelines.flag(passes)], SPLIT.join(texts)
    usual, without = (
        opt.run(flags, whole, len(texts), Conditions(2, most_patterns=most)).stdout.split(SPLIT)
        for most in (None, 0)
    )
    return [text for text, a, b in zip(texts, usual, without, strict=False) if a != b]


def _by_counting(
    opt: Opt, passes: str, text: str, tries: Sequence[str], names: Set[str]
) -> set[str]:
    """A try has fired if stopping before it and after it gives different outputs."""
    found: set[str] = set()

    @cache
    def output(count: int) -> tuple[str, str]:
        done = opt.run([pipelines.flag(passes)], text, 1, Conditions(2, most_patterns=count))
        return done.stdout, done.stderr

    spans = [(0, len(tries))]
    while spans and output.cache_info().currsize < _MOST_COUNTED_RUNS:
        low, high = spans.pop()
        if not (names - found).isdisjoint(tries[low:high]) and output(low) != output(high):
            middle = (low + high) // 2
            found.update(tries[low:high] if middle == low else ())
            spans += [(middle, high), (low, middle)] * (middle > low)
    return found


class _Switching:
    """Patterns are switched off together, then on alone, and halved where that shows."""

    def __init__(self, opt: Opt, passes: str) -> None:
        self._opt, self._passes = opt, passes
        self._found: dict[str, str] = {}

    def search(self, names: Sequence[str], texts: Sequence[str]) -> dict[str, str]:
        for switch in ("disable", "enable"):
            usual = dict(zip(texts, self._outputs(switch, [], texts), strict=True))
            self._halve(switch, names, {text: out for text, out in usual.items() if out})
        return self._found

    def _outputs(self, switch: str, names: Sequence[str], texts: Sequence[str]) -> list[str]:
        """Empty for one that kills the tool."""
        # MLIR strips the quotes at the ends of an option's whole value.
        listed = ",".join(["None", *(f'"{name}"' for name in names), "None"])
        passes = pipelines.with_option(self._passes, f"{switch}-patterns={listed}")
        flags = ["--split-input-file", pipelines.flag(passes)]
        done = self._opt.run(flags, SPLIT.join(texts), len(texts), Conditions(2, False))
        outputs, half = done.stdout.split(SPLIT), len(texts) // 2
        if done.status in (0, 1) and len(outputs) == len(texts):
            return [output.strip() for output in outputs]
        if not half:
            return [""]
        return self._outputs(switch, names, texts[:half]) + self._outputs(
            switch, names, texts[half:]
        )

    def _halve(self, switch: str, names: Sequence[str], usual: dict[str, str]) -> None:
        names = [name for name in names if name not in self._found]
        if not (names and usual):
            return
        outputs = zip(usual, self._outputs(switch, names, list(usual)), strict=True)
        differing = {text: usual[text] for text, out in outputs if out and out != usual[text]}
        if differing and len(names) == 1:
            self._found[names[0]] = min(differing, key=len)
        for half in (names[: len(names) // 2], names[len(names) // 2 :]) if names[1:] else ():
            self._halve(switch, half, differing)
