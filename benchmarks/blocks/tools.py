"""Links Debian's MLIR 22 into tools that have a breakpoint on each basic block of pass code.

traps.c maps a copy of the code that all processes share. It clears a breakpoint there when it is
first hit, so the copy records what was reached.
"""

import bisect
import json
import re
import subprocess
from pathlib import Path
from typing import NamedTuple

HERE, LLVM = Path(__file__).resolve().parent, Path("/usr/lib/llvm-22")
TOOLS = ("opt", "translate")
BREAKPOINT, PAGE = 0xCC, 4096
NO_LIBRARY = re.compile("Test|CAPI|MlirOptMain|TableGen|Tblgen")
PASS_CODE = re.compile(r"Transform|To[A-Z]|Utils|Analysis|Dialect\.a")
OWN_LOGIC = re.compile(r"matchAndRewrite|::fold\(|::canonicalize\(")
PLUMBING = re.compile(
    r"(^|[ *&])(std|llvm)::|~|mlir::detail::|::impl::|OpBuilder::|RewritePatternSet::"
)
FAILING_CALL = re.compile(
    rb"\tcall.*(__stack_chk_fail|__throw_|reportFatal|report_fatal|emit(Op)?Error"
    rb"|InFlightDiagnostic)"
)


class Block(NamedTuple):
    address: int
    file: str
    function: str
    fails: bool
    """Whether it aborts or reports an error, which no input that the tool accepts can reach."""


def link(folder, tool):
    libraries = [p for p in sorted(LLVM.glob("lib/libMLIR*.a")) if not NO_LIBRARY.search(p.name)]
    subprocess.run(["gcc", "-O1", "-c", HERE / "traps.c"], cwd=folder, check=True)
    command = ["g++", "-std=c++17", "-fno-rtti", f"-I{LLVM}/include", "-no-pie", f"-B{LLVM}/bin"]
    command += ["-fuse-ld=lld", HERE / f"{tool}.cpp", "traps.o"]
    command += ["-Wl,--start-group", *libraries, "-Wl,--end-group", f"-L{LLVM}/lib", "-lLLVM"]
    command += ["-Wl,--gc-sections,--export-dynamic-symbol=sigaction", f"-Wl,-Map={tool}.map"]
    subprocess.run([*command, "-o", f"bin/mlir-{tool}"], cwd=folder, check=True)


def functions(folder, tool):
    """Yield (address, size, file, name). Of a dialect's library, only patterns and folds count."""
    file = None
    for line in (folder / f"{tool}.map").read_text(errors="replace").splitlines():
        if section := re.search(r"/libMLIR(\w+\.a)\((\w+)\.cpp\.o\):\((\S+)\)", line):
            is_code = re.match(r"\.text(?!\.unlikely|\.startup)", section[3])
            is_wanted = is_code and PASS_CODE.search(section[1])
            file = f"{section[1]}/{section[2]}" if is_wanted else None
        elif ":(" in line or not re.match(r" *\w+ +\w+ +\w+ +\d+ {10,}", line):
            file = None
        elif file:
            address, _, size, _, name = line.split(None, 4)
            head = name.replace("(anonymous namespace)", "").split("(")[0]
            is_own = "Dialect.a" not in file or OWN_LOGIC.search(name)
            if int(size, 16) and is_own and not PLUMBING.search(head):
                yield int(address, 16), int(size, 16), file, name.strip()[:160]


def find_blocks(folder, tool):
    table = sorted({function[0]: function for function in functions(folder, tool)}.values())
    entries = [function[0] for function in table]
    starts, failing, follows_branch = set(entries), [], False
    command = [LLVM / "bin/llvm-objdump", "-d", "--no-show-raw-insn", "-j", ".text"]
    with subprocess.Popen([*command, folder / f"bin/mlir-{tool}"], stdout=subprocess.PIPE) as dump:
        for line in dump.stdout:
            if follows_branch and line[:1] == b" ":
                starts.add(int(line.split(b":")[0], 16))
            follows_branch = False
            if b"\tj" in line and (jump := re.search(rb"\t(j\w+)\t0x(\w+)", line)):
                starts.add(int(jump[2], 16))
                follows_branch = jump[1] != b"jmp"
            elif b"\tcall" in line and FAILING_CALL.search(line):
                failing.append(int(line.split(b":")[0], 16))
    ordered = sorted(starts)
    fails = {ordered[bisect.bisect(ordered, address) - 1] for address in failing}
    for address in ordered:
        entry, size, file, name = table[bisect.bisect(entries, address) - 1]
        if entry <= address < entry + size:
            yield Block(address, file, name, address in fails)


def build(folder, tool):
    (folder / "bin").mkdir(parents=True, exist_ok=True)
    link(folder, tool)
    if not (runner := folder / "bin/mlir-runner").exists():
        runner.symlink_to(LLVM / "bin/mlir-runner")
    (folder / f"{tool}.blocks").write_text(json.dumps(list(find_blocks(folder, tool))))


def blocks_of(folder, tool):
    return [Block(*fields) for fields in json.loads((folder / f"{tool}.blocks").read_text())]


def set_breakpoints(folder, tool):
    program = folder / f"bin/mlir-{tool}"
    headers = subprocess.check_output(["readelf", "-lW", program], text=True)
    segment = re.search(r"LOAD +(\S+) (\S+) \S+ (\S+) \S+ R E", headers)
    offset, address, size = (int(number, 16) for number in segment.groups())
    slack = address % PAGE
    code = bytearray(program.read_bytes()[offset - slack : offset + size])
    Path(f"{program}.original").write_bytes(code)
    for block in blocks_of(folder, tool):
        code[block.address - address + slack] = BREAKPOINT
    Path(f"{program}.trapped").write_bytes(code)
    Path(f"{program}.range").write_text(f"{address - slack} {len(code)}")


def reached(folder, tool):
    """Yield each block that belongs to the tool's job, and whether it was reached."""
    program = folder / f"bin/mlir-{tool}"
    start = int(Path(f"{program}.range").read_text().split()[0])
    code = Path(f"{program}.trapped").read_bytes()
    for block in blocks_of(folder, tool):
        if ("ToLLVMIRTranslation" in block.file) == (tool == "translate"):
            yield block, code[block.address - start] != BREAKPOINT
