# A tag such as v0.1.0 gives a draft release with the wheel and a .vsix for each platform.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  real-editors:
    uses: ./.github/workflows/ci.yml

  wheel:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: python -m pip install build && python -m build
      - name: The tag names this version
        if: github.ref_type == 'tag'
        run: test -f "dist/onehome-${GITHUB_REF_NAME#v}-py3-none-any.whl"
      - uses: actions/upload-artifact@v4
        with:
          name: wheel
          path: dist/*

  vsix:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - name: For a Python that runs on an older glibc than this runner's
        if: runner.os == 'Linux'
        uses: mamba-org/setup-micromamba@v2
      - run: python -m pip install --editable '.[dev]'
      - run: npm ci --ignore-scripts
        working-directory: vscode-client
      - run: >-
          python vscode-client/packaging/build_vsix.py
          --repository-url "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/raw/$GITHUB_SHA"
      - name: Test the source, and the server inside the package
        run: ONEHOME_VSIX=$(echo dist/*.vsix) python -m pytest
        env:
          PYTHONUTF8: "1"
      - uses: actions/upload-artifact@v4
        with:
          name: vsix-${{ matrix.runner }}
          path: dist/*.vsix

  release:
    if: github.ref_type == 'tag'
    needs: [real-editors, wheel, vsix]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --generate-notes --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
