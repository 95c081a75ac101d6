"""An environment for any ROCm version and target, built and installed as a user would."""

from matrix_cases import VARIANTS
from user import LAUNCHER, micromamba_create, run


def environment(folder, rocm, gfx, *names, others=()):
    """`others` are conda-forge's."""
    build = LAUNCHER, "build", "--rocm", rocm, "--gfx", gfx, "rocm-vgpu", *names
    run(*build, cwd=folder, timeout=None)
    specs = f"rocm-version={rocm}", "rocm-vgpu", *names, *others
    micromamba_create(folder / "env", folder / "channel", *specs)
    return folder / "env"


def libraries_for(rocm, gfx):
    rows = VARIANTS.libraries.values()
    return [row for row in rows if row.debs and row.has_kernels(rocm, VARIANTS.targets[gfx])]


def extras_for(rocm, gfx):
    """The packages of kernels that rocm-libs-<gfx> leaves out."""
    return [f"{row.name}-{gfx}" for row in libraries_for(rocm, gfx) if row.kind == "extra"]
