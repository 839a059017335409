"""OpenMP's loops: the division of iterations, linear variables, ordered regions and scans."""

from __future__ import annotations

import math
import random
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from scopecheck.dialects.omp import clauses as openmp
from scopecheck.dialects.omp.privatization import AFTER_LAST, accumulate, bindings, neutral
from scopecheck.dialects.omp.running import (
    Clauses,
    is_enabled,
    known_clauses,
    privatized,
    then_barrier,
)
from scopecheck.engine.loops import iteration_space
from scopecheck.engine.machine import Env, Machine, Step
from scopecheck.engine.reading import integer_in
from scopecheck.engine.runs import Fact
from scopecheck.engine.stops import undefined, unsupported
from scopecheck.engine.threads import teams
from scopecheck.engine.threads.lanes import Lanes
from scopecheck.engine.threads.teams import Turns
from scopecheck.engine.values.bits import undef
from scopecheck.engine.values.elementwise import lift
from scopecheck.ir import Op, Value
from scopecheck.ir.opdef import Group
from scopecheck.ir.operands import operand_groups
from scopecheck.ir.types import Sort, Type, parse_type
from scopecheck.symptoms import Key

T = TypeVar("T")
# The environment keys under which loop wrappers pass their state to the loop nest inside.
DIVISIONS = "divisions"
_LINEAR = "linear"
_TURNS = "turns"
_LANES = "lanes"


