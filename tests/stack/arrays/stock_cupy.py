"""Upstream's wheel on Debian's libraries, both unchanged, to say whose a failure is."""

import os
import zipfile

from matrix_cases import VARIANTS
from rocm_bench.cupy import debian_libraries, wheel
from rocm_bench.debian_peer import DebianPeers
from rocm_stack.system.cache import Cache
from stack.arrays.cupy_suite import NEEDS
from user import micromamba_create, run

# Debian has no roctracer. The wheel needs these in order to load, and no test calls them.
_ROCTRACER = "void roctracer_start(void) {} void roctracer_stop(void) {}"


def stock_python(folder, channel, ours):
    """A command line, and its variables. `ours` lends the hipcc that CuPy asks for headers."""
    cache, python = Cache.from_environment(), VARIANTS.default_python
    peers = DebianPeers(VARIANTS, cache, folder, None)
    debian = debian_libraries(peers, "hiprtc_builtins")
    (hip,) = debian.libraries.glob("libamdhip64.so.?")
    hip.with_suffix("").symlink_to(hip.name)
    (versions := folder / "versions").write_text("ROCTRACER_4.0 { roctracer_*; };")
    compiler = os.environ.get("CC", "cc"), "-shared", "-xc", "-", f"-Wl,--version-script={versions}"
    run(*compiler, "-o", debian.libraries / "libroctracer64.so.4", input=_ROCTRACER, stdin=None)

    micromamba_create(folder / "env", channel, f"python={python}", *NEEDS)
    with zipfile.ZipFile(cache.downloads / wheel(VARIANTS).cached_name) as archive:
        archive.extractall(folder / f"env/lib/python{python}/site-packages")
    return [*debian.loader, folder / "env/bin/python"], {"ROCM_HOME": ours, "PATH": ours / "bin"}
