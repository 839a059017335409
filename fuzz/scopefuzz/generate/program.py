"""Builds a whole program from a profile, a set of features and a seed."""

from __future__ import annotations

from collections.abc import Callable, Set
from dataclasses import dataclass
from functools import partial

from scopecheck.dialects.omp.maps import TRIPLES
from scopecheck.ir import Module
from scopecheck.ir.types import shaped
from scopefuzz.generate import fortran
from scopefuzz.generate.affine import nests
from scopefuzz.generate.control import cfg, functions
from scopefuzz.generate.core import devices
from scopefuzz.generate.core.builder import Builder
from scopefuzz.generate.core.choices import Choices, SeededChoices
from scopefuzz.generate.core.features import (
    ALL_FEATURES,
    ESSENTIAL,
    GRAPHS,
    MIDDLE,
    SAMPLED,
    Profile,
    draw_features,
    payload_of,
    with_needs,
)
from scopefuzz.generate.core.tables import OPTIONAL_FEATURES, weighted_statements
from scopefuzz.generate.memory import allocas, buffers
from scopefuzz.generate.omp import mapping, offloading, regions
from scopefuzz.generate.parallel import gpu, scf_loops
from scopefuzz.generate.scalar import complex_numbers
from scopefuzz.generate.schedule import with_schedule
from scopefuzz.generate.tensor import graphs, tensors
from scopefuzz.generate.vector import vectors

DEFAULT_SIZE = 70
"""The number of ops after which no new statement is begun.

Statements that are under way are finished, so programs come out larger.
"""

_STRESS = 3
_SAMPLE_SIZE = 45
_SAMPLE_ATTEMPTS = 60

# Emitted early in @main, so that a program is sure to have what its profile is named for.
_OPENINGS: dict[Profile, dict[str, Callable[[Builder], object]]] = {
    Profile.CFG: {"branches": cfg.random_graph, "counted-loops": cfg.counted_loop},
    Profile.MEMORY: {
        "slots": allocas.allocation,
        "loops": cfg.random_graph,
        "counted-loops": cfg.counted_loop,
    },
    Profile.PARALLEL: {"scf-forall": scf_loops.forall, "scf-parallel": scf_loops.parallel_loop},
    Profile.OPENMP: {
        "omp-parallel": regions.parallel,
        "omp-teams": regions.teams,
        "omp-offloading": mapping.single_kernel,
        "omp-mapped-data": mapping.mapped_data,
        "omp-device-buffers": mapping.device_buffer,
        "omp-mappers": mapping.through_mapper,
        "omp-target-tasks": mapping.kernels_as_tasks,
    },
    Profile.DEVICE: {"omp-parallel": regions.parallel},
    Profile.BUFFERS: {"heap-buffers": buffers.heap_buffer},
    Profile.AFFINE: {"affine-loops": nests.affine_nests},
    Profile.TENSOR: {"tensors": tensors.new_tensor},
    Profile.COMPLEX: {"complex-numbers": complex_numbers.chain},
    Profile.GPU: {"gpu-launch": gpu.launch, "array-parallel": nests.parallel_nests},
}


@dataclass(frozen=True, slots=True)
class Recipe:
    """The inputs from which the generator builds one program, the same each time."""

    profile: Profile
    seed: int
    features: frozenset[str]
    size: int = DEFAULT_SIZE
    stressed: frozenset[str] = frozenset()
    """The features whose statements are drawn more often than usual."""

    @classmethod
    def draw(
        cls,
        profile: Profile,
        seed: int,
        allowed: Set[str] = ALL_FEATURES,
        favoured: Set[str] = frozenset(),
    ) -> Recipe:
        """Return a recipe with features drawn from `allowed`, and `favoured` ones where possible.

        A plugin's op is always included if it is in `allowed`.
        """
        features = draw_features(SeededChoices(seed * 2), profile, allowed, favoured)
        return cls(profile, seed, features | OPTIONAL_FEATURES.intersection(allowed))

    def build(self) -> Module:
        g = new_builder(SeededChoices(self.seed * 2 + 1), self.features)
        g.weighted = [
            *g.weighted,
            *[s for s in g.weighted if not self.stressed.isdisjoint(s.features)] * _STRESS,
        ]
        return _build(g, self.profile, self.size)


