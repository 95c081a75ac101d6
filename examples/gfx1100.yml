# After `scripts/rocm-stack build`, from the same folder: mamba env create -f examples/gfx1100.yml
name: llm-gfx1100
channels:
  - ./channel
  - conda-forge
dependencies:
  # The build string keeps out conda-forge's CPU-only package.
  - llama-cpp-python=*=rocm*
  - rocm-gfx1100
