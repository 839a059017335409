import pytest

from records import VAGUE, finding
from scopecheck.evidence import Kind
from scopefuzz.catalogue.steps import parse
from scopefuzz.cli import subjects
from scopefuzz.cli.subjects import Reproducer
from scopefuzz.errors import UsageError
from scopefuzz.findings.signature import Signature

CRASH = Signature("mem2reg", Kind.CRASH, "crash", is_specific=False)


@pytest.mark.parametrize(
    ("signature", "rate", "tries"), [(VAGUE, 1, 1), (VAGUE, 0.5, 3), (CRASH, 1, 3)]
)
def test_a_finding_that_may_be_flaky_gets_more_tries(monkeypatch, signature, rate, tries):
    calls = []
    monkeypatch.setattr(subjects, "confirm", lambda *arguments: calls.append(arguments))
    reproducer = Reproducer("it", [], parse("mem2reg"), finding(signature=signature, rate=rate))
    with pytest.raises(UsageError, match="does not fail"):
        reproducer.confirm(None, None)
    assert len(calls) == tries
