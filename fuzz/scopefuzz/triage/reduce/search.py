"""The search for a smaller program that still fails.

Each pass proposes edits. They are tried in groups that shrink from a third of them to one, many
groups to a batch. The best program so far is always one that was seen to fail.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from scopecheck.ir import Module, print_module
from scopecheck.ir.types import parse_type
from scopecheck.oracles.dominance import undominated_uses
from scopecheck.oracles.execution import count_ill_formed
from scopefuzz.triage.reduce import clauses, control, ops, rewording, symbols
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
    ops.rewire_operands,
    symbols.shorten_signatures,
    clauses.uncollapse_loops,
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

Complexity = tuple[int, ...]


def complexity(module: Module, text: str) -> Complexity:
    """The one definition of "simpler": ops that do work, all ops, values, oddities, text."""
    everything = module.op.walk()
    real = sum(bool(op.operands or op.regions or op.successors) for op in everything)
    edges = sum(len(op.successors) for op in everything)
    odd = sum(parse_type(v.type).width.bit_count() > 1 for op in everything for v in op.results)
    odd += len({op.name for op in module.body.ops if op.opdef.is_function})
    used = {value for op in everything for value in op.operands}
    return real + edges, len(everything), len(used), odd, len(text)


@dataclass
class Search:
    best: Module
    still_fails: Callable[[Sequence[Module]], list[bool]]
    """It may answer for only the first few, as when one of them kills the process."""
    batch_size: int
    deadline: float = float("inf")
    on_progress: Callable[[Module], object] = lambda module: None
    _tried: set[int] = field(default_factory=set)

    def run(self) -> Module:
        while self._sweep(_COARSE) or self._sweep(_FINE):
            pass
        return self.best

    def _sweep(self, passes: Sequence[Pass]) -> bool:
        """Starting a process costs more than a small program, so its passes share their batches."""
        start, rest = self.best, list(passes)
        while rest and self.best.op_count() > _SMALL_PROGRAM:
            self._try_edits(list(rest.pop(0)(self.best)), singly=False)
        self._try_edits([edit for propose in rest for edit in propose(self.best)], singly=True)
        return self.best is not start

    def _try_edits(self, edits: list[Edit], *, singly: bool) -> None:
        base = self.best
        accepted: set[int] = set()

        def attempt(queue: list[list[int]]) -> list[tuple[list[int], Module]]:
            """Take one batch of groups off the queue, and give those that still fail."""
            bar = complexity(self.best, print_module(self.best))
            candidates: list[tuple[list[int], Module]] = []
            while queue and len(candidates) < self.batch_size:
                group = queue.pop(0)
                if module := self._candidate(
                    base, [edits[i] for i in sorted({*accepted, *group})], bar
                ):
                    candidates.append((group, module))
            verdicts = self.still_fails([module for _, module in candidates]) if candidates else []
            for group, module in reversed(candidates[len(verdicts) :]):
                queue.insert(0, group)
                self._tried.discard(hash(print_module(module)))
            return [pair for pair, fails in zip(candidates, verdicts, strict=False) if fails]

        size = 1 if singly else -(-len(edits) // _SHRINK)
        while size:
            rest = [index for index in range(len(edits)) if index not in accepted]
            queue = [rest[start : start + size] for start in range(0, len(rest), size)]
            while queue and time.monotonic() < self.deadline:
                if good := attempt(queue):
                    groups = [group for group, _ in good]
                    # Edits that work alone mostly work together: try all, half, and a quarter.
                    counts = sorted(
                        {len(groups) >> shift for shift in range(3)} - {0, 1}, reverse=True
                    )
                    unions = attempt(
                        [[i for group in groups[:count] for i in group] for count in counts]
                    )
                    group, self.best = (unions or good)[0]
                    accepted.update(group)
                    self.on_progress(self.best)
                    queue[:0] = [group for group in groups if not accepted.issuperset(group)]
            # Single edits to a large program wait for the next sweep, when it is smaller.
            is_worth_it = size > _SHRINK or not accepted or len(edits) < 2 * _SMALL_PROGRAM
            size = -(-size // _SHRINK) if size > 1 and is_worth_it else 0

    def _candidate(self, base: Module, edits: list[Edit], bar: Complexity) -> Module | None:
        module = edited(base, edits)
        if module is None:
            return None
        text = print_module(module)
        if hash(text) in self._tried or complexity(module, text) >= bar:
            return None
        self._tried.add(hash(text))
        return module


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
    return None if count_ill_formed(module) > count_ill_formed(base) else module
