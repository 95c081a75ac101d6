"""rocm-vgpu as a command, and what programs that never use a GPU see under it."""

import json
import os
import re
import shutil
import signal
import subprocess
import time

import pytest

TOPOLOGIES = ["/sys/class/kfd/kfd/topology", "/sys/devices/virtual/kfd/kfd/topology"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--gfx gxf1100 -- true", "did you mean gfx1100?"),
        ("--gfx , -- true", "names 0 GPUs"),
        ("-- true", "--gfx"),
        ("--gfx gfx1100 --", "no command"),
        ("--gfx gfx1100 --fault fire -- true", "no fault 'fire'"),
        ("--gfx gfx1100 --fault peercopy -- true", "did you mean peer-copy?"),
        ("--gfx gfx1100 --fault hang=1 -- true", "no GPU '1'"),
        ("--gfx gfx1100 --fault hang=-1 -- true", "no GPU '-1'"),
        ("--gfx gfx1100 --fault hang= -- true", "no GPU ''"),
        ("--gfx gfx1100 --fault wsl=0 -- true", "not of one GPU"),
        ("--gfx gfx1100 --node famly=1 -- true", "no key 'famly'"),
        ("--gfx gfx1100 --node family -- true", "'' is no family"),
        ("--gfx gfx1100 --node revision=16 -- true", "'16' is no revision"),
        ("--gfx gfx1100 --node 1:family=1 -- true", "no GPU '1'"),
        ("--gfx gfx1100 --max-instructions 0 -- true", "not a whole number"),
        ("--gfx gfx1100 --wave-order seed:-1 -- true", "not forward, reverse, or seed:N"),
        ("--gfx gfx1100 --trace /dev/null/trace -- true", "cannot write the trace"),
    ],
)
def test_bad_usage_gives_the_cause_and_a_fix(stack, arguments, cause):
    done = subprocess.run(
        [stack / "bin/rocm-vgpu", *arguments.split()], capture_output=True, text=True
    )
    message, fix = done.stderr.splitlines()
    assert done.returncode == 2
    assert cause in message
    assert fix.startswith("Fix: ")


@pytest.mark.parametrize(
    ("command", "code"),
    [(["sh", "-c", "exit 77"], 77), (["sh", "-c", "kill -KILL $$"], 137), (["no-such"], 127)],
)
def test_exit_code_is_passed_on_and_nothing_is_left(vgpu, tmp_path, command, code):
    temporary = tmp_path / "tmp"
    temporary.mkdir()
    assert vgpu("--gfx gfx1100", *command, TMPDIR=str(temporary)).code == code
    assert not list(temporary.iterdir())


@pytest.mark.parametrize("sent", [signal.SIGTERM, signal.SIGKILL])
def test_ending_the_launcher_ends_the_command(stack, tmp_path, sent):
    with subprocess.Popen(
        [stack / "bin/rocm-vgpu", "--gfx", "gfx1100", "--", "sh", "-c", "echo; exec sleep 60"],
        env={"TMPDIR": str(tmp_path)},
        stdout=subprocess.PIPE,
    ) as launcher:
        launcher.stdout.readline()
        launcher.send_signal(sent)
        started = time.monotonic()
        launcher.stdout.read()  # ends when the command does
    assert time.monotonic() - started < 30
    assert sent == signal.SIGKILL or not list(tmp_path.iterdir())


def test_command_gets_only_one_more_preload(vgpu):
    run = vgpu("--gfx gfx1100 --no-execute --fault hang", "env", LD_PRELOAD="libm.so.6")
    variables = dict(line.split("=", 1) for line in run.out.splitlines())
    set_by_any_shell = {"PWD", "OLDPWD", "SHLVL", "_"}
    assert variables.keys() - set_by_any_shell == {"AMD_COMGR_CACHE", "LD_PRELOAD"}
    assert re.fullmatch(r"libm\.so\.6:[^:]+/librocm-vgpu\.so", variables["LD_PRELOAD"])


@pytest.mark.parametrize("topology", TOPOLOGIES)
def test_python_sees_the_gpus_in_order(vgpu, stack, topology):
    script = f"""
import os, pathlib
nodes = pathlib.Path("{topology}/nodes")
assert nodes.exists() and os.access(nodes, os.R_OK) and all(n.is_dir() for n in os.scandir(nodes))
for node in sorted(os.listdir(nodes)):
    print(dict(map(str.split, open(nodes / node / "properties")))["gfx_target_version"])
for device in ["/dev/kfd", *sorted(pathlib.Path("/dev/dri").glob("renderD*"))]:
    assert pathlib.Path(device).is_char_device() and os.access(device, os.R_OK | os.W_OK)
    os.close(os.open(device, os.O_RDWR))
    print(device)
"""
    run = vgpu("--gfx gfx1036,gfx1100", stack / "bin/python", "-c", script)
    devices = ["/dev/kfd", "/dev/dri/renderD128", "/dev/dri/renderD129"]
    assert run.out.split() == ["0", "100306", "110000", *devices], run.err


