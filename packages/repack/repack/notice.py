"""The licence folder of a repackaged package: copyright files, full texts, and our edits."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from repack import RepackError
from repack.debian import Unpacked

# Relative to the build's work folder; recipes name it in about.license_file.
FOLDER = Path("licenses")


def write(packages: Sequence[Unpacked], common_licenses: Mapping[str, bytes]) -> None:
    FOLDER.mkdir(exist_ok=True)
    for package in packages:
        (FOLDER / f"{package.name}.copyright").write_text(package.copyright)
        for name in re.findall(r"/usr/share/common-licenses/([\w.+-]*\w)", package.copyright):
            if name not in common_licenses:
                raise RepackError(f"{package.name} refers to the licence {name}, which we lack")
            (FOLDER / name).write_bytes(common_licenses[name])
    origins = "".join(f"  {package.origin}\n" for package in packages)
    sources = " ".join(sorted({package.source for package in packages}))
    (FOLDER / "NOTICE").write_text(
        f"This package holds files from these Debian packages:\n{origins}\n"
        "Their copyright files, and the licence texts that those refer to, are in this folder.\n\n"
        "Their source code is in Debian's archive, and stays in its snapshot archive:\n"
        f"  apt-get source {sources}\n\n"
        "rocm-stack made these changes:\n"
        "  moved the files to a conda prefix's layout, and left out the others\n"
    )


def record(edits: Iterable[str]) -> None:
    """Add edits to the notice. A package that we compile ourselves has none."""
    notice = FOLDER / "NOTICE"
    if notice.exists():
        with notice.open("a") as file:
            file.writelines(f"  {edit}\n" for edit in edits)
