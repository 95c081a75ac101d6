"""Debian's snapshot archive, which keeps every package that the mirrors have dropped."""

import json
import os
import sys
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote

from rocm_stack.sources.lock_file import Deb
from rocm_stack.sources.transport import Client, NotFoundError, TransferError
from rocm_stack.system.cache import Cache
from rocm_stack.system.credentials import without_credentials
from rocm_stack.system.errors import StackError
from rocm_stack.system.made_once import pip_folder
from rocm_stack.system.process import output_of

SNAPSHOT_VARIABLE = "ROCM_STACK_DEBIAN_SNAPSHOT"

_LIBRARY = "debsbom[download]==0.10.2"
_PRINT_ADDRESS = "from debsbom.snapshot import client; print(client.SnapshotDataLake().url)"


@dataclass(eq=False)
class Snapshot:
    cache: Cache
    url: str | None = field(repr=False)
    """None stands for Debian's, whose address is looked up when it is first needed."""

    def __str__(self) -> str:
        return f"the snapshot archive {without_credentials(self.url or '')}".rstrip()

    def urls_of(self, deb: Deb) -> list[str]:
        """The files that may be this one. The archive knows them by SHA-1, which the lock lacks."""
        self.url = self.url or default_address(self.cache)
        page = Client().read(
            f"{self.url}/mr/binary/{deb.package}/{deb.version}/binfiles?fileinfo=1"
        )
        try:
            # A file is listed once for each place in which it was seen.
            urls = [
                f"{self.url}/file/{quote(sha1, safe='')}/{quote(file['name'], safe='+')}"
                for sha1, (file, *_) in json.loads(page.content)["fileinfo"].items()
                if int(file["size"]) == deb.size
            ]
        except (AttributeError, KeyError, RecursionError, TypeError, ValueError):
            raise TransferError("its answer is not a list of files") from None
        if not urls:
            raise NotFoundError
        return urls


def library_folder(cache: Cache) -> Path:
    """conda-forge does not have it."""
    return pip_folder(cache, Path(sys.prefix), _LIBRARY, under="tools")


def default_address(cache: Cache) -> str:
    try:
        # In a process of its own, since it brings other versions of libraries that we have loaded.
        variables = os.environ | {"PYTHONPATH": str(library_folder(cache))}
        return output_of([sys.executable, "-Psc", _PRINT_ADDRESS], variables).strip()
    except StackError as error:
        last_words = str(error).splitlines()[-2].strip()
        raise TransferError(
            f"its address comes from {_LIBRARY}, which could not be set up with pip "
            f"({last_words}); {SNAPSHOT_VARIABLE} can name it instead"
        ) from None
