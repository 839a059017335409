"""The shape of a program: the set of op kinds in it, without names, types and boilerplate."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from functools import cache

from scopecheck.dialects import affine, transform
from scopecheck.dialects.omp import clauses as openmp
from scopecheck.dialects.omp.constructs import COPYIN
from scopecheck.dialects.omp.nesting import is_for_device
from scopecheck.evidence import Kind, Violation
from scopecheck.fortran import listing, reading
from scopecheck.ir import Module, Op
from scopecheck.ir.graph import unreachable_blocks
from scopecheck.ir.opdef import OPDEFS, OpDef, defined_ops
from scopecheck.ir.operands import constant_integer
from scopecheck.ir.symbols import callee_name, is_declaration, is_public, symbols_named_by
from scopecheck.symptoms import Key
from scopefuzz.generate.fortran.spellings import Spelling

UNREACHABLE_BLOCK = "unreachable block"
CONSTANT_CONDITION = "constant condition"
UNCALLED_FUNCTION = "uncalled function"
DEAD_CODE = frozenset({UNREACHABLE_BLOCK, CONSTANT_CONDITION, UNCALLED_FUNCTION})
DEVICE = "device code"
VIEW = "view"
STRUCTURED = "structured op"
NEGATIVE_BOUND = "negative bound"
_OBSTACLES = frozenset({*affine.HARD_PARTS, NEGATIVE_BOUND, VIEW, "call"})
"""What a pass over loops must handle with separate code, and so gets wrong in separate ways."""
_OF = " of "
_SPELLINGS = frozenset({*Spelling, COPYIN})
_ACCESSES = ("load", "store")


def _family(op: Op, declared: set[str]) -> str:
    """Return the op's kind for comparing programs, or "" for boilerplate that any program has.

    Boilerplate is functions, constants, and calls of the `declared` external functions.
    """
    opdef = op.opdef
    if opdef.is_scaffolding or opdef.is_constant or (opdef.is_call and callee_name(op) in declared):
        return ""
    return opdef.family or op.name


def families(module: Module) -> dict[Op, str]:
    if listing.is_listing(module):
        return {}
    symbols = module.symbols().items()
    declared = {name for name, op in symbols if op.opdef.is_function and is_declaration(op)}
    return {op: family for op in module.op.walk() if (family := _family(op, declared))}


def constant_choices(module: Module) -> list[Op]:
    choices = (op for op in module.op.walk() if op.opdef.is_choice)
    return [op for op in choices if constant_integer(op.operands[0]) is not None]


def uncalled_functions(module: Module) -> list[Op]:
    named = {name for op in module.op.walk() for name in symbols_named_by(op)}
    return [
        op
        for name, op in module.symbols().items()
        if op.opdef.is_function and not (name in named or is_public(op) or is_declaration(op))
    ]


def _dead_code(module: Module) -> Iterator[str]:
    """Yield the kinds of dead code in the module. Passes find each kind by a separate analysis."""
    if any(unreachable_blocks(region) for op in module.op.walk() for region in op.regions):
        yield UNREACHABLE_BLOCK
    if constant_choices(module):
        yield CONSTANT_CONDITION
    if uncalled_functions(module):
        yield UNCALLED_FUNCTION


def shape_of(module: Module) -> frozenset[str]:
    """Return the program's op kinds, OpenMP clauses, unusual affine forms and dead-code kinds.

    For Fortran, it has the spellings of a generated program, or the keywords of a listing.
    """
    if listing.is_listing(module):
        return reading.features(module)
    kinds = families(module)
    clauses = {
        f"{op.name} {name}" for op in kinds if op.opdef.has_clauses for name in openmp.clauses(op)
    }
    hard = {part for op in kinds for part in affine.hard_parts(op, module)}
    return frozenset({*kinds.values(), *clauses, *hard, *_dead_code(module), *spellings_in(module)})


def spellings_in(module: Module) -> set[str]:
    return {name for op in module.op.walk() for name in op.attributes if name in _SPELLINGS}


def is_view(op: Op) -> bool:
    """Whether the op gives another name to the buffer that it is given."""
    values = (*op.operands[:1], *op.results)
    are_buffers = len(values) == 2 and all(value.type.startswith("memref") for value in values)
    return (
        are_buffers
        and bool(op.operands)
        and not (op.regions or op.opdef.is_heap_allocation or op.opdef.is_call)
    )


def _has_negative_bound(op: Op) -> bool:
    bounds = op.operands[: len(op.operands) - len(op.results)] if op.opdef.is_loop else ()
    return any((constant_integer(bound) or 0) < 0 for bound in bounds)


def in_its_dialect(opdef: OpDef) -> str:
    """Return an op's kind with its dialect, as in "branch of llvm", or else its name."""
    return opdef.family + _OF + opdef.dialect.name if opdef.family else opdef.name


def parts_of(module: Module) -> frozenset[str]:
    """Return all in the program that can be part of a trigger. Its shape alone goes into ids."""
    exact = {in_its_dialect(op.opdef) for op in families(module)}
    ops = module.op.walk()
    exact.update(VIEW for op in ops if is_view(op))
    exact.update(NEGATIVE_BOUND for op in ops if _has_negative_bound(op))
    exact.update(STRUCTURED for op in ops if op.opdef.is_structured)
    return shape_of(module) | exact | ({DEVICE} if is_for_device(module) else set())


def may_reduce_to(larger: frozenset[str], smaller: frozenset[str]) -> bool:
    """Whether the trigger `larger` could be `smaller` plus needless ops that reduction left.

    Unusual affine forms and a device are never needless, since reduction always tries to do
    without them. Nor is the dialect of an op that the verifier rejects.
    """
    extra = larger - smaller
    is_needed = (part in (DEVICE, *affine.HARD_PARTS) or _OF in part for part in extra)
    return smaller <= larger and not (any(is_needed) or adds_an_obstacle(larger, smaller))


