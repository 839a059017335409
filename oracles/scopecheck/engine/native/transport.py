"""How memory travels to the child process and back. Large arguments repeat, and so shrink well."""

from __future__ import annotations

import zlib
from binascii import a2b_base64, b2a_base64


def packed(data: bytes) -> str:
    return b2a_base64(zlib.compress(data, 1), newline=False).decode()


def unpacked(text: str) -> bytes:
    return zlib.decompress(a2b_base64(text))
