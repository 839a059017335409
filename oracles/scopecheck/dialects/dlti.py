"""The dlti dialect, whose attributes give a module's data layout."""

from __future__ import annotations

import re
from functools import lru_cache

from scopecheck.ir import Op
from scopecheck.ir.layout import DataLayout
from scopecheck.ir.opdef import Dialect
from scopecheck.ir.types import INDEX_WIDTH

SPECIFICATION = "dlti.dl_spec"
LLVM_LAYOUT = "llvm.data_layout"
"""The module attribute with LLVM's layout string. Translation prefers it; passes ignore it."""
_OLD_ENTRY = re.compile(r'#dlti\.dl_entry<("[\w.]+"|[^,]+), ((?:[^<>]|<[^<>]*>)+)>')
_ENTRY = re.compile(r'[< ]"?(!?[\w.]+(?:<\d+>)?)"? = (?:dense<\[?)?"?(\w+)')


def _plain(text: str) -> str:
    return _OLD_ENTRY.sub(r"\1 = \2", text)


def read_layout(module: Op) -> DataLayout:
    """Return the data layout of a module op, including what it inherits from enclosing modules."""
    scopes = [module, *module.ancestors()][::-1]
    return _parse(" ".join(op.get(SPECIFICATION) for op in scopes), scopes[0].get(LLVM_LAYOUT))


@lru_cache(maxsize=64)
def _parse(specification: str, llvm: str) -> DataLayout:
    """Return the data layout that a dlti specification and an LLVM layout string describe.

    Only the first number of each type's entry is read: its alignment, or a pointer's size.
    """
    entries = dict(_ENTRY.findall(_plain(specification)))

    def numbers(key: str) -> dict[int, int]:
        matches = ((re.fullmatch(key, name), value) for name, value in entries.items())
        return {int(m[1] or 0): int(value) for m, value in matches if m and value.isdecimal()}

    is_big_endian = entries.get("dlti.endianness") == "big"
    return DataLayout(
        {width: max(bits // 8, 1) for width, bits in numbers(r"i(\d+)").items()},
        {width: max(bits // 8, 1) for width, bits in numbers(r"f(\d+)").items()},
        numbers(r"!llvm\.ptr(?:<(\d+)>)?"),
        numbers("index()").get(0, INDEX_WIDTH),
        is_big_endian,
        numbers(r"dlti\.alloca_memory_space()").get(0, 0),
        is_ambiguous=bool(llvm) and ("E" in llvm.strip('"').split("-")) != is_big_endian,
    )


def is_for_other_pointers(module: Op) -> bool:
    """Whether the module's LLVM layout string gives default pointers another width than 64 bits."""
    size = re.search(r'["-]p0?:(\d+)', module.get(LLVM_LAYOUT))
    return size is not None and size[1] != "64"


DIALECT = Dialect("dlti", plain_attribute=_plain)
