"""The interpreter's memory: allocations, memrefs and the address spaces of a GPU."""
