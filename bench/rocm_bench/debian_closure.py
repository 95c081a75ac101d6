"""The packages that apt would install on an empty system, without the recommended ones."""

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping

from debian.deb822 import Deb822, PkgRelation
from debian.debian_support import Version

from rocm_stack.sources.debian_index import deb_of
from rocm_stack.sources.lock_file import Deb
from rocm_stack.system.errors import StackError

_NAME = re.compile(r"^Package: *(\S+)", re.MULTILINE)
_PROVIDES = re.compile(r"^Provides:(.*)", re.MULTILINE)


class DebianLists:
    """Suites' package lists. As in the lock, a package comes from the first suite that has it."""

    def __init__(self, lists: Mapping[str, str]) -> None:
        # Stanzas stay text until they are needed: parsing 70,000 would take half a minute.
        self._stanzas: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        self._providers: dict[str, str] = {}
        for suite, text in lists.items():
            for stanza in text.split("\n\n"):
                for name in _NAME.findall(stanza):
                    self._stanzas[name][suite].append(stanza)
                    for provided in _names("".join(_PROVIDES.findall(stanza))):
                        self._providers.setdefault(provided, name)

    def closure(self, names: Iterable[str], fixed: Iterable[Deb] = ()) -> list[Deb]:
        """`names` and all that they need. `fixed` are taken in place of the lists' own."""
        chosen: dict[str, Deb] = {}
        provided: set[str] = set()
        wanted = deque([name] for name in names)
        while wanted:
            choices = wanted.popleft()
            if provided.isdisjoint(choices):
                suite, stanza = self._first_of(choices)
                chosen[stanza["Package"]] = deb_of(stanza, suite)
                provided |= {stanza["Package"], *_names(stanza.get("Provides", ""))}
                for field in ("Pre-Depends", "Depends"):
                    wanted += _choices(stanza.get(field, ""))
        chosen |= {deb.package: deb for deb in fixed if deb.package in chosen}
        return [chosen[name] for name in sorted(chosen)]

    def _first_of(self, choices: list[str]) -> tuple[str, Deb822]:
        for choice in choices:
            name = choice if choice in self._stanzas else self._providers.get(choice)
            if name:
                suite, texts = next(iter(self._stanzas[name].items()))
                return suite, max(map(Deb822, texts), key=lambda each: Version(each["Version"]))
        raise StackError(
            f"Debian no longer has {' or '.join(choices)}, which the comparison needs.",
            "pass --debian-mirror with a snapshot of Debian from the lock's date.",
        )


def _choices(field: str) -> list[list[str]]:
    relations = PkgRelation.parse_relations(field) if field.strip() else []
    return [[relation["name"] for relation in choices] for choices in relations]


def _names(field: str) -> Iterator[str]:
    return (word.split()[0] for word in field.split(",") if word.strip())
