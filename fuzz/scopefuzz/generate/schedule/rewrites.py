"""The transforms that give an op another form: packing, padding, vectorizing and the like."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from math import prod

from scopecheck.dialects.transform import PACK_PARTS, UNPACK_PARTS
from scopecheck.ir import attributes
from scopecheck.ir.types import parse_type
from scopefuzz.generate.schedule import tiling
from scopefuzz.generate.schedule.subject import Axis, Rule, Subject, axes_of
from scopefuzz.generate.schedule.writer import Writer, handle_of

_GENERIC = "linalg.generic"
_MOST_LANES = 192
_FOR_IMG2COL = ("conv_2d_nhwc_hwcf", "conv_2d_nchw_fchw", "conv_2d_nhwc_fhwc", "conv_2d_nhwc_hwc")
_VECTORIZING_OPTIONS = (
    *("vectorize_padding", "vectorize_nd_extract", "flatten_1d_depthwise_conv"),
    *("fold_type_extensions_into_contract", "disable_multi_reduction_to_contract_patterns"),
)


def _last(name: str, gives: int = 1) -> Callable[[Writer, Subject], Subject | None]:
    """Return a transform that has no settings, and after which the schedule leaves the op."""

    def apply(w: Writer, s: Subject) -> Subject | None:
        w.emit(f"structured.{name}", s.handle, gives=gives)
        return None

    return apply


def generalize(w: Writer, s: Subject) -> Subject:
    if s.name == _GENERIC:
        return s
    return s.then(w.emit("structured.generalize", s.handle, gives=1)[0], name=_GENERIC)


def specialize(w: Writer, s: Subject) -> Subject | None:
    w.emit("structured.specialize", generalize(w, s).handle, gives=1)
    return None


def interchange(w: Writer, s: Subject) -> Subject:
    s, order = generalize(w, s), w.choices.shuffled(range(len(s.axes)))
    (made,) = w.emit("structured.interchange", s.handle, gives=1, iterator_interchange=order)
    return s.then(made, [s.axes[at] for at in order])


def transpose_matmul(w: Writer, s: Subject) -> Subject | None:
    side = f"{w.choices.below(2)} : i32"
    w.emit("structured.transpose_matmul", s.handle, gives=1, inputToTranspose=side)
    return None


def to_one_dimension(w: Writer, s: Subject) -> Subject | None:
    """Tile the rows of a 2-D convolution or pooling by one, make it 1-D, and vectorize that."""
    spatial = [at for at, axis in enumerate(s.axes) if not axis.is_plain]
    rows = tiling.by_for(w, s, [int(at in spatial[::2]) for at in range(len(s.axes))])
    assert rows is not None
    w.emit("structured.decompose", rows.handle, gives=1)
    if s.is_static and w.g.may("transform-vectorization", 0.8):
        _vectorize_all(w)
    return None


def _may_pad(s: Subject, axis: Axis) -> bool:
    return s.may_run_further and axis.is_plain and (s.ignores_zeros or not axis.reduces)


def pack(w: Writer, s: Subject) -> Subject | None:
    """Pack the op's operands. A tile that does not divide its axis is padded with zeros."""
    sizes = [
        size if _may_pad(s, axis) or (axis.is_static and axis.size % (size or 1) == 0) else 1
        for axis, size in zip(s.axes, tiling.draw_sizes(w, s, lambda a: a.is_plain), strict=True)
    ]
    if s.ignores_zeros and s.origin.name.endswith("matmul") and w.choices.chance(0.4):
        w.emit(
            "structured.pack_greedily",
            s.handle,
            gives=1,
            static_matmul_packed_sizes=[w.choices.between(1, 3) for _ in range(3)],
            matmul_inner_dims_order=w.choices.shuffled(range(3)),
        )
    else:
        w.emit("structured.pack", s.handle, gives=1, static_packed_sizes=sizes)
    if s.is_static and w.choices.chance(0.5):
        lower_packs(w, s)
    return None


