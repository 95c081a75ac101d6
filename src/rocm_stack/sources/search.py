"""Looks for a locked file in one place after another. Any may serve it: the checksum decides."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import PurePosixPath

from rocm_stack.sources.download import MismatchError, download_source, say_downloading
from rocm_stack.sources.lock_file import RUN_LOCK, Deb, PagePackages, PythonFile, Sdist, Source
from rocm_stack.sources.mirror import FALLBACK_VARIABLE, Mirror, is_off, remember, url_in
from rocm_stack.sources.page_packages import fetch_packages
from rocm_stack.sources.snapshot import SNAPSHOT_VARIABLE, Snapshot
from rocm_stack.sources.store import is_cached, partial_file, size_of
from rocm_stack.sources.transport import Client, NotFoundError, TransferError
from rocm_stack.system.cache import Cache
from rocm_stack.system.console import say
from rocm_stack.system.errors import StackError

Place = Mirror | Snapshot

_ABSENT = "it does not have the file"
# After this many files in a row, a place is left out, or it would delay every other file too.
_MOST_FAILURES = 2
_OPTIONAL = {FALLBACK_VARIABLE: "Debian's own mirror", SNAPSHOT_VARIABLE: "the snapshot archive"}


class Search:
    """Keeps what one command learns about each place, so that it is said once."""

    def __init__(self, mirrors: Sequence[Mirror], cache: Cache) -> None:
        self.mirrors, self.cache = mirrors, cache
        snapshot = Snapshot(cache, url_in(SNAPSHOT_VARIABLE))
        self.places: list[Place] = [*mirrors] if is_off(SNAPSHOT_VARIABLE) else [*mirrors, snapshot]
        self.failures: Counter[Place] = Counter()
        self.reasons: dict[Place, str] = {}
        self.served: set[Place] = set()
        self.said: set[str] = set()

    def fetch_deb(self, deb: Deb, date: str) -> None:
        self._announce(deb)
        for place in self.places:
            if self._try(place, deb):
                return
            if place is not self.places[-1]:
                self._say_passed_over(place)
        raise self._nowhere(deb, date)

    def fetch_python_file(self, file: Sdist | PythonFile) -> None:
        if not self._from_export(file):
            from rocm_stack.sources.python_index import fetch_file

            with self._or_by_hand(file):
                fetch_file(file, self.cache)

    def fetch_page_packages(self, source: PagePackages, sdist: Sdist) -> None:
        if not self._from_export(source):
            if not is_cached(self.cache, sdist, verify=True):
                self.fetch_python_file(sdist)
            with self._or_by_hand(source):
                fetch_packages(source, sdist, self.cache)

    def _from_export(self, source: Source) -> bool:
        """An exported folder has it. Other mirrors do not, which is not worth a word."""
        self._announce(source)
        for mirror in (mirror for mirror in self.mirrors if mirror.may_be_export):
            if self._try(mirror, source):
                return True
            if self.reasons[mirror] != _ABSENT:
                self._say_passed_over(mirror)
        return False

    @contextmanager
    def _or_by_hand(self, source: Source) -> Iterator[None]:
        try:
            yield
        except StackError as error:
            cause, _, fix = str(error).partition("\nFix: ")
            raise type(error)(cause, f"{fix} Or {self._by_hand(source)}.") from None

    def _by_hand(self, source: Source) -> str:
        return (
            "pass --debian-mirror with a mirror that has it, such as a folder from "
            f"`fetch --export`; or copy the file to {self.cache.downloads / source.cached_name}"
        )

    def _say_passed_over(self, place: Place) -> None:
        if (line := f"Not from {place}: {self.reasons[place]}.") not in self.said:
            self.said.add(line)
            say(f"{line} Trying the next source.")

    def _announce(self, source: Source) -> None:
        done = size_of(partial_file(self.cache, source))
        say_downloading(f"{source.package} {source.version}", source.size, done)

    def _try(self, place: Place, source: Source) -> bool:
        if self.failures[place] >= _MOST_FAILURES:
            return False
        failures = self.failures.pop(place, 0)
        try:
            downloaded = self._download(place, source)
        except NotFoundError:
            self.reasons[place] = _ABSENT
        except MismatchError as error:
            self.reasons[place] = f"it sent a wrong copy: {error}"
        except TransferError as error:
            self.reasons[place], self.failures[place] = str(error), failures + 1
        else:
            if downloaded and place not in self.served:
                self.served.add(place)
                say(f"Served by {place}.")
                if isinstance(place, Mirror):
                    remember(place, self.cache)
            return True
        return False

    def _download(self, place: Place, source: Source) -> bool:
        if isinstance(place, Snapshot) and isinstance(source, Deb):
            *others, last = place.urls_of(source)
        else:
            others, last = [], f"{place.url}/{source.path}"
        for url in others:
            with suppress(MismatchError, NotFoundError):
                return download_source(Client(), url, source, self.cache, announce=False)
        return download_source(Client(), last, source, self.cache, announce=False)

    def _nowhere(self, deb: Deb, date: str) -> StackError:
        lines = [
            f"{place}: {self.reasons[place]}{self._doubt(place, deb)}" for place in self.places
        ]
        lines += [
            f"{name}: {variable} is off" for variable, name in _OPTIONAL.items() if is_off(variable)
        ]
        again = "check the network and run again. Or " if self.failures else ""
        return StackError(
            f"Cannot download {PurePosixPath(deb.path).name}, which Debian had on {date}."
            + "".join(f"\n  From {line}." for line in lines),
            f"{again}{self._by_hand(deb)}; or {RUN_LOCK} to move to Debian's current packages.",
        )

    def _doubt(self, place: Place, deb: Deb) -> str:
        """A mistyped URL, or an export of other files, also gives "not found"."""
        if (
            isinstance(place, Mirror)
            and self.reasons[place] == _ABSENT
            and place not in self.served
        ):
            try:
                Client().read(f"{place.url}/dists/{deb.suite}/InRelease")
            except TransferError:
                return f", nor dists/{deb.suite}, so it is no full Debian mirror"
        return ""
