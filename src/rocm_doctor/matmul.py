"""The self-test on each GPU: rocBLAS and ggml against the CPU."""

from collections.abc import Mapping, Sequence

from rocm_doctor import detect
from rocm_doctor.blas_problem import Problem, ggml_problem, mismatch, self_test_problems
from rocm_doctor.gpu_test import DRIVER_LOG, Bench, Device, failed, find_devices, select
from rocm_doctor.installation import blas_kernel_package, ggml_kernel_package
from rocm_doctor.peer_copy import check_peer_copies
from rocm_doctor.results import Result, reinstall
from rocm_doctor.supervisor import Reply, Request, Step, ask_workers
from rocm_doctor.targets import row_of
from rocm_doctor.variables import overrides

MATMUL, BACKEND = "matmul", "backend"


def check_all(bench: Bench) -> list[Result]:
    devices, results = find_devices(MATMUL, bench, bench.gpus)
    verdicts = _multiply(bench, devices)
    sound = [d for d, verdict in zip(devices, verdicts, strict=True) if verdict.status == "passed"]
    wanted = {gpu.target for gpu in detect.wanted(bench.gpus)}
    peers = [device for device in sound if device.target in wanted]
    return results + verdicts + _multiply_in_ggml(bench, sound) + check_peer_copies(bench, peers)


def check_kernels(check: str, bench: Bench, devices: Sequence[Device]) -> list[Result]:
    """One package's part: MATMUL for rocBLAS's kernels, BACKEND for ggml's."""
    if not devices:
        return []
    return (_multiply if check == MATMUL else _multiply_in_ggml)(bench, devices)


def check_overrides(check: str, variables: Mapping[str, str]) -> list[Result]:
    if not (names := overrides(variables)):
        return []
    message = f"the self-test runs without {', '.join(names)}, but your programs will not."
    return [Result(check, "warning", "override-set", message, f"unset {' '.join(names)}")]


def solving(problems: Sequence[Problem]) -> list[Step]:
    return [Step(f"running {p.routine}", "solve", (vars(p),)) for p in problems]


def wrong_values(problems: Sequence[Problem], reply: Reply) -> str:
    return ";\n  ".join(filter(None, map(mismatch, problems, reply.facts["values"])))


def _multiply(bench: Bench, devices: Sequence[Device]) -> list[Result]:
    problems = self_test_problems()

    def request(device: Device) -> Request:
        steps = [bench.load("libhipblas"), select(device), *solving(problems)]
        return Request(steps, bench.variables(device))

    def verdict(device: Device, reply: Reply) -> Result:
        if reply.failure:
            return failed(MATMUL, device, reply.failure)
        if faults := wrong_values(problems, reply):
            return _wrong(MATMUL, device, faults, blas_kernel_package(device.target))
        outcome = "SGEMM, HGEMM and SGEMV match the CPU, as does a batched GEMM on a stream"
        return _passed(MATMUL, "matmul-ok", device, outcome)

    return list(map(verdict, devices, ask_workers(list(map(request, devices)), bench.timeout)))


def _multiply_in_ggml(bench: Bench, devices: Sequence[Device]) -> list[Result]:
    installation = bench.installation
    targets = dict.fromkeys(device.target for device in devices)
    lacks = [lack for t in targets for lack in installation.lacks_ggml_kernels(BACKEND, t)]
    ready = [d for d in devices if ggml_kernel_package(d.target) in installation.manifests]

    problem = ggml_problem()

    def request(device: Device) -> Request:
        steps = [bench.load("libggml-hip"), select(device), Step("starting ggml", "start_ggml")]
        steps.append(Step(f"running {problem.routine}", "multiply", (vars(problem),)))
        tracing = {} if _executes_ggml(device) else {"ROCM_VGPU_NO_EXECUTE": "1"}
        return Request(steps, bench.variables(device) | tracing)

    def verdict(device: Device, reply: Reply) -> Result:
        package = ggml_kernel_package(device.target)
        if reply.failure:
            refused = reply.failure.id == "backend-refused"
            fix = reinstall("ggml-hip", package) if refused else None
            return failed(BACKEND, device, reply.failure, fix)
        if not _executes_ggml(device):
            outcome = "ggml's matmul is dispatched; this virtual GPU does not compute it"
            return _passed(BACKEND, "backend-dispatched", device, outcome)
        if faults := wrong_values([problem], reply):
            return _wrong(BACKEND, device, faults, package)
        return _passed(BACKEND, "backend-ok", device, "ggml's Q8_0 matmul matches the CPU")

    return lacks + list(map(verdict, ready, ask_workers(list(map(request, ready)), bench.timeout)))


def _executes_ggml(device: Device) -> bool:
    return not device.is_virtual or row_of(device.target).virtual_ggml


def _passed(check: str, outcome_id: str, device: Device, outcome: str) -> Result:
    message = f"{device}: {outcome}."
    return Result(check, "passed", outcome_id, message, None, {"device": device.index})


def _wrong(check: str, device: Device, faults: str, package: str) -> Result:
    fix = f"{reinstall(package)}; if it persists, {DRIVER_LOG}"
    return Result(check, "failed", "wrong-result", f"{device}: {faults}.", fix)
