"""The clauses of an OpenMP construct, written in Fortran."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from scopecheck.dialects.omp import clauses as openmp
from scopecheck.dialects.omp.conformance import confuses_variables
from scopecheck.dialects.omp.constructs import COPYIN
from scopecheck.dialects.omp.privatization import LASTPRIVATE
from scopecheck.ir import Module, Op, attributes
from scopecheck.ir.editing import clone_op
from scopecheck.ir.equivalence import equivalent
from scopecheck.ir.symbols import symbol_name
from scopecheck.ir.syntax import bracketed
from scopefuzz.generate.fortran import recipes
from scopefuzz.generate.fortran.spellings import TYPES, Spelling
from scopefuzz.targets.fortran.declarations import common_block, derived_type
from scopefuzz.targets.fortran.expressions import Expressions, bare, combination, literal
from scopefuzz.targets.fortran.variables import Frame, Inexpressible, Name, kind_of

_WITH_A_VALUE = (
    "if",
    "final",
    "num_threads",
    "num_teams",
    "thread_limit",
    "grainsize",
    "num_tasks",
)
_OF_VARIABLES = ("private", "reduction", "linear", "linear_step", "depend", "copyprivate", "chunk")
_LOGICAL = {"iand": ".and.", "ior": ".or.", "ieor": ".neqv."}
_FLAGS = ("nogroup", "untied", "mergeable")


def _bodies(op: Op) -> Module:
    """Return a module that holds copies of the op's non-empty regions, for `equivalent`."""
    regions = [region for region in clone_op(op).regions if region.blocks]
    return Module.of([Op("regions", regions=regions)])


def _require_plain(recipe: Op, *options: Op) -> int:
    """Return which of the given standard forms a privatizer or reduction declaration equals.

    Raises Inexpressible if it equals none, since Fortran can then not write it.
    """
    for position, option in enumerate(options):
        if equivalent(_bodies(recipe), _bodies(option)):
            return position
    raise Inexpressible(f"the code of @{symbol_name(recipe)}")


