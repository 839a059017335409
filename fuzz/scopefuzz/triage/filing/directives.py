"""Keeps users' text in a filed test from being read as a lit or FileCheck directive.

Both tools look for their keywords anywhere in a line, and lit hands what follows `RUN:` to a shell.
"""

from __future__ import annotations

import re

from scopecheck.ir.syntax import STRING, is_bytecode
from scopefuzz.triage.case import Case

_COLON = re.compile(
    r"(?:RUN|XFAIL|REQUIRES|UNSUPPORTED|RETRIES|DEFINE|COM|(?:CHECK|WRONG)[-\w{}]*)(?=:)"
)
_STRING_OR_COMMENT = re.compile(rf"({STRING})|[ \t]*//.*")


def without_comments(text: str) -> str:
    lines = (line for line in text.split("\n") if not line.lstrip().startswith("//"))
    return _STRING_OR_COMMENT.sub(lambda match: match[1] or "", "\n".join(lines))


def defused(prose: str) -> str:
    return _COLON.sub(r"\g<0> ", prose)


def defused_pattern(check: str) -> str:
    """Return a FileCheck line that matches the same text, with no other directive spelled in it."""
    directive, _, pattern = check.partition(":")
    return f"{directive}:" + re.sub(_COLON.pattern + ":", lambda m: m[0][:-1] + "{{:}}", pattern)


def defused_program(text: str) -> str:
    """Return the same IR without comments, and with no lit or FileCheck keyword before a colon.

    In a string the colon is escaped, and elsewhere a space is put before it.
    """

    def escaped(string: re.Match[str]) -> str:
        return re.sub(_COLON.pattern + ":", lambda m: m[0][:-1] + "\\3A", string[0])

    return defused(re.sub(STRING, escaped, without_comments(text))).strip() + "\n"


def program_text(case: Case) -> str:
    """Return the case's program for a test, in the user's own text if that is still the program.

    What a user wrote often parses in more releases than what the target prints.
    """
    bare = without_comments(case.source)
    is_text = (
        bare.strip() and not is_bytecode(case.source) and not re.search("[\udc80-\udcff]", bare)
    )
    return defused_program(bare if is_text else case.target.write(case.module))
