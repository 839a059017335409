"""A slim model of MLIR, with a reader and a printer for the generic form."""

from scopecheck.ir.model import Attributes, Block, Module, Op, Region, Value
from scopecheck.ir.printer import print_module
from scopecheck.ir.reading.reader import read_module
from scopecheck.ir.syntax import ParseError

__all__ = [
    "Attributes",
    "Block",
    "Module",
    "Op",
    "ParseError",
    "Region",
    "Value",
    "print_module",
    "read_module",
]
