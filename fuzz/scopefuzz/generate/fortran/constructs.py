"""The statements that nest: conditions, loops and OpenMP's constructs."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from scopecheck.dialects.omp.constructs import COPYIN
from scopecheck.ir import Region, Value
from scopefuzz.generate.core import ops
from scopefuzz.generate.core.builder import Builder
from scopefuzz.generate.fortran import recipes, statements
from scopefuzz.generate.fortran.sharing import Sharing
from scopefuzz.generate.fortran.spellings import Spelling, spell
from scopefuzz.generate.fortran.statements import INTEGER, Variable, View, address

Form = Callable[[Builder, View], object]


def fill(g: Builder, view: View, low: int, high: int) -> None:
    for _ in range(g.choices.between(low, high)):
        g.choices.pick(_forms(g, view))(g, view)


def _forms(g: Builder, view: View) -> list[Form]:
    forms: list[Form] = [statements.conclude, *[statements.assign_some] * 3 * bool(view.writable)]
    forms += [statements.use_scratch] * 3 * bool(view.scratch)
    place = g.place
    if not g.can_nest(3) or place.binding == "teams":
        return forms
    forms += [_condition, _sequential_loop, *[_counting_loop] * 4 * bool(view.scratch)]
    nests = place.concurrency == 0 or "fortran-nested" in g.features
    optional: list[tuple[str, Form, int]] = [
        ("fortran", parallel, (5 if place.concurrency == 0 else 2) * nests),
        ("fortran-combined", _combined, (8 if place.concurrency == 0 else 2) * nests),
        ("fortran-simd", _simd, 2),
        ("fortran-task", _task, 2),
        ("fortran-taskloop", _taskloop, 2),
        ("fortran-teams", _teams, 4 * (place.depth == 0)),
    ]
    if place.binding == "parallel":
        optional += [("fortran-do", _do, 8), ("fortran-sections", _sections, 4)]
        optional += [("fortran-single", _single, 5), ("fortran-workshare", _workshare, 5)]
    for feature, form, weight in () if place.leaf else optional:
        forms += [form] * weight * (feature in g.features)
    return forms


def _finish(g: Builder, view: View, terminator: str, last: Sequence[Variable] = ()) -> None:
    fill(g, view, 1, 3 if g.place.binding == "parallel" else 2)
    for variable in last:
        statements.assign(g, view, variable)
    statements.conclude(g, view)
    g.emit(terminator)


def _condition(g: Builder, view: View) -> None:
    condition = statements.test(g, view)
    with g.region() as region:
        _finish(g, view.copy(), "scf.yield")
    g.emit("scf.if", [condition], regions=[region, Region()])


def _sequential_loop(g: Builder, view: View) -> None:
    bounds = [ops.constant(g, INTEGER, bound) for bound in (1, 3, 1)]
    with g.region([INTEGER], trips=2) as region:
        inner = view.copy()
        inner.values += region.entry.arguments
        _finish(g, inner, "scf.yield")
    g.emit("scf.for", bounds, regions=[region])


def _counting_loop(g: Builder, view: View) -> None:
    """Emit a loop that keeps its index in a private variable, as a do loop does."""
    variable, inner = g.choices.pick(view.scratch), view.copy()
    inner.scratch.remove(variable)
    pointer, bounds = address(g, variable), [ops.constant(g, INTEGER, n) for n in (1, 3, 1)]
    with g.region([INTEGER], trips=2, leaf=True) as region:
        g.emit("llvm.store", [*region.entry.arguments, pointer])
        inner.values += region.entry.arguments
        _finish(g, inner, "scf.yield")
    spell(g.emit("scf.for", bounds, regions=[region]), Spelling.INDEX)
    g.emit("llvm.store", [bounds[1], pointer])
    view.values.append(g.compute("llvm.load", [pointer], INTEGER))


def _for_others(view: View) -> View:
    """Return the variables that code may use if other threads may run it.

    Such code can only read the variables, and cannot use threadprivate ones.
    """
    readable = [variable for variable in view.readable if isinstance(variable.pointer, Value)]
    return View(view.values.copy(), readable, variance=view.variance)


def _own(view: View) -> list[Variable]:
    return [variable for variable in view.writable if variable in view.readable]


def _team(g: Builder, view: View, clauses: Sharing, binding: str, body: Form) -> None:
    if Spelling.COMBINED not in clauses.attributes:
        if binding == "parallel":
            clauses.may_have_scratch(g, view)
        clauses.draw(g, view, copied=view.readable, reduced=_own(view))
    clauses.may_have_default(g)
    inner, concurrency = _for_others(view), g.place.concurrency + 1
    inner.shared = inner.readable.copy()
    inner.of_team = [variable for variable in _own(view) if variable in inner.shared]
    inner.variance += 1
    own = [v for v in view.writable if isinstance(v.pointer, str) and binding == "parallel"]
    if g.place.concurrency == 0:
        copied = [variable for variable in own if g.choices.chance(0.7)]
        inner.writable, inner.readable = own, inner.readable + copied
        names = ", ".join(f"@{variable.pointer}" for variable in copied)
        clauses.attributes |= {COPYIN: f"[{names}]"} if copied else {}
    with g.region(
        clauses.argument_types, trips=2, binding=binding, concurrency=concurrency
    ) as region:
        clauses.enter(inner, region.entry.arguments, reused=False)
        body(g, inner)
    clauses.emit(g, region)


def _of_parallel(g: Builder, view: View) -> Sharing:
    clauses = Sharing("omp.parallel")
    if g.choices.chance(0.15):
        clauses.operands["if"] = [statements.test(g, view)]
    if g.choices.chance(0.2):
        clauses.operands["num_threads"] = [ops.constant(g, INTEGER, g.choices.between(1, 4))]
    return clauses


def parallel(g: Builder, view: View) -> None:
    def body(g: Builder, inner: View) -> None:
        g.budget = max(g.budget, 20 * (g.place.concurrency == 1))
        _finish(g, inner, "omp.terminator")

    _team(g, view, _of_parallel(g, view), "parallel", body)


def _combined(g: Builder, view: View) -> None:
    """Emit a parallel region that holds only one worksharing construct."""

    def body(g: Builder, inner: View) -> None:
        forms = {"fortran-sections": _sections, "fortran-workshare": _workshare}
        g.choices.pick([_do, _do, *(forms[name] for name in forms if name in g.features)])(g, inner)
        g.emit("omp.terminator")

    clauses = _of_parallel(g, view)
    clauses.attributes[Spelling.COMBINED.value] = ""
    _team(g, view, clauses, "parallel", body)


def _teams(g: Builder, view: View) -> None:
    def body(g: Builder, inner: View) -> None:
        clauses = Sharing("omp.distribute")
        clauses.draw(g, inner, copied=inner.shared)
        _loop(g, inner, clauses, _shared_out(inner))
        g.emit("omp.terminator")

    combined = {Spelling.COMBINED.value: ""} if g.may("fortran-combined", 0.5) else {}
    _team(g, view, Sharing("omp.teams", attributes=combined), "teams", body)


def _shared_out(view: View) -> View:
    """Return the variables that a worksharing construct's body may use, on whichever thread."""
    inner = _for_others(view)
    inner.sums, inner.variance = view.sums.copy(), view.variance - 1
    inner.scratch = view.scratch.copy()
    return inner


