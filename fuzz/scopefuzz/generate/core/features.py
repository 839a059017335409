"""The features that a program may contain. Each program draws its own subset (swarm testing)."""

from __future__ import annotations

from collections.abc import Set
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from typing import Any

from scopefuzz.generate.core.choices import Choices


class Profile(StrEnum):
    """A kind of generated program, which decides how likely each feature is."""

    CFG = "cfg"
    MEMORY = "memory"
    CALLS = "calls"
    PARALLEL = "parallel"
    OPENMP = "openmp"
    DEVICE = "device"
    BUFFERS = "buffers"
    AFFINE = "affine"
    ARITH = "arith"
    VECTOR = "vector"
    TENSOR = "tensor"
    GPU = "gpu"
    LINALG = "linalg"
    SCHEDULE = "schedule"
    TOSA = "tosa"
    COMPLEX = "complex"
    FORTRAN = "fortran"


TRANSLATED = (Profile.OPENMP, Profile.DEVICE)
"""The profiles whose programs mainly test `mlir-translate`."""
MIDDLE = (
    Profile.BUFFERS,
    Profile.AFFINE,
    Profile.ARITH,
    Profile.VECTOR,
    Profile.TENSOR,
    Profile.GPU,
    Profile.LINALG,
    Profile.SCHEDULE,
    Profile.TOSA,
    Profile.COMPLEX,
)
"""The profiles of the dialects between a front end and LLVM."""
BASIC = (
    Profile.CFG,
    Profile.MEMORY,
    Profile.CALLS,
    Profile.PARALLEL,
    Profile.OPENMP,
    Profile.DEVICE,
)
"""The profiles that keep to the ops which the reference passes can lower."""
GRAPHS = (Profile.LINALG, Profile.TOSA)
"""The profiles whose programs are a few ops from tensor arguments to tensor results."""
SPECIAL = (Profile.FORTRAN, Profile.SCHEDULE, Profile.TOSA)
"""The profiles whose programs go only to the passes that are described to act on them."""
_PAYLOADS = (
    *[Profile.LINALG] * 9,
    *[Profile.VECTOR] * 4,
    *(Profile.TENSOR, Profile.TENSOR, Profile.ARITH, Profile.BUFFERS),
)
"""The profiles of the programs that get a schedule. A repeated one is more likely."""
STANDARD = "standard-dialects"
LLVM = "llvm-dialect"


@dataclass(frozen=True, slots=True)
class Feature:
    name: str
    home: Profile | None
    """The profile that draws the feature at its full `rate`.

    Profiles that borrow from that one draw the feature less often. None means that every profile
    but Fortran draws it at the full rate.
    """
    rate: float
    needs: tuple[str, ...] = ()
    """The features and dialects that a program must have before this feature can be drawn."""


def _group(home: Profile | None, needs: str, **rates: float) -> list[Feature]:
    """Return a feature for each keyword. `needs` lists names, with spaces between them."""
    needed = tuple(needs.split())
    return [Feature(name.replace("_", "-"), home, rate, needed) for name, rate in rates.items()]


def _omp(needs: str, **rates: float) -> list[Feature]:
    return _group(Profile.OPENMP, needs, **{f"omp_{name}": rate for name, rate in rates.items()})


def _transform(needs: str, **rates: float) -> list[Feature]:
    return _group(Profile.SCHEDULE, needs, **{f"transform_{n}": rate for n, rate in rates.items()})


def _fortran(needs: str, **rates: float) -> list[Feature]:
    return _group(Profile.FORTRAN, needs, **{f"fortran_{n}": rate for n, rate in rates.items()})


