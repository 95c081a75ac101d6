"""Rewrites Debian's CMake configs for lib/cmake, which is fewer folders deep than theirs."""

import re

# A variable set to its own parent folder, on several lines in a row.
_CLIMB = re.compile(r'^(get_filename_component\((\w+) "\$\{\2\}" PATH\)\n)\1+', re.MULTILINE)
_RELATIVE_CLIMB = re.compile(r'(\$\{\w+\}/)((?:\.\./){4,})(" ABSOLUTE\))')
_USR_MERGE = re.compile(r"^# Use original install prefix.*?^unset\(_realCurr\)\n", re.M | re.S)


def relocate(text: str, levels_removed: int) -> str:
    text = _USR_MERGE.sub("", text)
    text = _CLIMB.sub(lambda m: m[1] * (m[0].count("\n") - levels_removed), text)
    text = _RELATIVE_CLIMB.sub(lambda m: m[1] + m[2][3 * levels_removed :] + m[3], text)
    text = text.replace(' PATHS "/opt/rocm"', "")
    text = re.sub(r"lib/llvm-\d+/lib/clang/\d+/amdgcn", "amdgcn", text)
    text = text.replace("lib/x86_64-linux-gnu", "lib")
    return text.replace("/opt/rocm", "<ROCm>")
