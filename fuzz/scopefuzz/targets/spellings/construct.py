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
    """A piece of IR whose spelling differs between MLIR versions, with a sample to probe tools."""

    name: str
    features: tuple[str, ...]
    """The generator features that a target loses if it accepts no spelling of the construct."""
    sample: str
    """IR that uses the construct, for the body of a function with arguments %i, %n, %c, %p and %v.
    """
    ops: tuple[str, ...] = ()
    older: Sequence[Respelling] = ()
    """The other spellings to try. Each function rewrites one of `ops` from MLIR 22's form."""
    symbols: str = ""
