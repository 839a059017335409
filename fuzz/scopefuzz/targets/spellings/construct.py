"""A construct whose spelling has changed, and the function in which its sample is tried."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from scopecheck.ir import Op

Respelling = Callable[[Op], None]


TYPES = "index, i32, i1, !llvm.ptr, vector<2xi32>"
FRAME = """{symbols}
"func.func"() <{{function_type = ({types}) -> (), sym_name = "probe{number}"}}> ({{
^entry(%i: index, %n: i32, %c: i1, %p: !llvm.ptr, %v: vector<2xi32>):
{sample}
"func.return"() : () -> ()
}}) : () -> ()
"""


@dataclass(frozen=True, slots=True)
class Construct:
    name: str
    features: tuple[str, ...]
    """The features that cannot do without it."""
    sample: str
    """The ops of a function with the arguments %i, %n, %c, %p and %v."""
    ops: tuple[str, ...] = ()
    older: Sequence[Respelling] = ()
    """Each turns one of `ops` from the form of release 22 into another."""
    symbols: str = ""
