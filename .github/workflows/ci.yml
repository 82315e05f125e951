name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: actions/cache@v4
        with:
          path: ~/.cache/planelog
          key: tools-${{ hashFiles('Cargo.toml', 'scripts/setup.js') }}
      - uses: Swatinem/rust-cache@v2
      - run: .ci/run
