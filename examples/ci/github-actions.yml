# Copy to .github/workflows/heni.yml. Until Heni is on JSR, HENI_REPOSITORY is a variable that holds its git URL.
name: Mutation tests

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

env:
  HENI_REPOSITORY: ${{ vars.HENI_REPOSITORY }}

jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3]
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - uses: denoland/setup-deno@v2
        with:
          deno-version: 2.9.6
      - run: npm ci
      - run: git clone --depth 1 "$HENI_REPOSITORY" "$RUNNER_TEMP/heni"
      - name: Run this shard
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
          SHARD: ${{ matrix.shard }}
        # A fault that was not caught (exit 1) fails the merged report, not its shard.
        run: >-
          deno run -A --no-config "$RUNNER_TEMP/heni/cli.ts" run ${BASE:+--changed "$BASE"}
          --shard "$SHARD/3" --output "$RUNNER_TEMP/shard" || [ $? -eq 1 ]
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: ${{ runner.temp }}/shard

  merge:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: denoland/setup-deno@v2
        with:
          deno-version: 2.9.6
      - run: git clone --depth 1 "$HENI_REPOSITORY" "$RUNNER_TEMP/heni"
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
      - run: deno run -A --no-config "$RUNNER_TEMP/heni/cli.ts" merge shards/* --output report
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: mutation-report
          path: report
