"""Machines that the virtual GPU cannot show, as made-up files and values."""

import ctypes
import errno
import os
import pwd
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from packages.doctor.tiny_stack import described
from rocm_doctor.environment.detect import check_gpus, explain, obstacle
from rocm_doctor.environment.gfx_override import VARIABLE as OVERRIDE
from rocm_doctor.environment.gfx_override import parse_version
from rocm_doctor.machine import access, cards
from rocm_doctor.machine.access import Denial, Group, denied
from rocm_doctor.machine.host import Host, read_host, why_no_gpu
from rocm_doctor.machine.topology import NODES, Gpu, read_gpus
from rocm_doctor.results import exit_code

FILTERS = [f"{layer}_VISIBLE_DEVICES" for layer in ("ROCR", "HIP", "CUDA")]
NAMES = "1.0.0\n744C,\tC8,\tBig\n744C,\tCC,\tSmall\n73DF,\tC1,\tOnly\n73DF,\tC5,\tOnly\n"
NODE = (
    "simd_count 192\ngfx_target_version 110000\ndevice_id 29772\nlocation_id 768\n"
    "domain 0\ndrm_render_minor 128\n"
)


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return root


def add_card(root, address, driver, vendor="0x1002", kind="0x030000"):
    facts = {"vendor": vendor, "class": kind, "device": "0x744c", "revision": "0xcc"}
    folder = write(root / cards.DEVICES / address, {k: f"{v}\n" for k, v in facts.items()})
    if driver:
        (folder / "driver").symlink_to(f"../../drivers/{driver}")


def environment(*targets, rocm="7.2.4"):
    return described({"rocblas": targets}, rocm)


def machine(*targets):
    return [Gpu(node, target, None) for node, target in enumerate(targets, 1)]


def findings(installation, gpus, host=None, **variables):
    results = check_gpus(installation, gpus, variables, host or Host())
    return [(result.id, result.status) for result in results if result.status != "passed"]


def test_a_card_is_named_from_the_environments_list_or_else_the_systems(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "prefix", str(tmp_path / "env"))
    write(tmp_path, {f"{NODES}/1/properties": NODE})
    add_card(tmp_path, "0000:03:00.0", "amdgpu")
    assert read_gpus(tmp_path)[0].name == "Radeon RX 7900 XT or similar"
    write(tmp_path, {"usr/share/libdrm/amdgpu.ids": NAMES})
    assert read_gpus(tmp_path)[0].name == "Small"
    write(tmp_path, {"env/share/libdrm/amdgpu.ids": NAMES.replace("Small", "Newer")})
    assert read_gpus(tmp_path)[0].name == "Newer"


def test_an_unknown_revision_is_named_only_if_there_is_no_doubt():
    assert cards.find_name(NAMES, 0x73DF, 0) == "Only"
    assert cards.find_name(NAMES, 0x744C, 0) is None


@given(st.text())
def test_a_name_is_found_after_any_junk(junk):
    assert cards.find_name(f"{junk}\n{NAMES}", 0x744C, 0xC8) == "Big"


@given(st.integers(0, len(NODE)), st.integers(0, 2**64))
def test_a_cut_or_odd_node_gives_no_wrong_target_and_no_traceback(tmp_path_factory, cut, version):
    root = tmp_path_factory.getbasetemp() / "cut"
    odd = NODE.replace("110000", str(version))
    write(root, {f"{NODES}/1/properties": NODE[:cut], f"{NODES}/2/properties": odd})
    write(root, {"dev/kfd": "", "dev/dri/renderD128": ""})
    gpus = read_gpus(root)
    assert all(gpu.target in ("gfx1100", None) for gpu in gpus if gpu.node == 1)
    lacks_its_render_node = len("simd_count ") < cut <= NODE.index(" 128") + 1
    found = findings(environment("gfx1100"), gpus)
    assert (("bad-topology", "failed") in found) == lacks_its_render_node


def test_an_overrides_number_counts_the_cpus_before_the_gpu(tmp_path):
    nodes = {f"{NODES}/{node}/properties": "simd_count 0\n" for node in (0, 1)}
    write(
        tmp_path, {**nodes, f"{NODES}/2/properties": NODE, "dev/kfd": "", "dev/dri/renderD128": ""}
    )
    found = findings(environment("gfx1100"), read_gpus(tmp_path), **{f"{OVERRIDE}_2": "10.3.0"})
    assert found == [("override-wrong", "failed")]


@pytest.mark.parametrize(
    ("driver", "kind", "words"),
    [("vfio-pci", "other-driver", "take it from vfio-pci"), ("radeon", "other-driver", "too old")],
)
def test_a_card_with_another_driver_matters_only_if_it_is_alone(tmp_path, driver, kind, words):
    add_card(tmp_path, "0000:09:00.0", driver)
    result = why_no_gpu("detect", read_host(tmp_path))
    assert (result.id, words in result.fix) == (kind, True)
    working = Gpu(1, "gfx1100", None, address="0000:03:00.0")
    assert findings(environment("gfx1100"), [working], read_host(tmp_path)) == []


