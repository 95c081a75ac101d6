"""Takes builders and clients to the user's mirror of conda-forge, with its login kept apart.

They write their channels' URLs into packages, caches and environments.
"""

import json
import os
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from urllib.parse import unquote, urlsplit

from rocm_stack.system.credentials import without_credentials
from rocm_stack.system.errors import UsageError


@dataclass(frozen=True, repr=False)
class Forge:
    url: str
    """For conda and mamba. They know no other place for a token, so it may hold one."""
    channel: str
    """For rattler, which keeps its mirrors to itself."""
    mirrors: dict[str, list[str]] = field(default_factory=dict)
    options: tuple[str, ...] = ()
    """For rattler-build."""
    environment: Mapping[str, str] = field(default_factory=dict)
    """For all of them."""


def conda_forge() -> str:
    return os.environ.get("ROCM_STACK_CONDA_FORGE") or "conda-forge"


@cache
def forge() -> Forge:
    import rattler

    url = conda_forge()
    is_on_the_web = url.lower().startswith(("http://", "https://"))
    if not is_on_the_web and without_credentials(url) == url:
        return Forge(url, url)
    try:
        parts = urlsplit(url)
        valid = is_on_the_web and parts.hostname and parts.port != 0 and not parts.query
    except ValueError:
        valid = False
    if not valid or parts.fragment or "@" in parts.path.replace("/@", ""):
        raise UsageError(
            f"ROCM_STACK_CONDA_FORGE is not the URL of a channel: {without_credentials(url)}.",
            "write it as https://USER:PASSWORD@HOST/PATH, with the password percent-encoded.",
        )
    mirror = parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl().rstrip("/") + "/"
    original = rattler.Channel("conda-forge").base_url
    config = f"[mirrors]\n{json.dumps(original)} = [{json.dumps(mirror)}]\n"
    environment = {}
    if parts.username or parts.password:
        login = {
            "username": unquote(parts.username or ""),
            "password": unquote(parts.password or ""),
        }
        logins = json.dumps({parts.hostname: {"BasicHTTP": login}})
        environment["RATTLER_AUTH_FILE"] = _nameless_file(logins)
        user, password = (json.dumps(text, ensure_ascii=False) for text in login.values())
        netrc = f"machine {parts.hostname} login {user} password {password}\n"
        environment["NETRC"] = _nameless_file(netrc)
    options = (f"--config-file={_nameless_file(config)}",)
    return Forge(mirror.rstrip("/"), "conda-forge", {original: [mirror]}, options, environment)


def _nameless_file(text: str) -> str:
    """A path for our children. The file ends with this process, however that ends."""
    with tempfile.TemporaryFile() as file:
        file.write(text.encode())
        return f"/proc/{os.getpid()}/fd/{os.dup(file.fileno())}"
