"""Removes the dead copies that patchelf leaves: one of the string table for each edit."""

from repack.elf import PT_LOAD, Elf

_NO_BITS = 8
_PAGE = 4096


def compact(elf: Elf) -> None:
    """Trims each segment to what it holds, and closes the gaps in the file. No address moves."""
    sections = [s for s in elf.sections if s.type != _NO_BITS and s.size]
    loads = [segment for segment in elf.segments if segment.type == PT_LOAD]
    mapped = [range(s.offset, s.offset + s.size) for s in sections if s.address]
    mapped += [range(0, 1), elf.segment_table]
    for load in loads:
        inside = [r for r in mapped if load.offset <= r.start < load.offset + load.file_size]
        # One with zeroed memory after its bytes is the linker's, and has no dead copies.
        if inside and load.memory_size == load.file_size:
            skipped = min(part.start for part in inside) - load.offset
            load.file_size = max(part.stop for part in inside) - load.offset - skipped
            load.memory_size = load.file_size
            load.offset += skipped
            load.address += skipped
            load.physical_address += skipped

    used = [range(s.offset, s.offset + s.size) for s in sections]
    used += [range(s.offset, s.offset + s.file_size) for s in elf.segments]
    used += [elf.segment_table, elf.section_table]
    step, gaps, reached = max(_PAGE, *(load.align for load in loads)), [], 0
    for part in sorted(used, key=lambda part: part.start):
        if (size := (part.start - reached) // step * step) > 0:
            gaps.append((part.start - size, part.start))
        reached = max(reached, part.stop)
    for start, end in reversed(gaps):
        elf.cut(start, end)
