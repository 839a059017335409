# A campaign every night. The job fails only for a new or regressed finding, or a broken set-up.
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
    env:
      TARGET: ${{ inputs.target || 'mlir-21' }}
      LENGTH: ${{ inputs.time || '60m' }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: pip install .

      # A cache cannot be changed, so each night saves its own, and the target's newest is restored.
      - uses: actions/cache/restore@v4
        with:
          path: reports/nightly
          key: store-${{ env.TARGET }}-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: store-${{ env.TARGET }}-

      - name: Run the campaign
        run: scopefuzz run --target "$TARGET" --time "$LENGTH" --out reports/nightly

      - name: Replay the corpus
        if: ${{ !cancelled() }}
        run: scopefuzz replay corpus --target "$TARGET"

      - name: Show the summary
        if: always() && hashFiles('reports/nightly/store.sqlite') != ''
        run: |
          scopefuzz report reports/nightly
          cat reports/nightly/summary.md >> "$GITHUB_STEP_SUMMARY"

      - uses: actions/cache/save@v4
        if: always() && hashFiles('reports/nightly/store.sqlite') != ''
        with:
          path: reports/nightly
          key: store-${{ env.TARGET }}-${{ github.run_id }}-${{ github.run_attempt }}

      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: scopefuzz-report
          path: reports/nightly
