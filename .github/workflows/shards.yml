# Builds one stage's shards side by side, on top of the base shard and the published channel.
name: shards

on:
  workflow_call:
    inputs:
      shards:
        description: A JSON list from `rocm-stack matrix --json`
        required: true
        type: string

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
      - uses: ./.github/actions/set-up
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-base
          merge-multiple: true
          path: base
      - name: Build
        shell: bash
        env:
          ROCM_STACK_DEBIAN_MIRROR: ${{ vars.DEBIAN_MIRROR }}
          PUBLISHED: ${{ vars.CHANNEL_URL }}
          ROCM: ${{ matrix.shard.rocm }}
          GFX: ${{ matrix.shard.gfx }}
          RECIPES: ${{ matrix.shard.recipes }}
        run: |
          read -ra arguments <<< "$RECIPES"
          [ ! -d base/noarch ] || arguments+=(--reuse base)
          scripts/rocm-stack build --rocm "$ROCM" --gfx "$GFX" \
            ${PUBLISHED:+--reuse "$PUBLISHED"} "${arguments[@]}"
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard.name }}
          path: channel
          compression-level: 0
