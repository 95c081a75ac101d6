"""Where pip is configured to look for packages."""

import ast
import os
import subprocess
import sys
from dataclasses import dataclass

from rocm_stack.system.errors import StackError

# Weakest first, as pip ranks them.
_SECTIONS = ("global", "install", "download", ":env:")


@dataclass(frozen=True, repr=False)
class PipSettings:
    index_url: str | None
    extra_index_urls: tuple[str, ...]
    no_index: bool
    find_links: tuple[str, ...]
    trusted_hosts: tuple[str, ...]
    cert: str | None
    proxy: str | None


def read_pip_settings() -> PipSettings:
    command = [sys.executable, "-I", "-m", "pip", "config", "list"]
    # A `quiet` setting would silence the listing itself.
    environment = {**os.environ, "PIP_QUIET": "0"}
    result = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    if result.returncode:
        # pip's own message quotes the line, which may hold a password.
        raise StackError(
            "pip cannot read its configuration, which names the index to download from.",
            f"run `{' '.join(command)}` and correct what it reports.",
        )
    return parse_pip_settings(result.stdout)


def parse_pip_settings(listing: str) -> PipSettings:
    """From the output of `pip config list`: lines such as global.index-url='...'."""
    values: dict[str, str] = {}
    for section in _SECTIONS:
        for line in listing.splitlines():
            if line.startswith(f"{section}."):
                key, _, literal = line.removeprefix(f"{section}.").partition("=")
                if value := ast.literal_eval(literal):
                    values[key] = value
    return PipSettings(
        index_url=values.get("index-url"),
        extra_index_urls=tuple(values.get("extra-index-url", "").split()),
        no_index=values.get("no-index", "").lower() in ("1", "true", "yes", "on"),
        find_links=tuple(values.get("find-links", "").split()),
        trusted_hosts=tuple(values.get("trusted-host", "").split()),
        cert=values.get("cert"),
        proxy=values.get("proxy"),
    )
