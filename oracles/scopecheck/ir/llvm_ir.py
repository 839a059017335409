"""A reader of the functions, blocks and instructions of LLVM IR, as LLVM prints it.

The IR is read as text, one instruction a line. llvmlite would need a child process, since its
assertions end the process, and it cannot read what a newer release prints.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from scopecheck.ir import graph
from scopecheck.ir.syntax import bracketed
from scopecheck.ir.types import Sort, Type, parse_type

NAME = r'(?:[-\w$.]+|"[^"]*")'
_HEADER = re.compile(rf"(?:define|declare) (.*?) ?@({NAME})\(")
_LABEL = re.compile(rf"({NAME}):")
_CONTINUATION = re.compile(r"\n(?=    i\d+ \S+, label |  \]|          )")
_USE = re.compile(rf"%(?<!label %){NAME}")
_PARAMETER = re.compile(rf" (%{NAME})$")
_INCOMING = re.compile(rf"\[ (%{NAME}), %({NAME}) \]")
_TARGET = re.compile(rf"label %({NAME})")
_CALL = re.compile(rf"(?:\w+ )?call .*?@({NAME})\(")
_GLOBAL = re.compile(rf"^@({NAME}) = ((?:\w+(?:\(\d+\))? )*?)global (.*)", re.MULTILINE)
_SIMPLE_TYPE = re.compile(rf"ptr(?: addrspace\([\d:]+\))?|i\d+\b|half|b?float|double|void|%{NAME}")
_BRACKET = re.compile(r'[{"]|\([^()]*[(,]|\[[^][]*[\[,]|<[^<>]*,|^$')
_AS_MLIR = (
    (r"<(\d+) x (\w+)>", r"vector<\1x\2>"),
    (r"<\{ ?", "struct<packed ("),
    (r" ?\}>", ")>"),
    (r"\{ ?", "struct<("),
    (r" ?\}", ")>"),
    (r"\[", "array<"),
    (r"\]", ">"),
    (r"ptr addrspace\(([\d:]+)\)", r"ptr<\1>"),
    (r"half\b", "f16"),
    (r"bfloat\b", "bf16"),
    (r"float\b", "f32"),
    (r"double\b", "f64"),
)


def leading_type(text: str) -> str:
    """Return the LLVM type that `text` starts with, or "" if it starts with none."""
    if text[:1] in ("{", "[", "<"):
        return text[: bracketed(text, 0)[1]]
    match = _SIMPLE_TYPE.match(text)
    return match[0] if match else ""


@lru_cache(maxsize=1 << 12)
def as_type(text: str) -> Type:
    """Parse a type in LLVM's syntax into the type that stands for it in MLIR."""
    for pattern, replacement in _AS_MLIR:
        text = re.sub(pattern, replacement, text)
    return parse_type(text)


def operands(text: str) -> list[str]:
    """Return the parts of `text` between the commas that stand outside all brackets."""
    return bracketed(f"({text})", 0)[0] if _BRACKET.search(text) else text.split(", ")


@dataclass(slots=True, eq=False)
class Instruction:
    result: str
    body: str
    text: str

    def uses(self) -> list[str]:
        """Return the local names among the instruction's operands. Debug uses are left out."""
        is_exempt = self.body[0] == "#" or "metadata " in self.body
        return [] if is_exempt else _USE.findall(self.body)

    def incoming(self) -> list[tuple[str, str]]:
        """Return each local name that a phi instruction takes, with its predecessor's label."""
        return _INCOMING.findall(self.body)

    def call(self) -> tuple[str, list[Type]]:
        """Return the callee and the argument types of a direct call, or else ("", [])."""
        match = _CALL.match(self.body)
        if match is None:
            return "", []
        arguments = bracketed(self.body, match.end() - 1)[0]
        return match[1].strip('"'), [as_type(leading_type(argument)) for argument in arguments]

    def access(self) -> tuple[Type, str] | None:
        """Return the accessed type and the address of a load or a store, or else None."""
        match = re.match(r"(?:load|store) (?:atomic )?(?:volatile )?(.*)", self.body)
        if match is None:
            return None
        value, address = operands(match[1])[:2]
        name = re.search(rf"[%@]{NAME}", address)
        return as_type(leading_type(value)), name[0] if name else address

    def field_type(self) -> Type | None:
        """Return the type of the struct field that a constant getelementptr selects, or None."""
        match = re.match(r"getelementptr (?:inbounds |nuw |nusw )*(\{.*)", self.body)
        if match is None:
            return None
        base, _, _, *indices = operands(match[1])
        type = as_type(base)
        for index in (text.split()[-1] for text in indices if not text.startswith("!")):
            if type.sort is not Sort.STRUCT or not index.isdigit():
                return None
            type = type.members[int(index)]
        return type


@dataclass(frozen=True, slots=True)
class Alloca:
    name: str
    type: Type
    count: int | None
    """The number of elements that are allocated, or None if that is not a constant."""
    space: int
    block: str
    instruction: Instruction

    @property
    def text(self) -> str:
        return self.instruction.text

    @property
    def is_named(self) -> bool:
        return any(map(str.isalpha, self.name))


