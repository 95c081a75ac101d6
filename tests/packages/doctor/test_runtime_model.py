"""The doctor never starts HIP to learn what it would see. Here the real HIP checks its answers."""

import json
import struct
from pathlib import Path

import pytest

from rocm_doctor.machine.pci_ids import target_of_device
from user import bare, on_virtual

ROCR, HIP, CUDA = (f"{layer}_VISIBLE_DEVICES" for layer in ("ROCR", "HIP", "CUDA"))
OVERRIDE = "HSA_OVERRIDE_GFX_VERSION"
SECOND = "GPU-00000000000003e9"  # The UUID of the second virtual GPU.
LISTS = [
    *("", " ", "-1", "2,0", "1,7,0", "1,1,0", "1, 0", "1,", "0,,1", "0,1,2,,", "01", "0x2", "+1"),
    *("all", f"{SECOND},0", SECOND.upper(), SECOND[:-1], "GPU-"),
]


def disagreements(stack, cases, *faults, gfx="gfx1100,gfx1030,gfx1036", nodes=()):
    launcher = on_virtual(
        stack, gfx, *(f"--node={n}" for n in nodes), *(f"--fault={f}" for f in faults)
    )
    program = stack / "bin/python", "-I", Path(__file__).with_name("hip_devices.py")
    answers = json.loads(bare(*launcher, *program, json.dumps(cases)).stdout)
    assert len(answers) == len(cases)
    return [answer for answer in answers if answer["real"] != answer["expected"]]


@pytest.mark.parametrize("variable", [ROCR, HIP])
def test_a_list_of_devices_is_read_as_the_runtime_reads_it(stack, variable):
    assert disagreements(stack, [{variable: text} for text in LISTS]) == []


def test_the_visibility_variables_combine_as_in_the_runtime(stack):
    cases = [
        {CUDA: ""},
        {CUDA: "2,1"},
        {HIP: "", CUDA: "1"},
        {HIP: "0", CUDA: "1"},
        {ROCR: "2,1", HIP: "1,2"},
        {ROCR: "2", CUDA: SECOND},
        {"GPU_DEVICE_ORDINAL": "1"},
    ]
    assert disagreements(stack, cases) == []


def test_one_or_two_devices_are_selected_within_the_users_choice(stack):
    cases = [
        {"only": [2, 0]},
        {"only": [1], ROCR: "2,0"},
        {"only": [1, 2], CUDA: "2,2,0,1"},
        {"only": [0], HIP: f"{SECOND},0", CUDA: "2"},
    ]
    assert disagreements(stack, cases) == []


def test_an_override_is_read_as_the_runtime_reads_it(stack):
    texts = ["", "11.0", "11.0.0 ", " 11.0.0", "+10. 03.-0", "gfx1100", "0.0.0", "64.0.0", "9.0.10"]
    cases = [
        *({OVERRIDE: text} for text in [*texts, "11.0.0.0", "11.0.256", "'11.0.0'", "11.0.-1"]),
        {OVERRIDE: "11.0.0", f"{OVERRIDE}_3": "10.3.0", f"{OVERRIDE}_0": "x"},
        {OVERRIDE: "x", **{f"{OVERRIDE}_{node}": "11.0.0" for node in (1, 2, 3)}},
        {f"{OVERRIDE}_2": "x", ROCR: "0"},
    ]
    assert disagreements(stack, cases) == []


@pytest.mark.parametrize(
    "fault",
    ["no-render-node=0", "not-granted=0", "unreadable-node=0", "render-denied=0", "partial-node=0"],
)
def test_a_gpu_that_is_out_of_reach_affects_the_others_as_in_the_runtime(stack, fault):
    assert disagreements(stack, [{ROCR: "1,0", f"{OVERRIDE}_2": "10.3.1"}], fault) == []


def test_a_gfx803_is_not_counted(stack):
    cases = [{ROCR: "1"}, {HIP: "1"}, {f"{OVERRIDE}_2": "10.3.1"}]
    assert disagreements(stack, cases, gfx="gfx803,gfx1100,gfx1030") == []


def test_a_pci_id_overrules_the_kernels_target_as_in_the_runtime(stack):
    nodes = "0:gfx_target_version=90002", "1:gfx_target_version=100300", "2:device_id=0x73bf"
    assert disagreements(stack, [{}], gfx="gfx90c,gfx1031,gfx1100", nodes=nodes) == []


def test_a_gpu_that_the_runtime_cannot_identify_is_not_counted(stack):
    assert disagreements(stack, [{HIP: "0"}], "old-kernel=0") == []


def test_the_doctor_knows_the_same_pci_ids_as_the_runtime(stack):
    row = struct.Struct("<H3B11x")  # The id, the target's three numbers, and a name's address.
    library = (stack / "lib/libhsa-runtime64.so.1").read_bytes()
    start, table = library.index(row.pack(0x1304, 7, 0, 0)[:5]), {}
    while 7 <= (fields := row.unpack_from(library, start + len(table) * row.size))[1] <= 12:
        table[fields[0]] = "gfx{}{:x}{:x}".format(*fields[1:])
    known = {device: name for device in range(1 << 16) if (name := target_of_device(device, 0))}
    assert known == table
