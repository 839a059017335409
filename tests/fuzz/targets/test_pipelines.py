import pytest

from scopefuzz.errors import UsageError
from scopefuzz.targets import pipelines


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        (" inline , cse ", ("inline", "cse")),
        (
            "builtin.module(func.func(a{x=1 y=2,3},b),c)",
            ("func.func(a{x=1 y=2,3})", "func.func(b)", "c"),
        ),
    ],
)
def test_pipelines_split_into_single_passes(text, steps):
    assert pipelines.parse(text) == steps


@pytest.mark.parametrize("text", ["", "a,,b", "a(b", "a)b", "translate,cse"])
def test_malformed_pipelines(text):
    with pytest.raises(UsageError):
        pipelines.parse(text)
