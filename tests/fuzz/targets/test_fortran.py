"""Fortran, in and out."""

import json
import re
from pathlib import Path

import pytest

from benchmarks.spellings import complaint
from scopefuzz.catalogue.steps import parse
from scopefuzz.checking.checker import Checker
from scopefuzz.checking.effort import Effort
from scopefuzz.checking.subject import Subject
from scopefuzz.generate.core.features import ALL_FEATURES, Profile
from scopefuzz.generate.fortran.spellings import Spelling
from scopefuzz.generate.program import Recipe
from scopefuzz.targets.fortran import writer
from scopefuzz.targets.fortran.compilers import Compiler
from scopefuzz.targets.fortran.variables import Inexpressible
from scopefuzz.triage.filing import lit
from support import fired, ir, mlir, program_on_path, run, scopefuzz, summary_in, with_flang

# Release 22 has bugs in these. For one, it writes the private index of a simd loop to the original.
FAULTY = {"fortran-taskloop", "fortran-linear", "fortran-teams", "fortran-simd"}
FAULTY |= {"fortran-declared", "fortran-indices", "fortran-storage", "fortran-workshare"}
SUM = """subroutine total(n) bind(c)
  integer, value :: n
  integer :: i, s
  s = 0
  !$omp parallel do reduction(+: s)
  do i = 1, iand(n, 7)
    s = s + i
  end do
  print *, "the sum is", s
end
"""
TASKLOOP = """program p
  integer :: i
  !$omp taskloop
  do i = 7, 5, -1
    print *, i
  end do
end
"""


def programs(count, allowed=ALL_FEATURES):
    return [Recipe.draw(Profile.FORTRAN, seed, allowed).build() for seed in range(count)]


def test_every_generated_program_can_be_written_and_every_clause_turns_up():
    text = "".join(map(writer.subroutine, programs(400)))
    clauses = "private( firstprivate( lastprivate( shared( reduction( linear( copyin( copyprivate("
    wanted = [
        *clauses.split(),
        "default(none)",
        "default(private)",
        "threadprivate(",
        "allocatable",
        *("parallel do", "parallel sections", "parallel workshare", "teams distribute", "common /"),
        *("real(8)", "complex", "logical", "character(3)", "type(", "pointer", "use data", "save"),
        *("declare reduction(", "associate (", "block", "where (", "forall (", "do concurrent"),
        *("call body(", "call set_", "do v", "copyin(/", "reduction(.neqv."),
    ]
    assert [word for word in wanted if f" {word}" not in text] == []
    assert max(map(len, text.splitlines())) <= 132


def test_a_default_is_not_relied_on_for_a_variable_that_another_clause_names():
    stressed = {"fortran-combined", "fortran-default", "fortran-lastprivate"}
    seen = 0
    for seed in range(150):
        text = writer.subroutine(Recipe.draw(Profile.FORTRAN, seed, ALL_FEATURES, stressed).build())
        for line in re.sub(r" &\n *!\$omp&", "", text).splitlines():
            if "default(firstprivate)" in line and (
                both := re.search(r" firstprivate\((.*?)\)", line)
            ):
                last = re.search(r"lastprivate\((.*?)\)", line)
                seen += bool(last) and set(both[1].split(", ")) <= set(last[1].split(", "))
    assert seen


@pytest.mark.parametrize(
    "body",
    [
        "%p = llvm.alloca %n x i32 : (i32) -> !llvm.ptr",
        "%q = llvm.udiv %n, %n : i32 llvm.call @show(%q) : (i32) -> ()",
        "%one = llvm.mlir.constant(1 : i32) : i32 %p = llvm.alloca %one x i64 : (i32) -> !llvm.ptr"
        " llvm.store %n, %p : i32, !llvm.ptr",
    ],
)
def test_what_fortran_would_change_is_refused(body):
    module = ir(f"llvm.func @show(i32) llvm.func @main(%n: i32) {{ {body} llvm.return }}")
    with pytest.raises(Inexpressible):
        writer.subroutine(module)


def test_a_load_is_not_moved_past_a_store():
    module = ir("""llvm.func @show(i32)
    llvm.func @main(%n: i32) {
      %one = llvm.mlir.constant(1 : i32) : i32
      %p = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
      llvm.store %one, %p : i32, !llvm.ptr
      %old = llvm.load %p : !llvm.ptr -> i32
      %sum = llvm.add %old, %one : i32
      llvm.store %n, %p : i32, !llvm.ptr
      llvm.call @show(%sum) : (i32) -> ()
      llvm.return
    }""")
    lines = [line.strip() for line in writer.subroutine(module).splitlines()]
    assert lines[-5:-1] == ["v1 = 1", "t1 = v1 + 1", "v1 = a1", "call show(t1)"]


