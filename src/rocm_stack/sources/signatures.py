"""Checks Debian's signatures on any distribution.

The keys come from the mirror, which need not be trusted: only their fingerprints are.
"""

import lzma
import re
import subprocess
import tarfile
from collections.abc import Collection
from pathlib import Path

from debian.arfile import ArError
from debian.debfile import DebFile

from rocm_stack.config.yaml_file import read_table

KEYS_FILE = "variants/debian-keys.yaml"
KEYRING_PACKAGE = "debian-archive-keyring"


class SignatureError(Exception):
    """The text says what is wrong with the signature."""


def trusted_fingerprints(root: Path) -> frozenset[str]:
    file = read_table(root / KEYS_FILE, "fingerprints")
    # gpg prints them in groups.
    fingerprints = frozenset("".join(text.split()).upper() for text in file["fingerprints"].texts())
    for fingerprint in fingerprints:
        if not re.fullmatch(r"[0-9A-F]{40}", fingerprint):
            raise file["fingerprints"].error(f"has {fingerprint}, which is not 40 hex digits")
    return fingerprints


def read_keyring(deb_file: Path) -> bytes:
    try:
        with DebFile(deb_file) as deb:
            data = deb.data.tgz()
            for member in data:
                is_keyring = member.isfile() and Path(member.name).stem == KEYRING_PACKAGE
                if is_keyring and (keyring := data.extractfile(member)):
                    return keyring.read()
    except (ArError, OSError, ValueError, tarfile.TarError, lzma.LZMAError):
        pass
    raise SignatureError(f"the mirror's {KEYRING_PACKAGE} holds no keyring")


def signed_text(message: bytes, keyring: bytes, trusted: Collection[str], scratch: Path) -> bytes:
    """The part of a message that a trusted key has signed."""
    (scratch / "keyring.gpg").write_bytes(keyring)
    text = scratch / "signed"
    text.unlink(missing_ok=True)
    # Not gpgv, which stops at the first key that it lacks. The exit code counts that as a failure.
    gpg = ["gpg", "--homedir", str(scratch), "--batch", "--no-autostart", "--proc-all-sigs"]
    keys = ["--no-default-keyring", "--keyring=keyring.gpg", "--trust-model=always"]
    command = [*gpg, *keys, "--status-fd=1", f"--output={text}", "--verify"]
    status = subprocess.run(command, input=message, capture_output=True).stdout.decode("latin-1")
    if re.search(r"^\[GNUPG:\] (BADSIG|ERROR proc_pkt)", status, re.M):
        raise SignatureError("it was changed after it was signed")
    signers = good_signers(status)
    if not signers & {*trusted}:
        others = f"it is signed only by {', '.join(sorted(signers))}"
        raise SignatureError(others if signers else "it has no signature that can be checked")
    return text.read_bytes()


def good_signers(status: str) -> set[str]:
    """The primary keys of the signatures that are right, and whose keys are not revoked or old."""
    reports = [report for report in status.split("[GNUPG:] NEWSIG") if "[GNUPG:] GOODSIG" in report]
    return {*re.findall(r"^\[GNUPG:\] VALIDSIG .* (\w+)$", "".join(reports), re.M)}
