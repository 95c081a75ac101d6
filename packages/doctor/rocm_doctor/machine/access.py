"""Why a GPU's device files cannot be opened, and what opens them."""

import errno
import grp
import os
import pwd
import stat
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from rocm_doctor.machine.account import Account, read_account
from rocm_doctor.machinery import raise_shortage
from rocm_doctor.results import Result

KFD = "dev/kfd"
CONTAINER_OPTIONS = (
    "start the container with --device /dev/kfd --device /dev/dri (Apptainer: --rocm; "
    "Kubernetes: request amd.com/gpu)"
)
GRANT = (
    "ask your job scheduler for a GPU (Slurm: --gres=gpu:1); in a systemd service, "
    "add DeviceAllow=/dev/kfd and DeviceAllow=char-drm"
)
_CONTAINER_FILES = (".dockerenv", "run/.containerenv")
_CONTAINER_VARIABLES = ("container", "KUBERNETES_SERVICE_HOST", "APPTAINER_CONTAINER")
_GROUP_ACCESS = stat.S_IRGRP | stat.S_IWGRP
_UNMAPPED_GROUP = 65534  # What a user namespace shows for the host's groups.


@dataclass(frozen=True)
class Group:
    """The group that owns a device file."""

    number: int
    name: str | None
    may_open: bool
    held: bool  # By this process.
    joined: bool  # By its user, which counts from the next login on.


@dataclass(frozen=True)
class Denial:
    """Why a device file cannot be opened."""

    device: str
    reason: str
    absent: bool
    withheld: bool = False  # By a device cgroup.
    groups: tuple[Group, ...] = ()  # Of each of the GPU's files whose permissions refuse us.
    container: bool = False
    account: Account = field(default_factory=read_account)

    @property
    def stops_runtime(self) -> bool:
        """ROCm passes over a render node that is absent or withheld, and gives up on all else."""
        return self.device == f"/{KFD}" or not (self.absent or self.withheld)


def in_container(root: Path) -> bool:
    marked = any(os.access(root / file, os.F_OK) for file in _CONTAINER_FILES)
    return marked or any(name in os.environ for name in _CONTAINER_VARIABLES)


def read_denial(root: Path, devices: Sequence[str]) -> Denial | None:
    errors = {device: code for device in devices if (code := _open_error(root / device))}
    if not errors:
        return None
    device, code = next(iter(errors.items()))
    groups = (_group(root / name) for name in errors if errors[name] == errno.EACCES)
    return Denial(
        f"/{device}",
        os.strerror(code),
        absent=code == errno.ENOENT,
        withheld=code == errno.EPERM,
        groups=tuple(dict.fromkeys(filter(None, groups))),
        container=in_container(root),
    )


def _open_error(file: Path) -> int | None:
    # Only opening tells: a device cgroup refuses what the permission bits allow.
    try:
        os.close(os.open(file, os.O_RDWR))
    except OSError as error:
        raise_shortage(error)
        return error.errno
    return None


def _group(file: Path) -> Group | None:
    try:
        status = file.stat()
    except OSError:
        return None
    number, name, joined = status.st_gid, None, False
    try:
        name, user = grp.getgrgid(number).gr_name, pwd.getpwuid(os.getuid())
        joined = number in os.getgrouplist(user.pw_name, user.pw_gid)
    except KeyError:
        pass  # A container's files know neither the host's groups nor its users.
    may_open = status.st_mode & _GROUP_ACCESS == _GROUP_ACCESS
    return Group(number, name, may_open, number in (os.getegid(), *os.getgroups()), joined)


def denied(check: str, subject: str, denial: Denial) -> Result:
    kind, cause, fix = _advice(denial)
    message = f"no access to {subject}: {denial.device}: {denial.reason}. {cause}"
    return Result(check, "skipped", kind, message, fix)


def _advice(denial: Denial) -> tuple[str, str, str]:
    """The finding's id, its cause and its fix."""
    if denial.container and (denial.absent or denial.withheld):
        return "container-no-device", "This container was not given it.", CONTAINER_OPTIONS
    if denial.absent:
        fix = "outside any sandbox (Flatpak, PrivateDevices=yes), run: sudo udevadm trigger"
        return "no-device-file", "The driver has the GPU, but /dev lacks its file.", fix
    if denial.withheld:
        return "not-granted", "This job or service was not granted it.", GRANT
    if not denial.groups:
        fix = "look for amdgpu errors in `sudo dmesg`; after a failed GPU reset, reboot"
        return "device-error", "The driver refuses it.", fix
    account = denial.account
    who = f"The account {account.name or 'of this process'}"
    lacking = [group for group in denial.groups if not group.held]
    if denial.container or any(group.number == _UNMAPPED_GROUP for group in lacking):
        return _container_advice(denial.device, lacking)
    if any(not group.may_open or not group.number or not group.name for group in denial.groups):
        rule = 'SUBSYSTEM=="kfd|drm", KERNEL=="kfd|renderD*", GROUP="render", MODE="0660"'
        fix = (
            f"echo '{rule}' | sudo tee /etc/udev/rules.d/70-amdgpu.rules && sudo udevadm trigger "
            f"&& {account.join(['render'])}"
        )
        return "device-permissions", "It is open to no group that a user can join.", fix
    if not lacking:
        fix = "look for the SELinux or AppArmor rule that refuses it: sudo journalctl -g denied"
        return "access-policy", f"{who} is in its group, so a security policy refuses it.", fix
    names = [str(group.name) for group in lacking]
    if all(group.joined for group in lacking):
        cause = f"{who} has joined the group {' and '.join(names)}, but this process lacks it."
        return "login-needed", cause, account.take_up(names[0])
    return "no-access", f"{who} is not in the group {' and '.join(names)}.", account.join(names)


def _container_advice(device: str, lacking: Sequence[Group]) -> tuple[str, str, str]:
    # Names mean nothing across a container's border; only numbers do.
    numbers = [
        f'"$(stat -c %g {device})"' if group.number == _UNMAPPED_GROUP else str(group.number)
        for group in lacking
    ]
    podman = "rootless podman: --group-add keep-groups"
    if numbers:
        options = " ".join(f"--group-add {number}" for number in numbers)
        fix = f"start the container with {options} ({podman})"
        return "container-no-access", "The container's user is not in its group.", fix
    fix = f"with SELinux, on the host: sudo setsebool -P container_use_devices on ({podman})"
    return "container-no-access", "The container's user is in its group, yet is refused.", fix
