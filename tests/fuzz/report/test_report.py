import json
import re
import shlex
import subprocess
from contextlib import closing
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from playwright.sync_api import sync_playwright

from scopefuzz.findings.finding import FindingStatus
from scopefuzz.findings.store import Store
from support import CASES, mlir, program_on_path, run, scopefuzz, summary_in, wrapped_opt

pytestmark = pytest.mark.slow

HOSTILE = (
    "</pre><img src=x onerror=alert(1)> ``` ]]> [a](javascript:b) \x1b[31m\x00 &amp; {{ 7*7 }}"
)


@pytest.fixture(scope="module")
def night(tmp_path_factory):
    """Two real bugs, in a folder whose name a shell would trip over."""
    mlir()
    folder = tmp_path_factory.mktemp("night") / "it's $(here)"
    (folder / "in").mkdir(parents=True)
    for name in ("mem2reg-default-value-in-loop", "inline-byval-leaves-forall"):
        (folder / "in" / f"{name}.mlir").write_text((CASES / f"{name}.mlir").read_text())
    run(folder, "--inputs", folder / "in", "--pipeline", "mem2reg,inline", "--jobs", 1)
    options = ("--profile", "cfg", "--pipeline", "lift-cf-to-scf", "--seed", 1, "--no-reduce")
    run(folder, *options, "--programs", 60)
    with closing(Store(folder)) as store:
        last = store.campaigns()[-1]
        byval = next(f for f in store.findings() if f.signature.pass_name == "inline")
        hostile = replace(
            byval,
            id="0123456789",
            status=FindingStatus.REGRESSED,
            cause=None,
            message=HOSTILE,
            reproducer=HOSTILE,
            link="javascript:alert(1)",
            exhibit={"diagnostics": HOSTILE, "output": HOSTILE + "!"},
        )
        store.checkpoint(last.number, last.summary, last.progress, [hostile], {}, {})
    assert scopefuzz("report", folder).returncode == 0
    return folder


def test_the_page_in_a_browser(night):
    ids = {f["pass"]: f["id"] for f in summary_in(night)["findings"] if f["status"] == "known"}
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program_on_path("chromium"))
        context = browser.new_context(
            offline=True, permissions=["clipboard-read", "clipboard-write"]
        )
        page, requests, complaints = context.new_page(), [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: complaints.append(message.text))
        page.on("dialog", lambda dialog: complaints.append(dialog.message))
        page.goto((night / "report.html").as_uri())

        sections = page.locator("section").evaluate_all("all => all.map(section => section.id)")
        assert sections == ["open", "over-time", "inconclusive", "passes", "coverage"]
        rows = page.locator("#overview tbody tr")
        assert rows.count() == len(summary_in(night)["findings"])
        assert rows.first.inner_text().startswith("regressed")
        assert max(row.bounding_box()["height"] for row in rows.all()) < 30
        assert not page.locator("details[open]").count()
        rows.first.locator("a").click()
        assert page.locator("details[open]").get_attribute("id") == "0123456789"
        assert "<img src=x onerror=alert(1)>" in page.locator(".regressed .message").inner_text()
        assert page.locator("img, a[href^=javascript]").count() == 0

        dominance, race = (page.locator(f"[id='{ids[name]}']") for name in ("mem2reg", "inline"))
        assert not dominance.locator(".reproducer").is_visible()
        dominance.locator("summary").click()
        race.locator("summary").click()
        assert dominance.locator(".edge.marked").count() == 1
        assert dominance.locator(".edge").count() > 1 and dominance.locator(".added").count()
        assert "llvm.alloca" in race.locator("text.marked").first.text_content()
        assert race.locator(".threads td:first-child").all_inner_texts() == ["interpreter", *"1248"]
        assert "has a race" in race.locator(".threads .wrong").first.inner_text()

        dominance.locator("button").click()
        dominance.get_by_text("Copied").wait_for()
        command = page.evaluate("navigator.clipboard.readText()")
        assert page.locator("#campaigns tr").count() == 3
        assert page.locator(".grid .unreached").count() and page.locator(".grid .shade0").count()
        assert "pass refused" in page.locator("#inconclusive").inner_text()
        assert {"inline", "mem2reg"} <= {h.split()[0] for h in page.locator("h3").all_inner_texts()}
        page.get_by_role("searchbox").fill("DOMINATE ub.poison")
        assert (dominance.is_visible(), race.is_visible()) == (True, False)
        page.get_by_role("searchbox").fill("")
        page.get_by_label("pass", exact=True).select_option("inline")
        assert (dominance.is_visible(), race.is_visible()) == (False, True)
        assert page.locator("h3:visible").count() == 1
        assert page.locator("#overview tbody tr:visible").count() == 2
        page.set_viewport_size({"width": 400, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") == 400
        assert (len(requests), complaints) == (1, [])
    assert shlex.split(command)[-1].startswith(str(night))
    assert b"does not dominate" in subprocess.run(command, shell=True, capture_output=True).stderr


def test_junit_fails_for_news_and_skips_what_is_known(night):
    suite = ElementTree.parse(night / "junit.xml").find("testsuite")
    statuses = [finding["status"] for finding in summary_in(night)["findings"]]
    assert int(suite.get("tests")) == len(suite.findall("testcase")) == len(statuses) + 1
    assert len(suite.findall("*/skipped")) == statuses.count("known") == 2
    assert len(suite.findall("*/failure")) == len(statuses) - 2 == int(suite.get("failures"))
    assert any("``` ]]> [a]" in failure.text for failure in suite.iter("failure"))


def test_markdown_keeps_compiler_output_as_text(night):
    rendered = MarkdownIt().render((night / "summary.md").read_text())
    assert "&lt;img src=x" in rendered and "<h2>Still open</h2>" in rendered
    assert "<img" not in rendered and "<a " not in rendered and "\x1b" not in rendered


@pytest.mark.parametrize("type", ["tensor<2x2xi8>", "memref<2x2xi8, strided<[4, 2], offset: 1>>"])
def test_the_page_shows_the_values_that_the_failing_call_was_given(tmp_path, type):
    read = f"{'tensor.extract' if 'tensor' in type else 'memref.load'} %a[%one, %zero] : {type}"
    (tmp_path / "a.mlir").write_text(f"""func.func @f(%a: {type}) -> i8 {{
      %zero = arith.constant 0 : index
      %one = arith.constant 1 : index
      %v = {read}
      %r = arith.maxsi %v, %v : i8
      return %r : i8 }}""")
    slip = 'case "$*" in *cse*) input=$(echo "$input" | sed s/arith.maxsi/arith.xori/);; esac'
    options = ("--target", wrapped_opt(tmp_path, slip), "--inputs", tmp_path / "a.mlir")
    run(tmp_path, *options, "--pipeline", "cse", "--no-reduce")
    (finding,) = summary_in(tmp_path)["findings"]
    shown = re.search(r"argument 0, .*: (\[\[.*\]\])", (tmp_path / "report.html").read_text())
    assert finding["message"].endswith(f"0 instead of {json.loads(shown[1])[1][0]}")


def test_a_folder_without_a_campaign_is_an_error(tmp_path):
    done = scopefuzz("report", tmp_path)
    assert (done.returncode, "holds no campaign" in done.stderr, list(tmp_path.iterdir())) == (
        2,
        True,
        [],
    )
