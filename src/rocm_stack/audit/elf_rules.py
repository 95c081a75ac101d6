"""The rules that one binary's own headers decide."""

import re
from collections.abc import Iterator

from rocm_stack.audit.host_elf import HostElf
from rocm_stack.audit.rules import Violation


def header_violations(elf: HostElf) -> Iterator[Violation]:
    if elf.runpath is not None:
        yield "runpath", f"has DT_RUNPATH {elf.runpath!r}, where DT_RPATH is needed"
    for search_path in filter(None, (elf.rpath, elf.runpath)):
        for folder in search_path.split(":"):
            if not re.match(r"\$(ORIGIN|\{ORIGIN\})(/|$)", folder):
                yield "absolute-rpath", f"searches {folder!r}, which does not start with $ORIGIN"
    if elf.executable_stack:
        yield "executable-stack", "its PT_GNU_STACK is executable or absent"
    if not elf.relro:
        yield "no-relro", "no PT_GNU_RELRO covers its writable data"
    if ".hip_fatbin" in elf.sections:
        yield "device-code", "has a .hip_fatbin section"
    elif elf.bundle_offset is not None:
        yield "device-code", f"holds an offload bundle at offset {elf.bundle_offset:#x}"
