"""Every statement that the generator can write. A module that has `STATEMENTS` is found here."""

from __future__ import annotations

import importlib
import pkgutil
from collections.abc import Iterator

from scopefuzz import generate
from scopefuzz.generate.builder import Statement
from scopefuzz.generate.features import ALL_FEATURES

# What a seed gives depends on the order, so it is fixed for these. Other modules follow by name.
_FIRST = "arithmetic vectors observation memory pointers cfg guards structured calls parallel omp"
# These import this module.
_LATER_LAYERS = ("insertion", "menu", "mutation", "program")


def _statements() -> Iterator[Statement]:
    found = sorted(module.name for module in pkgutil.iter_modules(generate.__path__))
    for name in dict.fromkeys([*_FIRST.split(), *found]):
        if name not in _LATER_LAYERS:
            module = importlib.import_module(f"{generate.__name__}.{name}")
            yield from getattr(module, "STATEMENTS", ())


_ALL = tuple(_statements())
OPTIONAL_FEATURES = frozenset(name for row in _ALL for name in row.features) - ALL_FEATURES
"""Those that only a statement names. No profile draws them; `--with` asks for one."""


def menu_for(features: frozenset[str]) -> list[Statement]:
    """Each statement that the features allow, as often as its weight says."""
    menu: list[Statement] = []
    for statement in _ALL:
        if features.issuperset(statement.features):
            menu += [statement] * statement.weight
    return menu
