# Only Linux has been run, and that outside GitHub: the macOS and Windows jobs are untested.
name: CI

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash # On Windows this is Git Bash.

env:
  PYTHONUTF8: "1"

jobs:
  checks:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: .ci/run

  # The recipes for other libraries, against their newest releases, and the other long tests.
  slow:
    if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-latest
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Install the other libraries
        run: >
          scripts/run python -m pip install --no-cache-dir --constraint scripts/constraints.txt
          torchrl "minari[create,hdf5]" moviepy pysol-cards "ray[rllib]"
      - run: scripts/run pytest -m slow
      - name: Test Ray, which runs only where there is no route out
        if: ${{ !cancelled() }}
        run: >
          sudo unshare --net sh -c
          'ip link set lo up && scripts/run pytest -m slow tests/benchmarking/test_ray.py'
