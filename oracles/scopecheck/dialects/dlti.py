"""The dlti dialect, whose attributes give a module's data layout."""

from __future__ import annotations

import re

from scopecheck.ir import Op
from scopecheck.ir.layout import DEFAULT_ALIGNMENT, HOST_ALIGNMENT, DataLayout
from scopecheck.ir.opdef import Dialect

SPECIFICATION = "dlti.dl_spec"
_OLD_ENTRY = re.compile(r'#dlti\.dl_entry<("[\w.]+"), ([^<>]+)>')


def read_layout(module: Op) -> DataLayout:
    text = module.get(SPECIFICATION)
    space = re.search(r'alloca_memory_space"(?:,| =) (\d+)', text)
    alignment = HOST_ALIGNMENT if "i64 = dense<64>" in text else DEFAULT_ALIGNMENT
    return DataLayout(alignment, int(space[1]) if space else 0)


DIALECT = Dialect("dlti", plain_attribute=lambda text: _OLD_ENTRY.sub(r"\1 = \2", text))
