"""Runs MLIR with exact semantics, and notices undefined behaviour and races on the way."""

from scopecheck.interpreter.program import Interpreter
from scopecheck.interpreter.threads import Schedule

__all__ = ["Interpreter", "Schedule"]
