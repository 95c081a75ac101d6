"""The link scripts, as real conda and micromamba run them on the real packages."""

import os
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest

from packages.doctor.real_stack import remembered
from packages.doctor.tiny_stack import processes_with
from solver.clients import install_clients
from user import micromamba_create, on_virtual, run, scratch_copy

LIBRARY, KERNELS = "hipblas", "rocblas-tensile-gfx1100"
# Each situation in which the matmul cannot run: the GPUs, and words of the reason.
SKIPS = {
    "no GPU": ("gfx1100 --fault no-gpu", "no AMD GPU"),
    "no access": ("gfx1100 --fault no-access", "/dev/kfd"),
    "memory full": ("gfx1100 --fault memory-full", "memory is full"),
    "another target": ("gfx1031", "conda install rocblas-tensile-gfx1031"),
}


@dataclass(frozen=True)
class Install:
    client: str
    package: str
    code: int
    output: str
    before: dict
    after: dict

    def assert_succeeded(self, *words):
        self._assert_shown(words)
        assert "FAILED" not in self.output or "ROCM_STACK_SELFTEST=warn" in words, self.output
        self._assert_installed()

    def assert_failed(self, *words):
        """conda stops and rolls back. micromamba shows the same words, and carries on."""
        self._assert_shown(words)
        if self.client == "conda":
            assert self.code != 0, self.output
            assert self.after == self.before
        else:
            self._assert_installed()

    def _assert_shown(self, words):
        assert [word for word in words if word not in self.output] == [], self.output
        assert "Traceback" not in self.output

    def _assert_installed(self):
        assert self.code == 0, self.output
        assert any(path.match(f"conda-meta/{self.package}-[0-9]*.json") for path in self.after)
        assert Path(f"share/rocm-stack/manifests/{self.package}.json") in self.after


def contents(prefix):
    """What is at each path. A file's inode, size and time stand for its bytes."""

    def describe(path):
        if path.is_symlink():
            return path.readlink()
        if path.is_dir():
            return "folder"
        if path.parent.name == "conda-meta":
            return path.read_text()
        status = path.stat()
        return status.st_ino, status.st_size, status.st_mtime_ns, status.st_mode

    return {path.relative_to(prefix): describe(path) for path in prefix.rglob("*")}


@pytest.fixture(scope="module")
def base(tmp_path_factory, channel):
    """Everything below hipBLAS, so that each install is short and needs only our channel."""
    folder = tmp_path_factory.mktemp("link-scripts")
    micromamba_create(folder / "env", channel, "rocblas", "python=3.11")
    yield folder / "env"
    shutil.rmtree(folder)


@pytest.fixture
def prefix(base, tmp_path):
    with scratch_copy(base, tmp_path / "env") as copy:
        yield copy


@pytest.fixture(params=["conda", "micromamba"])
def install(request, stack, channel, base, prefix):
    """install(package, gpus="gfx1100 --fault hang", VARIABLE="value")"""
    client, home = request.param, base.parent / request.param
    program = install_clients()[client]
    home.mkdir(exist_ok=True)

    def do(package, *options, gpus="gfx1100", **variables):
        before = contents(prefix)
        result = run(
            *on_virtual(stack, *gpus.split()),
            *(program, "install", "--yes", "--prefix", prefix, *options),
            *("--override-channels", "--channel", channel.as_uri(), package),
            env={
                "PATH": os.defpath,
                "HOME": str(home),
                "MAMBA_ROOT_PREFIX": str(home),
                "CONDA_PKGS_DIRS": str(home / "pkgs"),
                "CONDA_NUMBER_CHANNEL_NOTICES": "0",
                "CONDA_NOTIFY_OUTDATED_CONDA": "false",
                **variables,
            },
            check=False,
        )
        return Install(client, package, result.returncode, result.stdout, before, contents(prefix))

    return do


@pytest.fixture
def outside_library(prefix, tmp_path):
    """A copy, outside the environment, of a library that the runtime needs."""
    (tmp_path / "outside").mkdir()
    return Path(shutil.copy(prefix / "lib/libnuma.so.1", tmp_path / "outside"))


@pytest.mark.parametrize("variables", [{}, {"ROCM_STACK_SELFTEST": "require"}], ids=str)
@pytest.mark.full_for("^conda.*require")
def test_a_healthy_install_shows_both_checks(install, variables):
    result = install(KERNELS, **variables)
    result.assert_succeeded(f"{LIBRARY}: linkage passed", f"{KERNELS}: matmul passed")
    assert "skipped" not in result.output


