name: Set up
description: Gives a hosted runner what scripts/rocm-stack needs
runs:
  using: composite
  steps:
    - uses: mamba-org/setup-micromamba@v2
      with:
        init-shell: none
    # The cache grows to about 20 GB, and the container tests need user namespaces.
    - shell: bash
      run: |
        sudo rm -rf /usr/local/lib/android /usr/share/dotnet
        sudo sysctl --write kernel.apparmor_restrict_unprivileged_userns=0
        echo "ROCM_STACK_CACHE=$HOME/.cache/rocm-stack" >> "$GITHUB_ENV"
