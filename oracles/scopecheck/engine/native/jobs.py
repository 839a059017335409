"""Running batches of LLVM IR on real threads, in a child process."""

from __future__ import annotations

import json
import os
import re
import signal
import sys
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain, repeat
from typing import Any

from scopecheck import process
from scopecheck.engine.inputs import stubs
from scopecheck.engine.inputs.arguments import INPUT_COUNT, Buffer
from scopecheck.engine.inputs.call import Call
from scopecheck.engine.native import harness
from scopecheck.engine.native.transport import packed, unpacked
from scopecheck.engine.runs import ELSEWHERE, Ending, Fact, Run, Scalar, Undef
from scopecheck.engine.values.arrays import flat
from scopecheck.engine.values.bits import from_bits, to_bits
from scopecheck.ir.layout import layout_of
from scopecheck.ir.llvm_ir import Function, LlvmModule, as_type
from scopecheck.ir.types import Sort, Type, parse_type, scalars

THREAD_COUNTS = (1, 2, 4, 8)
_COMPILE_CPU_SECONDS = 30
_ENVIRONMENT = {
    "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path)),  # It runs in another folder.
    # With no spinning, short threads never overlap; the default spins for 200 ms after each team.
    "KMP_BLOCKTIME": "200us",
    "OMP_MAX_ACTIVE_LEVELS": "8",
    # Dask and many clusters set it to 1, which would leave each of a league's teams one thread.
    "OMP_NUM_THREADS": "8",
    "OMP_THREAD_LIMIT": "32",
    "KMP_TEAMS_THREAD_LIMIT": "32",
    "OMP_DYNAMIC": "false",
    "OMP_STACKSIZE": "8M",
    "KMP_AFFINITY": "disabled",
    "KMP_WARNINGS": "0",
}


@dataclass(frozen=True, slots=True)
class Job:
    module: LlvmModule
    calls: Sequence[Call]
    object_code: bytes = b""
    """The module as its own toolchain compiled it. If given, it is run instead of the IR."""
    thread_counts: Sequence[int] = THREAD_COUNTS
    fills: Sequence[int] = ()
    """For a kernel, the byte that fills fresh memory in each call. Its runs then have `arrays`."""
    required: int = sys.maxsize
    """How many of the calls are made even if they are slow."""

    @property
    def is_parallel(self) -> bool:
        return bool(re.search(r"@(__kmpc_|__scopefuzz_fork)", self.module.text))

    @property
    def needs_libomp(self) -> bool:
        return bool(self.calls) and self.module.calls_runtime

    def plan(self) -> list[tuple[int, Call]]:
        counts = self.thread_counts if self.is_parallel else (1,)
        return [(threads, call) for threads in counts for call in self.calls]


@dataclass(slots=True)
class Result:
    problem: str = ""
    """The reason why the module could not be compiled, or empty if it was."""
    runs: list[tuple[int, Call, Run]] = field(default_factory=list)
    """The thread count, call and outcome of each run. A run that kills the child is the last."""


class _Unrunnable(Exception):
    """The job cannot be run natively, for the reason in the message."""


class ChildError(Exception):
    """Our own code raised an exception in the child process. The message holds its traceback."""


