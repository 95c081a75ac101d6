"""The build and test scripts of an exported recipe."""

import re
import shlex
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import Any

from rocm_stack.build.export.meta_yaml import KEEP_PACKED
from rocm_stack.build.export.vocabulary import refuse, require_only
from rocm_stack.build.recipes import Package

_START = "#!/bin/bash\nset -e\n"


def build_script(package: Package) -> str:
    # rattler-build exports the variant keys that a recipe uses.
    lines = _exports({k: v for k, v in package.variant.items() if k != "target_platform"})
    for source in package.rendered.get("source", []):
        if "url" in source and "file_name" in source:
            file = str(PurePosixPath(source.get("target_directory", ""), source["file_name"]))
            lines.append(shlex.join(["mv", "--", file + KEEP_PACKED, file]))
    default = "build.sh" if (package.recipe / "build.sh").exists() else []
    lines += _script(package, package.rendered["build"].get("script", default))
    return _START + "".join(f"{line}\n" for line in lines)


def test_script(package: Package) -> str:
    lines = []
    for test in package.rendered.get("tests", []):
        lines += _script(package, test.get("script", []))
        if python := test.get("python"):
            lines += [shlex.join(["python", "-c", f"import {name}"]) for name in python["imports"]]
            lines += ["pip check"] * python.get("pip_check", True)
    return _START + "".join(f"{line}\n" for line in lines)


def _exports(variables: Mapping[str, str]) -> list[str]:
    return [f"export {name}={shlex.quote(value)}" for name, value in variables.items()]


def _script(package: Package, script: Any) -> list[str]:
    """A v1 script is a file's name, a command, a list of commands, or a mapping."""
    if not isinstance(script, dict):
        is_file = isinstance(script, str) and re.fullmatch(r"\S+\.sh", script)
        script = {"file" if is_file else "content": script}
    require_only(package, script, ("interpreter", "env", "file", "content"))
    if script.get("interpreter", "bash") != "bash":
        refuse(package, f"the interpreter {script['interpreter']}")
    if "file" in script:
        commands = [(package.recipe / script["file"]).read_text(encoding="utf-8").rstrip()]
    else:
        content = script.get("content", [])
        commands = [
            _filled_in(package, c) for c in ([content] if isinstance(content, str) else content)
        ]
    return [*_exports(script.get("env", {})), *commands]


def _filled_in(package: Package, command: str) -> str:
    """rattler-build leaves a script's variables until it runs it."""
    values = {**package.variant, **package.rendered.get("context", {})}

    def value(match: re.Match[str]) -> str:
        if match[1] not in values:
            refuse(package, f"`{match[0]}` in a script")
        return str(values[match[1]])

    return re.sub(r"\$\{\{\s*(.*?)\s*\}\}", value, command)
