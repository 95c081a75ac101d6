"""What the installed rocm-doctor says of each kind of machine, on virtual GPUs."""

import grp
import json

import pytest

from user import LAUNCHER, bare, on_virtual, run

OVERRIDE = "HSA_OVERRIDE_GFX_VERSION"


class Report:
    def __init__(self, process):
        self.code, self.text = process.returncode, process.stdout
        results = json.loads(process.stdout)["results"]
        self.gpus = [result["details"] for result in results if result["id"] == "gpu-found"]
        findings = [result for result in results if result["status"] != "passed"]
        self.ids = list(dict.fromkeys(finding["id"] for finding in findings))
        self.advice = "\n".join(f"{finding['message']} {finding['fix']}" for finding in findings)


@pytest.fixture
def machine(stack):
    def launcher(description):
        """The targets, then the faults and any other options."""
        gfx, *words = description.split()
        return on_virtual(stack, gfx, *(w if w[0] == "-" else f"--fault={w}" for w in words))

    return launcher


@pytest.fixture
def doctor(stack, machine):
    def ask(description, *arguments, **variables):
        command = *machine(description), stack / "bin/rocm-doctor", *arguments
        return bare(*command, env=variables, check=False)

    return ask


@pytest.fixture
def detect(doctor):
    return lambda description, **more: Report(doctor(description, "detect", "--json", **more))


def test_a_healthy_gpu_is_listed_with_no_finding(detect):
    report = detect("gfx1100")
    assert (report.code, report.ids) == (0, [])
    assert report.gpus == [
        {
            **{"node": 1, "target": "gfx1100", "name": report.gpus[0]["name"]},
            **{"memory_bytes": 24560 << 20, "integrated": False, "accessible": True},
            **{"hidden_by": [], "package": "rocm-gfx1100", "needed": True, "installed": True},
            "rocm_versions": ["6.4", "7.2"],
        }
    ]
    assert "Radeon RX 7900" in report.gpus[0]["name"]


def test_detect_loads_no_rocm_library(doctor):
    loaded = doctor("gfx1100", "detect", LD_DEBUG="files").stdout
    assert "libc.so" in loaded
    assert [name for name in ("amdhip", "hsa-runtime", "libdrm", "comgr") if name in loaded] == []


@pytest.mark.parametrize("gfx", ["gfx1100,gfx1036", "gfx1036,gfx1100"])
def test_an_integrated_gpu_beside_a_discrete_one_is_no_finding(detect, gfx):
    report = detect(gfx)
    assert (report.code, report.ids) == (0, [])
    assert [gpu["package"] for gpu in report.gpus if gpu["needed"]] == ["rocm-gfx1100"]


STOPPED = [
    ("gfx1031", {}, 77, "no-kernels", ["RX 6700", "conda install rocm-gfx1031"]),
    ("gfx1036,gfx1031", {}, 77, "no-kernels", ["conda install rocm-gfx1031"]),
    ("gfx803", {}, 1, "legacy-gpu", ["gfx803", "rocm-gfx803 rocm-version=6.4"]),
    ("gfx1100 no-kfd", {}, 77, "no-device-file", ["/dev/kfd", "udevadm"]),
    ("gfx1100 no-render-node", {}, 77, "no-device-file", ["/dev/dri/renderD128"]),
    ("gfx1100 no-kfd container", {}, 77, "container-no-device", ["--device /dev/kfd"]),
    ("gfx1100 no-render-node container", {}, 77, "container-no-device", ["renderD128"]),
    ("gfx1100 not-granted container", {}, 77, "container-no-device", ["--device /dev/dri"]),
    ("gfx1100 not-granted", {}, 77, "not-granted", ["--gres"]),
    ("gfx1100 unreadable-node", {}, 77, "not-granted", ["lists 1 GPU"]),
    ("gfx1100 wsl", {}, 77, "wsl", ["WSL2 is not supported"]),
    ("gfx1100 wsl container", {}, 77, "wsl", ["WSL2 is not supported"]),
    ("gfx1100 no-driver", {}, 77, "no-driver", ["0000:03:00.0", "modprobe amdgpu"]),
    ("gfx1100 no-node container", {}, 77, "no-kfd-node", ["container's host", "dmesg"]),
    ("gfx1100 no-gpu", {}, 77, "no-gpu", ["no AMD GPU"]),
    ("gfx1100 old-kernel", {}, 77, "unknown-target", ["update the Linux kernel"]),
    ("gfx1100,gfx1100 partial-node=1", {}, 1, "bad-topology", ["nodes/2/properties"]),
    ("gfx1100", {OVERRIDE: "11.0"}, 1, "override-malformed", [f"unset {OVERRIDE}"]),
    ("gfx1100", {f"{OVERRIDE}_1": ""}, 1, "override-malformed", [f"unset {OVERRIDE}_1"]),
    ("gfx1100", {OVERRIDE: "10.3.0"}, 1, "override-wrong", ["for gfx1030", f"unset {OVERRIDE}"]),
    ("gfx1100", {OVERRIDE: "11.0.1"}, 1, "override-wrong", ["built for another chip"]),
    ("gfx1100", {"CUDA_VISIBLE_DEVICES": ""}, 77, "hidden-gpu", ["gfx1100", "unset CUDA_VISIBLE"]),
    ("gfx1100", {"HIP_VISIBLE_DEVICES": "-1"}, 77, "hidden-gpu", ["HIP_VISIBLE_DEVICES=-1"]),
    ("gfx1100", {"ROCR_VISIBLE_DEVICES": "1"}, 77, "hidden-gpu", ["ROCR_VISIBLE_DEVICES=1"]),
    ("gfx1100", {"ROCR_VISIBLE_DEVICES": ",0"}, 1, "bad-device-list", ["unset ROCR_VISIBLE"]),
]


