"""A stand-in for mlir-opt, mlir-translate and mlir-runner, on a library with MLIR's C API.

Usage: LIBRARY FLAGS. This file is copied beside its wrapper scripts and run by itself, so it
imports nothing of scopefuzz. It takes the flags that scopefuzz and its tests use, and words its
errors as the real tools do.
"""

from __future__ import annotations

import ctypes
import os
import struct
import sys
from ctypes import CFUNCTYPE, Structure, c_bool, c_char_p, c_int, c_int8, c_size_t, c_uint, c_void_p
from itertools import takewhile

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_SPLIT = b"// -----"
_FLAGS = {"allow-unregistered-dialect", "mlir-disable-threading", "mlir-print-local-scope", "help"}
_FLAGS |= {"mlir-print-op-generic", "mlir-to-llvmir", "pass-pipeline", "split-input-file"}
_FLAGS |= {"verify-each", "version"}
_FLAGS |= {"e", "entry-point-result", "shared-libs", "dump-object-file", "object-filename"}
_SEVERITIES = (b"error", b"warning", b"note", b"remark")
_CRASH_SIGNALS = (4, 6, 7, 8, 11)
_MOST_FRAMES = 24
_SYMBOL_TABLE = 2


class _Text(Structure):
    _fields_ = (("data", c_char_p), ("length", c_size_t))


class _Piece(Structure):
    _fields_ = (("data", c_void_p), ("length", c_size_t))


_PRINTER = CFUNCTYPE(None, _Piece, c_void_p)
_HANDLER = CFUNCTYPE(c_int8, c_void_p, c_void_p)


def _for_c(argument: Any) -> Any:
    if isinstance(argument, bytes):
        return _Text(argument, len(argument))
    if isinstance(argument, int):
        return c_bool(argument) if isinstance(argument, bool) else c_void_p(argument)
    return argument


