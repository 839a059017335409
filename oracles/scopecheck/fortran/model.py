"""Runs a whole Fortran program in the model of the runtimes, to find races and to name them.

The model runs Flang's LLVM IR, so a race may be the source's or one that Flang made. It is Flang's
only if the source cannot have it: if the memory is Flang's own, or both statements name a variable
that is private there.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from scopecheck.dialects.llvm.importer import import_llvm
from scopecheck.dialects.llvm.skimming import CUT, with_short_loops
from scopecheck.engine.calls import invoker
from scopecheck.engine.machine import Machine
from scopecheck.engine.memory.allocations import NULL
from scopecheck.engine.runs import Ending, Fact
from scopecheck.engine.stops import Stop
from scopecheck.engine.threads import teams
from scopecheck.engine.threads.ordering import Party, Race, Schedule
from scopecheck.engine.threads.runtime import LIBRARY
from scopecheck.fortran import listing, reading
from scopecheck.fortran.listing import Line
from scopecheck.ir import Module, Op
from scopecheck.ir.llvm_ir import LlvmModule
from scopecheck.ir.symbols import AS_WRITTEN, enclosing_function, signature, symbol_name

_FUEL = 2_000_000
_TRIPS = 8
"""The iterations of each counted loop in a skimming run."""
_MOST_THREADS = 8
_ORDERS = 4


@dataclass(frozen=True, slots=True)
class Modelled:
    """What the model knows of a program."""

    gap: str = ""
    """Why no run came to its end, to a race or to a fault, or ""."""
    fault: str = ""
    """The undefined behaviour or the deadlock at which a run ended, or ""."""
    is_skimmed: bool = False
    """Whether only the first iterations of long loops were run."""
    rests_on_locks: bool = False
    """Whether the program is free of races only by the order in which threads took locks."""
    race: str = ""
    is_flangs_race: bool = False
    is_suspect: bool = False
    """Whether a run read an undefined value, or had undefined behaviour."""
    prints: str = ""
    prints_in_any_order: bool = False

    @property
    def is_complete(self) -> bool:
        return not (self.gap or self.is_skimmed or self.rests_on_locks or self.race)


class Model:
    """Flang's LLVM IR of a listing, which has debug information if Flang could give it."""

    def __init__(self, program: Module, llvm: LlvmModule) -> None:
        self._program, self._llvm, self._module = program, llvm, import_llvm(llvm)

    def examine(self) -> Modelled:
        """Run the program in full if it is short enough, and otherwise skim it."""
        skimmed = self._racing(with_short_loops(self._module, _TRIPS))
        if not skimmed.is_skimmed or skimmed.is_flangs_race:
            return skimmed
        whole = self._racing(self._module)
        if not whole.gap:
            return whole
        # Iterations that were left out may be why a later one goes wrong.
        gap = skimmed.gap or (whole.gap if skimmed.fault else "")
        return replace(skimmed, gap=gap, fault="", is_suspect=whole.is_suspect)

    def _racing(self, module: Module) -> Modelled:
        """Run the program, and again in random orders if a lock may be what prevents its race."""
        first = self._run(module, Schedule())
        if not (first.race and re.search("_critical|_lock", self._llvm.text)):
            return first
        for seed in range(1, _ORDERS + 1):
            other = self._run(module, Schedule(seed=seed), orders_by_locks=True)
            if other.race or other.gap:
                return first
        return replace(other, rests_on_locks=True)

    def other_prints(self, threads: int) -> list[str]:
        """Return what the program prints under several schedules that the runtime may choose."""
        schedules = Schedule(threads), Schedule(threads, contrary=True), Schedule(threads, seed=1)
        return [self._run(self._module, schedule).prints for schedule in schedules]

    def _run(
        self, module: Module, schedule: Schedule, *, orders_by_locks: bool = False
    ) -> Modelled:
        machine, main = Machine(module, LIBRARY), module.symbols().get("main")
        if main is None:
            return Modelled("there is no main program")
        machine.reset(_FUEL, schedule._replace(most_threads=_MOST_THREADS))
        machine.is_whole_program, machine.declared, found = True, {}, Modelled()
        machine.orders_by_locks = orders_by_locks
        try:
            invoker(machine, main, main)([1, *[NULL] * (len(signature(main)[0]) - 1)])
            teams.barrier(machine)
        except Race as race:
            found = self._of_race(race)
        except Stop as stop:
            found = self._of_stop(stop)
        except RecursionError:
            found = Modelled("calls nest too deeply for the model")
        machine.prepared.clear()
        lines = (" ".join(str(getattr(v, "sample", v)) for v in call) for call in machine.calls)
        return replace(
            found,
            is_skimmed=any(block.ops[0].has(CUT) for block in machine.entered),
            is_suspect=found.is_suspect or Fact.READS_UNDEFINED in machine.facts,
            prints="\n".join(lines),
            prints_in_any_order=Fact.UNORDERED_OUTPUT in machine.facts,
        )

    def _of_stop(self, stop: Stop) -> Modelled:
        if stop.ending is Ending.ABORTED:
            return Modelled()
        if stop.ending is Ending.UNSUPPORTED:
            return Modelled(stop.detail)
        if stop.ending is Ending.ENDLESS:
            return Modelled("the program is too long for the model")
        line = self._line_of(stop.op)
        place = f", in {line.place}" if line else ""
        return Modelled(fault=f"it {stop.ending.value}: {stop.detail}{place}", is_suspect=True)

    def _metadata(self, number: str, name: str) -> str:
        found = re.search(rf'(?m)^!{number} = .*?\b{name}: "?([^",)]*)', self._llvm.text)
        return found[1] if found else ""

    def _line_of(self, op: Op | None) -> Line | None:
        location = re.search(r"!dbg !(\d+)", op.get(AS_WRITTEN)) if op else None
        number = self._metadata(location[1], "line") if location else ""
        return listing.lines_of(self._program).get(int(number or 0))

    def _name_of(self, origin: Op | str) -> str:
        """Return the source's name for a global or an alloca, or "" if it has none."""
        if isinstance(origin, str):
            return "".join(re.findall(r"^@_Q\w*E([a-z]\w*)$", origin))
        function = enclosing_function(origin)
        if function is None or not origin.opdef.is_alloca:
            return ""
        declared = re.escape(f"#dbg_declare(ptr {origin.get(AS_WRITTEN).partition(' = ')[0]}, !")
        texts = (one.text for one in self._llvm.functions[symbol_name(function)].instructions())
        found = next(filter(None, (re.match(rf"{declared}(\d+)", text) for text in texts)), None)
        return self._metadata(found[1], "name") if found else ""

    def _of_race(self, race: Race) -> Modelled:
        origin, lines = race.memory.origin, [self._line_of(party.op) for party in race.parties]
        name = self._name_of(origin)
        in_statements = [
            line for line in lines if line and not listing.is_directive(line.statement)
        ]
        is_on_stack = isinstance(origin, Op) and origin.opdef.is_alloca
        is_flangs_own = is_on_stack and not (name or in_statements) and "!dbg" in self._llvm.text
        pairs = list(zip(race.parties, lines, strict=True))
        written = (line.statement for party, line in pairs if line and party.verb == "writes")
        # A reduction's copy has no name. Other unnamed memory may be any array of the statement.
        is_private = bool(name or is_on_stack) and not reading.has_targets(self._program)
        name = name or "".join(next(map(reading.assigned_in, written), ""))
        is_private &= sum(reading.is_private_at(one.statement, name) for one in in_statements) == 2
        what = "memory of Flang's own" if is_flangs_own else name or "a variable"
        what += ", which should be private," * is_private
        story = f"{_access(*pairs[0], what)} and {_access(*pairs[1], 'it')}"
        return Modelled(race=story, is_flangs_race=is_flangs_own or is_private)


def _access(party: Party, line: Line | None, what: str) -> str:
    return f"{party.thread.name} {party.verb} {what}" + (f" in {line.place}" if line else "")
