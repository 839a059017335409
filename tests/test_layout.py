"""Only the dialects, and code that writes IR, name ops. import-linter holds the layers."""

import ast
import re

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
OP_NAME = re.compile(rf"(?<![\w!#@-])(?:{'|'.join(dialects())})\\?\.[a-z_(]")


def op_names_in(source):
    tree = ast.parse(source)
    docstrings = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    strings = (n for n in ast.walk(tree) if isinstance(n, ast.Constant) and n not in docstrings)
    return [n.value for n in strings if isinstance(n.value, str) and OP_NAME.search(n.value)]


def test_no_other_module_has_an_op_name_in_a_string():
    found = {
        str(path.relative_to(package)): names
        for package in (ROOT / "fuzz" / "scopefuzz", ROOT / "oracles" / "scopecheck")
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
