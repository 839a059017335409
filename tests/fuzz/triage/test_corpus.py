import re

from scopefuzz.triage.filing import lit
from support import ROOT


def test_the_docs_list_each_file_of_the_corpus_with_its_upstream_number():
    rows = (ROOT / "docs/bugs.md").read_text().splitlines()
    paths = list((ROOT / "corpus").glob("*/*.mlir"))
    assert len(paths) == len(re.findall(r"\(\.\./corpus/.*?\.mlir\)", "".join(rows))) > 0
    for path in paths:
        link = f"(../{path.relative_to(ROOT)})"
        upstream = re.search("scopefuzz-upstream: (.*)", path.read_text())[1]
        (row,) = (row for row in rows if link in row)
        assert upstream in row.lower().rpartition(link)[2], path


def test_the_corpus_has_the_config_that_file_writes():
    assert (ROOT / "corpus" / lit.CONFIG).read_text() == lit.config_text()
