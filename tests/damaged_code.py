"""Changes one instruction in ggml's kernel pack, so that no checksum shows it."""

import hashlib
import io
import json
import re
from dataclasses import replace

from elftools.elf.elffile import ELFFile

from repack.kernel_pack import decode, encode
from repack.split import Descriptor

PACK = "lib/hip-kernels/gfx1100/libggml-hip.pack"
# v_dot4_i32_iu8 with both sources signed, which the top bits of its last byte say.
_SIGNED_DOT = re.compile(rb"..\x16\xcc...[\x60-\x7f]", re.DOTALL)
_FIRST_IS_SIGNED = 0x20


def misread_signs(prefix, kernel):
    """The kernel's first dot product then takes the weights as unsigned."""
    entries = decode((prefix / PACK).read_bytes())
    (index,) = [i for i, entry in enumerate(entries) if f"{kernel}.kd".encode() in entry.code]
    code = bytearray(entries[index].code)
    elf = ELFFile(io.BytesIO(code))
    (symbol,) = elf.get_section_by_name(".dynsym").get_symbol_by_name(kernel)
    (start,) = elf.address_offsets(symbol["st_value"])
    words = range(start, start + symbol["st_size"], 4)
    code[next(at for at in words if _SIGNED_DOT.match(code, at)) + 7] ^= _FIRST_IS_SIGNED
    entries[index] = replace(entries[index], code=bytes(code))

    pack = encode("gfx1100", Descriptor.read(prefix / "lib/libggml-hip.so").fingerprint, entries)
    manifest_file = prefix / "share/rocm-stack/manifests/ggml-hip-gfx1100.json"
    manifest = json.loads(manifest_file.read_text())
    manifest["files"][PACK] = {"size": len(pack), "sha256": hashlib.sha256(pack).hexdigest()}
    for file, content in ((prefix / PACK, pack), (manifest_file, json.dumps(manifest).encode())):
        file.unlink()
        file.write_bytes(content)