def _bounds(g: Builder, view: View) -> list[Value]:
    """Emit the lower bound, inclusive upper bound and step of a loop with few iterations."""
    first, step = g.choices.pick((1, 1, 0, -2, 7)), g.choices.pick((1, 1, 1, 2, -1))
    if step == 1 and g.choices.chance(0.4):
        more = ops.binary(g, "andi", g.choices.pick(view.values), 3)
        last = ops.binary(g, "addi", more, first, "nsw")
    else:
        last = ops.constant(g, INTEGER, first + step * g.choices.between(0, 3))
    return [ops.constant(g, INTEGER, first), last, ops.constant(g, INTEGER, step)]


def _loop(
    g: Builder,
    view: View,
    clauses: Sharing,
    inner: View,
    opening: Form = lambda g, view: None,
    *,
    leaf: bool = False,
) -> None:
    count = 1 + (clauses.name == "omp.wsloop" and g.may("fortran-collapse", 0.3))
    bounds, concurrency = [_bounds(g, view) for _ in range(count)], g.place.concurrency + 1
    with g.region(clauses.argument_types, depth=g.place.depth) as wrapper:
        last = clauses.enter(inner, wrapper.entry.arguments, reused=True)
        with g.region(
            [INTEGER] * count, trips=3, binding="", leaf=leaf, concurrency=concurrency
        ) as body:
            inner.values += body.entry.arguments
            opening(g, inner)
            _finish(g, inner, "omp.yield", last)
        properties = {
            "loop_inclusive": "",
            **({"collapse_num_loops": "2 : i64"} if bounds[1:] else {}),
        }
        operands = [triple[role] for role in range(3) for triple in bounds]
        g.emit("omp.loop_nest", operands, (), properties, [body])
    clauses.emit(g, wrapper)


