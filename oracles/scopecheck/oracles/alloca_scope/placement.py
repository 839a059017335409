"""In LLVM IR, allocas of constant size stand in the entry block of the function they belong to.

Anywhere else an alloca is dynamic to LLVM: it is not promoted, it may take stack on every iteration
of a loop, and GPU back ends may refuse it. The rule covers the allocas that lowering makes, and
those in the entry block of a privatizer, a reduction or an outlined region. The input's allocas in
loop, single and section bodies, or in later blocks, are exempt.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from scopecheck.dialects.omp import clauses as openmp
from scopecheck.evidence import Kind, Symptom, Violation
from scopecheck.ir import Module, Op
from scopecheck.ir.llvm_ir import Alloca, Function, LlvmModule
from scopecheck.ir.opdef import Group
from scopecheck.ir.operands import allocated_type, constant_integer, is_raw_alloca
from scopecheck.ir.symbols import enclosing_function, symbol_name, symbols_named_by
from scopecheck.ir.types import Sort, Type
from scopecheck.symptoms import Key, wording

_EXEMPT = ""
_Shape = tuple[object, int | None]


def _structure(type: Type) -> object:
    """Return a key that is equal for one type in MLIR and in LLVM IR, ignoring struct names."""
    if type.sort is Sort.OTHER:
        return None
    return type.sort, type.width, type.shape, tuple(map(_structure, type.members))


def _origin(alloca: Op) -> str:
    block, owner = alloca.parent, alloca.parent_op
    if block is None or block.parent is None or owner is None or block is not block.parent.entry:
        return _EXEMPT
    if owner.opdef.is_recipe:
        name = openmp.region_names(owner)[list(owner.regions).index(block.parent)]
        kind = "privatizer" if openmp.is_privatizer(owner) else "reduction"
        return Key.FROM_RECIPE.text(name, kind)
    return Key.FROM_BODY.text(owner.name) if owner.opdef.is_outlined else _EXEMPT


def _constructs(module: Module) -> dict[str, str]:
    """Return, for each recipe that a clause names, the name of the first op that uses it."""
    constructs = (op for op in reversed(module.op.walk()) if op.regions)
    return {name: op.name for op in constructs for name in symbols_named_by(op)}


def violations(before: Module, output: LlvmModule) -> Iterator[Violation]:
    written: dict[_Shape, list[Op]] = {}
    users: dict[Op, str] = {}
    constructs = _constructs(before)
    for top in before.body.ops:
        allocas = [op for op in top.walk() if op.opdef.is_alloca]
        if not all(map(is_raw_alloca, allocas)):
            return  # The reference target lowers these in the same step, so they cannot be matched.
        if allocas and top.opdef.is_recipe:
            users |= dict.fromkeys(allocas, constructs.get(symbol_name(top), ""))
        # A recipe that no clause names leaves nothing in the output.
        for op in (op for op in allocas if users.get(op) != ""):
            key = (_structure(allocated_type(op)), constant_integer(op.operands[0]))
            written.setdefault(key, []).append(op)
    reported: set[object] = set()
    for function in output.functions.values():
        for alloca in function.allocas:
            origin, sources = _misplaced(alloca, function, written)
            # Each construct lowers its recipes by code of its own.
            user = users.get(sources[0]) if sources else None
            variant = Key.ON_CONSTRUCT.text(user) if user else ""
            variant = variant if alloca.count == 1 else Key.OF_AN_ARRAY.text()
            where = f", {variant}" if variant else ""
            # What lowering puts in one block, it puts there for one reason.
            place = (function.name, alloca.block) if alloca.is_named else origin + where
            is_repeat = origin + where in reported or place in reported
            reported.update([place] if origin else [])
            if origin and not is_repeat:
                reported.add(origin + where)
                source = ", ".join(map(wording, filter(None, (origin, variant))))
                message = (
                    f"'{alloca.text}', from {source}, stands in block {alloca.block} of"
                    f" @{function.name} and not in its entry block"
                )
                yield Violation(
                    "alloca-scope",
                    Kind.HAZARD,
                    message,
                    _symptom(alloca, origin, sources, variant),
                    checks=_checks(alloca, function),
                    culprits=(alloca.instruction,),
                    expected=f"'{alloca.text}' stands in the entry block of @{function.name}",
                )
    yield from _left_behind(before, written, output)


def _symptom(alloca: Alloca, origin: str, sources: list[Op], variant: str) -> Symptom:
    """Return the symptom of a misplaced alloca, with alternatives if its origin is uncertain."""
    origins = set(map(_origin, sources))
    is_open = len(origins) > 1 or alloca.count != 1
    return Symptom(
        Key.MISPLACED_ALLOCA.text(origin),
        variant=variant,
        blame=_blame(alloca, sources),
        alternatives=tuple(map(Key.MISPLACED_ALLOCA.text, sorted(origins))) if is_open else (),
    )


def _blame(alloca: Alloca, sources: list[Op]) -> str:
    """Return the key of the likely root cause of a misplaced alloca.

    A construct that makes its own block for allocas is blamed for all that lowering puts there.
    """
    if not sources:
        construct, _, purpose = _unnumbered(alloca.block).rpartition(".")
        if purpose == "alloca":
            return Key.CONSTRUCT_MISPLACES.text(construct)
        name = _unnumbered(alloca.name) if alloca.is_named else "an alloca"
        return Key.LOWERING_MISPLACES.text(name)
    if alloca.count != 1:
        return Key.ARRAYS_LEFT.text()  # Code that moves allocas tends to leave them out.
    in_recipe = sources[0].parent_op is not None and sources[0].parent_op.opdef.is_recipe
    return (Key.RECIPES_LEFT if in_recipe else Key.REGIONS_LEFT).text()


def _unnumbered(name: str) -> str:
    return re.sub(r"[0-9]", "", name)


def _checks(alloca: Alloca, function: Function) -> tuple[str, ...]:
    """Return FileCheck directives that reject this alloca after the function's first branch."""
    name = re.sub(r"(?<=__omp_offloading_)\w+", "{{[0-9a-zA-Z_]+}}", function.name)
    allocated = alloca.text.partition("= ")[2].partition(", align")[0].replace("[[", "{{\\[\\[}}")
    return (
        f"CHECK-LABEL: define {{{{.*}}}}@{name}(",
        "CHECK: {{^ *(br|switch|ret) }}",
        f"CHECK-NOT: {allocated}, align",
        "CHECK: {{^[}]$}}",
    )


