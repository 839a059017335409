name: scopefuzz nightly
description: Builds your tree and runs a campaign on it, which fails for a new or regressed finding.

inputs:
  build:
    description: The shell command that builds the tree.
  target:
    description: The tool that it builds, such as build/bin/my-opt, or a release such as mlir-21.
    required: true
  plugin:
    description: The pass plugin that it builds, if any.
  suite:
    description: A folder of lit tests to start from. Without one, all programs are generated.
  time:
    description: How long to search.
    default: 60m
  fail-on:
    description: The least status that fails the job, new or regressed.
    default: new

runs:
  using: composite
  steps:
    - uses: actions/setup-python@v6
      id: python
      with:
        python-version: "3.11"
        update-environment: false

    - name: Install scopefuzz
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: '"$GITHUB_ACTION_PATH/../install.sh"'

    # A cache cannot be changed, so each night saves its own, and the target's newest is restored.
    - uses: actions/cache/restore@v4
      with:
        path: reports/nightly
        key: store-${{ inputs.target }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: store-${{ inputs.target }}-

    - name: Build the tree and run the campaign
      shell: bash
      env:
        BUILD: ${{ inputs.build }}
        TARGET: ${{ inputs.target }}
        PLUGIN: ${{ inputs.plugin }}
        SUITE: ${{ inputs.suite }}
        LENGTH: ${{ inputs.time }}
        FAIL_ON: ${{ inputs.fail-on }}
      run: '"$GITHUB_ACTION_PATH/nightly.sh"'

    - uses: actions/cache/save@v4
      if: always() && hashFiles('reports/nightly/store.sqlite') != ''
      with:
        path: reports/nightly
        key: store-${{ inputs.target }}-${{ github.run_id }}-${{ github.run_attempt }}

    - uses: actions/upload-artifact@v4
      if: always()
      with:
        name: scopefuzz-report
        path: reports/nightly