def _linear(g: Builder, clauses: Sharing, options: Sequence[Variable]) -> Form | None:
    scalars = [v for v in options if v.type == INTEGER and not v.is_allocatable]
    variable = clauses.take(g, scalars) if g.may("fortran-linear", 0.4) else None
    if variable is None:
        return None
    pointer, step = address(g, variable), ops.constant(g, INTEGER, g.choices.between(1, 3))
    clauses.operands |= {"linear": [pointer], "linear_step": [step]}
    clauses.properties["linear_var_types"] = f"[{INTEGER}]"

    def advance(g: Builder, inner: View) -> None:
        inner.values.append(g.compute("llvm.load", [pointer], INTEGER))
        g.emit("llvm.store", [ops.binary(g, "addi", inner.values[-1], step, "nsw"), pointer])

    return advance


def _in_order(g: Builder, view: View, clauses: Sharing) -> Form | None:
    variable = clauses.take(g, view.of_team) if g.may("fortran-ordered", 0.5) else None
    if variable is None:
        return None
    clauses.properties["ordered"] = "0 : i64"

    def ordered(g: Builder, inner: View) -> None:
        with g.region() as region:
            alone = inner.copy()
            alone.readable.append(variable)
            statements.assign(g, alone, variable)
            g.emit("omp.terminator")
        g.emit("omp.ordered.region", regions=[region])

    return ordered


def _synchronize(g: Builder, clauses: Sharing, *, writes: bool) -> None:
    """Emit a barrier before a construct that writes shared variables, so that all reads end first.

    A construct that writes none may get `nowait` instead.
    """
    if writes or clauses.writes_back:
        g.emit("omp.barrier")
    elif g.choices.chance(0.4):
        clauses.properties["nowait"] = ""


def _do(g: Builder, view: View) -> None:
    clauses = Sharing("omp.wsloop")
    opening = _linear(g, clauses, view.of_team) or _in_order(g, view, clauses)
    clauses.draw(g, view, copied=view.shared, reduced=view.of_team, kept=view.of_team)
    if g.choices.chance(0.5):
        kind = g.choices.pick(("static", "dynamic", "guided"))
        clauses.properties["schedule_kind"] = f"#omp<schedulekind {kind}>"
        chunk = [ops.constant(g, INTEGER, g.choices.between(1, 3))]
        clauses.operands["chunk"] = chunk if g.choices.chance(0.5) else []
    _synchronize(g, clauses, writes=opening is not None)
    _loop(g, view, clauses, _shared_out(view), opening or (lambda g, view: None))


