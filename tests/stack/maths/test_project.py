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
