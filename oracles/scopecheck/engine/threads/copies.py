"""Each thread's own copy of a threadprivate variable."""

from __future__ import annotations

from typing import Any

from scopecheck.engine.machine import Machine
from scopecheck.engine.memory.allocations import UNWRITTEN_LLVM, Pointer, resolve
from scopecheck.engine.stops import unsupported
from scopecheck.engine.threads.teams import context_of


def of_this_thread(machine: Machine, variable: Any) -> Pointer:
    """Return a pointer to the current thread's copy of a threadprivate variable.

    The initial thread uses the variable itself. Every other thread's copy starts undefined.
    """
    (original, offset), context = resolve(variable, 0), context_of(machine)
    if context.in_task:
        raise unsupported("which copy of a threadprivate variable a task gets")
    key = ("threadprivate", context.identity, original)
    if context.identity and key not in machine.runtime:
        machine.runtime[key] = machine.allocation(
            original.size, original.origin, UNWRITTEN_LLVM, original.alignment
        )
    return Pointer(machine.runtime.get(key, original), offset)
