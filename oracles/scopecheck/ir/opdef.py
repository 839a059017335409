"""What is known about an op, as one record, and the table in which to look it up.

Only the modules of `scopecheck.dialects` name ops. All other code asks `op.opdef`. An op that no
module defines is opaque: it has no trait, and a run that reaches it stops there. As in MLIR, the
dialects are loaded when they are first needed.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from scopecheck.ir.layout import DataLayout
    from scopecheck.ir.model import Module, Op, Value
    from scopecheck.ir.types import Type


FunctionType = tuple[tuple[str, ...], tuple[str, ...]]
"""The types of the arguments and of the results."""


class Branch(Enum):
    """How a branch's operands reach its successors; `ir.operands` reads and writes them."""

    JUMP = auto()
    CONDITIONAL = auto()
    SWITCH = auto()


class Group(Enum):
    """Of OpenMP's threads."""

    TEAM = auto()
    LEAGUE = auto()


@dataclass(frozen=True, slots=True)
class Contract:
    """What the attributes of an argument or a result promise."""

    copied_type: str = ""
    """For a pointer whose memory a call copies."""
    range: tuple[int, int] | None = None
    """The first value, and the one after the last. It may wrap around."""
    is_defined: bool = False
    is_not_null: bool = False
    is_unaliased: bool = False
    is_read_only: bool = False
    alignment: int = 0
    readable_bytes: int = 0
    unknown: str = ""
    """An attribute whose promise is not understood."""


@dataclass(frozen=True, slots=True)
class FunctionForm:
    """How one dialect writes its functions."""

    call_op: str
    return_op: str
    read_type: Callable[[str], FunctionType]
    write_type: Callable[[Sequence[str], Sequence[str]], str]
    read_contracts: Callable[[str], Mapping[int, Contract]]
    """From the attributes of arguments or of results, by position."""
    has_no_effect: Callable[[Op], bool]
    """Whether a function or a call says that it writes no memory."""
    declarations_are_private: bool


@dataclass(frozen=True, slots=True, eq=False)
class Dialect:
    name: str
    ops: Sequence[OpDef] = ()
    has_ordered_regions: bool = False
    """None of its ops has a graph region."""
    is_translatable: bool = False
    """To LLVM IR, with no lowering."""
    is_standard: bool = False
    """A program that has it is not written in llvm alone, so new constants may be arith's."""
    has_fixed_forms: bool = False
    """Its ops that have no OpDef are taken to have a fixed form."""
    lowered_by: tuple[str, ...] = ()
    """Passes that its ops need on the way to LLVM IR, besides those that every program gets."""
    jump: str = ""
    """The branch that joins blocks in its regions, if the standard one will not do."""
    read_type: Callable[[str], Type | None] | None = None
    plain_attribute: Callable[[str], str] | None = None
    """One spelling for an attribute that releases print differently."""


