"""An environment for any ROCm version and target, built and installed as a user would."""

from pathlib import Path

from matrix_cases import VARIANTS
from user import LAUNCHER, ROOT, bare, micromamba_create, on_virtual, run


def environment(folder, rocm, gfx, *names, others=()):
    """`others` are conda-forge's."""
    build = LAUNCHER, "build", "--rocm", rocm, "--gfx", gfx, "rocm-vgpu", *names
    run(*build, cwd=folder, timeout=None)
    specs = f"rocm-version={rocm}", "rocm-vgpu", *names, *others
    micromamba_create(folder / "env", folder / "channel", *specs)
    return folder / "env"


def one_call(prefix, gfx, name, library=None, **variables):
    program = prefix / "bin/python", Path(__file__).parent / "programs/one_call.py"
    variables["PYTHONPATH"] = str(ROOT / "packages/doctor")
    return bare(*on_virtual(prefix, gfx), *program, name, f"lib{library or name}", env=variables)


def libraries_for(rocm, gfx):
    rows = VARIANTS.libraries.values()
    return [row for row in rows if row.debs and row.has_kernels(rocm, VARIANTS.targets[gfx])]


def extras_for(rocm, gfx):
    """The packages of kernels that rocm-libs-<gfx> leaves out."""
    return [f"{row.name}-{gfx}" for row in libraries_for(rocm, gfx) if row.kind == "extra"]
