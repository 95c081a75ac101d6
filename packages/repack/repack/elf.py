"""In-place access to the parts of a 64-bit little-endian ELF file that we edit."""

import mmap
import struct
from collections.abc import Iterator
from dataclasses import astuple, dataclass
from pathlib import Path

from repack import RepackError

EM_X86_64 = 62
PT_LOAD = 1
PT_NOTE = 4

_MAGIC = b"\x7fELF\x02\x01"
_TABLES_AT = 32
_TABLE_OFFSETS = struct.Struct("<QQ")
_TABLE_COUNTS = struct.Struct("<56xH2xHH")
_SEGMENT = struct.Struct("<IIQQQQQQ")
_SECTION = struct.Struct("<IIQQQQIIQQ")
_SYMBOL = struct.Struct("<I2xHQ8x")
_SYMBOL_INFO_AT = 4
_WEAK = 2


@dataclass
class Segment:
    type: int
    flags: int
    offset: int
    address: int
    physical_address: int
    file_size: int
    memory_size: int
    align: int


@dataclass
class Section:
    name: int
    type: int
    flags: int
    address: int
    offset: int
    size: int
    link: int
    info: int
    align: int
    entry_size: int


@dataclass(frozen=True)
class Symbol:
    index: int
    name: str
    defined: bool
    address: int


def is_host_binary(path: Path) -> bool:
    """True for an x86-64 ELF file; false for GPU code objects, which are ELF too."""
    with path.open("rb") as file:
        header = file.read(20)
    return header.startswith(_MAGIC) and header[18:] == struct.pack("<H", EM_X86_64)


class Elf:
    def __init__(self, data: bytes | mmap.mmap, name: str = "the code object") -> None:
        self.name = name
        self.data = bytearray(data)
        if not self.data.startswith(_MAGIC):
            raise RepackError(f"{name} is not a 64-bit ELF file")
        try:
            self.segments_at, self.sections_at = _TABLE_OFFSETS.unpack_from(data, _TABLES_AT)
            segment_count, section_count, self._names_index = _TABLE_COUNTS.unpack_from(data)
            self.segments = [
                Segment(*_SEGMENT.unpack_from(data, self.segments_at + i * _SEGMENT.size))
                for i in range(segment_count)
            ]
            self.sections = [
                Section(*_SECTION.unpack_from(data, self.sections_at + i * _SECTION.size))
                for i in range(section_count)
            ]
        except (struct.error, OverflowError):
            raise RepackError(f"{name} is truncated") from None

    @classmethod
    def read(cls, path: Path) -> "Elf":
        # Mapped, so that a library of a gigabyte is in memory once.
        with path.open("rb") as file, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as data:
            return cls(data, path.name)

    def write(self, path: Path) -> None:
        path.write_bytes(self.encoded())

    def encoded(self) -> bytearray:
        _TABLE_OFFSETS.pack_into(self.data, _TABLES_AT, self.segments_at, self.sections_at)
        for i, segment in enumerate(self.segments):
            _SEGMENT.pack_into(self.data, self.segments_at + i * _SEGMENT.size, *astuple(segment))
        for i, section in enumerate(self.sections):
            _SECTION.pack_into(self.data, self.sections_at + i * _SECTION.size, *astuple(section))
        return self.data

    @property
    def segment_table(self) -> range:
        return range(self.segments_at, self.segments_at + len(self.segments) * _SEGMENT.size)

    @property
    def section_table(self) -> range:
        return range(self.sections_at, self.sections_at + len(self.sections) * _SECTION.size)

    @property
    def section_names(self) -> Section:
        return self.sections[int(self._names_index)]

    def string(self, table: Section, offset: int) -> str:
        start = table.offset + offset
        return self.data[start : self.data.index(0, start)].decode()

    def find(self, name: str) -> Section | None:
        names = self.section_names
        return next((s for s in self.sections if self.string(names, s.name) == name), None)

    def section(self, name: str) -> Section:
        section = self.find(name)
        if section is None:
            raise RepackError(f"{self.name} has no {name} section")
        return section

    def view(self, section: Section) -> memoryview:
        return memoryview(self.data)[section.offset : section.offset + section.size]

    def contents(self, section: Section) -> bytes:
        return bytes(self.view(section))

    def put(self, offset: int, content: bytes) -> None:
        self.data[offset : offset + len(content)] = content

    def cut(self, start: int, end: int) -> None:
        """Remove bytes that nothing in the file needs."""

        def moved(offset: int) -> int:
            return offset - (end - start) if offset >= end else offset

        del self.data[start:end]
        self.segments_at, self.sections_at = moved(self.segments_at), moved(self.sections_at)
        for segment in self.segments:
            segment.offset = moved(segment.offset)
        for section in self.sections:
            section.offset = moved(section.offset)

    def weaken(self, symbol: Symbol) -> None:
        at = self.section(".dynsym").offset + symbol.index * _SYMBOL.size + _SYMBOL_INFO_AT
        self.data[at] = _WEAK << 4 | self.data[at] & 0xF

    def dynamic_symbols(self) -> Iterator[Symbol]:
        table = self.section(".dynsym")
        names = self.sections[table.link]
        for index, (name, section, address) in enumerate(_SYMBOL.iter_unpack(self.contents(table))):
            if name:
                yield Symbol(index, self.string(names, name), section != 0, address)
