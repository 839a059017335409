"""Listing the undefined symbols of an object file, including calls that the back end added."""

from __future__ import annotations

import struct

_SECTION = struct.Struct("<4xI16xQQI20x")
"""The layout of an ELF64 section header, from which type, offset, size and link are read."""
_SYMBOL = struct.Struct("<I2xH16x")
"""The layout of an ELF64 symbol, from which name and section are read."""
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
