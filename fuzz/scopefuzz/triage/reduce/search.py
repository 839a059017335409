"""The search for a smaller program that still fails.

Each reduction pass proposes a list of edits. The search tries runs of consecutive edits, from the
whole list down to single edits, and tests many candidates in one batch, since starting the tool
costs as much as a dozen small programs. The best program so far has always been seen to fail.
"""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from scopecheck.dialects.affine import has_step
from scopecheck.fortran import listing
from scopecheck.ir import Module, Value
from scopecheck.ir.operands import constant_integer
from scopecheck.ir.printer import print_op
from scopecheck.ir.types import parse_type
from scopecheck.oracles.dominance import undominated_uses
from scopecheck.oracles.verifier import ill_formed_ops
from scopefuzz.triage.reduce import clauses, control, fortran, maps, ops, plain, rewording, symbols
from scopefuzz.triage.reduce.edit import Draft, Edit, Inapplicable, Pass, name_of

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
    control.keep_one_iteration,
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
"""The factor by which the groups of edits that are tried together shrink from round to round.

A smaller factor would give more groups to try.
"""
_PLAINER_FORM_OPS = 2
"""The penalty, in ops, for a construct that can be rewritten in a more common form.

It lets the reducer accept that rewrite even if the common form takes a few more ops.
"""

Complexity = tuple[int, ...]
_Place = tuple[int, ...]
"""The sort key that says when the reducer tries a group of edits to a program.

Large groups come first. Groups of a like size are in the order of the reduction passes that
proposed them, and then in the order of proposal. The empty tuple comes before every group.
"""


def complexity(module: Module) -> Complexity:
    """Return the key by which one program is simpler than another.

    It counts, in this order: ops that do work, all ops, used values, oddities and characters.
    """
    everything = module.op.walk()
    work = odd = 0
    used: set[Value] = set()
    for op in everything:
        if op.operands or op.regions or op.successors:
            work += 1 + len(op.successors)
            used.update(op.operands)
        if op.regions:
            work += _PLAINER_FORM_OPS * plain.has_plainer_form(op)
            odd += has_step(op)
        elif op.opdef.is_constant:
            odd += constant_integer(op.result) not in (None, 0, 1)
        for result in op.results:
            odd += parse_type(result.type).width.bit_count() > 1
    odd += len({op.name for op in module.body.ops if op.opdef.is_function})
    return work, len(everything), len(used), odd, len(_text(module))


def _text(module: Module) -> str:
    return module.preamble + (module.printed or print_op(module.op))


class _Run(NamedTuple):
    """Consecutive edits of one reduction pass, which are tried together as one candidate."""

    place: _Place
    edits: list[Edit]


def proposals(module: Module, propose: Pass) -> list[Edit]:
    """Return the edits that a pass proposes. An exception gets a note that names the pass."""
    try:
        return list(propose(module))
    except Exception as error:
        error.add_note(f"in the reduction pass {name_of(propose)}")
        raise


