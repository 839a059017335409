"""The passes that scopefuzz knows of: the built-in ones, and those that a user describes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from scopecheck.evidence import Assumption
from scopefuzz.catalogue import fir
from scopefuzz.catalogue.foreign import SHIPPED, Lowering
from scopefuzz.catalogue.own import OwnPass
from scopefuzz.catalogue.passes import PASSES, by_name
from scopefuzz.catalogue.spec import PassSpec
from scopefuzz.catalogue.steps import FLANG, Step

_BUILT_IN = {spec.name: spec for spec in PASSES}


def _for_fir(spec: PassSpec) -> PassSpec:
    """Return one of Flang's passes, with MLIR's description of it too if it has one."""
    usual = _BUILT_IN.get(spec.name)
    return replace(usual, variants=[*usual.variants, *spec.variants]) if usual else spec


_OF_FIR = {name: spec for name, spec in _BUILT_IN.items() if name != FLANG.name}
_OF_FIR |= {spec.name: _for_fir(spec) for spec in fir.PASSES}


class Catalogue:
    """A PassSpec for each pass. A user's description replaces a built-in one of the same name."""

    def __init__(
        self,
        own: Mapping[str, OwnPass] | None = None,
        assumed: Iterable[Assumption] = (),
        lowerings: Iterable[Lowering] = (),
        is_for_fir: bool = False,
    ) -> None:
        self._is_for_fir = is_for_fir
        self.assumed = frozenset(assumed)
        """What every pass may take for granted."""
        self._own, self._own_lowerings = dict(own or {}), tuple(lowerings)
        self.lowerings = (*self._own_lowerings, *SHIPPED)
        built_in = _OF_FIR if is_for_fir else _BUILT_IN
        self._specs = built_in | {name: one.spec(name) for name, one in self._own.items()}

    def for_fir(self) -> Catalogue:
        """Return the same descriptions, with Flang's passes beside MLIR's."""
        return Catalogue(self._own, self.assumed, self._own_lowerings, is_for_fir=True)

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle only the user's descriptions, since a PassSpec holds lambdas."""
        return Catalogue, (self._own, self.assumed, self._own_lowerings, self._is_for_fir)

    def __iter__(self) -> Iterator[PassSpec]:
        return iter(self._specs.values())

    def __getitem__(self, step: Step) -> PassSpec:
        """Return the PassSpec of a step's pass, or else what its name says about it."""
        return self._specs.get(step.name) or by_name(step.name)

    def is_users(self, step: Step) -> bool:
        """Whether the step is a pass that scopefuzz has no description of its own for."""
        return step.name in self._own or step.name not in self._specs

    def wanted_features(self, steps: Iterable[Step]) -> frozenset[str]:
        """Return the features that generated programs need, to give these passes work to do."""
        return frozenset(name for step in steps for name in self[step].feeds_on.split())

    def unwanted_features(self, steps: Iterable[Step]) -> frozenset[str]:
        """Return the generator features that tend to break these passes' preconditions."""
        requirements = (one for step in steps for one in self[step].requires)
        return frozenset(name for one in requirements for name in one.broken_by)


BUILT_IN = Catalogue()


def is_built_in(step: Step) -> bool:
    """Whether the step is an upstream pass that scopefuzz's own catalogue describes."""
    return step.name in _BUILT_IN
