import pytest

from records import VAGUE, finding
from scopecheck.evidence import Kind
from scopefuzz.findings.signature import Signature
from scopefuzz.triage.reproduction import Sought

CRASH = Signature("mem2reg", Kind.CRASH, "crash", is_specific=False)
HANG = Signature("mem2reg", Kind.HANG, "does not finish", is_specific=False)


@pytest.mark.parametrize(
    ("signature", "more", "runs"),
    [
        (HANG, {}, 1),
        (VAGUE, {}, 45),
        (CRASH, {}, 45),
        (VAGUE, {"rate": 0.5}, 132),
        (VAGUE, {"is_native": True}, 12),
    ],
)
def test_a_finding_that_may_be_flaky_gets_more_runs(signature, more, runs):
    repeats = Sought.of_finding(finding(signature=signature, **more)).repeats
    assert sum(repeats) + len(repeats) == runs
