"""Which basic blocks of MLIR 22's passes does a campaign reach? Usage: FOLDER SEED [PATTERN]

The first run links tools with breakpoints into FOLDER, which needs x86-64, libmlir-22-dev,
llvm-22-dev and lld-22. A default campaign then runs on them for five minutes, with two workers.
With a PATTERN, the functions of the files that match it are listed too, by the blocks they miss.
"""

import re
import sys
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

from benchmarks.blocks import tools
from benchmarks.campaigns import ROOT
from scopefuzz.campaign.campaign import Campaign
from scopefuzz.campaign.settings import Settings
from scopefuzz.targets import open_target

SECONDS, WORKERS = 300, 2
PARTS = {
    "All": ".",
    "OpenMP's translation": "OpenMPToLLVMIRTranslation",
    "LinalgTransforms": "^LinalgTransforms",
    "SCFTransforms": "^SCFTransforms",
    "VectorTransforms": "^VectorTransforms",
    "The same without VectorDistribute": "^VectorTransforms(?!.*VectorDistribute)",
}


def share(rows):
    return f"{sum(is_reached for _, is_reached in rows) / len(rows):.1%} of {len(rows):,}"


def main(folder, seed, pattern=""):
    folder = Path(folder).resolve()
    for tool in tools.TOOLS:
        if not (folder / f"{tool}.blocks").exists():
            tools.build(folder, tool)
        tools.set_breakpoints(folder, tool)
    with tempfile.TemporaryDirectory() as out:
        settings = Settings(Path(out), seconds=SECONDS, seed=int(seed), jobs=WORKERS)
        settings = replace(settings, corpus=ROOT / "corpus", stock=open_target("mlir-22"))
        Campaign(open_target(str(folder)), None, settings).run()
    rows = [row for tool in tools.TOOLS for row in tools.reached(folder, tool)]
    for name, files in PARTS.items():
        own = [row for row in rows if re.search(files, row[0].file)]
        sound = [row for row in own if not row[0].fails]
        print(f"{name}: {share(own)}, and {share(sound)} that neither abort nor report an error")
    listed = (row for row in rows if pattern and re.search(pattern, row[0].file))
    missed = Counter(block.function for block, is_reached in listed if not is_reached)
    for function, count in missed.most_common():
        print(f"{count:5}  {function}")


if __name__ == "__main__":
    main(*sys.argv[1:])
