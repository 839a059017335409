"""Detours: ways to reach a place by another name, or from another region, function or thread.

Each takes a place and returns the same element of memory, or None if it does not apply.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import prod

from scopecheck.ir import Block, Op, Value, attributes
from scopecheck.ir.editing import split_block
from scopecheck.ir.operands import DYNAMIC_NUMBER, SEGMENTS, constant_integer
from scopecheck.ir.symbols import form_of
from scopecheck.ir.types import DYNAMIC, shaped, strides_of
from scopefuzz.mutate.places import Place, global_again, local_buffer
from scopefuzz.mutate.site import Site, block_of
from scopefuzz.mutate.visibility import carry

Detour = Callable[[Place], Place | None]


def _sizes(*sizes: int) -> dict[str, str]:
    return {SEGMENTS: attributes.array(sizes)}


def _view(
    place: Place, name: str, type: str, dynamic: Sequence[Value], *numbers: Sequence[int]
) -> Place:
    names = ("static_offsets", "static_sizes", "static_strides")
    properties = {key: attributes.array(some, 64) for key, some in zip(names, numbers, strict=True)}
    properties |= _sizes(1, len(dynamic), 0, 0)
    return place.named(place.site.add(name, [place.memory, *dynamic], [type], **properties).result)


def cast(place: Place) -> Place | None:
    """A cast that forgets the sizes, or for a pointer one to an integer and back."""
    site = place.site
    if place.is_raw:
        number = site.add("llvm.ptrtoint", [place.memory], ["i64"]).result
        return place.named(site.add("llvm.inttoptr", [number], [place.memory.type]).result)
    rank = len(place.type.shape)
    vague = shaped("memref", [DYNAMIC] * rank, place.element)
    type = vague if place.is_contiguous else place.memory.type
    return place.named(site.add("memref.cast", [place.memory], [type]).result)


def window(place: Place) -> Place | None:
    """A view that starts at the element, so that its indices are others."""
    site, shape = place.site, place.type.shape
    if place.is_raw:
        distance = site.choices.pick((0, 1, 4))
        for step in dict.fromkeys((distance, -distance)):
            offsets = {"elem_type": "i8", "rawConstantIndices": attributes.array([step])}
            pointer = site.add("llvm.getelementptr", [place.memory], [place.memory.type], **offsets)
            place = place.named(pointer.result)
        return place
    if not (place.is_contiguous and shape) or DYNAMIC in shape[1:]:
        return None
    known, strides = list(map(constant_integer, place.indices)), strides_of(shape)
    dynamic = [index for index, number in zip(place.indices, known, strict=True) if number is None]
    offset = "?" if dynamic else sum((n or 0) * s for n, s in zip(known, strides, strict=True))
    ones, starts = [1] * len(shape), [DYNAMIC_NUMBER if n is None else n for n in known]
    layout = f"strided<{list(strides)}, offset: {offset}>".replace(", offset: 0>", ">")
    type = shaped("memref", ones, place.element, layout)
    view = _view(place, "memref.subview", type, dynamic, starts, ones, ones)
    return replace(view, indices=[site.integer(0)] * len(shape))


def reshaped(place: Place) -> Place | None:
    """A view with one more dimension."""
    if not place.is_contiguous or DYNAMIC in (shape := place.type.shape):
        return None
    sizes, strides = (1, *shape), (prod(shape), *strides_of(shape))
    type = shaped("memref", sizes, place.element)
    view = _view(place, "memref.reinterpret_cast", type, (), [0], sizes, strides)
    return replace(view, indices=[place.site.integer(0), *place.indices])


def _alternatives(place: Place) -> tuple[Value, list[Value]]:
    """Return a condition, and the memory and another in either order."""
    site, both = place.site, [place.memory, place.other_buffer()]
    if condition := site.new_argument("i1"):
        return condition, site.choices.shuffled(both)
    return site.integer(0, "i1"), both[::-1]


def selected(place: Place) -> Place | None:
    condition, both = _alternatives(place)
    return place.named(place.site.select(condition, *both))


def yielded(place: Place) -> Place | None:
    condition, both = _alternatives(place)
    blocks = [block_of("scf.yield", memory) for memory in both]
    return place.named(place.site.add("scf.if", [condition], [place.memory.type], blocks).result)


def passed_to_a_block(place: Place) -> Place | None:
    """The argument of a block, which gets the memory on one edge and other memory on another."""
    if place.site.op.parent_op is not place.site.function:
        place = _inside(place, "scf.execute_region", "scf.yield")
    site, (condition, both) = place.site, _alternatives(place)
    head, name = site.block, "llvm.cond_br" if site.is_in_llvm else "cf.cond_br"
    rest, other = split_block(site.add(name, [condition, both[0]], **_sizes(1, 1, 0))), Block()
    # LLVM's branches may not pass two values to one block, so the second edge has its own.
    other.append(Op(name.replace("cond_", ""), both[1:], successors=[rest]))
    head.ops[-1].successors = [rest, other]
    assert head.parent is not None
    head.parent.append(other)
    return place.named(rest.add_argument(place.memory.type))


def carried(place: Place) -> Place | None:
    """A loop's argument, which is the memory only in the first iteration or only in later ones."""
    loops = [op for op in place.site.op.ancestors() if op.opdef.carries_results]
    if not (loops and place.site.at(loops[0]).sees(place.memory)):
        place = in_a_loop(place)
    loop = next(op for op in place.site.op.ancestors() if op.opdef.carries_results)
    first, later = place.site.choices.shuffled([place.memory, place.other_buffer()])
    argument, _ = carry(loop, first, len(loop.results))
    loop.regions[0].entry.ops[-1].operands[-1] = later
    return place.named(argument)


