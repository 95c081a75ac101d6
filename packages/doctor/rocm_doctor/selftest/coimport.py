"""--import: a module and our libraries in one process, in both orders."""

from collections.abc import Sequence

from rocm_doctor.environment.foreign import (
    Copy,
    copies_among,
    describe_copies,
    our_libraries,
    preloaded_copies,
)
from rocm_doctor.results import Result
from rocm_doctor.selftest.blas_problem import self_test_problems
from rocm_doctor.selftest.gpu_test import DIAGNOSE, Bench, Device, failed, find_devices, select
from rocm_doctor.selftest.matmul import MATMUL, solving, wrong_values
from rocm_doctor.selftest.supervisor import Reply, Request, Step, ask_workers
from rocm_doctor.targets import row_of

CHECK = "import"
ORDERS = ("before", "after")
_IMPORTING = "importing it"


def check_imports(bench: Bench, modules: Sequence[str]) -> list[Result]:
    if not bench.installation.library("libhipblas"):
        message = "hipBLAS is not installed, so there is nothing to import a module beside."
        return [Result(CHECK, "skipped", "no-hipblas", message, "conda install hipblas")]
    # A GEMM that could not run is a skip of its own, whatever else passes here.
    devices, reasons = find_devices(MATMUL, bench, bench.gpus)
    device = min(devices, key=lambda device: row_of(device.target).integrated, default=None)
    results = [] if device else reasons
    for module in modules:
        requests = [_request(bench, module, order, device) for order in ORDERS]
        replies = ask_workers(requests, bench.timeout)
        way_out = _way_out(bench, module, device, replies)
        results += _merged(module, [_judge(bench, module, device, r, way_out) for r in replies])
    return results


def _request(bench: Bench, module: str, order: str, device: Device | None) -> Request:
    sonames = [path.name for path in our_libraries(bench.installation).values()]
    look = Step("listing the libraries", "list_libraries", (sonames,))
    theirs = [Step(_IMPORTING, "import_module", (module,)), look]
    ours = [bench.load("libhipblas"), look, *([select(device)] if device else [])]
    steps = theirs + ours if order == "before" else ours + theirs
    steps += [*solving(self_test_problems()), look] if device else []
    return Request(steps, bench.variables(*[device] if device else []), as_users_python=True)


def _second_copies(bench: Bench, reply: Reply) -> list[Copy]:
    preloaded = {copy.path for copy in preloaded_copies(bench.installation)}
    loaded = copies_among(bench.installation, reply.facts.get("libraries", {}))
    return [copy for copy in loaded if copy.path not in preloaded]


def _way_out(bench: Bench, module: str, device: Device | None, replies: Sequence[Reply]) -> str:
    """It advises an order of loading only if that order has just worked."""
    before, after = (
        not (reply.failure or (device and wrong_values(self_test_problems(), reply)))
        for reply in replies
    )
    apart = f"use {module} in another process, or install a build of it with no ROCm inside"
    if before and not after:
        return f"import {module} before llama_cpp or any other user of this ROCm, or {apart}"
    if after and (not before or any(copy.replaces for copy in _second_copies(bench, replies[0]))):
        return f"call llama_cpp.llama_backend_init() before importing {module}, or {apart}"
    return apart


def _judge(
    bench: Bench, module: str, device: Device | None, reply: Reply, apart: str
) -> list[Result]:
    """One order's results. Their messages go on from the module's name and the order."""
    copies = _second_copies(bench, reply)
    results = describe_copies(CHECK, "it", copies, f"if anything misbehaves, {apart}")
    if reply.failure and reply.facts["step"] == _IMPORTING:
        fix = f"make `python -c 'import {module}'` work; if it does already, {apart}"
        return [*results, failed(CHECK, bench, None, reply.failure, fix)]
    fix = apart if copies else DIAGNOSE
    if reply.failure:
        return [*results, failed(CHECK, bench, device, reply.failure, fix)]
    if not device:
        return results or [Result(CHECK, "passed", "import-alone", "it loads no other ROCm.")]
    if faults := wrong_values(self_test_problems(), reply):
        return [*results, Result(CHECK, "failed", "wrong-result", f"{device}: {faults}.", fix)]
    alone = "" if copies else "it loads no other ROCm, and "
    message = f"{alone}GEMMs in that process match the CPU on {device}."
    return [*results, Result(CHECK, "passed", "import-ok", message)]


def _merged(module: str, by_order: Sequence[Sequence[Result]]) -> list[Result]:
    orders: dict[Result, list[str]] = {}
    for order, results in zip(ORDERS, by_order, strict=True):
        for result in results:
            orders.setdefault(result, []).append(order)
    return [
        result._replace(
            message=f"{module}, imported {' or '.join(seen)} ours: {result.message}",
            details={**result.details, "module": module, "orders": seen},
        )
        for result, seen in orders.items()
    ]