def _misplaced(
    alloca: Alloca, function: Function, written: dict[_Shape, list[Op]]
) -> tuple[str, list[Op]]:
    """Return where a misplaced alloca of the output comes from, and its possible input allocas.

    The origin is empty if the alloca is in the entry block or is exempt. Otherwise it is that of
    the first possible input alloca.
    """
    if alloca.count is None or alloca.block == function.blocks[0].label:
        return _EXEMPT, []
    # Translation gives no name to a value of the input.
    if alloca.is_named:
        return Key.FROM_NAMED_LOWERING.text(_unnumbered(alloca.name)), []
    structure = _structure(alloca.type)
    # A size that is computed from constants is folded in translation.
    candidates = [
        op for count in (alloca.count, None) for op in written.get((structure, count), ())
    ]
    if sources := sorted(candidates, key=_origin):
        return _origin(sources[0]), sources
    return _EXEMPT if None in {s for s, _ in written} else Key.FROM_LOWERING.text(), []


def _left_behind(
    before: Module, written: dict[_Shape, list[Op]], output: LlvmModule
) -> Iterator[Violation]:
    """Yield a violation if a parallel region's alloca stayed in the function that starts it."""
    holders: dict[_Shape, list[tuple[Function, Alloca]]] = {}
    for function in output.functions.values():
        for alloca in function.allocas:
            holders.setdefault((_structure(alloca.type), alloca.count), []).append(
                (function, alloca)
            )
    recipe_leaves = [op.get("type") for op in before.body.ops if op.opdef.is_recipe]
    for key, allocas in written.items():
        if key[0] is None or key[1] is None or allocas[0].get("elem_type") in recipe_leaves:
            continue
        if (key[0], None) in written or not all(map(_is_per_thread, allocas)):
            continue
        hosts = {symbol_name(host) for op in allocas if (host := enclosing_function(op))}
        found = holders.get(key, [])
        if found and all(f.name in hosts and not a.is_named for f, a in found):
            function, alloca = found[0]
            message = f"'{alloca.text}' of a parallel region is left in @{function.name}"
            symptom, culprits = Symptom(Key.ALLOCA_NOT_OUTLINED.text()), (alloca.instruction,)
            yield Violation("alloca-scope", Kind.WRONG_CODE, message, symptom, culprits=culprits)
            return


def _is_per_thread(alloca: Op) -> bool:
    return any(op.opdef.starts is Group.TEAM for op in alloca.ancestors())