def another_argument(place: Place) -> Place | None:
    """A new argument of the function, which some calls make overlap the others."""
    is_argument = place.root.owner is place.site.start.block
    memory = place.site.new_argument(place.memory.type) if is_argument else None
    return place.named(memory) if memory else None


def stored(place: Place) -> Place | None:
    """The memory's address after it was stored and loaded again."""
    site, type = place.site, place.memory.type
    slot = local_buffer(site.start, "!llvm.ptr" if place.is_raw else shaped("memref", (), type))
    holder = Place(site, slot, (), type)
    holder.store(place.memory)
    return place.named(holder.load())


def _call(site: Site, arguments: Sequence[Value], results: Sequence[str]) -> tuple[Op, Block]:
    """Add a call of a new function that only returns, and return the call and that body."""
    types = [value.type for value in arguments]
    body = block_of(form_of(site.function).return_op, arguments=types)
    return site.call("helper", arguments, results, body), body


def returned(place: Place) -> Place | None:
    call, body = _call(place.site, [place.memory], [place.memory.type])
    body.ops[-1].operands = [*body.arguments]
    return place.named(call.result)


def in_a_callee(place: Place) -> Place | None:
    """A new function, which is passed the memory, or takes a global's address itself."""
    is_passed = not place.is_global or place.site.choices.chance(0.2)
    _, body = _call(place.site, [*place.indices, *[place.memory] * is_passed], ())
    indices = body.arguments[: len(place.indices)]
    inside = replace(place, site=place.site.at(body.ops[-1]), indices=indices)
    return inside.named(body.arguments[-1]) if is_passed else global_again(inside)


def _inside(
    place: Place, name: str, end: str, operands: Sequence[Value] = (), /, **properties: str
) -> Place:
    """Return the place in the body of a new op, which is a loop if it has operands."""
    body = block_of(end, arguments=["index"] * bool(operands))
    place.site.add(name, operands, (), [body], **properties)
    return replace(place, site=place.site.at(body.ops[-1]))


def in_a_branch(place: Place) -> Place | None:
    site, blocks = place.site, [block_of("scf.yield"), block_of("scf.yield")]
    condition = site.new_argument("i1")
    taken = site.choices.below(2) if condition else 0
    site.add("scf.if", [condition or site.integer(1, "i1")], (), blocks)
    return replace(place, site=site.at(blocks[taken].ops[-1]))


def in_a_loop(place: Place) -> Place:
    return _inside(place, "scf.for", "scf.yield", [place.site.integer(n) for n in (0, 2, 1)])


def in_a_region(place: Place) -> Place | None:
    if place.is_raw or place.site.choices.chance(0.5):
        return _inside(place, "scf.execute_region", "scf.yield")
    return _inside(place, "memref.alloca_scope", "memref.alloca_scope.return")


def on_another_thread(place: Place) -> Place | None:
    """The one iteration of a parallel loop, one thread of a team, or a task that is awaited."""
    site = place.site
    needed = ["scf-parallel", "omp-parallel", "async-tasks"]
    match site.choices.pick([name for name in needed if name in site.context.features] or [""]):
        case "scf-parallel":
            bounds = [site.integer(number) for number in (0, 1, 1)]
            return _inside(place, "scf.parallel", "scf.reduce", bounds, **_sizes(1, 1, 1, 0))
        case "omp-parallel":
            team = _inside(place, "omp.parallel", "omp.terminator", **_sizes(*[0] * 6))
            return _inside(team, "omp.master", "omp.terminator")
        case "async-tasks":
            body = block_of("async.yield")
            task = site.add("async.execute", (), ["!async.token"], [body], **_sizes(0, 0))
            site.add("async.await", task.results)
            return replace(place, site=site.at(body.ops[-1]))
    return None


NAMES: Sequence[Detour] = (
    *(cast, window, window, reshaped, selected, yielded),
    *(passed_to_a_block, carried, carried, another_argument, stored, returned),
)
"""The detours that give the memory another name. One that is listed twice is more likely."""
NESTINGS: Sequence[Detour] = (
    *(in_a_callee, in_a_callee, in_a_callee, in_a_branch, in_a_branch),
    *(in_a_loop, in_a_region, on_another_thread),
)
