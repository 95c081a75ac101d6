"""The example environment files."""

from rocm_stack.variants import Variants

_ENVIRONMENT = """\
# Derived from variants/targets.yaml. From the top of the checkout:
#   scripts/rocm-stack build --gfx {gfx} --rocm {rocm}
#   mamba env create -f examples/{gfx}.yml
name: llm-{gfx}
channels:
  - ./channel
  - conda-forge
dependencies:
  # The build string keeps out conda-forge's CPU-only package.
  - llama-cpp-python=*=rocm*
  - rocm-{gfx}
"""


def example_files(variants: Variants) -> dict[str, str]:
    """By path in the checkout."""
    return {
        f"examples/{name}.yml": _ENVIRONMENT.format(gfx=name, rocm=target.rocm[-1])
        for name, target in variants.targets.items()
        if target.rocm
    }
