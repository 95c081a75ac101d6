# Builds what the published channel lacks, tests it, and publishes from main.
# It needs no variable. docs/publishing.md lists those that it reads.
name: channel

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

# Two runs must not publish at once, and one that publishes is not cut short.
concurrency:
  group: channel-${{ github.ref }}
  cancel-in-progress: ${{ github.ref != 'refs/heads/main' }}

defaults:
  run:
    shell: bash

env:
  ROCM_STACK_DEBIAN_MIRROR: ${{ vars.DEBIAN_MIRROR }}
  CHANNEL_URL: ${{ vars.CHANNEL_URL }}

jobs:
  plan:
    runs-on: ubuntu-24.04
    outputs:
      published: ${{ steps.matrix.outputs.published }}
      base: ${{ steps.matrix.outputs.base }}
      targets: ${{ steps.matrix.outputs.targets }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: ./.github/actions/set-up
      - name: Plan the shards
        id: matrix
        run: |
          published=$(.github/scripts/find-channel.sh)
          scripts/rocm-stack matrix --json ${published:+"--reuse=$published"} > "$RUNNER_TEMP/matrix"
          {
            echo "published=$published"
            jq -r '("base", "targets") as $stage
              | "\($stage)=\(.shards | map(select(.stage == $stage)))"' "$RUNNER_TEMP/matrix"
          } >> "$GITHUB_OUTPUT"
      - id: downloads
        uses: ./.github/actions/downloads
      # Once here, so that the shards do not each ask Debian. If a file is not to be had, only
      # the shards that need it fail.
      - name: Fetch the sources
        id: fetch
        if: steps.downloads.outputs.key != ''
        continue-on-error: true
        run: |
          scripts/rocm-stack fetch
          # An older lock's files came with the cache.
          for file in "$ROCM_STACK_CACHE"/downloads/*; do
            grep -qF "$(basename "$file" .tar.gz)" sources.lock.yaml || rm -rf "$file"
          done
      - if: steps.fetch.outcome == 'success'
        uses: actions/cache/save@v4
        with:
          path: ~/.cache/rocm-stack/downloads
          key: ${{ steps.downloads.outputs.key }}

  # In minutes, where `publish` would refuse after every build. It holds back no other job.
  numbers:
    if: github.ref != 'refs/heads/main' || vars.UPLOAD != ''
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: ./.github/actions/set-up
      - name: Check the build numbers
        run: |
          published=$(.github/scripts/find-channel.sh)
          [ -n "$published" ] || exit 0
          scripts/rocm-stack derive --rocm all --gfx all --published="$published"
          if ! git diff --exit-code -- recipes; then
            echo "::error::Some builds differ from the published ones, and have no higher build" \
              "number. Fix: run this, and commit what it changes:" \
              "scripts/rocm-stack derive --rocm all --gfx all --published $published"
            exit 1
          fi

  base:
    needs: plan
    if: needs.plan.outputs.base != '[]'
    uses: ./.github/workflows/shards.yml
    with:
      shards: ${{ needs.plan.outputs.base }}
      published: ${{ needs.plan.outputs.published }}

  targets:
    needs: [plan, base]
    if: ${{ !failure() && !cancelled() && needs.plan.outputs.targets != '[]' }}
    uses: ./.github/workflows/shards.yml
    with:
      shards: ${{ needs.plan.outputs.targets }}
      published: ${{ needs.plan.outputs.published }}

  merge:
    needs: [plan, base, targets]
    if: ${{ !failure() && !cancelled() }}
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: ./.github/actions/set-up
      - uses: ./.github/actions/downloads
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: ${{ runner.temp }}/shards
      - name: Merge the shards
        env:
          PUBLISHED: ${{ needs.plan.outputs.published }}
        run: |
          shopt -s nullglob
          shards=("$RUNNER_TEMP"/shards/*)
          scripts/rocm-stack build --rocm all --gfx all --python all \
            ${PUBLISHED:+"--reuse=$PUBLISHED"} "${shards[@]/#/--reuse=}"
          rm -rf "$RUNNER_TEMP/shards"
      - name: Install every target, and compute on its virtual GPU
        run: |
          scripts/rocm-stack matrix --json |
            jq -r '.shards[] | select(.stage == "targets") | "\(.rocm) \(.gfx)"' |
            while read -r rocm gfx; do
              scripts/rocm-stack install --rocm "$rocm" --gfx "$gfx" --reuse none rocm-vgpu < /dev/null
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
          overwrite: true
          retention-days: 7
      - run: scripts/rocm-stack test

  publish:
    needs: merge
    if: ${{ !failure() && !cancelled() && github.ref == 'refs/heads/main' && vars.UPLOAD != '' }}
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: ./.github/actions/set-up
      - uses: actions/download-artifact@v4
        with:
          name: channel
          path: channel
      - name: Publish to the releases
        if: vars.UPLOAD == 'releases'
        env:
          GH_TOKEN: ${{ github.token }}
          PRUNE_TO: ${{ vars.PRUNE_TO }}
        run: |
          .github/scripts/releases.sh pull "$RUNNER_TEMP/public"
          scripts/rocm-stack publish "$RUNNER_TEMP/public" ${PRUNE_TO:+"--prune-to=$PRUNE_TO"}
          .github/scripts/releases.sh push "$RUNNER_TEMP/public"
      - name: Publish to a service
        if: vars.UPLOAD != 'releases'
        env:
          UPLOAD: ${{ vars.UPLOAD }}
          # Each uploader reads its own.
          ANACONDA_API_KEY: ${{ secrets.UPLOAD_TOKEN }}
          ARTIFACTORY_TOKEN: ${{ secrets.UPLOAD_TOKEN }}
          CLOUDSMITH_API_KEY: ${{ secrets.UPLOAD_TOKEN }}
          PREFIX_API_KEY: ${{ secrets.UPLOAD_TOKEN }}
          QUETZ_API_KEY: ${{ secrets.UPLOAD_TOKEN }}
        run: |
          if [ -z "$CHANNEL_URL" ]; then
            echo "::error::The variable UPLOAD names a service, and CHANNEL_URL is not set." \
              "Fix: set it to the channel's URL, or set UPLOAD to 'releases'."
            exit 1
          fi
          scripts/rocm-stack publish --upload="$UPLOAD" -- "$CHANNEL_URL"
