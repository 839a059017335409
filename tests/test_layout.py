"""The rules of the source tree that import-linter cannot check."""

import ast
import re
from collections import Counter

from scopecheck.ir.opdef import dialects
from support import ROOT

MAY_NAME_OPS = (
    "dialects/",
    "generate/",
    "mutate/",
    "passes/",
    "targets/spellings/",
    "targets/fortran/",
)
PACKAGES = (ROOT / "fuzz" / "scopefuzz", ROOT / "oracles" / "scopecheck")
OP_NAME = re.compile(rf"(?<![\w!#@-])(?:{'|'.join(dialects())})\\?\.[a-z_(]")


def op_names_in(source):
    tree = ast.parse(source)
    docstrings = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    strings = (n for n in ast.walk(tree) if isinstance(n, ast.Constant) and n not in docstrings)
    return [n.value for n in strings if isinstance(n.value, str) and OP_NAME.search(n.value)]


def test_no_other_module_has_an_op_name_in_a_string():
    found = {
        str(path.relative_to(package)): names
        for package in PACKAGES
        for path in package.rglob("*.py")
        if not str(path.relative_to(package)).startswith(MAY_NAME_OPS)
        if (names := op_names_in(path.read_text()))
    }
    assert found == {}


def test_that_search_sees_names_in_sets_templates_and_patterns():
    source = (
        '"""scf.if"""\nA = {"scf.for"}\nB = f"omp.task {A}"\nC = r"llvm\\.(br)"\nD = "!llvm.ptr"'
    )
    assert len(op_names_in(source)) == 3


def test_no_folder_but_the_dialects_has_more_than_16_modules():
    sizes = Counter(path.parent for package in PACKAGES for path in package.rglob("*.py"))
    assert [folder.name for folder, size in sizes.items() if size > 16] == ["dialects"]


def numeric_constants_in(source):
    """Give each constant whose value has a number in it, and whether a docstring follows it."""
    for scope in ast.walk(ast.parse(source)):
        if not isinstance(scope, ast.Module | ast.ClassDef):
            continue
        for node, following in zip(scope.body, [*scope.body[1:], None], strict=False):
            if isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
                name = ast.unparse(getattr(node, "target", None) or node.targets[0])
                values = (n.value for n in ast.walk(node.value) if isinstance(n, ast.Constant))
                if name.isupper() and any(type(value) in (int, float) for value in values):
                    yield name, isinstance(following, ast.Expr)


def test_scheduling_and_triage_have_few_numeric_constants_and_each_gives_its_reason():
    constants = [
        (f"{path.name}: {name}", has_reason)
        for folder in ("campaign", "triage")
        for path in (PACKAGES[0] / folder).rglob("*.py")
        for name, has_reason in numeric_constants_in(path.read_text())
    ]
    assert [name for name, has_reason in constants if not has_reason] == []
    assert len(constants) <= 45


def test_that_search_sees_numbers_in_tables_and_classes():
    source = 'A = {"a": 1.5}\n"""Why."""\nB = "b"\nclass C:\n    _D: int = 2 * A\n    e = 3'
    assert list(numeric_constants_in(source)) == [("A", True), ("_D", False)]
