"""What every test on a GPU needs: HIP's devices that may be used, and words for a failure."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rocm_doctor.environment import detect
from rocm_doctor.environment.installation import Installation, missing_manifest
from rocm_doctor.machine.failed_gpus import RETEST, name_of
from rocm_doctor.machine.host import read_host, why_no_gpu
from rocm_doctor.machine.topology import Gpu
from rocm_doctor.machine.variables import device_filters, only_devices, shown
from rocm_doctor.machinery import gave_up
from rocm_doctor.results import DOCTOR_FAILED, Result
from rocm_doctor.selftest.hip import NEEDED_MEMORY, Hip
from rocm_doctor.selftest.supervisor import Failure, Request, ask_workers
from rocm_doctor.selftest.variables import ENGINES_OFF, uses_engines, without_overrides
from rocm_doctor.selftest.worker import Step
from rocm_doctor.settings import TIMEOUT_VARIABLE
from rocm_doctor.targets import row_of

VIRTUAL = "Virtual "  # How rocm-vgpu begins the names of its GPUs.
DRIVER_LOG = "look for amdgpu errors in `sudo dmesg`"
DIAGNOSE = f"follow any other finding of `rocm-doctor`; if it has none, {DRIVER_LOG}"


@dataclass(frozen=True)
class Device:
    index: int  # HIP's, under the user's visibility variables.
    name: str
    target: str
    address: str

    @property
    def is_virtual(self) -> bool:
        return self.name.startswith(VIRTUAL)

    def __str__(self) -> str:
        return f"{self.name} ({self.target}, HIP device {self.index})"


class Bench(NamedTuple):
    """The machine and the environment under test."""

    installation: Installation
    gpus: Sequence[Gpu]
    users_variables: Mapping[str, str]
    timeout: float

    def variables(self, *devices: Device) -> dict[str, str]:
        """A worker's: never an override, and no GPU but these if any are given."""
        variables = without_overrides(self.users_variables) | {RETEST: "1"}
        return only_devices(variables, [d.index for d in devices]) if devices else variables

    def obstacle(self, check: str, gpu: Gpu) -> Result | None:
        return detect.obstacle(check, self.installation, gpu, self.gpus, self.variables())

    def load(self, stem: str) -> Step:
        return Step(f"loading {stem}", Hip.load, (str(self.installation.library(stem)),))


def find_devices(
    check: str, bench: Bench, candidates: Sequence[Gpu]
) -> tuple[list[Device], list[Result]]:
    """The devices to test among these GPUs, and why each of the others is not."""
    if not candidates:
        return [], [why_no_gpu(check, read_host())]
    obstacles = {gpu: bench.obstacle(check, gpu) for gpu in candidates}
    full = [gpu for gpu in candidates if not obstacles[gpu] and _is_full(gpu)]
    targets = [str(gpu.target) for gpu in candidates if not obstacles[gpu] and gpu not in full]
    reasons = list(filter(None, obstacles.values()))
    # detect knows which GPUs nobody misses, such as an integrated one beside a discrete one.
    listing = detect.check_gpus(bench.installation, bench.gpus, bench.variables())
    results = [reason for reason in reasons if any(reason.message == r.message for r in listing)]
    for gpu in full:
        cause = f"its memory is full ({(gpu.free_memory or 0) >> 20} MiB are free)."
        results.append(failed(check, bench, gpu, Failure("memory-full", cause)))
    if not targets:
        return [], results or reasons
    if not bench.installation.library("libamdhip64"):
        missing = missing_manifest("hip-runtime-amd")
        return [], [*results, missing._replace(check=check, status="skipped")]
    # HIP's numbering need not be the driver's, so ask HIP. Listing launches no kernel.
    steps = [bench.load("libamdhip64"), Step("listing the GPUs", Hip.devices, fact="devices")]
    (reply,) = ask_workers([Request(steps, bench.variables())], bench.timeout)
    if reply.failure:
        return [], [*results, failed(check, bench, "HIP", reply.failure)]
    listed = [
        Device(index, **device) for index, device in enumerate(reply.facts.get("devices", ()))
    ]
    left_alone = [name_of(str(gpu.target), str(gpu.address)) for gpu in full]
    listed = [d for d in listed if name_of(d.target, d.address) not in left_alone]
    for target in dict.fromkeys(targets):
        if sum(device.target == target for device in listed) < targets.count(target):
            results.append(_unseen(check, target, bench.variables()))
    return [device for device in listed if device.target in targets], results


def _is_full(gpu: Gpu) -> bool:
    """As far as the driver tells. An integrated GPU may draw on the system's memory as well."""
    free = None if row_of(gpu.target).integrated else gpu.free_memory
    return free is not None and free < NEEDED_MEMORY


def find_devices_of(check: str, bench: Bench, target: str) -> tuple[list[Device], list[Result]]:
    """The same for one target's kernels. If no GPU has that target, their packages are named."""
    own = [gpu for gpu in bench.gpus if gpu.target == target]
    if own or not bench.gpus:
        return find_devices(check, bench, own)
    results = []
    for gpu in detect.wanted(bench.gpus):
        packages = " and ".join(bench.installation.packages_for(gpu.target))
        need = f"the package for {gpu} is {packages}" if packages else f"{gpu} has no package"
        message = f"these kernels are for {target}; {need}."
        fix = bench.installation.fix_for(str(gpu.target))
        unknown = None if gpu.target else bench.obstacle(check, gpu)
        results.append(unknown or Result(check, "skipped", "other-target", message, fix))
    return [], results


def select(device: Device) -> Step:
    return Step("starting HIP", Hip.select, (device.target,))


def failed(
    check: str, bench: Bench, subject: object, failure: Failure, fix: str | None = None
) -> Result:
    if failure.id == DOCTOR_FAILED:
        return gave_up(check, failure.cause)
    message = f"{subject}: {failure.cause}" if subject else failure.cause
    if failure.id == "memory-full":
        fix = "stop the programs that use this GPU, then run rocm-doctor again"
        return Result(check, "skipped", failure.id, message, fix)
    if failure.id == "hang":
        fix = f"{fix or DRIVER_LOG}; on a slow machine, raise {TIMEOUT_VARIABLE}"
        if failure.on_gpu and uses_engines(bench.users_variables):
            fix = f"{ENGINES_OFF}; if it still hangs, {fix}"
    return Result(check, "failed", failure.id, message, fix or DIAGNOSE)


def _unseen(check: str, target: str, variables: Mapping[str, str]) -> Result:
    message = f"the driver lists an accessible {target} that HIP does not find"
    if names := device_filters(variables):
        message += f" under {', '.join(shown(variables, name) for name in names)}."
        return Result(check, "skipped", "hidden-gpu", message, f"unset {' '.join(names)}")
    return Result(check, "failed", "gpu-not-found", f"{message}.", DIAGNOSE)
