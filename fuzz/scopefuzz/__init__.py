"""A property-based fuzzer and differential tester for MLIR.

The names in `__all__` and the `scopefuzz` command are the public surface. All else may change.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from scopefuzz.generate.strategy import Program, programs

__all__ = ["Program", "programs"]


def __getattr__(name: str) -> Any:
    """Hypothesis is slow to import, and the command does not need it."""
    if name not in __all__:
        raise AttributeError(f"module 'scopefuzz' has no attribute '{name}'")
    from scopefuzz.generate import strategy

    return getattr(strategy, name)
