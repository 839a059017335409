"""A user's Fortran, as `check` builds and runs it with Flang and gfortran."""

import csv
import json
import shlex

import pytest

from scopecheck.evidence import Doubt
from scopecheck.fortran import listing
from scopefuzz.catalogue.steps import FLANG
from scopefuzz.checking.checker import Checker
from scopefuzz.checking.effort import QUICK
from scopefuzz.checking.subject import Subject
from scopefuzz.sources import fortran
from scopefuzz.targets import open_target
from support import ROOT, fired, flang_that, reasons, scopefuzz, script, with_flang

pytestmark = pytest.mark.slow
FOLDER = ROOT / "tests" / "fortran"
with (FOLDER / "verdicts.tsv").open() as table:
    ROWS = {row["name"]: row["right"] for row in csv.DictReader(table, delimiter="\t")}
SAID = {
    "copyin-two-commons.f90": "reaches an error stop",
    "frontend-crash.f90": "ReductionProcessor",
    "inner-index-after-do.f90": "'-50 -50' as line 1, and gfortran prints '5 -50'; nothing else",
    "racy-counter.f90": "the source has a race: thread 0 writes hits in line 7",
    "task-dependences.f90": "Flang's code has a race that the source has not",
    "taskloop-array-printed.f90": "A taskloop runs extra iterations",
}
SUM = """program p
  integer :: i, part, total
  total = 41
  !$omp parallel do private(part) reduction(+: total)
  do i = 1, 8
    part = i * i
    total = total + part
  end do
  print *, total
end
"""


def check(path, *options, **environment):
    done = scopefuzz("check", path, "--json", *options, **environment)
    assert done.stdout, done.stderr
    return json.loads(done.stdout)


def saved(folder, text, name="a.f90"):
    (folder / name).write_text(text)
    return folder / name


def report_on(folder, text, target=None):
    target = target or with_flang()
    program = fortran.listing_of(saved(folder, text), target)
    return Checker(target, QUICK).check_alone(Subject(program), (FLANG,))


def messages(report):
    return " ".join(v.message for failure in report.failures for v in failure.violations)


@pytest.mark.parametrize("name", ROWS)
def test_a_program_as_users_write_it_gets_its_verdict(name):
    done = scopefuzz("check", FOLDER / name, "--target", with_flang().name, "--strict")
    assert done.returncode == {"clean": 0, "violated": 1, "no-violation": 3}[ROWS[name]], done
    assert SAID.get(name, "No violation.") in done.stdout
    assert "hazard" not in done.stdout


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("real, allocatable :: x(:)\nallocate(x(3))\nif (x(3) > 0) n = 41", "not valid"),
        ("real :: x\ncall random_number(x)", "may choose"),
        ("integer :: s\nopen(9, file='no', status='old', iostat=s)", "may choose"),
        ("integer :: a(4)\na = 1\nn = a(command_argument_count() + 5)", "not valid"),
        ("if (command_argument_count() == 0) error stop 3", "with gfortran, the program reaches"),
    ],
    ids=["undefined", "random", "status of input", "out of bounds", "stops with both"],
)
def test_a_program_with_no_single_result_blames_no_compiler(tmp_path, body, reason):
    """The two compilers are made to differ, since garbage may well be the same in both."""
    differing = open_target(str(flang_that(tmp_path, "s/print \\*, 41/print *, 42/")))
    report = report_on(tmp_path, f"program p\n{body}\nprint *, 41\nend\n", differing)
    assert not report.failures, messages(report)
    assert reason in " ".join(reasons(report)), reasons(report)


@pytest.mark.parametrize(
    "body",
    [
        "complex, save :: g = 1\n!$omp threadprivate(g)\n!$omp parallel copyin(g)\n!$omp end parallel",
        "integer :: v(4), i\nblock\ninteger :: k\nforall (k = 1:4) v(k) = k\nend block\n"
        "!$omp simd private(i)\ndo i = 1, 4\nv(i) = v(i) + 1\nend do\nprint *, v",
    ],
    ids=["a float that is copied onto itself", "an alloca of the frame after a stack save"],
)
def test_what_flang_emits_and_llvm_keeps_harmless_is_clean(tmp_path, body):
    report = report_on(tmp_path, f"program p\n{body}\nend\n")
    assert (fired(report), reasons(report)) == (set(), [])


def test_a_loop_that_breaks_the_promise_of_simd_blames_no_optimizer(tmp_path):
    loop = "!$omp simd\ndo i = 1, 99\na(i + 1) = a(i) + b(i)\nend do\nprint *, sum(a)"
    head = "integer, allocatable :: a(:), b(:)\nallocate(a(100), b(100))\na = 1\nb = 2"
    report = report_on(tmp_path, f"program p\n{head}\n{loop}\nend\n")
    assert not report.failures, messages(report)
    assert "the optimizer trusts that the iterations" in reasons(report)[0]


