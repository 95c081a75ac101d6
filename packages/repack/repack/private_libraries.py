"""Makes a bundled library private, so that it installs and loads beside conda-forge's."""

from pathlib import Path

from repack.elf import Elf
from repack.floors import drop_dependencies
from repack.linking import needed, patchelf
from repack.symbol_versions import rename_versions

# For the static analyser's solver, the line editor, Windows manifests and the IR
# interpreter. comgr's interface reaches none of them.
_UNUSED_IN_LLVM = {
    "libz3": ["Z3_*"],
    "libedit": ["el_*", "history", "history_*"],
    "libxml2": ["xml*"],
    "libffi": ["ffi_*"],
}


def _privatize(
    user: Path, stem: str, new_stem: str, versions: str = "", new_versions: str = ""
) -> tuple[Path, list[str]]:
    """Rename the file, soname and symbol versions of a library that lies beside its one user."""
    (public,) = [soname for soname in needed(user) if soname.startswith(f"{stem}.so.")]
    link = user.parent / public
    private = link.resolve().rename(link.with_name(new_stem + public.removeprefix(stem)))
    link.unlink(missing_ok=True)
    for library in (private, user) if versions else ():
        elf = Elf.read(library)
        rename_versions(elf, versions, new_versions)
        elf.write(library)
    patchelf(private, "--set-soname", private.name)
    patchelf(user, "--replace-needed", public, private.name)
    also = f", and its symbol versions to {new_versions}*" if versions else ""
    return private, [
        f"{public}: renamed to {private.name}{also}",
        f"{user.name}: linked to {private.name}",
    ]


def privatize_llvm(comgr: Path) -> list[str]:
    """Returns the edits."""
    llvm, edits = _privatize(comgr, "libLLVM", "libamd_comgr_llvm", "LLVM_", "ROCM_")
    patterns = [pattern for patterns in _UNUSED_IN_LLVM.values() for pattern in patterns]
    drop_dependencies(llvm, _UNUSED_IN_LLVM, patterns, "rocm_compat_unavailable")
    return [*edits, f"{llvm.name}: unlinked from {', '.join(_UNUSED_IN_LLVM)}"]


def privatize_libelf(rocr: Path) -> list[str]:
    """Returns the edits."""
    return _privatize(rocr, "libelf", "librocr_elf", "ELFUTILS_", "ROCR_ELF_")[1]


def privatize_fmt(rocsolver: Path) -> list[str]:
    """Returns the edits. Its symbols have its major version in their names."""
    return _privatize(rocsolver, "libfmt", "librocsolver_fmt")[1]