# A feature comes after the features that it needs.
FEATURES = (
    *_group(None, "", narrow_integers=0.6, odd_widths=0.1, floats=0.25, vectors=0.15, casts=0.6),
    *_group(None, "", overflow_flags=0.4, division=0.4, shifts=0.4, min_max=0.3, selects=0.6),
    *_group(None, "", declarations=0.85, dead_code=0.25, inverses=0.35, rare_values=0.1),
    *_group(None, STANDARD, index=0.6, extended_arithmetic=0.15, affine_for=0.1),
    *_group(None, f"{LLVM} overflow-flags", frozen_values=0.35),
    *_group(Profile.CFG, "", branches=0.9, counted_loops=0.5),
    *_group(Profile.CFG, "branches", block_arguments=0.85, switches=0.6, loops=0.9),
    *_group(Profile.CFG, "branches", duplicate_edges=0.5, constant_branches=0.45),
    *_group(Profile.CFG, "branches", unreachable_blocks=0.3, unreachable_terminators=0.3),
    *_group(
        Profile.CFG, "branches", early_returns=0.4, shuffled_blocks=0.5, duplicated_blocks=0.45
    ),
    *_group(Profile.CFG, "counted-loops", loop_breaks=0.6),
    *_group(Profile.CFG, "loops", irreducible_loops=0.7),
    *_group(Profile.CFG, STANDARD, scf_if=0.6, scf_for=0.6, scf_while=0.45),
    *_group(Profile.CFG, STANDARD, scf_index_switch=0.35, scf_execute_region=0.35),
    *_group(Profile.MEMORY, "", slots=1.0),
    *_group(Profile.MEMORY, "slots", stored_reloads=0.6, aggregates=0.6),
    *_group(Profile.MEMORY, "slots", dynamic_allocas=0.3, pointer_merges=0.25, globals=0.35),
    *_group(None, "slots", unwritten_slots=0.85),
    *_group(Profile.MEMORY, STANDARD, alloca_scope=0.2),
    *_group(Profile.MEMORY, LLVM, pointer_slots=0.4, escapes=0.3, type_punning=0.4, memcpy=0.4),
    *_group(Profile.MEMORY, LLVM, memset=0.4, lifetimes=0.35, debug_intrinsics=0.3, volatile=0.1),
    *_group(Profile.MEMORY, f"{LLVM} slots", stated_alignments=0.2, overlapping_moves=0.2),
    *_group(Profile.MEMORY, f"{LLVM} slots", backward_pointers=0.2),
    *_group(Profile.CALLS, "", calls=1.0),
    *_group(Profile.CALLS, "calls", recursion=0.3, pointer_arguments=0.6, uncalled_functions=0.3),
    *_group(Profile.CALLS, LLVM, byval=0.8, noreturn_functions=0.2),
    *_group(Profile.CALLS, f"{LLVM} calls", argument_attributes=0.3, alias_scopes=0.25),
    *_group(Profile.PARALLEL, STANDARD, scf_forall=0.7, scf_parallel=0.6, nested_parallelism=0.4),
    *_group(Profile.PARALLEL, "scf-parallel", reductions=0.7),
    *_group(Profile.OPENMP, LLVM, omp_parallel=1.0),
    *_omp("omp-parallel", private=0.8, reduction=0.5, nested=0.6, num_threads=0.5, atomic=0.5),
    *_omp("omp-parallel", critical=0.5, wsloop=0.7, single=0.5, masked=0.3, barrier=0.4, task=0.45),
    *_omp("omp-parallel", sections=0.3, simd=0.2, taskloop=0.2, teams=0.2, target=0.2, nowait=0.5),
    *_omp("omp-parallel", collapse=0.4, schedules=0.5, **{"if": 0.4}),
    *_omp("omp-private", firstprivate=0.8, init_regions=0.7, dealloc_regions=0.4, recipe_code=0.6),
    *_omp("omp-private", allocatables=0.35),
    *_omp("omp-reduction", reduction_byref=0.5),
    *_omp("omp-reduction-byref", reduction_alloc=0.7, reduction_descriptors=0.4),
    *_omp("omp-atomic", atomic_forms=0.5, atomic_control=0.1),
    *_omp("omp-parallel", witnesses=1.0, cancel=0.15, threadprivate=0.12),
    *_omp("omp-target", host_eval=0.6, target_data=0.3, map_bounds=0.5, map_members=0.4),
    *_omp("omp-target", map_by_copy=0.4),
    *_omp("omp-parallel", offloading=0.2),
    *_omp("omp-offloading", mapped_data=0.7, mappers=0.5, descriptors=0.6, attach_maps=0.6),
    *_omp("omp-offloading", target_tasks=0.4, target_private=0.5, device_numbers=0.3),
    *_omp("omp-offloading", mapped_globals=0.3, device_buffers=0.25),
    *_omp("omp-parallel", canonical_loops=0.1, proc_bind=0.1, long_clauses=0.12),
    *_omp("omp-critical", named_locks=0.3),
    *_omp("omp-wsloop omp-schedules", schedule_modifiers=0.3),
    *_omp("omp-canonical-loops", tile=0.8),
    *_omp("omp-mapped-data", device_addresses=0.7),
    *_omp("omp-atomic-forms", atomic_floats=0.4, atomic_structs=0.4),
    *_omp("omp-wsloop", wsloop_private=0.7, wsloop_reduction=0.5, wsloop_simd=0.25),
    *_omp("omp-wsloop-private omp-firstprivate", private_barriers=0.3),
    *_omp("omp-barrier", linear=0.3, ordered=0.35, scan=0.2),
    *_omp("omp-sections", sections_private=0.5, sections_reduction=0.5),
    *_omp("omp-single", single_private=0.5, copyprivate=0.35),
    *_omp("omp-single omp-barrier", relays=0.5),
    *_omp("omp-simd", simd_private=0.5, simd_reduction=0.5, simd_linear=0.3, simdlen=0.4),
    *_omp("omp-simd", nontemporal=0.3, aligned=0.3),
    *_omp("omp-taskloop", taskloop_collapse=0.4),
    *_omp("omp-task", task_private=0.8, depend=0.5, taskgroup=0.5, detach=0.25, priority=0.2),
    *_omp("omp-task", taskyield=0.15),
    *_omp("omp-taskgroup", task_reduction=0.4),
    *_omp("omp-teams", teams_private=0.5, teams_reduction=0.4, teams_sizes=0.7, distribute=0.8),
    *_omp("omp-distribute", distribute_private=0.5, distribute_parallel=0.5, dist_schedule=0.3),
    *_group(Profile.DEVICE, LLVM, amdgpu=0.75, nvptx=0.6),
    *_group(Profile.BUFFERS, STANDARD, heap_buffers=1.0, views=0.7, memory_spaces=0.2),
    *_group(Profile.BUFFERS, STANDARD, memref_atomics=0.25, dynamic_shapes=0.5, layouts=0.2),
    *_group(Profile.BUFFERS, "heap-buffers", deallocs=0.45, nested_buffers=0.15, reallocs=0.3),
    *_group(Profile.BUFFERS, "heap-buffers", yielded_buffers=0.6, returned_buffers=0.5),
    *_group(Profile.AFFINE, STANDARD, affine_loops=1.0),
    *_group(Profile.AFFINE, "affine-loops", dependences=0.6, affine_if=0.45, affine_parallel=0.3),
    *_group(Profile.AFFINE, "affine-loops", affine_symbols=0.6, affine_arithmetic=0.6),
    *_group(Profile.AFFINE, "affine-loops", affine_vectors=0.25, loop_statements=0.45),
    *_group(Profile.AFFINE, "affine-loops", carried_values=0.35, index_digits=0.3),
    *_group(Profile.AFFINE, "affine-loops", affine_divisions=0.6, semi_affine=0.55),
    *_group(Profile.AFFINE, "affine-parallel", reduction_kinds=0.8),
    *_group(Profile.ARITH, STANDARD, op_chains=1.0, index_dialect=0.5, exact_math=0.45),
    *_group(Profile.ARITH, STANDARD, float_extrema=0.3, half_floats=0.25, inexact_math=0.3),
    *_group(Profile.ARITH, STANDARD, bounded_loops=0.6, array_loops=0.4),
    *_group(Profile.ARITH, "calls", twin_functions=0.4),
    *_group(Profile.ARITH, STANDARD, narrow_interface=0.15, spirv_target=0.02),
    *_group(Profile.VECTOR, STANDARD, vector_shapes=1.0),
    *_group(Profile.VECTOR, "vector-shapes", vector_reductions=0.55, vector_transfers=0.55),
    *_group(Profile.VECTOR, "vector-shapes", vector_masks=0.5, vector_accesses=0.4),
    *_group(Profile.VECTOR, "vector-shapes", vector_elements=0.4, nibbles=0.01),
    *_group(Profile.VECTOR, "vector-shapes", narrow_lanes=0.25, equal_extents=0.4),
    *_group(Profile.VECTOR, "vector-accesses", vector_rows=0.03),
    *_group(Profile.TENSOR, STANDARD, tensors=1.0),
    *_group(Profile.TENSOR, "tensors", tensor_slices=0.7, tensor_reshapes=0.5, tensor_pads=0.35),
    *_group(Profile.TENSOR, "tensors", linalg_generic=0.75, linalg_named=0.5, shared_outputs=0.3),
    *_group(Profile.TENSOR, "tensors", tensor_loops=0.4, tensor_transfers=0.25, tensor_sizes=0.4),
    *_group(Profile.GPU, STANDARD, gpu_launch=0.7, async_tasks=0.35, array_parallel=0.7),
    *_group(Profile.GPU, "gpu-launch", gpu_barriers=0.75, gpu_memory=0.75),
    *_group(Profile.LINALG, STANDARD, kernels=1.0),
    *_group(Profile.LINALG, "kernels", contractions=0.45, convolutions=0.5, pooling=0.35),
    *_group(Profile.LINALG, "kernels", named_elementwise=0.5, linalg_maps=0.25, packing=0.25),
    *_group(Profile.LINALG, "kernels", kernel_reshapes=0.3, kernel_sizes=0.3),
    *_group(Profile.LINALG, "contractions", stated_maps=0.7, quantized=0.6),
    *_group(Profile.LINALG, "kernels floats", softmax=0.25),
    *_group(Profile.SCHEDULE, STANDARD, schedules=1.0),
    *_transform("schedules", tiling=0.8, forall=0.5, fusion=0.5, reductions=0.7, padding=0.5),
    *_transform("schedules", packing=0.5, rewrites=0.6, vectorization=0.65, loops=0.7),
    *_transform("schedules", patterns=0.85, bufferization=0.3, pipelining=0.5),
    *_group(Profile.TOSA, STANDARD, tosa=1.0),
    *_group(Profile.TOSA, "tosa", tosa_casts=0.5, tosa_reductions=0.5, tosa_movement=0.7),
    *_group(Profile.TOSA, "tosa", tosa_windows=0.45, tosa_quantized=0.35, tosa_constants=0.6),
    *_group(Profile.TOSA, "tosa", tosa_open_shapes=0.4),
    *_group(Profile.TOSA, "tosa-movement", tosa_unranked=0.2),
    *_group(Profile.COMPLEX, STANDARD, complex_numbers=1.0),
    *_group(Profile.COMPLEX, "complex-numbers", complex_functions=0.5),
    *_group(Profile.FORTRAN, STANDARD, fortran=1.0),
    *_fortran("fortran", private=0.8, reduction=0.6, arrays=0.5, allocatables=0.35, default=0.4),
    *_fortran("fortran", do=0.8, sections=0.35, single=0.5, simd=0.25, task=0.4, taskloop=0.15),
    *_fortran("fortran", teams=0.12, threadprivate=0.25, lastprivate=0.6, linear=0.25, nested=0.6),
    *_fortran("fortran", storage=0.6, types=0.45, logicals=0.25, scopes=0.3, indices=0.35),
    *_fortran("fortran-do", ordered=0.3, collapse=0.35, combined=0.5),
    *_fortran("fortran-arrays", bounds=0.6, array_syntax=0.4, workshare=0.3),
    *_fortran("fortran-reduction", declared=0.2),
)
ALL_FEATURES = frozenset({STANDARD, LLVM, *(feature.name for feature in FEATURES)})
_SAMPLED_PROFILES = (*TRANSLATED, *GRAPHS, Profile.SCHEDULE)
SAMPLED = {f.name: f.home for f in FEATURES if f.home and f.home in _SAMPLED_PROFILES}
"""The features that a tool is tried on with generated programs, and the profile of each."""

