"""The oracles that go by how a compiler ended."""

import subprocess

import pytest

from scopecheck import oracles, process
from scopecheck.evidence import Erasure, Evidence, Inconclusive, Outcome, Status
from scopecheck.ir import read_module
from scopecheck.oracles.diagnostics import first_error, read_crash
from scopefuzz.targets import outcomes
from support import program_on_path

MODULE = read_module('"a.b"() : () -> ()')
OTHER = read_module('"a.c"() : () -> ()')
FINE = Outcome(Status.OUTPUT, MODULE)
CRASH = Outcome(Status.CRASH, exit_status=-11)


def fired(outcome, **more):
    verdicts = oracles.judge(Evidence(MODULE, outcome, **more))
    return ["?" if isinstance(verdict, Inconclusive) else verdict.oracle for verdict in verdicts]


@pytest.mark.parametrize(
    ("outcome", "more", "expected"),
    [
        (FINE, {"repeats": [FINE]}, []),
        (FINE, {"repeats": [Outcome(Status.OUTPUT, OTHER)]}, ["determinism"]),
        (Outcome(Status.REFUSED, diagnostics="error: not yet implemented"), {}, ["?"]),
        (Outcome(Status.TIMEOUT), {}, ["hang"]),
        (Outcome(Status.INVALID, diagnostics="error: 'a.b' op is wrong"), {}, ["verifier"]),
        (
            Outcome(Status.INVALID, diagnostics="error: null operand found"),
            {},
            ["erase-before-use", "verifier"],
        ),
        (CRASH, {}, ["crash"]),
        (CRASH, {"needs_poisoned_heap": True}, ["erase-before-use", "crash"]),
        (
            CRASH,
            {"memcheck": "Address 0x1 is 8 bytes inside a block of size 224 free'd"},
            ["erase-before-use", "crash"],
        ),
        (
            CRASH,
            {"memcheck": "Address 0x0 is not stack'd, malloc'd or (recently) free'd"},
            ["crash"],
        ),
        (
            Outcome(Status.OUTPUT, MODULE, erasures=(Erasure("a", "load", ("b",)),)),
            {},
            ["erase-before-use"],
        ),
        (Outcome(Status.OUTPUT, MODULE, erasures=(Erasure("a", "load", ()),)), {}, []),
        (
            Outcome(Status.OUTPUT, read_module('"a.b"(%gone) : (i1) -> ()')),
            {},
            ["erase-before-use"],
        ),
    ],
)
def test_which_oracles_fire(outcome, more, expected):
    assert fired(outcome, **more) == expected


def outcome_of_c(tmp_path, source, *flags):
    (tmp_path / "a.c").write_text(
        "#include <assert.h>\n#include <stdio.h>\n#include <stdlib.h>\n" + source
    )
    subprocess.run(
        [program_on_path("gcc"), "-g", *flags, "a.c", "-o", "a"],
        cwd=tmp_path,
        check=True,
        capture_output=True,
    )
    completed = process.run([tmp_path / "a"])
    return outcomes.failure(completed, completed.stderr)


def test_a_real_assertion_is_known_by_its_text_and_not_its_line(tmp_path):
    source = 'int main(int n, char **v) { assert(n == 7 && "op destroyed but still has uses"); }'
    first, moved = (outcome_of_c(tmp_path, blank + source) for blank in ("", "\n\n"))
    symptoms = [
        str(oracles.judge(Evidence(MODULE, outcome))[0].symptom) for outcome in (first, moved)
    ]
    assert fired(first) == ["erase-before-use", "crash"]
    assert symptoms[0] == symptoms[1]
    assert "n == 7" in symptoms[0]


def test_a_real_sanitizer_report_is_a_crash_with_its_frames(tmp_path):
    source = "int stale(int *p) { return *p; }\nint main() { int *p = malloc(4); free(p); return stale(p); }"
    outcome = outcome_of_c(tmp_path, source, "-fsanitize=address")
    assert fired(outcome) == ["erase-before-use", "crash"]
    report = read_crash(outcome.diagnostics)
    assert (report.cause, report.frames[0]) == ("AddressSanitizer: heap-use-after-free", "stale")


def test_unreachable_is_known_by_its_message(tmp_path):
    source = 'int main() { fputs("unknown kind\\nUNREACHABLE executed at /src/A.cpp:12!\\n", stderr); abort(); }'
    assert read_crash(outcome_of_c(tmp_path, source).diagnostics).cause == "unknown kind"


def test_frames_are_the_same_with_and_without_a_symbolizer():
    exported = "0  libLLVM.so 0x00007f01 llvm::sys::PrintStackTrace(llvm::raw_ostream&, int) + 54\n1  libc.so.6  0x00007f02\n2  libMLIR.so 0x00007f03 mlir::Slot<int>::drop(mlir::Value) const + 21\n"
    symbolized = " #0 0x00005501 llvm::sys::PrintStackTrace(llvm::raw_ostream&, int) /src/Signals.inc:723:13\n #1 0x00007f02 (/lib/libc.so.6+0x3c050)\n #2 0x00005503 mlir::Slot<int>::drop(mlir::Value) const /src/Slot.cpp:40:2\n"
    assert read_crash(exported).frames == read_crash(symbolized).frames == ("mlir::Slot::drop",)


def test_the_op_that_a_warning_shows_is_not_taken_for_a_complaint_of_llvm():
    warning = "f:8:9: warning: dropped\n  omp.simd {\n  ^\nf:8:9: note: see current operation: \n"
    shown = "omp.simd {\n^bb0:\n  omp.yield\n} {omp.composite}\n"
    assert first_error(warning + shown + "Invalid bitcast\n  %8 = bitcast\n") == "Invalid bitcast"
    assert first_error(warning + shown) == ""


def test_a_vague_complaint_is_told_apart_by_the_op_or_the_runtime_function():
    null = 'error: null operand found\nnote: see current operation: "{}"(<<NULL VALUE>>)\n'
    call = "Call parameter type does not match!\n  %p = alloca i8, addrspace(5)\n ptr  call void @{}(%p)\n"
    texts = [*map(null.format, ("func.call", "llvm.call", "arith.muli", "arith.addi"))]
    texts += map(call.format, ("__kmpc_reduce", "f0", "f1"))
    outcomes = (Outcome(Status.INVALID, diagnostics=text) for text in texts)
    symptoms = [str(oracles.judge(Evidence(MODULE, outcome))[0].symptom) for outcome in outcomes]
    assert [symptoms.index(symptom) for symptom in symptoms] == [0, 0, 2, 2, 4, 5, 5]


@pytest.mark.parametrize(
    ("holder", "lowered", "expected"),
    [
        ("memref.alloca_scope", ["scf"], ["?"]),
        ("scf.for", ["memref"], ["?"]),
        ("scf.for", ["scf"], ["verifier"]),
        ("scf.for", [], ["verifier"]),
    ],
)
def test_a_lowering_may_make_blocks_within_an_op_of_another_dialect(holder, lowered, expected):
    said = f"error: '{holder}' op expects region #0 to have 0 or 1 blocks"
    assert fired(Outcome(Status.INVALID, diagnostics=said), makes_blocks_of=lowered) == expected