@cache
def _loop_kinds() -> frozenset[str]:
    of_loops = (one for one in defined_ops().values() if one.is_loop or one.is_terminator)
    return frozenset(one.family or one.name for one in of_loops if not one.branch)


def adds_an_obstacle(parts: frozenset[str], trigger: frozenset[str]) -> bool:
    """Whether `trigger` is that of a bug in handling loops, and `parts` have a further obstacle.

    Every failure of a pass over loops goes away with the loops, so that cure proves nothing.
    """
    loops = trigger - _OBSTACLES
    return bool(loops) and loops <= _loop_kinds() and not _OBSTACLES.isdisjoint(parts - trigger)


def _keepers(module: Module) -> set[Op]:
    """Return the pure ops that are in the program only to give another pure op a user."""
    ops = module.op.walk()
    used = {operand for op in ops for operand in op.operands}
    pure = {op for op in ops if op.opdef.is_pure and not op.opdef.is_constant}
    unused = (op for op in pure if op.results and used.isdisjoint(op.results))
    return {op for op in unused if any(operand.definer in pure for operand in op.operands)}


def trigger_of(reduced: Module, violation: Violation) -> frozenset[str]:
    """Return the parts of a reduced program that matter to its bug.

    Plain loads, stores and allocations count only if nothing else is left, since they mostly serve
    to show a result. For wrong code and hangs, all views of a buffer are one kind.

    An op that traps or gives poison in the output is the whole trigger, if the input has it too.
    If the verifier rejects an op that the input has, its dialect is part of the trigger.
    """
    culprit, parts = OPDEFS[violation.symptom.culprit.partition(" ")[0]], parts_of(reduced)
    needed = _needed_kinds(reduced, violation.kind)
    kinds = families(reduced)
    if acting := {op.name for op in kinds if transform.is_acting(op)}:
        return _of_a_schedule(needed, acting, kinds, violation)
    if violation.kind in (Kind.WRONG_CODE, Kind.HANG):
        views = needed & {family for op, family in kinds.items() if is_view(op)}
        needed = needed - views | ({VIEW} if views else set()) | (parts & {NEGATIVE_BOUND})
    storage = {family for op, family in kinds.items() if _is_plain_storage(op)}
    needed = needed - storage or needed
    if violation.symptom.cause in (Key.RACE.text(), Key.SHARED_ALLOCA.text()):
        needed -= {family for op, family in kinds.items() if _only_gives_threads(op)}
    if culprit.is_pure and (family := culprit.family or culprit.name) in parts:
        needed = frozenset({family})
    rejected = re.match(r"'([\w.]+)' op ", violation.message)
    if rejected and (opdef := OPDEFS[rejected[1]]).family:
        needed |= parts & {in_its_dialect(opdef)}
    return needed | (parts & {DEVICE})


def _of_a_schedule(
    needed: frozenset[str], acting: set[str], kinds: Mapping[Op, str], violation: Violation
) -> frozenset[str]:
    """Return the trigger of a program with a schedule, for which all structured ops are alike.

    If the symptom says where the compiler went wrong, the transforms alone are the trigger.
    """
    if violation.symptom.is_specific:
        return frozenset(acting)
    structured = [op for op in kinds if op.opdef.is_structured]
    inner = {kinds.get(one) for op in structured for one in op.walk() if one.opdef.is_elementwise}
    plumbing = {family for op, family in kinds.items() if op.opdef.dialect.is_schedule}
    rest = needed - inner - plumbing - set(map(kinds.get, structured))
    return rest | acting | ({STRUCTURED} if structured else set())


def _only_gives_threads(op: Op) -> bool:
    """Whether the op is a plain construct around another, which any race in that one needs."""
    is_plain = op.opdef.has_clauses and op.opdef.is_outlined and not openmp.clauses(op)
    return is_plain and any(inner.opdef.has_clauses for inner in op.walk() if inner is not op)


def _is_plain_storage(op: Op) -> bool:
    opdef = op.opdef
    is_fresh = opdef.is_heap_allocation and not any(
        v.type.startswith("memref") for v in op.operands
    )
    return opdef.family in _ACCESSES or opdef.is_alloca or is_fresh


def _needed_kinds(reduced: Module, kind: Kind) -> frozenset[str]:
    """Return the op kinds of a reduced program, without those that any failing program needs.

    Ops that only supply values or show results are left out. If a crash or invalid IR needs dead
    code, only the kind of dead code is returned. If debug ops are left, only those are.
    """
    dead = frozenset(_dead_code(reduced))
    if dead and kind in (Kind.CRASH, Kind.INVALID_IR):
        return dead
    kinds = families(reduced)
    if debug := frozenset(family for op, family in kinds.items() if op.opdef.is_debug):
        return debug
    if constructs := {op.opdef.dialect for op in kinds if op.opdef.has_clauses}:
        rest = {family for op, family in kinds.items() if op.opdef.dialect not in constructs}
        if any("private" in openmp.clauses(op) for op in kinds if op.opdef.has_clauses):
            # What a thread has to itself can be shown only by one thread at a time.
            rest |= {
                family
                for op, family in kinds.items()
                if not (op.opdef.has_clauses and openmp.clauses(op))
            }
    elif any(op.opdef.is_alloca for op in kinds):
        rest = {family for op, family in kinds.items() if op.opdef.is_pure}
    else:
        keepers = _keepers(reduced) if kind is Kind.WRONG_CODE else set()
        rest = set(kinds.values()) - {family for op, family in kinds.items() if op not in keepers}
    return shape_of(reduced) - rest