# How likely a profile is to borrow the features of another.
_BORROWING: dict[Profile, dict[Any, float]] = {
    Profile.CFG: {Profile.MEMORY: 0.45, Profile.CALLS: 0.3},
    Profile.MEMORY: {Profile.CFG: 0.8, Profile.CALLS: 0.25},
    Profile.CALLS: {Profile.CFG: 0.65, Profile.MEMORY: 0.7},
    Profile.PARALLEL: {Profile.CFG: 0.45, Profile.MEMORY: 0.6, Profile.CALLS: 0.85},
    Profile.OPENMP: {Profile.CFG: 0.5, Profile.MEMORY: 0.7, Profile.CALLS: 0.3},
    Profile.DEVICE: {
        Profile.CFG: 0.4,
        Profile.MEMORY: 0.8,
        Profile.CALLS: 0.55,
        Profile.OPENMP: 0.85,
    },
    Profile.BUFFERS: {
        Profile.MEMORY: 0.3,
        Profile.CFG: 0.5,
        Profile.PARALLEL: 0.3,
        Profile.CALLS: 0.3,
        Profile.VECTOR: 0.3,
    },
    Profile.AFFINE: {Profile.BUFFERS: 0.4, Profile.CALLS: 0.4},
    Profile.ARITH: {Profile.CFG: 0.4, Profile.CALLS: 0.4},
    Profile.VECTOR: {Profile.CFG: 0.12, Profile.BUFFERS: 0.4},
    Profile.TENSOR: {Profile.CFG: 0.3, Profile.CALLS: 0.3},
    Profile.GPU: {Profile.PARALLEL: 0.3, Profile.BUFFERS: 0.4, Profile.CFG: 0.12},
    Profile.LINALG: {},
    # A schedule's payload is drawn first, as a program of another profile.
    Profile.SCHEDULE: dict.fromkeys((None, Profile.CFG, Profile.MEMORY, *_PAYLOADS), 0),
    Profile.TOSA: {},
    Profile.COMPLEX: {Profile.CFG: 0.2, Profile.CALLS: 0.2},
    Profile.FORTRAN: {},
}
_FLOAT_RATES = {Profile.LINALG: 0.5, Profile.TOSA: 0.6}
_DIALECTS = ({STANDARD}, {LLVM}, {STANDARD, LLVM})
_DIALECTS_OF = {
    Profile.PARALLEL: ({STANDARD}, {STANDARD, LLVM}, {STANDARD, LLVM}),
    Profile.OPENMP: ({LLVM},),
    Profile.DEVICE: ({LLVM}, {LLVM}, {LLVM}, {LLVM}, {STANDARD, LLVM}),
    Profile.FORTRAN: ({STANDARD, LLVM},),
    **dict.fromkeys(MIDDLE, ({STANDARD},)),
}
_NOT_ON_DEVICES = {
    # A GPU has no heap and no reductions by reference, and gets globals only if they are declared.
    *("omp-allocatables", "omp-reduction-byref", "globals", "debug-intrinsics"),
    # The device runtime lacks these constructs.
    *("omp-cancel", "omp-threadprivate", "omp-detach", "omp-copyprivate", "omp-atomic-structs"),
    "omp-offloading",  # This is the host's side.
    "alias-scopes",
}
# Bufferization takes structured control flow and no recursion, and does not know `affine.for`.
_BANNED = {
    Profile.DEVICE: _NOT_ON_DEVICES,
    Profile.OPENMP: {"alias-scopes"},  # A region's arguments may be other names of an alloca.
    Profile.TENSOR: {"branches", "counted-loops", "recursion", "affine-for"},
}
# For each profile, the features of which a program must have at least one.
ESSENTIAL = {
    Profile.CFG: ("branches", "counted-loops"),
    Profile.MEMORY: ("slots",),
    Profile.CALLS: ("calls",),
    Profile.PARALLEL: ("scf-forall", "scf-parallel"),
    Profile.OPENMP: ("omp-parallel",),
    Profile.DEVICE: ("amdgpu", "nvptx"),
    Profile.BUFFERS: ("heap-buffers",),
    Profile.AFFINE: ("affine-loops",),
    Profile.ARITH: ("op-chains",),
    Profile.VECTOR: ("vector-shapes",),
    Profile.TENSOR: ("tensors",),
    Profile.GPU: ("gpu-launch", "async-tasks", "array-parallel"),
    Profile.LINALG: ("kernels",),
    Profile.SCHEDULE: ("schedules",),
    Profile.TOSA: ("tosa",),
    Profile.COMPLEX: ("complex-numbers",),
    Profile.FORTRAN: ("fortran",),
}


