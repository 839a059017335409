"""Planted faults. Each replaces one decision of a reference pass, to prove that an oracle fires."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from scopecheck.ir import Block, Op, Region
from scopecheck.ir.symbols import enclosing_function
from scopefuzz.errors import UsageError
from scopefuzz.passes.decisions import Decisions


@dataclass(frozen=True, slots=True)
class Fault:
    name: str
    step: str
    profile: str
    """The one whose programs show it soonest."""
    oracle: str
    decisions: Decisions
    upstream: int | None = None
    """The llvm-project pull request that fixed the same mistake."""


def _block_of_alloca(alloca: Op, region: Region) -> Block:
    return alloca.parent or region.entry


def _whole_function(call: Op) -> Op:
    return enclosing_function(call) or call


def _by_address(ops: Sequence[Op]) -> Sequence[Op]:
    return list(set(ops))


# A row is the name, the profile, the oracle, the decision, and what takes its place.
_ROWS: dict[str, list[tuple[str, str, str, str, Any]]] = {
    "mem2reg": [
        ("default-beside-alloca", "memory", "dominance", "default_value_block", _block_of_alloca),
        ("removal-in-hash-order", "memory", "erase-before-use", "removal_order", _by_address),
        ("slots-in-hash-order", "memory", "determinism", "slot_order", _by_address),
        ("blocks-in-printed-order", "cfg", "crash", "block_order", lambda _, region: region.blocks),
        ("frontier-not-iterated", "memory", "execution", "iterates_frontier", False),
        ("loop-forgets-stores", "memory", "execution", "carries_around_loops", False),
        ("markers-outlive-slot", "memory", "erase-before-use", "erases_markers", False),
        ("alloca-never-erased", "memory", "hang", "erases_alloca", False),
    ],
    "inline": [
        (
            "byval-in-function-entry",
            "parallel",
            "alloca-scope",
            "byval_copy_scope",
            _whole_function,
        ),
        ("allocas-in-function-entry", "parallel", "race", "callee_alloca_scope", _whole_function),
        ("byval-not-copied", "calls", "execution", "copies_byval", False),
        ("byval-half-copied", "calls", "execution", "copied_bytes", lambda size: size // 2),
        ("byval-in-default-space", "device", "address-space", "stack_space", lambda module: 0),
        ("stack-not-restored", "calls", "alloca-scope", "restores_stack", False),
    ],
    "translate": [
        ("recipe-allocas-in-place", "openmp", "alloca-scope", "hoists_recipe_allocas", False),
        ("body-allocas-in-place", "openmp", "alloca-scope", "hoists_body_allocas", False),
        ("private-without-cast", "device", "address-space", "casts_private_pointers", False),
        ("capture-forgotten", "openmp", "verifier", "captured", lambda values: values[1:]),
        ("firstprivate-not-copied", "openmp", "execution", "copies_firstprivate", False),
        ("private-not-freed", "openmp", "execution", "deallocates_private", False),
        ("reduction-not-initialized", "openmp", "execution", "initializes_reduction", False),
        ("reduction-without-lock", "openmp", "execution", "locks_reduction", False),
        ("critical-without-lock", "openmp", "execution", "locks_critical", False),
        ("barrier-dropped", "openmp", "execution", "waits_at_barrier", False),
        ("single-on-every-thread", "openmp", "execution", "single_has_one_thread", False),
        ("last-iteration-dropped", "openmp", "execution", "honours_inclusive", False),
        ("index-cast-unsigned", "cfg", "execution", "index_cast_keeps_sign", False),
        ("loop-runs-once-more", "cfg", "execution", "loop_exit_predicate", "sgt"),
    ],
}
_UPSTREAM = {
    "byval-in-function-entry": 185399,
    "default-beside-alloca": 193708,
    "removal-in-hash-order": 68877,
    "recipe-allocas-in-place": 171597,
    "private-without-cast": 130301,
}
FAULTS = tuple(
    Fault(name, step, profile, oracle, Decisions(**{decision: wrong}), _UPSTREAM.get(name))
    for step, rows in _ROWS.items()
    for name, profile, oracle, decision, wrong in rows
)


def fault_named(name: str) -> Fault:
    """By its name, or by the number of the upstream fix."""
    for fault in FAULTS:
        if name == fault.name or (fault.upstream and name == str(fault.upstream)):
            return fault
    raise UsageError(f"no planted fault '{name}'; there are: {', '.join(f.name for f in FAULTS)}")
