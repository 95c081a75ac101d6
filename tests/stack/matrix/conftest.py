"""Environments with the packages of chosen targets."""

import shutil
from functools import cache

import pytest

from rocm_doctor.environment.installation import read_installation
from user import LAUNCHER, micromamba_create, run, scratch_copy


@pytest.fixture(scope="session")
def all_blas(request, tmp_path_factory):
    """For a ROCm version, one environment with every target that a selected test names."""
    folder = tmp_path_factory.mktemp("blas")

    @cache
    def create(rocm):
        cases = [item.callspec.params for item in request.session.items if _uses_blas(item)]
        targets = sorted({gfx for case in cases if case["rocm"] == rocm for gfx in case["gpus"]})
        build = "build", "--rocm", rocm, "--gfx", ",".join(targets), "rocblas-tensile", "rocm-vgpu"
        run(LAUNCHER, *build, cwd=folder, timeout=None)
        specs = [f"rocm-version={rocm}", "rocm-vgpu", *(f"rocblas-tensile-{g}" for g in targets)]
        micromamba_create(folder / rocm, folder / "channel", *specs)
        return folder / rocm

    yield create
    shutil.rmtree(folder)


@pytest.fixture
def whole(rocm, gfx, tmp_path):
    """All of rocm-<gfx>, for one target or several with commas. That compiles ggml for each."""
    specs = "llama-cpp-python", "ggml-backend-tests", "rocm-vgpu"
    run(LAUNCHER, "install", "--rocm", rocm, "--gfx", gfx, *specs, cwd=tmp_path, timeout=None)
    yield tmp_path / "env"
    shutil.rmtree(tmp_path)


def _uses_blas(item):
    return "blas" in getattr(item, "fixturenames", ())


@pytest.fixture
def blas(all_blas, rocm, gpus, tmp_path):
    """With the kernels of the test's `gpus` and of no other target, not even their origin."""
    with scratch_copy(all_blas(rocm), tmp_path / "env") as prefix:
        for manifest in read_installation(prefix).manifests.values():
            if manifest.gfx not in (None, *gpus):
                for file in manifest.files:
                    (prefix / file.path).unlink()
                (prefix / f"share/rocm-stack/manifests/{manifest.package}.json").unlink()
        yield prefix
