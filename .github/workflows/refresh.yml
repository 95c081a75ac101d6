# Refreshes the source lock, raises the build numbers that follow, and proposes the change.
name: refresh

on:
  schedule:
    - cron: "23 4 * * 1"
  workflow_dispatch:

permissions:
  actions: write
  contents: write
  pull-requests: write

concurrency: refresh

defaults:
  run:
    shell: bash

env:
  ROCM_STACK_DEBIAN_MIRROR: ${{ vars.DEBIAN_MIRROR }}
  CHANNEL_URL: ${{ vars.CHANNEL_URL }}

jobs:
  refresh:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/set-up
      - uses: ./.github/actions/downloads
      - name: Refresh the lock
        run: |
          published=$(.github/scripts/find-channel.sh)
          {
            scripts/rocm-stack lock
            [ -z "$published" ] ||
              scripts/rocm-stack derive --rocm all --gfx all --published="$published"
          } | sed 's/^/    /' | tee "$RUNNER_TEMP/changes"
      - name: Propose the change
        run: .github/scripts/propose.sh "$RUNNER_TEMP/changes"
        env:
          GH_TOKEN: ${{ github.token }}
