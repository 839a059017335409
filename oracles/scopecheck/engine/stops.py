"""The one exception by which a meaning ends a run on purpose, and its usual forms."""

from __future__ import annotations

from scopecheck.engine.runs import Ending, Poison
from scopecheck.ir import Op
from scopecheck.ir.symbols import describe


class Stop(Exception):
    """The run ends here. The machine fills in `op` if the code that raises does not know it."""

    def __init__(
        self,
        ending: Ending,
        detail: str,
        op: Op | None = None,
        *,
        cause: str = "",
        on_stack: bool = False,
        on_heap: bool = False,
        culprit: str = "",
    ) -> None:
        super().__init__(detail)
        self.ending, self.detail, self.op = ending, detail, op
        self.cause, self.on_stack, self.on_heap = cause or detail, on_stack, on_heap
        self.culprit = culprit
        """If `op` only suffers from what another has done."""

    def __str__(self) -> str:
        return f"{self.detail} at {describe(self.op)}" if self.op else self.detail


def undefined(detail: str, cause: str = "") -> Stop:
    return Stop(Ending.UNDEFINED, detail, cause=cause)


def poisoned(poison: Poison, use: str) -> Stop:
    cause = f"poison from {poison.origin}"
    return Stop(Ending.UNDEFINED, f"{cause} {use}", cause=cause, culprit=poison.origin)


def misused_heap(detail: str) -> Stop:
    return Stop(Ending.UNDEFINED, detail, on_heap=True)


def unsupported(what: str) -> Stop:
    return Stop(Ending.UNSUPPORTED, f"the interpreter does not know {what}")
