"""Takes what identifies the user and the machine out of a report."""

import contextlib
import os
import pwd
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from rocm_doctor.results import QUOTE
from rocm_doctor.selftest.libraries import known_tests
from rocm_doctor.selftest.variables import suspects

# By whole name: HIP_TOKEN or a mirror's address would pass a test of the first letters.
_RELEVANT = re.compile(
    r"(ROCR|HIP|CUDA)_VISIBLE_DEVICES|GPU_DEVICE_ORDINAL|GPU_MAX_HW_QUEUES"
    r"|HSA_(OVERRIDE_GFX_VERSION(_\d+)?|XNACK|ENABLE_SDMA|TOOLS_LIB)|HIP_LAUNCH_BLOCKING"
    r"|(ROCM|HIP|HSA|HIP_CLANG|HIP_DEVICE_LIB|LLVM|LLAMA_CPP_LIB)_PATH"
    r"|ROCM_(HOME|ROOT)|AMD_(LOG_LEVEL|SERIALIZE_KERNEL|COMGR_CACHE(_DIR)?)"
    r"|ROCM_STACK_(SELFTEST(_TIMEOUT)?|REQUIRE_GPU|RETEST)|LD_(LIBRARY_PATH|PRELOAD)|TMPDIR"
    + "".join(f"|{name}" for test in known_tests().values() for name in test.public)
)
_ANYBODYS = {
    r"/home/[^/\s:'\"]+": "/home/<user>",
    r"(?i:\b(?:GPU|MIG)-[0-9a-f][0-9a-f-]{5,})": "GPU-<serial>",
}
# Shorter texts occur by chance.
_SHORTEST_INSIDE_A_WORD, _SHORTEST_SECRET = 5, 6


@dataclass(frozen=True)
class Identity:
    folders: Mapping[str, str]  # Each with what stands in for it.
    names: Mapping[str, str]
    secrets: tuple[str, ...]  # The unrelated variables' names and values.


def relevant_variables(variables: Mapping[str, str]) -> dict[str, str]:
    return {name: variables[name] for name in sorted(variables) if _RELEVANT.fullmatch(name)}


def read_identity(prefix: Path, variables: Mapping[str, str]) -> Identity:
    homes = [variables.get("HOME", "")]
    users = [variables.get(name, "") for name in ("USER", "LOGNAME", "SUDO_USER")]
    with contextlib.suppress(KeyError):
        account = pwd.getpwuid(os.getuid())
        homes.append(account.pw_dir)
        users.append(account.pw_name)
    hosts = [os.uname().nodename, variables.get("HOSTNAME", "")]
    folders = {
        form(folder): label
        for folder, label in (*((home, "~") for home in homes), (str(prefix), "$PREFIX"))
        for form in (os.path.normpath, os.path.realpath)
        if folder.startswith("/") and form(folder).strip("/")
    }
    names = {name: "<host>" for host in hosts for name in (host, host.partition(".")[0])}
    names |= {name: "<user>" for user in users for name in (user, user.partition("@")[0])}
    # A finding may name them.
    names |= {name: "<hidden>" for name in suspects(variables) if not _RELEVANT.fullmatch(name)}
    unrelated = [pair for pair in variables.items() if not _RELEVANT.fullmatch(pair[0])]
    secrets = [line for pair in unrelated for text in pair for line in text.split("\n")]
    return Identity(folders, {n: label for n, label in names.items() if n.strip()}, tuple(secrets))


def redact(value: object, identity: Identity) -> object:
    if isinstance(value, str):
        return "\n".join(_redact_line(line, identity) for line in value.split("\n"))
    if isinstance(value, Mapping):
        return {key: redact(item, identity) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [redact(item, identity) for item in value]
    return value


def _redact_line(line: str, identity: Identity) -> str:
    rules = {rf"{re.escape(path)}(?![\w-])": label for path, label in identity.folders.items()}
    if line.startswith(QUOTE):  # A child may print anything.
        secrets = (s for s in identity.secrets if len(s) >= _SHORTEST_SECRET and s in line)
        rules |= {re.escape(secret): "<hidden>" for secret in secrets}
    for name, label in identity.names.items():
        edges = ("", "") if len(name) >= _SHORTEST_INSIDE_A_WORD else ("(?<![a-z])", "(?![a-z])")
        rules[f"(?i:{re.escape(name).join(edges)})"] = label
    # In one pass, the longest first, so that no rule meets another's label.
    patterns = [*sorted(rules, key=len, reverse=True), *_ANYBODYS]
    labels = [(rules | _ANYBODYS)[pattern] for pattern in patterns]
    anything = "|".join(f"({pattern})" for pattern in patterns)
    return re.sub(anything, lambda match: labels[(match.lastindex or 0) - 1], line)