@cache
def _rates(profile: Profile) -> tuple[tuple[str, tuple[str, ...], float], ...]:
    """Return each feature that the profile can draw, with its needs and its probability."""
    shares: dict[Profile | None, float] = {profile: 1.0}
    shares |= {} if profile is Profile.FORTRAN else {None: 1.0}
    shares.update(_BORROWING[profile].items())
    banned = _BANNED.get(profile, ())
    possible = [f for f in FEATURES if f.home in shares and f.name not in banned]
    rates = {f.name: f.rate * shares[f.home] for f in possible}
    rates |= {"floats": _FLOAT_RATES[profile]} if profile in _FLOAT_RATES else {}
    return tuple((f.name, f.needs, rates[f.name]) for f in possible)


def features_of(profile: Profile) -> list[str]:
    """Return the names of the features that the profile's programs can have."""
    dialects = set().union(*_DIALECTS_OF.get(profile, _DIALECTS))
    possible = dialects | {name for name, _, _ in _rates(profile)}
    return [name for name, _, _ in _rates(profile) if with_needs(name) <= possible]


def draw_features(
    choices: Choices, profile: Profile, allowed: Set[str], favoured: Set[str] = frozenset()
) -> frozenset[str]:
    """Return the dialects and features of one program, a random subset of `allowed`.

    Each `favoured` feature is included, with all that it needs, if the profile and the program's
    dialects permit it.
    """
    options = _DIALECTS_OF.get(profile, _DIALECTS)
    usable = [option for option in options if option <= allowed] or options
    wanted = favoured & {STANDARD, LLVM}
    drawn = set(choices.pick([option for option in usable if option >= wanted] or usable))
    if profile is Profile.SCHEDULE:
        # The verifier of a module with a schedule allows no recursion in it.
        payloads = [one for one in _PAYLOADS if can_generate(one, allowed)] or _PAYLOADS
        drawn |= draw_features(choices, choices.pick(payloads), allowed - {"recursion"})
    if profile is Profile.DEVICE and STANDARD in drawn:
        allowed = allowed - {"omp-parallel"}
    if "nvptx" in favoured and "nvptx" in allowed:
        allowed = allowed - {"amdgpu"}  # A program that has both is written for AMDGPU.
    certain = {needed for name in favoured for needed in with_needs(name)}
    if profile in MIDDLE:
        certain.add("declarations")  # Calls to declared functions show what arrays hold.
    for name, needs, rate in _rates(profile):
        possible = name in allowed and drawn.issuperset(needs)
        if possible and (name in certain or choices.chance(rate)):
            drawn.add(name)
    if drawn.isdisjoint(ESSENTIAL[profile]):
        drawn.update([name for name in ESSENTIAL[profile] if name in allowed][:1])
    return frozenset(drawn)


