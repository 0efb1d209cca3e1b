name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

env:
  CARGO_INCREMENTAL: 0
  CARGO_TERM_COLOR: always
  # The oldest Rust that is supported: `rust-version` in Cargo.toml.
  OLDEST: "1.95"

defaults:
  run:
    shell: bash

jobs:
  test:
    name: Test on ${{ matrix.system }}
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, macos-latest, windows-latest]
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install stable --profile minimal && rustup default stable
      - uses: Swatinem/rust-cache@v2
      - run: cargo test --locked --no-fail-fast

  lint:
    name: Format, clippy and documentation
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$OLDEST" --profile minimal -c clippy -c rustfmt && rustup default "$OLDEST"
      - uses: Swatinem/rust-cache@v2
      - run: cargo fmt --all --check
      - run: cargo clippy --locked --workspace --all-targets -- -D warnings
      - run: cargo clippy --locked --package plansza --no-default-features -- -D warnings
      - run: cargo doc --locked --workspace --lib --no-deps
        env:
          RUSTDOCFLAGS: -D warnings
      - run: python3 .ci/structure.py

  release:
    name: The released interface and values
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - run: rustup toolchain install "$OLDEST" --profile minimal && rustup default "$OLDEST"
      - uses: Swatinem/rust-cache@v2
        with:
          cache-directories: ~/.cache/plansza-ci
      - run: bash .ci/semver
      - run: cargo test --locked --test known_values -- --ignored six_four

  python:
    name: The Python package
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$OLDEST" --profile minimal && rustup default "$OLDEST"
      - run: python3 -m venv "$RUNNER_TEMP/venv" && echo "$RUNNER_TEMP/venv/bin" >>"$GITHUB_PATH"
      - run: pip install '.[test]'
      - run: pytest

  site:
    name: The site
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$OLDEST" --profile minimal -c clippy -t wasm32-unknown-unknown && rustup default "$OLDEST"
      - uses: Swatinem/rust-cache@v2
        with:
          cache-directories: ~/.cache/plansza-ci
      - run: bash .ci/web build "$RUNNER_TEMP"
      - run: cargo build --locked --no-default-features
      - run: python3 -m venv "$RUNNER_TEMP/venv" && "$RUNNER_TEMP/venv/bin/pip" install mypy pytest ruff
      - run: bash .ci/web check "$RUNNER_TEMP" target/debug/plansza
      - uses: actions/upload-pages-artifact@v4
        with:
          path: target/web

  # It runs once the repository has the variable PUBLISH_SITE set to true, and Pages set to Actions.
  publish:
    name: Publish the site
    if: vars.PUBLISH_SITE == 'true' && github.event_name == 'push'
    needs: [site, test]
    runs-on: ubuntu-latest
    permissions:
      id-token: write
      pages: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - id: pages
        uses: actions/deploy-pages@v4

  install:
    name: Package and install
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$OLDEST" --profile minimal && rustup default "$OLDEST"
      - run: cargo package --locked --workspace --exclude plansza-python
      - run: cargo install --locked --path .
      - name: Run each game outside the checkout
        working-directory: ${{ runner.temp }}
        run: |
          plansza life run gosper-glider-gun -g 2^40
          plansza wire test adder
          plansza kalah solve --pits 4 --seeds 3
