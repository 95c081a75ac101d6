"""The manual's table of targets. The tests take their cases from the same rows."""

from rocm_stack.targets import Target
from rocm_stack.variants import Variants


def support_table(variants: Variants) -> str:
    versions = variants.rocm_versions[::-1]
    head = ["Target", "Cards", "Support", "rocBLAS code", "ggml code"]
    head += [f"ROCm {version}" for version in versions]
    rows = [
        [
            *(target.name, ", ".join(target.cards), target.support),
            *(target.rocblas_from or "Debian's", target.ggml_from or "compiled"),
            *(_tested(target, version) for version in versions),
        ]
        for target in variants.targets.values()
    ]
    return "".join(f"| {' | '.join(row)} |\n" for row in [head, ["---"] * len(head), *rows])


def _tested(target: Target, version: str) -> str:
    if version not in target.rocm:
        return "no packages"
    return "BLAS, model" if version in target.model_tested else "BLAS, sample"
