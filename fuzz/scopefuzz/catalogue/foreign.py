"""Lowerings, which give a meaning to foreign ops: those that have no OpDef."""

from __future__ import annotations

import msgspec

from scopecheck.dialects.transform import INTERPRETER
from scopecheck.ir.opdef import OPDEFS
from scopefuzz.catalogue.steps import Pass, parse, passes_of
from scopefuzz.errors import UsageError


class Lowering(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A pipeline that turns some foreign ops into others. It is one `[[lowerings]]` table."""

    ops: tuple[str, ...]
    """The dialects that it lowers, or the names of single ops."""
    pipeline: str
    tool: str = ""
    """The build that runs the pipeline, if that is not the one under test."""
    range: tuple[int, int] | None = (0, 1)
    """The least and the greatest integer that is valid in an argument whose type it changes."""

    @classmethod
    def read(cls, table: object) -> Lowering:
        try:
            lowering = msgspec.convert(table, cls)
        except msgspec.ValidationError as error:
            raise UsageError(f"in [[lowerings]]: {error}") from None
        if not (lowering.ops and lowering.passes):
            raise UsageError("each of [[lowerings]] needs ops, and a pipeline of passes")
        if lowering.range and lowering.range[0] > lowering.range[1]:
            raise UsageError("in [[lowerings]]: a range must give its least value first")
        return lowering

    @property
    def passes(self) -> list[Pass]:
        return passes_of(parse(self.pipeline))

    def covers(self, name: str) -> bool:
        """Whether it lowers the op or the dialect of this name."""
        return name in self.ops or OPDEFS[name].dialect.name in self.ops


def _shipped(dialect: str, *passes: str) -> Lowering:
    return Lowering((dialect,), ",".join(passes), range=None)


SHIPPED = (
    _shipped(
        "tosa",
        *("tosa-to-scf", "tosa-to-linalg-named", "tosa-to-linalg"),
        *("tosa-to-arith{include-apply-rescale}", "tosa-to-tensor"),
    ),
    _shipped(
        "shape", "remove-shape-constraints", "shape-to-shape-lowering", "convert-shape-to-std"
    ),
    _shipped("acc", "acc-specialize-for-host{enable-host-fallback}"),
    _shipped("spirv", "convert-spirv-to-llvm"),
    _shipped("linalg", "linalg-generalize-named-ops"),
    _shipped("linalg", INTERPRETER),
    _shipped("complex", "convert-complex-to-standard"),
    _shipped("math", "math-expand-ops", "convert-math-to-funcs"),
    _shipped("arith", "arith-expand"),
    # The pass in the middle erases an access that has no result, so those are lowered first.
    _shipped("affine", "lower-affine", "affine-expand-index-ops", "lower-affine"),
    _shipped("memref", "memref-expand"),
    _shipped("vector", "convert-vector-to-scf", "convert-vector-to-llvm"),
)
"""The Lowerings of upstream's dialects. Each may leave ops that a later one lowers."""
