"""The one list of the generator's statement tables."""

from __future__ import annotations

from collections.abc import Sequence, Set

from scopefuzz.errors import UsageError
from scopefuzz.generate.affine import indexing, nests
from scopefuzz.generate.control import bounds, calls, cfg, guards, structured
from scopefuzz.generate.core import observation
from scopefuzz.generate.core.builder import Statement
from scopefuzz.generate.core.features import ALL_FEATURES, Profile, can_have, with_needs
from scopefuzz.generate.kernel import generic, layouts, named, sums
from scopefuzz.generate.memory import allocas, buffers, pointers, views
from scopefuzz.generate.omp import (
    atomics,
    exchanges,
    mapping,
    offloading,
    regions,
    tasks,
    transformations,
    worksharing,
)
from scopefuzz.generate.parallel import gpu, scf_loops
from scopefuzz.generate.scalar import arithmetic, chains, complex_numbers, custom
from scopefuzz.generate.tensor import linalg, tensors
from scopefuzz.generate.tosa import elementwise, movement, windows
from scopefuzz.generate.vector import contractions, lanes, transfers, vectors

_ALL = (
    *arithmetic.STATEMENTS,
    *chains.STATEMENTS,
    *custom.STATEMENTS,
    *cfg.STATEMENTS,
    *guards.STATEMENTS,
    *structured.STATEMENTS,
    *bounds.STATEMENTS,
    *calls.STATEMENTS,
    *allocas.STATEMENTS,
    *pointers.STATEMENTS,
    *buffers.STATEMENTS,
    *views.STATEMENTS,
    *indexing.STATEMENTS,
    *nests.STATEMENTS,
    *vectors.STATEMENTS,
    *lanes.STATEMENTS,
    *contractions.STATEMENTS,
    *transfers.STATEMENTS,
    *tensors.STATEMENTS,
    *linalg.STATEMENTS,
    *generic.STATEMENTS,
    *named.STATEMENTS,
    *sums.STATEMENTS,
    *layouts.STATEMENTS,
    *elementwise.STATEMENTS,
    *movement.STATEMENTS,
    *windows.STATEMENTS,
    *complex_numbers.STATEMENTS,
    *scf_loops.STATEMENTS,
    *gpu.STATEMENTS,
    *atomics.STATEMENTS,
    *exchanges.STATEMENTS,
    *offloading.STATEMENTS,
    *mapping.STATEMENTS,
    *transformations.STATEMENTS,
    *regions.STATEMENTS,
    *tasks.STATEMENTS,
    *worksharing.STATEMENTS,
    *observation.STATEMENTS,
)
OPTIONAL_FEATURES = frozenset(name for row in custom.STATEMENTS for name in row.features)
"""The names of plugins' ops. A program gets such an op only when `--with` asks for it."""


def check_names(names: Set[str], *, with_plugins: bool) -> None:
    """Raise a UsageError that lists the known features if any of `names` is not among them."""
    known = ALL_FEATURES | OPTIONAL_FEATURES if with_plugins else ALL_FEATURES
    if unknown := names - known:
        raise UsageError(f"no feature '{min(unknown)}'; there are: {', '.join(sorted(known))}")


def check_added(added: Set[str], profiles: Sequence[Profile], allowed: Set[str]) -> None:
    """Raise a UsageError if a feature that `--with` asks for could be in no program at all."""
    for name in sorted(added):
        if not any(can_have(profile, name, allowed) for profile in profiles):
            lost = ", ".join(sorted(with_needs(name) - allowed))
            reason = (
                f"the target lacks, or the call leaves out: {lost}"
                if lost
                else f"it is in none of the profiles {', '.join(profiles)}"
            )
            raise UsageError(f"no program can have the feature '{name}'; {reason}")


def weighted_statements(features: frozenset[str]) -> list[Statement]:
    """Return the statements that the features allow, each repeated as often as its weight says."""
    weighted: list[Statement] = []
    for statement in _ALL:
        if features.issuperset(statement.features):
            weighted += [statement] * statement.weight
    return weighted
