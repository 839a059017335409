"""Reading what a compiler prints when it fails: errors, assertions, sanitizers and stack dumps."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache

_ERROR = re.compile(r"\berror: (.*)")
_LLVM_VERIFIER = re.compile(r"^(?!\s|.*\b(?:error|warning|note|remark): )(\S.*)$", re.MULTILINE)
_OP_OF_A_NOTE = re.compile(r"see current operation: *\n.*\n(?:[ }^].*\n)*")
_CAUSES = (
    re.compile(r"(Assertion [`'].*)' failed"),
    re.compile(r"(Assertion failed: .*?), function "),
    re.compile(r"(?m)^(.*)\nUNREACHABLE executed"),
    re.compile(r"(UNREACHABLE executed)"),
    re.compile(r"ERROR: (\w+Sanitizer: [\w-]+)"),
    re.compile(r"WARNING: (\w+Sanitizer: [\w-]+)"),
    re.compile(r"(runtime error: .*)"),
    re.compile(r"(LLVM ERROR: .*)"),
    re.compile(r"(^\w+Error: .*)", re.MULTILINE),
)
_FRAME = re.compile(
    r"^ *(?:#\d+ +|\d+ +\S+ +)0x[0-9a-f]+(?: in)? +([^(/ ].*|\(anon.*)$", re.MULTILINE
)
_BRACKETS = re.compile(r"<[^<>]*>|\([^()]*\)")
# Signal handling, the C library, containers and the accessors that every crash passes through.
_INSIGNIFICANT = re.compile(
    r"llvm::sys::|SignalHandler|CrashRecovery|^_|^(std|llvm::detail|mlir::detail)::|^(abort|raise|corrupted)$"
    r"|^(gsignal|pthread_|free$|malloc|realloc|mem(cpy|move|set)$|main$)|^operator |^llvm::report_"
    r"|llvm_unreachable|^llvm::(SmallVector|DenseMap|function_ref|ilist|i?p?list_|cast|isa|dyn_cast)"
    r"|^mlir::(Value|Type|Attribute|OpOperand|OperandRange|ValueRange|TypeRange|OpResult)::"
    r"|^mlir::(MlirOptMain|PassManager|splitAndProcessBuffer|mlirTranslateMain)"
)
# The core of the IR, its verifier and printer, and drivers whose callees have no exported name.
_COMMON = re.compile(
    r"mlir::(Operation|Block|Region|OpBuilder|OpTrait|RewriterBase|PatternApplicator|AsmPrinter)\b"
    r"|::(verify|print|isCompatible|convertOperation|apply\w*Greedily|~)"
)
_QUOTED_OR_NAMED = re.compile(r"""('[a-z_]+\.[\w.]+')|\B'[^']*'|"[^"]*"|[@%^][\w.]+""")
_FRAMES_KEPT = 2


def first_error(diagnostics: str) -> str:
    """Return MLIR's first error in the diagnostics, or else LLVM's verifier's first complaint."""
    match = _ERROR.search(diagnostics) or _LLVM_VERIFIER.search(
        _OP_OF_A_NOTE.sub("\n", diagnostics)
    )
    return match[1].strip() if match else ""


def generalize(message: str) -> str:
    """Return a message without the types, names and numbers that differ between hits of one bug.

    The result becomes a symptom's key, so a change here changes the ids of findings.
    """
    message = _QUOTED_OR_NAMED.sub(lambda match: match[1] or "_", message)
    message = re.sub(
        r"(?:!llvm\.\w+|memref|vector)<.*>|!llvm\.\w+|\b(?:[if]\d+|index)\b(?!\.)", "_", message
    )
    return re.sub(r"\b0x[0-9a-f]+\b|\d+", "N", message)[:200]


@dataclass(frozen=True, slots=True)
class CrashReport:
    cause: str
    """The text of the failed assertion or of the sanitizer's verdict, if there is one."""
    frames: tuple[str, ...]
    """The names of the innermost functions on the stack that are specific to the bug."""

    @property
    def is_assertion(self) -> bool:
        return self.cause.startswith("Assertion")


def read_crash(diagnostics: str) -> CrashReport:
    matches = (pattern.search(diagnostics) for pattern in _CAUSES)
    cause = next((match[1].strip() for match in matches if match and match[1].strip()), "")
    return CrashReport(cause, tuple(stack_of(diagnostics)[:_FRAMES_KEPT]))


def stack_of(diagnostics: str) -> list[str]:
    """Return the function names in a stack dump, innermost first, without ones like `abort`."""
    names = (_function_name(match[1]) for match in _FRAME.finditer(diagnostics))
    return list(dict.fromkeys(name for name in names if name and not _INSIGNIFICANT.search(name)))


def is_common_frame(function: str) -> bool:
    """Whether a function is in MLIR's core, where many unrelated bugs end up crashing."""
    return bool(_COMMON.search(function))


def is_reader_frame(function: str) -> bool:
    """Whether a function is in the verifier or the printer, which crash on corrupt output."""
    return "::verify" in function or "::print" in function


@lru_cache(maxsize=1 << 12)
def _function_name(frame: str) -> str:
    """Return the bare function name in a stack frame, without types, offset or source line."""
    frame = re.sub(r" \+ \d+$| \S+:\d+(:\d+)?$|\(anonymous namespace\)::", "", frame[:2000])
    count = 1
    while count:
        frame, count = _BRACKETS.subn("", frame)
    words = [word for word in frame.split() if word != "const"]
    return "operator " if "operator" in words else words[-1] if words else ""
