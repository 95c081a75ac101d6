"""Downloads the npm packages of llama-server's page, and packs them as one source.

The archive holds nothing but their bytes, so it is the same on every machine, and the lock
has its sha256.
"""

import configparser
import hashlib
import os
import shutil
import tarfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from rocm_stack.sources.lock_file import RUN_LOCK, Lock, PagePackages, Sdist
from rocm_stack.sources.npm_lock import NpmPackage, packages_in
from rocm_stack.sources.store import is_cached, partial_folder, size_of
from rocm_stack.sources.transport import Client, TransferError
from rocm_stack.sources.vendored import reading_sdist
from rocm_stack.system.cache import Cache, locked
from rocm_stack.system.console import say
from rocm_stack.system.credentials import without_credentials
from rocm_stack.system.errors import StackError, UsageError
from rocm_stack.system.files import sha256_of

_VARIABLE = "NPM_CONFIG_REGISTRY"
_AT_ONCE = 8
_LARGEST = 500_000_000  # Upstream's lock has no sizes.


def choose_packages(sdist: Sdist, old: Lock | None, cache: Cache) -> PagePackages:
    if old and old.page_packages and old.sdist == sdist:
        return old.page_packages
    if not is_cached(cache, sdist, verify=True):
        from rocm_stack.sources.python_index import fetch_file  # Slow to import.

        fetch_file(sdist, cache)
    packages = _packages(sdist, cache)
    say(f"Downloading the {len(packages)} npm packages of llama-server's page")
    with locked(partial_folder(cache) / "npm.lock", "the download of npm's packages"):
        archive = _pack(packages, cache)
        source = PagePackages(sdist.version, size_of(archive), sha256_of(archive))
        _keep(archive, source, cache)
    return source


def fetch_packages(source: PagePackages, sdist: Sdist, cache: Cache) -> None:
    """The sdist must be in the cache."""
    with locked(partial_folder(cache) / "npm.lock", "the download of npm's packages"):
        if is_cached(cache, source, verify=True):
            return
        archive = _pack(_packages(sdist, cache), cache)
        if sha256_of(archive) != source.sha256:
            raise UsageError(
                f"The npm packages that {sdist.package} {sdist.version} names are not the locked "
                "page_packages.",
                f"delete page_packages from the lock, and {RUN_LOCK}.",
            )
        _keep(archive, source, cache)
    registry = configured_registry()
    place = without_credentials(registry) if registry else "that upstream's lock file names"
    say(f"Served by the npm registry {place}.")


def configured_registry() -> str | None:
    """As npm has it: a variable in any letter case, else the user's file."""
    variables = {name.upper(): value.strip() for name, value in os.environ.items()}
    registry = variables.get(_VARIABLE)
    file = Path(variables.get("NPM_CONFIG_USERCONFIG") or "~/.npmrc").expanduser()
    if not registry and file.is_file():
        settings = configparser.RawConfigParser(
            delimiters="=", strict=False, allow_no_value=True, inline_comment_prefixes=";#"
        )
        try:
            lines = file.read_text(encoding="utf-8-sig", errors="replace").splitlines()
            settings.read_file(["[npm]", *map(str.strip, lines)])
        except configparser.Error:
            # Its message quotes the line, which may hold a token.
            raise UsageError(
                f"{file} is not a list of npm's settings.", f"correct it, or set {_VARIABLE}."
            ) from None
        registry = os.path.expandvars(settings["npm"].get("registry") or "").strip("\"'")
    return registry.rstrip("/") if registry else None


def _packages(sdist: Sdist, cache: Cache) -> list[NpmPackage]:
    with reading_sdist(sdist.package, sdist.version):
        return packages_in(cache.downloads / sdist.cached_name)


def _pack(packages: Sequence[NpmPackage], cache: Cache) -> Path:
    folder, registry = partial_folder(cache) / "npm", configured_registry()
    folder.mkdir(exist_ok=True)
    pool = ThreadPoolExecutor(_AT_ONCE)
    try:
        files = list(pool.map(lambda each: _download(each, registry, folder), packages))
    finally:
        pool.shutdown(cancel_futures=True)
    with tarfile.open(folder / "all", "w", format=tarfile.USTAR_FORMAT) as archive:
        for file in files:
            member = tarfile.TarInfo(file.name)
            member.size = size_of(file)
            with file.open("rb") as content:
                archive.addfile(member, content)
    return folder / "all"


def _keep(archive: Path, source: PagePackages, cache: Cache) -> None:
    archive.replace(cache.downloads / source.cached_name)
    shutil.rmtree(archive.parent)


def _download(package: NpmPackage, registry: str | None, folder: Path) -> Path:
    file = folder / f"{package.sha512[:32]}.tgz"
    url = f"{registry or package.registry}/{package.path}"

    def is_right() -> bool:
        return file.exists() and hashlib.sha512(file.read_bytes()).hexdigest() == package.sha512

    try:
        if not is_right():
            with file.open("wb") as content:
                Client().copy(url, content, _LARGEST)
            if not is_right():
                raise TransferError("it sent a wrong copy")
    except TransferError as error:
        raise StackError(
            f"Cannot download {without_credentials(url)}: {error}.",
            f"check the network and run again, or set {_VARIABLE} to another registry.",
        ) from None
    return file
