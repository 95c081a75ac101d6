"""Changes a library's constant strings in place."""

from collections.abc import Sequence
from pathlib import Path

from repack import RepackError
from repack.elf import Elf
from repack.linking import patchelf

_UNVERSIONED_HIP = "libamdhip64.so"
_LEAK_WARNING = b"Warning: Resource leak detected by "


def replace_text(elf: Elf, old: bytes, new: bytes) -> None:
    """Overwrite `old` wherever a string starts with it. The rest, which others may share, stays."""
    if len(new) > len(old):
        raise RepackError(f"{new!r} does not fit in the place of {old!r}")
    section = elf.section(".rodata")
    strings = elf.contents(section)
    if b"\0" + old not in strings:
        raise RepackError(f"{elf.name} has no text {old!r}")
    elf.put(section.offset, strings.replace(b"\0" + old, b"\0" + new + old[len(new) :]))


def silence_leak_warnings(runtime: Path) -> list[str]:
    """Only a build with assertions prints them, and does so as nearly every program exits."""
    elf = Elf.read(runtime)
    replace_text(elf, _LEAK_WARNING, b"\0")
    elf.write(runtime)
    return [f"{runtime.name}: its warnings of leaks at exit are empty"]


def ignore_variables(library: Path, names: Sequence[str]) -> list[str]:
    """It then asks for the variable with an empty name, which is never set."""
    elf = Elf.read(library)
    for name in names:
        replace_text(elf, f"{name}\0".encode(), b"\0")
    elf.write(library)
    return [f"{library.name}: does not read {', '.join(names)}"]


def open_own_hip(library: Path, hip: Path) -> list[str]:
    """It opens HIP by the name that only hip-devel has, and any other ROCm.

    The soname is too long for that place, so it gets a link with a shorter name.
    """
    soname = patchelf(hip, "--print-soname").strip()
    link = hip.with_name(soname.replace("amdhip64", "amdhip"))
    if not link.is_symlink():
        link.symlink_to(soname)
    elf = Elf.read(library)
    replace_text(elf, f"{_UNVERSIONED_HIP}\0".encode(), f"{link.name}\0".encode())
    elf.write(library)
    return [f"{library.name}: opens {link.name} in place of {_UNVERSIONED_HIP}"]
