# Builds what the published channel lacks, tests it, and publishes from main.
# docs/publishing.md lists the variables and secrets that it needs.
name: channel

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

# Two runs must not publish at once.
concurrency: channel-${{ github.ref }}

defaults:
  run:
    shell: bash

env:
  ROCM_STACK_DEBIAN_MIRROR: ${{ vars.DEBIAN_MIRROR }}
  PUBLISHED: ${{ vars.CHANNEL_URL }}

jobs:
  plan:
    runs-on: ubuntu-24.04
    outputs:
      base: ${{ steps.matrix.outputs.base }}
      targets: ${{ steps.matrix.outputs.targets }}
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/set-up
      - id: matrix
        run: |
          scripts/rocm-stack matrix --json ${PUBLISHED:+--reuse "$PUBLISHED"} > matrix.json
          for stage in base targets; do
            echo "$stage=$(jq -c --arg stage "$stage" '.shards | map(select(.stage == $stage))' matrix.json)"
          done >> "$GITHUB_OUTPUT"

  base:
    needs: plan
    if: needs.plan.outputs.base != '[]'
    uses: ./.github/workflows/shards.yml
    with:
      shards: ${{ needs.plan.outputs.base }}

  targets:
    needs: [plan, base]
    if: ${{ !failure() && !cancelled() && needs.plan.outputs.targets != '[]' }}
    uses: ./.github/workflows/shards.yml
    with:
      shards: ${{ needs.plan.outputs.targets }}

  merge:
    needs: [plan, base, targets]
    if: ${{ !failure() && !cancelled() }}
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/set-up
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
      - name: Merge the shards
        run: |
          shopt -s nullglob
          shards=(shards/*)
          scripts/rocm-stack build --rocm all --gfx all \
            ${PUBLISHED:+--reuse "$PUBLISHED"} "${shards[@]/#/--reuse=}"
      - name: Install every target, and compute on its virtual GPU
        run: |
          scripts/rocm-stack matrix --json |
            jq -r '.shards[] | select(.stage == "targets") | "\(.rocm) \(.gfx)"' |
            while read -r rocm gfx; do
              scripts/rocm-stack install --rocm "$rocm" --gfx "$gfx" rocm-vgpu < /dev/null
              for target in ${gfx//,/ }; do
                env/bin/rocm-vgpu --gfx "$target" -- env/bin/rocm-doctor < /dev/null
              done
              rm -r env
            done
      - uses: actions/upload-artifact@v4
        with:
          name: channel
          path: channel
          compression-level: 0
      - run: scripts/rocm-stack test

  publish:
    needs: merge
    if: ${{ !failure() && !cancelled() && github.ref == 'refs/heads/main' && vars.UPLOAD != '' }}
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/set-up
      - uses: actions/download-artifact@v4
        with:
          name: channel
          path: channel
      - run: scripts/rocm-stack publish "$PUBLISHED" --upload "$UPLOAD"
        env:
          UPLOAD: ${{ vars.UPLOAD }}
          # Each uploader reads its own.
          ANACONDA_API_KEY: ${{ secrets.UPLOAD_TOKEN }}
          ARTIFACTORY_TOKEN: ${{ secrets.UPLOAD_TOKEN }}
          CLOUDSMITH_API_KEY: ${{ secrets.UPLOAD_TOKEN }}
          PREFIX_API_KEY: ${{ secrets.UPLOAD_TOKEN }}
          QUETZ_API_KEY: ${{ secrets.UPLOAD_TOKEN }}
