"""A CMake project that uses every library."""

import shutil
from pathlib import Path

import pytest

from matrix_cases import VARIANTS
from stack.maths.environments import environment
from user import activated, bare, on_virtual, scratch_copy

PARTS = "hipSOLVER hipBLAS hipFFT hipSPARSE hipRAND hipBLASLt hipCUB rocThrust"


def test_it_builds_with_no_flags_and_matches_the_cpu_after_a_move(maths, tmp_path):
    source, build = Path(__file__).parent / "programs/project", tmp_path / "build"
    with scratch_copy(maths, tmp_path / "moved") as moved:
        activated(moved, "cmake", "-S", source, "-B", build, "-GNinja")
        activated(moved, "cmake", "--build", build)
        assert str(maths) not in (build / "build.ninja").read_text()
        output = bare(*on_virtual(moved, "gfx1100"), build / "everything").stdout
    assert output.splitlines() == [f"{part}: right" for part in PARTS.split()]


def test_each_library_serves_a_plain_compiler_by_itself(maths, tmp_path):
    """A folder sees only the targets that it has found."""
    headers = {name: f"{name}.h" for name in ("rocblas", "rocsolver", "rocsparse", "rocfft")}
    headers |= {name.replace("roc", "hip"): h.replace("roc", "hip") for name, h in headers.items()}
    headers |= {"hipblaslt": "hipblaslt.h", "rocrand": "rocrand.hpp", "hiprand": "hiprand.hpp"}
    project = ["cmake_minimum_required(VERSION 3.25)", "project(each C CXX)"]
    for name, header in headers.items():
        target = f"{'hip' if name in ('hipfft', 'hiprand') else 'roc'}::{name}"
        (folder := tmp_path / name).mkdir()
        source = "main.c" if name == "rocfft" else "main.cpp"
        (folder / source).write_text(f"#include <{name}/{header}>\nint main() {{}}\n")
        (folder / "CMakeLists.txt").write_text(
            f"find_package({name} REQUIRED)\nadd_executable(with_{name} {source})\n"
            f"target_link_libraries(with_{name} {target})\n"
        )
        project.append(f"add_subdirectory({name})")
    (tmp_path / "CMakeLists.txt").write_text("\n".join(project))
    activated(maths, "cmake", "-S", tmp_path, "-B", tmp_path / "build", "-GNinja")
    activated(maths, "cmake", "--build", tmp_path / "build")
    assert len([*tmp_path.glob("build/*/with_*")]) == len(headers)


@pytest.mark.built
@pytest.mark.full
@pytest.mark.parametrize("rocm", VARIANTS.rocm_versions[:-1])
def test_the_header_libraries_compute_on_an_older_rocm(tmp_path, rocm):
    ours = "rocprim", "hipcub", "rocthrust", "hipcc"
    prefix = environment(tmp_path, rocm, "gfx1100", *ours, others=("cmake", "ninja"))
    source = shutil.copytree(Path(__file__).parent / "programs/project", tmp_path / "source")
    (source / "main.cpp").write_text("void use_templates();\nint main() { use_templates(); }\n")
    (source / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.25)\nproject(headers CXX HIP)\n"
        + "".join(f"find_package({name} REQUIRED)\n" for name in ours[:3])
        + "add_executable(headers main.cpp templates.hip)\n"
        "target_link_libraries(headers roc::rocprim hip::hipcub roc::rocthrust)\n"
    )
    build, target = tmp_path / "build", "-DCMAKE_HIP_ARCHITECTURES=gfx1100"
    activated(prefix, "cmake", "-S", source, "-B", build, "-GNinja", target)
    activated(prefix, "cmake", "--build", build)
    output = bare(*on_virtual(prefix, "gfx1100"), build / "headers").stdout
    assert output.splitlines() == ["hipCUB: right", "rocThrust: right"]