def test_a_race_that_only_the_second_compiler_shows_does_not_blame_flang(tmp_path):
    """Flang ends the loop with a barrier before it combines, and gfortran does not."""
    master = "!$omp master\ncall sleep(1)\nn = 0\n!$omp end master"
    loop = "!$omp do reduction(+: n)\ndo i = 1, 4\nn = n + i\nend do"
    text = (
        f"program p\nn = 0\n!$omp parallel\n{master}\n{loop}\n!$omp end parallel\nprint *, n\nend"
    )
    report = report_on(tmp_path, text)
    assert not report.failures, messages(report)
    assert "gfortran gives the same with OMP_NUM_THREADS=1" in reasons(report)[0]


def test_locks_routines_and_output_from_threads_get_a_full_verdict(tmp_path):
    report = report_on(
        tmp_path,
        """program p
  use omp_lib
  integer(omp_lock_kind) :: lock
  integer(omp_nest_lock_kind) :: nest
  integer :: i, n, m
  real, pointer :: x(:)
  character(5) :: word = 'abc'
  allocate(x(0:5))
  n = 0; m = 0
  call omp_init_lock(lock); call omp_init_nest_lock(nest); call omp_set_num_threads(3)
  !$omp parallel do
  do i = 0, 5
    call omp_set_lock(lock); n = n + i; call omp_unset_lock(lock)
    call omp_set_nest_lock(nest); call omp_set_nest_lock(nest)
    call omp_unset_nest_lock(nest); m = m + 1; call omp_unset_nest_lock(nest)
    x(i) = i / 3.0
    print *, i, omp_in_parallel(), word, (1.0, 0.1)
  end do
  print *, n, m, x, sum(x), maxval(x(1::2)), omp_get_max_threads()
  deallocate(x)
end
""",
    )
    assert (messages(report), reasons(report), report.compared) == ("", [], True)


def test_a_race_on_an_array_is_named_even_where_one_access_holds_a_lock(tmp_path):
    text = SUM.replace("part, total", "part, total\n  integer, allocatable :: a(:)")
    text = text.replace("total = 41", "allocate(a(2))").replace(
        "part = i * i", "part = i\na(1) = i"
    )
    report = report_on(tmp_path, text.replace("print *, total", "print *, a(1)"))
    assert not report.failures
    assert "writes a in line 8 and thread 1 writes it in line 8" in reasons(report)[0]


@pytest.mark.parametrize(
    ("edit", "oracle", "said"),
    [
        ("s/= 41/= 42/", "executable", "prints '246' as line 1, and gfortran prints '245'"),
        ("s/print.*/call abort()/", "executable", "is killed (SIGABRT)"),
        ("s/print.*/call sleep(99)/", "executable", "does not finish"),
        ("s/private(part)//", "race", "writes part, which should be private, in line 6"),
    ],
    ids=["output", "abort", "hang", "race"],
)
def test_a_fault_of_the_front_end_is_a_violation(tmp_path, edit, oracle, said):
    report = report_on(tmp_path, SUM, open_target(str(flang_that(tmp_path, edit))))
    assert (fired(report), said in messages(report)) == ({oracle}, True), messages(report)


def test_a_race_on_the_copy_of_a_reduction_is_no_race_of_the_source(tmp_path):
    text = """integer :: i, total
total = 0
!$omp teams num_teams(2) reduction(+:total)
!$omp distribute
do i = 1, 8
  total = total + 1
end do
total = total + 0
!$omp end teams
print *, total
end
"""
    assert "writes total, which should be private" in messages(report_on(tmp_path, text))


def test_a_loop_that_uses_up_the_stack_is_a_violation_and_a_large_array_is_none(tmp_path):
    leaking = (ROOT / "corpus/flang/distribute-bounds-outside-entry-block.f90").read_text()
    assert "overflows the stack" in messages(report_on(tmp_path, leaking))
    large = "call f(9000000)\ncontains\nsubroutine f(n)\ninteger :: a(n)\na = 2\nprint *, sum(a)"
    report = report_on(tmp_path, f"program p\n{large}\nend subroutine\nend\n")
    assert (messages(report), reasons(report)) == ("", [])


def test_invalid_ir_from_the_front_end_is_reported_without_a_scratch_path(tmp_path):
    (path := tmp_path / "p.f90").write_text("""logical :: v
!$omp declare reduction(own : logical : omp_out = omp_out .and. omp_in) initializer(omp_priv = .true.)
!$omp parallel reduction(own: v)
!$omp end parallel
end
""")
    (violation,) = check(path, "--target", with_flang().name)["violations"]
    assert violation["message"].startswith("'omp.declare_reduction' op expects")


