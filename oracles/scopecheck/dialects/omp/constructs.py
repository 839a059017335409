"""The meanings of parallel, teams, sections, single, masked, critical, barrier and cancel."""

from __future__ import annotations

from scopecheck.dialects.omp import clauses as openmp
from scopecheck.dialects.omp.privatization import AFTER_LAST
from scopecheck.dialects.omp.running import (
    Cancelled,
    is_enabled,
    known_clauses,
    privatized,
    then_barrier,
    wait_for_team,
)
from scopecheck.engine import calls
from scopecheck.engine.closures import computes
from scopecheck.engine.machine import Env, Machine, Meaning, Step
from scopecheck.engine.memory.allocations import Pointer
from scopecheck.engine.stops import unsupported
from scopecheck.engine.threads import copies, teams
from scopecheck.ir import Op, Region, attributes
from scopecheck.ir.opdef import Group

COPYIN = "fortran.copyin"
"""The attribute of a parallel region that lists the globals of Fortran's `copyin` clause."""


def team(size_clause: str) -> Meaning:
    def prepare(machine: Machine, op: Op) -> Step:
        present, body = known_clauses(op), privatized(machine, op)
        is_league = op.opdef.starts is Group.LEAGUE
        copied = [machine.symbol(name) for name in attributes.symbols(op.get(COPYIN))]

        def step(env: Env) -> None:
            variables = [v.opdef.global_memory(machine, v) for v in copied if v.opdef.global_memory]
            sources = [copies.of_this_thread(machine, variable) for variable in variables]

            def member() -> None:
                for variable, source in zip(variables, sources, strict=True):
                    _copy_in(machine, op, copies.of_this_thread(machine, variable), source)
                body(dict(env))

            asked, limit = (
                next((machine.decide_signed(env, n) for n in present.get(clause, ())), None)
                for clause in (size_clause, "thread_limit")
            )
            size = teams.size_of(machine, asked, league=is_league)
            size = size if is_enabled(machine, present, env) else 1
            teams.run_team(machine, size, member, league=is_league, thread_limit=limit)

        return step

    return prepare


def _copy_in(machine: Machine, op: Op, own: Pointer, source: Pointer) -> None:
    if own.allocation and own != source:
        size = own.allocation.size
        own.allocation.copy_from(*machine.access(source, size, False, op), 0, size)
    teams.barrier(machine)


def threadprivate(machine: Machine, op: Op) -> Step:
    return computes(op, lambda variable: copies.of_this_thread(machine, variable))


def sections(machine: Machine, op: Op) -> Step:
    known_clauses(op)
    entry = op.regions[0].entry
    bodies = [section.regions[0] for section in entry.ops if section.regions]

    def work(env: Env) -> None:
        after_last = env.pop(AFTER_LAST, ())
        for body in bodies:
            if teams.is_chosen(machine):
                with machine.thread.unordered():
                    machine.run(body, env, [env[argument] for argument in entry.arguments])
                for copy_back in after_last if body is bodies[-1] else ():
                    copy_back(True)

    return then_barrier(machine, op, privatized(machine, op, work))


def single(machine: Machine, op: Op) -> Step:
    variables, body = known_clauses(op).get("copyprivate", ()), privatized(machine, op)
    functions = (machine.symbol(name) for name in openmp.recipe_names(op, "copyprivate"))
    if len(openmp.recipe_names(op, "copyprivate")) != len(variables):
        raise unsupported("a copyprivate clause without its functions")
    copiers = [calls.callee(machine, function, op) for function in functions]

    def work(env: Env) -> None:
        if is_chosen := teams.is_chosen(machine):
            with machine.thread.unordered():
                body(env)
        if not variables:
            return
        sources = teams.shared(machine, "copyprivate", [])
        sources += [env[variable] for variable in variables if is_chosen]
        teams.barrier(machine)
        for copy, variable, source in zip(copiers, variables, sources, strict=True):
            if not is_chosen:
                copy([env[variable], source])

    return then_barrier(machine, op, work)


def _body(op: Op) -> Region:
    """Return the region of a construct that gives its block no arguments."""
    if any(block.arguments for block in op.regions[0].blocks[:1]):
        raise unsupported(f"block arguments of '{op.name}'")
    return op.regions[0]


def masked(machine: Machine, op: Op) -> Step:
    def step(env: Env) -> None:
        chosen = machine.decide(env[op.operands[0]]) if op.operands else 0
        if teams.context_of(machine).member[0] == chosen:
            machine.run(_body(op), env)

    return step


def critical(machine: Machine, op: Op) -> Step:
    def step(env: Env) -> None:
        # A critical section excludes only the threads of its own team in a league.
        name = f"critical {op.get('name')} {teams.context_of(machine).league}"
        teams.lock(machine, name)
        machine.run(_body(op), env)
        teams.unlock(machine, name)

    return step


def barrier(machine: Machine, op: Op) -> Step:
    return lambda env: wait_for_team(machine)


def cancel(machine: Machine, op: Op) -> Step:
    """Return the closure that runs `omp.cancel`.

    Cancelling a task group ends only the cancelling task.
    """
    kind, check = openmp.cancelled_kind(op), cancellation_point(machine, op)

    def step(env: Env) -> None:
        if machine.schedule.contrary and all(machine.decide(env[c]) for c in op.operands):
            teams.context_of(machine).team.cancelled |= {kind} - {"taskgroup"}
            raise Cancelled(kind)
        check(env)

    return step


def cancellation_point(machine: Machine, op: Op) -> Step:
    kind = openmp.cancelled_kind(op)

    def step(env: Env) -> None:
        if kind in teams.context_of(machine).team.cancelled:
            raise Cancelled(kind)

    return step
