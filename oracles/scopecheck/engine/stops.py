"""`Stop`, the only exception with which an op may end an interpreted run on purpose.

The functions here make its usual forms: an unsupported op, and undefined behaviour.
"""

from __future__ import annotations

from scopecheck.engine.runs import Ending, Poison
from scopecheck.ir import Op
from scopecheck.ir.symbols import describe
from scopecheck.symptoms import Key, wording


class Stop(Exception):
    """The deliberate end of an interpreted run. The machine fills in `op` if it is not given.

    `detail` is for people. `cause` is the symptom key of undefined behaviour.
    """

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
        is_too_large: bool = False,
    ) -> None:
        super().__init__(detail)
        self.ending, self.detail, self.op = ending, detail, op
        self.cause, self.on_stack, self.on_heap = cause, on_stack, on_heap
        self.is_too_large = is_too_large
        self.culprit = culprit
        """The name of the op at fault, if `op` only received a bad value from that op."""

    def __str__(self) -> str:
        return f"{self.detail} at {describe(self.op)}" if self.op else self.detail


def undefined(key: Key, *details: str) -> Stop:
    """Return the `Stop` for the kind of undefined behaviour that `key` names."""
    cause = key.text(*details)
    return Stop(Ending.UNDEFINED, wording(cause), cause=cause)


def poisoned(poison: Poison, use: str) -> Stop:
    cause = Key.POISON.text(poison.origin)
    return Stop(Ending.UNDEFINED, f"{wording(cause)} {use}", cause=cause, culprit=poison.origin)


def misused_heap(key: Key) -> Stop:
    """Return the `Stop` for a double free, an invalid free or a use after free."""
    return Stop(Ending.UNDEFINED, wording(key.text()), cause=key.text(), on_heap=True)


def unsupported(what: str) -> Stop:
    return Stop(Ending.UNSUPPORTED, f"the interpreter does not know {what}")


def too_large(what: str) -> Stop:
    """Return the `Stop` for a size or a number that is past the interpreter's limits."""
    return Stop(Ending.UNSUPPORTED, unsupported(what).detail, is_too_large=True)


def aborted() -> Stop:
    return Stop(Ending.ABORTED, Key.FAILED_ASSERTION.text())
