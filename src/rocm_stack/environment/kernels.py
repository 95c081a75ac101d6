"""Which packages of kernels an install adds. No library depends on its own: it knows no target."""

from collections.abc import Collection, Sequence
from itertools import product

from rocm_stack.config.variants import Variants, select
from rocm_stack.system.console import say
from rocm_stack.system.errors import UsageError

_USUAL = "rocm"


def targets_in(variants: Variants, packages: Collection[str]) -> list[str]:
    endings = {name.rpartition("-")[2] for name in packages}
    return [target for target in variants.targets if target in endings]


def require_packages(variants: Variants, rocm: str, names: Collection[str]) -> None:
    """The solver would say only that there is no such package, and after all the rest is built."""
    for library, name in product(variants.libraries.values(), names):
        kernels, (stem, _, target) = library.kernels, name.rpartition("-")
        if kernels and stem in (kernels.package, kernels.install) and target.startswith("gfx"):
            select(target, "gfx target", variants.targets, variants.targets_of(rocm))
        is_kernels = kernels is not None and stem == kernels.package and target in variants.targets
        if (is_kernels or name == library.name) and library.rocm and rocm not in library.rocm:
            raise UsageError(
                f"ROCm {rocm} has no {library.title}.",
                f"use an environment with --rocm {library.rocm[-1]}, or leave {name} out.",
            )
        if kernels and is_kernels and not library.has_kernels(rocm, variants.targets[target]):
            raise UsageError(
                f"{library.title} has kernels only for {', '.join(kernels.only)}.",
                f"leave {name} out.",
            )


def kernel_packages(
    variants: Variants, rocm: str, targets: Sequence[str], packages: Collection[str]
) -> list[str]:
    """For an environment that is to hold these packages of ours.

    It gets rocm-<gfx>, and so the long compile of ggml, unless it is one for maths libraries alone.
    """
    split = [(each, each.kernels) for each in variants.libraries_of(rocm) if each.kernels]
    present = [(library, kernels) for library, kernels in split if library.name in packages]
    has_compiled = any(not each.debs and kernels.install == _USUAL for each, kernels in present)
    for_maths = any(kernels.install != _USUAL for _, kernels in present)
    usual = has_compiled or not (for_maths or targets_in(variants, packages))
    names = [f"{_USUAL}-{target}" for target in targets if usual]
    for (library, kernels), target in product(present, targets):
        if not library.has_kernels(rocm, variants.targets[target]):
            say(f"{library.title} has no kernels for {target}, and will not run there.")
        elif not (usual and kernels.install == _USUAL):
            names.append(f"{kernels.package}-{target}")
    return names
