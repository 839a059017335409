"""The forms that ops have after release 22."""

from __future__ import annotations

from scopecheck.dialects.omp import clauses as openmp
from scopecheck.ir import Block, Op, Region
from scopecheck.ir.operands import operand_groups, set_operand_groups
from scopefuzz.targets.spellings.construct import Construct

_COMBINED = {"omp.combined": ""}


_NEW_GROUPS: dict[str, tuple[int, ...]] = {"omp.target_data": (3,)}
_NEW_GROUPS |= {f"omp.target_{name}": (1, 5) for name in ("enter_data", "exit_data", "update")}
_MAPPER_INFO = "omp.declare_mapper.info"
MAPPING = ("omp.map.info", _MAPPER_INFO, *_NEW_GROUPS)


def mapping_with_iterators(op: Op) -> None:
    if op.name in _NEW_GROUPS:
        add_empty_groups(op, *_NEW_GROUPS[op.name])
    elif op.name == _MAPPER_INFO:
        set_operand_groups(op, [list(op.operands), []])
    else:
        op.set("var_ptr_type", op.get("var_type"))
        op.set("var_type", None)


def add_empty_groups(op: Op, *positions: int) -> None:
    groups = operand_groups(op)
    for position in positions:
        groups.insert(position, [])
    set_operand_groups(op, groups)


def _more_clauses(op: Op) -> None:
    openmp.set_clauses(op, openmp.clauses(op), openmp.LAYOUTS_24[op.name])


def _only_construct_in(op: Op) -> Op | None:
    """Return the only op in the body of `op` that is not pure, a constant or an alloca, or None."""
    blocks = op.regions[0].blocks
    quiet = (o.opdef.is_pure or o.opdef.is_constant or o.opdef.is_alloca for o in blocks[0].ops)
    found = [
        inner for inner, is_quiet in zip(blocks[0].ops[:-1], quiet, strict=False) if not is_quiet
    ]
    return found[0] if len(found) == len(blocks) == 1 else None


def _kernel_with_its_type(op: Op) -> None:
    """State the kernel type and the combined constructs of a target op, which 22 infers.

    In the host's module, a loop may be combined with its target only if the host evaluates the
    loop's bounds.
    """
    is_on_device = any(outer.has("omp.is_target_device") for outer in op.ancestors())
    may_combine = is_on_device or "host_eval" in openmp.clauses(op)
    _more_clauses(op)
    teams = _only_construct_in(op) if may_combine else None
    loop = _only_construct_in(teams) if teams and teams.name == "omp.teams" else None
    is_spmd = loop is not None and loop.name == "omp.parallel" and loop.has("omp.composite")
    op.set("kernel_type", f"#omp<kernel_type({'spmd' if is_spmd else 'generic'})>")
    if teams and loop and (is_spmd or loop.name == "omp.distribute"):
        for leaf in (op, teams, *[loop] * is_spmd):
            leaf.attributes = {**leaf.attributes, **_COMBINED}


def _taskloop_in_two(op: Op) -> None:
    body, loop = op.regions[0].entry, Block()
    for inner in body.ops:
        loop.append(inner)
    body.ops = []
    body.append(Op("omp.taskloop.wrapper", regions=[Region([loop])]))
    body.append(Op("omp.terminator"))
    op.rename("omp.taskloop.context")
    op.attributes = {**op.attributes, **_COMBINED}


def _launch_with_one_more_group(op: Op) -> None:
    add_empty_groups(op, len(operand_groups(op)))
    op.properties, op.attributes = {**op.properties, **op.attributes}, {}


def _sample(name: str, groups: int, body: str = '"omp.terminator"() : () -> ()') -> str:
    sizes = ", ".join("0" * groups)
    return f'"{name}"() <{{operandSegmentSizes = array<i32: {sizes}>}}> ({{ {body} }}) : () -> ()'


_LOOP = (
    '"omp.loop_nest"(%n, %n, %n) ({ ^b(%k: i32): "omp.yield"() : () -> () })'
    " : (i32, i32, i32) -> ()"
)
_INDICES = ", ".join(["index"] * 6)

CONSTRUCTS = (
    *(
        Construct(name, (), _sample(name, len(openmp.LAYOUTS[name]), *body), (name,), [other])
        for name, body, other in (
            ("omp.task", (), _more_clauses),
            ("omp.teams", (), _more_clauses),
            ("omp.target", (), _kernel_with_its_type),
            ("omp.taskloop", (_LOOP,), _taskloop_in_two),
        )
    ),
    Construct(
        "maps that attach",
        ("omp-attach-maps",),
        '%0 = "omp.map.info"(%p, %p) <{map_capture_type = #omp<variable_capture_kind(ByRef)>,'
        " map_type = #omp<clause_map_flags to>, operandSegmentSizes = array<i32: 1, 1, 0, 0>,"
        " var_ptr_ptr_type = i32, var_ptr_type = i64}> : (!llvm.ptr, !llvm.ptr) -> !llvm.ptr",
    ),
    Construct(
        "gpu.launch",
        ("gpu-launch",),
        '"gpu.launch"(%i, %i, %i, %i, %i, %i)'
        " <{operandSegmentSizes = array<i32: 0, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0>}> ({ ^b("
        + ", ".join(f"%a{number}: index" for number in range(12))
        + f'): "gpu.terminator"() : () -> () }}) : ({_INDICES}) -> ()',
        ("gpu.launch",),
        [_launch_with_one_more_group],
    ),
)
"""The constructs whose spelling changed after release 22.

Those that name no features also have a form before 22, which another construct probes.
"""
