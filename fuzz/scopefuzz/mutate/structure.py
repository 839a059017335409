"""Mutators that add, remove, move and wrap ops."""

from __future__ import annotations

from collections.abc import Sequence

from scopecheck.ir import Block, Op, Region, Value, attributes
from scopecheck.ir.editing import Copies, clone_op, replace_uses, split_block, users_of
from scopecheck.ir.opdef import defined_ops
from scopecheck.ir.operands import SEGMENTS
from scopecheck.ir.symbols import defined_functions, symbols_named_by
from scopefuzz.generate.core.features import LLVM, STANDARD, Profile, draw_features
from scopefuzz.generate.core.tables import OPTIONAL_FEATURES
from scopefuzz.mutate.insertion import add_statements, is_open
from scopefuzz.mutate.site import Site
from scopefuzz.mutate.visibility import show

_LONGEST_RUN = 6
_PROFILES = {"affine": Profile.AFFINE, "vector": Profile.VECTOR, "arith": Profile.ARITH}
"""For each dialect, the generator profile whose statements are inserted beside its ops."""
_PROFILES |= {"memref": Profile.MEMORY, "omp": Profile.OPENMP, "llvm": Profile.MEMORY}


def _is_movable(op: Op) -> bool:
    return op.parent is not None and op is not op.parent.ops[-1]


def reordered(site: Site) -> bool:
    """Move the op down its block, past some ops that do not use its results."""
    op, ops = site.op, site.block.ops
    start = end = ops.index(op)
    for later in ops[start + 1 : -1]:
        if any(value.owner is op for inner in later.walk() for value in inner.operands):
            break
        end += 1
    if end > start and not op.opdef.is_constant:
        ops.insert(site.choices.between(start + 1, end), ops.pop(start))
    return end > start and not op.opdef.is_constant


def copied(site: Site) -> bool:
    """Insert a copy of the op after it, and let later ops use the copy's results.

    The copy takes the original's result as an operand, if a type matches.
    """
    op = site.op
    if not _is_movable(op) or op.opdef.is_constant:
        return False
    copy = clone_op(op)
    replace_uses(site.function, dict(zip(op.results, copy.results, strict=True)))
    for result in op.results[:1]:
        for at in [at for at, value in enumerate(copy.operands) if value.type == result.type][:1]:
            copy.operands[at] = result
    op.insert_after(copy)
    return True


def overwritten(site: Site) -> bool:
    """If the op is a load, insert a store to the same address just before or just after it."""
    op, name = site.op, site.op.name.replace(".load", ".store")
    if (
        name == op.name
        or name not in defined_ops()
        or not (value := site.some_value(op.result.type))
    ):
        return False
    store = Op(name, [value, *op.operands], (), op.properties)
    (op.insert_before if site.choices.chance(0.5) else op.insert_after)(store)
    return True


def removed(site: Site) -> bool:
    op = site.op
    others = [site.visible(result.type) for result in op.results]
    if not (_is_movable(op) and all(others)):
        return False
    op.detach()
    replace_uses(
        site.function, dict(zip(op.results, map(site.choices.recent, others), strict=True))
    )
    return True


def _run_from(site: Site) -> tuple[list[Op], list[Value]]:
    """Choose some consecutive ops that start at the op being mutated.

    Return those ops, and those of their results that other ops use.
    """
    ops = site.block.ops
    start = ops.index(site.op)
    run = ops[start : min(start + 1 + site.choices.below(_LONGEST_RUN), len(ops) - 1)]
    inside = {inner for op in run for inner in op.walk()}
    users = users_of(site.function)
    return run, [v for op in run for v in op.results if not inside.issuperset(users.get(v, ()))]


def branched(site: Site) -> bool:
    """Move a run of ops into a new block, which a CFG loop repeats or a branch may skip."""
    if not (_is_movable(site.op) and site.op.parent_op is site.function):
        return False
    (run, escaping), head = _run_from(site), site.block
    is_loop = bool(escaping) or site.choices.chance(0.5)
    condition = None if is_loop else site.some_value("i1")
    numbers = [site.constant("i32", n) for n in (0, 1, site.choices.between(2, 3))]
    zero, one, trips = filter(None, numbers)
    body, rest = split_block(head.ops[head.ops.index(site.op) - 1]), split_block(run[-1])
    names = ("llvm.br", "llvm.cond_br", "llvm.add", "llvm.icmp")
    jump, fork, add, compare = (
        names if site.is_in_llvm else ("cf.br", "cf.cond_br", "arith.addi", "arith.cmpi")
    )
    if condition:
        sizes = {SEGMENTS: attributes.array([1, 0, 0])}
        head.append(Op(fork, [condition], (), sizes, successors=[body, rest]))
        body.append(Op(jump, successors=[rest]))
        return True
    head.append(Op(jump, [zero], successors=[body]))
    count = body.append(Op(add, [body.add_argument("i32"), one], ["i32"])).result
    again = body.append(Op(compare, [count, trips], ["i1"], {"predicate": "1 : i64"})).result
    sizes = {SEGMENTS: attributes.array([1, 1, 0])}
    body.append(Op(fork, [again, count], (), sizes, successors=[body, rest]))
    return True


