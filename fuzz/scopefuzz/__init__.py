"""A property-based fuzzer and differential tester for MLIR.

The names in `__all__` and the `scopefuzz` command are the public surface. All else may change.
"""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from scopecheck.engine.custom import CustomOp
    from scopefuzz.api import Result, Violation, check, check_pair
    from scopefuzz.errors import InternalError
    from scopefuzz.strategy import Program, programs

__all__ = [
    "CustomOp",
    "InternalError",
    "Program",
    "Result",
    "Violation",
    "check",
    "check_pair",
    "programs",
]
_HOMES = {"CustomOp": "scopecheck.engine.custom", "InternalError": "scopefuzz.errors"}
_HOMES |= dict.fromkeys(("Program", "programs"), "scopefuzz.strategy")


def __getattr__(name: str) -> Any:
    """Import a public name on its first use, so that the command never loads Hypothesis."""
    if name not in __all__:
        raise AttributeError(f"module 'scopefuzz' has no attribute '{name}'")
    return getattr(importlib.import_module(_HOMES.get(name, "scopefuzz.api")), name)
