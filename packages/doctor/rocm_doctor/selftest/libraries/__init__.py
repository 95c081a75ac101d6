"""One module for each library with kernels, named as its manifest's `self_test`.

It defines `TEST`, and nothing else needs to know of it. Workers import it too, so keep it light.
"""

import importlib
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from rocm_doctor.selftest.worker import Step


class SelfTest(NamedTuple):
    check: str  # A pass has the id <check>-ok.
    claim: str  # What a pass has shown.
    steps: Sequence[Step]  # They run with the library loaded, and return what is wrong.
    through: str | None = None  # The title of another library to load and call instead.
    # It builds on other libraries, so it runs only on GPUs that passed theirs, and copies nothing.
    follows: bool = False
    # If missing kernels are a failure, not a warning: the finding's id, and who needs them.
    lack: tuple[str, str] | None = None
    # Its environment variables:
    overrides: tuple[str, ...] = ()  # The starts of those that no test runs under.
    suspects: tuple[str, ...] = ()  # The starts of those that may make a sound GPU fail.
    public: tuple[str, ...] = ()  # Those that a bug report may show.
    leftovers: Mapping[str, tuple[str, str]] = {}  # Those to warn of, with an id and their effect.


@cache
def known_tests() -> dict[str, SelfTest]:
    names = sorted(file.stem for file in Path(__file__).parent.glob("[a-z]*.py"))
    return {name: importlib.import_module(f"{__name__}.{name}").TEST for name in names}
