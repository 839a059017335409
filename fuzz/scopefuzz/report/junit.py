"""Writes junit.xml, where findings that fail a campaign are failures, and others are skipped."""

from __future__ import annotations

from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from scopefuzz.findings.finding import FindingStatus
from scopefuzz.report.results import Results, printable, title


def _suite(name: str, error: str, skipped: int = 0, **counts: float) -> tuple[Element, Element]:
    """Return the root element and its one test suite, with a test case for the campaign itself.

    JUnit's schema allows `skipped` on a suite but not on the root.
    """
    totals = {key: str(value) for key, value in {**counts, "errors": int(bool(error))}.items()}
    root = Element("testsuites", totals)
    suite = SubElement(root, "testsuite", totals, name=name, skipped=str(skipped))
    campaign = SubElement(suite, "testcase", classname="scopefuzz", name="the campaign ran")
    if error:
        SubElement(campaign, "error", message=error)
    return root, suite


def _text(root: Element) -> str:
    ElementTree.indent(root)
    return printable(ElementTree.tostring(root, "unicode", xml_declaration=False)) + "\n"


def render_failure(reason: str) -> str:
    return _text(_suite("scopefuzz", reason, tests=1, failures=0, time=0)[0])


def render(results: Results) -> str:
    failures = {finding.id for finding in results.failures}
    root, suite = _suite(
        f"scopefuzz on {results.subject}",
        results.shortfall,
        len(results.findings) - len(failures) - len(results.having(FindingStatus.FIXED)),
        tests=len(results.findings) + 1,
        failures=len(failures),
        time=results.summary.get("wall_seconds", 0),
    )
    for finding in results.findings:
        name, group = f"{finding.id} {title(finding)}", f"scopefuzz.{finding.signature.pass_name}"
        case = SubElement(suite, "testcase", classname=group, name=name)
        message = f"{finding.status}: {finding.message}"
        message += f"; {finding.regression}" if finding.regression else ""
        if finding.id in failures:
            failure = SubElement(case, "failure", message=message, type=finding.signature.kind)
            failure.text = f"{finding.command}\n\n{finding.reproducer}"
        elif finding.status is not FindingStatus.FIXED:
            SubElement(case, "skipped", message=f"{message} {finding.link}".strip())
    return _text(root)
