"""Which tests run: by what they need, by target, and without those that have already passed."""

import re
from pathlib import Path

# A test that uses one of these fixtures, however indirectly, needs what the marker names.
_MARKED_BY = {
    "built": {"channel", "all_blas", "whole"},
    "builder": {"no_forge", "rendered"},
}


def pytest_addoption(parser):
    parser.addoption("--gfx", help="of the cases that name targets, only those with one of these")
    parser.addoption("--passed", type=Path, help="a file of tests to leave out; passes are added")


def pytest_configure(config):
    if file := config.getoption("passed"):
        config.pluginmanager.register(Progress(file))


def pytest_itemcollected(item):
    for marker, fixtures in _MARKED_BY.items():
        if fixtures & {*item.fixturenames}:
            item.add_marker(marker)
    case = item.name.partition("[")[2].removesuffix("]")
    if any(re.search(*mark.args, case) for mark in item.iter_markers("full_for")):
        item.add_marker("full")


def pytest_collection_modifyitems(config, items):
    if text := config.getoption("gfx"):
        wanted = {*text.split(",")}
        _keep(config, items, lambda item: not _targets(item) or _targets(item) & wanted)


def _targets(item):
    return {*re.findall(r"gfx[0-9a-f]+", item.name.partition("[")[2])}


def _keep(config, items, wanted):
    config.hook.pytest_deselected(items=[item for item in items if not wanted(item)])
    items[:] = filter(wanted, items)


class Progress:
    """Written after each test, since a run of hours may be killed."""

    def __init__(self, file):
        self.file, self.sound = file, {}

    def pytest_collection_modifyitems(self, config, items):
        passed = {*self.file.read_text().splitlines()}
        _keep(config, items, lambda item: item.nodeid not in passed)

    def pytest_runtest_logreport(self, report):
        self.sound[report.nodeid] = self.sound.get(report.nodeid, True) and report.passed
        if report.when == "teardown" and self.sound[report.nodeid]:
            with self.file.open("a") as file:
                print(report.nodeid, file=file)
