# Copy this to .github/workflows/lakequake.yml, and set the repository variables LAKEQUAKE_REPOSITORY
# (owner/name) and LAKEQUAKE_REF. It passes actionlint; it has not run on GitHub.
name: lakequake

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

env:
  SUITE: ci
  STACK: pyiceberg
  SHARDS: 4 # as many as the matrix has
  ACCEPTED: lakequake-accepted.json

jobs:
  package:
    runs-on: ubuntu-24.04
    outputs:
      commit: ${{ steps.source.outputs.commit }}
    steps:
      - id: source
        uses: actions/checkout@v4
        with:
          repository: ${{ vars.LAKEQUAKE_REPOSITORY }}
          ref: ${{ vars.LAKEQUAKE_REF }}
      - run: ./bootstrap package
      - uses: actions/upload-artifact@v4
        with:
          name: package
          path: build/lakequake_*.deb
          retention-days: 1

  shard:
    needs: package
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    env:
      SHARD: ${{ matrix.shard }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: package
      - run: sudo apt-get update && sudo apt-get install -y ./lakequake_*.deb
      - name: Allow user namespaces
        run: |
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
          lakequake doctor --require network,disk
      - uses: actions/cache@v4
        with:
          path: ~/.cache/lakequake
          key: lakequake-ubuntu-24.04-${{ env.STACK }}-${{ needs.package.outputs.commit }}
      - run: lakequake install "$STACK"
      - name: Run this shard, and leave its verdict to the report
        run: |
          lakequake run "$SUITE" --stack "$STACK" --shard "$SHARD/$SHARDS" --out "shard-$SHARD" ||
            echo "exit status $?"
          tar -czf "shard-$SHARD.tgz" "shard-$SHARD"
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: shard-${{ matrix.shard }}.tgz
          retention-days: 1

  report:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          path: ${{ runner.temp }}/runs
          merge-multiple: true
      - name: Judge the whole
        working-directory: ${{ runner.temp }}/runs
        run: |
          sudo apt-get update && sudo apt-get install -y ./lakequake_*.deb
          for archive in shard-*.tgz; do tar -xzf "$archive"; done
          accept=()
          if [ -e "$GITHUB_WORKSPACE/$ACCEPTED" ]; then accept=(--accept "$GITHUB_WORKSPACE/$ACCEPTED"); fi
          lakequake report shard-*/ --require "$SUITE" --stack "$STACK" "${accept[@]}" --out report
      - name: Write the job summary, and pack the failed cases
        if: ${{ !cancelled() }}
        working-directory: ${{ runner.temp }}/runs
        run: |
          cat report/report.md >> "$GITHUB_STEP_SUMMARY"
          jq -r '.results[] | select(.outcome | IN("violation", "error", "inconclusive")) | .case[3:]' \
            report/result.json | tar -czf failed-cases.tgz --ignore-failed-read -T -
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: report
          path: ${{ runner.temp }}/runs/report
      - uses: actions/upload-artifact@v4
        if: ${{ failure() }}
        with:
          name: failed-cases
          path: ${{ runner.temp }}/runs/failed-cases.tgz
