"""The real clients, and a user who works with one of them in a folder of their own."""

import hashlib
import json
import os
import re
import shlex
import shutil
import ssl
from dataclasses import dataclass
from pathlib import Path

import tomllib

from rocm_stack.build.forge_mirror import conda_forge
from rocm_stack.system.cache import Cache, locked
from solver.empty_packages import write_channel
from user import MICROMAMBA, ROOT, run

CLIENTS = ("conda", "mamba", "micromamba", "pixi")
BINDINGS = "llama-cpp-python=*=rocm*"

_NO_SOLUTION = re.compile("Could not solve for environment specs|Cannot solve the request")
_PIXI_MANIFEST = """\
[workspace]
channels = {channels}
channel-priority = "disabled"
platforms = ["linux-64"]
[system-requirements]
libc = "2.34"
"""


def install_clients():
    """Each client's program, installed into the cache once."""
    cache, programs = Cache.from_environment(), {}
    for specs in tomllib.loads(Path(__file__).with_name("clients.toml").read_text()).values():
        prefix = cache.root / "test/clients" / hashlib.sha256(str(specs).encode()).hexdigest()[:12]
        with locked(prefix.with_suffix(".lock"), "the clients"):
            if not (prefix / ".complete").exists():
                shutil.rmtree(prefix, ignore_errors=True)
                run(
                    *(MICROMAMBA, "create", "--yes", "--prefix", prefix, "--override-channels"),
                    *("-c", conda_forge(), *specs),
                    env=certificates() | os.environ | {"CONDA_PKGS_DIRS": str(cache.root / "pkgs")},
                )
                (prefix / ".complete").touch()
        programs |= {name: prefix / "bin" / name for name in (s.split("=")[0] for s in specs)}
    return programs


def certificates():
    """conda-forge's clients trust only their own bundle, which lacks a company's or a proxy's."""
    names = "CONDA_SSL_VERIFY", "MAMBA_SSL_VERIFY", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"
    found = next(filter(None, map(os.environ.get, names)), ssl.get_default_verify_paths().cafile)
    return dict.fromkeys(names[:2], found) if found else {}


def documented(heading, client):
    """The client's commands under a heading of docs/install.md."""
    section = (ROOT / "docs/install.md").read_text().split(f"\n### {heading}\n")[1]
    lines = section.split("```")[1].splitlines()
    commands = [shlex.split(line) for line in lines]
    found = [words[1:] for words in commands if words[:1] == [client.removeprefix("micro")]]
    assert found, f"'{heading}' has no command for {client}"
    return found


def unsolvable(result):
    return result.returncode != 0 and bool(_NO_SOLUTION.search(result.stdout))


@dataclass
class User:
    client: str
    program: Path
    folder: Path
    forge: str
    """What stands for conda-forge."""

    def publish(self, *groups):
        write_channel(self.folder / "channel", [r for group in groups for r in group.values()])
        # As when the cached index expires: its time stamp is too coarse for a test's pace.
        for index_cache in ("pkgs/cache", "pixi/repodata"):
            shutil.rmtree(self.folder / index_cache, ignore_errors=True)

    def run(self, *words, check=True):
        own = ("CONDA", "_CONDA", "MAMBA", "PIXI", "RATTLER", "XDG", "PYTHON")
        environment = {k: v for k, v in os.environ.items() if not k.startswith(own)} | {
            **certificates(),
            "HOME": str(self.folder / "home"),
            "MAMBA_ROOT_PREFIX": str(self.folder / "root"),
            "CONDA_PKGS_DIRS": str(self.folder / "pkgs"),
            "PIXI_CACHE_DIR": str(self.folder / "pixi"),
            # An environment file adds to the configured channels, which must not be `defaults`.
            "CONDA_CHANNELS": self.forge,
            "CONDA_ALWAYS_YES": "true",
            "MAMBA_ALWAYS_YES": "true",
            "CONDA_NUMBER_CHANNEL_NOTICES": "0",
            "CONDA_NOTIFY_OUTDATED_CONDA": "false",
        }
        words = [self.forge if word == "conda-forge" else word for word in words]
        return run(self.program, *words, cwd=self.folder, env=environment, check=check)

    def follow(self, heading, instead=None, check=True):
        """Run the documented commands, with other words in the place of some."""
        commands, instead = documented(heading, self.client), instead or {}
        assert instead.keys() <= {word for command in commands for word in command}
        for command in commands:
            words = [new for word in command for new in instead.get(word, [word])]
            if (result := self.run(*words, check=check)).returncode:
                break
        return result

    def install(self, *targets, also=()):
        specs = [*(f"rocm-{target}=*" for target in targets), *also]
        self.follow("Install", {"rocm-gfx1100=*": specs})

    def add(self, target):
        self.follow("Add a target", {"rocm-gfx1030=*": [f"rocm-{target}=*"]})

    def change_rocm(self, version, check=True):
        instead = {"rocm-version=7.2": [f"rocm-version={version}"]}
        return self.follow("Change the ROCm version", instead, check)

    def use_example(self, name):
        text = (ROOT / "examples" / name).read_text()
        copy = self.folder / "examples" / name
        copy.parent.mkdir(exist_ok=True)
        copy.write_text(re.sub(r'conda-forge(?=$|")', self.forge, text, flags=re.M))
        other = name.endswith(".yml") and {"examples/gfx1100.yml": [f"examples/{name}"]}
        return self.follow("Example files", other)

    def create_carelessly(self, *specs):
        """With conda-forge first and no strict priority, so that only the pins protect us."""
        shutil.rmtree(self.folder / "llm", ignore_errors=True)
        channels = [self.forge, (self.folder / "channel").as_uri()]
        if self.client == "pixi":
            (self.folder / "llm").mkdir()
            manifest = _PIXI_MANIFEST.format(channels=json.dumps(channels))
            (self.folder / "llm/pixi.toml").write_text(manifest)
            return self.run("add", "-m", "llm", *specs, check=False)
        options = ["--override-channels", *(f"--channel={channel}" for channel in channels)]
        return self.run("create", "-p", "./llm", *options, *specs, check=False)

    @property
    def prefix(self):
        (found,) = self.folder.glob("*/.pixi/envs/default" if self.client == "pixi" else "llm")
        return found

    @property
    def installed(self):
        records = (json.loads(file.read_bytes()) for file in self.prefix.glob("conda-meta/*.json"))
        return {record["name"]: record for record in records}

    @property
    def builds(self):
        return {name: record["build"] for name, record in self.installed.items()}
