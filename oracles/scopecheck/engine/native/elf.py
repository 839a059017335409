"""The symbols that an object file needs, which include calls that only the back end made."""

from __future__ import annotations

import struct

_SECTION = struct.Struct("<4xI16xQQI20x")
"""Type, offset, size and link of an ELF64 section header."""
_SYMBOL = struct.Struct("<I2xH16x")
"""Name and section of an ELF64 symbol."""
_SYMBOL_TABLE = 2


def undefined_symbols(code: bytes) -> set[str]:
    start, count = struct.unpack_from("<40xQ12xH", code)
    sections = list(_SECTION.iter_unpack(code[start : start + count * _SECTION.size]))
    names = set()
    for type, offset, size, link in sections:
        for name, section in (
            _SYMBOL.iter_unpack(code[offset : offset + size]) if type == _SYMBOL_TABLE else ()
        ):
            if name and not section:
                at = sections[link][1] + name
                names.add(code[at : code.index(b"\0", at)].decode())
    return names
