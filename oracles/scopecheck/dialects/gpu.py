"""The gpu dialect. Only its module is known, for the functions and the data layout within."""

from scopecheck.dialects import dlti
from scopecheck.ir.opdef import Dialect, OpDef

DIALECT = Dialect(
    "gpu",
    [OpDef("gpu.module", is_symbol_table=True, is_isolated=True, data_layout=dlti.read_layout)],
)
