"""The child process that compiles LLVM IR with llvmlite and runs it.

It reads one job a line, and prints a line of JSON when a job has compiled, after each run, and when
a job kills it. It imports as little as it can, since it starts once for each batch.
"""

from __future__ import annotations

import ctypes
import json
import math
import mmap
import os
import signal
import sys
import threading
import time
from contextlib import suppress
from typing import Any, NoReturn

from llvmlite import binding as llvm

from scopecheck.engine.native.elf import undefined_symbols
from scopecheck.engine.native.runtime import Runtime
from scopecheck.engine.native.transport import packed, unpacked

_ENTRY = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p)
_ALIGNMENT = 4096
"""The alignment of every buffer argument, which is the most that an input may demand."""
_SHARE_FOR_OPTIONAL_RUNS = 0.1
_LARGEST_RESULT = 1 << 24
_FE_INEXACT = 0x20 if os.uname().machine == "x86_64" else 0x10
_SUPPORT_LIBRARIES = ("libm.so.6", "libgcc_s.so.1", "libatomic.so.1")


_started = ctypes.c_int64.from_buffer(mmap.mmap(-1, 8))
"""The number of jobs that have been started, in memory that all forks share."""


def _say(**fields: Any) -> None:
    print(json.dumps({"job": _started.value - 1, **fields}), flush=True)


def _report_bug(error: BaseException | None) -> NoReturn:
    """Send the traceback of an exception in our own code to the parent, and end this fork."""
    import traceback

    _say(bug="".join(traceback.format_exception(error)))
    os._exit(0)


