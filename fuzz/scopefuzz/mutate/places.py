"""Place, an element of memory as some point of a program names it, and the buffers behind it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from math import prod

from scopecheck.ir import Op, Region, Value, attributes
from scopecheck.ir.editing import clone_op, replace_uses
from scopecheck.ir.operands import SEGMENTS, constant_integer
from scopecheck.ir.types import DYNAMIC, Sort, Type, parse_type, shaped
from scopefuzz.mutate.site import Site, block_of

_NUMBERS = (Sort.INTEGER, Sort.FLOAT)
_LARGEST_BUFFER = 256
"""The most elements of a buffer that is made anew, as copying it in a loop must be quick."""
_RAW_BUFFER = "!llvm.array<32 x i64>"


@dataclass(frozen=True, slots=True)
class Place:
    """A memref with indices, or a pointer, and the site at which both can be used."""

    site: Site
    memory: Value
    indices: Sequence[Value]
    element: str

    @classmethod
    def accessed_at(cls, site: Site) -> Place | None:
        """Return a number in memory that the site's op touches, or None if it touches none."""
        op = site.op
        sorts = [parse_type(value.type).sort for value in op.operands]
        options = [at for at, sort in enumerate(sorts) if sort in (Sort.MEMREF, Sort.POINTER)]
        if not options or op.opdef.frees:
            return None
        at = site.choices.pick(options)
        memory, type = op.operands[at], parse_type(op.operands[at].type)
        if type.sort is Sort.POINTER:
            moved = op.results if op.opdef.is_load else op.operands[: op.opdef.is_store]
            element = next((v.type for v in moved if parse_type(v.type).sort in _NUMBERS), "i32")
            return cls(site, memory, (), element)
        if type.is_unranked or type.element.sort not in _NUMBERS or 0 in type.shape:
            return None
        indices = list(takewhile(lambda value: value.type == "index", op.operands[at + 1 :]))
        if len(indices) != len(type.shape) or site.choices.chance(0.1):
            indices = [site.integer(site.choices.below(max(n, 1))) for n in type.shape]
        return cls(site, memory, indices, type.element.text)

    @property
    def type(self) -> Type:
        return parse_type(self.memory.type)

    @property
    def is_raw(self) -> bool:
        return self.type.sort is Sort.POINTER

    @property
    def is_contiguous(self) -> bool:
        """Whether the memory is a memref with the usual layout and memory space."""
        return not self.is_raw and self.memory.type == shaped(
            "memref", self.type.shape, self.element
        )

    @property
    def is_global(self) -> bool:
        op = self.memory.definer
        return bool(op and not (op.operands or op.regions or op.opdef.is_call) and _names(op))

    @property
    def root(self) -> Value:
        """The buffer that the memory is a view of."""
        value = self.memory
        while (op := value.definer) and op.opdef.is_view:
            value = op.operands[0]
        return value

    def at(self, site: Site) -> Place:
        """Return the place at a site that can use its memory. An index that it cannot use is 0."""
        indices = [
            index if site.sees(index) else site.integer(constant_integer(index) or 0)
            for index in self.indices
        ]
        return replace(self, site=site, indices=indices)

    def named(self, memory: Value) -> Place:
        return replace(self, memory=memory)

    def load(self) -> Value:
        name = "llvm.load" if self.is_raw else "memref.load"
        return self.site.add(name, [self.memory, *self.indices], [self.element]).result

    def store(self, value: Value) -> None:
        name = "llvm.store" if self.is_raw else "memref.store"
        self.site.add(name, [value, self.memory, *self.indices])

    def other_buffer(self, *, is_filled: bool = False) -> Value:
        """Return other memory of the same type, or this memory if no other can be made."""
        start, type = self.site.start, self.memory.type
        if not _can_be_made(type):
            return start.new_argument(type) or self.memory
        if is_filled or start.choices.chance(0.3):
            return new_global(start, type)
        local = self.named(local_buffer(start, type)).at(start)
        local.store(start.integer(5, self.element))
        return local.memory


def _names(op: Op) -> bool:
    return any(text.startswith("@") for text in op.properties.values())


