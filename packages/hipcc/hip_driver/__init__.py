"""hipcc and hipconfig, with the options and variables of AMD's."""

from pathlib import Path


class UsageError(Exception):
    def __init__(self, cause: str, fix: str) -> None:
        super().__init__(f"{cause}\nFix: {fix}")


def hip_version(prefix: Path) -> str:
    lines = (prefix / "share/hip/version").read_text().splitlines()
    values = dict(line.split("=", 1) for line in lines if "=" in line)
    return "{HIP_VERSION_MAJOR}.{HIP_VERSION_MINOR}.{HIP_VERSION_PATCH}-0".format_map(values)
