"""What each fault does to the device files and to sysfs. test_runtime.py has what HIP sees."""

import grp
import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rocm_vgpu import faults
from rocm_vgpu.errors import LaunchError

SURVEY = Path(__file__).parent / "programs/survey.py"
BRIDGE = {"0000:00:00.0": "0x1022 0x14d8 0x060000"}
PCI = BRIDGE | {
    "0000:03:00.0": "0x1002 0x73df 0x030000 amdgpu",
    "0000:03:00.1": "0x1002 0xab30 0x040300",
    "0000:04:00.0": "0x1002 0x74a1 0x038000 amdgpu",
}
UNBOUND = {address: text.removesuffix(" amdgpu") for address, text in PCI.items()}
DEVICES = {"kfd": "opens", "renderD128": "opens", "renderD129": "opens"}
HEALTHY = {
    "devices": DEVICES,
    "pci": PCI,
    "drm": {
        **dict.fromkeys(["card0", "renderD128"], "0000:03:00.0"),
        **dict.fromkeys(["card1", "renderD129"], "0000:04:00.0"),
    },
    "names": ["navy_flounder", "ip discovery"],
    "driver": [True, True],
    "container": [],
}
NO_DRIVER = {"devices": {}, "drm": {}, "names": [], "driver": [False, False]}


@pytest.fixture
def survey(vgpu, stack):
    def run(*names):
        options = " ".join(f"--fault {name}" for name in names)
        done = vgpu(f"--gfx gfx1031,gfx942 {options}", stack / "bin/python", SURVEY)
        assert done.code == 0, done.err
        return json.loads(done.out)

    return run


@pytest.mark.parametrize(
    ("names", "changes"),
    [
        ("", {}),
        ("container", {"container": ["/.dockerenv"]}),
        ("no-access", {"devices": DEVICES | {"kfd": "EACCES"}}),
        ("no-kfd", {"devices": {"renderD128": "opens", "renderD129": "opens"}}),
        ("no-render-node", {"devices": {"kfd": "opens"}}),
        (
            "no-render-node=0 render-denied=1",
            {"devices": {"kfd": "opens", "renderD129": "EACCES"}},
        ),
        ("not-granted", {"devices": dict.fromkeys(DEVICES, "EPERM"), "names": ["EPERM"] * 2}),
        (
            "not-granted=1",
            {"devices": DEVICES | {"renderD129": "EPERM"}, "names": ["navy_flounder", "EPERM"]},
        ),
        ("unreadable-node=0", {"names": ["EPERM", "ip discovery"]}),
        ("no-node", {"names": []}),
        ("no-node=0", {"names": ["ip discovery"]}),
        ("no-driver", NO_DRIVER | {"pci": UNBOUND}),
        ("no-gpu", NO_DRIVER | {"pci": BRIDGE}),
        ("wsl", NO_DRIVER | {"pci": BRIDGE, "devices": {"dxg": "opens"}}),
    ],
)
def test_a_fault_changes_only_its_own_files(survey, names, changes):
    found = survey(*names.split())
    del found["properties"]
    assert found == HEALTHY | changes


@pytest.mark.parametrize(
    ("fault", "keys"),
    [
        ("no-cwsr", {"cwsr_size", "ctl_stack_size"}),
        ("old-kernel", {"cwsr_size", "ctl_stack_size", "gfx_target_version", "num_xcc"}),
    ],
)
def test_an_older_kernel_leaves_properties_out(survey, fault, keys):
    old, new = (set(text.split()[::2]) for text in survey(f"{fault}=0")["properties"])
    assert new - old == keys


def test_a_partial_node_ends_in_the_middle_of_its_target(survey):
    partial, whole = survey("partial-node=0")["properties"]
    assert partial.endswith("\ngfx_target_version 1003")
    assert "\nsimd_count 80\n" in partial
    assert "\ndrm_render_minor 129\n" in whole


def test_a_denied_device_belongs_to_root_and_the_gpu_group(vgpu):
    groups = {group.gr_name for group in grp.getgrall()}
    group = next(name for name in ("render", "video", "root") if name in groups)
    run = vgpu("--gfx gfx1100 --fault no-access", "stat", "-c", "%A %U %G", "/dev/kfd")
    assert run.out == f"crw-rw---- root {group}\n"


@given(st.sampled_from(list(faults.OF_A_GPU)), st.integers(0, 11))
def test_a_fault_may_be_typed_in_any_case_and_with_spaces(name, gpu):
    assert faults.parse(f" {name.upper()} = {gpu} ", 12) == faults.Fault(name, gpu)


@given(st.sampled_from(["", "hang", "hang=", "wsl="]), st.text())
def test_any_text_is_a_fault_of_an_existing_gpu_or_a_usage_error(start, rest):
    try:
        fault = faults.parse(start + rest, 2)
    except LaunchError as error:
        assert error.exit_code == 2
    else:
        assert fault.name in faults.EFFECTS
        assert fault.gpu in (None, 0, 1)