class _Host:
    def __init__(self, settings: dict[str, Any]) -> None:
        self.settings = settings
        self.log = (ctypes.c_uint64 * settings["log_words"])()
        self.heap, self.yields, self.input, self.fill = (ctypes.c_int64() for _ in range(4))
        for name in ("log", "heap", "yields", "input", "fill"):
            llvm.add_symbol(f"__scopefuzz_{name}", ctypes.addressof(getattr(self, name)))
        for library in _SUPPORT_LIBRARIES:
            with suppress(OSError):
                ctypes.CDLL(library, ctypes.RTLD_GLOBAL)
        self.process = ctypes.CDLL(None)
        for name in ("sched_yield", "usleep", "malloc", "free"):
            address = ctypes.cast(getattr(self.process, name), ctypes.c_void_p).value
            llvm.add_symbol(f"__scopefuzz_libc_{name}", address)
        self.runtime = Runtime()
        for name, address in self.runtime.symbols().items():
            llvm.add_symbol(name, address)
        self.libomp = None
        if settings["libomp"]:
            try:
                self.libomp = ctypes.CDLL(settings["libomp"], ctypes.RTLD_GLOBAL)
            except OSError as error:
                sys.exit(f"libomp cannot be loaded: {error}")
            llvm.load_library_permanently(settings["libomp"])
            self.libomp.omp_get_max_threads()
            # libomp registers itself in a file, which would stay behind if this process is killed.
            for folder in ("/dev/shm", "/tmp"):
                with suppress(OSError):
                    os.unlink(f"{folder}/__KMP_REGISTERED_LIB_{os.getpid()}_{os.getuid()}")
        # libomp keeps pointers into a program's data, so no program is unloaded.
        self.engines: list[Any] = []

    def compile(self, job: dict[str, Any]) -> Any:
        module = llvm.parse_assembly(job["harness"], llvm.create_context())
        if job["program"]:
            program = llvm.parse_assembly(job["program"], module._context)
            program.verify()
            module.data_layout, module.triple = program.data_layout, program.triple
            module.link_in(program)
        # At level 0, LLVM 22 passes a bfloat that one call returns to the next as a float.
        level = int("bfloat" in job["program"] + job["harness"])
        machine = llvm.Target.from_default_triple().create_target_machine(opt=level, jit=True)
        module.data_layout, module.triple = str(machine.target_data), machine.triple
        engine = llvm.create_mcjit_compiler(module, machine)
        self.engines.append(engine)
        objects = [bytes.fromhex(job["object"])] if job["object"] else []
        if objects:
            engine.add_object_file(llvm.ObjectFileRef.from_data(objects[0]))
        engine.set_object_cache(lambda _, code: objects.append(code))
        engine.finalize_object()
        # A call to a symbol that is missing would look like the program's own segfault.
        for name in set().union(*map(undefined_symbols, objects)) - {"_GLOBAL_OFFSET_TABLE_"}:
            is_there = llvm.address_of_symbol(name) or hasattr(self.process, name)
            if not (is_there or engine.get_global_value_address(name)):
                raise RuntimeError(f"nothing defines @{name}")
        return engine

    def run_job(self, job: dict[str, Any], engine: Any) -> None:
        places = {name: engine.get_global_value_address(name) for name in job["globals"]}
        sizes = {name: size for name, size in job["globals"].items() if places[name]}
        initial = {name: ctypes.string_at(places[name], size) for name, size in sizes.items()}
        deadline = time.process_time() + self.settings["seconds"] * _SHARE_FOR_OPTIONAL_RUNS
        for number, (threads, call) in enumerate(job["runs"]):
            if number >= job["required"] and time.process_time() > deadline:
                _say(is_out_of_time=True)
                return
            for name, contents in initial.items():
                ctypes.memmove(places[name], contents, len(contents))
            entry = _ENTRY(engine.get_function_address(f"__scopefuzz_call_{call['entry']}"))
            report = self.run_call(entry, call, threads)
            final = {
                name: ctypes.string_at(places[name], size).hex() for name, size in sizes.items()
            }
            _say(**report, globals=final)

    def run_call(self, entry: Any, call: dict[str, Any], threads: int) -> dict[str, Any]:
        contents = list(map(unpacked, call["buffers"]))
        storage = [ctypes.create_string_buffer(len(data) + _ALIGNMENT) for data in contents]
        addresses = [-(-ctypes.addressof(block) // _ALIGNMENT) * _ALIGNMENT for block in storage]
        for address, data in zip(addresses, contents, strict=True):
            ctypes.memmove(address, data, len(data))
        # A pair stands for an address: a buffer's number, and a distance in bytes.
        words = [addresses[w[0]] + w[1] if isinstance(w, list) else w for w in call["words"]]
        arguments, results = (
            (ctypes.c_uint64 * len(words))(*words),
            (ctypes.c_uint64 * call["results"])(),
        )
        self.input.value, self.fill.value = call["input"], call["fill"]
        self.log[0] = self.heap.value = 0
        self.yields.value = self.settings["yields"] if threads > 1 else 0
        self.runtime.threads = threads
        if self.libomp:
            self.libomp.omp_set_num_threads(threads)
            self.libomp.omp_set_num_teams(min(threads, 4))
            self.libomp.omp_set_teams_thread_limit(threads)
        signal.setitimer(signal.ITIMER_REAL, self.settings["seconds"])
        self.process.feclearexcept(_FE_INEXACT)
        entry(arguments, results)
        has_rounded = bool(self.process.fetestexcept(_FE_INEXACT))
        signal.setitimer(signal.ITIMER_REAL, 0)
        used = self.log[0]
        return {
            "results": list(results),
            "buffers": [
                packed(ctypes.string_at(a, len(d)))
                for a, d in zip(addresses, contents, strict=True)
            ],
            "log": self.log[1 : used + 1] if used < len(self.log) - 512 else None,
            "heap": self.heap.value,
            "has_rounded": has_rounded,
            "memrefs": [_memref(results[at:], *rest) for at, *rest in call["memrefs"]],
        }


def _memref(words: Any, rank: int, element_size: int) -> list[Any] | None:
    """Return a memref's memory, sizes, strides and first element's place. None if it is huge."""
    _, aligned, offset, *rest = (ctypes.c_int64(word).value for word in words[: 3 + 2 * rank])
    sizes, strides = rest[:rank], rest[rank:]
    reaches = [(size - 1) * stride for size, stride in zip(sizes, strides, strict=True)]
    before, after = -sum(min(n, 0) for n in reaches), sum(max(n, 0) for n in reaches)
    size = (before + after + 1) * element_size * all(sizes)
    if min(sizes, default=0) < 0 or max(size, math.prod(sizes)) > _LARGEST_RESULT:
        return None
    data = ctypes.string_at(aligned + (offset - before) * element_size, size) if size else b""
    return [packed(data), sizes, strides, before]


def _serve(settings: dict[str, Any], jobs: list[dict[str, Any]]) -> None:
    host = _Host(settings)
    while _started.value < len(jobs):
        job = jobs[_started.value]
        _started.value += 1
        try:
            engine = host.compile(job) if job["task"] == "run" else None
            if engine is None:
                llvm.parse_assembly(job["program"], llvm.create_context()).verify()
        except RuntimeError as error:
            if type(error) is not RuntimeError:  # llvmlite rejects IR with exactly this class.
                raise
            _say(error=str(error))
            continue
        _say(error="")
        if engine:
            host.run_job(job, engine)


def main() -> None:
    """Run the jobs on stdin in a fork. When a job kills the fork, run the rest in a new one."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    if "SCOPEFUZZ_SERVER" in os.environ:  # See `scopecheck.fork_server`.
        ctypes.CDLL(None).scopefuzz_serve()
        _started.value = 0
    with open(0, encoding="utf-8", closefd=False) as stream:
        settings, *jobs = map(json.loads, stream)
    while _started.value < len(jobs):
        before, (said, inlet) = _started.value, os.pipe2(os.O_NONBLOCK)
        if os.fork() == 0:
            os.dup2(inlet, 2)
            # An exception in a callback of compiled code, or on its threads, reaches only a hook.
            sys.unraisablehook = lambda hook: _report_bug(hook.exc_value)
            threading.excepthook = lambda hook: _report_bug(hook.exc_value)
            try:
                _serve(settings, jobs)
            except Exception as error:
                _report_bug(error)
            os._exit(0)  # Neither LLVM nor libomp needs tearing down.
        status = os.waitstatus_to_exitcode(os.wait()[1])
        os.close(inlet)
        with open(said, errors="replace") as stream:
            complaint = stream.read(4096)
        if _started.value == before:
            if not status:
                break  # The fork has reported a bug.
            sys.exit(complaint or 1)
        if status:
            _say(died=status, said=complaint)
    os._exit(0)


if __name__ == "__main__":
    main()