def wrapped(site: Site) -> bool:
    """Move a run of ops into a new loop, `scf.if`, `scf.execute_region` or parallel region."""
    if not (_is_movable(site.op) and is_open(site.op)):
        return False
    (run, escaping), choices = _run_from(site), site.choices
    kinds = ["scf.for", "scf.for", "scf.if", "scf.execute_region"]
    kinds += [] if escaping else ["scf.parallel", "scf.parallel", "affine.for"]
    kinds += ["omp.parallel"] * (not escaping and "omp-parallel" in site.context.features)
    name = "omp.parallel" if site.is_in_llvm and not escaping else choices.pick(kinds)
    if (holder := _holder(site, name, escaping)) is None:
        return False
    site.op.insert_before(holder)
    for op in run:
        op.detach()
    replace_uses(site.function, dict(zip(escaping, holder.results, strict=True)))
    body = holder.regions[0].entry
    for op in run:
        body.append(op)
    ends = {"scf.parallel": "scf.reduce", "omp.parallel": "omp.terminator"}
    body.append(Op(ends.get(name, name.partition(".")[0] + ".yield"), escaping))
    for argument in body.arguments:
        uses = [
            (op, at)
            for op in body.ops
            for at, v in enumerate(op.operands)
            if v.type == argument.type
        ]
        if uses and choices.chance(0.6):
            user, at = choices.pick(uses)
            user.operands[at] = argument
    return True


def _holder(site: Site, name: str, escaping: Sequence[Value]) -> Op | None:
    """Return a new op of the kind `name` with an empty body, and a result for each escaping value.

    If the body does not run, the op gives other values of those types. Return None if there are no
    such values.
    """
    types, trips = [value.type for value in escaping], site.choices.pick((0, 1, 2, 2, 3))
    is_sure_to_run = name == "scf.execute_region"
    others = [] if is_sure_to_run else list(filter(None, map(site.some_value, types)))
    if not is_sure_to_run and len(others) < len(types):
        return None
    if name == "scf.if":
        otherwise, condition = Block(), site.some_value("i1")
        otherwise.append(Op("scf.yield", others))
        regions = [Region([Block()]), Region([otherwise])]
        return Op(name, filter(None, [condition]), types, regions=regions)
    if name in ("scf.execute_region", "omp.parallel"):
        sizes = {} if is_sure_to_run else {SEGMENTS: attributes.array([0] * 6)}
        return Op(name, (), types, sizes, [Region([Block()])])
    body = [Region([Block(["index", *types])])]
    if name == "affine.for":
        maps = {"lowerBoundMap": 0, "upperBoundMap": trips}
        properties = {key: f"affine_map<() -> ({number})>" for key, number in maps.items()}
        properties |= {"step": "1 : index", SEGMENTS: attributes.array([0] * 3)}
        return Op(name, (), (), properties, body)
    bounds = filter(None, [site.constant("index", number) for number in (0, trips, 1)])
    sizes = {SEGMENTS: attributes.array([1, 1, 1, 0])} if name == "scf.parallel" else {}
    return Op(name, [*bounds, *others], types, sizes, body)


def with_statements(site: Site) -> bool:
    if not is_open(site.op) or site.function not in site.module.body.ops:
        return False
    choices, own = site.choices, _PROFILES.get(site.op.opdef.dialect.name, Profile.CFG)
    profile = own if choices.chance(0.6) else choices.pick((Profile.CFG, Profile.MEMORY))
    dialect, other = (LLVM, STANDARD) if site.is_in_llvm else (STANDARD, LLVM)
    features = draw_features(choices, profile, site.context.features - {other})
    features |= {name for name in sorted(OPTIONAL_FEATURES) if choices.chance(0.4)}
    if dialect not in features:
        return False
    old = set(site.module.op.walk())
    add_statements(site.module, site.op, choices, features, choices.between(1, 12))
    site.context.respell([op for op in site.module.op.walk() if op not in old])
    return True


def spliced(site: Site) -> bool:
    """Insert the body of another test's function before the op, which then uses its results."""
    if not (site.context.donors and is_open(site.op)):
        return False
    donor, own = site.choices.pick(site.context.donors), site.module.symbols()
    bodies = [f.regions[0].entry for f in defined_functions(donor) if not f.regions[0].blocks[1:]]
    if not bodies:
        return False
    body = site.choices.pick(bodies)
    named = {name for op in body.ops for inner in op.walk() for name in symbols_named_by(inner)}
    needed = [op for name, op in donor.symbols().items() if name in named and name not in own]
    given = list(map(site.some_value, (argument.type for argument in body.arguments)))
    if not all(given):
        return False
    copies: Copies = dict(zip(body.arguments, given, strict=True))
    for op in body.ops[:-1]:
        site.op.insert_before(clone_op(op, copies))
    for op in needed:
        site.module.body.append(clone_op(op))
    for result in (copies.get(value, value) for value in body.ops[-1].operands):
        places = [at for at, value in enumerate(site.op.operands) if value.type == result.type]
        if places:
            site.op.operands[site.choices.pick(places)] = result
        else:
            show(site, result)
    return True
