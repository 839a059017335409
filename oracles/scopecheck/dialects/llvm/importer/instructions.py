"""The body of a function of LLVM IR, as a region."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache

from scopecheck.dialects.llvm.atomics import UPDATES
from scopecheck.dialects.llvm.importer.operands import (
    CASTS,
    MALFORMED,
    Emitter,
    Symbols,
    alignment_in,
    type_of,
)
from scopecheck.dialects.llvm.types import POINTER
from scopecheck.engine.integers import DIVISIONS
from scopecheck.ir import Block, Op, Region, Value, attributes
from scopecheck.ir.llvm_ir import NAME, Function, Instruction, leading_type, operands
from scopecheck.ir.opdef import OPDEFS
from scopecheck.ir.operands import set_successor_operands
from scopecheck.ir.symbols import AS_WRITTEN
from scopecheck.ir.syntax import bracketed
from scopecheck.ir.types import Sort, parse_type, shaped

_FAST_MATH = "fast|nnan|ninf|nsz|arcp|contract|afn|reassoc"
_HEAD = re.compile(
    r"(?:(?:must|no)?tail )?(\w+) ?"
    rf"((?:(?:nsw|nuw|exact|disjoint|nneg|samesign|inbounds|nusw|atomic|volatile|weak|{_FAST_MATH}"
    r") )*)(.*)"
)
_ORDERING = re.compile(
    r'(?: syncscope\("[^"]*"\))?(?: (?:unordered|monotonic|acquire|release|acq_rel|seq_cst))+$'
)
_CALLEE = re.compile(rf" ([%@]{NAME})\(")
_ATTRIBUTES = re.compile(r"(?:(?!(?:ptr|i\d+|half|b?float|double|void)\b)\w+(?:\([^()]*\))? )*")
_LABEL = re.compile(rf"label %({NAME})")
_CASE = re.compile(rf"i\d+ (\S+), label %({NAME})")
_INTEGER_PREDICATES = ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"]
_FLOAT_PREDICATES = ["false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord"]
_FLOAT_PREDICATES += ["ueq", "ugt", "uge", "ult", "ule", "une", "uno", "true"]
_UNIT_FLAGS = {"exact": "isExact", "disjoint": "isDisjoint", "nneg": "nonNeg"}
_UNIT_FLAGS |= {"volatile": "volatile_"}
_IGNORED = ("llvm.dbg.", "llvm.experimental.noalias.")


class Body(Emitter):
    def __init__(self, symbols: Symbols, function: Function, inputs: Sequence[str]) -> None:
        self._function = function
        self._blocks = {block.label: Block() for block in function.blocks}
        self._incoming: dict[str, list[tuple[str, dict[str, str]]]] = {}
        """For each block and phi: the type, and the value from each predecessor."""
        self._label = function.blocks[0].label
        super().__init__(symbols, self._blocks[self._label])
        self.locals.update(zip(function.names, map(self.block.add_argument, inputs), strict=True))

    def read(self) -> Region:
        for block in self._function.blocks:
            for phi in (one for one in block.instructions if one.body.startswith("phi ")):
                self._phi(block.label, phi)
        for block in self._function.blocks:
            self._label, self.block = block.label, self._blocks[block.label]
            for instruction in block.instructions:
                if not instruction.body.startswith(("phi ", "#dbg")):
                    self._instruction(instruction)
        region = Region(self._blocks.values())
        _drop_unused(region)
        return region

    def _phi(self, label: str, phi: Instruction) -> None:
        rest = _parts(phi.body)[2]
        type = leading_type(rest)
        pairs = (operands(pair[2:-2]) for pair in operands(rest[len(type) + 1 :]))
        incoming = {predecessor[1:]: value for value, predecessor in pairs}
        self._incoming.setdefault(label, []).append((type_of(type), incoming))
        self.locals[phi.result] = self._blocks[label].add_argument(type_of(type))

    def _instruction(self, instruction: Instruction) -> None:
        opcode, flags, rest = _parts(instruction.body)
        try:
            op = _READERS.get(opcode, Body._computation)(self, opcode, flags, rest)
        except MALFORMED:
            op = self.emit(f"llvm.unread.{opcode}", (), "void")
        if op and flags and opcode != "getelementptr":
            op.properties = {**op.properties, **_properties(flags)}
        if op:
            op.attributes = {AS_WRITTEN: instruction.text}
        if op and op.results and instruction.result:
            # A block may use a value that is defined further down.
            value = self.locals.setdefault(instruction.result, op.result)
            value.owner, op.results = op, [value]

    def _computation(self, opcode: str, flags: Sequence[str], rest: str) -> Op:
        if opcode in CASTS:
            source, _, type = rest.rpartition(" to ")
            return self.emit(f"llvm.{opcode}", [self.typed(source)], type_of(type))
        first, *others = operands(rest)
        values = [self.typed(first)]
        values += [self.value(values[0].type, other) for other in others]
        return self.emit(f"llvm.{opcode}", values, values[0].type)

    def _comparison(self, opcode: str, flags: Sequence[str], rest: str) -> Op:
        predicate, _, rest = rest.partition(" ")
        number = (_INTEGER_PREDICATES if opcode == "icmp" else _FLOAT_PREDICATES).index(predicate)
        op = self._computation(opcode, flags, rest)
        type = parse_type(op.result.type)
        op.result.type = shaped("vector", type.shape, "i1") if type.sort is Sort.VECTOR else "i1"
        op.properties = {"predicate": str(number)}
        return op

    def _select(self, opcode: str, flags: Sequence[str], rest: str) -> Op:
        values = list(map(self.typed, operands(rest)))
        return self.emit("llvm.select", values, values[1].type)

    def _lane(self, opcode: str, flags: Sequence[str], rest: str) -> Op:
        values = list(map(self.typed, operands(rest)))
        type = parse_type(values[0].type)
        result = type.element if opcode == "extractelement" else type
        return self.emit(f"llvm.{opcode}", values, result.text)

    def _shuffle(self, opcode: str, flags: Sequence[str], rest: str) -> Op:
        *vectors, mask = operands(rest)
        values, type = list(map(self.typed, vectors)), leading_type(mask)
        length, listed = parse_type(type_of(type)).length, mask[len(type) :]
        words = re.findall(r"\b(?:\d+|poison|undef|zeroinitializer)\b", listed)
        lanes = [int(word) if word.isdecimal() else -(word[0] != "z") for word in words]
        result = shaped("vector", [length], parse_type(values[0].type).element.text)
        chosen = attributes.array(lanes * (length // len(lanes)))
        return self.emit("llvm.shufflevector", values, result, {"mask": chosen})

    def _member(self, opcode: str, flags: Sequence[str], rest: str) -> Op:
        parts = operands(rest)
        values = [self.typed(part) for part in parts if not part.isdecimal()]
        path, type = list(map(int, parts[len(values) :])), parse_type(values[0].type)
        for index in path if opcode == "extractvalue" else ():
            type = type.member(index)
        position = {"position": attributes.array(path, 64)}
        return self.emit(f"llvm.{opcode}", values, type.text, position)

    def _alloca(self, opcode: str, flags: Sequence[str], rest: str) -> Op:
        (type, *others), properties = _aligned(rest)
        pointer = " ".join(["ptr", *(one for one in others if one.startswith("addrspace"))])
        count = self.typed(next((one for one in others if one[0] == "i"), "i32 1"))
        properties = {**properties, "elem_type": type_of(type)}
        return self.emit("llvm.alloca", [count], type_of(pointer), properties)

    def _access(self, opcode: str, flags: Sequence[str], rest: str) -> Op:
        parts, properties = _aligned(rest)
        parts[-1], ordered = _ORDERING.subn("", parts[-1])
        properties["ordering"] = str(ordered)
        if opcode == "load":
            return self.emit("llvm.load", [self.typed(parts[1])], type_of(parts[0]), properties)
        if opcode == "atomicrmw":
            kind, _, parts[0] = parts[0].partition(" ")
            properties["bin_op"] = str(list(UPDATES).index(kind))
        values = list(map(self.typed, parts))
        pair = f"!llvm.struct<({values[-1].type}, i1)>"
        type = {"store": "", "atomicrmw": values[-1].type, "cmpxchg": pair}[opcode]
        return self.emit(f"llvm.{opcode}", values, type, properties)

    def _call(self, opcode: str, flags: Sequence[str], rest: str) -> Op | None:
        callee = _CALLEE.search(rest)
        if callee is None:
            raise ValueError(rest)
        name = callee[1][1:].strip('"')
        if name.startswith(_IGNORED):
            return None
        returned = leading_type(re.sub(r"^(align \d+ )?", "", _ATTRIBUTES.sub("", rest, 1)))
        type = "" if returned == "void" else type_of(returned)
        values = list(map(self.typed, bracketed(rest, callee.end() - 1)[0]))
        if callee[1][0] == "%":
            return self.emit("llvm.call", [self.value(POINTER, callee[1]), *values], type)
        if not name.startswith("llvm."):
            return self.emit("llvm.call", values, type, {"callee": f'@"{self.symbols[name]}"'})
        return self._intrinsic(name, values, type)

    def _intrinsic(self, name: str, values: list[Value], type: str) -> Op:
        name = "llvm.intr" + re.sub(r"(\.(v\d+)?(b?f|[ip])\d+)+$", "", name.removeprefix("llvm"))
        if "lifetime" in name:
            return self.emit(name, values[-1:])
        if OPDEFS[name].written_operand is not None:
            return self.emit(name, values[:3])
        has_flag = name.endswith((".abs", ".ctlz", ".cttz"))
        return self.emit(name, values[:1] if has_flag else values, type)

    def _terminator(self, opcode: str, flags: Sequence[str], rest: str) -> Op:
        if opcode in ("ret", "unreachable"):
            values = [] if rest in ("void", "") else [self.typed(rest)]
            return self.emit("llvm.return" if opcode == "ret" else "llvm.unreachable", values)
        labels = _LABEL.findall(rest)
        selector = [] if rest.startswith("label") else [self.typed(rest.partition(", label")[0])]
        passed = [
            [self.value(type, of[self._label]) for type, of in self._incoming.get(label, ())]
            for label in labels
        ]
        name = "llvm.switch" if opcode == "switch" else "llvm.cond_br" if selector else "llvm.br"
        branch = self.emit(name, selector)
        branch.successors = [self._blocks[label] for label in labels]
        if opcode == "switch":
            cases = (value for value, _ in _CASE.findall(rest.partition("[")[2]))
            branch.properties = {"case_values": f"[{', '.join(cases)}]"}
        set_successor_operands(branch, passed)
        return branch


_READERS: dict[str, Callable[[Body, str, Sequence[str], str], Op | None]] = {
    **dict.fromkeys(("icmp", "fcmp"), Body._comparison),
    **dict.fromkeys(("extractelement", "insertelement"), Body._lane),
    **dict.fromkeys(("extractvalue", "insertvalue"), Body._member),
    **dict.fromkeys(("load", "store", "atomicrmw", "cmpxchg"), Body._access),
    **dict.fromkeys(("ret", "unreachable", "br", "switch"), Body._terminator),
    "select": Body._select,
    "shufflevector": Body._shuffle,
    "alloca": Body._alloca,
    "call": Body._call,
    "getelementptr": lambda body, _, flags, rest: body.element_pointer(flags, operands(rest)),
    "fence": lambda body, *_: body.emit("llvm.fence"),
}


@lru_cache(maxsize=1 << 13)
def _parts(instruction: str) -> tuple[str, Sequence[str], str]:
    """The opcode, the flags and the rest, less any metadata."""
    match = _HEAD.fullmatch(instruction)
    return (
        (match[1], match[2].split(), match[3].partition(", !")[0]) if match else ("unknown", [], "")
    )


def _aligned(rest: str) -> tuple[list[str], dict[str, str]]:
    parts = operands(rest)
    return [part for part in parts if not part.startswith("align ")], alignment_in(parts)


def _properties(flags: Sequence[str]) -> dict[str, str]:
    """Running without its fast-math flags is one of the things that an instruction allows."""
    units = {_UNIT_FLAGS[flag]: "" for flag in flags if flag in _UNIT_FLAGS}
    return units | {"overflowFlags": " ".join(flag for flag in flags if flag in ("nsw", "nuw"))}


def _drop_unused(region: Region) -> None:
    """In LLVM a load that races only gives undef, and translation makes some that nothing uses."""
    uses = Counter(value for block in region.blocks for op in block.ops for value in op.operands)
    for block in reversed(region.blocks):
        kept = []
        for op in reversed(block.ops):
            opdef = op.opdef
            is_harmless = opdef.is_pure and op.name.removeprefix("llvm.") not in DIVISIONS
            is_idle = is_harmless or (opdef.is_load and not op.has("volatile_"))
            if is_idle and not uses[op.result]:
                uses.subtract(op.operands)
            else:
                kept.append(op)
        block.ops = kept[::-1]