class _Tool:
    def __init__(self, library: ctypes.CDLL, flags: dict[str, str]) -> None:
        self._library, self._flags = library, flags
        self._lines: list[bytes] = []
        self._name, self._offset = b"<stdin>", 0
        self._handler = _HANDLER(self._diagnose)
        self._registry = self.call("mlirDialectRegistryCreate")
        self.call("mlirRegisterAllDialects", self._registry)
        self._context = self.call("mlirContextCreateWithRegistry", self._registry, False)
        self.call(
            "mlirContextSetAllowUnregisteredDialects", self._context, self._has("allow-unreg")
        )
        self.call("mlirContextAttachDiagnosticHandler", self._context, self._handler, None, None)
        if self._has("mlir-to-llvmir") or self._has("entry-point"):
            self.call("mlirRegisterAllLLVMTranslations", self._context)

    def _has(self, start: str) -> bool:
        return any(flag.startswith(start) for flag in self._flags)

    def call(self, name: str, *arguments: Any, gives: Any = c_void_p) -> Any:
        """Call the C API's function `name`, whose result has the C type `gives`.

        A handle of the C API is a struct of one pointer, so it is passed as a pointer.
        """
        function = getattr(self._library, name)
        function.restype = gives
        return function(*map(_for_c, arguments))

    def _printed(self, name: str, *arguments: Any, gives: Any = None) -> tuple[bytes, Any]:
        pieces: list[bytes] = []
        printer = _PRINTER(
            lambda piece, _: pieces.append(ctypes.string_at(piece.data, piece.length))
        )
        result = self.call(name, *arguments, printer, None, gives=gives)
        return b"".join(pieces), result

    def _diagnose(self, diagnostic: int, _: object) -> int:
        location, source = self.call("mlirDiagnosticGetLocation", diagnostic), b""
        place = self._name
        if self.call("mlirLocationIsAFileLineColRange", location, gives=c_bool):
            line, column = (
                self.call(f"mlirLocationFileLineColRangeGetStart{part}", location, gives=c_int)
                for part in ("Line", "Column")
            )
            place += b":%d:%d" % (self._offset + line, column)
            for text in self._lines[line - 1 : line] if line > 0 else ():
                source = b"%s\n%s^\n" % (text, b" " * (column - 1))
        severity = _SEVERITIES[self.call("mlirDiagnosticGetSeverity", diagnostic, gives=c_int)]
        message, _ = self._printed("mlirDiagnosticPrint", diagnostic)
        os.write(2, b"%s: %s: %s\n%s" % (place, severity, message, source))
        for index in range(self.call("mlirDiagnosticGetNumNotes", diagnostic, gives=c_size_t)):
            self._diagnose(self.call("mlirDiagnosticGetNote", diagnostic, index), None)
        return 1

    def passes(self, pipeline: bytes) -> tuple[Any, bytes]:
        """Return a pass manager for the pipeline (None if invalid) and the parser's errors."""
        manager = self.call("mlirPassManagerCreate", self._context)
        top = self.call("mlirPassManagerGetAsOpPassManager", manager)
        said, is_parsed = self._printed("mlirParsePassPipeline", top, pipeline, gives=c_int8)
        self.call(
            "mlirPassManagerEnableVerifier", manager, self._flags.get("verify-each") != "false"
        )
        return manager if is_parsed else None, said

    def _output(self, chunk: bytes, manager: Any) -> bytes | None:
        module = self.call("mlirModuleCreateParse", self._context, chunk)
        op = module and self.call("mlirModuleGetOperation", module)
        if not op or (
            manager and not self.call("mlirPassManagerRunOnOp", manager, op, gives=c_int8)
        ):
            return None
        if self._has("entry-point"):
            return b"" if self._execute(module) else None
        if self._has("mlir-to-llvmir"):
            llvm = self.call("mlirTranslateModuleToLLVMIR", op, self.call("LLVMContextCreate"))
            text: bytes | None = llvm and self.call("LLVMPrintModuleToString", llvm, gives=c_char_p)
            return text or None
        style = self.call("mlirOpPrintingFlagsCreate")
        for flag, name in (("op-generic", "PrintGenericOpForm"), ("local-scope", "UseLocalScope")):
            if self._has(f"mlir-print-{flag}"):
                self.call(f"mlirOpPrintingFlags{name}", style)
        printed, _ = self._printed("mlirOperationPrintWithFlags", op, style)
        self.call("mlirModuleDestroy", module)
        return printed.rstrip() + b"\n\n"

    def _execute(self, module: int) -> bool:
        """Compile the module and call its entry point, which has no arguments or results.

        Returns whether the entry point was found and called.
        """
        names = list(filter(None, os.fsencode(self._flags.get("shared-libs", "")).split(b",")))
        libraries = (_Text * len(names))(*map(_for_c, names))
        dumped = os.fsencode(self._flags.get("object-filename", ""))
        options = (c_int(0), c_int(len(names)), libraries, bool(dumped), True)
        if not (engine := self.call("mlirExecutionEngineCreate", module, *options)):
            return False
        self.call("mlirExecutionEngineInitialize", engine)
        entry = self.call(
            "mlirExecutionEngineLookup", engine, self._flags.get("e", "main").encode()
        )
        if entry:
            CFUNCTYPE(None)(entry)()
            ctypes.CDLL(None).fflush(None)
        if entry and dumped:
            self.call("mlirExecutionEngineDumpToObjectFile", engine, dumped)
        return bool(entry)

    def run(self, text: bytes, name: str) -> bool:
        manager, self._name = None, os.fsencode(name)
        if "pass-pipeline" in self._flags:
            manager, said = self.passes(self._flags["pass-pipeline"].encode())
            if manager is None:
                os.write(2, b"error: %s\n" % said)
                return False
        is_good = True
        for number, chunk in enumerate(text.split(_SPLIT) if self._has("split") else [text]):
            self._lines = chunk.split(b"\n")
            output = self._output(chunk, manager)
            sys.stdout.buffer.write((_SPLIT + b"\n") * bool(number) + (output or b""))
            sys.stdout.flush()
            self._offset += len(self._lines) - 1
            is_good &= output is not None
        return is_good


