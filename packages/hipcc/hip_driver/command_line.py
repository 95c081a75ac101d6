"""Turns hipcc's arguments and variables into clang's."""

import os
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from hip_driver import UsageError

QUESTIONS = ("--short-version", "--cxxflags", "--ldflags")
_WITHOUT_EFFECT = (*QUESTIONS, "-use-staticlib", "-use-sharedlib")
_DOES_NOT_LINK = {"-c", "-E", "-S", "-M", "-MM", "-fsyntax-only", "--genco"}
# Their values can look like a source or like an option of ours.
_TAKES_A_VALUE = re.compile(r"-([oIDUL]|M[FTQJ]|include|imacros|isystem|iquote|mllvm|X[\w-]+)")
_MOST_WORDS = 1000
_INLINE_ALL = ["-mllvm", "-amdgpu-early-inline-all=true", "-mllvm", "-amdgpu-function-calls=false"]


@dataclass
class _Arguments:
    passed_on: list[str] = field(default_factory=list)
    options: set[str] = field(default_factory=set)
    targets: list[str] = field(default_factory=list)
    languages: set[str] = field(default_factory=set)


@dataclass(frozen=True)
class CommandLine:
    compile_flags: list[str]
    link_flags: list[str]
    arguments: list[str]
    """All that clang gets."""


def translate(words: Sequence[str], variables: Mapping[str, str]) -> CommandLine:
    given = _read(words, variables.get("HIP_COMPILE_CXX_AS_HIP") != "0")
    links = not given.options & _DOES_NOT_LINK
    targets = [f"--offload-arch={target}" for target in given.targets if target != "gfx000"]
    level = [] if any(option.startswith("-O") for option in given.options) else ["-O3"]
    compile_flags = level + list(_compile_flags(given, targets, variables))
    link_flags = [*level, "--hip-link"]
    if folder := variables.get("HIP_LIB_PATH"):
        link_flags.append(f"-L{folder}")
    if "-fgpu-rdc" in given.options:
        link_flags += targets

    if set(words) <= {"-v"}:  # There is nothing to link.
        return CommandLine(compile_flags, link_flags, [*words])
    before, after = [], []
    if given.languages:
        before += compile_flags
        after += _appended("HIPCC_COMPILE_FLAGS_APPEND", variables)
    if links:
        before += link_flags
        after += _appended("HIPCC_LINK_FLAGS_APPEND", variables)
    # The `-x none` after each source is unused after the last.
    after.append("-Wno-unused-command-line-argument")
    return CommandLine(compile_flags, link_flags, before + given.passed_on + after)


def _compile_flags(
    given: _Arguments, targets: Sequence[str], variables: Mapping[str, str]
) -> Iterator[str]:
    if variables.get("HIP_CLANG_HCC_COMPAT_MODE") == "1":
        yield "-D__HIP_HCC_COMPAT_MODE__=1"
    if "hip" not in given.languages:
        return
    yield from targets
    if given.options & {"-M", "-MM"}:
        yield "--offload-host-only"
    if "--hipcc-no-func-supp" in given.options and "-O0" not in given.options:
        yield from _INLINE_ALL
    if folder := variables.get("DEVICE_LIB_PATH"):
        yield f"--hip-device-lib-path={folder}"


def _read(words: Sequence[str], cxx_is_hip: bool) -> _Arguments:
    expanded = [each for word in words for each in _expanded(word)]
    cxx_is_hip &= not any(word.startswith("-fopenmp-targets=") for word in expanded)
    given, stated, rest = _Arguments(), "none", iter(expanded)
    for word in rest:
        if _TAKES_A_VALUE.fullmatch(word):
            given.passed_on += [word, _value_of(word, rest)]
        elif word.startswith("-x"):
            stated = word[2:] or _value_of(word, rest)
            given.passed_on += ["-x", stated]
            given.languages |= {stated} - {"none"}
        elif word.startswith("-"):
            given.options.add(word)
            given.passed_on += _option(word, given.targets)
        elif stated == "none" and (language := _language_of(word, cxx_is_hip)):
            given.languages.add(language)
            given.passed_on += ["-x", language, word, "-x", "none"]
        else:
            given.passed_on.append(word)
    # A link may have its files there because they do not fit on a command line.
    if not given.languages and len(expanded) > _MOST_WORDS:
        given.passed_on = [*words]
    return given


def _expanded(word: str) -> list[str]:
    """The words of a response file. clang reports one that is missing."""
    if not word.startswith("@") or not (file := Path(word[1:])).is_file():
        return [word]
    return _split(str(file), os.fsdecode(file.read_bytes()))


def _value_of(option: str, rest: Iterator[str]) -> str:
    if (value := next(rest, None)) is None:
        raise UsageError(f"{option} has no value.", "put one after it.")
    return value


def _option(word: str, targets: list[str]) -> list[str]:
    name, equals, value = word.partition("=")
    if equals and name in ("--offload-arch", "--amdgpu-target"):
        targets += re.findall(r"[^\s,;]+", value)
        return []
    if name == "--amdhsa-code-object-version":
        return [f"-mcode-object-version={value}"]
    if word == "--genco":
        return ["--offload-device-only"]
    return [] if word in _WITHOUT_EFFECT or word.startswith("--hipcc") else [word]


def _language_of(file: str, cxx_is_hip: bool) -> str | None:
    suffix = Path(file).suffix
    if suffix in (".cpp", ".cxx", ".cc", ".C", ".cu", ".cuh"):
        return "hip" if cxx_is_hip else "c++"
    return {".hip": "hip", ".c": "c"}.get(suffix)


def _appended(name: str, variables: Mapping[str, str]) -> list[str]:
    return _split(name, variables.get(name, ""))


def _split(name: str, text: str) -> list[str]:
    try:
        return shlex.split(text)
    except ValueError as error:
        raise UsageError(f"{name} cannot be read: {error}.", "quote it as for a shell.") from None
