# The tools. scripts/rocm-stack creates this environment in the cache, and again when it changes.
channels:
  - conda-forge
dependencies:
  - python=3.13
  # Building and installing
  - rattler-build=0.63
  - py-rattler=0.26
  - findutils
  - gnupg>=2.5
  # Or gnupg brings an old one, whose library overwrites Python's.
  - sqlite>=3.45
  - packageurl-python>=0.17.6
  - packaging
  - pip
  - psutil
  - pydantic>=2.12
  - pygal
  - python-debian
  - requests
  - rich
  - ruamel.yaml
  - unearth
  - urllib3
  # Testing
  - actionlint
  - bubblewrap
  - conda-pack
  - curl
  - gxx_impl_linux-64=12
  - sysroot_linux-64=2.34
  - hypothesis
  - jq
  - markdown-it-py
  - micromamba=2
  - msgpack-python
  - mypy=1.20
  - patchelf>=0.18
  - pyelftools
  - pytest
  - pytest-xdist
  - ruff=0.16
  - shellcheck
  - types-psutil
  - types-requests
  - zstandard
