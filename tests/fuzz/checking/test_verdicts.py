"""Inputs on which a wrong verdict is easy to give, through the command."""

import csv
import json

import pytest

from support import ROOT, mlir, scopefuzz

pytestmark = pytest.mark.slow

FOLDER = ROOT / "tests" / "verdicts"
ROWS = list(csv.DictReader((FOLDER / "verdicts.tsv").read_text().splitlines(), delimiter="\t"))


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["name"])
def test_the_verdict_is_right(row):
    name, pipeline, right = row["name"], row["pipeline"], row["right"]
    how = (
        ("--against", FOLDER / f"{name}.after.mlir")
        if pipeline == "-"
        else ("--pipeline", pipeline)
    )
    command = ("check", FOLDER / f"{name}.mlir", *how, "--target", mlir().name, "--json")
    # One output in eight is wrong, so 44 runs miss it once in 300 times.
    for _ in range(4 if name == "output-varies-and-is-wrong" else 1):
        result = json.loads(scopefuzz(*command).stdout)
        if result["violations"]:
            break
    if right == "quiet":
        assert result["violations"] == []
    elif right == "clean":
        assert result["verdict"] == "clean", result
    elif right == "not-clean":
        assert result["verdict"] != "clean"
    else:
        first = result["violations"][0]
        assert (result["verdict"], first["kind"]) == ("violated", right)
        assert first["pass"] == ("unknown" if pipeline == "-" else pipeline)
