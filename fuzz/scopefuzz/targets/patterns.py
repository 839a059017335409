"""Asks a tool which rewrite patterns it tries, and finds out which of them fire.

Release builds of MLIR 19 and later log each pattern that they try, but not whether it matched. So a
pattern counts as fired if a program comes out differently with it than without it.
"""

from __future__ import annotations

import re
from collections.abc import Sequence, Set
from functools import cache

from scopecheck.ir import Module, print_module
from scopefuzz.catalogue.passes import CANONICALIZER
from scopefuzz.catalogue.steps import Pass
from scopefuzz.targets.batches import SPLIT
from scopefuzz.targets.opt import Opt, pipeline_flag
from scopefuzz.targets.target import Conditions

_PROFILE = "--profile-actions-to=-"
"""The flag that logs pattern tries. Unlike `--log-actions-to`, its output survives a crash."""
_TRY = re.compile(r'"desc": "`apply-pattern pattern: ([^"]*)"')
_NAMESPACE = re.compile(r"(?:\(anonymous namespace\)|\{anonymous\}|\w+)::")
"""Matches the C++ namespaces in a pattern's name, which each C++ compiler spells differently."""
_COUNTED_PROGRAMS = 16
_MOST_COUNTED_RUNS = 16


def _plain(name: str) -> str:
    return _NAMESPACE.sub("", name).replace(" >", ">")


def _with_option(step: str, option: str) -> str:
    """Return the text of a single pass with one more option."""
    head, tail = step.rstrip(") "), step[len(step.rstrip(") ")) :]
    return f"{head[:-1]} {option}}}{tail}" if head.endswith("}") else f"{head}{{{option}}}{tail}"


def _tries(opt: Opt, passes: str, texts: Sequence[str]) -> list[str]:
    flags = [_PROFILE, "--split-input-file", "-o", "/dev/null", pipeline_flag(passes)]
    return _TRY.findall(opt.run(flags, SPLIT.join(texts), len(texts), Conditions(2)).stdout)


def tried(opt: Opt, passes: str, module: Module) -> list[str]:
    return list(map(_plain, _tries(opt, passes, [print_module(module)])))


def fired(
    opt: Opt, step: Pass, modules: Sequence[Module], known: Set[str]
) -> dict[str, Module | None]:
    """Return each pattern that the pass tries, with a module on which it fires, or None.

    Patterns in `known` are left out. Except for the canonicalizer, only a few modules are examined.
    """
    passes, texts = opt.anchored(step.text), {print_module(module): module for module in modules}
    names = set(_tries(opt, passes, list(texts)) if texts else ())
    names = {name for name in names if name and _plain(name) not in known}
    found: dict[str, str] = {}
    if names and step.name == CANONICALIZER:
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
    flags, whole = ["--split-input-file", pipeline_flag(passes)], SPLIT.join(texts)
    usual, without = (
        opt.run(flags, whole, len(texts), Conditions(2, most_patterns=most)).stdout.split(SPLIT)
        for most in (None, 0)
    )
    return [text for text, a, b in zip(texts, usual, without, strict=False) if a != b]


def _by_counting(
    opt: Opt, passes: str, text: str, tries: Sequence[str], names: Set[str]
) -> set[str]:
    """Return those of `names` that fire on a program, by bisecting the list of pattern `tries`.

    A try has fired if stopping the pass just before it and just after it gives different outputs.
    """
    found: set[str] = set()

    @cache
    def output(count: int) -> tuple[str, str]:
        done = opt.run([pipeline_flag(passes)], text, 1, Conditions(2, most_patterns=count))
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
    """Finds the canonicalizer's patterns that fire, using its disable- and enable-patterns options.

    A set of patterns is switched together, and halved as long as that changes some output.
    """

    def __init__(self, opt: Opt, passes: str) -> None:
        self._opt, self._passes = opt, passes
        self._found: dict[str, str] = {}

    def search(self, names: Sequence[str], texts: Sequence[str]) -> dict[str, str]:
        for switch in ("disable", "enable"):
            usual = dict(zip(texts, self._outputs(switch, [], texts), strict=True))
            self._halve(switch, names, {text: out for text, out in usual.items() if out})
        return self._found

    def _outputs(self, switch: str, names: Sequence[str], texts: Sequence[str]) -> list[str]:
        """Return the output for each text with `names` switched, or "" where the tool crashes."""
        # MLIR strips the quotes at the ends of an option's whole value.
        listed = ",".join(["None", *(f'"{name}"' for name in names), "None"])
        passes = _with_option(self._passes, f"{switch}-patterns={listed}")
        flags = ["--split-input-file", pipeline_flag(passes)]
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