def _names_at(path: str, offsets: list[int]) -> dict[int, bytes]:
    """Return the name of the function at each code offset of the shared library at `path`.

    The names come from its ELF symbol table, since the library exports few of its functions.
    """
    import mmap

    with open(path, "rb") as file:
        image = mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ)
    start, count = (
        struct.unpack_from("<Q", image, 0x28)[0],
        struct.unpack_from("<H", image, 0x3C)[0],
    )
    sections = [struct.unpack_from("<IIQQQQI", image, start + 64 * n) for n in range(count)]
    found: dict[int, bytes] = {}
    for *_, at, size, strings in (one for one in sections if one[1] == _SYMBOL_TABLE):
        pages = {offset >> 20 for offset in offsets}
        for name, _, value, length in struct.iter_unpack("<IIQQ", image[at : at + size]):
            if value >> 20 in pages or (value + length) >> 20 in pages:
                first = sections[strings][4] + name
                inside = (offset for offset in offsets if value <= offset < value + length)
                found |= {offset: image[first : image.find(b"\0", first)] for offset in inside}
    return found


def _report_crashes(path: str, library: ctypes.CDLL) -> Callable[[int], None]:
    """Install a signal handler that prints a stack dump as LLVM's tools do, and return it.

    The caller must keep the handler alive.
    """
    system = ctypes.CDLL(None)

    def handler(signal: int) -> None:
        for number in _CRASH_SIGNALS:
            system.signal(number, None)
        frames, where = (c_void_p * _MOST_FRAMES)(), (c_void_p * 4)()
        system.dladdr(library.mlirContextCreate, where)
        offsets = [
            (at or 0) - 1 - (where[1] or 0)
            for at in frames[: system.backtrace(frames, _MOST_FRAMES)]
        ]
        names, demangle = _names_at(path, offsets), library["__cxa_demangle"]
        demangle.restype = c_char_p
        os.write(2, b"Stack dump:\n")
        for depth, offset in enumerate(one for one in offsets if one in names):
            name = demangle(names[offset], None, None, None) or names[offset]
            os.write(2, b"#%d 0x%x %s\n" % (depth, offset, name.partition(b" [clone")[0]))
        system["raise"](signal)

    callback = CFUNCTYPE(None, c_int)(handler)
    for number in _CRASH_SIGNALS:
        system.signal(number, callback)
    return callback


def _version(library: ctypes.CDLL) -> str:
    if not hasattr(library, "LLVMGetVersion"):
        return "unknown"
    parts = [c_uint() for _ in range(3)]
    library.LLVMGetVersion(*map(ctypes.byref, parts))
    return ".".join(str(part.value) for part in parts)


def _served() -> list[str]:
    """Wait as a fork server (see `scopecheck.fork_server`). In each fork, return its arguments."""
    serve = ctypes.CDLL(None).scopefuzz_serve
    serve.restype = ctypes.POINTER(c_char_p)
    return list(map(os.fsdecode, takewhile(lambda word: word is not None, serve())))


def main(path: str, *given: str) -> int:
    try:
        library = ctypes.CDLL(path)
        library.mlirRegisterAllPasses()
    except (OSError, AttributeError) as error:
        sys.exit(f"error: {error}")
    arguments = [*given, *(_served() if "SCOPEFUZZ_SERVER" in os.environ else ())]
    if "-e" in arguments[:-1]:
        at = arguments.index("-e")
        arguments[at : at + 2] = [f"-e={arguments[at + 1]}"]
    pairs = (one.lstrip("-").partition("=") for one in arguments if one[:1] == "-" != one)
    flags = {name: value for name, _, value in pairs}
    for unknown in flags.keys() - _FLAGS:
        sys.exit(f"error: a library takes no flag '--{unknown}'")
    if "version" in flags:
        print(f"LLVM version {_version(library)}")
        return 0
    file = next((one for one in arguments if one[0] != "-"), "")
    with open(file or 0, "rb") as stream:
        text = stream.read()
    _kept_alive, tool = _report_crashes(path, library), _Tool(library, flags)
    if "help" not in flags:
        return int(not tool.run(text, file or "<stdin>"))
    # The C API cannot list passes, so `--help` prints the known ones among the names in the input.
    for name in text.decode().split():
        if tool.passes(f"any({name})".encode())[0] or tool.passes(f"any(any({name}))".encode())[0]:
            print(f"  --{name} ")
    return 0


if __name__ == "__main__":
    status = main(*sys.argv[1:])
    sys.stdout.flush()
    os._exit(status)  # Nothing needs tearing down.
