"""A user's own passes, as the `[passes]` tables of scopefuzz.toml describe them."""

from __future__ import annotations

import math
from collections.abc import Iterable

import msgspec

from scopecheck.evidence import Assumption
from scopefuzz.catalogue import requirements
from scopefuzz.catalogue.spec import PassSpec, Variant
from scopefuzz.errors import UsageError
from scopefuzz.generate.core.features import ALL_FEATURES, Profile
from scopefuzz.generate.core.tables import OPTIONAL_FEATURES

REQUIREMENTS = {
    "independent-loops": requirements.INDEPENDENT_LOOPS,
    "constant-bounds": requirements.SIMPLE_BOUNDS,
    "nothing-freed": requirements.NOTHING_FREED,
    "structured-loops": requirements.NO_CYCLES,
    "own-results": requirements.OWN_RESULTS,
    "no-stored-memrefs": requirements.NO_STORED_MEMREFS,
    "strided-memrefs": requirements.STRIDED,
}


class OwnPass(msgspec.Struct, frozen=True, forbid_unknown_fields=True, rename="kebab"):
    acts_on: tuple[str, ...] = ()
    feeds_on: tuple[str, ...] = ()
    requires: tuple[str, ...] = ()
    without_ops: tuple[str, ...] = ()
    options: tuple[str, ...] = ("",)
    after: tuple[str, ...] = ()
    weight: float = 4

    @classmethod
    def read(cls, name: str, table: object) -> OwnPass:
        try:
            own = msgspec.convert(table, cls)
        except msgspec.ValidationError as error:
            raise UsageError(f"[passes.{name}]: {error}") from error
        if not (0 < own.weight < math.inf and own.options):
            raise UsageError(f"[passes.{name}]: 'weight' must be above 0, and 'options' not empty")
        for word, given, known in (
            ("profile", own.acts_on, set(Profile)),
            ("feature", own.feeds_on, ALL_FEATURES | OPTIONAL_FEATURES),
            ("requirement", own.requires, {*REQUIREMENTS, *Assumption}),
        ):
            for wrong in (one for one in given if one not in known):
                listed = ", ".join(sorted(known))
                raise UsageError(f"[passes.{name}]: no {word} '{wrong}'; there are: {listed}")
        return own

    def spec(self, name: str) -> PassSpec:
        homes, weight = tuple(map(Profile, self.acts_on)), self.weight / len(self.options)
        return PassSpec(
            name,
            [Variant(weight, homes, options, self.after) for options in self.options],
            stays_at_home=bool(homes),
            feeds_on=" ".join(self.feeds_on),
            requires=[
                *filter(None, map(REQUIREMENTS.get, self.requires)),
                *_lacking(self.without_ops),
            ],
            assumes=frozenset(one for one in Assumption if one in self.requires),
        )


def _lacking(names: Iterable[str]) -> Iterable[requirements.Requirement]:
    """Return a pass precondition for each op or dialect name: that the input has no such op."""

    def without(name: str) -> requirements.Requirement:
        return requirements.Requirement(
            f"there is no {name}",
            lambda module: not any(f"{op.name}.".startswith(f"{name}.") for op in module.op.walk()),
        )

    return map(without, names)
