"""Asking a tool which rewrite patterns it tries. Release builds of 19 and later can tell."""

from __future__ import annotations

import re

from scopecheck.ir import Module, print_module
from scopefuzz.targets import pipelines
from scopefuzz.targets.opt import Opt
from scopefuzz.targets.target import Conditions

_PROFILE = "--profile-actions-to=-"
"""Unlike the log of actions, it is flushed line by line, so it outlives a crash."""
_TRY = re.compile(r'"desc": "`apply-pattern pattern: ([^"]*)"')
_NAMESPACE = re.compile(r"(?:\(anonymous namespace\)|\{anonymous\}|\w+)::")
"""Each C++ compiler spells them in its own way."""


def tried(opt: Opt, passes: str, module: Module) -> list[str]:
    flags = [_PROFILE, pipelines.flag(passes)]
    said = opt.run(flags, print_module(module), 1, Conditions(time_scale=2)).stdout
    return [_NAMESPACE.sub("", name).replace(" >", ">") for name in _TRY.findall(said)]
