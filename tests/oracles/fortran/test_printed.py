"""The comparison of two compilers' output."""

import pytest

from scopecheck.fortran.printed import Likeness, difference


@pytest.mark.parametrize(
    ("flang", "gfortran", "likeness"),
    [
        (" 4.5 1.E+10 -.25", "   4.50000000       1.00000000E+10 -0.250000000", Likeness.SAME),
        (" x= 5 T (1.,2.)", " x=           5 T   (1.00000000,2.00000000)", Likeness.SAME),
        (" .3333333 Inf NaN -0.", " 0.333333343 +Infinity NaN 0.00000000", Likeness.SAME),
        ("1\n\n2\n", "1\n2", Likeness.SAME),
        (" 1 .5\n 2 .25", " 2 0.250000000\n 1 0.500000000", Likeness.REORDERED),
        (" 1000.1", " 1000.20001", Likeness.CLOSE),
        (" .1000001", " 0.10000000000000001", Likeness.CLOSE),
        (" 1.E-09", " 2.00000000E-09", Likeness.CLOSE),
        ("0.12", "0.13", Likeness.CLOSE),
        (" 1.", " 2.00000000", Likeness.OTHER),
        (" 4.5", " 4.55000019", Likeness.OTHER),
        (" 100000000000000001", " 100000000000000002", Likeness.OTHER),
        (" 1 2\n 3 4", " 1 4\n 3 2", Likeness.OTHER),
        (" T", " F", Likeness.OTHER),
        (" 1", " 1\n 1", Likeness.OTHER),
        (" NaN", " 1.00000000", Likeness.OTHER),
    ],
)
def test_numbers_are_compared_as_numbers(flang, gfortran, likeness):
    assert difference(flang, gfortran).likeness is difference(gfortran, flang).likeness is likeness


def test_the_worst_line_is_named():
    assert difference("1.01\n  a  7\n9", "1.0101\na 8\n10") == (Likeness.OTHER, 2, "a 7", "a 8")
