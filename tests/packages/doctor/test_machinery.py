"""What a service or an installer passes on, and the doctor's word when it cannot do its work."""

import json
import subprocess
import sys

import pytest

from packages.doctor.real_stack import ONE_GPU, assert_outcome, findings, remembered
from packages.doctor.tiny_stack import CHECKOUT, write_manifest

LINK_SCRIPT = "post-link", "rocblas-tensile-gfx1100"
IGNORE_CHILDREN = "signal.signal(signal.SIGCHLD, signal.SIG_IGN)"
BLOCK_SIGNALS = "signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())"


def limit(name, value):
    return f"resource.setrlimit(resource.RLIMIT_{name}, ({value}, {value}))"


def after(statement, *doctor, under=(), **variables):
    """Runs the doctor's Python itself: a shell would undo some of what it inherits."""
    script = f"import os, resource, signal, sys\n{statement}\nos.execv(sys.argv[1], sys.argv[1:])"
    python, *arguments = doctor
    command = *under, python, "-c", script, python, "-m", "rocm_doctor", *arguments
    return subprocess.run(command, env=variables, capture_output=True, text=True, timeout=120)


def on_tiny(tiny, statement, *arguments):
    doctor = sys.executable, "--prefix", tiny, *arguments
    return after(statement, *doctor, PYTHONPATH=CHECKOUT / "packages/doctor")


def on_a_gpu(stack, statement, *arguments):
    under = stack / "bin/rocm-vgpu", *ONE_GPU.split(), "--"
    return after(statement, stack / "bin/python", *arguments, under=under)


@pytest.mark.parametrize(
    "statement", ["os.close(0)", IGNORE_CHILDREN, f"{BLOCK_SIGNALS}; {limit('NOFILE', 32)}"]
)
def test_a_healthy_gpu_passes_whatever_the_doctor_inherits(stack, statement):
    assert_outcome(on_a_gpu(stack, statement, *LINK_SCRIPT), 0, "matmul passed")


def test_a_healthy_gpu_passes_with_every_stream_closed(stack):
    statement = "os.environ['ROCM_STACK_SELFTEST'] = 'require'; os.closerange(0, 3)"
    assert on_a_gpu(stack, statement, *LINK_SCRIPT).returncode == 0


def test_with_stderr_closed_no_error_goes_to_stdout(tiny):
    process = on_tiny(tiny, "os.close(2)", "--json", "--timeout", "soon")
    assert (process.returncode, process.stdout) == (2, "")


def test_a_truncated_library_is_found_though_sigchld_is_ignored(tiny):
    library = tiny / "lib/libbase.so.1"
    library.write_bytes(library.read_bytes()[:5000])
    assert_outcome(on_tiny(tiny, IGNORE_CHILDREN, "linkage"), 1, "libbase.so.1 cannot be loaded")


def test_a_doctor_that_inherits_blocked_signals_can_be_ended(tiny):
    process = on_tiny(tiny, f"{BLOCK_SIGNALS}; os.kill(os.getpid(), signal.SIGTERM)", "linkage")
    assert (process.returncode, process.stdout) == (-15, "")


@pytest.mark.parametrize("files", [64, 12])
def test_many_libraries_pass_with_few_open_files(tiny, files):
    libraries = [f"lib/libmore{number}.so" for number in range(60)]
    for library in libraries:
        (tiny / library).hardlink_to(tiny / "lib/libtop.so.1")
    write_manifest(tiny, "more", libraries)
    assert_outcome(on_tiny(tiny, limit("NOFILE", files), "linkage"), 0, "63 binaries resolve")


@pytest.mark.parametrize(("command", "code"), [(["linkage"], 77), (["post-link", "top"], 0)])
def test_with_too_few_open_files_no_package_is_blamed(tiny, command, code):
    process = on_tiny(tiny, limit("NOFILE", 7), *command)
    assert_outcome(process, code, "[doctor-failed]", "Too many open files", "ulimit -n 7")
    assert "reinstall" not in process.stdout


def test_a_report_that_cannot_be_written_is_the_doctors_failure(tiny):
    process = on_tiny(tiny, "os.dup2(os.open('/dev/full', os.O_WRONLY), 1)", "linkage")
    assert process.returncode == 77
    assert "No space left on device. [doctor-failed]" in process.stderr


def test_with_too_little_address_space_no_gpu_is_blamed(scratch_stack):
    process = on_a_gpu(scratch_stack, limit("AS", 1 << 30), "matmul", "--json")
    (result,) = json.loads(process.stdout)["results"]
    assert (process.returncode, result["id"]) == (77, "doctor-failed")
    assert "ulimit -v 1048576" in result["fix"]
    assert remembered(scratch_stack) == {}


@pytest.mark.parametrize("victim", ["os.getpid()", "os.getppid()"], ids=["worker", "keeper"])
def test_a_killed_child_is_no_crash(stack, tmp_path, victim):
    (tmp_path / "guest.py").write_text(f"import os, time; os.kill({victim}, 9); time.sleep(60)")
    vgpu = f"{ONE_GPU} --fault no-gpu"
    report = findings(stack, "detect", "--import", "guest", vgpu=vgpu, cwd=tmp_path)
    (result,) = [result for result in report if result["check"] == "import"]
    assert (result["id"], result["status"]) == ("doctor-failed", "skipped")
    assert "SIGKILL" in result["message"]
