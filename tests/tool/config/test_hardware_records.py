"""Which records mark a target as run on hardware. These records are made up."""

import json

import pytest

GPU = {"card": "Radeon RX 7900 XTX", "hip_name": "AMD Radeon Graphics", "target": "gfx1100"}
GPU |= {"virtual": False, "passed": True}
RECORD = {"record_format": 1, "rocm": "7.2", "max_size": None, "exit_code": 0, "gpus": [GPU]}
CHOICE = {"share": 8, "seed": 1, "suites": [], "routines": []}
NEW = RECORD | {"record_format": 2, "upstream": CHOICE}


def derive(whole, content, name="mine.json"):
    (whole.root / "hardware").mkdir(exist_ok=True)
    (whole.root / "hardware" / name).write_bytes(content)
    return whole.run("derive", check=False)


def marks(whole):
    rows = (line.split(" | ") for line in (whole.root / "docs/targets.md").read_text().split("\n"))
    cells = {row[0].removeprefix("| "): row[-1].removesuffix(" |") for row in rows if len(row) > 6}
    return {
        gfx: cell for gfx, cell in cells.items() if gfx.startswith("gfx") and cell != "no record"
    }


@pytest.mark.parametrize("record", [RECORD, NEW], ids=["format 1", "format 2"])
def test_a_record_marks_its_target_alone_and_its_text_stays_text(whole, record):
    record = record | {"gpus": [GPU | {"card": "RX 7900 | [x](y) <b>\n"}]}
    content = json.dumps(record, indent=2).replace("\n", "\r\n").encode("utf-8-sig")
    assert derive(whole, content, "my card).JSON").returncode == 0
    assert marks(whole) == {"gfx1100": "[RX 7900 x y b, ROCm 7.2](../hardware/my%20card%29.JSON)"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (RECORD | {"gpus": [GPU, GPU | {"virtual": True}]}, "made on a virtual GPU"),
        (RECORD | {"gpus": [GPU | {"hip_name": "Virtual gfx1100"}]}, "made on a virtual GPU"),
        (RECORD | {"gpus": [GPU | {"passed": False}]}, "not everything in it passed"),
        (RECORD | {"exit_code": 1}, "not everything in it passed"),
        (RECORD | {"gpus": []}, "not everything in it passed"),
        (RECORD | {"max_size": 1000}, "leaves out cases"),
        (NEW | {"upstream": CHOICE | {"suites": ["all"]}}, "leaves out checks"),
        (NEW | {"upstream": CHOICE | {"routines": ["gemm"]}}, "leaves out checks"),
        (RECORD | {"record_format": 3}, "its format is 3"),
        (RECORD | {"gpus": [GPU | {"target": "gfx1"}]}, "not in variants/targets.yaml"),
        (RECORD | {"gpus": [GPU | {"card": 7900}]}, "type is wrong"),
        ({"format": 1}, "no 'record_format'"),
        (b"matmul passed\n{}", "is not JSON"),
        (b" " * 2**21, "larger than 1 MiB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_any_other_record_is_refused_with_its_cause(whole, content, cause):
    done = derive(whole, content if isinstance(content, bytes) else json.dumps(content).encode())
    assert done.returncode == 2
    assert "mine.json" in done.stdout and cause in done.stdout and "\nFix: " in done.stdout
    assert marks(whole) == {}
