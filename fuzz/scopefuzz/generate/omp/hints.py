"""The clauses that change how a construct runs, but never what a generated program computes."""

from __future__ import annotations

from scopecheck.dialects.llvm.types import POINTER
from scopecheck.ir import Value
from scopefuzz.generate.core import ops, values
from scopefuzz.generate.core.builder import Builder
from scopefuzz.generate.memory import slots

Hints = tuple[dict[str, list[Value]], dict[str, str]]
"""The operands of some clauses, and the properties of others."""


def draw(g: Builder, construct: str) -> Hints:
    """Return the hints of a construct with this op name, and emit the operands that they need."""
    pick, kind = g.choices.pick, construct.removeprefix("omp.")
    if kind == "parallel" and g.may("omp-proc-bind", 0.5):
        return {}, {"proc_bind_kind": f"#omp<procbindkind {pick(('primary', 'close', 'spread'))}>"}
    if kind in ("task", "taskloop") and g.may("omp-priority", 0.5):
        # A final task may not create a detached one.
        final = [] if "omp-detach" in g.features else [values.condition(g)]
        return {"priority": [values.below(g, "i32", 4)], "final": final}, {}
    if kind == "wsloop" and g.may("omp-schedule-modifiers", 0.5):
        return {}, pick(({"schedule_mod": "#omp<sched_mod monotonic>"}, {"schedule_simd": ""}))
    if kind == "simd" and g.may("omp-nontemporal", 0.5):
        variable = slots.allocate(g, "i32", in_llvm=True)
        return {
            "if": [values.condition(g)],
            "nontemporal": [slots.generic(g, variable).pointer],
        }, {}
    if kind == "simd" and g.may("omp-aligned", 0.5):
        data, holder = (slots.allocate(g, type, in_llvm=True) for type in ("i32", POINTER))
        g.emit("llvm.store", [slots.generic(g, data).pointer, holder.pointer])
        return {"aligned": [slots.generic(g, holder).pointer]}, {"alignments": "[4]"}
    if kind == "simd" and g.may("omp-simdlen", 0.7):
        lengths = {"simdlen": f"{pick((1, 2, 4))} : i64", "safelen": f"{pick((4, 8))} : i64"}
        return {}, pick([lengths, *({name: text} for name, text in lengths.items())])
    if kind == "distribute" and g.may("omp-dist-schedule", 0.7):
        chunk = [ops.constant(g, "i32", pick((1, 2, 3)))] if g.choices.chance(0.6) else []
        return {"chunk": chunk}, {"dist_schedule_static": ""}
    return {}, {}