def payload_of(features: Set[str]) -> Profile:
    """Return the profile of the program to which a schedule with these features belongs."""
    return next((p for p in _PAYLOADS if not features.isdisjoint(ESSENTIAL[p])), Profile.ARITH)


def can_generate(profile: Profile, allowed: Set[str]) -> bool:
    """Whether the `allowed` features suffice for programs of the profile."""
    has_dialects = any(option <= allowed for option in _DIALECTS_OF.get(profile, _DIALECTS))
    return has_dialects and not allowed.isdisjoint(ESSENTIAL[profile])


def can_have(profile: Profile, name: str, allowed: Set[str]) -> bool:
    """Whether a program of the profile that keeps to `allowed` can have the named feature."""
    if name not in ALL_FEATURES:  # A plugin's op is a statement, and these have their own.
        return profile not in (Profile.FORTRAN, *GRAPHS)
    dialects = set().union(*_DIALECTS_OF.get(profile, _DIALECTS))
    return with_needs(name) <= allowed and (name in dialects or name in features_of(profile))


def without(features: frozenset[str], name: str, profile: Profile) -> frozenset[str]:
    """Return the features less `name` and less all that need `name`.

    If no feature that is essential to the profile would remain, return the features unchanged.
    """
    kept = set(features - {name})
    for feature in FEATURES:
        if not kept.issuperset(feature.needs):
            kept.discard(feature.name)
    return features if kept.isdisjoint(ESSENTIAL[profile]) else frozenset(kept)


@cache
def with_needs(name: str) -> frozenset[str]:
    """Return the named feature and every feature that it needs, directly or indirectly."""
    needs = next((feature.needs for feature in FEATURES if feature.name == name), ())
    return frozenset({name}).union(*map(with_needs, needs))
