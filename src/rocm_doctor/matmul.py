"""The self-test on each GPU: rocBLAS against the CPU, and whether ggml accepts the GPU."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict

from rocm_doctor import detect
from rocm_doctor.blas_problem import Problem, mismatch, self_test_problems
from rocm_doctor.gpu_test import DRIVER_LOG, Bench, Device, failed, find_devices, select
from rocm_doctor.installation import blas_kernel_package, ggml_kernel_package
from rocm_doctor.peer_copy import check_peer_copies
from rocm_doctor.results import Result, reinstall
from rocm_doctor.supervisor import Reply, Request, Step, ask_workers
from rocm_doctor.variables import overrides

MATMUL, BACKEND = "matmul", "backend"


def check_all(bench: Bench) -> list[Result]:
    devices, results = find_devices(MATMUL, bench, bench.gpus)
    verdicts = _multiply(bench, devices)
    sound = [d for d, verdict in zip(devices, verdicts, strict=True) if verdict.status == "passed"]
    wanted = {gpu.target for gpu in detect.wanted(bench.gpus)}
    peers = [device for device in sound if device.target in wanted]
    return results + verdicts + _offer_to_ggml(bench, sound) + check_peer_copies(bench, peers)


def check_kernels(check: str, bench: Bench, devices: Sequence[Device]) -> list[Result]:
    """One package's part: MATMUL for rocBLAS's kernels, BACKEND for ggml's."""
    return (_multiply if check == MATMUL else _offer_to_ggml)(bench, devices)


def check_overrides(check: str, variables: Mapping[str, str]) -> list[Result]:
    if not (names := overrides(variables)):
        return []
    message = f"the self-test runs without {', '.join(names)}, but your programs will not."
    return [Result(check, "warning", "override-set", message, f"unset {' '.join(names)}")]


def solving(problems: Sequence[Problem]) -> list[Step]:
    return [Step(f"running {p.routine}", "solve", (asdict(p),)) for p in problems]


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
            fix = f"{reinstall(blas_kernel_package(device.target))}; if it persists, {DRIVER_LOG}"
            return Result(MATMUL, "failed", "wrong-result", f"{device}: {faults}.", fix)
        outcome = "SGEMM, HGEMM and SGEMV match the CPU, as does a batched GEMM on a stream"
        return Result(MATMUL, "passed", "matmul-ok", f"{device}: {outcome}.")

    return list(map(verdict, devices, ask_workers(list(map(request, devices)), bench.timeout)))


def _offer_to_ggml(bench: Bench, devices: Sequence[Device]) -> list[Result]:
    installation = bench.installation
    targets = dict.fromkeys(device.target for device in devices)
    lacks = [lack for t in targets for lack in installation.lacks_ggml_kernels(BACKEND, t)]
    ready = [d for d in devices if ggml_kernel_package(d.target) in installation.manifests]

    def request(device: Device) -> Request:
        steps = [bench.load("libggml-hip"), select(device), Step("starting ggml", "ask_ggml")]
        return Request(steps, bench.variables(device))

    def verdict(device: Device, reply: Reply) -> Result:
        if not reply.failure:
            return Result(BACKEND, "passed", "backend-ok", f"{device}: ggml accepts it.")
        refused = reply.failure.id == "backend-refused"
        fix = reinstall("ggml-hip", ggml_kernel_package(device.target)) if refused else None
        return failed(BACKEND, device, reply.failure, fix)

    return lacks + list(map(verdict, ready, ask_workers(list(map(request, ready)), bench.timeout)))
