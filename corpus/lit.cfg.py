# Runs the tests in this folder with the first mlir-opt that it finds:
#   lit corpus                                  the one on PATH, or else the newest installed
#   lit corpus --param mlir_opt=PATH            that program, and the tools beside it
# Each release is a feature, such as mlir-22, for XFAIL and UNSUPPORTED.
import atexit
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import lit.formats

config.name = "scopefuzz"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir"]
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = tempfile.mkdtemp(prefix="scopefuzz-lit-")
atexit.register(shutil.rmtree, config.test_exec_root, ignore_errors=True)


def registrations():
    return set(Path("/dev/shm").glob(f"__KMP_REGISTERED_LIB_*_{os.getuid()}"))


def remove_registrations(earlier):
    """libomp leaves a file behind when a test is killed."""
    for path in registrations() - earlier:
        if not Path("/proc", path.name.split("_")[-2]).exists():
            path.unlink(missing_ok=True)


atexit.register(remove_registrations, registrations())

cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "scopefuzz", "toolchains")
prefixes = [*Path("/usr/lib").glob("llvm-*"), *cache.glob("mlir-*")]
prefixes.sort(key=lambda prefix: -int("0" + "".join(filter(str.isdigit, prefix.name))))


def first(*options):
    return next((str(found) for found in map(shutil.which, options) if found), None)


opt = lit_config.params.get("mlir_opt") or first(
    "mlir-opt", *(p / "bin/mlir-opt" for p in prefixes)
)
if not opt or not shutil.which(opt):
    lit_config.fatal("no mlir-opt found; name one with --param mlir_opt=PATH")
opt = os.path.abspath(shutil.which(opt))
tools = Path(opt).resolve().parent
version = subprocess.run([opt, "--version"], capture_output=True, text=True).stdout
config.available_features.update(f"mlir-{n}" for n in re.findall(r"LLVM version (\d+)", version))


def library(*patterns):
    folders = [tools.parent / "lib", *(prefix / "lib" for prefix in prefixes)]
    found = (path for folder in folders for name in patterns for path in sorted(folder.glob(name)))
    return next(map(str, found), None)


found = {
    "mlir-opt": opt,
    "mlir-translate": first(tools / "mlir-translate"),
    "mlir-runner": first(tools / "mlir-runner", tools / "mlir-cpu-runner"),
    "FileCheck": first(
        tools / "FileCheck",
        "FileCheck",
        *(prefix / "bin/FileCheck" for prefix in prefixes),
        Path(sys.executable).with_name("filecheck"),
        "filecheck",
    ),
    "%mlir_c_runner_utils": library("libmlir_c_runner_utils.so*"),
    "%libomp": library("libomp.so", "libomp.so.5"),
}
if not found["FileCheck"]:
    lit_config.fatal("no FileCheck found; `pip install filecheck` brings one")
for name, path in found.items():
    if path:
        config.available_features.add(name.lstrip("%"))
        pattern = rf"(?<![\w/.-]){name}(?![\w/.-])"
        config.substitutions.append((pattern, shlex.quote(path).replace("\\", "\\\\")))
# lit does not quote paths, and a test that fails on a space in one would pass for an XFAIL.
config.substitutions += [(rf"{name}\b", f'"{name}"') for name in ("%s", "%t")]
config.environment["LLVM_DISABLE_SYMBOLIZATION"] = "1"
# A runner that was built with perf support would leave a folder under ~/.debug at each run.
config.environment["JITDUMPDIR"] = config.test_exec_root
