"""JUnit XML: a case for the campaign and each finding. News fails; known bugs are skipped."""

from __future__ import annotations

from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from scopefuzz.findings.finding import FindingStatus
from scopefuzz.report.night import Night, printable, title


def render(night: Night) -> str:
    error = night.summary.get("error", "")
    totals = {
        "tests": len(night.findings) + 1,
        "failures": len(night.news),
        "errors": int(bool(error)),
        "skipped": len(night.having(FindingStatus.KNOWN)),
        "time": night.summary.get("wall_seconds", 0),
    }
    root = Element("testsuites", {name: str(value) for name, value in totals.items()})
    suite = SubElement(root, "testsuite", root.attrib, name=f"scopefuzz on {night.subject}")
    campaign = SubElement(suite, "testcase", classname="scopefuzz", name="the campaign ran")
    if error:
        SubElement(campaign, "error", message=error)
    for finding in night.findings:
        name, group = f"{finding.id} {title(finding)}", f"scopefuzz.{finding.signature.pass_name}"
        case = SubElement(suite, "testcase", classname=group, name=name)
        message = f"{finding.status}: {finding.message}"
        if finding.status.is_news:
            failure = SubElement(case, "failure", message=message, type=finding.signature.kind)
            failure.text = f"{finding.command}\n\n{finding.reproducer}"
        elif finding.status is FindingStatus.KNOWN:
            SubElement(case, "skipped", message=f"{message} {finding.link}".strip())
    ElementTree.indent(root)
    return printable(ElementTree.tostring(root, "unicode", xml_declaration=False)) + "\n"
