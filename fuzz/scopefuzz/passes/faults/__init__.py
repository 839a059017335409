"""Planted faults. Each replaces one decision of a reference pass, to prove that an oracle fires."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, fields

from scopecheck.evidence import Doubt
from scopecheck.ir import Block, Module, Op, Region
from scopecheck.ir.symbols import enclosing_function
from scopefuzz.errors import UsageError
from scopefuzz.passes.decisions import Decisions
from scopefuzz.passes.faults import surroundings


@dataclass(frozen=True, slots=True)
class Fault:
    """A bug that can be planted in a reference pass, with what `selftest` needs to catch it."""

    name: str
    step: str
    """The reference pass that has the bug."""
    profile: str
    """The generator's profile whose programs show the bug soonest."""
    oracle: str
    """The name of the oracle that must report the bug."""
    decisions: Decisions
    """The decisions of the reference passes, of which exactly one is wrong."""
    upstream: int | None = None
    """The llvm-project pull request that fixed the same mistake."""
    surround: Callable[[Module], Module] = surroundings.unchanged
    """A function that adds fixed IR to a generated program, if the bug needs such IR to show."""
    period: int = 1
    """The bug is active in one of this many runs of the pass. Above one, it is flaky."""
    needs_every_input: bool = False
    """Whether the bug shows only on inputs that `check` tries and a campaign does not."""
    doubt: Doubt | None = None
    """For a bug that no oracle can prove: the reason for which the check must be inconclusive."""

    @property
    def aid(self) -> str:
        """What the fault needs beyond a campaign's programs and inputs, or "" if nothing."""
        if self.surround is not surroundings.unchanged:
            return "fixed IR"
        return "every input" if self.needs_every_input else ""


def _block_of_alloca(alloca: Op, region: Region) -> Block:
    return alloca.parent or region.entry


def _whole_function(call: Op) -> Op:
    return enclosing_function(call) or call


def _by_address(ops: Sequence[Op]) -> Sequence[Op]:
    return list(set(ops))


def _always(*_: object) -> bool:
    return True


def _off_if_rare(number: int) -> int:
    """Return a wrong value (the number plus one) only for numbers with an irregular bit pattern.

    This plants a fault that the usual inputs miss, since boundary values are long runs of ones and
    zeros.
    """
    return number + (f"{number:b}".count("01") > 3)


def _spelling(right: str, wrong: str) -> Callable[[str], str]:
    return lambda name: name.replace(right, wrong)


