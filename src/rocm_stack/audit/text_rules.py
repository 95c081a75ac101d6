"""The rules about paths that a text file must not name."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from rocm_stack.audit.rules import Violation
from rocm_stack.system.credentials import redact

_BUILD_FOLDERS = (
    rb"/rattler-build_[^/\s]+/(work|build_env|host_env)",
    rb"/conda-bld/[^/\s]+/work",
    rb"_[0-9]{13}/work",  # conda-build under --croot
    rb"/_(build|h)_env",
    rb"_placehold_placehold",
    rb"/opt/anaconda1anaconda2anaconda3",
)
_EXCERPT = 60


def text_violations(text: bytes, prefixes: Iterable[Path]) -> Iterator[Violation]:
    """The first offence against each rule. `prefixes` are the environment's own names."""
    patterns = {
        "build-path": _BUILD_FOLDERS,
        "opt-rocm": [rb"/opt/rocm"],
        "own-prefix": [re.escape(os.fsencode(prefix)) + rb"(?![\w-])" for prefix in prefixes],
    }
    for rule, choices in patterns.items():
        # One search each: an alternation loses the regex engine's fast scan for a literal.
        if match := next(filter(None, (re.search(choice, text) for choice in choices)), None):
            yield rule, _quote(text, match.start())


def _quote(text: bytes, position: int) -> str:
    line_start = text.rfind(b"\n", 0, position) + 1
    # Masked before they are cut, since half a secret would not be known.
    before, after = (
        redact(part.decode(errors="replace"))
        for part in (text[line_start:position], text[position:].partition(b"\n")[0])
    )
    number = text.count(b"\n", 0, position) + 1
    return f"line {number} has {(before[-_EXCERPT:] + after[:_EXCERPT]).strip()!r}"
