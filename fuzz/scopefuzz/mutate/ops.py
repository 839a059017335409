"""Mutators that change one op, or one type throughout a program."""

from __future__ import annotations

import re

from scopecheck.dialects.arith import ARITH_TO_LLVM
from scopecheck.engine.values.integers import INTEGER_PREDICATES
from scopecheck.ir import attributes
from scopecheck.ir.opdef import defined_ops
from scopecheck.ir.operands import constant_integer
from scopecheck.ir.types import Sort, parse_type
from scopefuzz.generate.core.ops import FLOAT_PREDICATES, OVERFLOW_FLAGS
from scopefuzz.mutate.site import Site

_NUMBER = re.compile(r"(?<![\w.@-])-?\d{1,9}(?![\w.]|\?)")
_NOT_NUMBERS = re.compile(r"(?i).*(segment|sym|type|value$|predicate|flags|kind|callee|align).*")
_SCALAR = re.compile(r"(?<![a-wyzA-Z_])(?<!array<)(?:i8|i16|i32|i64|f16|f32|f64)(?!\w)")
_TYPED = re.compile(r"(?i).*(type|value|values|attrs)")
_OTHER_TYPES = {"i": ("i8", "i16", "i32", "i64", "i64", "i1"), "f": ("f16", "f32", "f64")}
_WRAPPING = "addi subi muli shli trunci"
_FLAGS: dict[str, dict[str, tuple[str, ...]]] = {
    " ".join(f"arith.{name}" for name in _WRAPPING.split()): {
        "overflowFlags": tuple(f"#arith.overflow<{flags}>" for flags in OVERFLOW_FLAGS)
    },
    "llvm.add llvm.sub llvm.mul llvm.shl": {"overflowFlags": ("1 : i32", "2 : i32", "3 : i32")},
    "arith.divsi arith.divui arith.shrsi arith.shrui llvm.sdiv llvm.udiv llvm.lshr llvm.ashr": {
        "isExact": ("",)
    },
    "llvm.zext arith.extui": {"nonNeg": ("",)},
    "llvm.load llvm.store": {"volatile_": ("",)},
    "llvm.load llvm.store llvm.alloca memref.alloc memref.alloca": {
        "alignment": ("1 : i64", "4 : i64", "16 : i64")
    },
    "llvm.getelementptr": {"noWrapFlags": ("0 : i32", "3 : i32")},
    "omp.wsloop omp.single omp.sections": {"nowait": ("",)},
    "omp.loop_nest": {"loop_inclusive": ("",)},
    "scf.for": {"unsignedCmp": ("",)},
}
"""For each space-separated group of op names: the flags of those ops, and each flag's values."""
_SIBLINGS = (
    "addi subi muli andi ori xori shli shrsi shrui divsi divui remsi remui ceildivsi ceildivui "
    "floordivsi minsi minui maxsi maxui",
    "addf subf mulf divf maximumf minimumf maxnumf minnumf",
    "extsi extui",
    "index_cast index_castui",
    "sitofp uitofp",
    "fptosi fptoui",
    "mulsi_extended mului_extended",
)
_GROUPS = [
    *([f"arith.{name}" for name in group.split()] for group in _SIBLINGS),
    *(
        [f"llvm.{ARITH_TO_LLVM[name]}" for name in group.split() if name in ARITH_TO_LLVM]
        for group in _SIBLINGS
    ),
    ["affine.min", "affine.max"],
    ["memref.alloc", "memref.alloca"],
    ["llvm.intr.memcpy", "llvm.intr.memmove"],
]
"""Groups of ops that have the same form, so that one may be renamed to another of its group."""


def other_constant(site: Site) -> bool:
    op = site.op
    type = parse_type(op.result.type) if op.opdef.is_constant else None
    if type is None or type.scalar.sort not in (Sort.INTEGER, Sort.FLOAT):
        return False
    old, number = constant_integer(op.result), site.number_for(type.scalar)
    if old is not None and site.choices.chance(0.3):
        number = site.choices.pick((old + 1, old - 1, -old, 2 * old))
    op.set("value", attributes.typed_literal(number, type))
    return True


