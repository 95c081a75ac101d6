"""The launcher on a machine with no conda client."""

import base64
import re
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import rattler
import requests

from containers.foreign_root import CACHE
from rocm_stack.build.forge_mirror import conda_forge
from rocm_stack.system.cache import Cache
from rocm_stack.system.made_once import cached
from solver.clients import install_clients
from user import MICROMAMBA, ROOT

pytestmark = pytest.mark.builder

CLIENT = f"{CACHE}/bin/micromamba"
VERSION = re.search("_version=(.*)", (ROOT / "scripts/launcher/client.sh").read_text())[1]
FILE = f"linux-64/micromamba-{VERSION}-0.tar.bz2"
FOR_A_MIRROR = pytest.mark.parametrize("programs", ["curl tar bzip2", "python3"])


def start(machine, check=True, **variables):
    return machine.run("scripts/rocm-stack", "--help", variables=variables, check=check)


def assert_sets_up_a_client(machine, **variables):
    assert f"micromamba is now at '{CLIENT}'" in start(machine, **variables).stdout
    assert machine.run(CLIENT, "--version").stdout == f"{VERSION}\n"


@pytest.fixture(autouse=True)
def tools(machine):
    machine.borrow_tools()


@pytest.fixture(scope="module")
def package():
    def download(file):
        response = requests.get(rattler.Channel(conda_forge()).base_url + FILE, timeout=60)
        response.raise_for_status()
        file.write_bytes(response.content)

    return cached(Cache.from_environment(), f"micromamba-{VERSION}", download).read_bytes()


class _Mirror(BaseHTTPRequestHandler):
    def do_GET(self):
        login = "Basic " + base64.b64encode(b"ada:top/secret").decode()
        if (self.path, self.headers["Authorization"]) != (f"/forge/{FILE}", login):
            return self.send_error(403)
        self.send_response(200)
        self.end_headers()
        self.wfile.write(self.server.package)

    def log_message(self, *_):
        pass


@pytest.fixture
def mirror(package):
    with ThreadingHTTPServer(("127.0.0.1", 0), _Mirror) as server:
        server.package = package
        server.url = f"http://ada:top%2Fsecret@127.0.0.1:{server.server_port}/forge/"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_pip_is_enough_and_is_needed_only_once(machine):
    machine.add("python3")
    assert_sets_up_a_client(machine)
    machine.path("usr/bin/python3").unlink()
    assert "micromamba" not in start(machine).stdout


@pytest.mark.full
def test_venv_is_enough(machine, tmp_path):
    machine.add("python3")
    (tmp_path / "nothing").mkdir()
    machine.share(tmp_path / "nothing", machine.prefix / "lib/python3.9/site-packages")
    assert machine.run("python3", "-m", "pip", check=False).returncode
    assert_sets_up_a_client(machine)


@pytest.mark.full
def test_uv_is_enough(machine):
    machine.add("uv")
    # In the place of one that uv has installed, which is not on PATH either.
    python = {"UV_PYTHON_SEARCH_PATH": str(machine.prefix / "bin"), "UV_PYTHON_DOWNLOADS": "never"}
    assert_sets_up_a_client(machine, **python)


@pytest.mark.full
def test_pixi_is_enough(machine):
    pixi = install_clients()["pixi"].resolve()
    machine.share(pixi.parents[1])
    machine.path("usr/bin/pixi").symlink_to(pixi)
    assert_sets_up_a_client(machine)
    machine.run(CLIENT, "search", "--channel", conda_forge(), "micromamba")


@FOR_A_MIRROR
def test_the_users_mirror_serves_it(machine, mirror, programs):
    machine.add(*programs.split())
    assert_sets_up_a_client(machine, ROCM_STACK_CONDA_FORGE=mirror.url)
    assert "secret" not in machine.path(f"{CACHE}/logs/client.log").read_text()


@FOR_A_MIRROR
def test_a_changed_package_is_not_used(machine, mirror, programs):
    machine.add(*programs.split())
    mirror.package += b"\0"
    result = start(machine, check=False, ROCM_STACK_CONDA_FORGE=mirror.url)
    assert result.returncode == 1 and "client.log, check the network" in result.stdout
    log = machine.path(f"{CACHE}/logs/client.log").read_text()
    assert "checksum" in log and "Traceback" not in log
    assert not machine.path(CLIENT).exists()


@pytest.mark.parametrize("variable", ["MAMBA_EXE", "CONDA_EXE"])
def test_a_client_behind_a_shell_function_is_found(machine, variable):
    machine.share(shutil.which(MICROMAMBA), "/opt/client")
    assert "setting up" not in start(machine, **{variable: "/opt/client"}).stdout


@pytest.mark.parametrize(
    ("os_release", "advice"),
    [
        ("ID=ubuntu\nID_LIKE=debian", "sudo apt install python3-pip"),
        ('ID="rocky"\nID_LIKE="rhel centos fedora"', "sudo dnf install python3-pip"),
        ("ID=cachyos\nID_LIKE=arch", "sudo pacman -S python-pip"),
        ('ID="opensuse-tumbleweed"', "sudo zypper install"),
        ("", "install micromamba, or Python"),
    ],
    ids=["ubuntu", "rocky", "cachyos", "opensuse", "unknown"],
)
def test_with_no_route_it_names_the_distributions_command(machine, os_release, advice):
    machine.path("etc/os-release").write_text(os_release)
    result = start(machine, check=False)
    assert result.returncode == 1 and advice in result.stdout.partition("\nFix: ")[2]
