"""Counts what the generator makes, from parsed IR. Usage: TARGET COUNT [PROFILE...]"""

import statistics
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import cycle

import networkx as nx

from scopecheck.dialects.omp import clauses as openmp
from scopecheck.evidence import Status
from scopecheck.ir import Module, Op, Region, print_module, read_module
from scopecheck.ir.editing import users_of
from scopecheck.ir.equivalence import equivalent
from scopecheck.ir.opdef import Branch
from scopecheck.ir.operands import constant_integer
from scopecheck.ir.symbols import (
    byval_types,
    callee_name,
    enclosing_function,
    is_declaration,
    is_public,
    symbol_name,
)
from scopecheck.oracles.diagnostics import first_error
from scopefuzz.catalogue.steps import Step
from scopefuzz.generate.core.features import Profile
from scopefuzz.generate.program import Recipe
from scopefuzz.targets import open_target
from scopefuzz.targets.batches import chunks_with_errors
from scopefuzz.targets.target import Conditions
from scopefuzz.targets.tool import ToolTarget

_BATCH = 250
_PARALLEL = ("scf.forall", "scf.parallel")
_PASS_OF = {Profile.CFG: "canonicalize", Profile.MEMORY: "mem2reg", Profile.CALLS: "inline"}
Trait = Callable[[Op], object]


def _flows(op: Op) -> list[tuple[Region, nx.DiGraph, set]]:
    """Return each of the op's regions that has several blocks, with its CFG and
    reachable blocks.
    """
    flows = [
        (r, nx.DiGraph({b: list(b.successors) for b in r.blocks}))
        for r in op.regions
        if r.blocks[1:]
    ]
    return [(r, flow, nx.descendants(flow, r.entry) | {r.entry}) for r, flow in flows]


def _irreducible(op: Op) -> bool:
    for region, flow, live in _flows(op):
        tree = nx.DiGraph((d, b) for b, d in nx.immediate_dominators(flow, region.entry).items())
        forward = [
            (a, b)
            for a, b in flow.subgraph(live).edges
            if a is not b and not nx.has_path(tree, b, a)
        ]
        if not nx.is_directed_acyclic_graph(nx.DiGraph(forward)):
            return True
    return False


def _named(*names: str) -> Trait:
    return lambda op: op.name.startswith(names)


def _typed(*prefixes: str) -> Trait:
    return lambda op: any(result.type.startswith(prefixes) for result in op.results)


def _in_parallel(op: Op) -> bool:
    return any(outer.name in _PARALLEL for outer in op.ancestors())


def _slot_type(op: Op) -> str:
    """Return the element type of the alloca that a load or store accesses directly, or ""."""
    alloca = op.operands[-1].definer if op.name in ("llvm.load", "llvm.store") else None
    return alloca.get("elem_type") if alloca and alloca.name == "llvm.alloca" else ""


def _stored_back(op: Op) -> bool:
    load = op.operands[0].definer if op.name.endswith(".store") else None
    return bool(load and load.name.endswith(".load") and load.operands[0] is op.operands[1])


def _partly_written(op: Op) -> bool:
    """Whether the op is an alloca that has stores, none of them in the alloca's own block."""
    users = users_of(op.parent_op).get(op.result, []) if op.opdef.is_alloca and op.parent_op else []
    stores = [user for user in users if user.name.endswith(".store")]
    return bool(stores) and all(store.parent is not op.parent for store in stores)


def _writes_byval(op: Op) -> bool:
    if op.name != "llvm.func" or is_declaration(op):
        return False
    copies = [op.regions[0].entry.arguments[at] for at in byval_types(op)]
    return any(inner.name == "llvm.store" and inner.operands[1] in copies for inner in op.walk())


def _unused_argument(op: Op) -> bool:
    defined = op.opdef.is_function and not is_declaration(op)
    return defined and not users_of(op).keys() >= set(op.regions[0].entry.arguments)


def _depth(op: Op) -> int:
    return sum(o.name.startswith("omp.") and o.name != "omp.loop_nest" for o in op.ancestors())


_OPS = "scf.if scf.for scf.while scf.index_switch scf.execute_region memref.alloca_scope scf.forall"
_OPS += " scf.parallel llvm.unreachable llvm.getelementptr llvm.intr.memcpy llvm.intr.memset"
_OPS += (
    " llvm.intr.lifetime.start llvm.intr.dbg.declare omp.parallel omp.wsloop omp.simd omp.sections"
)
_OPS += " omp.single omp.masked omp.critical omp.atomic.update omp.barrier omp.task omp.taskloop"
_OPS += " affine.for llvm.freeze llvm.intr.memmove"
_OPS += " omp.taskgroup omp.teams omp.distribute omp.target llvm.addrspacecast"
_CLAUSES = "private reduction depend if num_threads num_teams thread_limit linear map"

