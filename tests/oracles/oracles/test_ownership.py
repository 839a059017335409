from dataclasses import replace

import pytest

from scopecheck.evidence import Freeing
from scopecheck.oracles import ownership
from scopefuzz.catalogue.steps import parse
from scopefuzz.checking.checker import Checker
from scopefuzz.checking.subject import Subject
from support import CAREFUL, compare, fired, ir, mlir

ALLOC = "%m = memref.alloc() : memref<i32>\nmemref.store %x, %m[] : memref<i32>\n"
LOAD = "%r = memref.load %m[] : memref<i32>\n"
FREE = "memref.dealloc %m : memref<i32>\n"
ON_STACK = ALLOC.replace("alloc", "alloca")
TENSOR = "%t = tensor.from_elements %x : tensor<i32>\n%r = tensor.extract %t[] : tensor<i32>\n"


def function(body):
    return f"func.func @f(%x: i32) -> i32 {{\n{body}return %r : i32\n}}"


@pytest.mark.parametrize(
    ("after", "symptom"),
    [
        (ALLOC + LOAD, "a leak"),
        (ALLOC + LOAD + FREE + FREE, "a double free"),
        (ALLOC + FREE + LOAD, "access to memory that was freed"),
        (ON_STACK + LOAD + FREE, "free of memory that is not from the heap"),
    ],
)
def test_fires(after, symptom):
    report = compare(function(ALLOC + LOAD + FREE), function(after))
    assert [(v.oracle, str(v.symptom)) for v in report.failures[0].violations] == [
        ("ownership", symptom)
    ]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (ALLOC + LOAD + FREE, ON_STACK + LOAD),
        (ON_STACK + LOAD, ALLOC + LOAD + FREE),
        (ALLOC + LOAD, "%other = memref.alloc() : memref<i8>\n" + ALLOC + LOAD),
        (ALLOC + FREE + LOAD, ALLOC + FREE + FREE + LOAD),
        (TENSOR, ALLOC + LOAD),
    ],
    ids=["promoted", "freed", "leaked before", "misused before", "bufferized"],
)
def test_stays_quiet(before, after):
    assert fired(compare(function(before), function(after))) == set()


def test_what_a_pass_promises_decides_which_leaks_count():
    leaky = compare(function(ALLOC + LOAD + FREE), function(ALLOC + LOAD)).failures[0].evidence
    assert not list(ownership.judge(replace(leaky, freeing=Freeing.LEFT_TO_OTHERS)))
    as_before = [replace(e, expected=e.actual) for e in leaky.executions]
    assert not list(ownership.judge(replace(leaky, executions=as_before)))
    assert list(ownership.judge(replace(leaky, executions=as_before, freeing=Freeing.ALL)))


def test_the_real_pass_frees_a_buffer_that_the_input_leaks():
    subject = Subject(ir(function(ALLOC + LOAD)))
    (report,) = Checker(mlir(), CAREFUL).check(
        [subject], parse("ownership-based-buffer-deallocation")
    )
    assert (report.failures, report.inconclusive, report.compared) == ([], [], True)
