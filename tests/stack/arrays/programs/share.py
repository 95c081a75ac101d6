"""A pytest plugin that keeps a seeded share of CuPy's tests, and writes each one's outcome."""

import ctypes
import json
import random
from collections import defaultdict
from itertools import chain, zip_longest

BLOCKING_SYNC = 4


def pytest_addoption(parser):
    parser.addoption("--share", type=int, help="how many cases to keep")
    parser.addoption("--seed", type=int, default=1)
    parser.addoption("--outcomes", help="a file to add a JSON line to, for each case")


class Types:
    """CuPy's own means to loop over fewer dtypes, but for an order that its sets do not have."""

    def __init__(self, seed):
        self.random = random.Random(seed)

    def sample(self, choices, count):
        def name(choice):
            return str(sorted(map(str, choice.items())) if isinstance(choice, dict) else choice)

        return self.random.sample(sorted(choices, key=name), count)


def pytest_configure(config):
    from cupy.testing import _loops

    # A host that spins while it waits takes a core from the virtual GPU.
    ctypes.CDLL("libamdhip64.so.7").hipSetDeviceFlags(BLOCKING_SYNC)
    _loops._subsample_rng = Types(config.option.seed)
    if config.option.outcomes and not hasattr(config, "workerinput"):
        config.pluginmanager.register(Outcomes(config.option.outcomes))


def pytest_collection_modifyitems(config, items):
    """One case of each function before a second of any. Those that upstream skips do not count."""
    from _pytest.skipping import evaluate_skip_marks

    if config.option.share is None:
        return
    by_function = defaultdict(list)
    for item in sorted(items, key=lambda item: item.nodeid):
        unfit = item.get_closest_marker("slow") or item.get_closest_marker("multi_gpu")
        if not unfit and not evaluate_skip_marks(item):
            # Some classes are copied for each set of parameters.
            owner = item.cls.__name__.partition("_param_")[0] if item.cls else ""
            by_function[item.path, owner, item.originalname].append(item)
    shuffle, groups = random.Random(config.option.seed).shuffle, [*by_function.values()]
    for each in (groups, *groups):
        shuffle(each)
    kept = {*[*filter(None, chain(*zip_longest(*groups)))][: config.option.share]}
    config.hook.pytest_deselected(items=[item for item in items if item not in kept])
    items[:] = [item for item in items if item in kept]


class Outcomes:
    def __init__(self, file):
        self.file = file

    def pytest_runtest_logreport(self, report):
        if report.passed and report.when != "call":
            return
        outcome, text = report.outcome, report.longreprtext
        if hasattr(report, "wasxfail") and report.skipped:
            outcome = "marked"
        elif text.startswith("[XPASS(strict)]"):
            outcome = "passed"
        line = {"case": report.nodeid, "outcome": outcome, "seconds": round(report.duration, 1)}
        with open(self.file, "a") as file:  # noqa: PTH123
            print(json.dumps(line | {"text": text[-3000:]}), file=file)
