"""The address spaces of a GPU, and which threads may access each.

A thread's `hardware` is the tuple of its kernel launch, its team and its number, or empty on the
host. An allocation's `owner` is the prefix of that tuple that a thread must share to access it: all
of it for private memory, the launch and the team for shared memory, and none for global memory.
"""

from __future__ import annotations

from scopecheck.engine.memory.allocations import Allocation
from scopecheck.engine.stops import undefined
from scopecheck.symptoms import Key

SHARED = 3
PRIVATE = 5
"""The address space of thread-private memory. AMDGPU and NVPTX agree on it and on `SHARED`."""
_NAMES = {SHARED: "shared", PRIVATE: "private"}
Hardware = tuple[int, ...]


def owner_of(hardware: Hardware, space: int) -> Hardware:
    return hardware if space == PRIVATE else hardware[:2] if space == SHARED else ()


def require_reach(allocation: Allocation, hardware: Hardware) -> None:
    if hardware[: len(allocation.owner)] != allocation.owner:
        is_private = allocation.space == PRIVATE
        raise undefined(Key.FOREIGN_PRIVATE_MEMORY if is_private else Key.FOREIGN_SHARED_MEMORY)


def require(allocation: Allocation, space: int) -> None:
    """Stop the run if an access through a pointer of address space `space` hits another space."""
    has, wanted = (_NAMES.get(number, "global") for number in (allocation.space, space))
    if has != wanted:
        raise undefined(Key.WRONG_MEMORY_SPACE, has, wanted)
