"""How many Fortran programs of a suite get a full verdict from `check`, and at what cost.

    python -m benchmarks.fortran_suite mlir-22 FOLDER [PATTERN]

Each file is checked by a process of its own, as a user would. A full verdict is clean or violated.
Files that Flang rejects, or has not implemented, are counted apart.
"""

from __future__ import annotations

import json
import resource
import statistics
import subprocess
import sys
from collections import Counter
from pathlib import Path

from scopefuzz.sources.fortran import is_fortran


def _children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def verdict_on(path: Path, target: str) -> tuple[str, str]:
    command = [sys.executable, "-m", "scopefuzz", "check", str(path), "--target", target, "--json"]
    done = subprocess.run(command, capture_output=True, text=True)
    if not done.stdout:
        return "not compiled" if "Flang rejects" in done.stderr else "error", done.stderr.strip()
    answer = json.loads(done.stdout)
    said = [one["message"] for one in answer["violations"]]
    said += [one["reason"] for one in answer["inconclusive"]]
    is_refused = any(reason.startswith("pass refused") for reason in said)
    return "not compiled" if is_refused else answer["verdict"], "; ".join(said)


def main(target: str, folder: str, pattern: str = "*") -> None:
    verdicts, seconds = Counter[str](), []
    for path in sorted(filter(is_fortran, Path(folder).glob(pattern))):
        began = _children_seconds()
        verdict, said = verdict_on(path, target)
        verdicts[verdict] += 1
        spent = _children_seconds() - began
        seconds += [spent] * (verdict != "not compiled")
        print(f"{path.name} {verdict} {spent:.1f} s {said}", flush=True)
    full = verdicts["clean"] + verdicts["violated"]
    print(f"{dict(verdicts)}: {full} of {len(seconds)} that Flang compiles have a full verdict")
    print(f"The median is {statistics.median(seconds):.1f} CPU s")


if __name__ == "__main__":
    main(*sys.argv[1:])