@pytest.mark.parametrize(("description", "variables", "code", "kind", "words"), STOPPED)
def test_what_stops_every_gpu_is_named_with_its_fix(
    detect, doctor, description, variables, code, kind, words
):
    report = detect(description, **variables)
    assert (report.code, report.ids) == (code, [kind]), report.text
    explanation = doctor(description, "explain", **variables).stdout
    for word in words:
        assert word in report.advice
        assert word in explanation


@pytest.mark.parametrize(
    ("description", "variables", "code"),
    [("gfx1031", {}, 77), ("gfx1100 wsl", {}, 77), ("gfx1100", {OVERRIDE: "11"}, 1)],
)
def test_the_whole_doctor_then_exits_non_zero_but_an_install_goes_on(
    doctor, description, variables, code
):
    whole = doctor(description, **variables)
    assert whole.returncode == code, whole.stdout
    assert "no AMD GPU" not in whole.stdout
    assert doctor(description, "post-link", "rocblas-tensile-gfx1100", **variables).returncode == 0


@pytest.mark.parametrize(
    ("fault", "device"), [("no-access", "/dev/kfd"), ("render-denied", "/dev/dri/renderD128")]
)
def test_a_denied_device_names_its_own_group(stack, machine, detect, fault, device):
    number = int(run(*machine(f"gfx1100 {fault}"), "stat", "-c", "%g", device).stdout)
    if number in map(int, run("id", "-G").stdout.split()):
        pytest.skip("this user is in the virtual devices' group")
    outside, inside = detect(f"gfx1100 {fault}"), detect(f"gfx1100 {fault} container")
    assert (outside.code, outside.ids, inside.ids) == (77, ["no-access"], ["container-no-access"])
    assert f"{device}: Permission denied" in outside.advice
    assert f"usermod -aG {grp.getgrgid(number).gr_name} " in outside.advice
    assert f"--group-add {number} " in inside.advice


def test_one_denied_render_node_stops_the_other_gpu_too(detect):
    report = detect("gfx1100,gfx1036 render-denied=1")
    assert report.code == 77
    assert "renderD129: Permission denied" in report.advice


@pytest.mark.parametrize(
    ("description", "variables", "kind", "words"),
    [
        ("gfx1100,gfx1031", {}, "no-kernels", "rocm-gfx1031"),
        ("gfx803,gfx1100", {}, "legacy-gpu", "remove the card"),
        ("gfx1100,gfx1100 no-driver=1", {}, "no-driver", "0000:04:00.0"),
        ("gfx1100,gfx1100 no-node=0", {}, "no-kfd-node", "0000:03:00.0"),
        ("gfx1100,gfx1100", {"CUDA_VISIBLE_DEVICES": "0"}, "hidden-gpu", "node 2) is hidden"),
        ("gfx1100,gfx1100", {"HIP_VISIBLE_DEVICES": "0, 1"}, "hidden-gpu", "with a space"),
        ("gfx1100", {OVERRIDE: "11.0.0"}, "override-needless", f"unset {OVERRIDE}"),
        ("gfx1100", {f"{OVERRIDE}_0": "10.3.0"}, "override-unused", f"{OVERRIDE}_1 for gfx1100"),
    ],
)
def test_beside_a_working_gpu_a_finding_is_a_warning(
    detect, doctor, description, variables, kind, words
):
    report = detect(description, **variables)
    assert (report.code, report.ids) == (0, [kind])
    assert words in report.advice
    assert doctor(description, "explain", **variables).stdout == ""


