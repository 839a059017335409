import pytest

from scopecheck.evidence import Kind
from scopecheck.symptoms import Key
from scopefuzz.campaign.settings import KnownBug, SettingsFile
from scopefuzz.catalogue.steps import parse
from scopefuzz.errors import UsageError
from scopefuzz.findings.finding import Finding
from scopefuzz.findings.signature import Signature
from support import scopefuzz, summary_in


def test_a_known_bug_covers_only_what_agrees_with_all_of_it():
    signature = Signature("cse", Kind.CRASH, "crash", is_specific=False)
    finding = Finding(
        "id", "crash", signature, frozenset(), parse("cse"), "SIGSEGV in f", "", 1, ""
    )
    assert KnownBug(pass_name="cse", message="in f").covers(finding)
    assert not KnownBug(pass_name="cse", message="in g").covers(finding)
    assert not KnownBug(id="id", kind="hang").covers(finding)


@pytest.mark.parametrize(
    ("key", "is_covered"), [(Key.NULL_POINTER, True), (Key.WRONG_VALUE, False)]
)
def test_a_known_bug_may_quote_the_former_wording_of_a_symptom(key, is_covered):
    signature = Signature("cse", Kind.WRONG_CODE, key.text(), is_specific=False)
    finding = Finding(
        "id", "execution", signature, frozenset(), parse("cse"), "@f goes wrong", "", 1, ""
    )
    assert KnownBug(message=key.text()).covers(finding) is is_covered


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


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('acts-on = ["afine"]', "no profile 'afine'"),
        ('requires = ["x"]', "no requirement 'x'"),
        ("weight = 0", "above 0"),
        ("colour = 1", "colour"),
    ],
)
def test_a_wrong_description_of_a_pass_says_why(tmp_path, line, words):
    (tmp_path / "scopefuzz.toml").write_text(f"[passes.mine]\n{line}\n")
    done = scopefuzz("run", "--target", "reference", cwd=tmp_path)
    assert done.returncode == 2 and "[passes.mine]" in done.stderr and words in done.stderr


@pytest.mark.slow
def test_a_described_pass_is_drawn_and_gets_only_what_it_requires(tmp_path):
    (tmp_path / "scopefuzz.toml").write_text(
        '[passes.simplify]\nacts-on = ["cfg"]\nwithout-ops = ["llvm"]\n'
    )
    scopefuzz(
        "run",
        "--target",
        "reference",
        "--profile",
        "cfg",
        "--programs",
        100,
        "--seed",
        1,
        "--out",
        "out",
        cwd=tmp_path,
    )
    tried = summary_in(tmp_path / "out")["coverage"]["simplify"]
    assert tried["standard-dialects"][0] > 5 * tried.get("llvm-dialect", [0])[0]
