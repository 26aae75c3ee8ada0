name: Test and build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  # Advisories come out while the code stands still.
  schedule:
    - cron: "17 4 * * 1"

permissions:
  contents: read

jobs:
  advisories:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: taiki-e/install-action@cargo-audit
      - name: Refuse dependencies that are vulnerable, unsound, unmaintained or yanked
        run: cargo audit --deny warnings

  build:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: Swatinem/rust-cache@v2
      - name: Lint, and run every test
        if: runner.os == 'Linux'
        run: .ci/run
      - name: Run the tests that need no OpenGL
        if: runner.os != 'Linux'
        run: cargo test --locked
      - run: cargo build --locked --profile dist
      - uses: actions/upload-artifact@v4
        with:
          name: corbel-${{ runner.os }}-${{ runner.arch }}
          path: |
            target/dist/corbel
            target/dist/corbel.exe
          if-no-files-found: error
