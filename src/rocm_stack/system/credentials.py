"""Knows a secret when it sees one, in the user's settings or in any URL. Standard library only."""

import base64
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

# rattler-build wraps the lines of its errors, and a secret in two halves would not be known.
UNWRAPPED = {"NO_GRAPHICS": "1"}
_MASK = "***"
# A password that nobody percent-encoded may hold a slash or an @. A port is no password.
_LOGIN = re.compile(r'(?:https?|ftp|file|socks\w*)://([^/\s":]*:(?!\d+\b)[^\s"]*|[^/\s"]+)@', re.I)
# conda's form. A forum's /t/title/123 is not one.
_TOKEN = re.compile(r'https?://[^\s"]*?/t/([^/\s"]+)/(?!\d+\b)', re.I)
_QUERY = re.compile(
    r'https?://[^\s"]*[?&][\w-]*(?:token|key|sig|signature|password|secret|auth)=([^&\s"]+)', re.I
)
_IN_URLS = (_LOGIN, _TOKEN, _QUERY)
_OPTION = re.compile(r"""--(?:api-key|token|password)[= ]+['"]?([^\s'"]+)|(?:^| )-[at] ?(\S+)""")
_SECRET_VARIABLE = re.compile(r"(TOKEN|SECRET|PASSWORD|PASSWD|API_KEY|ACCESS_KEY)$", re.I)
# What a builder leaves in the place of a secret.
_MASKED = re.compile(r"(.*:)?(\*+|<TOKEN>)")
_TRACES = ("conda-meta/history", "urls.txt", "cache/*.info.json", "*/info/repodata_record.json")


def secrets() -> dict[str, str]:
    """The texts that would give away a secret of this command, each with the setting it is from."""
    arguments = " ".join(sys.argv[1:])
    found = {
        text: "the command line"
        for match in _OPTION.finditer(arguments)
        if _is_distinctive(text := match[1] or match[2])
    }
    for setting, value in [("the command line", arguments), *os.environ.items()]:
        found |= dict.fromkeys(_secrets_in_urls(value), setting)
        if _SECRET_VARIABLE.search(setting) and _is_distinctive(value) and value[0] != "/":
            found[value] = setting
    return found


def _secrets_in_urls(text: str) -> Iterator[str]:
    alone = [*_TOKEN.findall(text), *_QUERY.findall(text)]
    yield from (f"/t/{token}/" for token in _TOKEN.findall(text))
    for login in _LOGIN.findall(text):
        user, _, password = login.partition(":")
        if password:
            yield f"{login}@"
            alone += [password, base64.b64encode(os.fsencode(unquote(login))).decode()]
        elif len(user) >= 20:  # Some services take the token as the user's name.
            alone.append(user)
    yield from filter(_is_distinctive, {*alone, *map(unquote, alone)})


def _is_distinctive(secret: str) -> bool:
    """A password that is a short word would be found in innocent files too."""
    return len(secret) >= (16 if secret.isalpha() or secret.isdigit() else 8)


def has_credentials(text: str) -> bool:
    """Whether a URL in it carries a login or a token, whoever's it is."""
    return any(not _MASKED.fullmatch(found) for url in _IN_URLS for found in url.findall(text))


def without_credentials(url: str) -> str:
    """Also without its query, and also where the URL is too malformed to parse."""
    if url.startswith(("file:", "/")):
        # In a path, an @ or a ? is a part of a name.
        return re.sub(r"(?s)^file://([^/]*:.*|[^/]*)@", "file://", url)
    url = re.sub(r"(?s)^([a-zA-Z+]+://)?.*@", r"\1", url).partition("?")[0]
    return re.sub(r"/t/[^/]+(?=/)", "", url)


class Redactor:
    """Masks every secret in a text. The settings are read once, for use on many lines."""

    def __init__(self) -> None:
        self._secrets = sorted(secrets(), key=len, reverse=True)

    def __call__(self, text: str) -> str:
        for url in _IN_URLS if "://" in text else ():
            text = url.sub(_masked, text)
        for secret in self._secrets:
            text = text.replace(secret, _MASK)
        return text


def _masked(match: re.Match[str]) -> str:
    return (
        match.string[match.start() : match.start(1)]
        + _MASK
        + match.string[match.end(1) : match.end()]
    )


def redact(text: str) -> str:
    return Redactor()(text)


def redact_traces(*folders: Path) -> None:
    """In environments and package caches, where a client has noted the URLs that it was given."""
    redacted = Redactor()
    for file in (file for folder in folders for trace in _TRACES for file in folder.glob(trace)):
        text = os.fsdecode(file.read_bytes())
        if has_credentials(text):
            draft = file.with_name(f".{file.name}.{os.getpid()}")
            draft.write_bytes(os.fsencode(redacted(text)))
            draft.replace(file)
