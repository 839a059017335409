"""Which tests and passes a diff concerns."""

from pathlib import Path

import pytest

from scopefuzz.errors import UsageError
from scopefuzz.sources.patch import concerns_of

TREE = {
    "mlir/include/mlir/Dialect/X/Passes.td": 'def XFoldPass : Pass<"x-fold", "FuncOp"> {}',
    "mlir/include/mlir/Dialect/X/IR/Ops.td": "def AddOp;",
    "mlir/lib/Dialect/X/IR/Ops.cpp": "",
    "mlir/lib/Dialect/X/Transforms/Fold.cpp": "#define GEN_PASS_DEF_XFOLDPASS",
    "mlir/lib/Mine.cpp": 'StringRef getArgument() const final { return "my-pass"; }',
    "mlir/lib/Untested.cpp": 'StringRef getArgument() const override {\n return "new-pass"; }',
    "mlir/test/Dialect/X/fold.mlir": "// RUN: mlir-opt %s \\\n// RUN: --x-fold | FileCheck %s",
    "mlir/test/Dialect/X/more.mlir": "// RUN: mlir-opt %s --x-fold-more\n// not x-fold",
    "mlir/test/Other/a test.mlir": '// RUN: mlir-opt %s -p "builtin.module(my-pass{a=1})"',
}


@pytest.fixture(autouse=True)
def tree(tmp_path, monkeypatch):
    for name, text in TREE.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)


def diff_of(*names, prefix="b/"):
    return "".join(f"--- a/{n}\n+++ {prefix}{n}\t\n@@ -1 +1 @@\n-old\n+new\n" for n in names)


def found(diff, suite=None):
    tests = concerns_of(diff, "the diff", suite).tests
    return [path.absolute().as_posix().partition("mlir/test/")[2] for path in tests]


@pytest.mark.parametrize(
    ("touched", "tests"),
    [
        ("mlir/test/Other/a test.mlir", ["Other/a test.mlir"]),
        ("mlir/lib/Dialect/X/Transforms/Fold.cpp", ["Dialect/X/fold.mlir"]),
        ("mlir/lib/Mine.cpp", ["Other/a test.mlir"]),
        ("mlir/lib/Dialect/X/IR/Ops.cpp", ["Dialect/X"]),
        ("mlir/include/mlir/Dialect/X/IR/Ops.td", ["Dialect/X"]),
        ("mlir/docs/Gone.md", []),
    ],
)
@pytest.mark.parametrize("prefix", ["b/", ""])
def test_the_tests_that_belong_to_a_file(touched, tests, prefix):
    assert found(diff_of(touched, prefix=prefix)) == tests


def test_touched_tests_come_first_and_deleted_files_are_passed_over():
    diff = diff_of("mlir/lib/Mine.cpp", "mlir/test/Dialect/X/more.mlir")
    assert found(diff + "--- a/gone.mlir\n+++ /dev/null\n") == [
        "Dialect/X/more.mlir",
        "Other/a test.mlir",
    ]


def test_a_pass_that_no_test_runs_is_named_and_gets_no_tests():
    concerns = concerns_of(diff_of("mlir/lib/Untested.cpp"), "the diff")
    assert (concerns.passes, concerns.tests) == (["new-pass"], [])


def test_names_are_found_from_a_folder_within_the_tree(monkeypatch):
    monkeypatch.chdir("mlir/lib")
    assert found(diff_of("mlir/lib/Mine.cpp"), Path("../test/Other")) != []


def test_a_name_that_git_quotes_is_read():
    Path("mlir/test/é.mlir").touch()
    assert found('--- /dev/null\n+++ "b/mlir/test/\\303\\251.mlir"\n') == ["é.mlir"]


@pytest.mark.parametrize(
    ("diff", "said"),
    [("int main() {}", "is not a unified diff"), (diff_of("lib/Else.cpp"), "which is not here")],
)
def test_a_diff_that_cannot_be_used_is_refused(diff, said):
    with pytest.raises(UsageError, match=said):
        concerns_of(diff, "the diff")
