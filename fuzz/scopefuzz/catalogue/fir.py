"""The descriptions of Flang's own passes, which fir-opt runs on HLFIR and FIR."""

from __future__ import annotations

from scopecheck.ir import Module
from scopefuzz.catalogue.spec import PassSpec, Variant
from scopefuzz.generate.core.features import Profile

_DIALECTS = ("fir", "hlfir")
MAIN_PROGRAM = "_QQmain"
FIRST_OF_HLFIR = "canonicalize"
"""The first pass that Flang runs at -O2 on the HLFIR that `-emit-hlfir` would give."""
ENTERS_BEFORE = {"mem2reg": "convert-complex-pow"}
"""For a pass that Flang does not run, the pass whose input suits it."""
ENABLING = {
    "stack-arrays": ("-fstack-arrays",),
    "omp-do-concurrent-conversion": ("-fdo-concurrent-to-openmp=host",),
    "loop-versioning": ("-fversion-loops-for-stride",),
}
"""The flags without which Flang does not run a pass."""

HLFIR_TO_FIR = (
    "lower-hlfir-ordered-assignments",
    "lower-hlfir-intrinsics",
    "bufferize-hlfir",
    "convert-hlfir-to-fir",
)
_TO_FIR = (*HLFIR_TO_FIR, "lower-workshare")


def is_in(module: Module) -> bool:
    """Whether a module has ops of FIR or HLFIR."""
    return any(op.name.partition(".")[0] in _DIALECTS for op in module.op.walk())


def _spec(name: str, *after: str, options: str = "") -> PassSpec:
    variant = Variant(1, (Profile.FORTRAN,), options, after)
    return PassSpec(name, [variant], stays_at_home=True)


PASSES = (
    _spec("simplify-hlfir-intrinsics"),
    _spec("inline-elementals"),
    _spec("opt-bufferization", "inline-elementals"),
    _spec("inline-hlfir-assign"),
    _spec("inline-hlfir-copy-in"),
    _spec("omp-do-concurrent-conversion", options="map-to=host"),
    _spec("stack-arrays", *_TO_FIR),
    _spec("loop-versioning", *_TO_FIR),
    _spec("flang-licm", *_TO_FIR),
    _spec("mem2reg", *_TO_FIR, "simplify-fir-operations", "cfg-conversion"),
)
