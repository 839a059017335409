"""Ops, blocks, regions and values.

Types and attributes stay the text that MLIR printed, so unknown dialects need no support;
`types` and `attributes` interpret that text on demand. Nothing here enforces validity: the oracles
must be able to hold the broken IR that they judge.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Final

from scopecheck.ir.opdef import OPDEFS, module_name

Attributes = Mapping[str, str]
"""A map from an attribute's name to its printed value, which is empty for a unit attribute.

Ops share these maps, so they are never mutated.
"""

NO_ATTRIBUTES: Attributes = {}


class Value:
    """An op's result or a block's argument. `owner` is None if nothing defines it."""

    __slots__ = ("owner", "type")

    def __init__(self, type: str, owner: Op | Block | None = None) -> None:
        self.type = type
        self.owner = owner

    @property
    def definer(self) -> Op | None:
        """The op that has this value as a result, or None for a block argument."""
        return self.owner if isinstance(self.owner, Op) else None


class Op:
    __slots__ = (
        "attributes",
        "location",
        "name",
        "opdef",
        "operands",
        "parent",
        "properties",
        "regions",
        "results",
        "successors",
    )

    def __init__(
        self,
        name: str,
        operands: Iterable[Value] = (),
        result_types: Sequence[str] = (),
        properties: Attributes = NO_ATTRIBUTES,
        regions: Sequence[Region] = (),
        successors: Sequence[Block] = (),
    ) -> None:
        self.name: Final = name
        self.opdef = OPDEFS[name]
        self.operands = [*operands]
        if len(result_types) == 1:
            self.results = [Value(result_types[0], self)]
        else:
            self.results = [Value(type, self) for type in result_types] if result_types else []
        self.properties = properties
        self.attributes = NO_ATTRIBUTES
        self.regions = regions
        self.successors = successors
        self.location = ""
        self.parent: Block | None = None
        if regions:
            for region in regions:
                region.parent = self

    def rename(self, name: str) -> None:
        self.name, self.opdef = name, OPDEFS[name]  # type: ignore[misc]

    @property
    def result(self) -> Value:
        return self.results[0]

    @property
    def parent_op(self) -> Op | None:
        block = self.parent
        return block.parent.parent if block and block.parent else None

    @property
    def is_in_fixed_form(self) -> bool:
        """Whether the op lies within an op whose body is fixed by its name, as in `linalg.add`.

        The verifier accepts any body there, but passes go by the outer op's name.
        """
        return any(holder.opdef.has_fixed_form for holder in self.ancestors())

    def get(self, name: str, default: str = "") -> str:
        """Return an attribute's text, whether the op keeps it as a property or not."""
        found = self.properties.get(name)
        return self.attributes.get(name, default) if found is None else found

    def has(self, name: str) -> bool:
        return name in self.properties or name in self.attributes

    def is_set(self, flag: str) -> bool:
        """Whether the op has a unit attribute. A unit property that is absent prints as `false`."""
        return self.get(flag, "false") != "false"

    def set(self, name: str, text: str | None) -> None:
        """Set an inherent attribute, or remove it if `text` is None."""
        place = "attributes" if name in self.attributes else "properties"
        updated = {**getattr(self, place), name: text}
        setattr(self, place, {key: value for key, value in updated.items() if value is not None})

    def add_result(self, type: str) -> Value:
        self.results.append(Value(type, self))
        return self.results[-1]

    def ancestors(self) -> Iterator[Op]:
        """Yield the ops around this op, innermost first."""
        op = self.parent_op
        while op is not None:
            yield op
            op = op.parent_op

    def top(self) -> Module:
        """Return the outermost op around this op as a module, without its file's aliases."""
        return Module([self, *self.ancestors()][-1])

    def walk(self) -> list[Op]:
        """Return this op and all ops within it, in printed order.

        The list is a snapshot, so the caller may edit the IR while iterating.
        """
        found = [self]
        for region in self.regions:
            region.collect(found)
        return found

    def detach(self) -> None:
        if self.parent is not None:
            self.parent.ops.remove(self)
            self.parent = None

    def insert_before(self, op: Op) -> Op:
        assert self.parent is not None
        return self.parent.insert(self.parent.ops.index(self), op)

    def insert_after(self, op: Op) -> Op:
        assert self.parent is not None
        return self.parent.insert(self.parent.ops.index(self) + 1, op)


class Block:
    __slots__ = ("argument_locations", "arguments", "ops", "parent")

    def __init__(self, argument_types: Iterable[str] = ()) -> None:
        self.arguments = [Value(type, self) for type in argument_types] if argument_types else []
        self.argument_locations: dict[Value, str] = {}
        self.ops: list[Op] = []
        self.parent: Region | None = None

    @property
    def successors(self) -> Sequence[Block]:
        return self.ops[-1].successors if self.ops else ()

    def add_argument(self, type: str) -> Value:
        self.arguments.append(Value(type, self))
        return self.arguments[-1]

    def append(self, op: Op) -> Op:
        op.parent = self
        self.ops.append(op)
        return op

    def insert(self, position: int, op: Op) -> Op:
        op.parent = self
        self.ops.insert(position, op)
        return op


class Region:
    __slots__ = ("blocks", "parent")

    def __init__(self, blocks: Iterable[Block] = ()) -> None:
        self.blocks: list[Block] = []
        self.parent: Op | None = None
        for block in blocks:
            self.append(block)

    @property
    def entry(self) -> Block:
        return self.blocks[0]

    def append(self, block: Block) -> Block:
        block.parent = self
        self.blocks.append(block)
        return block

    def collect(self, found: list[Op]) -> list[Op]:
        """Append every op within this region to `found`, in printed order."""
        for block in self.blocks:
            for op in block.ops:
                found.append(op)
                if op.regions:
                    for region in op.regions:
                        region.collect(found)
        return found


@dataclass(eq=False, slots=True)
class Module:
    """One file of IR: its top op, and the alias definitions and resources around it."""

    op: Op
    preamble: str = ""
    printed: str = ""
    """The cached text of the top op, or empty. A module that has this text must not be edited."""

    @classmethod
    def of(cls, ops: Iterable[Op]) -> Module:
        body = Block()
        for op in ops:
            body.append(op)
        return cls(Op(module_name(), regions=[Region([body])]))

    @property
    def body(self) -> Block:
        return self.op.regions[0].entry

    def symbols(self) -> dict[str, Op]:
        """Return the top-level ops that define a symbol, by the symbol's name."""
        return {op.get("sym_name")[1:-1]: op for op in self.body.ops if op.has("sym_name")}

    def attribute(self, text: str) -> str:
        """Return the definition of the alias `text`, or `text` itself if it is no alias."""
        definitions = (line.partition(" = ") for line in self.preamble.splitlines())
        return next((value for alias, _, value in definitions if alias == text), text)

    def op_count(self) -> int:
        """Return the number of ops at any depth, without the top op."""
        return len(self.op.walk()) - 1