def run_jobs(jobs: Sequence[Job], libomp: str, seconds: float) -> list[Result]:
    """Compile and run the jobs in one child process, and return a result for each.

    `seconds` limits each run. A job with no calls is only verified. Raises `ChildError` if our own
    code fails in the child.
    """
    results = [Result() for _ in jobs]
    pending = []
    for job, result in zip(jobs, results, strict=True):
        try:
            pending.append((job, result, json.dumps(_encode(job))))
        except _Unrunnable as error:
            result.problem = str(error)
    if not pending:
        return results
    needs_libomp = any(job.needs_libomp for job in jobs)
    settings = {"seconds": seconds, "log_words": harness.LOG_WORDS, "yields": harness.YIELDS}
    header = json.dumps({**settings, "libomp": libomp if needs_libomp else ""})
    completed = process.run(
        [sys.executable, "-m", "scopecheck.engine.native.child"],
        "\n".join([header, *(line for _, _, line in pending)]),
        process.Limits(_COMPILE_CPU_SECONDS + len(pending) * (1 + seconds * max(THREAD_COUNTS))),
        _ENVIRONMENT,
        fixed_words=3,
    )
    if completed.status > 0 and "Traceback (most recent call last)" in completed.stderr:
        raise ChildError(completed.stderr)
    if completed.status > 0:
        raise OSError(f"the process that runs LLVM IR failed: {completed.stderr.strip()[-300:]}")
    replies: list[deque[Any]] = [deque() for _ in pending]
    for reply in map(json.loads, completed.stdout.split("\n")[:-1]):
        if "bug" in reply:
            raise ChildError(reply["bug"])
        replies[reply["job"]].append(reply)
    for (job, result, _), said in zip(pending, replies, strict=True):
        _collect(job, result, said)
    return results


def _collect(job: Job, result: Result, replies: deque[Any]) -> None:
    reply: Any = (
        replies.popleft() if replies else {"error": "the process that runs it reached a limit"}
    )
    if "died" in reply:
        reason = reply["said"].strip().partition("\n")[0] or process.signal_name(reply["died"])
        reply = {"error": f"llvmlite died: {reason}"}
    result.problem = reply["error"].strip()
    for threads, call in () if result.problem else job.plan():
        reply = replies.popleft() if replies else {"died": -signal.SIGKILL, "said": ""}
        if "is_out_of_time" in reply:
            return
        if "died" in reply:
            result.runs.append((threads, call, _death(reply["died"], reply["said"])))
            return
        result.runs.append((threads, call, _decode(job, call, reply)))


def _death(status: int, said: str) -> Run:
    if status == -signal.SIGABRT and "OMP: Error" in said:
        return Run(Ending.UNSUPPORTED, "libomp gave up, which may be its own fault")
    if status == -signal.SIGALRM:
        return Run(Ending.ENDLESS, "a deadlock or an endless loop")
    if status == -signal.SIGKILL:
        return Run(Ending.UNSUPPORTED, "the process that runs it reached a limit")
    return Run(Ending.SIGNAL, process.signal_name(status), signal=-status)


def _entries(job: Job) -> list[Function]:
    names = dict.fromkeys(call.function for call in job.calls)
    if not names.keys() <= job.module.functions.keys():
        raise _Unrunnable("the function that was called is gone")
    return [job.module.functions[name] for name in names]


def _encode(job: Job) -> dict[str, Any]:
    module = job.module
    if not job.calls:
        return {"task": "verify", "program": module.text}
    entries = _entries(job)
    text = harness.with_preemption(module) if job.is_parallel else module.text
    # Globals are reset between runs, so they must be visible for their addresses to be found.
    text = re.sub(r"(?m)^(@[^.\d]\S* = )(?:internal|private) (?=.*\bglobal\b)", r"\1", text)
    sizes = {name: layout_of(type) for name, type in module.variables().items()}
    return {
        "task": "run",
        "required": job.required,
        "program": "" if job.object_code else text,
        "object": job.object_code.hex(),
        "harness": harness.build(
            module,
            entries,
            job.calls[0].declared,
            parallel=job.is_parallel,
            renamed=bool(job.object_code),
        ),
        "globals": {name: size.size for name, size in sizes.items() if size and name[0] != "."},
        "runs": [
            (threads, _encode_call(call, entries, fill))
            for (threads, call), fill in zip(job.plan(), chain(job.fills, repeat(0)), strict=False)
        ],
    }


