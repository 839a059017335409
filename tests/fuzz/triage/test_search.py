import traceback

import pytest

from scopecheck.ir import print_module, read_module
from scopefuzz.targets import open_target
from scopefuzz.triage.reduce import clauses, control, ops, rewording, search, symbols
from scopefuzz.triage.reduce.edit import Draft, Inapplicable
from scopefuzz.triage.reduce.search import Search
from support import generated, ir


def test_ops_of_unknown_dialects_are_removed_and_unwrapped():
    module = read_module("""
      "foo.func"() <{sym_name = "f"}> ({
      ^a(%x: !foo.t):
        %a = "foo.noise"(%x) : (!foo.t) -> !foo.t
        "foo.wrap"() ({ "foo.noise"(%a) : (!foo.t) -> ()
          "foo.bug"(%a) : (!foo.t) -> ()
          "foo.end"() : () -> () }) : () -> ()
        "foo.end"() : () -> () }) : () -> ()
      "foo.func"() <{sym_name = "g"}> ({ "foo.end"() : () -> () }) : () -> ()""")
    small = Search(
        module, lambda batch: ["foo.bug" in print_module(m) for m in batch], batch_ops=40
    ).run()
    assert [op.name for op in small.op.walk()[1:]] == ["foo.func", "foo.bug", "foo.end"]


def test_an_address_space_goes_and_the_clauses_of_openmp_stay_whole():
    alloca = "%p = llvm.alloca %n x i32 : (i32) -> !llvm.ptr<5>"
    module = ir(
        f"llvm.func @f(%n: i32) {{ omp.teams {{ {alloca}\nomp.terminator }}\nllvm.return }}"
    )
    (edit,), draft = rewording.leave_device(module), Draft(module)
    edit(draft)
    assert print_module(draft.finish()) == print_module(module).replace("ptr<5>", "ptr")


def test_a_condition_stays_constant_only_if_the_bug_needs_that():
    text = """func.func @f() { %c = arith.constant true
      scf.if %c { %p = memref.alloca() : memref<i32> }
      return }"""

    def reduced(*needed):
        return print_module(
            Search(
                ir(text),
                lambda batch: [all(n in print_module(m) for n in needed) for m in batch],
                4,
            ).run()
        )

    assert "constant" not in reduced("scf.if")
    assert "constant" in reduced("scf.if", "constant")


def test_a_test_may_answer_only_up_to_the_first_program_that_fails():
    (module,) = generated(open_target("reference"), "memory", 1)

    def until_one_fails(batch):
        verdicts = ["store" in print_module(candidate) for candidate in batch]
        return verdicts[: verdicts.index(True) + 1] if any(verdicts) else verdicts

    small = Search(module, until_one_fails, 500).run()
    assert "store" in print_module(small) and small.op_count() <= 5 < module.op_count()


EVERYTHING = """
func.func @f(%x: i7, %n: index, %p: !llvm.ptr) -> i7 {
  %sum = scf.for %i = %n to %n step %n iter_args(%s = %x) -> i7 {
    %t = arith.addi %s, %x : i7
    scf.yield %t : i7 }
  %c = arith.cmpi eq, %sum, %x : i7
  %threads = arith.index_cast %n : index to i32
  omp.parallel num_threads(%threads : i32) { omp.terminator }
  cf.cond_br %c, ^a, ^b(%x : i7)
^a: cf.br ^b(%sum : i7)
^b(%r: i7): return %r : i7 }"""


def exhaust(module):
    """Search while no candidate fails, so that every edit is made."""
    return Search(module, lambda batch: [False] * len(batch), 500).run()


def typo_in_the_search(monkeypatch, module, name, typo):
    """Give the error that ends a search once a function is replaced by one with a typo."""

    def planted(*arguments):
        return typo(*arguments)

    planted.__module__, planted.__qualname__ = module.__name__, name
    monkeypatch.setattr(module, name, planted)
    with pytest.raises(Exception) as caught:
        exhaust(ir(EVERYTHING))
    assert "planted" in [frame.name for frame in traceback.extract_tb(caught.tb)]
    return caught.value


@pytest.mark.parametrize(
    ("module", "name", "typo", "kind"),
    [
        (ops, "forward_operand", lambda draft, op, at: op.operands[at + 2], IndexError),
        (control, "unwrap", lambda draft, op, at: op.regoins, AttributeError),
        (control, "_keep_edge", lambda draft, op, at: op.properties["segments"], KeyError),
        (control, "_merge", lambda draft, op: op.parent.ops.index(op.parent), ValueError),
        (
            symbols,
            "_drop_result",
            lambda draft, op, at: symbols.form_of(op.parent_op),
            AssertionError,
        ),
        (clauses, "drop_operand", lambda draft, op, clause, at: clause + at, TypeError),
    ],
)
def test_a_typo_in_an_edit_ends_the_search_and_is_named(monkeypatch, module, name, typo, kind):
    error = typo_in_the_search(monkeypatch, module, name, typo)
    assert type(error) is kind
    (note,) = error.__notes__
    assert note.startswith(f"in the reduction edit {module.__name__.split('.')[-1]}.{name} on '")


def test_a_typo_in_a_pass_ends_the_search_and_is_named(monkeypatch):
    error = typo_in_the_search(monkeypatch, ops, "_earlier", lambda op, value: op.results[9])
    assert error.__notes__ == ["in the reduction pass ops.rewire_operands"]


def test_an_error_in_examining_a_candidate_names_the_edits_that_made_it(monkeypatch):
    error = typo_in_the_search(monkeypatch, search, "ill_formed_ops", lambda module: {}["typo"])
    assert error.__notes__[0].startswith("after the reduction edits ")


def test_an_edit_that_gives_up_costs_only_its_candidate(monkeypatch):
    def give_up(draft, op, index):
        raise Inapplicable

    module = ir(EVERYTHING)
    monkeypatch.setattr(control, "unwrap", give_up)
    assert search.edited(module, list(control.unwrap_regions(module))[:1]) is None
    small = Search(module, lambda batch: ["cmpi" in print_module(m) for m in batch], 500).run()
    assert small.op_count() <= 4


def test_an_op_that_the_bug_needs_stays_when_its_last_user_goes():
    def has_both(batch):
        return ["addi" in (text := print_module(m)) and "cmpi" in text for m in batch]

    names = [op.name for op in Search(ir(EVERYTHING), has_both, 500).run().op.walk()]
    assert {"arith.addi", "arith.cmpi"} <= set(names) and "cf.cond_br" not in names
