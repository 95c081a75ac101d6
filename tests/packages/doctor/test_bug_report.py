"""--json holds what a bug report needs, and nothing about the user."""

import json
import os
import re

from hypothesis import given
from hypothesis import strategies as st

from packages.doctor.real_stack import ONE_GPU, copy_of_hip, run
from rocm_doctor.report.privacy import Identity, read_identity, redact


def test_the_report_has_the_versions_and_nothing_private(stack, tmp_path):
    home = tmp_path / "people/Wilhelmina Q"
    other = copy_of_hip(stack, home / "rocm/lib")
    (home / "guest.py").write_text(
        "import os\n"
        "print(__file__, os.uname().nodename, 'wq@lab7.example.org', '/scratch/WQ/x', sep='\\n')\n"
        "raise KeyError(dict(os.environ)['HIP_TOKEN'], 'SHOPPING_LIST')"
    )
    variables = {
        "HOME": home,
        "USER": "wq",
        "HOSTNAME": "lab7.example.org",
        "LD_LIBRARY_PATH": f"{other.parent}:/home/colleague/lib",
        "ROCM_PATH": "/data/wq/rocm",
        "ROCR_VISIBLE_DEVICES": "0,GPU-0123456789abcdef",
        "HIP_TOKEN": "hunter2hunter2",
        "SHOPPING_LIST": "milk",
    }
    vgpu = f"{ONE_GPU} --fault no-gpu"
    text = run(stack, "--json", "--import", "guest", vgpu=vgpu, cwd=home, **variables).stdout
    private = "Wilhelmina|wq|lab7|colleague|hunter2|HIP_TOKEN|SHOPPING|milk|0123456789abcdef"
    assert not re.findall(rf"(?i){private}|\b{re.escape(os.uname().nodename)}\b", text)
    report = json.loads(text)
    assert report["format"] == 1
    assert report["variables"]["ROCM_PATH"] == "/data/<user>/rocm"
    assert "~/rocm/lib:/home/<user>/lib" in report["variables"]["LD_LIBRARY_PATH"]
    assert report["system"]["kernel"].startswith(os.uname().release[:3])
    assert {"rocblas", "rocblas-tensile-gfx1100", "rocm-doctor"} <= report["packages"].keys()
    assert "numpy" not in report["packages"]
    assert "| ~/guest.py\n  | <host>\n  | <user>@<host>" in report["results"][-1]["message"]


@given(st.text("xyzXZ.+([\\", min_size=1).filter(str.islower), st.sampled_from("/ =_:\n1"))
def test_any_user_name_is_taken_out_wherever_it_stands(name, edge):
    identity = Identity({}, {name: "<user>"}, ())
    value = {"paths": [f"a{edge}{name}{edge}{name.upper()}"], "size": 1}
    assert redact(value, identity) == {"paths": [f"a{edge}<user>{edge}<user>"], "size": 1}


def test_a_finding_does_not_give_away_the_name_of_an_unlisted_variable(tmp_path):
    identity = read_identity(tmp_path, {"HIP_TOKEN": "x", "LLVM_PATH": "/opt"})
    assert redact("unset HIP_TOKEN LLVM_PATH", identity) == "unset <hidden> LLVM_PATH"


def test_a_short_name_is_left_inside_longer_words():
    assert redact("al: install", Identity({}, {"al": "<user>"}, ())) == "<user>: install"