def test_an_override_that_suits_one_card_is_wrong_for_the_other(detect):
    report = detect("gfx1100,gfx1036", **{OVERRIDE: "11.0.0"})
    assert (report.code, report.ids) == (1, ["override-needless", "override-wrong"])
    assert "is wrong for gfx1036" in report.advice
    assert "rocm-gfx1036" not in report.advice


def test_a_report_holds_no_gpus_serial_number(detect):
    report = detect("gfx1100,gfx1100", ROCR_VISIBLE_DEVICES="GPU-00000000000003e9")
    assert [gpu["hidden_by"] for gpu in report.gpus] == [["ROCR_VISIBLE_DEVICES"], []]
    assert "03e9" not in report.text
    assert "1001" not in json.dumps(report.gpus)


def test_gfx1151_is_told_which_kernel_it_needs(detect):
    assert detect("gfx1151").ids == ["no-kernels"]
    assert detect("gfx1100 no-cwsr").ids == []
    report = detect("gfx1151 no-cwsr")
    assert (report.code, report.ids) == (1, ["no-kernels", "driver-too-old"])
    assert "at least 6.18.4" in report.advice


@pytest.mark.parametrize(
    "description",
    [
        "gfx90c --node=gfx_target_version=90002",
        "gfx1036 --node=family=151,revision=0,device_id=0x1506",
    ],
    ids=["Cezanne on Linux 5.15", "Mendocino"],
)
def test_another_card_with_the_same_chip_gets_its_package(detect, description):
    report, package = detect(description), f"rocm-{description.split()[0]}"
    assert (report.gpus[0]["package"], report.ids) == (package, ["no-kernels"])


def test_an_old_kernels_gpu_that_the_runtime_does_not_know_is_left_out(detect):
    report = detect("gfx1031,gfx1100 old-kernel=0 --node=0:device_id=1", HIP_VISIBLE_DEVICES="0")
    assert (report.code, report.ids) == (0, ["unknown-target"])


def test_on_an_old_kernel_the_pci_id_gives_the_target(detect):
    report = detect("gfx1031,gfx906 old-kernel")
    assert [gpu["package"] for gpu in report.gpus] == ["rocm-gfx1031", "rocm-gfx906"]


def test_a_container_that_was_given_one_gpu_of_two_is_healthy(detect):
    report = detect("gfx1031,gfx1100 container not-granted=0")
    assert (report.code, report.ids) == (0, [])
    assert [(gpu["node"], gpu["target"]) for gpu in report.gpus] == [(2, "gfx1100")]


def test_twelve_gpus_are_listed_in_the_runtimes_order(detect):
    report = detect(",".join(["gfx1100"] * 12), HIP_VISIBLE_DEVICES="10,1")
    assert [gpu["node"] for gpu in report.gpus] == list(range(1, 13))
    assert [gpu["node"] for gpu in report.gpus if not gpu["hidden_by"]] == [2, 11]


def test_the_checkout_detects_before_anything_is_installed(machine):
    report = Report(run(*machine("gfx1031,gfx1036"), LAUNCHER, "detect", "--json"))
    assert report.ids == []
    assert [gpu["package"] for gpu in report.gpus if gpu["needed"]] == ["rocm-gfx1031"]
    assert "rocm-gfx803, with ROCm 6.4." in run(*machine("gfx803"), LAUNCHER, "detect").stdout


@pytest.mark.parametrize(
    ("description", "words"),
    [
        ("gfx1036,gfx1031", ["Leaving out gfx1036", "Installing for gfx1031 with ROCm 7.2."]),
        ("gfx803 no-access", ["No access", "Installing for gfx803 with ROCm 6.4."]),
        ("gfx1031 wsl", ["WSL2 is not supported", "the default target"]),
    ],
)
def test_install_says_what_it_picks_for_this_machine(machine, tmp_path, description, words):
    # This ends the command after the choice, and before any build.
    (tmp_path / "channel").touch()
    result = run(*machine(description), LAUNCHER, "install", cwd=tmp_path, check=False)
    assert "is not a folder" in result.stdout
    for word in words:
        assert word in result.stdout