def new_builder(choices: Choices, features: frozenset[str]) -> Builder:
    """Return a builder for one program.

    It keeps to a few drawn types, so that ops can often use each other's results.
    """
    integers = [choices.pick(("i32", "i32", "i64"))]
    reals: list[str] = []
    extras = {
        "narrow-integers": (integers, ("i8", "i16", "i8", "i1")),
        "odd-widths": (integers, ("i7", "i24", "i33")),
        "index": (integers, ("index",)),
        "floats": (reals, ("f32", "f64")),
        "vectors": (reals, vectors.TYPES),
    }
    for feature, (types, options) in extras.items():
        if feature in features:
            types.append(choices.pick(options))
    is_middle = any(not features.isdisjoint(ESSENTIAL[profile]) for profile in MIDDLE)
    extent = choices.pick((4, 3, 5, 4)) if is_middle else 0
    if "narrow-interface" in features:
        integers[:] = ["i32", "i64", "i64"]
    elif "op-chains" in features:
        integers.append(choices.pick(("i8", "i8", "i16", "index", "i64", "i1")))
    if "half-floats" in features:
        reals.append(choices.pick(("f16", "bf16")))
    if "vector-shapes" in features:
        reals.append(shaped("vector", (2, choices.between(1, 3)), integers[0]))
    if "tensors" in features:
        reals += [shaped("tensor", choices.pick(((extent,), (2, extent))), integers[0])] * 2
    llvm_share = choices.pick((0.5, 0.2, 0.85))
    device = (
        devices.AMDGPU if "amdgpu" in features else devices.NVPTX if "nvptx" in features else None
    )
    weighted = weighted_statements(features)
    return Builder(
        choices, features, weighted, llvm_share, integers, integers + reals, device, extent=extent
    )


def build_program(
    choices: Choices, profile: Profile, features: frozenset[str], size: int
) -> Module:
    return _build(new_builder(choices, features), profile, size)


def samples_of(feature: str, count: int) -> list[Module]:
    """Return up to `count` small programs with a feature of `SAMPLED`, to try them on a tool."""
    profile, features, samples = SAMPLED[feature], with_needs(feature), []
    is_everywhere = feature in ESSENTIAL[profile]
    profile = Profile.OPENMP if profile is Profile.DEVICE else profile
    features |= with_needs("kernels") if profile is Profile.SCHEDULE else set()
    for seed in range(_SAMPLE_ATTEMPTS):
        g = new_builder(SeededChoices(seed), features)
        module = _build(g, profile, _SAMPLE_SIZE)
        if feature in g.exercised or is_everywhere:
            samples.append(module)
        if len(samples) == count:
            break
    return samples


def _add_helper(g: Builder, profile: Profile, index: int, size: int) -> None:
    straight = g.choices.chance(0.7 if profile is Profile.PARALLEL else 0.3)
    helper = functions.helper(g, f"f{index}", g.choices.below(size // 3 + 1), straight=straight)
    if not (index and g.may("uncalled-functions", 0.5)):
        g.callees.append(helper)
    if g.may("twin-functions", 0.9):
        g.callees.append(functions.twin(g, helper))


def _build(g: Builder, profile: Profile, size: int) -> Module:
    if profile is Profile.FORTRAN:
        return fortran.program(g, size)
    if profile is Profile.SCHEDULE:
        return with_schedule(g, _build(g, payload_of(g.features), size // 2))
    if profile in GRAPHS:
        return graphs.program(g, profile, size)
    choices, features = g.choices, g.features
    for _ in range(choices.between(1, 2) if "globals" in features else 0):
        allocas.add_global(g, g.wants_llvm())
    helpers = choices.between(1, 3 if profile is Profile.CALLS else 2) if "calls" in features else 0
    for index in range(helpers):
        choices.optional(partial(_add_helper, g, profile, index, size))
    if "returned-buffers" in features:
        buffers.add_maker(g)
    offloads = g.device is not None and "omp-target" in features
    openings = [build for name, build in _OPENINGS.get(profile, {}).items() if name in features]
    opening = offloading.opening if offloads else choices.pick(openings) if openings else None
    functions.main(g, size * (6 - helpers) // 6, opening)
    module = Module.of(choices.shuffled(list(g.symbols.values())))
    if "omp-offloading" in features:
        module.op.attributes = {TRIPLES: f'["{devices.AMDGPU.triple}"]'}
    if "spirv-target" in features:
        module.op.attributes = {"spirv.target_env": devices.SPIRV_TARGET}
    if g.device:
        g.device.mark(module, host_function="main" if offloads else "")
    return module
