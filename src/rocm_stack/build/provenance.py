"""Where a package came from, for the `extra` of its info/about.json."""

import subprocess
from pathlib import Path

import tomllib

from rocm_stack.build.plan import Build
from rocm_stack.sources.lock_file import read_lock


def provenance(build: Build, root: Path, builder: str) -> dict[str, str]:
    lock = read_lock(root)
    locked = lock.shared_sources
    if release := lock.rocm.get(build.rocm):
        locked += [*release.debs.values(), *release.python_files]
    sources = [
        f"{source.package} {source.version} sha256:{source.sha256}"
        for source in locked
        if source.sha256 in build.package.downloads
    ]
    return {
        "rocm_stack": _revision(root),
        "builder": builder,
        "build_key": build.key,
        "sources": "; ".join(sources) or "rocm-stack",
    }


def _revision(root: Path) -> str:
    """The release, and in a git checkout the commit."""
    release = tomllib.loads((root / "pyproject.toml").read_text())["project"]["version"]
    try:
        # Named in full, or git would find a repository that only surrounds the installed tool.
        git = [
            "git",
            "--git-dir=.git",
            "describe",
            "--always",
            "--dirty",
            "--abbrev=40",
            "--exclude=*",
        ]
        commit = subprocess.run(git, cwd=root, capture_output=True, text=True).stdout.strip()
    except FileNotFoundError:
        commit = ""
    return f"release {release}" + (f", commit {commit}" if commit else "")
