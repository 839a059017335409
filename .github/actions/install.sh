#!/usr/bin/env bash
# Installs the scopefuzz that this action came with, apart from the job's own Python packages.
set -euo pipefail

"$PYTHON" -m venv "$RUNNER_TEMP/scopefuzz"
"$RUNNER_TEMP/scopefuzz/bin/pip" install --quiet "$(dirname "$0")/../.."
mkdir -p "$RUNNER_TEMP/scopefuzz-bin"
ln -sf "$RUNNER_TEMP/scopefuzz/bin/scopefuzz" "$RUNNER_TEMP/scopefuzz-bin"
echo "$RUNNER_TEMP/scopefuzz-bin" >>"$GITHUB_PATH"
