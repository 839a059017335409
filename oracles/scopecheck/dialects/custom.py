"""The custom ops of all installed plugins, gathered as one dialect."""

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