def _runs(proposed: Sequence[list[Edit]], first: _Place) -> deque[_Run]:
    """Return every group of consecutive edits to try, starting at `first` and wrapping around."""
    found = []
    for number, edits in enumerate(proposed):
        length = len(edits)
        while length:
            starts = range(0, len(edits), length)
            found += [
                _Run((-length.bit_length(), number, at), edits[at : at + length]) for at in starts
            ]
            length = -(-length // _SHRINK) if length > 1 else 0
    return deque(sorted(found, key=lambda run: (run.place < first, run.place)))


class _Candidate(NamedTuple):
    complexity: Complexity
    module: Module
    run: _Run


@dataclass
class Search:
    """A search for the simplest program that still fails, starting from `best`."""

    best: Module
    still_fails: Callable[[Sequence[Module]], list[bool]]
    """The test that tells, for each program of a batch, whether it fails.

    The answers may stop short, as when a program kills the tool's process.
    """
    batch_ops: int
    """The rough total of ops in the programs of one batch."""
    deadline: float = float("inf")
    on_progress: Callable[[Module], object] = lambda module: None
    is_sound: Callable[[Module], bool] = lambda module: True
    """A further, expensive test, which only a program that is about to become `best` must pass."""
    _tried: set[int] = field(default_factory=set)

    def run(self) -> Module:
        self._descend(coarse=True)
        self._descend(coarse=False)
        return self.best

    def _descend(self, *, coarse: bool) -> None:
        """Simplify the best program until no group of edits gives a simpler one that still fails.

        With `coarse`, the program is made small cheaply: only the coarse passes run, once each,
        single edits are left for later, and ops that become unused are removed. Otherwise unused
        ops stay, since a bug may need one.

        Groups of edits that succeed alone usually succeed together. So the search assumes that they
        do, goes on from the combined result, and verifies that guess in the next batch. If the
        guess was wrong, it goes back to the best verified program.
        """
        base, passes = self.best, _COARSE if coarse else PASSES
        if listing.is_listing(base):
            passes = fortran.COARSE if coarse else fortran.PASSES
        first: _Place = ()
        fallback = first
        while time.monotonic() < self.deadline:
            proposed = [proposals(base, propose) for propose in passes]
            runs = _runs(proposed, first)
            if coarse:
                runs = deque(run for run in runs if run.place >= first and run.edits[1:])
            good = self._first_successes(base, runs, sweep=coarse)
            if not good and base is self.best:
                return
            if not good:
                base, first = self.best, fallback
                continue
            simplest = min(good, key=lambda one: one.complexity)
            self.best, fallback = simplest.module, good[0].run.place
            self.on_progress(self.best)
            # Runs overlap, and an edit may rely on coming once and in the order of its pass.
            worked = {edit for one in good for edit in one.run.edits}
            together = [edit for edits in proposed for edit in edits if edit in worked]
            guess = edited(base, together, sweep=coarse) if good[1:] else None
            with _noting(together):
                is_better = guess is not None and complexity(guess) < simplest.complexity
            if guess and is_better:
                base, first = guess, runs[0].place if runs else fallback
            else:
                base, first = self.best, fallback

    def _first_successes(self, base: Module, runs: deque[_Run], *, sweep: bool) -> list[_Candidate]:
        """Try groups of edits in batches, and return the first batch's candidates that still fail.

        If `base` has not yet been shown to fail, it is a candidate too, and only one batch is
        tried.
        """
        bar, is_guess = complexity(base), base is not self.best
        batch = [_Candidate(bar, base, _Run(runs[0].place if runs else (), []))] if is_guess else []
        while (runs or batch) and time.monotonic() < self.deadline:
            while runs and sum(one.complexity[1] for one in batch) < self.batch_ops:
                if candidate := self._candidate(base, runs.popleft(), bar, sweep=sweep):
                    batch.append(candidate)
            verdicts = self.still_fails([one.module for one in batch]) if batch else []
            good = [one for one, fails in zip(batch, verdicts, strict=False) if fails]
            batch = batch[len(verdicts) :]
            for one in sorted(good, key=lambda one: one.complexity):
                if self.is_sound(one.module):
                    break
                good.remove(one)
            if good or is_guess:
                self._tried.difference_update(hash(_text(one.module)) for one in (*batch, *good))
                return good
        return []

    def _candidate(
        self, base: Module, run: _Run, bar: Complexity, *, sweep: bool
    ) -> _Candidate | None:
        """Apply a group of edits to `base`. Return the result if it is valid, untried and simpler.

        `bar` is the complexity that it must be below.
        """
        if (module := _drafted(base, run.edits, sweep=sweep)) is None:
            return None
        with _noting(run.edits):
            module.printed = print_op(module.op)
            key = hash(_text(module))
            if (
                key in self._tried
                or (rank := complexity(module)) >= bar
                or _is_broken(module, base)
            ):
                return None
        self._tried.add(key)
        return _Candidate(rank, module, run)


def edited(base: Module, edits: Sequence[Edit], *, sweep: bool = False) -> Module | None:
    """Return a copy of `base` with the edits made, or None if one gives up or they break the IR.

    Any exception but `Inapplicable` propagates, with a note that names the edit. `sweep` is
    passed to `Draft.finish`.
    """
    module = _drafted(base, edits, sweep=sweep)
    with _noting(edits):
        return None if module is None or _is_broken(module, base) else module


def _drafted(base: Module, edits: Sequence[Edit], *, sweep: bool) -> Module | None:
    """Return a copy of `base` with the edits made, valid or not. None if an edit gives up."""
    draft = Draft(base)
    with suppress(Inapplicable):
        for edit in edits:
            try:
                edit(draft)
            except Exception as error:
                error.add_note(f"in the reduction edit {edit}")
                raise
        with _noting(edits):
            return draft.finish(sweep=sweep)
    return None


@contextmanager
def _noting(edits: Sequence[Edit]) -> Iterator[None]:
    """Add to any exception a note that names the edits whose result was being examined."""
    try:
        yield
    except Exception as error:
        names = dict.fromkeys(name_of(edit.change) for edit in edits)
        error.add_note(f"after the reduction edits {', '.join(names)}")
        raise


def _is_broken(module: Module, base: Module) -> bool:
    """Whether `module` has an undominated use, or more ill-formed ops than `base`."""
    if any(undominated_uses(module)):
        return True
    ill_formed = ill_formed_ops(module)
    return bool(ill_formed) and len(ill_formed) > len(ill_formed_ops(base))