def test_every_target_has_a_node_with_its_doorbell_and_save_area(vgpu, stack):
    names = list(json.loads((stack / "libexec/rocm-vgpu/targets.json").read_text())["targets"])
    files = [f"{TOPOLOGIES[0]}/nodes/{number + 1}/properties" for number in range(len(names))]
    run = vgpu(f"--gfx {','.join(names)}", "cat", *files)

    def values(key):
        found = re.findall(rf"^{key} (\d+)$", run.out, re.MULTILINE)
        return dict(zip(names, map(int, found), strict=True))

    doorbells = {name: bits >> 12 & 3 for name, bits in values("capability").items()}
    assert doorbells == dict.fromkeys(names, 2) | {"gfx803": 1}
    assert values("gfx_target_version")["gfx90c"] == 90012
    # 40 compute units, each with 384 KiB of vector registers.
    assert values("cwsr_size")["gfx1151"] > 40 * 384 * 1024


def test_a_node_is_varied_for_every_gpu_or_for_one(vgpu, stack):
    script = f"""
import ctypes, os
for gpu in (0, 1):
    node = dict(map(str.split, open(f"{TOPOLOGIES[0]}/nodes/{{gpu + 1}}/properties")))
    drm, handle, info = ctypes.CDLL(None), ctypes.c_void_p(), (ctypes.c_uint32 * 64)()
    render = os.open(f"/dev/dri/renderD{{128 + gpu}}", os.O_RDWR)
    drm.amdgpu_device_initialize(render, info, info, ctypes.byref(handle))
    drm.amdgpu_query_gpu_info(handle, info)
    on_the_bus = open(f"/sys/bus/pci/devices/0000:0{{3 + gpu}}:00.0/device").read().strip()
    revision = int(node["capability"]) >> 22 & 15
    print(info[3], revision, hex(int(node["device_id"])), on_the_bus, node["gfx_target_version"])
"""
    options = "--node gfx_target_version=90002 --node 1:family=151,revision=0,device_id=0x1506"
    run = vgpu(f"--gfx gfx1036,gfx1036 {options}", stack / "bin/python", "-c", script)
    assert run.out == "149 1 0x13c0 0x13c0 90002\n151 0 0x1506 0x1506 90002\n", run.err


def test_inner_launcher_replaces_the_outer_gpus(vgpu, stack):
    inner = [stack / "bin/rocm-vgpu", "--gfx", "gfx1030", "--"]
    run = vgpu("--gfx gfx1100,gfx1100", *inner, "sh", "-c", f"cat {TOPOLOGIES[0]}/nodes/*/name")
    assert run.out.split() == ["sienna_cichlid"]


def test_new_files_get_the_mode_that_was_asked_for(vgpu, stack, tmp_path):
    script = f"import os; os.umask(0); os.open(r'{tmp_path}/new', os.O_CREAT, 0o641)"
    vgpu("--gfx gfx1100", stack / "bin/python", "-c", script)
    assert (tmp_path / "new").stat().st_mode & 0o777 == 0o641


def test_works_from_an_awkward_path_with_files_linked_into_a_cache(stack, tmp_path):
    cache, prefix = tmp_path / "cache", tmp_path / "llm [old]:2" / "env"
    shutil.copytree(stack / "libexec/rocm-vgpu", cache / "libexec/rocm-vgpu")
    (cache / "bin").mkdir()
    shutil.copy(stack / "bin/rocm-vgpu", cache / "bin")
    shutil.copytree(cache, prefix, copy_function=os.symlink)
    (prefix / "conda-meta").mkdir()
    (prefix / "bin/python").symlink_to(stack / "bin/python")
    (tmp_path / "shortcut").symlink_to(prefix / "bin/rocm-vgpu")

    for launcher in (prefix / "bin/rocm-vgpu", tmp_path / "shortcut"):
        command = [launcher, "--gfx", "gfx1100", "--", "ls", "/dev/dri"]
        done = subprocess.run(command, env={"TMPDIR": str(prefix)}, capture_output=True, text=True)
        assert (done.stdout, done.stderr) == ("renderD128\n", "")


def test_library_brings_no_cxx_runtime_and_starts_no_thread(vgpu):
    run = vgpu("--gfx gfx1100", "cat", "/proc/self/maps", "/proc/self/status")
    assert "librocm-vgpu.so" in run.out
    assert "libstdc++" not in run.out
    assert "libgcc_s" not in run.out
    assert "Threads:\t1\n" in run.out


def test_library_does_not_export_its_cxx_runtime(vgpu, stack):
    script = """
import ctypes
process = ctypes.CDLL(None)
print(*(hasattr(process, name) for name in ["drmOpenRender", "__cxa_throw", "_Znwm"]))
"""
    assert vgpu("--gfx gfx1100", stack / "bin/python", "-c", script).out == "True False False\n"
