"""The versions of the projects that an sdist holds: llama.cpp and ggml, or whisper.cpp."""

import re
import tarfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from rocm_stack.system.errors import StackError

_CMAKE_FILES = {
    "vendor/llama.cpp/CMakeLists.txt": "LLAMA",
    "vendor/llama.cpp/ggml/CMakeLists.txt": "GGML",
}


@contextmanager
def reading_sdist(project: str, version: object) -> Iterator[None]:
    """Explain the ValueError of a function that reads one."""
    try:
        yield
    except ValueError as error:
        raise StackError(
            f"The sdist of {project} {version} cannot be used: {error}.", "name another release."
        ) from None


def texts_in(sdist: Path, names: Collection[str]) -> dict[str, str]:
    """Of those files that it has. Raises ValueError if it is no sdist."""
    texts = {}
    try:
        with tarfile.open(sdist, "r|gz") as archive:
            for member in archive:
                name = member.name.partition("/")[2]
                if name in names and (file := archive.extractfile(member)):
                    texts[name] = file.read().decode(errors="replace")
    except tarfile.TarError:
        raise ValueError("it is not a tar.gz archive") from None
    return texts


def vendored_versions(sdist: Path) -> tuple[str, str]:
    """llama.cpp's, then ggml's. Raises ValueError with the reason if one is not there."""
    texts, versions = texts_in(sdist, _CMAKE_FILES), []
    for name, project in _CMAKE_FILES.items():
        version = cmake_version(texts.get(name, ""), project)
        if version is None:
            raise ValueError(f"its {name} does not set {project}_VERSION_MAJOR, _MINOR and _PATCH")
        versions.append(version)
    return versions[0], versions[1]


def project_version(sdist: Path, folder: str) -> str:
    """Of the CMake project in that folder. Raises ValueError with the reason if it has none."""
    name = f"{folder}/CMakeLists.txt"
    text = texts_in(sdist, [name]).get(name, "")
    if match := re.search(r'(?m)^\s*project\s*\([^)]*\sVERSION\s+"?(\d+(?:\.\d+)*)', text):
        return match[1]
    raise ValueError(f"its {name} gives the project no VERSION")


def cmake_version(text: str, project: str) -> str | None:
    pattern = rf'(?m)^\s*set\s*\(\s*{project}_VERSION_(MAJOR|MINOR|PATCH)\s+"?(\d+)"?\s*\)'
    parts = dict(re.findall(pattern, text))
    return "{MAJOR}.{MINOR}.{PATCH}".format_map(parts) if len(parts) == 3 else None
