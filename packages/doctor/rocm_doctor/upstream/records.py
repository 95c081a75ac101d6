"""The data files from which some test programs read their cases: C structures, one after another.

A file starts with its library's name, a structure whose bytes mark each field, and the name again.
rocBLAS's has 1.5 million, so a program gets a file with only a few of each routine.
"""

import heapq
import random
import re
import struct
from collections import Counter
from collections.abc import Callable
from functools import cache
from io import BufferedIOBase
from typing import NamedTuple

from rocm_doctor.upstream.cases import Case

_RECORDS_AT_ONCE = 4096


class Layout(NamedTuple):
    size: int
    fields: str  # For `struct`: those that `describe` takes. A suite's takes the target first.
    describe: Callable[..., Case]
    edit: Callable[[bytes], bytes] | None = None  # Of each record, before it is described.


class Sample(NamedTuple):
    content: bytes  # A data file.
    taken: Counter[Case]
    rest: Counter[Case]


def sample(file: BufferedIOBase, layout: Layout, most: int, seed: int) -> Sample:
    """Of each routine, up to `most` records of its best rank. Damage raises ValueError."""
    header = _header(file, layout.size)
    fields = struct.Struct(f"<{layout.fields}{layout.size - struct.calcsize(f'<{layout.fields}')}x")
    describe, chance = cache(layout.describe), random.Random(seed).random
    counts: Counter[Case] = Counter()
    best: dict[str, tuple[float, list[tuple[float, bytes, Case]]]] = {}
    while block := file.read(layout.size * _RECORDS_AT_ONCE):
        if len(block) % layout.size:
            raise ValueError("its last record is cut short")
        if layout.edit:
            starts = range(0, len(block), layout.size)
            block = b"".join(layout.edit(block[at : at + layout.size]) for at in starts)
        cases = [describe(*values) for values in fields.iter_unpack(block)]
        counts.update(cases)
        for index, case in enumerate(cases):
            if case.left_out:
                continue
            rank = case.rank()
            if case.routine not in best or rank < best[case.routine][0]:
                best[case.routine] = rank, []
            best_rank, kept = best[case.routine]
            lot = chance()
            if rank == best_rank and (len(kept) < most or lot > kept[0][0]):
                entry = lot, block[index * layout.size : (index + 1) * layout.size], case
                (heapq.heappush if len(kept) < most else heapq.heapreplace)(kept, entry)
    entries = [entry for _, kept in best.values() for entry in sorted(kept)]
    taken = Counter(case for _, _, case in entries)
    return Sample(header + b"".join(record for _, record, _ in entries), taken, counts - taken)


def _header(file: BufferedIOBase, size: int) -> bytes:
    start = file.read(size)
    name = re.match(rb"[A-Za-z]+\0", start)
    header = start + file.read(2 * name.end()) if name else b""
    if not name or header[name.end() + size :].lower() != name.group().lower():
        raise ValueError(f"it does not hold records of {size} bytes")
    return header
