"""Facts about a listing that can be read off its text: data sharing, promises and features."""

from __future__ import annotations

import re
from collections.abc import Iterator

from scopecheck.fortran import listing, statements
from scopecheck.fortran.listing import CODE, field
from scopecheck.fortran.statements import DIRECTIVE, LOOPS, plain
from scopecheck.ir import Module, Op

_NAME = re.compile(r"\b[a-z]\w*")
_PRIVATIZING = re.compile(r"\b(?:(?:first|last)?private|linear|reduction) ?\(([^()]*)\)")
_STARTS_TASKS = frozenset({"parallel", "teams", "task", "taskloop", "target"})
_OPEN = re.compile(
    r"\b(?:random_\w+|s?i?rand|system_clock|cpu_time|date_and_time|[ed]?time|omp_get_wti\w+|getpid"
    r"|compiler_\w+|loc|c_loc|iostat|iomsg|errmsg|stat|newunit|namelist|inquire|get_command\w*"
    r"|getarg|\w+_kinds|\w+_unit|openmp_version|_openmp|__\w+__|omp_get_(?:num_procs|num_teams"
    r"|team_num|thread_limit|schedule|max_active_levels|max_teams|\w*device\w*|\w*place\w*))\b"
    r"|^write ?\( ?[a-z][^,]*, ?\* ?\)"
)
_PROMISES = re.compile(r"\bsimd\b|\bconcurrent\b|!dir\$ *(?:ivdep|vector)")
_BOILERPLATE = "program end implicit none integer print write do if then else use omp_lib call"
_BOILERPLATE += " subroutine contains continue error stop"


def names_in(statement: Op) -> list[str]:
    return _NAME.findall(plain(field(statement, CODE)))


def _constructs_around(statement: Op) -> Iterator[Op]:
    """Yield the directives that apply to a statement, innermost first."""
    for op in (statement, *statement.ancestors()):
        if op is not statement and listing.is_directive(op):
            yield op
        ops = op.parent.ops if op.parent else [op]
        # The directive before a loop needs no end.
        for before in ops[: ops.index(op)][-1:]:
            is_for_loop = not LOOPS.isdisjoint(statements.construct_of(field(before, CODE)))
            if is_for_loop and statements.opens(field(before, CODE)) and not before.regions:
                yield before


def is_private_at(statement: Op, name: str) -> bool:
    """Whether a statement names a variable that is private to the thread or task which runs it."""
    for directive in _constructs_around(statement) if name in names_in(statement) else ():
        code = plain(field(directive, CODE))
        if any(name in _NAME.findall(listed) for listed in _PRIVATIZING.findall(code)):
            return True
        if _STARTS_TASKS.intersection(statements.construct_of(code)):
            loops = (statements.skeleton(field(op, CODE)) for op in _directly_in(directive))
            is_index = any(re.match(rf"do (?:\d+,? )?{name} ?=", loop) for loop in loops)
            return is_index and not re.search(rf"shared ?\([^()]*\b{name}\b", code)
    return False


def _directly_in(directive: Op) -> Iterator[Op]:
    """Yield the statements of a construct that no inner construct gives to other tasks."""
    for op in listing.statements_in(directive.top()):
        around = _constructs_around(op)
        starting = (d for d in around if _STARTS_TASKS & {*statements.construct_of(field(d, CODE))})
        if next(starting, None) is directive:
            yield op


def has_targets(module: Module) -> bool:
    """Whether one variable of the program may be reached under the name of another."""
    codes = (code for code in listing.codes_in(module) if not code.startswith(DIRECTIVE))
    return any(re.search(r"\b(?:pointer|equivalence)\b", code) for code in codes)


def constructs(module: Module) -> set[str]:
    return {name for code in listing.codes_in(module) for name in statements.construct_of(code)}


def left_to_the_compiler(module: Module) -> str:
    """Return something in the program whose result each compiler may choose, or ""."""
    macros = re.findall(r"(?m)^ *#.*", listing.source_of(module).text.lower())
    found = filter(None, map(_OPEN.search, (*listing.codes_in(module), *macros)))
    return next((match[0] for match in found), "")


def unchecked_promise(module: Module) -> str:
    """Return something that only an optimizer takes on trust, and that no run checks, or ""."""
    codes = listing.codes_in(module)
    hints = re.findall(r"(?m)^\s*!dir\$.*", listing.source_of(module).text.lower())
    for match in filter(None, map(_PROMISES.search, (*codes, *hints))):
        return f"the iterations of its loops with '{match[0]}' are independent"
    procedures = set(re.findall(r"\b(?:subroutine|function) (\w+)", "\n".join(codes)))
    for code in codes:
        for start, end in statements.groups(code):
            if procedures.intersection(_NAME.findall(code[:start])[-1:]):
                given = statements.arguments(code[start:end])
                names = [name for one in given for name in _NAME.findall(one)[:1]]
                if len(set(names)) < len(names):
                    return f"the arguments in '{code}' do not overlap"
    return ""


def features(module: Module) -> frozenset[str]:
    """Return the program's keywords and intrinsics, without those that most programs have."""
    codes = listing.codes_in(module)
    text = "\n".join(codes)
    naming = (
        r"::(.*)|\b(?:program|module|subroutine|function|use|common|type) (.*)|(\w+) ?(?:=|%)"
        r"|^(?:integer|real|logical|complex|character|double precision)\b(?!.*::)(.*)"
        r"|(\w+)\(.*\) ?="
    )
    named = {n for found in re.findall(naming, text, re.M) for n in _NAME.findall(" ".join(found))}
    words = {word for word in _NAME.findall(text) if len(word) > 1} - {*_BOILERPLATE.split(), "omp"}
    in_directives = {
        word
        for code in codes
        if code.startswith(DIRECTIVE)
        for word in _NAME.findall(statements.skeleton(code))
    } - {"omp", "end"}
    return frozenset({*(f"!$omp {w}" for w in in_directives), *(words - named - in_directives)})


def assigned_in(statement: Op) -> str:
    """Return the variable that a statement assigns to, or "" if it is no assignment."""
    found = re.search(
        r"(\w+)[ %\w]*=", statements.skeleton(field(statement, CODE)).removeprefix("if ")
    )
    return found[1] if found and not listing.is_directive(statement) else ""


def can_run_alone(module: Module) -> bool:
    """Whether the program runs in one fixed order if it is given one thread."""
    is_free = constructs(module) & {"teams", "task", "taskloop", "simd", "loop", "target"}
    return not (is_free or any("num_threads" in code for code in listing.codes_in(module)))
