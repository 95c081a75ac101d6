"""Builds that start with none of the cache's packages, yet need not wait for a compile."""

import pytest

from rocm_stack.system.cache import Cache
from user import run


def on_new_machine(folder, *command, **options):
    """Its cache is `folder`/cache, but has the usual path, so that ccache knows the compiles."""
    if run("bwrap", "--dev-bind", "/", "/", "true", check=False).returncode:
        pytest.skip("this machine does not let bubblewrap make a namespace")
    cache = Cache.from_environment().root
    (folder / "cache").mkdir(parents=True, exist_ok=True)
    mounts = ["--dev-bind", "/", "/", "--bind", folder / "cache", cache]
    for shared in ("tools", "downloads", "debs", "rattler", "ccache"):
        mounts += ["--bind-try", cache / shared, cache / shared]
    return run("bwrap", *mounts, *command, cwd=folder, timeout=None, **options).stdout
