"""Makes comgr's LLVM private, so that it installs and loads beside conda-forge's."""

from pathlib import Path

from .elf import Elf
from .floors import drop_dependencies
from .linking import needed, patchelf
from .symbol_versions import rename_version

# For the static analyser's solver, the line editor, Windows manifests and the IR
# interpreter. comgr's interface reaches none of them.
_UNUSED = {
    "libz3": ["Z3_*"],
    "libedit": ["el_*", "history", "history_*"],
    "libxml2": ["xml*"],
    "libffi": ["ffi_*"],
}


def privatize(comgr: Path) -> list[str]:
    """Rename the file, soname and symbol version of the LLVM beside comgr. Returns the edits."""
    (public,) = [soname for soname in needed(comgr) if soname.startswith("libLLVM.so.")]
    release = public.removeprefix("libLLVM.so.")
    llvm = (comgr.parent / public).rename(comgr.parent / f"libamd_comgr_llvm.so.{release}")
    for library in (llvm, comgr):
        elf = Elf.read(library)
        rename_version(elf, f"LLVM_{release}", f"ROCM_{release}")
        elf.write(library)
    patchelf(llvm, "--set-soname", llvm.name)
    patchelf(comgr, "--replace-needed", public, llvm.name)
    patterns = [pattern for patterns in _UNUSED.values() for pattern in patterns]
    drop_dependencies(llvm, _UNUSED, patterns, "rocm_compat_unavailable")
    return [
        f"{public}: renamed to {llvm.name}, and its symbol version to ROCM_{release}",
        f"{llvm.name}: unlinked from {', '.join(_UNUSED)}",
        f"{comgr.name}: linked to {llvm.name}",
    ]
