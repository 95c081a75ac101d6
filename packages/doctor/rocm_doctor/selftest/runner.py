"""The self-test: each installed library computes on each GPU, and must agree with the CPU."""

from collections.abc import Iterable, Sequence
from itertools import product

from rocm_doctor.environment import detect
from rocm_doctor.environment.installation import Installation
from rocm_doctor.environment.manifest import Kernels, Manifest
from rocm_doctor.results import Result, Status, reinstall
from rocm_doctor.selftest import copies
from rocm_doctor.selftest.gpu_test import DRIVER_LOG, Bench, Device, failed, find_devices, select
from rocm_doctor.selftest.libraries import SelfTest, known_tests
from rocm_doctor.selftest.supervisor import Reply, Request, ask_workers
from rocm_doctor.selftest.verdicts import Verdict, cross_checked, remember
from rocm_doctor.settings import DEFAULT_TIMEOUT

COMMAND = "matmul"
_UNKNOWN = "self-test"  # No pass has this check, so none can hide such a skip.


def check_all(bench: Bench) -> list[Result]:
    return remember(bench.installation, cross_checked(bench, _test_all), forget_removed=True)


def chosen_tests(bench: Bench) -> list[tuple[Kernels, SelfTest]]:
    """Of the installed libraries. Those with no kernels for these GPUs come last."""
    installation, tests = bench.installation, known_tests()

    def place(kernels: Kernels) -> tuple[bool, bool]:
        packages = (kernels.package_for(str(gpu.target)) for gpu in bench.gpus)
        return not any(map(installation.has, packages)), tests[kernels.self_test].follows

    known = (each for each in installation.kernels_and_parts() if each.self_test in tests)
    return [(kernels, tests[kernels.self_test]) for kernels in sorted(known, key=place)]


def test_of(installation: Installation, manifest: Manifest) -> tuple[Kernels, SelfTest] | None:
    """For a kernel package."""
    for kernels in installation.kernels_and_parts():
        test = known_tests().get(kernels.self_test)
        if test and kernels.package_for(str(manifest.gfx)) == manifest.package:
            return kernels, test
    return None


def untested(manifest: Manifest) -> Result:
    message = f"{manifest.package} is untested: this rocm-doctor knows no self-test for it."
    return Result(_UNKNOWN, "skipped", "no-self-test", message, "conda update rocm-doctor")


def entry_point(kernels: Kernels, test: SelfTest) -> str:
    return f"lib{test.through.lower()}" if test.through else kernels.file


def lacks(installation: Installation, targets: Iterable[str]) -> list[Result]:
    """The installed libraries that have no kernels for a target for which others have."""
    results = []
    for kernels, target in product(installation.kernels(), dict.fromkeys(targets)):
        if installation.has(package := kernels.package_for(target)):
            continue
        test, named = known_tests().get(kernels.self_test), f"{kernels.install}-{target}"
        check, packages = test.check if test else _UNKNOWN, installation.packages_for(target)
        # Most libraries may be there only to build against.
        status: Status = "failed" if test and test.lack else "warning"
        kind, user = (test and test.lack) or ("no-kernels", kernels.title)
        message = f"{package} is not installed, so {user} cannot use {target}."
        fix = f"conda install {named}" if named in packages else "none yet; it is not built"
        results.append(Result(check, status, kind, message, fix))
    return results


def _test_all(bench: Bench) -> list[Verdict]:
    installation, tests = bench.installation, chosen_tests(bench)
    devices, reasons = find_devices(tests[0][1].check if tests else COMMAND, bench, bench.gpus)
    verdicts, sound = list(map(Verdict, reasons)), devices
    for kernels, test in tests:
        able = sound if test.follows else devices
        ready = [d for d in able if kernels.package_for(d.target) in installation.manifests]
        verdicts += (found := run_test(bench, kernels, test, ready))
        if not test.follows:
            faulty = [v.result.details["device"] for v in found if v.result.status != "passed"]
            sound = [device for device in sound if device.index not in faulty]
    targets = [device.target for device in devices]
    present = [manifest for manifest in installation.manifests.values() if manifest.gfx in targets]
    unknown = [untested(manifest) for manifest in present if not test_of(installation, manifest)]
    wanted = {gpu.target for gpu in detect.wanted(bench.gpus)}
    between = copies.check_peer_copies(bench, [d for d in sound if d.target in wanted])
    return verdicts + list(map(Verdict, lacks(installation, targets) + unknown + between))


def run_test(
    bench: Bench, kernels: Kernels, test: SelfTest, devices: Sequence[Device]
) -> list[Verdict]:
    """One for each device."""
    stem = entry_point(kernels, test)

    def request(device: Device) -> Request:
        steps = [bench.load(stem), select(device), *test.steps]
        copying = [] if test.follows else copies.round_trips()
        return Request(steps + copying, bench.variables(device))

    def verdict(device: Device, result: Result, conclusive: bool = False) -> Verdict:
        result = result._replace(details={"device": device.index})
        return Verdict(result, device if conclusive else None, kernels.package_for(device.target))

    if test.through and not bench.installation.library(stem):
        package, message = test.through.lower(), f"{test.through} is not installed."
        absent = Result(test.check, "skipped", f"no-{package}", message, f"conda install {package}")
        return [verdict(device, absent) for device in devices]
    replies = ask_workers(list(map(request, devices)), bench.timeout)
    return [
        verdict(device, *_judge(bench, kernels, test, device, reply))
        for device, reply in zip(devices, replies, strict=True)
    ]


def wrong_values(reply: Reply) -> str:
    return ";\n  ".join(reply.facts.get("faults", ()))


def _judge(
    bench: Bench, kernels: Kernels, test: SelfTest, device: Device, reply: Reply
) -> tuple[Result, bool]:
    """The result, and whether it settles that these kernels work on this GPU, or do not."""
    check, package = test.check, kernels.package_for(device.target)
    # Corrupted copies explain whatever else went wrong.
    if corruption := copies.corruption(check, bench, device, reply):
        return corruption, True
    if failure := reply.failure:
        fix = reinstall(kernels.host, package) if failure.id == "backend-refused" else None
        # Under a shorter time-out, a sound GPU on a busy machine seems to hang too.
        hung = failure.id == "hang" and bench.timeout >= DEFAULT_TIMEOUT
        conclusive = failure.on_gpu and (hung or failure.id == "crash")
        return failed(check, bench, device, failure, fix), conclusive
    if faults := wrong_values(reply):
        fix = f"{reinstall(package)}; if it persists, {DRIVER_LOG}"
        return Result(check, "failed", "wrong-result", f"{device}: {faults}.", fix), True
    claim = test.claim if test.follows else f"{test.claim}, and copies arrive intact"
    return Result(check, "passed", f"{check}-ok", f"{device}: {claim}."), True
