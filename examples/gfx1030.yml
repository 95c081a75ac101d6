# Derived from variants/targets.yaml. From the top of the checkout:
#   scripts/rocm-stack build --gfx gfx1030 --rocm 7.2
#   mamba env create -f examples/gfx1030.yml
name: llm-gfx1030
channels:
  - ./channel
  - conda-forge
dependencies:
  # Many packages lack a build for the newest Python.
  - python=3.13
  # The build string keeps out conda-forge's CPU-only package.
  - llama-cpp-python=*=rocm*
  - rocm-gfx1030
