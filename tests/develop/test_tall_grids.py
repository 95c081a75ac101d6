"""A grid that a GPU cannot count is refused, however it is launched."""

from pathlib import Path

from user import bare, on_virtual, run

SOURCE = Path(__file__).with_name("programs") / "tall_grid.hip"
MOST = 65536


def test_only_gfx12_refuses_more_than_16_bits_of_workgroups(dev, tmp_path):
    program = tmp_path / "tall_grid"
    run(dev / "bin/hipcc", "--offload-arch=gfx1100,gfx1201", SOURCE, "-o", program)
    for gfx, y, z, outcome in [
        ("gfx1201", MOST, 1, "ran"),
        ("gfx1201", MOST + 1, 1, "refused"),
        ("gfx1201", 1, MOST + 1, "refused"),
        ("gfx1100", MOST + 1, 1, "ran"),
    ]:
        output = bare(*on_virtual(dev, gfx), program, y, z).stdout
        assert output.count(f": {outcome}\n") == 6, output
        assert output.count("Fix: split the work") == (outcome == "refused")
