"""Which kernel packages `install` adds."""

import pytest

from matrix_cases import VARIANTS
from rocm_stack.environment.kernels import kernel_packages, require_packages, targets_in
from rocm_stack.system.errors import UsageError


@pytest.mark.parametrize(
    ("packages", "added"),
    [
        ("", "rocm"),
        ("hipcc hipblas rocblas", "rocm"),
        ("rocfft", "rocfft"),
        ("hipsolver rocsolver rocblas", "rocblas-tensile rocsolver"),
        ("rocfft rocblas ggml-hip", "rocm rocfft"),
        ("rocblas rocblas-tensile-gfx1100", "rocblas-tensile"),
        ("hipblaslt", ""),
        ("cupy cupy-hip rocblas", "rocblas-tensile cupy"),
    ],
)
def test_ggml_is_compiled_unless_the_environment_is_for_maths_alone(packages, added):
    names = kernel_packages(VARIANTS, "7.2", ["gfx1031"], packages.split())
    assert names == [f"{stem}-gfx1031" for stem in added.split()]


def test_a_target_is_read_from_any_packages_name():
    names = "rocm-libs-gfx1201", "rocfft-gfx90a", "numpy", "rocm-gfx9999"
    assert targets_in(VARIANTS, names) == ["gfx90a", "gfx1201"]


@pytest.mark.parametrize(
    ("rocm", "name", "cause"),
    [
        ("7.2", "hipblaslt-gfx1030", "hipBLASLt has kernels only for gfx908, gfx90a"),
        ("7.2", "hipblaslt-fp8-gfx1100", "only for gfx1200, gfx1201"),
        ("7.2", "cupy-gfx110", "Unknown gfx target 'gfx110'. Did you mean gfx1100 or"),
        ("7.2", "rocm-gfx1300", "Unknown gfx target 'gfx1300'"),
        ("6.4", "cupy-gfx1100", "ROCm 6.4 has no CuPy"),
        ("6.4", "hip-python", "ROCm 6.4 has no HIP Python"),
        ("6.4", "rocsolver", "ROCm 6.4 has no rocSOLVER"),
        ("6.4", "rocrand-gfx1100", "ROCm 6.4 has no rocRAND"),
    ],
)
def test_a_package_that_does_not_exist_is_refused_with_the_reason(rocm, name, cause):
    with pytest.raises(UsageError, match=cause):
        require_packages(VARIANTS, rocm, [name])
