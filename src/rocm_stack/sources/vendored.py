"""The versions of llama.cpp and ggml inside a llama-cpp-python sdist."""

import re
import tarfile
from pathlib import Path

_CMAKE_FILES = {
    "vendor/llama.cpp/CMakeLists.txt": "LLAMA",
    "vendor/llama.cpp/ggml/CMakeLists.txt": "GGML",
}


def vendored_versions(sdist: Path) -> tuple[str, str]:
    """llama.cpp's, then ggml's. Raises ValueError with the reason if one is not there."""
    texts = {}
    try:
        with tarfile.open(sdist, "r|gz") as archive:
            for member in archive:
                name = member.name.partition("/")[2]
                if name in _CMAKE_FILES and (file := archive.extractfile(member)):
                    texts[name] = file.read().decode(errors="replace")
    except tarfile.TarError:
        raise ValueError("it is not a tar.gz archive") from None
    versions = []
    for name, project in _CMAKE_FILES.items():
        version = cmake_version(texts.get(name, ""), project)
        if version is None:
            raise ValueError(f"its {name} does not set {project}_VERSION_MAJOR, _MINOR and _PATCH")
        versions.append(version)
    return versions[0], versions[1]


def cmake_version(text: str, project: str) -> str | None:
    pattern = rf'(?m)^\s*set\s*\(\s*{project}_VERSION_(MAJOR|MINOR|PATCH)\s+"?(\d+)"?\s*\)'
    parts = dict(re.findall(pattern, text))
    return "{MAJOR}.{MINOR}.{PATCH}".format_map(parts) if len(parts) == 3 else None
