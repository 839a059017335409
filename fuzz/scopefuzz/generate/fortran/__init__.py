"""Programs that `targets.fortran` can write as Fortran, with every data-sharing clause.

They have integer variables and arrays whose values stay small, so nothing overflows. As in the
`openmp` profile, all threads of a team compute the same values.
"""

from __future__ import annotations

from scopecheck.ir import Block, Module, Region
from scopefuzz.generate.core import symbols
from scopefuzz.generate.core.builder import Builder, Function, Place
from scopefuzz.generate.fortran import constructs, statements
from scopefuzz.generate.fortran.statements import INTEGER, View


def program(g: Builder, size: int) -> Module:
    g.block, g.budget, g.llvm_share = Block([INTEGER] * 2), size * 2, 1.0
    g.function, g.place, body = Function("main", True, [], []), Place(), Region([g.block])
    view = View([statements.small(g, argument) for argument in g.block.arguments])
    for _ in range(g.choices.between(2, 5)):
        statements.declare(g, view)
    constructs.parallel(g, view)
    while g.budget > 0 and g.choices.optional(lambda: constructs.fill(g, view, 1, 1)):
        pass
    for variable in view.readable:
        statements.show(g, variable)
    g.emit("llvm.return")
    g.symbols["main"] = symbols.function_op("main", True, [INTEGER] * 2, (), body)
    return Module.of(g.symbols.values())