def other_number(site: Site) -> bool:
    """Change a number in one of the op's properties, such as an offset, a step or an affine map."""
    entries = [e for e in site.op.properties.items() if not _NOT_NUMBERS.fullmatch(e[0])]
    places = [(name, match) for name, text in entries for match in _NUMBER.finditer(text)]
    if not places:
        return False
    name, match = site.choices.pick(places)
    old = int(match[0])
    new = site.choices.pick([n for n in (0, 1, 2, old + 1, old - 1, -old, 2 * old) if n != old])
    site.op.set(name, f"{match.string[: match.start()]}{new}{match.string[match.end() :]}")
    return True


def other_predicate(site: Site) -> bool:
    op = site.op
    if not (op.get("predicate")[:1].isdigit() and op.operands):
        return False
    is_float = parse_type(op.operands[0].type).scalar.sort is Sort.FLOAT
    count = FLOAT_PREDICATES if is_float else len(INTEGER_PREDICATES)
    op.set("predicate", f"{site.choices.below(count)} : i64")
    return True


def other_flag(site: Site) -> bool:
    op, options = site.op, list[tuple[str, str | None]]()
    for flags in (flags for names, flags in _FLAGS.items() if op.name in names.split()):
        for name, values in flags.items():
            old = op.get(name) if op.has(name) else None
            options += [(name, value) for value in (*values, None) if value != old]
    for name, text in op.properties.items():
        for old, new in (("true", "false"), ("false", "true")):
            is_switch = old in text and name != "value" and not name.startswith("sym")
            options += [(name, text.replace(old, new, 1))] * is_switch
    if options:
        op.set(*site.choices.pick(options))
    return bool(options)


def siblings_of(name: str) -> list[str]:
    """Return the ops that have the same form as the named one, itself included."""
    group = next((group for group in _GROUPS if name in group), [name])
    return [sibling for sibling in group if sibling in defined_ops()]


def other_op(site: Site) -> bool:
    op = site.op
    if options := [name for name in siblings_of(op.name) if name != op.name]:
        op.rename(site.choices.pick(options))
        op.properties = {k: text for k, text in op.properties.items() if k != "overflowFlags"}
    return bool(options)


def other_type(site: Site) -> bool:
    """Replace a scalar type of the op's results with another type, throughout the program."""
    found = _SCALAR.findall(" ".join(value.type for value in site.op.results))
    if not found:
        return False
    old = site.choices.pick(found)
    # An op with a fixed body, such as a named linalg op, may need another body on i1.
    barred = (old, "i1" * any(op.opdef.has_fixed_form for op in site.module.op.walk()))
    new = site.choices.pick([type for type in _OTHER_TYPES[old[0]] if type not in barred])

    def changed(text: str) -> str:
        return _SCALAR.sub(lambda match: new if match[0] == old else match[0], text)

    for op in site.module.op.walk():
        number = constant_integer(op.result) if op.opdef.is_constant else None
        blocks = (block for region in op.regions for block in region.blocks)
        for value in (*op.results, *(one for block in blocks for one in block.arguments)):
            value.type = changed(value.type)
        for name in filter(_TYPED.fullmatch, list(op.properties)):
            op.set(name, changed(op.get(name)))
        if number is not None and parse_type(op.result.type).scalar.sort is Sort.INTEGER:
            op.set("value", attributes.typed_literal(number, parse_type(op.result.type)))
    return True


def other_operand(site: Site) -> bool:
    operands = site.op.operands
    if not operands:
        return False
    at = site.choices.below(len(operands))
    options = [value for value in site.visible(operands[at].type) if value is not operands[at]]
    if not options:
        return False
    new = site.choices.recent(options)
    if new in operands and site.choices.chance(0.5):
        operands[operands.index(new)] = operands[at]
    operands[at] = new
    return True


def constant_operand(site: Site) -> bool:
    return _replace_operand(site, as_constant=True)


def argument_operand(site: Site) -> bool:
    return _replace_operand(site, as_constant=False)


def _replace_operand(site: Site, *, as_constant: bool) -> bool:
    operands = site.op.operands
    if not operands:
        return False
    at = site.choices.below(len(operands))
    new = (site.constant if as_constant else site.new_argument)(operands[at].type)
    operands[at] = new or operands[at]
    return new is not None
