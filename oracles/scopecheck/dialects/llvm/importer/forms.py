"""Translating the text of one LLVM instruction into a description of an op of the llvm dialect."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import lru_cache

from scopecheck.dialects.llvm.atomics import UPDATES
from scopecheck.dialects.llvm.importer.operands import (
    CASTS,
    Form,
    Operand,
    Unreadable,
    alignment_in,
    element_pointer,
    split,
    type_of,
    typed,
)
from scopecheck.dialects.llvm.memory import ORDERINGS
from scopecheck.dialects.llvm.types import POINTER
from scopecheck.ir import ParseError, attributes
from scopecheck.ir.llvm_ir import NAME, leading_type
from scopecheck.ir.opdef import OPDEFS
from scopecheck.ir.syntax import bracketed
from scopecheck.ir.types import Sort, parse_type, shaped

_FAST_MATH = "fast|nnan|ninf|nsz|arcp|contract|afn|reassoc"
_HEAD = re.compile(
    r"(?:(?:must|no)?tail )?(\w+) ?"
    rf"((?:(?:nsw|nuw|exact|disjoint|nneg|samesign|inbounds|nusw|atomic|volatile|weak|{_FAST_MATH}"
    r") )*)(.*)"
)
_ORDERING = re.compile(
    r'(?: syncscope\("[^"]*"\))?((?: (?:unordered|monotonic|acquire|release|acq_rel|seq_cst))+)$'
)
_CALLEE = re.compile(rf" ([%@]{NAME})\(")
_ATTRIBUTES = re.compile(r"(?:(?!(?:ptr|i\d+|half|b?float|double|void)\b)\w+(?:\([^()]*\))? )*")
_CASE = re.compile(r"i\d+ (\S+), label ")
_INTEGER_PREDICATES = ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"]
_FLOAT_PREDICATES = ["false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord"]
_FLOAT_PREDICATES += ["ueq", "ugt", "uge", "ult", "ule", "une", "uno", "true"]
_UNIT_FLAGS = {"exact": "isExact", "disjoint": "isDisjoint", "nneg": "nonNeg"}
_UNIT_FLAGS |= {"volatile": "volatile_"}
_IGNORED = ("llvm.dbg.", "llvm.experimental.noalias.")


@lru_cache(maxsize=1 << 13)
def form_of(*pieces: str) -> Form | None:
    """Return the `Form` of an instruction, given the pieces of its text around its local names.

    Leaving out the names lets many instructions share one cached form, which calls them `%0`, `%1`
    and so on. Returns None for an instruction that does nothing.
    """
    text = pieces[0] + "".join(f"%{number}{piece}" for number, piece in enumerate(pieces[1:]))
    opcode, flags, rest = parts_of(text)
    try:
        if opcode == "getelementptr":
            return element_pointer(flags, split(rest))
        form = _READERS.get(opcode, _computation)(opcode, rest)
    except Unreadable:
        return unread(text)
    return (
        form._replace(properties={**form.properties, **_properties(flags)})
        if form and flags
        else form
    )


def unread(instruction: str) -> Form:
    return Form(f"llvm.unread.{parts_of(instruction)[0]}", (), "void")


def parts_of(instruction: str) -> tuple[str, Sequence[str], str]:
    """Return an instruction's opcode, its flags and the rest of its text, without metadata."""
    match = _HEAD.fullmatch(instruction)
    return (
        (match[1], match[2].split(), match[3].partition(", !")[0]) if match else ("unknown", [], "")
    )


def _computation(opcode: str, rest: str) -> Form:
    if OPDEFS[f"llvm.{opcode}"].run is None:
        raise Unreadable(opcode)
    if opcode in CASTS:
        source, _, type = rest.rpartition(" to ")
        return Form(f"llvm.{opcode}", [typed(source)], type_of(type))
    first, *others = split(rest)
    type = typed(first).type
    return Form(f"llvm.{opcode}", [typed(first), *(Operand(type, one) for one in others)], type)


def _number_of(keyword: str, keywords: Sequence[str]) -> int:
    if keyword not in keywords:
        raise Unreadable(keyword)
    return keywords.index(keyword)


def _comparison(opcode: str, rest: str) -> Form:
    predicate, _, rest = rest.partition(" ")
    number = _number_of(predicate, _INTEGER_PREDICATES if opcode == "icmp" else _FLOAT_PREDICATES)
    form = _computation(opcode, rest)
    type = parse_type(form.type)
    result = shaped("vector", type.shape, "i1") if type.sort is Sort.VECTOR else "i1"
    return Form(form.name, form.operands, result, {"predicate": str(number)})


def _select(opcode: str, rest: str) -> Form:
    values = list(map(typed, split(rest)))
    return Form("llvm.select", values, values[1].type)


def _lane(opcode: str, rest: str) -> Form:
    values = list(map(typed, split(rest)))
    type = parse_type(values[0].type)
    result = type.element if opcode == "extractelement" else type
    return Form(f"llvm.{opcode}", values, result.text)


