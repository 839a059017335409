name: scopefuzz vet
description: Builds a pull request and its base, and looks for a program that only the base gets right.

inputs:
  build:
    description: The shell command that builds the tree that it is run in.
    required: true
  target:
    description: The tool that it builds, such as build/bin/my-opt, or a release such as mlir-21.
    required: true
  plugin:
    description: The pass plugin that it builds, if any.
  suite:
    description: The folder of lit tests, if it is not named test or tests.
  time:
    description: How long to search.
    default: 2m
  token:
    description: A token that may write to the pull request. With one, the verdict becomes a comment.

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

    - name: Build both trees and vet the patch
      shell: bash
      env:
        BUILD: ${{ inputs.build }}
        TARGET: ${{ inputs.target }}
        PLUGIN: ${{ inputs.plugin }}
        SUITE: ${{ inputs.suite }}
        LENGTH: ${{ inputs.time }}
      run: '"$GITHUB_ACTION_PATH/vet.sh"'

    # A pull request from a fork has a token that cannot write, which is no reason to fail it.
    - name: Comment on the pull request
      if: always() && inputs.token && hashFiles('reports/vet/comment.md') != ''
      continue-on-error: true
      shell: bash
      env:
        GH_TOKEN: ${{ inputs.token }}
        NUMBER: ${{ github.event.pull_request.number }}
      run: gh pr comment "$NUMBER" --body-file reports/vet/comment.md --edit-last --create-if-none

    - uses: actions/upload-artifact@v4
      if: always()
      with:
        name: scopefuzz-vet
        path: reports/vet