def test_a_wrong_result_at_o2_is_blamed_on_a_pass(tmp_path):
    real = shlex.quote(str(with_flang().flang.path))
    flang = script(
        tmp_path / "flang",
        f"""#!/bin/sh
case "$*" in
  *print-ir-after*) {real} "$@" 2>&1 | sed '/(cfg-conversion)/,$ s/= 41 :/= 42 :/' >&2; exit;;
  *-O2*) sed -i 's/= 41/= 42/' test.f90;;
esac
exec {real} "$@"
""",
    )
    text = "program p\ninteger, volatile :: n\nn = 41\ndo i = 1, 3\nprint *, n\nend do\nend\n"
    (violation,) = check(saved(tmp_path, text), "--target", flang)["violations"]
    assert violation["pass"] == "cfg-conversion"
    assert "as does Flang at -O0; it goes wrong in cfg-conversion" in violation["message"]


def test_without_a_second_compiler_the_front_end_is_not_judged(tmp_path):
    path, wrong = saved(tmp_path, SUM), flang_that(tmp_path, "s/= 41/= 42/")
    only_llvm = {"SCOPEFUZZ_SEARCH": str(with_flang().toolchain.opt.parent)}
    alone = check(path, "--target", wrong, **only_llvm)
    assert alone["verdict"] == "partial"
    assert alone["inconclusive"][0]["reason"].startswith("the front end was not judged")
    compared = check(path, "--target", wrong, "--baseline", with_flang().name, **only_llvm)
    assert "the baseline prints '245'" in compared["violations"][0]["message"]
    named = check(path, "--target", wrong, "--baseline", "gfortran", **only_llvm)
    assert "gfortran prints '245'" in named["violations"][0]["message"]


def test_flags_include_files_and_the_modules_of_other_files_are_found(tmp_path):
    (tmp_path / "my headers").mkdir()
    saved(tmp_path / "my headers", "#define TWICE(x) 2 * x\n", "twice.h")
    saved(tmp_path, "module sizes\ninteger, parameter :: n = 3\nend module\n", "sizes.f90")
    body = "use sizes\nif (TWICE(n) + MORE /= 7 .or. _OPENMP > 202112) error stop"
    saved(tmp_path, f'#include "twice.h"\nprogram p\n{body}\nend\n', "main.F08")
    flags = ["--flang-arg=-I my headers", "--flang-arg=-DMORE=1", "--flang-arg=-fopenmp-version=52"]
    assert check("main.F08", *flags, cwd=tmp_path)["verdict"] == "clean"
    saved(tmp_path, "program p\nuse sizes\nn = 'a'\nend\n")
    assert "a.f90:3:1: Flang rejects it" in scopefuzz("check", "a.f90", cwd=tmp_path).stderr


@pytest.mark.parametrize("suffix", [".f90", ".f"])
def test_a_file_with_no_main_program_gets_a_driver(tmp_path, suffix):
    lines = [
        *("module m", "contains", "real function mean(x)", "real, intent(in) :: x(:, :)"),
        *("mean = sum(x) / size(x)", "end function", "end module", "subroutine scale(n, a, s, ok)"),
        *("integer, value :: n", "real(8) :: a(n)", "character(*) :: s", "logical :: ok"),
        *("a = a * n", "ok = s(2:2) == 'b'", "end", "subroutine apply(f)", "external f", "end"),
    ]
    path = saved(tmp_path, "".join(f"      {line}\n" for line in lines), f"a{suffix}")
    program = fortran.listing_of(path, with_flang())
    report = Checker(with_flang(), QUICK).check_alone(Subject(program), (FLANG,))
    gaps = [(doubt.gap.doubt, doubt.gap.details) for doubt in report.inconclusive]
    assert (gaps, report.compared) == ([(Doubt.NOT_DRIVEN, ("apply",))], True)
    wrong = open_target(str(flang_that(tmp_path, "s/a \\* n/a + n/")))
    assert fired(Checker(wrong, QUICK).check_alone(Subject(program), (FLANG,))) == {"executable"}
    assert "call drive_mean()" in listing.source_of(program).text


@pytest.mark.parametrize(
    "step",
    [
        "stack-arrays",
        "bufferize-hlfir",
        "inline-hlfir-assign",
        "omp-do-concurrent-conversion{map-to=host}",
    ],
)
def test_a_pass_of_flang_is_clean_and_a_fault_in_its_output_is_blamed_on_it(tmp_path, step):
    real, name = with_flang().toolchain.tool("fir-opt"), step.partition("{")[0]
    (tmp_path / "flang").symlink_to(with_flang().flang.path)
    faulty = script(
        tmp_path / "fir-opt",
        f'#!/bin/bash\nset -o pipefail\ncase "$*" in\n'
        f'*{name}*) {real} "$@" | sed s/arith.muli/arith.addi/;;\n*) exec {real} "$@";; esac\n',
    )
    options = (FOLDER / "fir-passes.f90", "--pipeline", f"cse,{step}" if "assign" in step else step)
    assert check(*options, "--target", "fir-opt")["verdict"] == "clean"
    violations = check(*options, "--target", faulty)["violations"]
    assert {(one["pass"], one["kind"]) for one in violations} == {(name, "wrong-code")}