def _can_be_made(text: str) -> bool:
    type = parse_type(text)
    if type.sort is not Sort.MEMREF:
        return text == "!llvm.ptr"
    is_plain = text == shaped("memref", type.shape, type.element.text)
    is_small = DYNAMIC not in type.shape and 0 < prod(type.shape) <= _LARGEST_BUFFER
    return is_plain and is_small and type.element.sort in _NUMBERS


def local_buffer(site: Site, type: str) -> Value:
    if parse_type(type).sort is Sort.POINTER:
        return site.add(
            "llvm.alloca", [site.integer(1, "i64")], [type], elem_type=_RAW_BUFFER
        ).result
    return site.add("memref.alloca", (), [type], **{SEGMENTS: attributes.array([0, 0])}).result


def new_global(site: Site, text: str) -> Value:
    """Add a public global whose elements differ, and return its memory."""
    type, name = parse_type(text), site.new_symbol("global")
    is_raw = type.sort is Sort.POINTER
    held = parse_type("tensor<32xi64>" if is_raw else text.replace("memref", "tensor", 1))
    literals = [attributes.literal(n % 7 + 1, held.element) for n in range(prod(held.shape))]
    contents, reference = attributes.dense(literals, held), attributes.reference(name)
    if is_raw:
        properties = {"global_type": _RAW_BUFFER, "linkage": "#llvm.linkage<external>"}
        properties |= {"addr_space": "0 : i32", "sym_name": f'"{name}"', "value": contents}
        site.module.body.insert(0, Op("llvm.mlir.global", (), (), properties, [Region()]))
        return site.add("llvm.mlir.addressof", (), [text], global_name=reference).result
    properties = {"initial_value": contents, "sym_name": f'"{name}"', "type": text}
    site.module.body.insert(0, Op("memref.global", (), (), properties))
    return site.add("memref.get_global", (), [text], name=reference).result


def global_again(place: Place) -> Place:
    """Return a global's place with the address taken anew."""
    assert place.memory.definer is not None
    return place.named(place.site.op.insert_before(clone_op(place.memory.definer)).result)


def shifted(place: Place) -> Place:
    """Move the element away from index 0, in all ops that name it as the place does.

    Tests like index 0, at which an offset that is lost or added twice makes no difference.
    """
    site, indices = place.site, list(place.indices)
    users = [op for op in site.function.walk() if place.memory in op.operands and not op.regions]
    for axis, (old, extent) in enumerate(zip(place.indices, place.type.shape, strict=True)):
        if extent > 1 and constant_integer(old) == 0:
            indices[axis] = new = site.start.integer(site.choices.between(1, extent - 1))
            for op in users:
                start = op.operands.index(place.memory) + 1 + axis
                if op.operands[start : start + 1] == [old]:
                    op.operands[start] = new
    return replace(place, indices=indices)


def moved(place: Place) -> Place:
    """Move an argument's or an allocation's contents to a global or a local buffer, if it can be.

    A pass reasons differently about each: only some can be reached by a callee, or be another's.
    """
    site, root = place.site, place.root
    maker, start = root.definer, place.site.start
    is_argument = root.owner is start.block
    is_allocated = maker and (maker.opdef.is_alloca or maker.opdef.is_heap_allocation)
    users = [op for op in site.function.walk() if root in op.operands]
    if not (_can_be_made(root.type) and (is_argument or is_allocated)):
        return place
    if any(op.opdef.frees for op in users):
        return place
    is_local = is_argument and not place.is_raw and site.choices.chance(0.5)
    new = local_buffer(start, root.type) if is_local else new_global(start, root.type)
    replace_uses(site.function, {root: new})
    if is_local:
        _copy(start, root, new)
        for end in (op for op in site.function.walk() if op.opdef.is_return):
            _copy(site.at(end), new, root)
    return place.named(new) if place.memory is root else place


def _copy(site: Site, source: Value, target: Value) -> None:
    """Copy a buffer with loads and stores, so that neither's address is seen to escape."""
    type, indices = parse_type(source.type), list[Value]()
    for extent in type.shape:
        body = block_of("scf.yield", arguments=["index"])
        site.add("scf.for", [site.integer(number) for number in (0, extent, 1)], (), [body])
        site, indices = site.at(body.ops[-1]), [*indices, *body.arguments]
    place = Place(site, source, indices, type.element.text)
    place.named(target).store(place.load())
