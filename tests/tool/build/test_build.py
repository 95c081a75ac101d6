"""`rocm-stack build` with the real rattler-build, on tiny recipes."""

import hashlib
import os
import re
import signal
import time

import psutil
import pytest

from rocm_stack.channel.repodata import records
from user import micromamba_create, run

pytestmark = pytest.mark.usefixtures("no_forge")


def packages(checkout):
    """The channel's package names, after checking its index against its files."""
    channel = checkout.root / "channel"
    indexed = records(channel)
    assert {channel / entry for entry in indexed} == set(channel.glob("*/*.conda"))
    for entry, record in indexed.items():
        assert hashlib.sha256((channel / entry).read_bytes()).hexdigest() == record["sha256"]
    return sorted(record["name"] for record in indexed.values())


def built(output):
    return [line.split()[1] for line in output.splitlines() if line.startswith("[")]


def test_builds_in_order_and_again_only_what_a_change_reaches(checkout, tmp_path):
    checkout.recipe("demo-app", host=["demo-lib"], run=["demo-lib"])
    checkout.recipe("demo-lib")
    checkout.recipe("demo-other")
    first = built(checkout.run("build").stdout)
    assert first.index("demo-lib") < first.index("demo-app")
    assert built(checkout.run("build").stdout) == []

    for text, expected in (("edited", ["demo-lib", "demo-app"]), ("demo-lib", [])):
        (checkout.root / "packages/demo-lib/data").write_text(text)
        assert built(checkout.run("build").stdout) == expected
        assert packages(checkout) == ["demo-app", "demo-lib", "demo-other"]
        prefix = tmp_path / text
        micromamba_create(prefix, checkout.root / "channel", "demo-app")
        assert (prefix / "share/demo-lib").read_text() == text


def test_a_package_that_pins_a_replaced_build_leaves_the_channel(checkout):
    checkout.recipe("demo-lib")
    pin = '${{ pin_compatible("demo-lib", exact=True) }}'
    checkout.recipe("demo-app", host=["demo-lib"], run=[pin])
    checkout.run("build")
    (checkout.root / "packages/demo-lib/data").write_text("edited")
    assert "Removed demo-app-1" in checkout.run("build", "demo-lib").stdout
    assert packages(checkout) == ["demo-lib"]


@pytest.mark.parametrize("victim", ["linux-64/repodata.json", "linux-64/*.conda"])
def test_a_damaged_channel_is_repaired_without_building(checkout, victim):
    checkout.recipe("demo-lib")
    checkout.run("build")
    next((checkout.root / "channel").glob(victim)).write_text("{")
    assert built(checkout.run("build").stdout) == []
    assert packages(checkout) == ["demo-lib"]


def test_a_failure_names_its_log(checkout):
    checkout.recipe("demo-lib", script="echo the compiler is unhappy; exit 3")
    result = checkout.run("build", check=False)
    (log,) = checkout.cache.glob("logs/demo-lib-*.log")
    assert result.returncode == 1
    assert f"Fix: read the log, {log}" in result.stdout
    assert "the compiler is unhappy" in result.stdout
    assert "the compiler is unhappy" in log.read_text()


def test_a_build_that_lost_a_race_for_the_package_cache_gets_one_more_try(checkout, tmp_path):
    lose = f"echo >> {tmp_path}/tries; echo Failed to resolve dependencies: failed to link; exit 1"
    checkout.recipe("demo-lib", script=lose)
    assert checkout.run("build", check=False).returncode == 1
    assert (tmp_path / "tries").read_text() == "\n\n"


def test_an_audit_finding_fails_the_build_and_keeps_the_package_out(checkout):
    checkout.recipe("demo-lib", script='echo "look in /opt/rocm" > "$PREFIX/settings"')
    result = checkout.run("build", check=False)
    assert result.returncode == 1
    assert "opt-rocm: demo-lib: settings" in result.stdout
    assert packages(checkout) == []


def test_two_packages_may_not_own_one_path(checkout):
    for name in ("demo-a", "demo-b"):
        checkout.recipe(name, script='cp data "$PREFIX/same"')
    result = checkout.run("build", check=False)
    assert result.returncode == 1
    assert re.search(r"two-owners: demo-(a: .* demo-b|b: .* demo-a)", result.stdout)


@pytest.mark.parametrize(
    ("number", "send"),
    [(signal.SIGINT, os.killpg), (signal.SIGTERM, os.kill), (signal.SIGKILL, os.killpg)],
    ids=["ctrl-c", "kill", "kill -9"],
)
def test_an_interrupted_build_finishes_the_next_time(checkout, tmp_path, number, send):
    marker = tmp_path / "started"
    stall = (
        f"test -e {marker} || {{ echo $$ > {marker}.new; mv {marker}.new {marker}; sleep 100; }}"
    )
    checkout.recipe("demo-lib")
    checkout.recipe("demo-app", run=["demo-lib"], script=f'{stall}; cp data "$PREFIX/app"')
    first = checkout.start("build")
    while not marker.exists():
        assert first.poll() is None, first.stderr.read()
        time.sleep(0.05)
    script = psutil.Process(int(marker.read_text()))
    send(first.pid, number)
    assert "Traceback" not in first.communicate(timeout=30)[1]

    assert built(checkout.run("build", timeout=60).stdout) == ["demo-app"]
    assert packages(checkout) == ["demo-app", "demo-lib"]
    assert not script.is_running() or script.status() == psutil.STATUS_ZOMBIE


def test_two_commands_at_once_build_each_package_once(checkout):
    checkout.recipe("demo-lib")
    checkout.recipe("demo-app", run=["demo-lib"])
    commands = [checkout.start("build") for _ in range(2)]
    output = "".join(command.communicate(timeout=120)[1] for command in commands)
    assert [command.returncode for command in commands] == [0, 0], output
    assert sorted(built(output)) == packages(checkout) == ["demo-app", "demo-lib"]


@pytest.mark.parametrize("full", ["cache/work", "checkout/channel"])
def test_a_full_disk_is_named_and_the_next_run_finishes(checkout, tmp_path, full):
    checkout.recipe("demo-lib")
    folder = tmp_path / full
    folder.mkdir()
    mount = 'mount -t tmpfs -o size=4k none "$0" && exec "$@"'
    unshare = "unshare", "--map-root-user", "--mount", "sh", "-c", mount, folder
    if run(*unshare, "true", check=False).returncode:
        pytest.skip("this machine does not let us mount a small disk")
    result = run(*unshare, "scripts/rocm-stack", "build", check=False, **checkout.options())
    assert result.returncode == 1
    assert "is full.\nFix: free some space" in result.stdout
    assert "Traceback" not in result.stdout
    checkout.run("build")
    assert packages(checkout) == ["demo-lib"]
