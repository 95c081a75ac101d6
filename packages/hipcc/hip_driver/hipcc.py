"""Runs clang for hipcc, or answers a question about it."""

import os
import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path

from hip_driver import UsageError, hip_version
from hip_driver.command_line import QUESTIONS, translate
from hip_driver.hipconfig import clang_folder, settings

_SHOW_COMMAND, _SHOW_PATHS, _SHOW_ARGUMENTS = 1, 2, 4


def main(prefix: Path, arguments: Sequence[str], variables: Mapping[str, str]) -> None:
    if (platform := variables.get("HIP_PLATFORM") or "amd") not in ("amd", "hcc"):
        raise UsageError(f"HIP_PLATFORM is {platform}, and this HIP is for AMD GPUs.", "unset it.")
    line = translate(arguments, variables)
    command = [*_compiler(prefix, variables), *line.arguments]

    verbosity = variables.get("HIPCC_VERBOSE") or "0"
    if not verbosity.isdecimal():
        raise UsageError(f"HIPCC_VERBOSE is {verbosity}.", "set it to a number from 0 to 7.")
    if int(verbosity) & _SHOW_PATHS:
        print(*(f"{name}={value}" for name, value in settings(prefix, variables).items()), sep="\n")
    if int(verbosity) & _SHOW_ARGUMENTS:
        print("hipcc-args:", shlex.join(arguments))
    if int(verbosity) & _SHOW_COMMAND:
        print("hipcc-cmd:", shlex.join(command))

    if asked := [question for question in QUESTIONS if question in arguments]:
        answers = hip_version(prefix), shlex.join(line.compile_flags), shlex.join(line.link_flags)
        print(*(answers[QUESTIONS.index(question)] for question in asked))
        return
    if "--version" in arguments:
        print("HIP version:", hip_version(prefix))
    print(end="", flush=True)
    os.execv(command[0], command)


def _compiler(prefix: Path, variables: Mapping[str, str]) -> list[str]:
    clang = clang_folder(prefix, variables) / "clang++"
    if not os.access(clang, os.X_OK):
        raise UsageError(f"{clang} is not a program.", "unset HIP_CLANG_PATH, or reinstall hipcc.")
    if clang.parent == clang_folder(prefix, {}):
        return [str(clang)]
    return [str(clang), f"--rocm-path={prefix}", f"--hip-path={prefix}"]