@pytest.mark.full_for("^conda")
def test_a_missing_library_fails(install, prefix):
    (prefix / "lib/libhsa-runtime64.so.1").unlink()
    install(LIBRARY).assert_failed("linkage FAILED", "libhsa-runtime64.so.1", "rocr-runtime")


@pytest.mark.full_for("^conda")
def test_a_library_from_outside_the_environment_fails(install, prefix, outside_library):
    (prefix / "lib" / outside_library.name).unlink()
    result = install(LIBRARY, LD_LIBRARY_PATH=str(outside_library.parent))
    result.assert_failed("linkage FAILED", str(outside_library))


@pytest.mark.full_for("^conda")
def test_a_preload_is_not_judged(install, outside_library):
    result = install(LIBRARY, LD_PRELOAD=str(outside_library))
    result.assert_succeeded(f"{LIBRARY}: linkage passed")


@pytest.mark.parametrize(
    ("fault", "words"), [("wrong-result", "hipblasSgemm"), ("crash", "crashed")]
)
@pytest.mark.full_for("^conda-crash")
def test_a_wrong_or_crashing_matmul_fails_and_is_remembered_if_it_stays(
    install, prefix, fault, words
):
    result = install(KERNELS, gpus=f"gfx1100 --fault {fault}")
    result.assert_failed(f"{KERNELS}: matmul FAILED", words)
    stays = result.client != "conda"
    assert [words in text for text in remembered(prefix).values()] == [True] * stays


@pytest.mark.full_for("^conda")
def test_a_hanging_matmul_fails_and_leaves_no_process(install, prefix):
    variables = {"ROCM_STACK_SELFTEST_TIMEOUT": "3", "MARK": str(prefix)}
    result = install(KERNELS, gpus="gfx1100 --fault hang", **variables)
    result.assert_failed(f"{KERNELS}: matmul FAILED", "within 3 s")
    assert processes_with(f"MARK={prefix}") == []


def test_a_failed_reinstall_keeps_the_installed_package(install):
    install(KERNELS, ROCM_STACK_SELFTEST="off").assert_succeeded()
    result = install(KERNELS, "--force-reinstall", gpus="gfx1100 --fault crash")
    result.assert_failed(f"{KERNELS}: matmul FAILED")


@pytest.mark.parametrize("situation", SKIPS)
@pytest.mark.full_for("^conda-(?!no GPU)")
def test_a_matmul_that_cannot_run_is_skipped_with_the_reason(install, situation):
    gpus, reason = SKIPS[situation]
    result = install(KERNELS, gpus=gpus)
    result.assert_succeeded(f"{KERNELS}: matmul skipped", reason)
    assert "matmul passed" not in result.output


@pytest.mark.full_for("^conda")
def test_off_runs_no_check(install, tmp_path):
    trace = tmp_path / "trace"
    result = install(KERNELS, gpus=f"gfx1100 --trace {trace}", ROCM_STACK_SELFTEST="off")
    result.assert_succeeded()
    assert "linkage" not in result.output
    assert "matmul" not in result.output
    assert trace.read_text() == ""


def test_warn_shows_a_failure_installs_and_remembers_it(install, prefix):
    result = install(KERNELS, gpus="gfx1100 --fault wrong-result", ROCM_STACK_SELFTEST="warn")
    result.assert_succeeded(f"{KERNELS}: matmul FAILED", "ROCM_STACK_SELFTEST=warn")
    assert list(remembered(prefix)) == ["gfx1100-0000:03:00"]


@pytest.mark.full_for("^conda")
def test_require_turns_a_skip_into_a_failure(install):
    gpus, reason = SKIPS["no GPU"]
    result = install(KERNELS, gpus=gpus, ROCM_STACK_SELFTEST="require")
    result.assert_failed(reason, "FAILED", "ROCM_STACK_SELFTEST=require")


@pytest.mark.full_for("^conda")
def test_a_bad_mode_fails_and_names_the_good_ones(install):
    result = install(LIBRARY, ROCM_STACK_SELFTEST="maybe")
    result.assert_failed("ROCM_STACK_SELFTEST=maybe", "off, warn or require")
