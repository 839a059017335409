import pytest

from scopecheck import oracles
from scopecheck.evidence import Oracle
from scopefuzz.campaign import startup
from scopefuzz.errors import UsageError
from scopefuzz.targets import open_target


def test_a_blind_oracle_is_noticed_at_the_start(monkeypatch):
    assert startup.check_target(open_target("reference")) == []
    monkeypatch.setitem(oracles.ORACLES, "execution", Oracle("execution", lambda evidence: ()))
    with pytest.raises(UsageError, match="execution oracle misses a planted failure"):
        startup.check_target(open_target("reference"))
