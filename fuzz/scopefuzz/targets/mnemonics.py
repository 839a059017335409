"""Spells attributes so that a parser which confuses their dialects can tell them apart.

MLIR 21 caches an attribute by its text without the dialect, and so takes `fastmath<none>` of llvm
for that of arith. A different number of spaces for each dialect gives them different texts.
"""

from __future__ import annotations

import re

from scopecheck.ir.syntax import STRING, is_bytecode

SAMPLE = "module attributes {a.a = #arith.fastmath<none>, a.b = #llvm.fastmath<none>} {}"
"""IR that such a parser reads as if it had one attribute twice."""
_ATTRIBUTE = re.compile(r"#(\w+)\.(\w+)<")


def _dialects_by_mnemonic(text: str) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for dialect, mnemonic in dict.fromkeys(_ATTRIBUTE.findall(text)):
        found.setdefault(mnemonic, []).append(dialect)
    return found


def are_ambiguous(text: str) -> bool:
    """Whether the IR has attributes of two dialects with the same mnemonic."""
    is_shared = any(dialects[1:] for dialects in _dialects_by_mnemonic(text).values())
    return is_shared and not is_bytecode(text)


def told_apart(text: str) -> str:
    dialects = _dialects_by_mnemonic(text)

    def spaced(match: re.Match[str]) -> str:
        return match[0] + " " * (dialects[match[2]].index(match[1]) if match[1] else 0)

    return re.sub(f"{STRING}|{_ATTRIBUTE.pattern}", spaced, text)
