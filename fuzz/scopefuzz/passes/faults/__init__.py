"""Planted faults. Each replaces one decision of a reference pass, to prove that an oracle fires."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from scopecheck.evidence import Doubt
from scopecheck.ir import Block, Module, Op, Region
from scopecheck.ir.symbols import enclosing_function
from scopefuzz.errors import UsageError
from scopefuzz.passes.faults import surroundings


@dataclass(frozen=True, slots=True)
class Fault:
    name: str
    step: str
    profile: str
    """The one whose programs show it soonest."""
    oracle: str
    decision: str
    """The field of `Decisions` that it replaces."""
    wrong: Any
    upstream: int | None = None
    """The llvm-project pull request that fixed the same mistake."""
    feature: str = ""
    """An optional one that it takes to show."""
    surround: Callable[[Module], Module] = surroundings.unchanged
    period: int = 1
    """It strikes in one run of this many."""
    needs_every_input: bool = False
    doubt: Doubt | None = None
    """If no oracle can see it, what must keep the check from being called clean."""


def _block_of_alloca(alloca: Op, region: Region) -> Block:
    return alloca.parent or region.entry


def _whole_function(call: Op) -> Op:
    return enclosing_function(call) or call


def _by_address(ops: Sequence[Op]) -> Sequence[Op]:
    return list(set(ops))


def _always(*_: object) -> bool:
    return True


def _off_if_rare(number: int) -> int:
    """The usual inputs have the boundaries, which are runs of ones and zeros."""
    return number + (f"{number:b}".count("01") > 3)


def _spelling(right: str, wrong: str) -> Callable[[str], str]:
    return lambda name: name.replace(right, wrong)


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
        ("volatile-promoted", "memory", "execution", "keeps_volatile", False),
        ("stores-lost-in-nested-module", "memory", "execution", "iterates_frontier", False),
        ("stores-lost-now-and-then", "memory", "execution", "iterates_frontier", False),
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
        ("public-function-erased", "calls", "symbols", "keeps_public_functions", False),
    ],
    "simplify": [
        ("freeze-dropped", "cfg", "execution", "is_never_poison", _always),
        ("move-made-a-copy", "memory", "execution", "are_disjoint", _always),
        ("extension-made-nneg", "cfg", "execution", "is_not_negative", _always),
        ("pointer-made-unsigned", "memory", "execution", "moves_forward", _always),
        ("alignment-lost", "memory", "execution", "needed_alignment", lambda stated: 1),
        ("barrier-of-single-dropped", "openmp", "race", "ops_that_wait_first", ("omp.single",)),
        ("rare-constant-changed", "cfg", "execution", "compared_constant", _off_if_rare),
        ("buffer-never-freed", "cfg", "ownership", "frees_of_a_buffer", 0),
        ("buffer-freed-twice", "cfg", "ownership", "frees_of_a_buffer", 2),
        ("rounded-sum-changed", "cfg", "execution", "spelling", _spelling("addf", "mulf")),
        ("opaque-op-changed", "cfg", "execution", "spelling", _spelling("erf", "erfc")),
    ],
    "translate": [
        ("recipe-allocas-in-place", "openmp", "alloca-scope", "hoists_recipe_allocas", False),
        ("body-allocas-in-place", "openmp", "alloca-scope", "hoists_body_allocas", False),
        ("private-without-cast", "device", "address-space", "casts_private_pointers", False),
        ("capture-forgotten", "openmp", "verifier", "captured", lambda values: values[1:]),
        ("firstprivate-not-copied", "openmp", "execution", "copies_firstprivate", False),
        ("private-not-freed", "openmp", "ownership", "deallocates_private", False),
        ("reduction-not-initialized", "openmp", "execution", "initializes_reduction", False),
        ("reduction-without-lock", "openmp", "race", "locks_reduction", False),
        ("critical-without-lock", "openmp", "race", "locks_critical", False),
        ("barrier-dropped", "openmp", "race", "waits_at_barrier", False),
        ("single-on-every-thread", "openmp", "execution", "single_has_one_thread", False),
        ("last-iteration-dropped", "openmp", "execution", "honours_inclusive", False),
        ("index-cast-unsigned", "cfg", "execution", "index_cast_keeps_sign", False),
        ("loop-runs-once-more", "cfg", "execution", "loop_exit_predicate", "sgt"),
        ("crash-after-refusal", "cfg", "crash", "stops_after_refusing", False),
        ("deadlock-beside-idle-task", "openmp", "execution", "unlocks_critical", False),
    ],
}
_UPSTREAM = {
    "byval-in-function-entry": 185399,
    "default-beside-alloca": 193708,
    "removal-in-hash-order": 68877,
    "recipe-allocas-in-place": 171597,
    "private-without-cast": 130301,
}
_NEEDS: dict[str, dict[str, Any]] = {
    "stores-lost-in-nested-module": {"surround": surroundings.in_a_nested_module},
    "stores-lost-now-and-then": {"period": 3},
    "freeze-dropped": {"feature": "frozen-values"},
    "move-made-a-copy": {"feature": "overlapping-moves"},
    "pointer-made-unsigned": {"feature": "backward-pointers"},
    "alignment-lost": {"feature": "stated-alignments"},
    "barrier-of-single-dropped": {"feature": "omp-relays"},
    "rare-constant-changed": {"feature": "rare-values", "needs_every_input": True},
    "buffer-never-freed": {"surround": surroundings.beside_a_heap_buffer},
    "buffer-freed-twice": {"surround": surroundings.beside_a_heap_buffer},
    "rounded-sum-changed": {
        "surround": surroundings.beside_a_rounded_sum,
        "doubt": Doubt.OPEN_ROUNDING,
    },
    "opaque-op-changed": {"surround": surroundings.beside_an_opaque_op, "doubt": Doubt.UNSUPPORTED},
    "crash-after-refusal": {"surround": surroundings.only_an_opaque_op},
    "deadlock-beside-idle-task": {"surround": surroundings.beside_an_idle_task},
}
FAULTS = tuple(
    Fault(
        name,
        step,
        profile,
        oracle,
        decision,
        wrong,
        _UPSTREAM.get(name),
        **_NEEDS.get(name, {}),
    )
    for step, rows in _ROWS.items()
    for name, profile, oracle, decision, wrong in rows
)


def fault_named(name: str) -> Fault:
    """By its name, or by the number of the upstream fix."""
    for fault in FAULTS:
        if name == fault.name or (fault.upstream and name == str(fault.upstream)):
            return fault
    raise UsageError(f"no planted fault '{name}'; there are: {', '.join(f.name for f in FAULTS)}")
