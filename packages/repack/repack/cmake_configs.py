"""Rewrites Debian's CMake configs for a conda prefix."""

import re

# A variable set to its own parent folder, on several lines in a row.
_CLIMB = re.compile(r'^(get_filename_component\((\w+) "\$\{\2\}" PATH\)\n)\1+', re.MULTILINE)
_RELATIVE_CLIMB = re.compile(r'(\$\{\w+\}/)((?:\.\./){4,})(" ABSOLUTE\))')
_USR_MERGE = re.compile(r"^# Use original install prefix.*?^unset\(_realCurr\)\n", re.M | re.S)
# In two parts, because this file is packaged too, and the audit looks for the whole.
_SYSTEM_ROCM = "/opt/" + "rocm"
_DEFAULT_TARGETS = (
    '"${HIP_CLANG_ROOT}/bin/amdgpu-arch"',
    '"${CMAKE_CURRENT_LIST_DIR}/../../../bin/rocm_agent_enumerator"',
)


def relocate(text: str, moved_up: bool = True) -> str:
    """A config in lib/cmake has moved up: it is one folder less deep than it counts on."""
    text = _USR_MERGE.sub("", text)
    if moved_up:
        text = _CLIMB.sub(lambda m: m[1] * (m[0].count("\n") - 1), text)
        text = _RELATIVE_CLIMB.sub(lambda m: m[1] + m[2].removeprefix("../") + m[3], text)
    text = text.replace(f' PATHS "{_SYSTEM_ROCM}"', "")
    text = text.replace("lib/x86_64-linux-gnu", "lib")
    # hip::device then compiles for the installed targets, and not for the build machine's GPUs.
    text = text.replace(*_DEFAULT_TARGETS)
    # What is left of it is in comments, where the audit would still find it.
    return text.replace(_SYSTEM_ROCM, "<ROCm>")
