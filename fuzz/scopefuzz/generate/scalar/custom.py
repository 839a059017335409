"""Statements that emit the ops of plugins. Each op is an optional feature with the op's name."""

from __future__ import annotations

import random
import re
from collections.abc import Callable
from functools import partial

from scopecheck.engine.custom import custom_ops
from scopecheck.ir import ParseError, read_module
from scopecheck.ir.syntax import bracketed
from scopefuzz.errors import UsageError
from scopefuzz.generate.core import values
from scopefuzz.generate.core.builder import Builder, Statement

_WEIGHT = 30
_OPERAND_TYPES = re.compile(r":\s*(?=\([^()]*\)\s*->[^:]*$)")


def _write(name: str, generate: Callable[[random.Random], str], g: Builder) -> None:
    text = generate(random.Random(g.choices.below(1 << 16)))
    try:
        if (match := _OPERAND_TYPES.search(text)) is None:
            raise ParseError(text, 0, "it does not end in a type such as ': (i32) -> i32'")
        types = bracketed(text, match.end())[0]
        operands = ", ".join(f"%{number}" for number in range(len(types)))
        (sample,) = read_module(f'%r = "{name}"({operands}) {text}').body.ops
    except ParseError as error:
        raise UsageError(f"the plugin of {name} gives '{text}': {error.problem}") from error
    op = g.emit(name, values.several(g, types), [sample.result.type], sample.properties)
    op.attributes = sample.attributes
    g.scope.define(op.result)


STATEMENTS = tuple(
    Statement(partial(_write, op.name, op.generate), _WEIGHT, (op.name,))
    for op in custom_ops()
    if op.generate
)
