"""Prints the licences of llama.cpp's ui folder, and of every npm package that is installed there.

That includes the build tools: no bundler tells whose styles, fonts and helpers it has copied.
"""

import json
import re
import sys
from pathlib import Path

NAMES = re.compile(r"(licen[cs]e|copying|notice|ofl|brand-usage)([-_.].*)?", re.IGNORECASE)
CODE = (".js", ".mjs", ".cjs", ".ts", ".map", ".svelte", ".svg", ".json")


def main(ui: Path) -> None:
    packages = json.loads((ui / "apps/chat/package-lock.json").read_bytes())["packages"]
    for path, package in packages.items():
        if path and (ui / "apps/chat" / path).exists():
            print(f"{path} {package['version']}: {package.get('license', 'see its text below')}")
    places: dict[bytes, list[str]] = {}
    for file in sorted(ui.rglob("*")):
        if NAMES.fullmatch(file.name) and file.suffix not in CODE and file.is_file():
            places.setdefault(file.read_bytes(), []).append(str(file.relative_to(ui)))
    for text, files in places.items():
        print("", "=" * 80, *files, "", text.decode(errors="replace"), sep="\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