FAULTS = (
    Fault(
        "default-beside-alloca",
        "mem2reg",
        "memory",
        "dominance",
        Decisions(default_value_block=_block_of_alloca),
        upstream=193708,
    ),
    Fault(
        "removal-in-hash-order",
        "mem2reg",
        "memory",
        "erase-before-use",
        Decisions(removal_order=_by_address),
        upstream=68877,
    ),
    Fault(
        "slots-in-hash-order", "mem2reg", "memory", "determinism", Decisions(slot_order=_by_address)
    ),
    Fault(
        "blocks-in-printed-order",
        "mem2reg",
        "cfg",
        "crash",
        Decisions(block_order=lambda _, region: region.blocks),
    ),
    Fault(
        "frontier-not-iterated",
        "mem2reg",
        "memory",
        "execution",
        Decisions(iterates_frontier=False),
    ),
    Fault(
        "loop-forgets-stores",
        "mem2reg",
        "memory",
        "execution",
        Decisions(carries_around_loops=False),
    ),
    Fault(
        "markers-outlive-slot",
        "mem2reg",
        "memory",
        "erase-before-use",
        Decisions(erases_markers=False),
    ),
    Fault("alloca-never-erased", "mem2reg", "memory", "hang", Decisions(erases_alloca=False)),
    Fault("volatile-promoted", "mem2reg", "memory", "execution", Decisions(keeps_volatile=False)),
    Fault(
        "stores-lost-in-nested-module",
        "mem2reg",
        "memory",
        "execution",
        Decisions(iterates_frontier=False),
        surround=surroundings.in_a_nested_module,
    ),
    Fault(
        "stores-lost-now-and-then",
        "mem2reg",
        "memory",
        "execution",
        Decisions(iterates_frontier=False),
        period=3,
    ),
    Fault(
        "byval-in-function-entry",
        "inline",
        "parallel",
        "alloca-scope",
        Decisions(byval_copy_scope=_whole_function),
        upstream=185399,
    ),
    Fault(
        "allocas-in-function-entry",
        "inline",
        "parallel",
        "race",
        Decisions(callee_alloca_scope=_whole_function),
    ),
    Fault("byval-not-copied", "inline", "calls", "execution", Decisions(copies_byval=False)),
    Fault(
        "byval-half-copied",
        "inline",
        "calls",
        "execution",
        Decisions(copied_bytes=lambda size: size // 2),
    ),
    Fault(
        "byval-in-default-space",
        "inline",
        "device",
        "address-space",
        Decisions(stack_space=lambda module: 0),
    ),
    Fault("stack-not-restored", "inline", "calls", "alloca-scope", Decisions(restores_stack=False)),
    Fault(
        "public-function-erased",
        "inline",
        "calls",
        "symbols",
        Decisions(keeps_public_functions=False),
    ),
    Fault("freeze-dropped", "simplify", "memory", "execution", Decisions(is_never_poison=_always)),
    Fault("move-made-a-copy", "simplify", "memory", "execution", Decisions(are_disjoint=_always)),
    Fault(
        "extension-made-nneg", "simplify", "cfg", "execution", Decisions(is_not_negative=_always)
    ),
    Fault(
        "pointer-made-unsigned", "simplify", "memory", "execution", Decisions(moves_forward=_always)
    ),
    Fault(
        "alignment-lost",
        "simplify",
        "memory",
        "execution",
        Decisions(needed_alignment=lambda stated: 1),
    ),
    Fault(
        "barrier-of-single-dropped",
        "simplify",
        "openmp",
        "race",
        Decisions(ops_that_wait_first=("omp.single",)),
    ),
    Fault(
        "rare-constant-changed",
        "simplify",
        "cfg",
        "execution",
        Decisions(compared_constant=_off_if_rare),
        needs_every_input=True,
    ),
    Fault("buffer-never-freed", "simplify", "buffers", "ownership", Decisions(frees_of_a_buffer=0)),
    Fault("buffer-freed-twice", "simplify", "buffers", "ownership", Decisions(frees_of_a_buffer=2)),
    Fault(
        "rounded-sum-changed",
        "simplify",
        "cfg",
        "execution",
        Decisions(spelling=_spelling("addf", "mulf")),
        surround=surroundings.beside_a_rounded_sum,
    ),
    Fault(
        "opaque-op-changed",
        "simplify",
        "cfg",
        "execution",
        Decisions(spelling=_spelling("GL.Sin", "GL.Cos")),
        surround=surroundings.beside_an_opaque_op,
        doubt=Doubt.UNSUPPORTED,
    ),
    Fault(
        "recipe-allocas-in-place",
        "translate",
        "openmp",
        "alloca-scope",
        Decisions(hoists_recipe_allocas=False),
        upstream=171597,
    ),
    Fault(
        "body-allocas-in-place",
        "translate",
        "openmp",
        "alloca-scope",
        Decisions(hoists_body_allocas=False),
    ),
    Fault(
        "private-without-cast",
        "translate",
        "device",
        "address-space",
        Decisions(casts_private_pointers=False),
        upstream=130301,
    ),
    Fault(
        "capture-forgotten",
        "translate",
        "openmp",
        "verifier",
        Decisions(captured=lambda values: values[1:]),
    ),
    Fault(
        "firstprivate-not-copied",
        "translate",
        "openmp",
        "execution",
        Decisions(copies_firstprivate=False),
    ),
    Fault(
        "private-not-freed",
        "translate",
        "openmp",
        "ownership",
        Decisions(deallocates_private=False),
    ),
    Fault(
        "reduction-not-initialized",
        "translate",
        "openmp",
        "execution",
        Decisions(initializes_reduction=False),
    ),
    Fault(
        "reduction-without-lock", "translate", "openmp", "race", Decisions(locks_reduction=False)
    ),
    Fault("critical-without-lock", "translate", "openmp", "race", Decisions(locks_critical=False)),
    Fault("barrier-dropped", "translate", "openmp", "race", Decisions(waits_at_barrier=False)),
    Fault(
        "single-on-every-thread",
        "translate",
        "openmp",
        "execution",
        Decisions(single_has_one_thread=False),
    ),
    Fault(
        "last-iteration-dropped",
        "translate",
        "openmp",
        "execution",
        Decisions(honours_inclusive=False),
    ),
    Fault(
        "index-cast-unsigned",
        "translate",
        "cfg",
        "execution",
        Decisions(index_cast_keeps_sign=False),
    ),
    Fault(
        "loop-runs-once-more", "translate", "cfg", "execution", Decisions(loop_exit_predicate="sgt")
    ),
    Fault(
        "crash-after-refusal",
        "translate",
        "cfg",
        "crash",
        Decisions(stops_after_refusing=False),
        surround=surroundings.only_an_opaque_op,
    ),
    Fault(
        "deadlock-beside-idle-task",
        "translate",
        "openmp",
        "execution",
        Decisions(unlocks_critical=False),
        surround=surroundings.beside_an_idle_task,
    ),
)


def decisions_with(faults: Iterable[Fault]) -> Decisions:
    """Return the right decisions, except for those that the faults replace."""
    right = Decisions()
    wrong = {
        field.name: getattr(fault.decisions, field.name)
        for fault in faults
        for field in fields(Decisions)
        if getattr(fault.decisions, field.name) != getattr(right, field.name)
    }
    return Decisions(**wrong)


def fault_named(name: str) -> Fault:
    """Return the fault with this name, or with this number of an upstream pull request."""
    for fault in FAULTS:
        if name == fault.name or (fault.upstream and name == str(fault.upstream)):
            return fault
    raise UsageError(f"no planted fault '{name}'; there are: {', '.join(f.name for f in FAULTS)}")
