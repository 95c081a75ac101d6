"""The example environment files."""

from collections.abc import Sequence

from rocm_stack.config.variants import Variants

# For new environments. A solver would take the newest, which conda-forge's packages follow only
# months later. tests/solver/test_examples.py checks that this one has what users add.
DEFAULT_PYTHON = "3.13"

_HEADER = """\
# Derived from variants/targets.yaml. From the top of the checkout:
#   scripts/rocm-stack build --gfx {gfx} --rocm {rocm}
"""

_ENVIRONMENT = """\
#   mamba env create -f examples/{name}.yml
name: llm-{name}
channels:
  - ./channel
  - conda-forge
dependencies:
  # Many packages lack a build for the newest Python.
  - python={python}
  # The build string keeps out conda-forge's CPU-only package.
  - llama-cpp-python=*=rocm*
"""

_PIXI = """\
#   pixi install -m examples/pixi.toml
[workspace]
channels = ["../channel", "conda-forge"]
platforms = ["linux-64"]

# pixi assumes an older glibc, whatever the machine has.
[system-requirements]
libc = "{glibc}"

[dependencies]
# Many packages lack a build for the newest Python.
python = "{python}.*"
# The build string keeps out conda-forge's CPU-only package.
llama-cpp-python = {{ version = "*", build = "rocm*" }}
rocm-{gfx} = "*"
"""


def example_files(variants: Variants) -> dict[str, str]:
    """By path in the checkout."""
    gfx, rocm = variants.default_gfx, variants.default_rocm
    files = [
        _environment(name, [name], target.rocm[-1])
        for name, target in variants.targets.items()
        if target.rocm
    ]
    files += [
        _environment(f"{gfx}-rocm{older}", [gfx], older, f"rocm-version={older}")
        for older in variants.targets[gfx].rocm[:-1]
    ]
    # Any second target would do: take the row before the default.
    built = variants.targets_of(rocm)
    if gfx in built:
        files.append(_environment("two-gpus", [gfx, built[built.index(gfx) - 1]], rocm))
    glibc = variants.values(rocm)["c_stdlib_version"]
    pixi = (_HEADER + _PIXI).format(gfx=gfx, rocm=rocm, glibc=glibc, python=DEFAULT_PYTHON)
    return {**dict(files), "examples/pixi.toml": pixi}


def _environment(name: str, gfx: Sequence[str], rocm: str, *pins: str) -> tuple[str, str]:
    text = (_HEADER + _ENVIRONMENT).format(
        name=name, gfx=",".join(gfx), rocm=rocm, python=DEFAULT_PYTHON
    )
    specs = [*(f"rocm-{target}" for target in gfx), *pins]
    return f"examples/{name}.yml", text + "".join(f"  - {spec}\n" for spec in specs)
