"""The sets of rewrite patterns that a schedule applies to whole functions.

Each set is applied alone, since some undo each other and would never end.
"""

from __future__ import annotations

from collections.abc import Set

from scopecheck.dialects.transform import HANDLE, add_schedule
from scopecheck.ir import Block, Module, Op, Region
from scopefuzz.generate.schedule.writer import Setting, Writer, transform_op

_SETS = {
    "linalg": """linalg.decompose_pack_unpack linalg.decompose_pad linalg.erase_unnecessary_inputs
        linalg.fold_add_into_dest tensor.fold_into_pack_and_unpack linalg.pad_vectorization
        linalg.fold_pack_unpack_into_empty linalg.fold_unit_extent_dims_via_reshapes
        linalg.fold_unit_extent_dims_via_slices linalg.tiling_canonicalization""",
    "tensor": """tensor.bubble_up_extract_slice tensor.decompose_concat tensor.fold_tensor_empty
        tensor.drop_redundant_insert_slice_rank_expansion tensor.fold_tensor_subset_ops
        tensor.fold_tensor_subset_ops_into_vector_transfers tensor.rewrite_as_constant
        tensor.merge_consecutive_insert_extract_slice tensor.reassociative_reshape_folding
        memref.resolve_ranked_shaped_type_result_dims""",
    "vector": """vector.cast_away_vector_leading_one_dim vector.drop_unit_dims_with_shape_cast
        vector.drop_inner_most_unit_dims_from_xfer_ops vector.fold_arith_extension
        vector.elementwise_to_vector vector.interleave_to_shuffle vector.lower_bitcast
        vector.lower_broadcast vector.lower_contraction vector.lower_create_mask vector.lower_gather
        vector.lower_interleave vector.lower_masked_transfers vector.lower_masks vector.lower_scan
        vector.lower_multi_reduction vector.lower_outerproduct vector.lower_shape_cast
        vector.lower_transfer vector.lower_transpose vector.materialize_masks vector.sink_ops
        vector.rank_reducing_subview_patterns vector.rewrite_narrow_types vector.sink_mem_ops
        vector.split_transfer_full_partial vector.transfer_permutation_patterns
        vector.transfer_to_scf vector.unroll_from_elements vector.unroll_to_elements
        vector.reduction_to_contract gpu.unroll_vectors_subgroup_mma""",
    "memref": """memref.alloc_to_alloca memref.expand_ops memref.expand_strided_metadata
        memref.extract_address_computations memref.fold_memref_alias_ops""",
    "scf": "scf.for_loop_canonicalization canonicalization",
}
"""The sets for the ops of each dialect."""
_SOUGHT = {
    "vector.contract": """vector.lower_contraction vector.cast_away_vector_leading_one_dim
        vector.reduction_to_contract gpu.unroll_vectors_subgroup_mma""",
    "vector.load": "vector.sink_mem_ops",
    "vector.store": "vector.sink_mem_ops",
    "vector.scan": "vector.lower_scan",
    "vector.bitcast": "vector.rewrite_narrow_types",
    "vector.gather": "vector.lower_gather",
    "vector.interleave": "vector.interleave_to_shuffle",
    "vector.multi_reduction": "vector.lower_multi_reduction vector.reduction_to_contract",
    "vector.transfer_read": """vector.split_transfer_full_partial
        vector.rank_reducing_subview_patterns vector.cast_away_vector_leading_one_dim""",
    "vector.transpose": "vector.lower_transpose vector.elementwise_to_vector",
}
"""For some ops, the sets that are made for them, and that come first if the payload has one."""
_SETTINGS: dict[str, dict[str, tuple[Setting, ...]]] = {
    # The strategies that are left out give intrinsics of LLVM, or assume that all is in bounds.
    "vector.lower_contraction": {"lowering_strategy": ("0 : i32", "2 : i32", "3 : i32")},
    "vector.lower_multi_reduction": {"lowering_strategy": ("0 : i32", "1 : i32")},
    "vector.lower_transpose": {"lowering_strategy": ("0 : i32", "2 : i32", *["3 : i32"] * 2)},
    "vector.split_transfer_full_partial": {"split_transfer_strategy": ("1 : i32", "2 : i32")},
    "vector.lower_transfer": {"max_transfer_rank": (1, 2)},
    "vector.transfer_to_scf": {"full_unroll": ("true", "false")},
    "gpu.unroll_vectors_subgroup_mma": dict.fromkeys("mnk", (1, 1, 2)),
    "tensor.rewrite_as_constant": {"aggressive": (True, False)},
}


def apply_some(w: Writer, dialects: Set[str]) -> None:
    """Apply a few of the sets for these dialects, in any order."""
    functions = w.functions()
    names = [name for dialect in _SETS if dialect in dialects for name in _SETS[dialect].split()]
    sought = {name for op in w.payload.op.walk() for name in _SOUGHT.get(op.name, "").split()}
    first = [name for name in names if name in sought and w.choices.chance(0.6)]
    order = dict.fromkeys((*w.choices.shuffled(first), *w.choices.shuffled(names)))
    for name in list(order)[: len(first) + w.choices.between(1, 1 + len(names) // 4)]:
        settings = {key: w.choices.pick(some) for key, some in _SETTINGS.get(name, {}).items()}
        patterns = transform_op(f"apply_patterns.{name}", (), (), **settings)
        w.emit_around("apply_patterns", functions, [patterns])


def pattern_samples() -> dict[str, Module]:
    """Return a schedule for each set, by the name of its op, to see if a tool has it."""
    samples: dict[str, Module] = {}
    for name in " ".join(_SETS.values()).split():
        body, inner = Block([HANDLE]), Block()
        settings = {key: some[0] for key, some in _SETTINGS.get(name, {}).items()}
        patterns = inner.append(transform_op(f"apply_patterns.{name}", (), (), **settings))
        body.append(Op("transform.apply_patterns", body.arguments, regions=[Region([inner])]))
        add_schedule(samples.setdefault(patterns.name, Module.of([])), body)
    return samples