def _encode_call(call: Call, entries: list[Function], fill: int) -> dict[str, Any]:
    words: list[Any] = []
    holders = [
        at for at, one in enumerate(call.arguments) if isinstance(one, Buffer) and not one.within
    ]
    number, function = next((n, f) for n, f in enumerate(entries) if f.name == call.function)
    bare_memrefs = len(function.parameters) == len(call.arguments)
    for at, (argument, text) in enumerate(zip(call.arguments, call.types, strict=True)):
        if isinstance(argument, Buffer):
            holder, start = argument.within or (at, 0)
            words.append([holders.index(holder), start])
            if argument.shape is not None and not bare_memrefs:
                words += [words[-1], *argument.descriptor_integers()]
            continue
        for bits in map(to_bits, flat(argument), scalars(parse_type(text))):
            words.append(bits.sample if isinstance(bits, Undef) else bits)
    inputs = [leaf for type in function.parameter_types() for leaf in scalars(type)]
    outputs, memrefs = scalars(as_type(function.result)), []
    is_readable = not any(type.startswith("tensor") for type in call.result_types)
    if fill:
        from scopecheck.engine.native import arrays  # NumPy is slow to load.

        is_readable = sum(map(arrays.result_words, call.result_types)) == len(outputs)
        memrefs = list(arrays.returned_memrefs(call))
    fits = all(0 < leaf.width <= 64 for leaf in inputs + outputs)
    if not (is_readable and fits and len(inputs) == len(words)):
        raise _Unrunnable("a signature cannot be called")
    return {
        "entry": number,
        "words": words,
        "buffers": [packed(getattr(call.arguments[at], "contents", b"")) for at in holders],
        "results": len(outputs),
        "memrefs": memrefs,
        "input": call.number % INPUT_COUNT,
        "fill": fill,
    }


def _scalar(word: int, type: Type) -> Scalar:
    return ELSEWHERE if type.sort is Sort.POINTER else from_bits(word, type)


def _decode(job: Job, call: Call, reply: dict[str, Any]) -> Run:
    run = _with_arrays(call, reply) if job.fills else _with_bytes(job, call, reply)
    run.heap_blocks, run.parallel_depth = reply["heap"], int(job.is_parallel)
    if reply["log"] is None:
        run.calls = None
        return run
    callees, log, run.calls = harness.stubbed(job.module, call.declared), iter(reply["log"]), []
    for callee in map(callees.__getitem__, log):
        positions, types = harness.logged_by(callee, call.declared), callee.parameter_types()
        if positions is None:
            return Run(Ending.UNSUPPORTED, f"native runs do not know what @{callee.name} does")
        values = [_scalar(next(log), types[at]) for at in positions]
        if call.declared is None or callee.name in call.declared:
            run.calls.append((callee.name, *values))
        elif values:
            run.calls.append((stubs.PRINT, *values))
    return run


def _with_bytes(job: Job, call: Call, reply: dict[str, Any]) -> Run:
    outputs = scalars(as_type(job.module.functions[call.function].result))
    run = Run(Ending.RETURNED, results=list(map(_scalar, reply["results"], outputs)))
    buffers = [(at, a) for at, a in enumerate(call.arguments) if isinstance(a, Buffer)]
    for (position, buffer), text in zip(buffers, reply["buffers"], strict=True):
        pairs = enumerate(zip(buffer.contents, unpacked(text), strict=True))
        run.memory[position] = {at: new for at, (old, new) in pairs if old != new}
        run.unwritten[position] = buffer.contents
    for name, text in reply["globals"].items():
        run.memory[name] = dict(enumerate(bytes.fromhex(text)))
    return run


def _with_arrays(call: Call, reply: dict[str, Any]) -> Run:
    from scopecheck.engine.native import arrays

    if None in reply["memrefs"]:
        return Run(Ending.UNSUPPORTED, "a result is too large to read")
    facts = {Fact.INEXACT} if reply["has_rounded"] else set()
    leaked = max(reply["heap"] - len(reply["memrefs"]), 0)
    return Run(Ending.RETURNED, arrays=arrays.arrays_in(call, reply), facts=facts, leaked=leaked)
