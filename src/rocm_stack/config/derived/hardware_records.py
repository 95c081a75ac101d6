"""Records of `rocm-doctor verify`, in hardware/. Only they mark a target as run on hardware."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rocm_doctor.report.verify import RECORD_FORMAT
from rocm_doctor.selftest.gpu_test import VIRTUAL
from rocm_stack.config.variants import Variants
from rocm_stack.system.errors import UsageError

FOLDER = "hardware"
# A real record has some kB.
_LARGEST = 1 << 20
_AGAIN = "save the output of `rocm-doctor verify` unchanged, or remove the file."


@dataclass(frozen=True)
class HardwareRun:
    file: Path
    target: str
    card: str
    rocm: str


def read_runs(variants: Variants) -> list[HardwareRun]:
    runs: list[HardwareRun] = []
    for file in sorted((variants.root / FOLDER).glob("*.json", case_sensitive=False)):
        if file.stat().st_size > _LARGEST:
            raise UsageError(f"{file} is larger than 1 MiB, which no record is.", _AGAIN)
        try:
            runs += _runs(file, json.loads(file.read_bytes()), variants)
        except (ValueError, RecursionError) as error:
            raise UsageError(f"{file} is not JSON: {error}.", _AGAIN) from None
        except (KeyError, TypeError, AttributeError) as error:
            cause = (
                f"it has no {error}" if isinstance(error, KeyError) else "a value's type is wrong"
            )
            raise UsageError(f"{file} is not a record of verify: {cause}.", _AGAIN) from None
    return runs


def _runs(file: Path, record: Any, variants: Variants) -> Iterator[HardwareRun]:
    def refuse(cause: str, fix: str = "remove the file.") -> UsageError:
        return UsageError(f"{file} cannot mark a target as run on hardware: {cause}.", fix)

    if record["record_format"] not in range(1, RECORD_FORMAT + 1):
        raise refuse(f"its format is {record['record_format']!r}, not {RECORD_FORMAT}", _AGAIN)
    gpus = record["gpus"]
    if any(gpu["virtual"] is not False or gpu["hip_name"].startswith(VIRTUAL) for gpu in gpus):
        raise refuse("it was made on a virtual GPU")
    if record["max_size"] is not None:
        raise refuse("it leaves out cases", "run verify again without --max-size.")
    choice = record["upstream"] if record["record_format"] > 1 else None
    if choice and (choice["suites"] or choice["routines"]):
        raise refuse("it leaves out checks", "run verify again without --suite and --routine.")
    if record["exit_code"] != 0 or not gpus or any(gpu["passed"] is not True for gpu in gpus):
        raise refuse("not everything in it passed", "remove the file, and report it as a bug.")
    for gpu in gpus:
        if gpu["target"] not in variants.targets:
            raise refuse(f"{gpu['target']!r} is not in variants/targets.yaml", _AGAIN)
        yield HardwareRun(file, gpu["target"], gpu["card"].strip(), record["rocm"].strip())