@dataclass(slots=True)
class Block:
    label: str
    instructions: list[Instruction] = field(default_factory=list)

    def successors(self) -> list[str]:
        return _TARGET.findall(self.instructions[-1].body) if self.instructions else []


@dataclass
class Function:
    name: str
    result: str
    parameters: list[str]
    """The type and the attributes of each parameter, without its name."""
    names: list[str]
    """The names of the parameters. A declaration has none."""
    blocks: list[Block] = field(default_factory=list)

    def parameter_types(self) -> list[Type]:
        return [as_type(leading_type(parameter)) for parameter in self.parameters]

    def instructions(self) -> Iterator[Instruction]:
        return (instruction for block in self.blocks for instruction in block.instructions)

    @cached_property
    def edges(self) -> graph.Graph:
        number = {block.label: index for index, block in enumerate(self.blocks)}
        return [[number[label] for label in block.successors()] for block in self.blocks]

    @cached_property
    def allocas(self) -> list[Alloca]:
        """The function's allocas in reachable blocks.

        Outlining leaves unreachable blocks behind.
        """
        reached = graph.reachable_from(self.edges, 0) | 1 if self.blocks else 0
        return [
            _alloca(instruction, block)
            for index, block in enumerate(self.blocks)
            if reached >> index & 1
            for instruction in block.instructions
            if instruction.body.startswith("alloca ")
        ]


def _alloca(instruction: Instruction, block: Block) -> Alloca:
    return Alloca(instruction.result, *_allocated(instruction.body), block.label, instruction)


@lru_cache(maxsize=1 << 10)
def _allocated(body: str) -> tuple[Type, int | None, int]:
    """Return the type, the constant count and the address space of an alloca instruction."""
    type, *rest = operands(body.removeprefix("alloca "))
    count = next((item.split()[-1] for item in rest if re.match(r"i\d+ ", item)), "1")
    space = re.search(r", addrspace\((\d+)\)", body[len("alloca ") + len(type) :])
    return as_type(type), int(count) if count.isdigit() else None, int(space[1]) if space else 0


@dataclass(frozen=True)
class LlvmModule:
    text: str

    @cached_property
    def triple(self) -> str:
        return self._of_target("triple")

    @cached_property
    def data_layout(self) -> str:
        return self._of_target("datalayout")

    def _of_target(self, name: str) -> str:
        match = re.search(rf'\ntarget {name} = "(.*)"', "\n" + self.text)
        return match[1] if match else ""

    @property
    def is_for_device(self) -> bool:
        return self.triple.startswith(("amdgcn", "nvptx"))

    @property
    def calls_runtime(self) -> bool:
        """Whether the module calls the OpenMP runtime."""
        return "@__kmpc_" in self.text

    @cached_property
    def alloca_space(self) -> int:
        match = re.search(r"\bA(\d+)", self.data_layout)
        return int(match[1]) if match else 0

    def variables(self) -> dict[str, Type]:
        """Return the type of each mutable global that the module defines, by name."""
        return {
            name.strip('"'): as_type(leading_type(rest))
            for name, linkage, rest in _GLOBAL.findall(self.text)
            if "extern" not in linkage
        }

    @cached_property
    def functions(self) -> dict[str, Function]:
        functions: dict[str, Function] = {}
        blocks: list[Block] | None = None
        for line in _CONTINUATION.sub("", self.text).split("\n"):
            if blocks is None:
                if header := _header(line) if line.startswith(("define ", "declare ")) else None:
                    function = functions[header[0]] = Function(*header)
                    blocks = function.blocks if line.startswith("define") else None
            elif line == "}":
                blocks = None
            elif line[:1] != " " and (label := _LABEL.match(line)):
                blocks.append(Block(label[1]))
            elif line := line.strip():
                if not blocks:
                    # An entry block with no label takes the number after the last argument's.
                    blocks.append(Block(str(sum(name[1:].isdigit() for name in function.names))))
                result, _, body = line.partition(" = ") if line[0] == "%" else ("", "", line)
                blocks[-1].instructions.append(Instruction(result, body, line))
        return functions


@lru_cache(maxsize=1 << 10)
def _header(line: str) -> tuple[str, str, list[str], list[str]] | None:
    """Parse a `define` or `declare` line into its name, result, parameters and their names."""
    if (header := _HEADER.match(line)) is None:
        return None
    words = re.sub(r"\b\w+\([^()]*\) ", "", header[1] + " ").strip()
    start = re.search(r"[{[<]|\bptr\b|\S+$", words)
    result = header[1][header[1].rfind("ptr") :] if start and start[0] == "ptr" else ""
    items = bracketed(line, header.end() - 1)[0]
    return (
        header[2].strip('"'),
        result or words[start.start() if start else 0 :],
        [_PARAMETER.sub("", item) for item in items],
        [name for item in items for name in _PARAMETER.findall(item)],
    )
