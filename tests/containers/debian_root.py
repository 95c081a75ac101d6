"""A Debian root with a shell and little more, entered with bubblewrap."""

import os
from pathlib import Path

from debian.debfile import DebFile

from rocm_stack.sources.debian_archive import read_suites
from rocm_stack.sources.download import download_source
from rocm_stack.sources.mirror import choose_mirror
from rocm_stack.sources.signatures import trusted_fingerprints
from rocm_stack.sources.store import writing_to_cache
from rocm_stack.sources.transport import Client
from rocm_stack.system.cache import Cache
from user import ROOT, run

SUITE = "bookworm"
# A part of what every Debian image has.
PACKAGES = (
    *("base-files", "bash", "coreutils", "dash", "gzip", "libc-bin", "tar"),
    *("libacl1", "libattr1", "libc6", "libgcc-s1", "libgmp10", "libpcre2-8-0", "libselinux1"),
    "libtinfo6",
)
PATH = "/usr/local/bin:/usr/bin:/bin"


def create(root: Path, packages=PACKAGES):
    cache = Cache.from_environment()
    with writing_to_cache(cache):
        debs = read_suites([SUITE], packages, trusted_fingerprints(ROOT), cache, None)[SUITE].debs
    mirror = choose_mirror(None, cache)
    for deb in map(debs.get, packages):
        download_source(Client(), f"{mirror.url}/{deb.path}", deb, cache)
        with DebFile(cache.downloads / deb.cached_name) as file:
            file.data.tgz().extractall(root, filter="tar")


def inside(root, *command, shared=None, variables=None, network=False, **options):
    """`shared` maps paths in the root to the host's, which it gets read-only."""
    mounts = [w for there, here in (shared or {}).items() for w in ("--ro-bind", here, there)]
    settings = {"PATH": PATH, "HOME": "/root", **(variables or {})}
    return run(
        *("bwrap", "--unshare-user", "--uid", 0, "--gid", 0, "--die-with-parent"),
        *([] if network else ["--unshare-net"]),
        *("--bind", root, "/", "--dev", "/dev", "--bind", "/proc", "/proc", *mounts),
        *("--ro-bind", "/sys", "/sys", "--chdir", "/", "--clearenv"),
        *(word for name, value in settings.items() for word in ("--setenv", name, value)),
        *command,
        env={"PATH": os.environ["PATH"]},
        **options,
    )
