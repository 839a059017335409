"""The data-sharing clauses of one OpenMP construct in a Fortran program."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from scopecheck.dialects.arith import ARITH_TO_LLVM
from scopecheck.dialects.llvm.types import POINTER
from scopecheck.dialects.omp import clauses as openmp
from scopecheck.ir import Op, Region, Value
from scopefuzz.generate.core.builder import Builder
from scopefuzz.generate.fortran import recipes, spellings
from scopefuzz.generate.fortran.statements import (
    COUNTING,
    IDEMPOTENT,
    INTEGER,
    LOGICAL,
    OF_LOGICALS,
    Sum,
    Variable,
    View,
)

_DEFAULTS = ("none", "shared", "private", "firstprivate")


@dataclass(frozen=True)
class _Private:
    variable: Variable
    first: bool
    last: bool
    is_scratch: bool = False


@dataclass
class Sharing:
    name: str
    operands: dict[str, list[Value]] = field(default_factory=dict)
    properties: dict[str, str] = field(default_factory=dict)
    attributes: dict[str, str] = field(default_factory=dict)
    privates: list[_Private] = field(default_factory=list)
    reductions: list[Sum] = field(default_factory=list)
    taken: list[Variable] = field(default_factory=list)

    def take(self, g: Builder, options: Sequence[Variable]) -> Variable | None:
        """Draw a variable for a clause and reserve it, or return None if no option is free.

        A variable may stand in only one clause, and a threadprivate variable in none.
        """
        free = [v for v in options if v not in self.taken and isinstance(v.pointer, Value)]
        if free:
            self.taken.append(g.choices.pick(free))
        return self.taken[-1] if free else None

    def draw(
        self,
        g: Builder,
        view: View,
        *,
        copied: Sequence[Variable] = (),
        reduced: Sequence[Variable] = (),
        kept: Sequence[Variable] = (),
    ) -> None:
        """Draw the construct's private and reduction clauses.

        `copied`, `reduced` and `kept` are the candidates for firstprivate, reduction and
        lastprivate.
        """
        for _ in range(2):
            if g.may("fortran-lastprivate", 0.45) and (variable := self.take(g, kept)):
                first = variable in copied and self.name != "omp.taskloop" and g.choices.chance(0.3)
                self.privates.append(_Private(variable, first, last=True))
            if g.may("fortran-reduction", 0.45) and (variable := self.take(g, reduced)):
                kinds = (OF_LOGICALS,) if variable.type == LOGICAL else (IDEMPOTENT, COUNTING)
                operation = g.choices.pick(g.choices.pick(kinds))
                self.reductions.append(Sum(variable, operation, view.variance))
            if g.may("fortran-private", 0.6):
                first = g.choices.chance(0.55)
                if variable := self.take(g, copied if first else view.readable + view.writable):
                    self.privates.append(_Private(variable, first, last=False))

    def may_have_scratch(self, g: Builder, view: View) -> None:
        integers = [v for v in view.readable if v.type == INTEGER and not v.is_allocatable]
        if g.may("fortran-indices", 0.7) and (variable := self.take(g, integers)):
            self.privates.append(_Private(variable, first=False, last=False, is_scratch=True))

    def may_have_default(self, g: Builder) -> None:
        if g.may("fortran-default", 0.5):
            self.attributes[recipes.DEFAULT] = f'"{g.choices.pick(_DEFAULTS)}"'

    @property
    def writes_back(self) -> bool:
        return bool(self.reductions) or any(private.last for private in self.privates)

    @property
    def argument_types(self) -> list[str]:
        return [POINTER] * (len(self.privates) + len(self.reductions))

    def enter(self, view: View, arguments: Sequence[Value], *, reused: bool) -> list[Variable]:
        """Bring the construct's private copies into scope, and return the lastprivate ones.

        The last iteration or section must assign those. `reused` says that one copy serves several
        iterations, in no fixed order.
        """
        for variable in self.taken:
            view.hide(variable)
        pointers, last = iter(arguments), []
        for private in self.privates:
            copy = replace(private.variable, pointer=next(pointers))
            if private.is_scratch:
                view.scratch.append(copy)
                continue
            if private.first:
                view.readable.append(copy)
            if not (private.first and reused):
                view.writable.append(copy)
                last += [copy] * private.last
        for total in self.reductions:
            copy = replace(total.variable, pointer=next(pointers))
            # What each thread of a team reduces into a shared variable counts once.
            is_shared_out = self.name in ("omp.wsloop", "omp.sections")
            view.sums.append(Sum(copy, total.operation, total.variance - is_shared_out))
        return last

    def emit(self, g: Builder, region: Region) -> Op:
        privatizers = [
            recipes.privatizer(
                f"p{len(g.symbols) + n}", p.variable.type, first=p.first, last=p.last
            )
            for n, p in enumerate(self.privates)
        ]
        self._list(g, "private", privatizers, [private.variable for private in self.privates])
        reductions = [
            recipes.reduction(
                f"r{len(g.symbols) + n}", s.variable.type, f"llvm.{ARITH_TO_LLVM[s.operation]}"
            )
            for n, s in enumerate(self.reductions)
        ]
        for recipe in reductions:
            spellings.of_reduction(g, recipe)
        self._list(g, "reduction", reductions, [total.variable for total in self.reductions])
        op = g.emit(self.name, properties=self.properties, regions=[region])
        openmp.set_clauses(op, self.operands, openmp.LAYOUTS[self.name])
        op.attributes = self.attributes
        return op

    def _list(self, g: Builder, clause: str, declared: list[Op], listed: list[Variable]) -> None:
        if names := [op.get("sym_name").strip('"') for op in declared]:
            g.symbols.update(zip(names, declared, strict=True))
            self.properties[f"{clause}_syms"] = f"[{', '.join('@' + name for name in names)}]"
            self.operands[clause] = [v.pointer for v in listed if isinstance(v.pointer, Value)]