def lower_packs(w: Writer, s: Subject) -> Subject | None:
    for name, parts in (("pack", PACK_PARTS), ("unpack", UNPACK_PARTS)):
        packs = w.all_named(f"linalg.{name}", handle_of(f"linalg.{name}"))
        w.emit(f"structured.lower_{name}", packs, gives=list(map(handle_of, parts)))
    return None


def pad(w: Writer, s: Subject) -> Subject | None:
    """Pad axes to a multiple, or to the size of their tile, and perhaps hoist one of the pads."""
    chosen = [at for at, axis in enumerate(s.axes) if _may_pad(s, axis)]
    multiples = [w.choices.pick((1, 2, 3, 4)) for _ in chosen]
    scalars = (parse_type(operand.type).scalar for operand in s.origin.operands)
    zeros = f"[{', '.join(attributes.typed_literal(0, scalar) for scalar in scalars)}]"
    axes = list(s.axes)
    for at, multiple in zip(chosen, multiples, strict=True):
        axes[at] = axes[at]._replace(size=-(-axes[at].size // multiple) * multiple)
    if not (s.is_static or s.loops) or w.choices.chance(0.3):
        sizes = [dict(zip(chosen, multiples, strict=True)).get(at, 0) for at in range(len(axes))]
        w.emit(
            "structured.pad_tiling_interface",
            s.handle,
            gives=2,
            padding_values=zeros,
            static_padding_sizes=sizes,
            pad_to_multiple_of=True,
        )
        return None
    is_hoisted = s.loops and s.is_plain and w.choices.chance(0.5)
    copy = w.choices.pick(("none", "linalg.copy", "bufferization.materialize_in_destination"))
    padded, _, _ = w.emit(
        "structured.pad",
        s.handle,
        gives=3,
        padding_values=zeros,
        padding_dimensions=str(chosen),
        static_pad_to_multiple_of=multiples,
        nofold_flags=str(
            [int(bool(is_hoisted) or w.choices.chance(0.3)) for _ in s.origin.operands]
        ),
        copy_back_op='"none"' if is_hoisted else f'"{copy}"',
    )
    if is_hoisted and s.origin.operands[0].type.startswith("tensor"):
        (first,) = w.emit("get_producer_of_operand", padded, gives=1, operand_number=0)
        w.emit("structured.hoist_pad", first, gives=1, num_loops=w.choices.between(1, len(s.loops)))
        return None
    return s.then(padded, axes)


def _vectorize_all(w: Writer) -> None:
    settings = {option: w.choices.chance(0.4) for option in _VECTORIZING_OPTIONS}
    w.emit("structured.vectorize_children_and_apply_patterns", w.functions(), gives=1, **settings)


def vectorize_all(w: Writer, s: Subject) -> Subject | None:
    _vectorize_all(w)
    return None


def vectorize(w: Writer, s: Subject) -> Subject | None:
    """Vectorize the op, with masks if the vectors are larger than it may be."""
    sizes = [axis.size + w.choices.pick((0, 0, 1)) for axis in s.axes]
    if s.name == "linalg.pack":  # It also needs a size for each dimension of its tiles.
        sizes += [axis.size for axis in axes_of(w, s.origin.result)[len(sizes) :]]
    is_masked = bool(sizes) and (not s.is_static or w.choices.chance(0.5))
    w.emit(
        "structured.vectorize",
        s.handle,
        static_vector_sizes=is_masked and sizes,
        scalable_sizes=is_masked and f"array<i1: {', '.join(['false'] * len(sizes))}>",
        vectorize_nd_extract="tensor.extract" in s.body,
        create_named_contraction=s.ignores_zeros and s.name != _GENERIC and w.choices.chance(0.4),
    )
    # The loops around the op are still there to be transformed.
    return replace(s, name="") if s.loops else None


def promote(w: Writer, s: Subject) -> Subject:
    count = len(s.origin.operands)
    chosen = [at for at in range(count) if w.choices.chance(0.6)] or [count - 1]
    (made,) = w.emit(
        "structured.promote",
        s.handle,
        gives=1,
        operands_to_promote=str(chosen),
        use_alloca=w.choices.chance(0.3),
    )
    return s.then(made)


def _is_named(s: Subject, *endings: str) -> bool:
    return s.name.endswith(endings) and not s.is_on_buffers


def _has_two_dimensional_window(s: Subject) -> bool:
    plain = ("conv_2d", "nhwc_hwcf", "nchw_fchw", "nhwc_hwc")
    is_pooling = s.name.startswith(("linalg.pooling_nhwc", "linalg.pooling_nchw"))
    return _is_named(s, *plain) or (is_pooling and not s.is_on_buffers)


def _is_structured_on_tensors(s: Subject) -> bool:
    return s.is_structured and not s.is_on_buffers and bool(s.axes)


def _has_named_form(s: Subject) -> bool:
    is_window = s.is_structured and not s.is_plain
    return s.is_untouched and (is_window or s.name.endswith(("matmul", "add", "mul", "exp")))


def fits_vectors(s: Subject) -> bool:
    is_possible = s.is_plain or s.name.endswith("pack")
    return is_possible and prod(axis.size + 1 for axis in s.axes) <= _MOST_LANES


RULES = (
    Rule(generalize, 1, "transform-rewrites", lambda s: s.is_structured and s.name != _GENERIC),
    Rule(specialize, 3, "transform-rewrites", _has_named_form),
    Rule(interchange, 2, "transform-rewrites", lambda s: s.is_structured and s.axes[1:]),
    Rule(
        transpose_matmul,
        4,
        "transform-rewrites",
        lambda s: _is_named(s, ".matmul", ".batch_matmul"),
    ),
    Rule(_last("transpose_conv2d"), 8, "transform-rewrites", lambda s: _is_named(s, "_nhwc_fhwc")),
    Rule(
        _last("convert_conv2d_to_img2col", 2),
        20,
        "transform-rewrites",
        lambda s: (
            _is_named(s, *_FOR_IMG2COL)
            and s.is_static
            and max(attributes.integers(s.origin.get("dilations"))) == 1
        ),
    ),
    Rule(to_one_dimension, 10, "transform-rewrites", _has_two_dimensional_window),
    Rule(_last("decompose_interface"), 12, "transform-rewrites", lambda s: _is_named(s, "softmax")),
    Rule(
        _last("rewrite_in_destination_passing_style"),
        8,
        "transform-rewrites",
        lambda s: _is_named(s, ".pad"),
    ),
    Rule(
        _last("flatten_elementwise"),
        3,
        "transform-rewrites",
        lambda s: s.is_untouched and s.name.endswith((".add", ".copy", ".map", ".fill", ".max")),
    ),
    Rule(_last("scalarize"), 2, "transform-tiling", lambda s: s.is_structured and not s.is_static),
    Rule(
        pack,
        4,
        "transform-packing",
        lambda s: _is_structured_on_tensors(s) and any(axis.is_plain for axis in s.axes),
    ),
    Rule(lower_packs, 12, "transform-packing", lambda s: _is_named(s, "pack") and s.is_static),
    Rule(
        pad,
        6,
        "transform-padding",
        lambda s: _is_structured_on_tensors(s) and any(_may_pad(s, axis) for axis in s.axes),
    ),
    Rule(vectorize, 10, "transform-vectorization", fits_vectors),
    Rule(vectorize_all, 3, "transform-vectorization", lambda s: s.is_static),
    Rule(
        promote,
        12,
        "transform-bufferization",
        lambda s: s.is_on_buffers and s.is_structured and s.loops,
    ),
    Rule(_last("convert_to_loops"), 5, "transform-bufferization", lambda s: s.is_on_buffers),
)
