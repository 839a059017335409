# A campaign on a release every night, with this checkout's scopefuzz. docs/nightly.md has the
# workflow for a tree of your own.
name: nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
    inputs:
      target:
        description: A release such as mlir-21
        default: mlir-21
      time:
        description: How long to go on
        default: 60m

permissions:
  contents: read

# Two nights at once would each save a store that lacks the other's findings.
concurrency:
  group: nightly

jobs:
  fuzz:
    runs-on: ubuntu-latest
    timeout-minutes: 350
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/nightly
        with:
          target: ${{ inputs.target || 'mlir-21' }}
          time: ${{ inputs.time || '60m' }}