def _shuffle(opcode: str, rest: str) -> Form:
    *vectors, mask = split(rest)
    values, type = list(map(typed, vectors)), leading_type(mask)
    length, listed = parse_type(type_of(type)).length, mask[len(type) :]
    words = re.findall(r"\b(?:\d+|poison|undef|zeroinitializer)\b", listed)
    lanes = [int(word) if word.isdecimal() else -(word[0] != "z") for word in words]
    result = shaped("vector", [length], parse_type(values[0].type).element.text)
    chosen = attributes.array(lanes * (length // len(lanes)))
    return Form("llvm.shufflevector", values, result, {"mask": chosen})


def _member(opcode: str, rest: str) -> Form:
    parts = split(rest)
    values = [typed(part) for part in parts if not part.isdecimal()]
    path, type = list(map(int, parts[len(values) :])), parse_type(values[0].type)
    for index in path if opcode == "extractvalue" else ():
        if not type.members:
            raise Unreadable(rest)
        type = type.member(index)
    return Form(f"llvm.{opcode}", values, type.text, {"position": attributes.array(path, 64)})


def _alloca(opcode: str, rest: str) -> Form:
    (type, *others), properties = _aligned(rest)
    pointer = " ".join(["ptr", *(one for one in others if one.startswith("addrspace"))])
    count = typed(next((one for one in others if one[0] == "i"), "i32 1"))
    return Form("llvm.alloca", [count], type_of(pointer), properties | {"elem_type": type_of(type)})


def _ordering_in(text: str) -> str:
    """Return the number of the first atomic ordering at the end of an instruction, or "0"."""
    found = _ORDERING.search(text)
    return str(ORDERINGS.index(found[1].split()[0]) if found else 0)


def _access(opcode: str, rest: str) -> Form:
    parts, properties = _aligned(rest)
    properties["ordering"], parts[-1] = _ordering_in(parts[-1]), _ORDERING.sub("", parts[-1])
    if opcode == "load":
        return Form("llvm.load", [typed(parts[1])], type_of(parts[0]), properties)
    if opcode == "atomicrmw":
        kind, _, parts[0] = parts[0].partition(" ")
        properties["bin_op"] = str(_number_of(kind, list(UPDATES)))
    values = list(map(typed, parts))
    pair = f"!llvm.struct<({values[-1].type}, i1)>"
    type = {"store": "", "atomicrmw": values[-1].type, "cmpxchg": pair}[opcode]
    return Form(f"llvm.{opcode}", values, type, properties)


def _call(opcode: str, rest: str) -> Form | None:
    callee = _CALLEE.search(rest)
    if callee is None:
        raise Unreadable(rest)
    name = callee[1][1:].strip('"')
    if name.startswith(_IGNORED):
        return None
    returned = leading_type(re.sub(r"^(align \d+ )?", "", _ATTRIBUTES.sub("", rest, 1)))
    type = "" if returned == "void" else type_of(returned)
    try:
        values = list(map(typed, bracketed(rest, callee.end() - 1)[0]))
    except ParseError as error:  # Metadata among the arguments has been cut off.
        raise Unreadable(rest) from error
    if callee[1][0] == "%":
        return Form("llvm.call", [Operand(POINTER, callee[1]), *values], type)
    if not name.startswith("llvm."):
        return Form("llvm.call", values, type, callee=name)
    return _intrinsic(name, values, type)


def _intrinsic(name: str, values: list[Operand], type: str) -> Form:
    name = "llvm.intr" + re.sub(r"(\.(v\d+)?(b?f|[ip])\d+)+$", "", name.removeprefix("llvm"))
    if name.endswith(".fptosi.sat"):  # Only Flang emits it, and Fortran forbids the overflow.
        return Form("llvm.fptosi", values, type)
    if "lifetime" in name:
        return Form(name, values[-1:])
    if OPDEFS[name].written_operand is not None:
        return Form(name, values[:3])
    has_flag = name.endswith((".abs", ".ctlz", ".cttz"))
    return Form(name, values[:1] if has_flag else values, type)


def _return(opcode: str, rest: str) -> Form:
    return Form("llvm.return", [] if rest == "void" else [typed(rest)])


def _branch(opcode: str, rest: str) -> Form:
    """Return the `Form` of a `br` or a `switch`. The caller adds the successors."""
    if rest.startswith("label"):
        return Form("llvm.br")
    selector = [typed(rest.partition(", label")[0])]
    if opcode == "br":
        return Form("llvm.cond_br", selector)
    cases = _CASE.findall(rest.partition("[")[2])
    return Form("llvm.switch", selector, properties={"case_values": f"[{', '.join(cases)}]"})


_READERS: dict[str, Callable[[str, str], Form | None]] = {
    **dict.fromkeys(("icmp", "fcmp"), _comparison),
    **dict.fromkeys(("extractelement", "insertelement"), _lane),
    **dict.fromkeys(("extractvalue", "insertvalue"), _member),
    **dict.fromkeys(("load", "store", "atomicrmw", "cmpxchg"), _access),
    **dict.fromkeys(("br", "switch"), _branch),
    "unreachable": lambda opcode, rest: Form("llvm.unreachable"),
    "fence": lambda _, rest: Form("llvm.fence", properties={"ordering": _ordering_in(f" {rest}")}),
    "ret": _return,
    "select": _select,
    "shufflevector": _shuffle,
    "alloca": _alloca,
    "call": _call,
}


def _aligned(rest: str) -> tuple[list[str], dict[str, str]]:
    parts = split(rest)
    return [part for part in parts if not part.startswith("align ")], alignment_in(parts)


def _properties(flags: Sequence[str]) -> dict[str, str]:
    """Return the op properties for an instruction's flags. Fast-math flags are safely dropped."""
    units = {_UNIT_FLAGS[flag]: "" for flag in flags if flag in _UNIT_FLAGS}
    return units | {"overflowFlags": " ".join(flag for flag in flags if flag in ("nsw", "nuw"))}
