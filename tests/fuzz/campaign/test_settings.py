import pytest

from scopecheck.evidence import Kind
from scopefuzz.campaign.settings import KnownBug, SettingsFile
from scopefuzz.errors import UsageError
from scopefuzz.findings.finding import Finding
from scopefuzz.findings.signature import Signature


def test_a_known_bug_covers_only_what_agrees_with_all_of_it():
    signature = Signature("cse", Kind.CRASH, "crash", is_specific=False)
    finding = Finding("id", "crash", signature, frozenset(), ("cse",), "SIGSEGV in f", "", 1, "")
    assert KnownBug(pass_name="cse", message="in f").covers(finding)
    assert not KnownBug(pass_name="cse", message="in g").covers(finding)
    assert not KnownBug(id="id", kind="hang").covers(finding)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("targets = [", "scopefuzz.toml: "),
        ("target = 'mlir-22'", "no setting 'target'"),
        ("targets = 'mlir-22'", "must be an array"),
        ("targets = [22]", "must be a string"),
        ("format = 2", "needs a newer scopefuzz"),
        ("[pipelines]\ncse = 0", "above 0"),
        ("[pipelines]\n'a(' = 1", "do not balance"),
        ("[[known]]\nlink = 'x'", "needs an 'id'"),
        ("[[known]]\npass = 'cse'\nkind = 'bad'", "no kind 'bad'"),
        ("targets = " + "[" * 5000, "scopefuzz.toml: "),
    ],
)
def test_bad_settings(tmp_path, text, complaint):
    (tmp_path / "scopefuzz.toml").write_text(text)
    with pytest.raises(UsageError, match=complaint):
        SettingsFile.read(tmp_path / "scopefuzz.toml")
