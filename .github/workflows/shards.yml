# Builds one stage's shards side by side, on top of the base shard and the published channel.
name: shards

on:
  workflow_call:
    inputs:
      shards:
        description: A JSON list from `rocm-stack matrix --json`
        required: true
        type: string
      published:
        description: The published channel's URL, if there is one
        required: true
        type: string

defaults:
  run:
    shell: bash

jobs:
  build:
    name: ${{ matrix.shard.name }}
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        shard: ${{ fromJSON(inputs.shards) }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: ./.github/actions/set-up
      - uses: ./.github/actions/downloads
      # An entry cannot be changed, so each run saves a new one and restores the latest.
      - id: ccache
        uses: actions/cache/restore@v4
        with:
          path: ~/.cache/rocm-stack/ccache
          key: ccache-${{ matrix.shard.name }}-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: ccache-${{ matrix.shard.name }}-
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-base
          merge-multiple: true
          path: base
      - name: Build
        env:
          ROCM_STACK_DEBIAN_MIRROR: ${{ vars.DEBIAN_MIRROR }}
          PUBLISHED: ${{ inputs.published }}
          ROCM: ${{ matrix.shard.rocm }}
          GFX: ${{ matrix.shard.gfx }}
          PYTHONS: ${{ matrix.shard.python }}
          RECIPES: ${{ matrix.shard.recipes }}
        run: |
          read -ra arguments <<< "$RECIPES"
          [ ! -d base/noarch ] || arguments+=(--reuse base)
          scripts/rocm-stack build --rocm "$ROCM" --gfx "$GFX" --python "$PYTHONS" \
            ${PUBLISHED:+"--reuse=$PUBLISHED"} "${arguments[@]}"
      # With what they need, the shards would not fit on the disk of the job that merges them.
      - name: Keep only the shard's own builds
        env:
          BUILDS: ${{ toJSON(matrix.shard.builds) }}
        run: |
          for subdir in linux-64 noarch; do
            mkdir -p "shard/$subdir"
            jq --argjson own "$BUILDS" '."packages.conda" |= with_entries(select(.value
              | "\(.name)-\(.build | capture("h(?<hash>[0-9a-f]+)_[0-9]+$").hash)" | IN($own[])))' \
              "channel/$subdir/repodata.json" > "shard/$subdir/repodata.json"
            jq -r '."packages.conda" | keys[]' "shard/$subdir/repodata.json" |
              xargs -I {} mv "channel/$subdir/{}" "shard/$subdir"
          done
      # All shards share the repository's 10 GB. A hit renews an object's time.
      - name: Drop the objects that no build has used for 30 days
        if: always()
        run: |
          mkdir -p "$ROCM_STACK_CACHE/ccache"
          find "$ROCM_STACK_CACHE/ccache" -type f -mtime +30 -delete
      # After a failure too, so that the next run goes on from the last finished file.
      - if: always() && steps.ccache.outcome == 'success'
        uses: actions/cache/save@v4
        with:
          path: ~/.cache/rocm-stack/ccache
          key: ${{ steps.ccache.outputs.cache-primary-key }}
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard.name }}
          path: shard
          compression-level: 0
          overwrite: true
          retention-days: 3
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: logs-${{ matrix.shard.name }}
          path: ~/.cache/rocm-stack/logs
          overwrite: true
          retention-days: 7