def test_only_amds_gpus_count_as_cards(tmp_path):
    add_card(tmp_path, "0000:01:00.0", None, vendor="0x10de")
    add_card(tmp_path, "0000:02:00.1", None, kind="0x040300")
    add_card(tmp_path, "0000:03:00.0", None, kind="0x120000")
    assert [card.address for card in read_host(tmp_path).cards] == ["0000:03:00.0"]


def test_wsl_is_known_by_its_kernel_in_a_container_without_the_device(tmp_path):
    kernel = {"proc/sys/kernel/osrelease": "6.6.87.2-microsoft-standard-WSL2", ".dockerenv": ""}
    assert why_no_gpu("detect", read_host(write(tmp_path, kernel))).id == "wsl"


def group(name="render", number=109, may_open=True, held=False, joined=False):
    return Group(number, name, may_open, held, joined)


@pytest.mark.parametrize(
    ("groups", "container", "kind", "words"),
    [
        (
            [group(), group("video", 44)],
            False,
            "no-access",
            "usermod -aG render,video root, then log in again",
        ),
        ([group("a b")], False, "no-access", "usermod -aG 'a b' "),
        ([group(joined=True)], False, "login-needed", "newgrp render"),
        ([group(held=True, joined=True)], False, "access-policy", "SELinux"),
        ([group(may_open=False)], False, "device-permissions", "udev"),
        ([group("root", 0)], False, "device-permissions", "udev"),
        ([], False, "device-error", "dmesg"),
        ([group(None), group(None, 44)], True, "container-no-access", "109 --group-add 44"),
        ([group("nogroup", 65534)], False, "container-no-access", "stat -c %g /dev/kfd"),
        ([group(held=True)], True, "container-no-access", "container_use_devices"),
    ],
)
def test_each_denial_has_its_own_fix(monkeypatch, groups, container, kind, words):
    monkeypatch.setattr(os, "getuid", lambda: 0)
    denial = Denial("/dev/kfd", "Denied", False, groups=tuple(groups), container=container)
    result = denied("gpu", "it", denial)
    assert result.id == kind
    assert words in result.fix


@pytest.mark.parametrize(
    ("groups", "words"),
    [
        ([group()], "sudo usermod -aG render nobody (or add SupplementaryGroups=render to"),
        ([group(may_open=False)], "sudo usermod -aG render nobody "),
        ([group(joined=True)], "restart the service"),
    ],
)
def test_a_services_account_is_named_and_not_told_to_log_in(monkeypatch, groups, words):
    monkeypatch.setattr(os, "getuid", lambda: pwd.getpwnam("nobody").pw_uid)
    result = denied("gpu", "it", Denial("/dev/kfd", "Denied", False, groups=tuple(groups)))
    assert "The account nobody" in result.message or result.id == "device-permissions"
    assert words in result.fix
    assert result.fix.endswith("restart the service")


def test_an_account_with_no_name_gets_its_group_from_its_unit(monkeypatch):
    monkeypatch.setattr(os, "getuid", lambda: 2**31 - 5)
    result = denied("gpu", "it", Denial("/dev/kfd", "Denied", False, groups=(group(),)))
    assert result.fix.startswith("add SupplementaryGroups=render to its systemd unit")


def test_a_group_joined_since_login_is_told_from_one_that_is_held(tmp_path, monkeypatch):
    write(tmp_path, {"dev/kfd": ""})
    monkeypatch.setattr(access, "_open_error", lambda _: errno.EACCES)
    (now,) = access.read_denial(tmp_path, ["dev/kfd"]).groups
    monkeypatch.setattr(os, "getegid", lambda: -1)
    monkeypatch.setattr(os, "getgroups", list)
    (earlier,) = access.read_denial(tmp_path, ["dev/kfd"]).groups
    assert (now.held, earlier.held, earlier.joined) == (True, False, True)


def test_a_denial_of_all_gpus_is_told_once():
    denial = Denial("/dev/kfd", "Permission denied", False, groups=(group(),))
    gpus = [Gpu(node, "gfx1100", denial) for node in (1, 2)]
    assert findings(environment("gfx1100"), gpus) == [("no-access", "skipped")]


@pytest.mark.parametrize(
    ("properties", "found"),
    [({"interface": 103}, [("driver-too-old", "failed")]), ({"interface": 104}, []), ({}, [])],
)
def test_gfx906_needs_a_driver_that_reports_ecc(properties, found):
    gpu = Gpu(1, "gfx906", None, properties=properties)
    assert findings(environment("gfx906"), [gpu]) == found


def test_at_link_time_even_a_broken_driver_is_a_skip():
    gpus = machine("gfx1151")
    result = obstacle("matmul", environment("gfx1151"), gpus[0], gpus, {})
    assert (result.id, result.status) == ("driver-too-old", "skipped")


