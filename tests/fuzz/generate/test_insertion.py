"""Statements that are added to a program leave it valid, and leave what it did alone."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.generator import rejected
from scopecheck.engine.interpreter import Interpreter
from scopecheck.engine.runs import Ending
from scopecheck.ir.editing import clone_module
from scopecheck.oracles.dominance import undominated_uses
from scopecheck.oracles.execution.refinement import difference
from scopefuzz.checking.subject import Subject
from scopefuzz.generate.core.choices import SeededChoices
from scopefuzz.generate.core.features import ALL_FEATURES, Profile, draw_features
from scopefuzz.generate.program import Recipe
from scopefuzz.mutate import insertion
from scopefuzz.strategy import DrawnChoices
from scopefuzz.targets import open_target
from support import CASES, case, mlir, recipes


def grown(module, choices, features=ALL_FEATURES):
    copy = clone_module(module)
    drawn = draw_features(choices, choices.pick(list(Profile)), features)
    for _ in range(3):
        insertion.add_statements(copy, choices.pick(insertion.points_of(copy)), choices, drawn, 15)
    return copy


@pytest.mark.parametrize("profile", list(Profile))
@settings(max_examples=10)
@given(data=st.data())
def test_a_program_stays_well_defined_and_gives_what_it_gave(profile, data):
    before = data.draw(recipes(profiles=[profile])).build()
    after = grown(before, DrawnChoices(data.draw))
    assert after.op_count() > before.op_count() and not any(undominated_uses(after))
    for call in (replace(call, declared=None) for call in Subject(before, range(2)).calls):
        old, new = (Interpreter(module).run(call, 10**7) for module in (before, after))
        assert (new.ending, new.guessed) == (Ending.RETURNED, False), new.detail
        new.calls = [entry for entry in new.calls if entry[0] in before.symbols()]
        old.volatile = new.volatile = None
        assert difference(call, old, new) is None


@pytest.mark.slow
def test_the_verifier_accepts_it_in_generated_programs_and_in_files():
    features = mlir().features
    modules = [Recipe.draw(p, seed, features).build() for p in Profile for seed in range(60)]
    modules += [case(path.stem) for path in sorted(CASES.glob("[!o]*.mlir"))] * 5
    larger = [grown(m, SeededChoices(seed), features) for seed, m in enumerate(modules)]
    assert rejected(mlir(), larger) == []


def test_old_values_are_used_but_only_arguments_decide_anything():
    module = open_target(mlir().name).read(
        """func.func @f(%a: i32) -> i32 {
      %p = arith.addi %a, %a overflow<nsw> : i32
      "unknown.op"() ({ "unknown.end"() : () -> () }) : () -> ()
      return %p : i32 }""",
        "the test",
    )
    points = insertion.points_of(module)
    assert [op.name for op in points] == ["arith.addi", "unknown.op", "func.return"]
    with insertion.open_scope(module, points[-1], SeededChoices(0), ALL_FEATURES, 0) as g:
        assert g.scope.values == {"i32": (points[0].operands[0],)}
        assert g.scope.fragile == (points[0].result,)
