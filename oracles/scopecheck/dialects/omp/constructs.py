"""What OpenMP's constructs do on the host."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from scopecheck.dialects.omp import clauses as openmp
from scopecheck.dialects.omp.nesting import is_misnested, uses_a_reduction_copy
from scopecheck.dialects.omp.privatization import Privatization, accumulate
from scopecheck.engine import teams
from scopecheck.engine.elementwise import lift
from scopecheck.engine.loops import iteration_space, unless_rounded
from scopecheck.engine.machine import Env, Machine, Meaning, Step, forward
from scopecheck.engine.memory import UNWRITTEN_LLVM
from scopecheck.engine.runs import Fact
from scopecheck.engine.threads import ATOMIC
from scopecheck.engine.values import undef, undefined, unsupported
from scopecheck.ir import Op, Value
from scopecheck.ir.opdef import Group
from scopecheck.ir.syntax import bracketed
from scopecheck.ir.types import parse_type

_MAX_TEAM_SIZE = 32
"""Native runs have no more threads than this."""
_NESTED_TEAM_SIZE = 2
_TASKS_PER_LOOP = 3
_UNKNOWN_CLAUSES = {"unknown", "allocate", "copyprivate", "in_reduction", "task_reduction"}
_UNKNOWN_CLAUSES |= {"detach", "has_device_addr", "is_device_ptr"}
_MUST_BE_POSITIVE = ("chunk", "grainsize", "num_tasks", "num_teams", "num_threads", "thread_limit")
# Keys of the environment under which loop wrappers leave word for the loop within.
_SHARES = "shares"
_LINEAR = "linear"


def _clauses(op: Op) -> dict[str, list[Value]]:
    present = openmp.clauses(op)
    if not _UNKNOWN_CLAUSES.isdisjoint(present) or op.has("reduction_mod"):
        raise unsupported(f"a clause of '{op.name}'")
    return present


def _is_enabled(machine: Machine, present: dict[str, list[Value]], env: Env) -> bool:
    return all(machine.decide(env[condition]) for condition in present.get("if", ()))


def _privatized(machine: Machine, op: Op, body: Step | None = None) -> Step:
    """One thread's part in a construct: its own copies around `body`, by default the region."""
    privatization = Privatization(machine, op)

    def step(env: Env) -> None:
        mark = len(machine.thread.stack)
        end = privatization.enter(env)
        if body:
            body(env)
        else:
            machine.run(op.regions[0], env)
        end()
        machine.pop_stack(mark)

    return step


def team(size_clause: str) -> Meaning:
    def prepare(machine: Machine, op: Op) -> Step:
        present, member = _clauses(op), _privatized(machine, op)
        is_league = op.opdef.starts is Group.LEAGUE

        def step(env: Env) -> None:
            size = machine.schedule.team_size
            if machine.thread.depth or is_league:
                size = min(size, _NESTED_TEAM_SIZE)
            for requested in present.get(size_clause, ()):
                size = machine.decide_signed(env, requested)
            limit = teams.context_of(machine).thread_limit if machine.thread.context else None
            size = min(size, limit or size, machine.schedule.most_threads or size)
            size = size if _is_enabled(machine, present, env) else 1
            if size > _MAX_TEAM_SIZE:
                raise unsupported(f"teams of more than {_MAX_TEAM_SIZE} threads")
            limit = next((machine.decide(env[n]) for n in present.get("thread_limit", ())), None)
            teams.run_team(
                machine, size, lambda: member(dict(env)), league=is_league, thread_limit=limit
            )

        return step

    return prepare


def _then_barrier(machine: Machine, op: Op, work: Step) -> Step:
    def step(env: Env) -> None:
        work(env)
        if not op.has("nowait"):
            teams.barrier(machine)

    return step


