"""rocm-doctor --import, and what becomes of the processes that a test starts."""

import signal
import subprocess

import pytest

from packages.doctor.real_stack import (
    ONE_GPU,
    assert_outcome,
    command,
    copy_of,
    copy_of_hip,
    nothing_is_left,
    results,
    run,
    wait_until,
)
from user import dispatches

NO_GPU = f"{ONE_GPU} --fault no-gpu"
# A daemon, which has left the worker's process group, and a worker that never answers.
STUCK = """
import os, pathlib, time
if not os.fork():
    os.setsid()
    pathlib.Path("started").touch()
time.sleep(600)
"""


def imports(stack, folder, source, **options):
    (folder / "guest.py").write_text(source)
    report = results(stack, "detect", "--import", "guest", cwd=folder, **options)
    return {result["id"]: result for result in report if result["check"] == "import"}


def test_a_module_without_rocm_passes_in_both_orders(stack, tmp_path):
    source = "import signal, threading; print('{}'); threading.Thread(target=signal.pause).start()"
    (tmp_path / "json.py").write_text("raise SystemExit('the doctor must not import this')")
    report = imports(stack, tmp_path, source)
    assert list(report) == ["import-ok"]
    assert report["import-ok"]["details"]["orders"] == ["before", "after"]


def test_a_copy_with_our_soname_replaces_ours_only_if_it_comes_first(stack, tmp_path):
    other = copy_of_hip(stack, tmp_path / "guest.libs")
    report = imports(stack, tmp_path, f"import ctypes; ctypes.CDLL({str(other)!r})")
    orders = {kind: result["details"]["orders"] for kind, result in report.items()}
    both = ["before", "after"]
    assert orders == {"rocm-replaced": ["before"], "second-rocm": ["after"], "import-ok": both}
    paths = f"guest.libs/{other.name} instead of $PREFIX/lib/{other.name}"
    assert paths in report["rocm-replaced"]["message"]
    assert "llama_backend_init() before importing guest" in report["rocm-replaced"]["fix"]


def test_for_a_second_comgr_the_order_that_works_is_advised(stack, tmp_path):
    other = copy_of("libamd_comgr", stack, tmp_path / "guest.libs")
    report = imports(stack, tmp_path, f"import ctypes; ctypes.CDLL({str(other)!r})")
    orders = {kind: result["details"]["orders"] for kind, result in report.items()}
    assert orders == {"rocm-replaced": ["before"], "import-ok": ["before"], "crash": ["after"]}
    for kind in ("rocm-replaced", "crash"):
        assert "import guest before llama_cpp" in report[kind]["fix"]
        assert "llama_backend_init" not in report[kind]["fix"]


def test_a_second_hip_is_named_also_with_no_gpu(stack, tmp_path):
    other = copy_of_hip(stack, tmp_path, "libamdhip64-0123abcd.so.6")
    report = imports(stack, tmp_path, f"import ctypes; ctypes.CDLL({str(other)!r})", vgpu=NO_GPU)
    assert list(report) == ["second-rocm"]
    assert f"{other.name} beside $PREFIX/lib/libamdhip64.so" in report["second-rocm"]["message"]


def test_a_wrong_gemm_in_that_process_is_reported(stack, tmp_path):
    assert list(imports(stack, tmp_path, "", vgpu=f"{ONE_GPU} --fault wrong-result")) == [
        "wrong-result"
    ]


def test_no_kernel_runs_under_an_override_that_the_module_sets(stack, tmp_path):
    source = "import os; os.environ['HSA_OVERRIDE_GFX_VERSION'] = '10.3.0'"
    report = imports(stack, tmp_path, source, vgpu=f"{ONE_GPU} --trace {tmp_path}/trace")
    assert report["runtime-error"]["details"]["orders"] == ["before"]
    assert {dispatch["code_gfx"] for dispatch in dispatches(tmp_path / "trace")} == {"gfx1100"}


@pytest.mark.parametrize(
    ("source", "kind", "words"),
    [
        ("import no_such_module", "import-failed", "No module named 'no_such_module'"),
        ("raise SystemExit(0)", "import-failed", "SystemExit"),
        ("import os; print('last words'); os.abort()", "crash", "importing it.\n  | last words"),
        ("import os; os._exit(0)", "crash", "exit code 0"),
    ],
)
def test_a_module_that_fails_is_reported(stack, tmp_path, source, kind, words):
    result = imports(stack, tmp_path, source, vgpu=NO_GPU)[kind]
    assert result["status"] == "failed"
    assert words in result["message"]


def test_modules_are_found_where_the_users_python_finds_them(stack, tmp_path):
    user_site = tmp_path / ".local/lib/python3.11/site-packages"
    for folder, name in ((user_site, "in_site"), (tmp_path / "path", "on_path")):
        folder.mkdir(parents=True)
        (folder / f"{name}.py").touch()
    arguments = "detect", "--import", "in_site", "--import", " on_path "
    process = run(stack, *arguments, vgpu=NO_GPU, HOME=tmp_path, PYTHONPATH=tmp_path / "path")
    passes = (f"import passed: {name}, imported before or after" for name in ("in_site", "on_path"))
    assert_outcome(process, 77, *passes)


def test_a_module_that_hangs_is_reported_and_its_daemon_is_ended(stack, tmp_path):
    options = {"vgpu": NO_GPU, "ROCM_STACK_SELFTEST_TIMEOUT": "3", "MARK": tmp_path}
    assert "hang" in imports(stack, tmp_path, STUCK, **options)
    assert (tmp_path / "started").exists()
    assert nothing_is_left(tmp_path)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_ending_the_doctor_leaves_no_process(stack, tmp_path, ending):
    (tmp_path / "guest.py").write_text(STUCK)
    doctor = subprocess.Popen(
        command(stack, "detect", "--import", "guest", "--timeout", "600", vgpu=None),
        cwd=tmp_path,
        env={"MARK": tmp_path},
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(
            signal.SIGINT, signal.SIG_DFL
        ),  # A background job's is off.
    )
    assert wait_until((tmp_path / "started").exists)
    doctor.send_signal(ending)
    assert doctor.communicate()[1] == b""
    assert doctor.returncode == (-ending if ending == signal.SIGKILL else 128 + ending)
    assert wait_until(lambda: nothing_is_left(tmp_path), 30)
