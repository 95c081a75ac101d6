"""The self-test on each GPU: rocBLAS and ggml against the CPU."""

from collections.abc import Mapping, Sequence

from rocm_doctor.environment import detect
from rocm_doctor.environment.installation import blas_kernel_package, ggml_kernel_package
from rocm_doctor.machine.variables import overrides
from rocm_doctor.results import Result, reinstall
from rocm_doctor.selftest import copies
from rocm_doctor.selftest.blas_problem import Problem, ggml_problem, mismatch, self_test_problems
from rocm_doctor.selftest.gpu_test import DRIVER_LOG, Bench, Device, failed, find_devices, select
from rocm_doctor.selftest.supervisor import Failure, Reply, Request, Step, ask_workers
from rocm_doctor.selftest.verdicts import Verdict, cross_checked, remember
from rocm_doctor.settings import DEFAULT_TIMEOUT
from rocm_doctor.targets import row_of

MATMUL, BACKEND = "matmul", "backend"


def check_all(bench: Bench) -> list[Result]:
    installation = bench.installation
    packages = {ggml_kernel_package(str(gpu.target)) for gpu in bench.gpus}
    removed = packages - {*installation.manifests, *installation.unreadable}
    return remember(installation, cross_checked(bench, _test_all), removed)


def _test_all(bench: Bench) -> list[Verdict]:
    devices, reasons = find_devices(MATMUL, bench, bench.gpus)
    verdicts = _multiply(bench, devices)
    sound = [d for d, v in zip(devices, verdicts, strict=True) if v.result.status == "passed"]
    verdicts += _multiply_in_ggml(bench, sound)
    wanted = {gpu.target for gpu in detect.wanted(bench.gpus)}
    between = copies.check_peer_copies(bench, [d for d in sound if d.target in wanted])
    return [*map(Verdict, reasons), *verdicts, *map(Verdict, between)]


def check_kernels(check: str, bench: Bench, devices: Sequence[Device]) -> list[Verdict]:
    """One package's part: MATMUL for rocBLAS's kernels, BACKEND for ggml's."""
    if not devices:
        return []
    test = _multiply if check == MATMUL else _multiply_in_ggml
    return cross_checked(bench, lambda bench: test(bench, devices))


def check_overrides(check: str, variables: Mapping[str, str]) -> list[Result]:
    if not (names := overrides(variables)):
        return []
    message = f"the self-test runs without {', '.join(names)}, but your programs will not."
    return [Result(check, "warning", "override-set", message, f"unset {' '.join(names)}")]


def solving(problems: Sequence[Problem]) -> list[Step]:
    return [Step(f"running {p.routine}", "solve", (vars(p),), on_gpu=True) for p in problems]


def wrong_values(problems: Sequence[Problem], reply: Reply) -> str:
    return ";\n  ".join(filter(None, map(mismatch, problems, reply.facts["values"])))


def _multiply(bench: Bench, devices: Sequence[Device]) -> list[Verdict]:
    problems = self_test_problems()

    def request(device: Device) -> Request:
        steps = [bench.load("libhipblas"), select(device), *solving(problems)]
        return Request(steps + copies.round_trips(), bench.variables(device))

    def verdict(device: Device, reply: Reply) -> Verdict:
        package = blas_kernel_package(device.target)
        # Corrupted copies explain whatever else went wrong.
        if damage := copies.damage_in_round_trips(reply.facts):
            return Verdict(copies.corrupted(MATMUL, bench, device, damage), device, package)
        if reply.failure:
            return _stopped(MATMUL, bench, device, reply.failure, package)
        if faults := wrong_values(problems, reply):
            return _wrong(MATMUL, device, faults, package)
        outcome = (
            "SGEMM, HGEMM and SGEMV match the CPU, as does a batched GEMM on a stream, "
            "and copies arrive intact"
        )
        return _passed(MATMUL, "matmul-ok", device, outcome, package)

    return list(map(verdict, devices, ask_workers(list(map(request, devices)), bench.timeout)))


def _multiply_in_ggml(bench: Bench, devices: Sequence[Device]) -> list[Verdict]:
    installation = bench.installation
    targets = dict.fromkeys(device.target for device in devices)
    lacks = [lack for t in targets for lack in installation.lacks_ggml_kernels(BACKEND, t)]
    ready = [d for d in devices if ggml_kernel_package(d.target) in installation.manifests]

    problem = ggml_problem()

    def request(device: Device) -> Request:
        steps = [bench.load("libggml-hip"), select(device), Step("starting ggml", "start_ggml")]
        steps.append(Step(f"running {problem.routine}", "multiply", (vars(problem),), on_gpu=True))
        tracing = {} if _executes_ggml(device) else {"ROCM_VGPU_NO_EXECUTE": "1"}
        return Request(steps, bench.variables(device) | tracing)

    def verdict(device: Device, reply: Reply) -> Verdict:
        package = ggml_kernel_package(device.target)
        if reply.failure:
            return _stopped(BACKEND, bench, device, reply.failure, package)
        if not _executes_ggml(device):
            outcome = "ggml's matmul is dispatched; this virtual GPU does not compute it"
            return _passed(BACKEND, "backend-dispatched", device, outcome, package)
        if faults := wrong_values([problem], reply):
            return _wrong(BACKEND, device, faults, package)
        return _passed(BACKEND, "backend-ok", device, "ggml's Q8_0 matmul matches the CPU", package)

    replies = ask_workers(list(map(request, ready)), bench.timeout)
    return [*map(Verdict, lacks), *map(verdict, ready, replies)]


def _executes_ggml(device: Device) -> bool:
    return not device.is_virtual or row_of(device.target).virtual_ggml


def _passed(check: str, outcome_id: str, device: Device, outcome: str, package: str) -> Verdict:
    result = Result(check, "passed", outcome_id, f"{device}: {outcome}.")
    return Verdict(result._replace(details={"device": device.index}), device, package)


def _wrong(check: str, device: Device, faults: str, package: str) -> Verdict:
    fix = f"{reinstall(package)}; if it persists, {DRIVER_LOG}"
    result = Result(check, "failed", "wrong-result", f"{device}: {faults}.", fix)
    return Verdict(result, device, package)


def _stopped(check: str, bench: Bench, device: Device, failure: Failure, package: str) -> Verdict:
    fix = reinstall("ggml-hip", package) if failure.id == "backend-refused" else None
    result = failed(check, bench, device, failure, fix)
    # Under a shorter time-out, a sound GPU on a busy machine seems to hang too.
    hung = failure.id == "hang" and bench.timeout >= DEFAULT_TIMEOUT
    conclusive = failure.on_gpu and (hung or failure.id == "crash")
    return Verdict(result, device, package) if conclusive else Verdict(result)
