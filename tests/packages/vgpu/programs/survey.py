"""Prints, as JSON, what a program finds of the GPUs without loading ROCm."""

import errno
import json
import os
from pathlib import Path


def opening(path: Path) -> str:
    try:
        os.close(os.open(path, os.O_RDWR))
    except OSError as error:
        assert not os.access(path, os.R_OK | os.W_OK)
        return errno.errorcode[error.errno or 0]
    return "opens"


def reading(path: Path) -> str:
    with path.open() as file:
        try:
            return file.read()
        except OSError as error:
            return errno.errorcode[error.errno or 0]


def function(folder: Path) -> str:
    words = [(folder / name).read_text().strip() for name in ("vendor", "device", "class")]
    driver = folder / "driver"
    return " ".join([*words, *([driver.readlink().name] if driver.exists() else [])])


devices = [Path("/dev/kfd"), Path("/dev/dxg"), *Path("/dev/dri").glob("*")]
nodes = sorted(Path("/sys/class/kfd/kfd/topology/nodes").glob("*"), key=lambda n: int(n.name))[1:]
survey = {
    "devices": {path.name: opening(path) for path in devices if path.is_char_device()},
    "pci": {path.name: function(path) for path in Path("/sys/bus/pci/devices").glob("*")},
    "drm": {p.name: (p / "device").resolve(True).name for p in Path("/sys/class/drm").glob("*")},
    "names": [reading(node / "name").strip() for node in nodes],
    "properties": [reading(node / "properties") for node in nodes],
    "driver": [Path(path).exists() for path in ("/sys/module/amdgpu", "/sys/class/kfd")],
    "container": [path for path in ("/.dockerenv", "/run/.containerenv") if Path(path).exists()],
}
print(json.dumps(survey))
