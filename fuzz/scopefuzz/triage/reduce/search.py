"""The search for a smaller program that still fails.

Each pass proposes edits. Runs of them are tried, from all down to one, many to a batch. Starting
the tool costs as much as a dozen small programs do, so the search spends programs to save starts.
The best program so far is always one that was seen to fail.
"""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from scopecheck.dialects.affine import has_step
from scopecheck.ir import Module, print_module
from scopecheck.ir.operands import constant_integer
from scopecheck.ir.types import parse_type
from scopecheck.oracles.dominance import undominated_uses
from scopecheck.oracles.verifier import ill_formed_ops
from scopefuzz.triage.reduce import clauses, control, maps, ops, plain, rewording, symbols
from scopefuzz.triage.reduce.edit import Draft, Edit, Pass

# Coarse first. The fine passes have many edits, so they wait until the program is small.
_COARSE: tuple[Pass, ...] = (
    symbols.remove_symbols,
    control.remove_unreachable_blocks,
    ops.remove_ops,
    ops.remove_unused_ops,
    clauses.remove_clauses,
    clauses.empty_recipe_regions,
    control.remove_edges,
    control.merge_blocks,
    control.unwrap_regions,
)
_FINE: tuple[Pass, ...] = (
    symbols.promote_callees,
    symbols.remove_bodies,
    ops.forward_operands,
    control.remove_cases,
    control.remove_block_arguments,
    control.remove_results,
    control.return_early,
    ops.results_to_arguments,
    ops.results_to_ones,
    control.keep_one_turn,
    ops.rewire_operands,
    symbols.shorten_signatures,
    symbols.observe_earlier,
    clauses.uncollapse_loops,
    plain.use_plain_constructs,
    maps.simplify_maps,
    ops.simplify_attributes,
    ops.share_constants,
    rewording.simplify_types,
    symbols.remove_aliases,
    rewording.leave_device,
    rewording.unify_dialects,
)
PASSES = (*_COARSE, *_FINE)
_SHRINK = 3
_SMALL_PROGRAM = 30
_FANCY = 2
"""A construct that has a plainer form counts as this many ops more, which that form may take."""

Complexity = tuple[int, ...]


def complexity(module: Module, text: str) -> Complexity:
    """The one definition of "simpler": ops that do work, all ops, values, oddities, text."""
    everything = module.op.walk()
    real = sum(bool(op.operands or op.regions or op.successors) for op in everything)
    edges = sum(len(op.successors) for op in everything)
    odd = sum(parse_type(v.type).width.bit_count() > 1 for op in everything for v in op.results)
    odd += len({op.name for op in module.body.ops if op.opdef.is_function})
    odd += sum(
        constant_integer(op.result) not in (None, 0, 1) for op in everything if op.opdef.is_constant
    )
    odd += sum(map(has_step, everything))
    used = {value for op in everything for value in op.operands}
    return (
        real + edges + _FANCY * plain.count_fancy(everything),
        len(everything),
        len(used),
        odd,
        len(text),
    )


class _Place(NamedTuple):
    """Of a run of edits, in the order in which runs are tried: long ones first."""

    shortness: int
    pass_number: int
    start: int


def _runs(
    module: Module, passes: Sequence[Pass], first: _Place
) -> deque[tuple[_Place, list[Edit]]]:
    """All of them, beginning at `first` and wrapping around."""
    found = []
    for number, propose in enumerate(passes):
        edits = list(propose(module))
        length = len(edits)
        while length:
            starts = range(0, len(edits), length)
            found += [
                (_Place(-length.bit_length(), number, at), edits[at : at + length]) for at in starts
            ]
            length = -(-length // _SHRINK) if length > 1 else 0
    return deque(sorted(found, key=lambda run: (run[0] < first, run[0])))


_BEGINNING = _Place(-64, 0, 0)


class _Candidate(NamedTuple):
    complexity: Complexity
    module: Module
    text: str
    place: _Place
    edits: list[Edit]


@dataclass
class Search:
    best: Module
    still_fails: Callable[[Sequence[Module]], list[bool]]
    """It may answer for only the first few, as when one of them kills the process."""
    batch_ops: int
    """About how many ops the programs of a batch have in all."""
    deadline: float = float("inf")
    on_progress: Callable[[Module], object] = lambda module: None
    is_sound: Callable[[Module], bool] = lambda module: True
    """A further test that is too dear for all, so only a program that would be the best gets it."""
    _tried: set[int] = field(default_factory=set)

    def run(self) -> Module:
        self._descend(_COARSE, _SMALL_PROGRAM)
        self._descend(PASSES, 0)
        return self.best

    def _descend(self, passes: Sequence[Pass], small_enough: int) -> None:
        """Until no run of edits helps.

        Runs that work alone mostly work together. So the search goes on from all of them at once,
        and tries that guess in the next batch. If it was wrong, it goes back to the best of them.
        """
        base, first, fallback = self.best, _BEGINNING, _BEGINNING
        while self.best.op_count() > small_enough and time.monotonic() < self.deadline:
            runs = _runs(base, passes, first)
            good = self._first_successes(base, runs)
            if not good and base is self.best:
                return
            if not good:
                base, first = self.best, fallback
                continue
            self.best, fallback = min(good, key=lambda one: one.complexity).module, good[0].place
            self.on_progress(self.best)
            guess = edited(base, [e for one in good for e in one.edits]) if good[1:] else None
            is_better = guess is not None and _simplicity(guess) < _simplicity(self.best)
            base = guess if guess and is_better else self.best
            first = runs[0][0] if is_better and runs else fallback

    def _first_successes(
        self, base: Module, runs: deque[tuple[_Place, list[Edit]]]
    ) -> list[_Candidate]:
        """Those of the first batch that has any. None at once if `base` is a guess, and wrong."""
        bar, is_guess = _simplicity(base), base is not self.best
        batch = (
            [_Candidate(bar, base, print_module(base), runs[0][0] if runs else _BEGINNING, [])]
            if is_guess
            else []
        )
        while (runs or batch) and time.monotonic() < self.deadline:
            while runs and sum(one.complexity[1] for one in batch) < self.batch_ops:
                place, edits = runs.popleft()
                if module := edited(base, edits):
                    text = print_module(module)
                    if hash(text) not in self._tried and (rank := complexity(module, text)) < bar:
                        self._tried.add(hash(text))
                        batch.append(_Candidate(rank, module, text, place, edits))
            verdicts = self.still_fails([one.module for one in batch]) if batch else []
            good = [one for one, fails in zip(batch, verdicts, strict=False) if fails]
            batch = batch[len(verdicts) :]
            for one in sorted(good, key=lambda one: one.complexity):
                if self.is_sound(one.module):
                    break
                good.remove(one)
            if good or is_guess:
                self._tried.difference_update(hash(one.text) for one in (*batch, *good))
                return good
        return []


def _simplicity(module: Module) -> Complexity:
    return complexity(module, print_module(module))


def edited(base: Module, edits: Sequence[Edit]) -> Module | None:
    """A copy with the edits made, unless they are seen to break it."""
    draft = Draft(base)
    try:
        for edit in edits:
            edit(draft)
        module = draft.finish()
    except (AssertionError, IndexError, KeyError, ValueError):
        return None  # One edit has changed what another counted on.
    if module is None or any(undominated_uses(module)):
        return None
    ill_formed = ill_formed_ops(module)
    return None if ill_formed and len(ill_formed) > len(ill_formed_ops(base)) else module
