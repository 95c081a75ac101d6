"""The newest glibc and libstdc++ symbol versions that our binaries may ask for."""

import re
from dataclasses import dataclass
from pathlib import Path

from repack.floors import LIBSTDCXX_FLOOR
from rocm_stack.config.variants import CONFIG_FILE
from rocm_stack.config.yaml_file import read_item

_CHECKOUT = Path(__file__).parents[3]
_NUMBERED = r"[0-9]+(\.[0-9]+)*"


@dataclass(frozen=True)
class Floor:
    rule: str
    family: str
    version: str

    def __str__(self) -> str:
        return f"{self.family}_{self.version}"

    def is_exceeded_by(self, symbol_version: str) -> bool:
        family, _, version = symbol_version.partition("_")
        if family != self.family:
            return False
        if re.fullmatch(_NUMBERED, version):
            return _numbers(version) > _numbers(self.version)
        # GLIBC_PRIVATE and GLIBC_ABI_DT_RELR are not portable; CXXABI_TM_1 and its like are old.
        return family == "GLIBC"


def read_floors(checkout: Path = _CHECKOUT) -> tuple[Floor, ...]:
    glibc = read_item(checkout / CONFIG_FILE)["c_stdlib_version"]
    if not re.fullmatch(_NUMBERED, glibc.text()):
        raise glibc.error(f"is {glibc.text()}, not a version such as 2.34")
    return (
        Floor("glibc-floor", "GLIBC", glibc.text()),
        *(Floor("libstdcxx-floor", *floor) for floor in LIBSTDCXX_FLOOR.items()),
    )


def _numbers(version: str) -> list[int]:
    return [int(part) for part in version.split(".")]
