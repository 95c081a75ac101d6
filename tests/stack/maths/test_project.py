"""A CMake project that uses every library."""

from pathlib import Path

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