@pytest.mark.slow
@pytest.mark.parametrize("step", ["flang{opt=0}", "flang{opt=2}"])
def test_flang_gives_the_expected_results_in_the_engine_and_on_threads(step):
    target = with_flang()
    subjects = [Subject(module, range(2)) for module in programs(12, target.features - FAULTY)]
    reports = Checker(target, Effort(native=True, time_scale=10)).check(subjects, parse(step))
    assert [v.message for r in reports for f in r.failures for v in f.violations] == []
    assert all(report.compared and report.ran_natively for report in reports)


@pytest.mark.slow
def test_gfortran_gives_the_expected_result_of_every_spelling_that_it_gets_right():
    gfortran = Compiler(Path(program_on_path("gfortran")))
    stressed = {"fortran-storage", "fortran-types", "fortran-scopes", "fortran-array-syntax"}
    for seed in range(30):
        module = Recipe.draw(Profile.FORTRAN, seed, ALL_FEATURES, stressed).build()
        for op in module.op.walk():  # Release 12 privatizes neither of these rightly.
            op.set(Spelling.SECTION, None)
            op.set(Spelling.POINTER, None)
        assert complaint(gfortran, module)[0] == "", seed


def test_a_spelling_that_would_change_the_meaning_is_left_out():
    text = """llvm.func @main(%n: i32) {{
      %one = llvm.mlir.constant(1 : i32) : i32
      %p = llvm.alloca %one x i32 {{fortran.real}} : (i32) -> !llvm.ptr
      llvm.store {}, %p : i32, !llvm.ptr
      llvm.return
    }}"""
    small, any_number = (writer.subroutine(ir(text.format(value))) for value in ("%one", "%n"))
    assert ("v1 = real(1)" in small, "real" in any_number) == (True, False)


@pytest.mark.slow
def test_a_flang_that_forgets_firstprivate_is_caught(monkeypatch):
    right = writer.subroutine
    monkeypatch.setattr(
        writer, "subroutine", lambda m: right(m).replace(" firstprivate(", " private(")
    )
    target = with_flang()
    subjects = [Subject(module, range(2)) for module in programs(12, target.features - FAULTY)]
    reports = Checker(target, Effort(time_scale=10)).check(subjects, parse("flang"))
    assert any("execution" in fired(report) for report in reports)


@pytest.mark.slow
def test_check_takes_a_fortran_file_as_it_was_saved(tmp_path):
    with_flang()
    saved = tmp_path / "my sum.f90"
    saved.write_bytes(b"\xef\xbb\xbf" + SUM.replace("\n", "\r\n").encode())
    (tmp_path / "loop.f90").write_text(TASKLOOP)
    (tmp_path / "bad.f90").write_text("program p\n  integer :: i\n  i = 'a'\nend\n")
    good, wrong, bad = (
        scopefuzz("check", tmp_path / name, "--target", "mlir-22", "--json")
        for name in (saved.name, "loop.f90", "bad.f90")
    )
    assert json.loads(good.stdout)["verdict"] == "clean", good.stdout
    assert "wrong-code" in [v["kind"] for v in json.loads(wrong.stdout)["violations"]]
    assert bad.returncode == 2
    assert "bad.f90:3:3: Flang rejects it" in " ".join(bad.stderr.split())
    assert "no Flang. Install one" in scopefuzz("check", saved, "--target", "reference").stderr

    (tmp_path / "bad.f90").unlink()
    done = run(
        tmp_path / "out", "--inputs", tmp_path, "--target", "mlir-22", "--pipeline", "translate"
    )
    summary = summary_in(tmp_path / "out")
    assert (done.returncode, summary["programs"], summary["rejected"]) == (1, 2, 0)


@pytest.mark.slow
def test_a_failure_of_translation_is_filed_in_fortran_too(tmp_path):
    with_flang()
    source = tmp_path / "loop.mlir"
    source.write_text("""llvm.func @show(i32)
    llvm.func @main(%n: i32) {
      %one = llvm.mlir.constant(1 : i32) : i32
      omp.taskloop {
        omp.loop_nest (%i) : i32 = (%one) to (%n) inclusive step (%one) {
          llvm.call @show(%i) : (i32) -> ()
          omp.yield
        }
      }
      llvm.return
    }""")
    options = ("--pipeline", "translate", "--target", "mlir-22", "--name", "extra")
    filed = scopefuzz("file", source, *options, cwd=tmp_path)
    assert filed.returncode == 0, filed.stderr
    test = (tmp_path / "corpus" / "flang" / "extra.f90").read_text()
    assert "! XFAIL: mlir-22" in test and len(test.splitlines()) <= 25
    assert "## From Fortran" in (tmp_path / "reports" / "drafts" / "extra.md").read_text()
    # With a loop in place of the task loop, the same checks hold.
    sound = (tmp_path / "reports" / "drafts" / "extra.f90").read_text().replace("taskloop", "simd")
    assert lit.run(mlir(), [sound], are_fortran=True) == [True]