def _run_loop(machine: Machine, op: Op, env: Env, bounds: Sequence[Sequence[Value]]) -> None:
    """This thread's share of the iterations."""
    inclusive = openmp.attribute(op, "loop_inclusive") is not None
    ranges = []
    for triple in zip(*bounds, strict=True):
        lower, upper, step = (machine.decide_signed(env, bound) for bound in triple)
        if step == 0:
            raise undefined("a loop's step is zero")
        ranges.append(range(lower, upper + inclusive * (1 if step > 0 else -1), step))
    space = list(enumerate(iteration_space(machine, ranges)))
    last = len(space) - 1
    for number, count in env.pop(_SHARES, ()):
        number = count - 1 - number if machine.schedule.contrary else number
        block = -(-len(space) // count)
        space = space[number * block :][:block] if machine.dice else space[number::count]
    span = 1 << parse_type(bounds[0][0].type).width
    linear = env.pop(_LINEAR, ())
    for ordinal, point in space:
        for begin, _ in linear:
            begin(ordinal)
        machine.run(op.regions[0], env, [index % span for index in point])
        for _, finish in linear if ordinal == last else ():
            finish(ordinal)


def loop_nest(machine: Machine, op: Op) -> Step:
    bounds = openmp.loop_bounds(op)
    return lambda env: _run_loop(machine, op, env, bounds)


def _linear_variable(
    machine: Machine, op: Op, env: Env, variable: Value, step: Value
) -> tuple[Callable[[int], None], Callable[[int], None]]:
    """Give the variable a private copy; what to do before each iteration and after the last."""
    type, shared = parse_type(step.type), env[variable]
    start, stride = machine.load(shared, type, op), machine.decide(env[step])
    private = env[variable] = machine.push(machine.layout(type).stride, op, UNWRITTEN_LLVM)

    def value_at(ordinal: int) -> Any:
        return lift(lambda first: (first + ordinal * stride) % (1 << type.width), start)

    def finish(ordinal: int) -> None:
        """Compilers differ on the last value unless the body has advanced it by the step."""
        last = machine.load(private, type, op)
        machine.store(shared, type, last if last == value_at(ordinal + 1) else undef(type), op)

    return lambda ordinal: machine.store(private, type, value_at(ordinal), op), finish


def loop_wrapper(machine: Machine, op: Op) -> Step:
    present, group = _clauses(op), op.opdef.divides_among
    linear = list(zip(present.get("linear", ()), present.get("linear_step", ()), strict=True))

    is_static = "static" in (openmp.attribute(op, "schedule_kind") or "")
    is_composite = op.parent_op is not None and op.parent_op.opdef.is_loop_wrapper

    def work(outer: Env) -> None:
        env, context = dict(outer), teams.context_of(machine)
        share = {Group.TEAM: context.member, Group.LEAGUE: context.league, None: (0, 1)}[group]
        # Only static schedules promise the same thread the same iterations again.
        if group is Group.TEAM and not is_static:
            share = ((share[0] + teams.next_construct(machine)) % share[1], share[1])
        if group is Group.TEAM and is_composite and context.thread_limit == 1:
            machine.facts.add(Fact.LOOP_OF_LONE_THREADS)
        env[_SHARES] = (*env.get(_SHARES, ()), share)
        if linear:
            env[_LINEAR] = [_linear_variable(machine, op, env, *pair) for pair in linear]
            if group is Group.TEAM:
                teams.barrier(machine)
        if "lower" in present:
            _run_loop(machine, op, env, [present[name] for name in ("lower", "upper", "step")])
        else:
            machine.run(op.regions[0], env)

    step = _privatized(machine, op, work)
    return _then_barrier(machine, op, step) if group is Group.TEAM else step


def reduction(machine: Machine, op: Op) -> Step:
    part, shared = op.operands
    loop = next(o for o in op.ancestors() if shared in openmp.clauses(o).get("reduction", ()))
    name = openmp.recipe_names(loop, "reduction")[openmp.clauses(loop)["reduction"].index(shared)]
    return lambda env: accumulate(machine, machine.symbols[name], env[shared], env[part], op)


def _is_chosen(machine: Machine) -> bool:
    """For the next piece of work that one thread of the team does."""
    (number, size), work_item = teams.context_of(machine).member, teams.next_construct(machine)
    return (-1 - work_item if machine.schedule.contrary else work_item) % size == number


def sections(machine: Machine, op: Op) -> Step:
    _clauses(op)
    entry = op.regions[0].entry
    bodies = [section.regions[0] for section in entry.ops if section.regions]

    def work(env: Env) -> None:
        for body in bodies:
            if _is_chosen(machine):
                machine.run(body, env, [env[argument] for argument in entry.arguments])

    return _then_barrier(machine, op, _privatized(machine, op, work))


def single(machine: Machine, op: Op) -> Step:
    _clauses(op)
    body = _privatized(machine, op)
    return _then_barrier(machine, op, lambda env: _is_chosen(machine) and body(env))


def masked(machine: Machine, op: Op) -> Step:
    def step(env: Env) -> None:
        chosen = machine.decide(env[op.operands[0]]) if op.operands else 0
        if teams.context_of(machine).member[0] == chosen:
            machine.run(op.regions[0], env)

    return step


def critical(machine: Machine, op: Op) -> Step:
    def step(env: Env) -> None:
        # A critical section excludes only the threads of its own team in a league.
        with teams.holding(
            machine, f"critical {op.get('name')} {teams.context_of(machine).league}"
        ):
            machine.run(op.regions[0], env)

    return step


def _spawner(machine: Machine, op: Op) -> Callable[[Env], None]:
    present, privatization = _clauses(op), Privatization(machine, op)
    kinds = bracketed(openmp.attribute(op, "depend_kinds") or "[]", 0)[0]
    if any("set" in kind for kind in kinds):
        raise unsupported(f"a clause of '{op.name}'")
    if uses_a_reduction_copy(op):
        raise unsupported("a task that uses a reduction's variable without in_reduction")
    writes = [not kind.endswith("dependin)>") for kind in kinds]

    def spawn(env: Env) -> None:
        def body(end: Callable[[], None]) -> None:
            machine.run(op.regions[0], env)
            end()

        addresses = [env[value] for value in present.get("depend", ())]
        dependences = list(zip(addresses, writes, strict=True))
        task = teams.spawn(machine, lambda: privatization.enter(env), body, dependences)
        if not _is_enabled(machine, present, env):
            teams.wait_for(machine, [task])

    return spawn


def task(machine: Machine, op: Op) -> Step:
    spawn = _spawner(machine, op)
    return lambda env: spawn(dict(env))


def taskloop(machine: Machine, op: Op) -> Step:
    spawn = _spawner(machine, op)

    def spawn_all(env: Env) -> None:
        for number in range(_TASKS_PER_LOOP):
            spawn({**env, _SHARES: ((number, _TASKS_PER_LOOP),)})

    if op.has("nogroup"):
        return spawn_all
    return lambda env: teams.task_group(machine, lambda: spawn_all(env))


def taskgroup(machine: Machine, op: Op) -> Step:
    _clauses(op)
    return lambda env: teams.task_group(machine, lambda: machine.run(op.regions[0], env))


def taskwait(machine: Machine, op: Op) -> Step:
    if op.operands or op.has("nowait"):
        raise unsupported("clauses of 'omp.taskwait'")
    return lambda env: teams.wait_for_children(machine)


def target(machine: Machine, op: Op) -> Step:
    """With no device, the region runs on the host and works on the mapped variables in place."""
    present, arguments = _clauses(op), openmp.clause_arguments(op)
    if op.has("nowait") or "depend" in present:
        raise unsupported("deferred target regions")
    body = _privatized(machine, op)

    def step(env: Env) -> None:
        for clause in ("host_eval", "map"):
            bound = zip(arguments.get(clause, ()), present.get(clause, ()), strict=True)
            env.update([(argument, env[operand]) for argument, operand in bound])
        thread = machine.thread
        outer, constructs = thread.context, thread.constructs
        thread.context = teams.Context()
        body(env)
        teams.barrier(machine)
        thread.context, thread.constructs = outer, constructs

    return step


def map_info(machine: Machine, op: Op) -> Step:
    if len(op.operands) != 1 or "ByRef" not in op.get("map_capture_type"):
        raise unsupported("maps other than of whole variables by reference")
    return forward(machine, op)


def atomic(perform: Callable[[Machine, Op, Env], Any]) -> Meaning:
    def prepare(machine: Machine, op: Op) -> Step:
        def step(env: Env) -> None:
            with teams.holding(machine, ATOMIC):
                perform(machine, op, env)

        return step

    return prepare


def read(machine: Machine, op: Op, env: Env) -> None:
    type = parse_type(op.get("element_type"))
    machine.store(env[op.operands[1]], type, machine.load(env[op.operands[0]], type, op), op)


def write(machine: Machine, op: Op, env: Env) -> None:
    pointer, value = op.operands
    machine.store(env[pointer], parse_type(value.type), env[value], op)


def update(machine: Machine, op: Op, env: Env) -> None:
    pointer, type = env[op.operands[0]], parse_type(op.regions[0].entry.arguments[0].type)
    old = machine.load(pointer, type, op)
    (value,) = machine.run(op.regions[0], env, [old])
    machine.store(
        pointer, type, unless_rounded(machine, old, old, value) if machine.concurrent else value, op
    )


def if_conforming(prepare: Meaning) -> Meaning:
    """The verifier lets through nestings and counts that OpenMP forbids."""

    def checked(machine: Machine, op: Op) -> Step:
        if is_misnested(op):
            raise unsupported(f"what '{op.name}' means where it stands")
        present = openmp.clauses(op) if op.opdef.has_clauses else {}
        counts = [value for clause in _MUST_BE_POSITIVE for value in present.get(clause, ())]
        run = prepare(machine, op)

        def step(env: Env) -> Any:
            if any(machine.decide_signed(env, count) < 1 for count in counts):
                raise undefined("a count in a clause is not positive")
            return run(env)

        return step if counts else run

    return checked


def barrier(machine: Machine, op: Op) -> Step:
    return lambda env: teams.barrier(machine)


def capture(machine: Machine, op: Op, env: Env) -> None:
    machine.run(op.regions[0], env)
