"""The example environment files."""

from collections.abc import Sequence

from rocm_stack.config.variants import Variants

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
    python = variants.default_python

    def environment(name: str, targets: Sequence[str], rocm: str, *pins: str) -> tuple[str, str]:
        head = _HEADER + _ENVIRONMENT
        text = head.format(name=name, gfx=",".join(targets), rocm=rocm, python=python)
        specs = [*(f"rocm-{target}" for target in targets), *pins]
        return f"examples/{name}.yml", text + "".join(f"  - {spec}\n" for spec in specs)

    files = [
        environment(name, [name], target.rocm[-1])
        for name, target in variants.targets.items()
        if target.rocm
    ]
    files += [
        environment(f"{gfx}-rocm{older}", [gfx], older, f"rocm-version={older}")
        for older in variants.targets[gfx].rocm[:-1]
    ]
    # Any second target would do: take the row before the default.
    built = variants.targets_of(rocm)
    if gfx in built:
        files.append(environment("two-gpus", [gfx, built[built.index(gfx) - 1]], rocm))
    glibc = variants.values(rocm)["c_stdlib_version"]
    pixi = (_HEADER + _PIXI).format(gfx=gfx, rocm=rocm, glibc=glibc, python=python)
    return {**dict(files), "examples/pixi.toml": pixi}
