"""Answers what build systems ask about this HIP."""

import shutil
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from hip_driver import UsageError, hip_version

# Each option's letter, and the setting that it prints.
_OPTIONS = {
    "path": ("p", "HIP_PATH"),
    "rocmpath": ("R", "ROCM_PATH"),
    "hipclangpath": ("l", "HIP_CLANG_PATH"),
    "platform": ("P", "HIP_PLATFORM"),
    "compiler": ("c", "HIP_COMPILER"),
    "runtime": ("r", "HIP_RUNTIME"),
    "cpp_config": ("C", "CPP_CONFIG"),
    "version": ("v", "HIP_VERSION"),
}
_USAGE = "\n".join(
    [
        "usage: hipconfig [OPTION...]",
        *(f"  -{letter}, --{name:14}{setting}" for name, (letter, setting) in _OPTIONS.items()),
        "  -f, --full          all of these, and the compiler's version; the default",
        "      --check         the same, and whether this hipconfig is the one on PATH",
        "  -n, --newline       a line ending",
    ]
)


def clang_folder(prefix: Path, variables: Mapping[str, str]) -> Path:
    ours = prefix / "lib/llvm/bin"
    asked = Path(variables.get("HIP_CLANG_PATH") or ours)
    # FindHIP.cmake names the folder in which our clang says that it is installed.
    return ours if asked.resolve() in (prefix / "bin", ours) else asked


def settings(prefix: Path, variables: Mapping[str, str]) -> dict[str, str]:
    """ROCM_PATH and HIP_PATH are not read: left by another ROCm, they would mix the two."""
    return {
        "HIP_VERSION": hip_version(prefix),
        "HIP_PATH": str(prefix),
        "ROCM_PATH": str(prefix),
        "HIP_COMPILER": "clang",
        "HIP_PLATFORM": "amd",
        "HIP_RUNTIME": "rocclr",
        "CPP_CONFIG": f"-D__HIP_PLATFORM_HCC__= -D__HIP_PLATFORM_AMD__= -I{prefix}/include",
        "HIP_CLANG_PATH": str(clang_folder(prefix, variables)),
    }


def main(prefix: Path, arguments: Sequence[str], variables: Mapping[str, str]) -> None:
    known = settings(prefix, variables)
    answers = {
        word: known[key] for name, (letter, key) in _OPTIONS.items() for word in (name, letter)
    }
    answers |= dict.fromkeys(("n", "newline"), "\n") | dict.fromkeys(("h", "help"), _USAGE + "\n")
    for argument in arguments or ["--full"]:
        word = argument.lstrip("-")
        if word in ("f", "full", "check"):
            print(_report(prefix, known, check=word == "check"))
        elif word in answers:
            print(answers[word], end="")
        else:
            raise UsageError(f"There is no option {argument}.", "see hipconfig --help.")


def _report(prefix: Path, known: Mapping[str, str], check: bool) -> str:
    lines = [f"HIP version: {known['HIP_VERSION']}", ""]
    lines += [f"{name:19}:{value}" for name, value in known.items() if name != "HIP_VERSION"]
    lines += ["", subprocess.check_output([prefix / "bin/hip-clang++", "--version"], text=True)]
    if check:
        found = shutil.which("hipconfig")
        ours = found and (prefix / "bin/hipconfig").samefile(found)
        lines.append(f"hipconfig on PATH: {'good' if ours else f'FAIL ({found})'}")
    return "\n".join(lines).rstrip()
