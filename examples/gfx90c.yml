# Derived from variants/targets.yaml. From the top of the checkout:
#   scripts/rocm-stack build --gfx gfx90c --rocm 7.2
#   mamba env create -f examples/gfx90c.yml
name: llm-gfx90c
channels:
  - ./channel
  - conda-forge
dependencies:
  # Many packages lack a build for the newest Python.
  - python=3.13
  # The build string keeps out conda-forge's CPU-only package.
  - llama-cpp-python=*=rocm*
  - rocm-gfx90c
