#!/usr/bin/env bash
# Builds the tree, runs a campaign on it, and replays its corpus if it has one.
set -euo pipefail

bash -eo pipefail -c "${BUILD-}"

tool=(--target "$TARGET")
if [ -n "${PLUGIN-}" ]; then
  tool+=("--tool-arg=--load-pass-plugin=$PLUGIN")
fi
options=(--time "$LENGTH" --fail-on "$FAIL_ON" --out reports/nightly)
if [ -n "${SUITE-}" ]; then
  options+=(--suite "$SUITE")
fi

status=0
scopefuzz run "${tool[@]}" "${options[@]}" || status=$?
if [ -f reports/nightly/store.sqlite ]; then
  scopefuzz report reports/nightly
  cat reports/nightly/summary.md >>"$GITHUB_STEP_SUMMARY"
fi
if [ -d corpus ]; then
  scopefuzz replay corpus "${tool[@]}" || status=$?
fi
exit "$status"
