from scopecheck.ir import print_module, read_module
from scopefuzz.targets import open_target
from scopefuzz.triage.reduce import rewording
from scopefuzz.triage.reduce.edit import Draft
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
