"""Fortran source as a listing, and what is read off it."""

import pytest

from scopecheck.fortran import listing, reading
from scopecheck.fortran.listing import CODE, Source, field
from scopecheck.ir import print_module, read_module
from support import ROOT

FREE = """! A "comment" with \\ and é
program p
  outer: do i = 1, 3 ! why
    if (a(i) == 'end do!') then
      x = 1 + &
        ! between
        & 2
    else
      if (x) y = 2
    end if
  enddo outer
  !$omp parallel private(t) &
  !$omp& shared(s)
  !$omp do
  do j = 1, 2
    do k = 1, 2
      t = k + s
      !$omp task shared(t)
      t = 1
      !$omp end task
    end do
  end do
  !$omp end parallel
contains
  pure real(8) function f(x) result(y)
    type(t) :: z
  end
end
"""


def outline(module):
    ops = listing.statements_in(module)
    return [(len(list(op.ancestors())) - 2, field(op, CODE)) for op in ops]


@pytest.mark.parametrize(
    "path", sorted((ROOT / "tests" / "fortran").glob("*.f*")), ids=lambda path: path.name
)
def test_a_listing_gives_its_text_back_also_after_it_was_stored(path):
    source = Source(path.read_text(), ".f" if path.suffix == ".f" else ".f90", ("-DA=b c",))
    assert listing.source_of(read_module(print_module(listing.of(source)))) == source


def test_statements_are_joined_and_nested():
    module = read_module(print_module(listing.of(Source(FREE, ".f90"))))
    assert listing.source_of(module).text == FREE
    assert outline(module)[:10] == [
        (0, "program p"),
        (1, "outer: do i = 1, 3"),
        (2, "if (a(i) == 'end do!') then"),
        (3, "x = 1 +  2"),
        (3, "else"),
        (3, "if (x) y = 2"),
        (1, "!$omp parallel private(t)  shared(s)"),
        (2, "!$omp do"),
        (2, "do j = 1, 2"),
        (3, "do k = 1, 2"),
    ]
    assert outline(module)[-2:] == [
        (1, "pure real(8) function f(x) result(y)"),
        (2, "type(t) :: z"),
    ]


def test_fixed_form_has_its_comments_continuations_and_labelled_loops():
    module = listing.of(Source((ROOT / "tests/fortran/fixed-form.f").read_text(), ".f"))
    assert outline(module)[3:6] == [
        (1, "!$omp PARALLEL DO REDUCTION(+:S)"),
        (1, "DO 10 I = 1, 6"),
        (2, "S = S + I*I"),
    ]
    text = listing.source_of(listing.reindented(module)).text
    assert "\n10    CONTINUE\n" in text


@pytest.mark.parametrize(
    ("line", "name", "is_private"),
    [(17, "t", True), (17, "k", True), (17, "s", False), (19, "t", False), (5, "x", False)],
)
def test_a_variable_is_private_by_a_clause_or_as_an_index(line, name, is_private):
    statement = listing.lines_of(module := listing.of(Source(FREE, ".f90")))[line].statement
    assert (reading.is_private_at(statement, name), statement.top().op) == (is_private, module.op)


@pytest.mark.parametrize(
    ("text", "has_one"),
    [("x = 1\nend", True), ("module m\nend\nsubroutine s\nend", False), ("! nothing", False)],
)
def test_a_main_program_needs_no_program_statement(text, has_one):
    assert listing.has_main_program(listing.of(Source(text, ".f90"))) is has_one


def test_lines_are_counted_in_the_file_that_they_come_from():
    module = listing.of(Source("use m\nend\n", ".f90"), [("m.f90", "module m\nend module")])
    places = [line.place for line in listing.lines_of(module).values()]
    assert places == ["line 1 of m.f90", "line 2 of m.f90", "line 1", "line 2"]


@pytest.mark.parametrize(("call", "is_trusted"), [("s(a, a(2))", True), ("s(n, a(n))", False)])
def test_a_variable_that_is_passed_twice_may_overlap_itself(call, is_trusted):
    module = listing.of(Source(f"call {call}\ncontains\nsubroutine s(x, y)\nend\nend\n", ".f90"))
    assert bool(reading.unchecked_promise(module)) is is_trusted
