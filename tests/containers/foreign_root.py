"""A Linux that is not Debian, made of conda-forge's packages, and an ordinary user in it."""

import hashlib
import json
import os
import shutil
import sys
from dataclasses import dataclass, field
from pathlib import Path

from rocm_stack.build.forge_mirror import conda_forge
from rocm_stack.system.cache import Cache, locked
from solver.clients import certificates
from user import MICROMAMBA, ROOT, run

HOME = "/home/Ada Lovelace"
CHECKOUT = f"{HOME}/rocm-stack"
CACHE = f"{HOME}/.cache/rocm-stack"
UID = 1000
# What every distribution has, and all that is on PATH unless a test adds to it.
BASE = ("bash", "coreutils", "grep", "sed")
# The glibc and the Python are RHEL 9's: the oldest that we support.
_PACKAGES = (*BASE, "sysroot_linux-64=2.34", "python=3.9", "pip", "util-linux")
_OPTIONAL = ("bzip2", "curl", "tar", "uv")
_BUNDLE = "/etc/pki/tls/certs/ca-bundle.crt"
_BUNDLE_VARIABLES = "SSL_CERT_FILE", "CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE", "PIP_CERT"


def distribution():
    """The prefix that holds its programs, installed into the cache once."""
    cache, specs = Cache.from_environment(), (*_PACKAGES, *_OPTIONAL)
    prefix = cache.root / "test/foreign" / hashlib.sha256(str(specs).encode()).hexdigest()[:12]
    with locked(prefix.with_suffix(".lock"), "the foreign root"):
        if not (prefix / ".complete").exists():
            shutil.rmtree(prefix, ignore_errors=True)
            run(
                *(MICROMAMBA, "create", "--yes", "--prefix", prefix, "--override-channels"),
                *("-c", conda_forge(), *specs),
                env=certificates() | os.environ | {"CONDA_PKGS_DIRS": str(cache.root / "pkgs")},
            )
            (prefix / ".complete").touch()
    return prefix.resolve()


@dataclass
class Machine:
    folder: Path
    prefix: Path
    mounts: list = field(default_factory=list)
    """More of bubblewrap's options."""

    @classmethod
    def create(cls, folder, prefix):
        machine = cls(folder, prefix)
        for name in ("usr/bin", "etc", CHECKOUT, "tmp", "var/tmp"):
            machine.path(name).mkdir(parents=True)
        for name in ("tmp", "var/tmp"):
            machine.path(name).chmod(0o1777)
        glibc = prefix / "x86_64-conda-linux-gnu/sysroot/lib64"
        links = {"bin": "usr/bin", "usr/bin/sh": "bash", "lib64": glibc, "usr/lib64": glibc}
        for name, target in links.items():
            machine.path(name).symlink_to(target)
        machine.path("etc/passwd").write_text(f"ada:x:{UID}:{UID}::{HOME}:/bin/bash\n")
        machine.path("etc/group").write_text(f"ada:x:{UID}:\n")
        machine.path("etc/os-release").write_text('ID="rocky"\nID_LIKE="rhel centos fedora"\n')
        for package in BASE:
            (record,) = prefix.glob(f"conda-meta/{package}-[0-9]*.json")
            files = map(Path, json.loads(record.read_bytes())["files"])
            machine.add(*(file.name for file in files if file.parent == Path("bin")))
        machine.add("flock")
        return machine

    def path(self, inside):
        return self.folder / str(inside).lstrip("/")

    def add(self, *programs):
        for name in programs:
            self.path(f"usr/bin/{name}").symlink_to(self.prefix / "bin" / name)

    def share(self, here, there=None):
        self.mounts += ["--bind", here, there or here]

    def borrow_tools(self):
        """For a test that need not wait for the tool environment."""
        name = hashlib.sha256((ROOT / "environment.yml").read_bytes()).hexdigest()[:12]
        self.path(f"{CACHE}/tools").mkdir(parents=True)
        self.path(f"{CACHE}/tools/{name}").symlink_to(sys.prefix)
        self.mounts += ["--ro-bind", sys.prefix, sys.prefix]

    def run(self, *command, variables=None, **options):
        """From the checkout. Of the host's settings it gets only those that reach the network."""
        bundle = certificates().get("CONDA_SSL_VERIFY", _BUNDLE)
        shared = {self.prefix: self.prefix, "/sys": "/sys", _BUNDLE: bundle}
        shared |= {name: name for name in ("/etc/hosts", "/etc/resolv.conf", "/etc/pip.conf")}
        for path in ROOT.iterdir():
            if path.name not in (".git", "env", "channel"):
                shared[f"{CHECKOUT}/{path.name}"] = path
        kept = ("ROCM_STACK_CONDA_FORGE", "ROCM_STACK_DEBIAN_MIRROR", "PIP_INDEX_URL")
        settings = {
            **{k: v for k, v in os.environ.items() if k in kept or "proxy" in k.lower()},
            **dict.fromkeys(_BUNDLE_VARIABLES, _BUNDLE),
            **{"PATH": "/usr/bin", "HOME": HOME, "ROCM_STACK_DEBIAN_SNAPSHOT": "off"},
            **(variables or {}),
        }
        return run(
            *(shutil.which("bwrap"), "--unshare-user", "--uid", UID, "--gid", UID),
            *("--bind", self.folder, "/", "--dev", "/dev", "--bind", "/proc", "/proc"),
            *(word for there, here in shared.items() for word in ("--ro-bind-try", here, there)),
            *(*self.mounts, "--die-with-parent", "--chdir", CHECKOUT, *command),
            env=settings,
            **options,
        )
