"""What a user does at a shell, for the tests to read like."""

import json
import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

from rocm_stack.build.forge_mirror import conda_forge
from rocm_stack.system.cache import Cache

ROOT = Path(__file__).parents[1]
LAUNCHER = ROOT / "scripts/rocm-stack"
# The user's own, which has their certificates; else the tool environment's.
_CLIENT = os.environ.get("ROCM_STACK_CLIENT", "")
MICROMAMBA = _CLIENT if _CLIENT.endswith("micromamba") else "micromamba"


def run(*command, check=True, timeout=600, **options):
    """The result's stdout has stderr in it too, in order."""
    result = subprocess.run(
        [str(word) for word in command],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        timeout=timeout,
        **{"stdin": subprocess.DEVNULL, **options},
    )
    if check:
        assert result.returncode == 0, result.stdout[-6000:]
    return result


def bare(*command, **options):
    """As under `env -i`: no activation, no PATH, no home."""
    return run(*command, **{**options, "env": options.get("env", {})})


def activated(prefix, *command, **options):
    """In a shell that has only the environment and the base system, and pip's settings."""
    kept = ("PIP_", "SSL_", "HOME", "XDG_")
    variables = {k: v for k, v in os.environ.items() if k.startswith(kept) or "proxy" in k.lower()}
    micromamba = shutil.which(MICROMAMBA)
    environment = variables | {"PATH": "/usr/bin:/bin"}
    return run(micromamba, "run", "--prefix", prefix, *command, env=environment, **options)


def on_virtual(prefix, gfx, *options):
    """The start of a command line that runs on virtual GPUs."""
    return [prefix / "bin/rocm-vgpu", "--gfx", gfx, *options, "--"]


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def copy_checkout(folder):
    """What a clone has. A dotfile in a source folder is a build's input like any other."""
    listed = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in listed.stdout.split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    return folder


def commit_everything(folder):
    git = "git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@example.org"
    for command in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Start"]):
        run(*git, *command)


def dispatches(trace):
    return [json.loads(line) for line in trace.read_text().splitlines()] if trace.exists() else []


@contextmanager
def scratch_copy(prefix, copy):
    """An environment to damage. Its files are hard links: unlink one before rewriting it."""
    run("cp", "-al", prefix, copy)
    # Clients write to these in place.
    shutil.rmtree(copy / "conda-meta")
    shutil.copytree(prefix / "conda-meta", copy / "conda-meta")
    yield copy
    shutil.rmtree(copy, ignore_errors=True)


def micromamba_create(prefix, channel, *specs, under=(), **options):
    return run(
        *under,
        *(MICROMAMBA, "create", "--yes", "--prefix", prefix, "--override-channels"),
        *("-c", channel.as_uri(), "-c", conda_forge(), *specs),
        env=os.environ | {"CONDA_PKGS_DIRS": str(Cache.from_environment().root / "pkgs")},
        **options,
    )