def test_gfx803_is_healthy_under_rocm_6():
    assert findings(environment("gfx803", rocm="6.4.3"), machine("gfx803")) == []


def test_under_rocm_7_the_variables_do_not_count_a_gfx803():
    variables = {"ROCR_VISIBLE_DEVICES": "0", f"{OVERRIDE}_1": "11.0.0"}
    found = findings(environment("gfx1100"), machine("gfx803", "gfx1100"), **variables)
    assert found == [("legacy-gpu", "warning"), ("override-needless", "warning")]


@pytest.mark.parametrize(
    ("installed", "variables", "ids", "code"),
    [
        (["gfx1100", "gfx1036"], {}, [], 0),
        (["gfx1100"], {"HIP_VISIBLE_DEVICES": "0"}, [], 0),
        (["gfx1100"], {"HIP_VISIBLE_DEVICES": "1"}, ["hidden-gpu", "no-kernels"], 77),
        (["gfx1036"], {}, ["no-kernels"], 0),
        ([], {}, ["no-kernels"], 77),
    ],
)
def test_an_integrated_gpu_matters_only_when_it_must_stand_in(installed, variables, ids, code):
    results = check_gpus(environment(*installed), machine("gfx1100", "gfx1036"), variables, Host())
    assert [result.id for result in results if result.status != "passed"] == ids
    assert exit_code(results) == code


@pytest.mark.parametrize(
    ("target", "version", "installed", "verdict", "works"),
    [
        ("gfx1031", "10.3.0", "gfx1030", [("override-needless", "warning")], True),
        ("gfx1102", "11.0.0", "gfx1100", [("override-wrong", "failed")], False),
        ("gfx1103", "11.0.0", "gfx1100", [("override-wrong", "failed")], False),
        ("gfx1103", "11.0.2", "gfx1102", [("override-needless", "warning")], True),
        ("gfx1035", "10.3.1", "gfx1031", [("override-needless", "warning")], True),
        ("gfx1010", "10.3.0", "gfx1030", [("override-wrong", "failed")], False),
        ("gfx1100", "11.0.99", "gfx1100", [("override-wrong", "failed")], False),
        ("gfx1013", "10.1.0", "gfx1010", [("override-wrong", "failed")], False),
    ],
)
def test_an_override_is_judged_by_the_code_that_it_selects(
    target, version, installed, verdict, works
):
    installation, gpus, variables = environment(installed), machine(target), {OVERRIDE: version}
    found = findings(installation, gpus, **variables)
    assert [finding for finding in found if finding[0].startswith("override")] == verdict
    assert (explain(installation, gpus, variables, Host()) == []) == works


@pytest.mark.parametrize(
    ("target", "other", "version", "refused"),
    [("gfx1103", "gfx1102", "11.0.2", True), ("gfx1035", "gfx1031", "10.3.1", False)],
)
def test_with_ggml_installed_its_code_must_have_the_same_origin_too(
    target, other, version, refused
):
    installation = described({"rocblas": [other], "ggml-hip": []})
    reasons = explain(installation, machine(target), {OVERRIDE: version}, Host())
    fixes = [reason.fix for reason in reasons if "ggml refuses the GPU" in reason.message]
    assert fixes == [f"unset {OVERRIDE}"] * refused


_parts = st.sampled_from(
    ["0", "11", "03", "64", "255", "256", " 1", "+1", "-0", "-1", "1 ", "", "x"]
)


@given(st.lists(_parts, min_size=2, max_size=4).map(".".join))
def test_an_override_is_parsed_as_scanf_does(text):
    numbers, extra = [ctypes.c_uint() for _ in range(3)], ctypes.c_char()
    read = ctypes.CDLL(None).sscanf(
        text.encode(), b"%u.%u.%u%c", *map(ctypes.byref, [*numbers, extra])
    )
    version = tuple(number.value for number in numbers)
    valid = read == 3 and version[0] < 64 and max(version) < 256
    assert parse_version(text) == (version if valid else None)


_lists = st.lists(st.sampled_from(["0", "1", "2", "-1", "", " ", "GPU-", "0x1"]) | st.text()).map(
    ",".join
)


@given(st.dictionaries(st.sampled_from([*FILTERS, OVERRIDE, f"{OVERRIDE}_1"]), _lists))
def test_whatever_is_set_doing_what_the_fixes_say_ends_the_findings(variables):
    installation, gpus = environment("gfx1100"), machine("gfx1100", "gfx1100")
    for _ in range(len(variables)):
        for result in check_gpus(installation, gpus, variables, Host()):
            assert "\n" not in result.message
            unset = (result.fix or "").partition(";")[0].split()[1:]
            variables = {name: value for name, value in variables.items() if name not in unset}
    assert findings(installation, gpus, **variables) == []
