"""--json: the results, and what else a bug report needs, with nothing private in them."""

import os
import platform
from collections.abc import Mapping, Sequence

from rocm_doctor import __version__
from rocm_doctor.environment.conda_records import read_records
from rocm_doctor.environment.installation import Installation
from rocm_doctor.report.privacy import read_identity, redact, relevant_variables
from rocm_doctor.results import Result, distinct, exit_code

JSON_FORMAT = 1


def report(
    results: Sequence[Result], installation: Installation, variables: Mapping[str, str]
) -> dict[str, object]:
    identity = read_identity(installation.prefix, variables)
    system = {
        "kernel": os.uname().release,
        "distribution": _distribution(),
        "libc": os.confstr("CS_GNU_LIBC_VERSION"),
        "python": platform.python_version(),
    }
    return {
        "format": JSON_FORMAT,
        "doctor": __version__,
        "exit_code": exit_code(results),
        "system": redact(system, identity),
        "packages": _packages(installation),
        "variables": redact(relevant_variables(variables), identity),
        "results": [
            result._asdict()
            | {key: redact(getattr(result, key), identity) for key in ("message", "fix", "details")}
            for result in distinct(results)
        ],
    }


def _distribution() -> str | None:
    try:
        return platform.freedesktop_os_release()["PRETTY_NAME"]
    except OSError:
        return None


def _packages(installation: Installation) -> dict[str, str]:
    """Ours, and other channels' builds of our names; never the user's other packages."""
    packages = {name: manifest.version for name, manifest in installation.manifests.items()}
    for start in (*installation.manifests, "rocm-", "llama"):
        for record in read_records(installation.prefix, f"{start}*"):
            if record.name in packages or record.name.startswith(("rocm-", "llama-cpp", "llama.")):
                packages[record.name] = f"{record.version} {record.build}"
    return dict(sorted(packages.items()))
