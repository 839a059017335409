"""The ops of all plugins."""

from functools import partial

from scopecheck.engine.custom import custom_ops, run_custom
from scopecheck.ir.opdef import Dialect, OpDef

DIALECT = Dialect(
    "custom",
    [
        OpDef(op.name, partial(run_custom, op), is_pure=True, is_elementwise=True)
        for op in custom_ops()
    ],
)
