"""Which keys a variant file may have, and what their values look like."""

import re
from collections.abc import Collection, Iterator
from pathlib import Path

from rocm_stack.config.yaml_file import Item, read_within_limits

# A pattern, and its description.
_VERSION = r"[0-9]+(\.[0-9a-z]+)*", "a version such as 7.2"
_NAME = r"[a-z0-9][a-z0-9.+_-]*", "one lower-case name"
_NAMES = r"[a-z0-9.+_\s,;-]+", "a list of lower-case names"
_SHA256 = r"[0-9a-f]{64}", "64 hex digits"
_PYTHON = r"3\.[0-9]{1,2}", "a version such as 3.13"
_WHEELS = rf"({_PYTHON[0]}={_SHA256[0]} ?)+", "a list such as 3.13=<sha256>"
_ANY = r"(?s).*", "text"

_KEYS = {
    "build_number": (r"0|[1-9][0-9]{0,8}", "a whole number such as 0"),
    # rattler-build would hand these signs to the shell.
    "ggml_cmake_args": (r"[^$`\\'\"\n]*", "options with no quote, backslash, backtick or $"),
    # CMake puts these into shell commands as they are.
    "ggml_kernel_flags": (r"[\w ,./:=+-]*", "flags of letters, digits and , . / : = + - _"),
    **dict.fromkeys(("included_targets", "debian_suites"), _NAMES),
    **{"gfx_target": _NAME, "cache": _ANY},
    "published_channel": (r"|(https?|file)://\S+|/.+", "a URL or an absolute path"),
    **dict.fromkeys(("c_compiler", "cxx_compiler", "c_stdlib"), _NAME),
    **dict.fromkeys(("c_compiler_version", "cxx_compiler_version", "c_stdlib_version"), _VERSION),
    **dict.fromkeys(("rocm_version", "hip_clang_version", "python_min"), _VERSION),
    "python_version": _PYTHON,
    "pythons": (rf"({_PYTHON[0]}[\s,;]*)+", "a list of versions such as 3.12 3.13"),
    **dict.fromkeys(("llama_cpp_version", "ggml_version", "whisper_cpp_version"), _VERSION),
    "page_packages_sha256": _SHA256,
}
# A source has a role, and these keys.
_ROLE_KEYS = {"_deb": _NAME, "_version": _VERSION, "_sha256": _SHA256}
_ENDINGS = _ROLE_KEYS | {"_from": _NAME, "_wheels": _WHEELS}


def read_values(file: Item, root: Path) -> dict[str, str]:
    """Each key's one value. A key must be the tool's, or one that a recipe reads."""
    items = file.mapping()
    known = {*_KEYS, *_role_keys(items, whole=True), *(k for k in items if k.endswith("_from"))}
    for name in (key.removesuffix("_wheels") for key in items if key.endswith("_wheels")):
        known |= {f"{name}_wheels", f"{name}_version"}
    if not items.keys() <= known:
        used = _words_in_recipes(root)
        file.require_keys({*known, *used, *_role_keys(used, whole=False)})
    for key, item in items.items():
        pattern, description = _KEYS.get(key) or _ENDINGS.get(key[key.rfind("_") :], _ANY)
        if not re.fullmatch(pattern, item.text()):
            raise item.error(f"is {item.text()}, not {description}")
    return {key: item.text() for key, item in items.items()}


def _role_keys(keys: Collection[str], whole: bool) -> Iterator[str]:
    for role in (key.removesuffix("_sha256") for key in keys if key.endswith("_sha256")):
        if not whole or f"{role}_version" in keys:
            yield from (role + suffix for suffix in _ROLE_KEYS)


def _words_in_recipes(root: Path) -> set[str]:
    text = "".join(map(read_within_limits, root.glob("recipes/*/recipe.yaml")))
    expressions = re.findall(r"\$\{\{.*?\}\}|\bif:.*", text)
    return {*re.findall(r"\w+", " ".join(expressions))}
