import pytest

from scopefuzz.targets.toolchains import Toolchain

COMMIT = "3b5b5c1ec4a3095ab096dd780e84d7ab81f3d7ff"


@pytest.mark.parametrize(
    ("line", "commit"),
    [
        (f'#define LLVM_REVISION "{COMMIT}"', COMMIT),
        (f'#define LLVM_REVISION R"({COMMIT})"', COMMIT),
        ("#undef LLVM_REVISION", ""),
    ],
)
def test_a_build_has_the_commit_that_its_header_records(tmp_path, line, commit):
    header = tmp_path / "include/llvm/Support/VCSRevision.h"
    header.parent.mkdir(parents=True)
    header.write_text(f"{line}\n#undef LLVM_REPOSITORY\n")
    assert Toolchain("build", tmp_path / "bin/mlir-opt").commit() == commit
