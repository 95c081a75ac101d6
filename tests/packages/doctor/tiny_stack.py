"""Builds tiny real libraries and manifests, and runs rocm-doctor from the checkout."""

import hashlib
import json
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from rocm_doctor.environment.installation import Installation
from rocm_doctor.environment.manifest import Manifest, parse_manifest

CHECKOUT = Path(__file__).parents[3]
BASE = "int base(void) { return 1; }"
TOP = "int base(void); int top(void) { return base(); }"


def compile_library(
    file: Path, source: str, *flags: str | Path, rpath: str | None = "$ORIGIN"
) -> Path:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.unlink(missing_ok=True)
    link = ["-shared", "-fPIC", f"-Wl,-soname,{file.name},--no-as-needed,-z,relro"]
    command = [os.environ.get("CC", "cc"), *link, "-o", file, "-xc", "-", "-xnone", *flags]
    subprocess.run(command, input=source, text=True, check=True)
    # conda's compiler adds its own prefix to the search path.
    subprocess.run(["patchelf", "--remove-rpath", file], check=True)
    if rpath is not None:
        subprocess.run(["patchelf", "--force-rpath", "--set-rpath", rpath, file], check=True)
    return file


def write_manifest(
    prefix: Path,
    package: str,
    binaries: Sequence[str] = (),
    dlopen: Sequence[str] = (),
    gfx: str | None = None,
    files: Sequence[str] = (),
    library: dict | None = None,
) -> Path:
    contents = {path: (prefix / path).read_bytes() for path in files}
    manifest = {
        "format": 1,
        "package": package,
        "version": "1.0",
        "binaries": binaries,
        "dlopen": dlopen,
        "gfx": gfx,
        "library": library,
        "files": {
            path: {"size": len(data), "sha256": hashlib.sha256(data).hexdigest()}
            for path, data in contents.items()
        },
    }
    file = prefix / "share/rocm-stack/manifests" / f"{package}.json"
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps(manifest))
    return file


def row(library: str) -> dict:
    return json.loads((CHECKOUT / "recipes" / library / "library.json").read_text())


def described(libraries: dict[str, Sequence[str]], rocm: str = "7.2.4") -> Installation:
    """An environment with no files: these libraries, each with the kernels of these targets."""
    manifests = [Manifest("rocr-runtime", rocm, (), (), None, ())]
    for name, targets in libraries.items():
        host = {"format": 1, "package": name, "version": rocm, "library": row(name)}
        manifests.append(parse_manifest(json.dumps(host).encode()))
        package = row(name)["kernels"]["package"]
        manifests += [Manifest(f"{package}-{gfx}", rocm, (), (), gfx, ()) for gfx in targets]
    return Installation(Path("/env"), {manifest.package: manifest for manifest in manifests}, {})


def doctor(prefix: Path, *arguments: str, **variables: str) -> subprocess.CompletedProcess[str]:
    """With no variable but these, as under `env -i`."""
    return subprocess.run(
        [sys.executable, "-m", "rocm_doctor", "--prefix", prefix, *arguments],
        env={"PYTHONPATH": str(CHECKOUT / "packages/doctor"), **variables},
        capture_output=True,
        text=True,
    )


def processes_with(variable: str) -> list[str]:
    """The live processes that inherited this NAME=value."""
    found = []
    for file in Path("/proc").glob("[0-9]*/environ"):
        try:
            if variable.encode() in file.read_bytes().split(b"\0"):
                found.append(file.parent.name)
        except OSError:
            continue
    return found