@dataclass(frozen=True, slots=True)
class Division:
    """The rule that gives member `number` of `count` threads or tasks its share of a loop."""

    number: int
    count: int
    chunk: int = 0
    """The chunk size of a static schedule, which fixes each thread's iterations. Zero if none."""
    is_free: bool = False
    """Whether the schedule lets any iteration go to any thread, as a dynamic one does."""

    def of(self, machine: Machine, space: list[T]) -> list[T]:
        number, count, schedule = self.number, self.count, machine.schedule
        if self.chunk:
            return [one for at, one in enumerate(space) if at // self.chunk % count == number]
        number = count - 1 - number if schedule.contrary else number
        if schedule.seed and self.is_free:
            rng = random.Random(schedule.seed)
            return [one for one in space if rng.randrange(count) == number]
        block = -(-len(space) // count)
        return space[number * block :][:block] if schedule.seed else space[number::count]


def _run_loop(machine: Machine, op: Op, env: Env, bounds: Sequence[Sequence[Value]]) -> None:
    """Run the current thread's share of the iterations of a loop nest."""
    inclusive = openmp.attribute(op, "loop_inclusive") is not None
    ranges = []
    for triple in zip(*bounds, strict=True):
        lower, upper, step = (machine.decide_signed(env, bound) for bound in triple)
        if step == 0:
            raise undefined(Key.STEP_OF_ZERO)
        ranges.append(range(lower, upper + inclusive * (1 if step > 0 else -1), step))
    space = list(enumerate(iteration_space(machine, ranges)))
    last, divisions = len(space) - 1, env.pop(DIVISIONS, ())
    for division in divisions:
        space = division.of(machine, space)
    if not bounds[0]:
        raise unsupported("loop nests with no dimension")
    span = 1 << parse_type(bounds[0][0].type).width
    linear, turns, after_last = env.pop(_LINEAR, ()), env.pop(_TURNS, None), env.pop(AFTER_LAST, ())
    scans = [_Scan(machine, one) for one in op.regions[0].entry.ops if one.name == "omp.scan"]
    if scans and not turns:
        raise unsupported("a scan outside of a loop with an inscan reduction")
    thread, lanes = machine.thread, env.pop(_LANES, None)
    for ordinal, point in space:
        for begin, _ in linear:
            begin(ordinal)
        if turns:
            teams.context_of(machine).own[_TURNS] = (turns, ordinal)
        for scan in scans:
            turns.wait(machine, ordinal)
            scan.begin(env)
        if lanes:
            lanes.iteration = ordinal
        with thread.unordered(lanes):
            machine.run(op.regions[0], env, [index % span for index in point])
        for scan in scans:
            scan.end(env)
        if turns:
            turns.end(machine, ordinal)
        for _, finish in linear if ordinal == last else ():
            finish(ordinal)
    has_last = space[-1][0] == last if space else last < 0 and not any(d.number for d in divisions)
    for copy_back in after_last if has_last else ():
        copy_back(bool(space))


def loop_nest(machine: Machine, op: Op) -> Step:
    bounds = openmp.loop_bounds(op)
    return lambda env: _run_loop(machine, op, env, bounds)


def _linear_variable(
    machine: Machine, op: Op, env: Env, variable: Value, step: Value, type: Type
) -> tuple[Callable[[int], None], Callable[[int], None]]:
    """Privatize a linear variable. Return hooks for each iteration's start and the loop's end."""
    shared = env[variable]
    start, stride = machine.load(shared, type, op), machine.decide_signed(env, step)
    private = env[variable] = machine.push(machine.layout(type).stride, op, machine.garbage)

    def value_at(ordinal: int) -> Any:
        return lift(lambda first: (first + ordinal * stride) % (1 << type.width), start)

    def finish(ordinal: int) -> None:
        """Copy the last value back. It is undefined unless the body has advanced it by the step."""
        last = machine.load(private, type, op)
        machine.store(shared, type, last if last == value_at(ordinal + 1) else undef(type), op)

    return lambda ordinal: machine.store(private, type, value_at(ordinal), op), finish


def _linear_clause(op: Op, present: Clauses) -> list[tuple[Value, Value, Type]]:
    """Return each linear variable with its step and its type. Before 22 that is the step's type."""
    variables, steps = present.get("linear", []), present.get("linear_step", [])
    stated = re.findall(r"[^][, ]+", op.get("linear_var_types")) or [step.type for step in steps]
    types = list(map(parse_type, stated))
    if not len(variables) == len(steps) == len(types):
        raise unsupported("a linear clause without a step and a type for each variable")
    if re.search("ref|uval", op.get("linear_modifiers")):
        raise unsupported("a linear clause for references")
    if any(type.sort is not Sort.INTEGER for type in types):
        raise unsupported("linear variables that are not integers")
    return list(zip(variables, steps, types, strict=True))


def loop_wrapper(machine: Machine, op: Op) -> Step:
    present, group = known_clauses(op), op.opdef.divides_among
    linear = _linear_clause(op, present)
    kind = openmp.attribute(op, "schedule_kind") or ""
    is_static = "static" in kind or group is Group.LEAGUE
    is_composite = op.parent_op is not None and op.parent_op.opdef.is_loop_wrapper
    takes_turns = openmp.attribute(op, "ordered") is not None or op.has("reduction_mod")

    def work(outer: Env) -> None:
        env, context = dict(outer), teams.context_of(machine)
        outer.pop(AFTER_LAST, None)
        shares = {Group.TEAM: context.member, Group.LEAGUE: context.league, None: (0, 1)}
        number, count = shares[group]
        # Only static schedules promise the same thread the same iterations again.
        if group is Group.TEAM and not is_static:
            number = (number + teams.next_construct(machine)) % count
        if group is Group.TEAM and is_composite and context.thread_limit == 1:
            machine.facts.add(Fact.LOOP_OF_LONE_THREADS)
        chunk = sum(machine.decide(env[size]) for size in present.get("chunk", ()) if is_static)
        division = Division(number, count, chunk, is_free=bool(kind) and not is_static)
        env[DIVISIONS] = (*env.get(DIVISIONS, ()), division)
        if op.name == "omp.simd" and is_enabled(machine, present, env):
            env[_LANES] = Lanes(machine, op, integer_in(op, "safelen", 0) or math.inf)
        if takes_turns:
            env[_TURNS] = teams.shared(machine, _TURNS, Turns()) if group else Turns()
        if linear:
            env[_LINEAR] = [_linear_variable(machine, op, env, *item) for item in linear]
            if group is Group.TEAM:
                teams.barrier(machine)
        if "lower" in present:
            _run_loop(machine, op, env, [present[name] for name in ("lower", "upper", "step")])
        else:
            machine.run(op.regions[0], env)

    step = privatized(machine, op, work)
    return then_barrier(machine, op, step) if group is Group.TEAM else step


def reduction(machine: Machine, op: Op) -> Step:
    part, shared = op.operands
    loops = (o for o in op.ancestors() if shared in openmp.clauses(o).get("reduction", ()))
    if (loop := next(loops, None)) is None:
        raise unsupported("'omp.reduction' outside of a loop that reduces its variable")
    name = openmp.recipe_names(loop, "reduction")[openmp.clauses(loop)["reduction"].index(shared)]
    return lambda env: accumulate(machine, machine.symbol(name), env[shared], env[part], op)


def _lane_by_lane(machine: Machine, op: Op, env: Env) -> None:
    with machine.thread.unordered():
        machine.run(op.regions[0], env)


def ordered_region(machine: Machine, op: Op) -> Step:
    if op.is_set("par_level_simd") or op.is_set("simd"):
        return partial(_lane_by_lane, machine, op)

    def step(env: Env) -> None:
        if _TURNS not in teams.context_of(machine).own:
            raise undefined(Key.LOOP_NOT_ORDERED)
        turns, ordinal = teams.context_of(machine).own[_TURNS]
        turns.enter(machine, ordinal)
        machine.run(op.regions[0], env)
        turns.leave(machine)

    return step


class _Scan:
    """The state of an `omp.scan`. Iterations run in order, each adding to and reading the total."""

    def __init__(self, machine: Machine, op: Op) -> None:
        if (loop := next((o for o in op.ancestors() if o.has("reduction_mod")), None)) is None:
            raise unsupported("a scan outside of a loop with an inscan reduction")
        self._machine, self._op, self._is_inclusive = machine, op, bool(operand_groups(op)[0])
        self._reductions = bindings(machine, loop, "reduction")
        holder = op.parent_op
        if any(openmp.by_reference(loop)) or not (holder and op.parent is holder.regions[0].entry):
            raise unsupported("this form of a scan")

    def _clear(self, env: Env) -> None:
        for recipe, shared, own in self._reductions:
            start = neutral(self._machine, recipe, env[shared], self._op)
            self._machine.store(env[own], parse_type(recipe.get("type")), start, self._op)

    def _sum_up(self, env: Env, *, adds: bool) -> None:
        machine, op = self._machine, self._op
        for recipe, shared, own in self._reductions:
            type, total = parse_type(recipe.get("type")), env[shared]
            part = machine.load(env[own], type, op) if adds else neutral(machine, recipe, total, op)
            machine.store(env[own], type, accumulate(machine, recipe, total, part, op), op)

    def begin(self, env: Env) -> None:
        if not self._is_inclusive:
            self._sum_up(env, adds=False)

    def middle(self, env: Env) -> None:
        self._sum_up(env, adds=True) if self._is_inclusive else self._clear(env)

    def end(self, env: Env) -> None:
        if not self._is_inclusive:
            self._sum_up(env, adds=True)
        self._clear(env)


def scan(machine: Machine, op: Op) -> Step:
    return _Scan(machine, op).middle