def _sections(g: Builder, view: View) -> None:
    clauses = Sharing("omp.sections")
    clauses.draw(g, view, copied=view.shared, reduced=view.of_team, kept=view.of_team)
    _synchronize(g, clauses, writes=False)
    with g.region(clauses.argument_types, depth=g.place.depth) as region:
        for _ in range(g.choices.between(1, 3)):
            with g.region(clauses.argument_types, binding="") as section:
                inner = _shared_out(view)
                last = clauses.enter(inner, section.entry.arguments, reused=True)
                _finish(g, inner, "omp.terminator", last)
            g.emit("omp.section", regions=[section])
        g.emit("omp.terminator")
    clauses.emit(g, region)


def _single(g: Builder, view: View) -> None:
    clauses, inner = Sharing("omp.single"), _shared_out(view)
    is_broadcast = g.choices.chance(0.5)
    written = clauses.take(g, view.writable if is_broadcast else view.of_team)
    clauses.draw(g, view, copied=view.shared)
    if written and is_broadcast:
        name = f"copy{len(g.symbols)}"
        g.symbols[name] = recipes.copier(name, written.type)
        clauses.operands["copyprivate"] = [address(g, written)]
        clauses.properties["copyprivate_syms"] = f"[@{name}]"
    else:
        _synchronize(g, clauses, writes=written is not None)
    with g.region(clauses.argument_types, binding="") as region:
        clauses.enter(inner, region.entry.arguments, reused=False)
        _finish(g, inner, "omp.terminator", [written] if written else [])
    clauses.emit(g, region)
    if written and written not in view.readable:
        view.readable.append(written)


def _workshare(g: Builder, view: View) -> None:
    clauses = Sharing("omp.single", attributes={Spelling.WORKSHARE.value: ""})
    inner = _shared_out(view)
    _synchronize(g, clauses, writes=bool(view.of_team))
    with g.region(binding="") as region:
        for _ in range(g.choices.between(1, 3) * bool(view.of_team)):
            statements.assign(g, inner, g.choices.pick(view.of_team))
        g.emit("omp.terminator")
    clauses.emit(g, region)


def _simd(g: Builder, view: View) -> None:
    clauses, own = Sharing("omp.simd"), _own(view)
    opening = _linear(g, clauses, own)
    clauses.draw(g, view, reduced=own, kept=own)
    inner = _for_others(view)
    # A call in the body would have to stay in order, so nothing is shown there.
    inner.variance += 1
    clauses.reductions = [replace(total, variance=inner.variance) for total in clauses.reductions]
    _loop(g, view, clauses, inner, opening or (lambda g, view: None), leaf=True)


def _task(g: Builder, view: View) -> None:
    clauses, inner = Sharing("omp.task"), _for_others(view)
    result = clauses.take(g, _own(view))
    clauses.may_have_scratch(g, view)
    clauses.draw(g, view, copied=view.readable)
    clauses.may_have_default(g)
    if g.choices.chance(0.2):
        clauses.operands["if"] = [statements.test(g, view)]
    concurrency = g.place.concurrency + 1
    with g.region(clauses.argument_types, binding="", concurrency=concurrency) as region:
        clauses.enter(inner, region.entry.arguments, reused=False)
        _finish(g, inner, "omp.terminator", [result] if result else [])
    clauses.emit(g, region)
    # A firstprivate copy must have been made by now, however late the task runs.
    for private in clauses.privates:
        if private.variable in view.writable:
            meanwhile = view.copy()
            meanwhile.hide(result or private.variable)
            statements.assign(g, meanwhile, private.variable)
    g.emit("omp.taskwait")


def _taskloop(g: Builder, view: View) -> None:
    clauses = Sharing("omp.taskloop")
    clauses.draw(g, view, copied=view.readable, kept=_own(view))
    _loop(g, view, clauses, _for_others(view))
