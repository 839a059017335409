"""The vector dialect, for vectors of a fixed size. `scalable` gives the others one."""

from __future__ import annotations

from functools import partial

from scopecheck.dialects.vector import lanes, printing, reductions, transfers
from scopecheck.dialects.vector.transfers import by_mask
from scopecheck.engine.closures import leave
from scopecheck.engine.values import elementwise, mathematics
from scopecheck.ir.opdef import Dialect, OpDef, uses

_pure = partial(OpDef, is_pure=True)
_UNROLLED = (
    "lower-vector-multi-reduction",
    "lower-vector-mask",
    "convert-vector-to-scf",
    "lower-affine",
)
_unrolled = partial(OpDef, lowered_by=_UNROLLED)

DIALECT = Dialect(
    "vector",
    [
        _pure("vector.extract", lanes.extract),
        _pure("vector.extractelement", lanes.extract),
        _pure("vector.insert", lanes.insert(part_first=True)),
        _pure("vector.insertelement", lanes.insert(part_first=True)),
        _pure("vector.broadcast", lanes.broadcast),
        _pure("vector.splat", lanes.broadcast),
        _pure("vector.shuffle", lanes.shuffle),
        _pure("vector.from_elements", lanes.regroup),
        _pure("vector.to_elements", lanes.to_elements),
        _pure("vector.shape_cast", lanes.regroup),
        _pure("vector.transpose", lanes.transpose),
        _pure("vector.extract_strided_slice", lanes.extract_slice),
        _pure("vector.insert_strided_slice", lanes.insert_slice),
        _pure("vector.interleave", lanes.interleave),
        _pure("vector.deinterleave", lanes.deinterleave),
        _pure("vector.step", lanes.step),
        _pure("vector.constant_mask", lanes.mask),
        _pure("vector.create_mask", lanes.mask),
        _pure("vector.bitcast", elementwise.bitcast),
        _pure("vector.fma", mathematics.MEANINGS["fma"]),
        _pure("vector.reduction", reductions.reduction),
        _unrolled("vector.multi_reduction", reductions.reduction, is_pure=True),
        _pure("vector.scan", reductions.scan),
        _pure("vector.contract", reductions.contract),
        _pure("vector.outerproduct", reductions.outer_product),
        _unrolled("vector.mask", reductions.masked, is_single_block=True, has_fixed_form=True),
        OpDef("vector.yield", leave, is_terminator=True, is_scaffolding=True),
        _unrolled("vector.transfer_read", transfers.transfer_read),
        _unrolled("vector.transfer_write", transfers.transfer_write),
        OpDef("vector.load", transfers.load),
        OpDef("vector.store", transfers.store),
        OpDef("vector.maskedload", by_mask(writes=False)),
        OpDef("vector.maskedstore", by_mask(writes=True)),
        OpDef("vector.gather", by_mask(writes=False, is_indexed=True)),
        OpDef("vector.scatter", by_mask(writes=True, is_indexed=True)),
        OpDef("vector.expandload", by_mask(writes=False, is_packed=True)),
        OpDef("vector.compressstore", by_mask(writes=True, is_packed=True)),
        _unrolled("vector.print", printing.print_value),
        OpDef("vector.type_cast", transfers.type_cast),
    ],
    has_ordered_regions=True,
    rounds_freely=True,
    lowered_by=("convert-vector-to-llvm", "convert-ub-to-llvm"),
    attributes={
        "extract insert": uses("static_position position"),
        "shuffle": uses("mask"),
        "transpose": uses("permutation transp"),
        "*_strided_slice": uses("offsets sizes", "strides"),  # The verifier allows only ones.
        "constant_mask": uses("mask_dim_sizes"),
        "reduction": uses("kind fastmath"),
        "multi_reduction": uses("kind reduction_dims"),
        "contract": uses(
            "kind indexing_maps fastmath", "iterator_types"
        ),  # The maps decide the types.
        "scan": uses("kind reduction_dim inclusive"),
        "print": uses(harmless="punctuation stringLiteral"),
        "outerproduct": uses("kind"),
        "transfer_*": uses("permutation_map in_bounds"),
        "*load *store gather scatter": uses("alignment", "nontemporal"),
    },
)