class Clauses:
    """The clauses of one Fortran directive, gathered from the OpenMP ops that it stands for."""

    def __init__(self, ops: Sequence[Op], values: Expressions, symbols: dict[str, Op]) -> None:
        self._ops, self._values, self._symbols = ops, values, symbols
        self._lists: defaultdict[str, list[Name]] = defaultdict(list)
        self._others: list[str] = []
        self.closing: list[str] = []
        """The clauses that go on the `end` directive, such as `nowait`."""
        for op in ops:
            self._read(op)

    def _read(self, op: Op) -> None:
        present, values = openmp.clauses(op), self._values
        if confuses_variables(op) or present.keys() - {*_WITH_A_VALUE, *_OF_VARIABLES}:
            raise Inexpressible(f"a clause of '{op.name}'")
        if op.has("reduction_mod") or any(openmp.by_reference(op)):
            raise Inexpressible("this reduction")
        for clause in ("private", "reduction"):
            for recipe, operand, argument in openmp.bindings(op, clause, self._symbols):
                name = values.bound[argument] = values.variable(operand, recipe.get("type"))
                for word in self._words(recipe, name):
                    self._lists[word].append(name)
        self._others += [
            f"{c}({bare(values.of(v))})" for c in _WITH_A_VALUE for v in present.get(c, ())
        ]
        self._others += [flag for flag in _FLAGS if op.has(flag)]
        self._others += ["ordered"] * (openmp.attribute(op, "ordered") is not None)
        if kind := openmp.attribute(op, "schedule_kind"):
            chunk = (bare(values.of(size)) for size in present.get("chunk", ()))
            self._others.append(f"schedule({', '.join([kind.split()[-1][:-1], *chunk])})")
        for pointer, step in zip(
            present.get("linear", ()), present.get("linear_step", ()), strict=True
        ):
            name = values.variable(pointer, step.type)
            name.forbid(Spelling.POINTER, Spelling.COMMON, *TYPES)
            self._lists[f"linear {bare(values.of(step))}"].append(name)
        kinds = bracketed(openmp.attribute(op, "depend_kinds") or "[]", 0)[0]
        for pointer, kind in zip(present.get("depend", ()), kinds, strict=True):
            word = kind.rpartition("taskdepend")[2].rstrip(")>")
            self._others.append(f"depend({word}: {values.variable(pointer).text})")
        self._lists["copyin"] += map(values.threadprivate, attributes.symbols(op.get(COPYIN)))
        functions = (self._symbols[name] for name in openmp.recipe_names(op, "copyprivate"))
        for pointer, function in zip(present.get("copyprivate", ()), functions, strict=True):
            name = values.variable(pointer)
            name.forbid(Spelling.POINTER)
            _require_plain(function, recipes.copier("", name.type.text))
            self.closing.append(f"copyprivate({name.text})")
        # A combined construct ends with its team.
        self.closing += ["nowait"] * (op.has("nowait") and not self._ops[0].opdef.starts)

    @property
    def listed(self) -> dict[Name, str]:
        return {name: word for word, names in reversed(self._lists.items()) for name in names}

    def _reduction(self, recipe: Op, name: Name, operator: str) -> str:
        """Return the identifier of a reduction, and declare it if it is to be the user's own."""
        names, is_component = self._values.names, Spelling.COMPONENT in name.spellings
        if name.encoding and operator not in name.encoding.operators:
            name.forbid(*TYPES)
        spelled = operator if kind_of(name.type) else _LOGICAL.get(operator)
        if spelled is None:
            raise Inexpressible("this reduction")
        if Spelling.DECLARED not in names.spellings_of(recipe):
            name.forbid(Spelling.COMPONENT)
            return spelled
        if is_component:
            name.forbid(Spelling.ALLOCATABLE)
        type = derived_type(name) if is_component else name.element_type
        total, part = (f"omp_{side}{'%x' * is_component}" for side in ("out", "in"))
        start = bare(literal(recipes.neutral(operator, name.type), name.type))
        start = name.encoding.stored.format(start) if name.encoding else start
        start = f"{type}(0, {start})" if is_component else start
        rest = f"{total} = {combination(spelled, total, part)}) initializer(omp_priv = {start})"
        # An operator or an intrinsic may be given a meaning only for a type on which it has none.
        wanted, is_logical = (
            attributes.symbol(recipe.get(Spelling.DECLARED)),
            not kind_of(name.type),
        )
        is_free = is_component or wanted == "own" or is_logical != (wanted == ".and.")
        if not is_free or names.reductions.setdefault((wanted, type), rest) != rest:
            wanted = f"own{len(names.reductions)}"
            names.reductions[wanted, type] = rest
        return wanted

    def _words(self, recipe: Op, name: Name) -> Iterator[str]:
        type = recipe.get("type")
        if not openmp.is_privatizer(recipe):
            options = [recipes.reduction("", type, operation) for operation in recipes.OPERATORS]
            operator = list(recipes.OPERATORS.values())[_require_plain(recipe, *options)]
            yield f"reduction {self._reduction(recipe, name, operator)}"
            return
        name.forbid(Spelling.POINTER)  # Its copies would share their target.
        first, last = openmp.is_firstprivate(recipe), recipe.has(LASTPRIVATE)
        _require_plain(recipe, recipes.privatizer("", type, first=first))
        yield from ["firstprivate"] * first + ["lastprivate"] * last or ["private"]

    def words(self, frame: Frame) -> list[str]:
        """Return the clauses of the opening directive.

        The construct's body must have been written in `frame`, which tells what variables it uses.
        """
        op, lists = self._ops[0], self._lists
        named = {name for listed in lists.values() for name in listed}
        outer = [
            n for n in frame.used if not (n in frame.within or n in named or n.is_threadprivate)
        ]
        default = op.get(recipes.DEFAULT).strip('"')
        if op.opdef.is_task:
            lists["firstprivate"] += [name for name in outer if name.is_value]
            outer = [name for name in outer if not name.is_value]
        if op.opdef.is_task or default:
            lists["shared"] += outer
        lists["private"] = [
            n for n in (*lists["private"], *frame.own) if n not in frame.predetermined
        ]
        words = [f"default({default})"] * bool(default)
        # The default holds only for a variable that no clause names.
        others = {name for word, listed in lists.items() if word != default for name in listed}
        for word, wanted in lists.items():
            clause, _, detail = word.partition(" ")
            listed = [name for name in wanted if name in others]
            text = ", ".join(common_block(n) if clause == "copyin" else n.text for n in listed)
            if listed:
                inside = {"linear": f"{text}: {detail}", "reduction": f"{detail}: {text}"}
                words.append(f"{clause}({inside.get(clause, text)})")
        return words + self._others
