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
from rocm_doctor.selftest.gpu_test import DIAGNOSE, Bench, Device, failed, find_devices, select
from rocm_doctor.selftest.libraries import SelfTest
from rocm_doctor.selftest.runner import chosen_tests, entry_point, lacks, wrong_values
from rocm_doctor.selftest.supervisor import Reply, Request, ask_workers
from rocm_doctor.selftest.worker import Step, import_module, list_libraries
from rocm_doctor.targets import row_of

CHECK = "import"
ORDERS = ("before", "after")
_IMPORTING = "importing it"


def check_imports(bench: Bench, modules: Sequence[str]) -> list[Result]:
    """Beside the first library that can be tested."""
    installation = bench.installation
    for kernels, test in chosen_tests(bench):
        if installation.library(stem := entry_point(kernels, test)):
            break
    else:
        message = "hipBLAS is not installed, so there is nothing to import a module beside."
        return [Result(CHECK, "skipped", "no-hipblas", message, "conda install hipblas")]
    # A self-test that could not run is a skip of its own, whatever else passes here.
    devices, reasons = find_devices(test.check, bench, bench.gpus)
    ready = [d for d in devices if kernels.package_for(d.target) in installation.manifests]
    device = min(ready, key=lambda device: row_of(device.target).integrated, default=None)
    results = [] if device else reasons + lacks(installation, [d.target for d in devices])
    sonames = [path.name for _, path in our_libraries(installation).values()]
    look = Step("listing the libraries", list_libraries, (sonames,), fact="libraries")
    ours = [bench.load(stem), look, *([select(device)] if device else [])]
    computing = [*test.steps, look] if device else []
    variables = bench.variables(*[device] if device else [])
    for module in modules:
        theirs = [Step(_IMPORTING, import_module, (module,)), look]
        orders = theirs + ours, ours + theirs
        requests = [Request(steps + computing, variables, as_users_python=True) for steps in orders]
        replies = ask_workers(requests, bench.timeout)
        way_out = _way_out(bench, module, replies)
        results += _merged(
            module, [_judge(bench, module, test, device, r, way_out) for r in replies]
        )
    return results


def _second_copies(bench: Bench, reply: Reply) -> list[Copy]:
    preloaded = {copy.path for copy in preloaded_copies(bench.installation)}
    loaded = copies_among(bench.installation, dict(reply.facts.get("libraries", ())))
    return [copy for copy in loaded if copy.path not in preloaded]


def _way_out(bench: Bench, module: str, replies: Sequence[Reply]) -> str:
    """It advises an order of loading only if that order has just worked."""
    before, after = (not (reply.failure or wrong_values(reply)) for reply in replies)
    apart = f"use {module} in another process, or install a build of it with no ROCm inside"
    if before and not after:
        return f"import {module} before llama_cpp or any other user of this ROCm, or {apart}"
    if after and (not before or any(copy.replaces for copy in _second_copies(bench, replies[0]))):
        return f"call llama_cpp.llama_backend_init() before importing {module}, or {apart}"
    return apart


def _judge(
    bench: Bench, module: str, test: SelfTest, device: Device | None, reply: Reply, apart: str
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
    if faults := wrong_values(reply):
        return [*results, Result(CHECK, "failed", "wrong-result", f"{device}: {faults}.", fix)]
    alone = "" if copies else "it loads no other ROCm, and "
    message = f"{alone}in that process, on {device}, {test.claim}."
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
