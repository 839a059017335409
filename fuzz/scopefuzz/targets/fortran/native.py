"""Runs a generated program as a linked executable, and reads back the calls that it prints."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from scopecheck import scratch
from scopecheck.engine.inputs.call import Call
from scopecheck.engine.native.jobs import Result
from scopecheck.engine.runs import Ending, Run
from scopecheck.fortran.listing import Source
from scopecheck.fortran.transcripts import Transcript
from scopecheck.ir import Module, attributes
from scopecheck.ir.types import parse_type
from scopecheck.process import Limits
from scopefuzz.targets.fortran import writer
from scopefuzz.targets.fortran.compilers import Compiler, Executable, first_error

_TRUTHS = {"T": "1", "F": "0"}


def linked_runs(
    compiler: Compiler, level: str, module: Module, plan: Sequence[tuple[int, Call]], seconds: float
) -> Result:
    """Make each call of the plan on its number of threads, up to one that does not return."""
    result, source = Result(), Source(writer.program(module, None, is_main=False), ".f90")
    with scratch.kept() as folder:
        built = compiler.build(source, [level], folder)
        if not isinstance(built, Executable):
            return Result(f"{compiler.name} gives no executable: {first_error(built)}")
        for threads, call in plan:
            types = map(parse_type, call.types)
            numbers = " ".join(map(attributes.literal, call.arguments, types))  # type: ignore[arg-type]
            limits = Limits(seconds * threads, idle_seconds=seconds)
            transcript = replace(built, nests=True).run(threads, limits, f"{numbers}\n")
            result.runs.append((threads, call, _as_run(transcript, call)))
            if transcript.ending is not Ending.RETURNED:
                break
    return result


def _as_run(transcript: Transcript, call: Call) -> Run:
    if transcript.ending is not Ending.RETURNED:
        return Run(transcript.ending, transcript.said, signal=max(-transcript.status, 0))
    calls = []
    for name, *words in filter(None, map(str.split, transcript.output.splitlines())):
        types = map(parse_type, (call.declared or {}).get(name, ()))
        pairs = zip(words, types, strict=False)
        calls.append((name, *(int(_TRUTHS.get(w, w)) % (1 << t.width) for w, t in pairs)))
    return Run(Ending.RETURNED, calls=calls)
