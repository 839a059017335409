"""Our reducer beside mlir-reduce, on the programs behind a campaign's crashes. Usage: FOLDER"""

import shlex
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from scopecheck import process
from scopecheck.evidence import Kind
from scopefuzz.catalogue.steps import Step
from scopefuzz.checking.checker import Checker
from scopefuzz.checking.subject import Subject
from scopefuzz.findings.finding import Finding
from scopefuzz.findings.store import Store
from scopefuzz.generate.program import Recipe
from scopefuzz.serial import from_json
from scopefuzz.targets import open_target
from scopefuzz.targets.tool import ToolTarget
from scopefuzz.triage import case
from scopefuzz.triage.confirm import confirm, interim_effort
from scopefuzz.triage.reproduction import Sought

_SECONDS = 20


def _original(target: ToolTarget, finding: Finding) -> case.Case | None:
    origin = finding.origin
    recipe = from_json(Recipe, origin)
    steps = tuple(map(Step.of, origin["pipeline"]))
    report = Checker(target).check([Subject(target.generate(recipe), [0])], steps)[0]
    effort = interim_effort(Kind.CRASH, flaky=False)
    for failure in report.failures:
        return confirm(
            target, failure.input, (failure.step,), Sought(Kind.CRASH).in_one_run, effort
        )
    return None


def _with_mlir_reduce(target: ToolTarget, crash: case.Case) -> str:
    """To mlir-reduce, a file is interesting if its script fails."""
    with tempfile.TemporaryDirectory() as name:
        source, script = Path(name, "in.mlir"), Path(name, "test.sh")
        source.write_text(target.write(crash.module))
        command = target.command(crash.pipeline, "FILE", poison_heap=True).replace("FILE", '"$1"')
        script.write_text(
            f"#!/bin/sh\nLLVM_DISABLE_SYMBOLIZATION=1 {command} >/dev/null 2>&1\n[ $? -le 128 ]\n"
        )
        script.chmod(0o755)
        tree = f"-reduction-tree=traversal-mode=0 test={shlex.quote(str(script))}"
        started = time.monotonic()
        limits = process.Limits(_SECONDS, _SECONDS)
        done = process.run(
            [target.toolchain.tool("mlir-reduce") or "", source, tree], "", limits, {"TMPDIR": name}
        )
    if not done.ok:
        return "no result in time" if done.exceeded else "failed"
    ops = target.read(done.stdout, "mlir-reduce's output").op_count()
    return f"{ops} ops in {time.monotonic() - started:.1f} s"


def main(folder: Path) -> None:
    with closing(Store(folder)) as store:
        crashes = [finding for finding in store.findings() if finding.signature.kind is Kind.CRASH]
    for finding in crashes:
        target = open_target(finding.target)
        assert isinstance(target, ToolTarget)
        if crash := _original(target, finding):
            ours = f"{finding.ops} ops in {finding.reduction_s} s"
            theirs = _with_mlir_reduce(target, crash)
            print(
                f"{finding.id} from {crash.module.op_count()}: {ours}; mlir-reduce {theirs}",
                flush=True,
            )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