TRAITS: dict[str, Trait] = {
    **{name: lambda op, name=name: op.name == name for name in _OPS.split()},
    **{
        f"{c} clause": lambda op, c=c: op.opdef.has_clauses and c in openmp.clauses(op)
        for c in _CLAUSES.split()
    },
    **{type: _typed(type) for type in ("i1", "i8", "i16", "i64", "index", "f", "vector")},
    "block arguments": lambda op: any(block.arguments for block in op.successors),
    "switches": lambda op: op.opdef.branch is Branch.SWITCH,
    "irreducible loops": _irreducible,
    "duplicate edges": lambda op: len(set(op.successors)) < len(op.successors),
    "constant branches": lambda op: (
        op.opdef.branch is Branch.CONDITIONAL and constant_integer(op.operands[0]) is not None
    ),
    "unreachable blocks": lambda op: any(len(live) < len(flow) for _, flow, live in _flows(op)),
    "unreachable cycles": lambda op: any(
        not nx.is_directed_acyclic_graph(flow.subgraph(set(flow) - live))
        for _, flow, live in _flows(op)
    ),
    "overflow flags": lambda op: op.has("overflowFlags"),
    "casts": _named("arith.ext", "arith.trunc", "llvm.sext", "llvm.trunc"),
    "division": _named("arith.div", "llvm.sdiv", "llvm.udiv"),
    "allocas in later blocks": lambda op: (
        op.opdef.is_alloca and op.parent is not op.parent.parent.entry
    ),
    "allocas in nested regions": lambda op: (
        op.opdef.is_alloca and not op.parent_op.opdef.is_function
    ),
    "dynamic allocas": lambda op: (
        op.opdef.is_alloca and any(constant_integer(n) is None for n in op.operands)
    ),
    "structs": lambda op: "struct" in op.get("elem_type"),
    "arrays": lambda op: "array" in op.get("elem_type"),
    "slots that hold pointers": lambda op: (
        op.name == "llvm.alloca" and op.get("elem_type") == "!llvm.ptr"
    ),
    "escapes": lambda op: callee_name(op).startswith("escape"),
    "type punning": lambda op: (
        _slot_type(op)[:1] in ("i", "f") and _slot_type(op) != (op.results or op.operands)[0].type
    ),
    "partly written slots": _partly_written,
    "loads stored back": _stored_back,
    "globals": _named("llvm.mlir.addressof", "memref.get_global"),
    "byval that the callee writes": _writes_byval,
    "recursion": lambda op: (
        op.opdef.is_call and callee_name(op) == (enclosing_function(op) or op).get("sym_name")[1:-1]
    ),
    "declarations": lambda op: op.opdef.is_function and is_declaration(op),
    "unused arguments": _unused_argument,
    "private functions": lambda op: (
        op.opdef.is_function and not is_declaration(op) and not is_public(op)
    ),
    "public callees": lambda op: (
        op.opdef.is_function and is_public(op) and symbol_name(op).startswith("f")
    ),
    "reductions": lambda op: op.name == "scf.reduce.return",
    "nested parallel loops": lambda op: op.name in _PARALLEL and _in_parallel(op),
    "allocas in parallel loops": lambda op: op.opdef.is_alloca and _in_parallel(op),
    "calls in parallel loops": lambda op: callee_name(op).startswith("f") and _in_parallel(op),
    "OpenMP three deep": lambda op: _depth(op) >= 3,
    "composite constructs": lambda op: op.has("omp.composite"),
}


def traits_of(module: Module) -> set[str]:
    ops = module.op.walk()
    return {name for name, holds in TRAITS.items() if any(map(holds, ops))}


def rejected(target: ToolTarget, modules: Sequence[Module]) -> list[tuple[int, str]]:
    """Return the position of each module that the verifier rejects, with its
    batch's first error.
    """
    found = []
    for start in range(0, len(modules), _BATCH):
        texts = [print_module(module) for module in modules[start : start + _BATCH]]
        completed = target.opt.run(["--split-input-file"], "// -----\n".join(texts), len(texts))
        assert completed.status in (0, 1), completed.stderr[-2000:]
        numbers = sorted(set(chunks_with_errors(completed.stderr, texts)))
        assert bool(numbers) == bool(completed.status), completed.stderr[:2000]
        found += [(start + number, first_error(completed.stderr)) for number in numbers]
    return found


def main(name: str, count: int, profiles: list[Profile]) -> None:
    target = open_target(name)
    assert isinstance(target, ToolTarget)
    recipes = [
        Recipe.draw(p, seed, target.features) for seed, p in zip(range(count), cycle(profiles))
    ]
    modules = [target.generate(recipe) for recipe in recipes]
    print(f"{name}: {len(rejected(target, modules))} of {count} rejected")
    print(f"median ops: {statistics.median(module.op_count() for module in modules)}")
    sample = [read_module(print_module(module)) for module in modules[:2000]]
    seen = Counter(trait for module in sample for trait in traits_of(module))
    print("rarest:", ", ".join(f"{t} {n / len(sample):.1%}" for t, n in seen.most_common()[:-5:-1]))
    print("absent:", ", ".join(sorted(TRAITS.keys() - seen.keys())))
    for profile in profiles:
        step = _PASS_OF.get(
            profile, "translate" if profile in (Profile.OPENMP, Profile.DEVICE) else ""
        )
        inputs = [
            m for m, recipe in zip(modules, recipes, strict=True) if recipe.profile is profile
        ][:400]
        inputs = [m for m in inputs if step != "translate" or not target.lowering_for(m)]
        outcomes = target.apply(Step.of(step), inputs, Conditions()) if step else []
        pairs = list(zip(inputs, outcomes, strict=False))
        changed = sum(
            o.status is Status.OUTPUT and not (o.module and equivalent(m, o.module))
            for m, o in pairs
        )
        refused = sum(o.status in (Status.REFUSED, Status.ERROR, Status.REJECTED) for o in outcomes)
        if outcomes:
            print(
                f"{step} on {len(inputs)} of {profile}: changes {changed / len(inputs):.0%},"
                f" refuses {refused / len(inputs):.1%}"
            )


if __name__ == "__main__":
    usual = [Profile.CFG, Profile.MEMORY, Profile.CALLS, Profile.PARALLEL]
    main(sys.argv[1], int(sys.argv[2]), list(map(Profile, sys.argv[3:])) or usual)
