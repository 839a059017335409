"""Puts an access to memory among the ops that a pass rewrites, where it may forbid the rewrite.

An obstacle is a read, a write or a free of what an op of the program touches, reached by some
detours. A right pass sees through each or gives up. A wrong one rewrites all the same.
"""

from __future__ import annotations

from collections.abc import Callable

from scopecheck.ir import Value
from scopecheck.ir.operands import SEGMENTS
from scopecheck.ir.types import Sort, parse_type, shaped
from scopefuzz.mutate import places
from scopefuzz.mutate.detours import NAMES, NESTINGS
from scopefuzz.mutate.insertion import is_open
from scopefuzz.mutate.places import Place
from scopefuzz.mutate.site import Site, block_of
from scopefuzz.mutate.visibility import show

_WAY = ((NAMES, 0.7), (NESTINGS, 0.6), (NAMES, 0.12), (NESTINGS, 0.12))
"""The kinds of detour in the order in which they are taken, each with its chance."""


def obstructed(site: Site) -> bool:
    choices = site.choices
    is_in_reach = is_open(site.op) and site.function in site.module.body.ops
    if not (is_in_reach and (place := Place.accessed_at(site))):
        return False
    old = set(site.module.op.walk())
    effect = choices.pick(_EFFECTS)
    if effect is _free and (last := _after_the_last_use(place)):
        place = last
    else:
        effect = _write if effect is _free else effect
        place = places.shifted(place) if choices.chance(0.5) else place
        place = places.moved(place) if choices.chance(0.35) else place
        place = place.at(_point_near(place))
    # A global's address, taken anew, is already another name.
    for detours, rate in _WAY[place.is_global :]:
        if choices.chance(rate):
            place = choices.pick(detours)(place) or place
    effect(places.global_again(place) if place.is_global else place)
    site.context.respell([op for op in site.module.op.walk() if op not in old])
    return True


def rehomed(site: Site) -> bool:
    """Move what the op touches to a global or a local buffer."""
    place = Place.accessed_at(site) if site.function in site.module.body.ops else None
    return place is not None and place.root is not places.moved(place).root


def _point_near(place: Place) -> Site:
    """Return the site just before or after the place's op, or one elsewhere in its function."""
    site = place.site
    ops = site.function.walk()[1:]
    some = [op for op in ops if op in site.context.focus or op.parent is site.block]
    other = site.at(site.choices.pick(some))
    is_usable = is_open(other.op) and other.sees(place.memory)
    return site.choices.pick((site, site.next, other if is_usable else site))


def _number(place: Place, type: str = "") -> Value:
    return place.site.integer(place.site.choices.between(41, 99) | 1, type or place.element)


def _read(place: Place) -> None:
    show(place.site, place.load())


def _write(place: Place) -> None:
    place.store(_number(place))


def _update(place: Place) -> None:
    """Exchange the element atomically, which is a read and a write in one op."""
    site, operands = place.site, [place.memory, *place.indices]
    if place.is_raw:
        operands.append(_number(place))
        op = site.add(
            "llvm.atomicrmw", operands, [place.element], bin_op="0 : i64", ordering="2 : i64"
        )
    else:
        body = block_of("memref.atomic_yield", _number(place), arguments=[place.element])
        op = site.add("memref.generic_atomic_rmw", operands, [place.element], [body])
    show(site, op.result)


def _copy(place: Place) -> None:
    """Copy the memory to or from other memory, so that no index tells which element is meant."""
    site, other = place.site, place.named(place.other_buffer(is_filled=True))
    source, target = site.choices.shuffled([place, other])
    if place.is_raw:
        size = site.integer((parse_type(place.element).width + 7) // 8, "i64")
        site.add("llvm.intr.memmove", [target.memory, source.memory, size], isVolatile="false")
    elif source.memory is not target.memory:
        site.add("memref.copy", [source.memory, target.memory])


def _as_another_type(place: Place) -> None:
    """Read or write the element as a vector, or through a pointer one byte of it."""
    site, is_read = place.site, place.site.choices.chance(0.4)
    if place.is_raw or not place.indices:
        narrow = Place(site, place.memory, (), "i8") if place.is_raw else place
        (_read if is_read else _write)(narrow)
        return
    lanes, operands = shaped("vector", [1], place.element), [place.memory, *place.indices]
    if is_read:
        show(site, site.add("vector.load", operands, [lanes]).result)
    else:
        site.add("vector.store", [_number(place, lanes), *operands])


def _free(place: Place) -> None:
    place.site.add("memref.dealloc", [place.memory])


def _after_the_last_use(place: Place) -> Place | None:
    """Return the place just after the last use of its buffer, which is then to be freed there.

    The buffer must be a local one. It moves to the heap, and loses the free that it had.
    """
    maker = place.memory.definer
    if not (maker and maker.has(SEGMENTS) and maker.parent and place.type.sort is Sort.MEMREF):
        return None
    if not (maker.opdef.is_alloca or maker.opdef.is_heap_allocation):
        return None
    maker.rename("memref.alloc")
    names, last = {place.memory}, maker
    for op in list(maker.parent.ops):
        if op.opdef.frees and op.operands == [place.memory]:
            op.detach()
        elif any(not names.isdisjoint(inner.operands) for inner in op.walk()):
            names.update(v for v in op.results if parse_type(v.type).sort is Sort.MEMREF)
            last = op
    return place.at(place.site.at(last).next)


_EFFECTS: tuple[Callable[[Place], None], ...] = (
    *(_write, _write, _write, _write, _write, _read, _read, _read),
    *(_update, _copy, _copy, _as_another_type, _free),
)