@dataclass(frozen=True, slots=True, eq=False)
class OpDef:
    name: str
    run: Callable[..., Any] | None = None
    """Its meaning: from an `engine.machine.Machine` and the op to the step that runs it."""
    dialect: Dialect = Dialect("")
    """Filled in when the dialect is loaded."""
    lowered_by: tuple[str, ...] = ()
    """As for its dialect, and in addition."""
    family: str = ""
    """What a finding's shape calls it and the ops that passes treat alike. By default its name."""
    is_scaffolding: bool = False
    """It holds a program together whatever the bug, so it is no part of a finding's shape."""
    is_ill_formed: Callable[[Op], bool] | None = None
    """Whether it is written in a way that no front end would produce, though it may verify."""

    # Values
    is_constant: bool = False
    has_fixed_form: bool = False
    """Its regions and attributes follow from its name and types, so no edit may touch them."""
    is_pure: bool = False
    """It touches no memory, and computes its results from its operands alone."""
    is_elementwise: bool = False
    """It works on tensors as it does on vectors."""
    is_debug: bool = False

    # Symbols
    is_module: bool = False
    is_symbol_table: bool = False
    data_layout: Callable[[Op], DataLayout] | None = None
    function: FunctionForm | None = None
    is_hidden: Callable[[Op], bool] | None = None
    """Whether its linkage keeps other modules from seeing it."""
    is_discardable: Callable[[Op], bool] | None = None
    """Whether its linkage lets a pass drop it although it is public."""
    global_memory: Callable[..., Any] | None = None
    """From a machine and the op to a pointer to the variable that it defines."""
    is_recipe: bool = False
    """Its regions are inlined wherever a clause names it."""

    # Control
    is_terminator: bool = False
    branch: Branch | None = None
    is_choice: bool = False
    """Its first operand decides where control goes."""
    chosen: Callable[[Op, int], int] | None = None
    """The position of the successor or region that a value of that operand leads to."""
    is_call: bool = False
    is_return: bool = False
    is_yield: bool = False
    """Its operands are the results of the op around it."""

    # Regions
    is_isolated: bool = False
    """Its regions see no value from outside."""
    is_single_block: bool = False
    is_allocation_scope: bool = False
    is_inline: bool = False
    """Its regions run at most once, on the same thread and in the scope around it."""
    is_loop: bool = False
    """Its body runs many times, and the allocas of one turn end with it."""
    is_cycle: bool = False
    """Its regions run many times in the scope around it, as the blocks of a cycle do."""
    yields_results: bool = False
    carries_results: bool = False
    """Its last operands, and the last arguments of its body, go with its results one by one."""
    first_arguments: Callable[[Op], Sequence[Value | None]] | None = None
    """What its region's arguments hold when it is first entered. By default its operands."""
    bounds: Callable[[Op], Sequence[Sequence[int | Value]] | None] | None = None
    """The lower bounds, upper bounds and steps of a loop that a nest of plain ones could run."""
    is_container: bool = False
    """Its regions hold only ops of a fixed kind or number."""

    # Threads
    is_parallel: bool = False
    trips: Callable[[Op, Module], Sequence[int | None]] | None = None
    """For each dimension of a parallel loop, its iterations if they are a constant."""
    is_exclusive: bool = False
    """One thread at a time runs its region."""
    is_outlined: bool = False
    is_task: bool = False
    starts: Group | None = None
    divides_among: Group | None = None
    has_clauses: bool = False
    is_loop_wrapper: bool = False
    is_loop_nest: bool = False

    # Memory
    is_alloca: bool = False
    is_heap_allocation: bool = False
    frees: bool = False
    subscripts: Callable[[Op, Module], Sequence[Value | None] | None] | None = None
    """Of an affine access: for each dimension, the one value that it follows step for step."""
    restores_stack: bool = False
    is_view: bool = False
    """Its result points into its first operand, at a place that the others give."""
    is_space_cast: bool = False
    is_load: bool = False
    is_store: bool = False
    """Its operands are the value, the address, and any indices."""
    written_operand: int | None = None
    lets_pointers_escape: bool = True

    @property
    def is_function(self) -> bool:
        return self.function is not None


@cache
def dialects() -> dict[str, Dialect]:
    """Return every dialect, by its name.

    The dialects are built on this package and on the engine, so they are imported at first use.
    Code that never makes an op, such as the native child process, does not pay for them.
    """
    from scopecheck.dialects.listing import DIALECTS

    return {dialect.name: dialect for dialect in DIALECTS}


@cache
def defined_ops() -> dict[str, OpDef]:
    return {op.name: replace(op, dialect=d) for d in dialects().values() for op in d.ops}


class _Table(dict[str, OpDef]):
    def __missing__(self, name: str) -> OpDef:
        prefix = name.partition(".")[0]
        dialect = dialects().get(prefix) or Dialect(prefix)
        opaque = OpDef(name, dialect=dialect, has_fixed_form=dialect.has_fixed_forms)
        return self.setdefault(name, defined_ops().get(name, opaque))


OPDEFS = _Table()
"""By the op's name, which may be any."""


@cache
def module_name() -> str:
    """Of the op at the top of a file."""
    return next(op.name for op in defined_ops().values() if op.is_module)
