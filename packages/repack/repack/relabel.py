"""Gives one target's code objects the label of another with the same instruction set."""

from dataclasses import dataclass

from repack import RepackError
from repack.elf import PT_NOTE, Elf
from repack.offload_bundle import COMPRESSED_MAGIC, PLAIN_MAGIC, edit_bundle, target_of

_MACHINE_AT, _FEATURES_AT = 48, 49
# The other chip need not have a mode that the code insists on, or the same default.
_INSISTS_ON_XNACK_OR_SRAMECC = 0b1010


@dataclass(frozen=True)
class Relabel:
    origin: str
    gfx: str
    machine: int

    def __post_init__(self) -> None:
        # Names are replaced in place.
        if len(self.origin) != len(self.gfx):
            raise RepackError(f"{self.origin} and {self.gfx} are of different generations")

    def __str__(self) -> str:
        return f"{self.origin} code, relabelled as {self.gfx}"

    def name(self, text: str) -> str:
        return text.replace(self.origin, self.gfx)

    def code_object(self, code: bytes) -> bytes:
        elf = Elf(code)
        if elf.data[_FEATURES_AT] & _INSISTS_ON_XNACK_OR_SRAMECC:
            raise RepackError(f"the {self.origin} code is for one XNACK or SRAMECC mode only")
        elf.data[_MACHINE_AT] = self.machine
        # The metadata repeats the target.
        old, new = (f"amdhsa--{name}".encode() for name in (self.origin, self.gfx))
        for note in (segment for segment in elf.segments if segment.type == PT_NOTE):
            elf.put(note.offset, code[note.offset : note.offset + note.file_size].replace(old, new))
        return bytes(elf.data)

    def entry(self, entry_id: str, code: bytes) -> tuple[str, bytes]:
        if target_of(entry_id) != self.origin:
            raise RepackError(f"a bundle of {self.origin} code holds {entry_id}")
        return self.name(entry_id), self.code_object(code)

    def file(self, content: bytes) -> bytes:
        """A code object, or a bundle of them."""
        if content.startswith((PLAIN_MAGIC, COMPRESSED_MAGIC)):
            return edit_bundle(content, self.entry)
        return self.code_object(content)
