"""The transform dialect, whose ops are a schedule for a pass and no part of the program."""

from __future__ import annotations

from collections.abc import Iterator

from scopecheck.ir import Block, Module, Op, Region
from scopecheck.ir.attributes import integers
from scopecheck.ir.editing import clone_module, clone_op
from scopecheck.ir.opdef import Dialect
from scopecheck.ir.symbols import is_declaration, symbol_name

INTERPRETER = "transform-interpreter"
PRELOADER = "transform-preload-library"
ERASER = "test-transform-dialect-erase-schedule"
HAS_SEQUENCES = "transform.with_named_sequence"
HANDLE = "!transform.any_op"
_MAIN = "__transform_main"
_PLUMBING = (".match", ".cast", "sequence", ".yield", ".apply_patterns", "_handle", "_handles")
_TRUSTING = (
    *("transform.test", "transform.structured.replace", "transform.loop.fuse_sibling"),
    *("transform.loop.unroll_and_jam", "transform.memref.multibuffer"),
    *("transform.scf.take_assumed_branch", "transform.func.", "transform.gpu.map_"),
    *("transform.structured.hoist_redundant_vector_transfers", "transform.apply_registered_pass"),
)
"""The prefixes of the ops that leave it to the schedule's author whether meaning is kept."""
UNSAFE_TILING = "tiling is not thread safe"
"""The warning that a schedule tiles a reduction by a forall, which is the fault of its author."""
PACK_PARTS = ("tensor.pad", "tensor.expand_shape", "linalg.transpose")
UNPACK_PARTS = ("tensor.empty", "linalg.transpose", "tensor.collapse_shape", "tensor.extract_slice")
_EXPANDERS: dict[str, tuple[str, tuple[str, ...]]] = {
    "pack": ("transform.structured.lower_pack", PACK_PARTS),
    "unpack": ("transform.structured.lower_unpack", UNPACK_PARTS),
    "softmax": ("transform.structured.decompose_interface", ()),
}
"""For each op that only a schedule can lower: the op that does so, and the ops that it makes."""


def schedule_of(module: Module) -> list[Op]:
    """Return the outermost ops of the module's schedule."""
    found = (op for op in module.op.walk() if op.opdef.dialect.is_schedule)
    return [op for op in found if not any(o.opdef.dialect.is_schedule for o in op.ancestors())]


def is_pattern_set(op: Op) -> bool:
    return op.name.startswith("transform.apply_patterns.")


def is_acting(op: Op) -> bool:
    """Whether the op is one of a schedule that changes the payload, and does not just find ops."""
    is_plumbing = op.name.endswith(_PLUMBING) or op.name.startswith("transform.get_")
    return op.opdef.dialect.is_schedule and not is_plumbing


def add_schedule(module: Module, body: Block) -> None:
    """Give a payload, in place, the main sequence with these ops. Its argument is the payload."""
    body.append(Op("transform.yield"))
    # The argument is not marked as read-only, so that a reduced schedule may consume it.
    properties = {"sym_name": f'"{_MAIN}"', "function_type": f"({HANDLE}) -> ()"}
    module.body.append(Op("transform.named_sequence", (), (), properties, [Region([body])]))
    module.op.attributes = {**module.op.attributes, HAS_SEQUENCES: ""}


def beginnings(module: Module) -> Iterator[Module]:
    """Yield copies of the module whose schedule stops after an earlier step, shortest first."""
    main = module.symbols().get(_MAIN)
    ops = main.regions[0].entry.ops if main and not is_declaration(main) else []
    ends = [at + 1 for at, op in enumerate(ops) if any(map(is_acting, op.walk()))]
    for end in ends[:-1] if ops and not ops[-1].operands else ():
        copy = clone_module(module)
        for op in copy.symbols()[_MAIN].regions[0].entry.ops[end:-1]:
            op.detach()
        yield copy


def without_schedule(module: Module) -> Module:
    """Return a copy of the module with only its payload, or the module if it has no schedule."""
    if not schedule_of(module):
        return module
    payload = clone_module(module)
    for op in schedule_of(payload):
        holder = op.parent_op
        op.detach()
        if holder and holder.opdef.is_module:
            holder.set(HAS_SEQUENCES, None)
            if not Module(holder).body.ops:
                holder.detach()
    return payload


def trusting_op(module: Module) -> str:
    """Return the name of an op of the schedule that need not keep meaning, or "" if none."""
    ops = module.op.walk()
    # Pipelining looks at no dependence but those of values.
    has_effects = any(op.opdef.is_call or "memref" in v.type for op in ops for v in op.operands)
    trusting = (*_TRUSTING, "transform.loop.pipeline") if has_effects else _TRUSTING
    return next((op.name for op in ops if op.name.startswith(trusting)), "")


def states_vector_sizes(module: Module) -> bool:
    """Whether the schedule vectorizes with masks, and so promises that no loop is longer."""
    vectorizers = (op for op in module.op.walk() if op.name == "transform.structured.vectorize")
    return any(integers(op.get("static_vector_sizes")) for op in vectorizers)


def with_library(module: Module, library: Module) -> Module:
    """Return a copy of the module that also has the library's schedule, as if it were preloaded."""
    merged = clone_module(module)
    own = {symbol_name(op): op for op in schedule_of(merged)}
    homes = (op.parent_op for op in own.values() if op.has("sym_name"))
    home = Module(next(filter(None, homes), merged.op))
    home.op.attributes = {**home.op.attributes, HAS_SEQUENCES: ""}
    for op in schedule_of(library):
        if (present := own.get(symbol_name(op))) and is_declaration(present):
            present.insert_before(clone_op(op))
            present.detach()
        elif not present:
            home.body.append(clone_op(op))
    return merged


def with_expanding_schedule(module: Module) -> Module:
    """Return a copy of a payload with a schedule that lowers its packs, unpacks and softmaxes."""
    merged, body = clone_module(module), Block([HANDLE])
    for name in sorted({op.name for op in module.op.walk()}):
        if row := _EXPANDERS.get(name.removeprefix("linalg.").removeprefix("tensor.")):
            made = [f'!transform.op<"{one}">' for one in row[1]]
            handle = f'!transform.op<"{name}">' if made else HANDLE
            wanted = {"ops": f'["{name}"]'}
            found = body.append(Op("transform.structured.match", body.arguments, [handle], wanted))
            each = Block([handle])
            each.append(Op(row[0], each.arguments, made or [HANDLE]))
            each.append(Op("transform.yield"))
            body.append(Op("transform.foreach", found.results, regions=[Region([each])]))
    add_schedule(merged, body)
    return merged


DIALECT = Dialect("transform", is_schedule=True)
