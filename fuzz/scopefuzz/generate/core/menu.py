"""The one list of the generator's statement tables."""

from __future__ import annotations

from scopefuzz.generate import corners
from scopefuzz.generate.affine import indexing, nests
from scopefuzz.generate.control import bounds, calls, cfg, guards, structured
from scopefuzz.generate.core import observation
from scopefuzz.generate.core.builder import Statement
from scopefuzz.generate.core.features import ALL_FEATURES
from scopefuzz.generate.memory import allocas, buffers, pointers, views
from scopefuzz.generate.omp import atomics, exchanges, offloading, regions, tasks, worksharing
from scopefuzz.generate.parallel import gpu, scf_loops
from scopefuzz.generate.scalar import arithmetic, chains, custom
from scopefuzz.generate.tensor import linalg, tensors
from scopefuzz.generate.vector import lanes, transfers, vectors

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
    *transfers.STATEMENTS,
    *tensors.STATEMENTS,
    *linalg.STATEMENTS,
    *scf_loops.STATEMENTS,
    *gpu.STATEMENTS,
    *atomics.STATEMENTS,
    *exchanges.STATEMENTS,
    *offloading.STATEMENTS,
    *regions.STATEMENTS,
    *tasks.STATEMENTS,
    *worksharing.STATEMENTS,
    *observation.STATEMENTS,
    *corners.STATEMENTS,
)
OPTIONAL_FEATURES = frozenset(name for row in _ALL for name in row.features) - ALL_FEATURES
"""Those that only a statement names. No profile draws them; `--with` asks for one."""


def menu_for(features: frozenset[str]) -> list[Statement]:
    """Each statement that the features allow, as often as its weight says."""
    menu: list[Statement] = []
    for statement in _ALL:
        if features.issuperset(statement.features):
            menu += [statement] * statement.weight
    return menu
