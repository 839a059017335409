#!/usr/bin/env bash
# Vets HEAD against its first parent. For a pull request, GitHub checks out a merge onto the base.
set -euo pipefail

if ! git rev-parse --quiet --verify HEAD^ >/dev/null; then
  echo "::error::The commit's parent is missing. Give actions/checkout 'fetch-depth: 2'."
  exit 2
fi
base=$RUNNER_TEMP/scopefuzz-base
git worktree add --quiet --detach "$base" HEAD^
trap 'git worktree remove --force "$base"' EXIT
git -C "$base" submodule --quiet update --init --recursive
(cd "$base" && bash -eo pipefail -c "$BUILD")
bash -eo pipefail -c "$BUILD"

options=(--target "$TARGET" --time "$LENGTH" --out reports/vet)
if [ -e "$base/$TARGET" ]; then
  options+=(--baseline "$base/$TARGET")
fi
if [ -n "${PLUGIN-}" ]; then
  options+=("--tool-arg=--load-pass-plugin=$PLUGIN" "--baseline-arg=--load-pass-plugin=$base/$PLUGIN")
fi
if [ -n "${SUITE-}" ]; then
  options+=(--suite "$SUITE")
fi

status=0
git diff --no-color --no-ext-diff HEAD^ HEAD >"$base/patch.diff"
scopefuzz vet "${options[@]}" --diff "$base/patch.diff" || status=$?
if [ -f reports/vet/comment.md ]; then
  cat reports/vet/comment.md >>"$GITHUB_STEP_SUMMARY"
fi
# Many a patch rightly changes no output.
if [ "$status" = 3 ]; then
  echo "::warning::scopefuzz could not vet all of this patch. See the job's summary."
  status=0
fi
exit "$status"
