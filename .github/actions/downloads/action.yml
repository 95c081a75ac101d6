name: Downloads
description: Restores the locked sources, which the plan job of channel.yml saves
outputs:
  key:
    description: The name to save them under, or empty if they are saved already
    value: ${{ steps.cache.outputs.cache-hit != 'true' && steps.cache.outputs.cache-primary-key || '' }}
runs:
  using: composite
  steps:
    - id: cache
      uses: actions/cache/restore@v4
      with:
        path: ~/.cache/rocm-stack/downloads
        key: downloads-${{ hashFiles('sources.lock.yaml') }}
        restore-keys: downloads-
