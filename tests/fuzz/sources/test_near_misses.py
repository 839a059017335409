"""Obstacles reach the memory that they are meant to, and what they read is seen."""

from dataclasses import replace

import pytest

from scopecheck.engine.inputs.selection import FIRST_SITUATION
from scopecheck.evidence import Outcome, Status
from scopecheck.ir.editing import clone_module, replace_uses
from scopefuzz import mutate
from scopefuzz.checking.checker import Checker
from scopefuzz.checking.subject import Subject
from scopefuzz.generate.core.choices import SeededChoices
from scopefuzz.mutate import detours
from scopefuzz.mutate.places import Place
from scopefuzz.mutate.site import MutationContext, Site
from scopefuzz.mutate.slicing import slice_around
from scopefuzz.mutate.visibility import show
from support import RELEASES, ROOT, fired, ir, mlir

PROGRAMS = {
    "memref": """func.func @f(%m: memref<2x4xi32>, %v: i32) -> i32 {
      %i = arith.constant 1 : index
      memref.store %v, %m[%i, %i] : memref<2x4xi32>
      %r = memref.load %m[%i, %i] : memref<2x4xi32>
      return %r : i32 }""",
    "pointer": """llvm.func @f(%p: !llvm.ptr, %v: i32) -> i32 {
      llvm.store %v, %p : i32, !llvm.ptr
      %r = llvm.load %p : !llvm.ptr -> i32
      llvm.return %r : i32 }""",
}
DETOURS = list(dict.fromkeys((*detours.NAMES, *detours.NESTINGS)))


def before_the_load(kind, seed):
    """Return a program, and the element that it stores and loads as named just before the load."""
    module = ir(PROGRAMS[kind])
    load = next(op for op in module.op.walk() if op.opdef.is_load)
    context = MutationContext(SeededChoices(seed), mlir().features)
    site = Site(module, module.body.ops[0], load, context)
    return module, replace(Place.accessed_at(site), indices=load.operands[1:])


def difference(before, after):
    assert mlir().verified([before, after]) == [before, after]
    subject = Subject(before, [*range(8), *range(FIRST_SITUATION, FIRST_SITUATION + 4)])
    report = Checker(mlir()).compare(subject, Outcome(Status.OUTPUT, after))
    assert report.compared
    return bool(fired(report))


@pytest.mark.parametrize("kind", PROGRAMS)
@pytest.mark.parametrize("detour", DETOURS, ids=lambda detour: detour.__name__)
def test_a_detour_leads_to_the_same_element(kind, detour):
    """A write there changes what the load gives, and so makes it wrong to forward the store."""
    for is_written in (False, True):
        module, place = before_the_load(kind, 1)
        load, stored = place.site.op, place.site.start.block.arguments[1]
        place = detour(place) or place
        if is_written:
            place.store(place.site.integer(41, "i32"))
        forwarded = clone_module(module, copies := {})
        replace_uses(forwarded.op, {copies[load.result]: copies[stored]})
        assert difference(module, forwarded) is is_written


@pytest.mark.parametrize("kind", PROGRAMS)
@pytest.mark.parametrize("detour", DETOURS, ids=lambda detour: detour.__name__)
def test_what_is_read_after_a_detour_is_seen(kind, detour):
    module, place = before_the_load(kind, 2)
    place = detour(place) or place
    other = place.site.integer(41, "i32")
    show(place.site, read := place.load())
    wrong = clone_module(module, copies := {})
    replace_uses(wrong.op, {copies[read]: copies[other]})
    assert difference(module, wrong)


@pytest.mark.slow
@pytest.mark.parametrize("release", RELEASES)
def test_nearly_all_mutants_verify_on_each_release(release):
    target, tests = mlir(release), sorted((ROOT / "tests/faults/test").iterdir())
    texts = [text for path in tests for text in path.read_text().split("// -----")]
    texts = [text for text in texts if "overflow<" not in text]  # MLIR 17 lacks the flags.
    parents = [target.read_plainly(text, "the test") for text in texts]
    mutants = []
    for seed, parent in enumerate(parents * 20):
        context = MutationContext(SeededChoices(seed), target.features, parents, target.respell)
        mutants.append(mutate.mutant_of(parent, context)[0])
    assert len(target.verified(mutants)) > 0.9 * len(mutants)


def test_most_changes_are_made_at_the_focus():
    sums = "".join(f"%s{n} = arith.addi %v, %v : i32\n" for n in range(10))
    parent = ir(f"func.func @f(%v: i32) {{\n{sums}return }}")
    at_the_focus = 0
    for seed in range(40):
        chosen = (module := clone_module(parent)).op.walk()[5]
        mutate.apply(
            "op", module, MutationContext(SeededChoices(seed), frozenset(), focus={chosen})
        )
        at_the_focus += chosen.name != "arith.addi"
    assert 25 < at_the_focus < 40


def test_a_slice_keeps_what_an_op_computes_from_and_the_stores_to_its_memory():
    module = ir("""func.func @main(%m: memref<i32>, %n: memref<i32>, %v: i32, %c: i1) {
      %sum = arith.addi %v, %v : i32
      %product = arith.muli %v, %v : i32
      memref.store %sum, %m[] : memref<i32>
      memref.store %product, %n[] : memref<i32>
      scf.if %c { %r = memref.load %m[] : memref<i32> }
      return }""")
    part = slice_around(module, next(op for op in module.op.walk() if op.opdef.is_load))
    names = [op.name.partition(".")[2] for op in part.op.walk()[2:]]
    assert names == ["addi", "store", "if", "load", "yield", "return"]
    assert mlir().verified([part]) == [part]
