"""Keeps our libraries out of a peer's process."""

import sys
from pathlib import Path

from rocm_stack.system.process import output_of


def remove_rpath(*files: Path) -> None:
    """conda's compilers add their own lib folder, which would win over the loader's option."""
    output_of([Path(sys.prefix, "bin/patchelf"), "--remove-rpath", *files])
