"""Switches off an optimisation of LLVM 22 that miscompiles kernels; see docs/compile.md.

packages/hipcc/no_hoisting.c makes the same edit to conda-forge's LLVM, in memory.
"""

import re
from pathlib import Path

from repack import RepackError
from repack.elf import Elf
from repack.texts import replace_text

# The code of the pass lies between these two.
_START = "_ZN4llvm24createStructurizeCFGPassEb"
_END = "_ZN4llvm29createTailCallEliminationPassEv"
_SINGLE_SUCCESSOR = "_ZNK4llvm10BasicBlock18getSingleSuccessorEv"
_NO_BLOCK = b"\xb8\0\0\0\0"  # mov $0, %eax
_IN_CACHE_KEYS = b"AMD_COMGR_VERSION_ID"


def switch_off(llvm: Path, comgr: Path) -> list[str]:
    """The hoisting starts by asking for a block's successor, and gives up if there is none."""
    elf = Elf.read(llvm)
    address = {symbol.name: symbol.address for symbol in elf.dynamic_symbols()}
    text = elf.section(".text")
    start, end = (address[name] - text.address + text.offset for name in (_START, _END))
    calls = [
        start + call.start()
        for call in re.finditer(rb"(?s)(?=\xe8(.{4}))", bytes(elf.data[start:end]))
        if int.from_bytes(call[1], "little", signed=True) + address[_START] + call.start() + 5
        == address[_SINGLE_SUCCESSOR]
    ]
    # Upstream's fix asks a second time.
    if len(calls) == 2:
        return []
    if len(calls) != 1:
        raise RepackError(f"{llvm.name} asks for a successor in {len(calls)} places, not one")
    elf.put(calls[0], _NO_BLOCK)
    elf.write(llvm)

    elf = Elf.read(comgr)
    replace_text(elf, _IN_CACHE_KEYS, b"NO_HOISTING")
    elf.write(comgr)
    return [
        f"{llvm.name}: StructurizeCFG hoists nothing out of an else block",
        f"{comgr.name}: its cache has other keys, so it takes nothing from an unedited comgr",
    ]
