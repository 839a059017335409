"""The search for a smaller program that still fails.

Each pass proposes edits. They are tried in groups that shrink from a third of them to one, many
groups to a batch. The best program so far is always one that was seen to fail.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from scopecheck.dominance import undominated_uses
from scopecheck.ir import Module, print_module
from scopecheck.ir.types import parse_type
from scopefuzz.triage.reduce import clauses, control, ops, symbols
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
    symbols.simplify_types,
    symbols.remove_aliases,
)
_SHRINK = 3

Complexity = tuple[int, ...]


def complexity(module: Module, text: str) -> Complexity:
    """The one definition of "simpler": ops that do work, all ops, values, odd widths, text."""
    everything = module.op.walk()
    real = sum(bool(op.operands or op.regions or op.successors) for op in everything)
    edges = sum(len(op.successors) for op in everything)
    odd = sum(parse_type(v.type).width.bit_count() > 1 for op in everything for v in op.results)
    used = {value for op in everything for value in op.operands}
    return real + edges, len(everything), len(used), odd, len(text)


@dataclass
class Search:
    best: Module
    still_fails: Callable[[Sequence[Module]], list[bool]]
    batch_size: int
    """Small where a candidate that fails is dear, as when it kills or stalls the process."""
    deadline: float = float("inf")
    on_progress: Callable[[Module], object] = lambda module: None
    _tried: set[int] = field(default_factory=set)

    def run(self) -> Module:
        while self._sweep(_COARSE) or self._sweep(_FINE):
            pass
        return self.best

    def _sweep(self, passes: Sequence[Pass]) -> bool:
        start = self.best
        for propose in passes:
            self._try_edits(list(propose(self.best)))
        return self.best is not start

    def _try_edits(self, edits: list[Edit]) -> None:
        base = self.best
        accepted: set[int] = set()

        def attempt(groups: list[list[int]]) -> list[tuple[list[int], Module]]:
            bar = complexity(self.best, print_module(self.best))
            drafts = [
                (g, self._candidate(base, [edits[i] for i in sorted({*accepted, *g})], bar))
                for g in groups
            ]
            candidates = [(group, module) for group, module in drafts if module]
            verdicts = self.still_fails([module for _, module in candidates]) if candidates else []
            return [pair for pair, fails in zip(candidates, verdicts, strict=True) if fails]

        size = len(edits)
        while size:
            rest = [index for index in range(len(edits)) if index not in accepted]
            queue = [rest[start : start + size] for start in range(0, len(rest), size)]
            while queue and time.monotonic() < self.deadline:
                good, queue = attempt(queue[: self.batch_size]), queue[self.batch_size :]
                together = attempt([[i for group, _ in good for i in group]]) if good[1:] else []
                if good:
                    group, self.best = (together or good)[0]
                    accepted.update(group)
                    self.on_progress(self.best)
                    queue = ([] if together else [group for group, _ in good[1:]]) + queue
            size = -(-min(size, len(rest)) // _SHRINK) if size > 1 else 0

    def _candidate(self, base: Module, edits: list[Edit], bar: Complexity) -> Module | None:
        draft = Draft(base)
        for edit in edits:
            edit(draft)
        module = draft.finish()
        if module is None:
            return None
        text = print_module(module)
        if hash(text) in self._tried or complexity(module, text) >= bar:
            return None
        self._tried.add(hash(text))
        return None if any(undominated_uses(module)) else module
