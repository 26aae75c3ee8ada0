name: Test and build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - name: Lint, and run every test
        if: runner.os == 'Linux'
        run: .ci/run
      - name: Run the tests that need no OpenGL
        if: runner.os != 'Linux'
        run: cargo test --locked
      - run: cargo build --locked --release
      - uses: actions/upload-artifact@v4
        with:
          name: corbel-${{ runner.os }}-${{ runner.arch }}
          path: |
            target/release/corbel
            target/release/corbel.exe
          if-no-files-found: error
