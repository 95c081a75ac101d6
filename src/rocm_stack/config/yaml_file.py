"""Reads YAML files, and reports a bad one by file and line."""

import difflib
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.events import CollectionEndEvent, CollectionStartEvent
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode
from ruamel.yaml.reader import ReaderError

from rocm_stack.system.errors import UsageError

FORMAT = 1
MAX_BYTES = 1 << 20
MAX_DEPTH = 32
_RESTORE = "restore it, for example with git restore."


@dataclass(frozen=True)
class Item:
    """A value that knows where it was typed. Scalars stay text, so 7.10 is never 7.1."""

    path: Path
    name: str
    line: int
    node: Node

    @property
    def last_line(self) -> int:
        node = self.node
        # The end mark of a block list lies beyond the comments that follow it.
        if isinstance(node, SequenceNode) and not node.flow_style:
            node = node.value[-1]
        # A `|` block ends at the start of the next line, and an alias where its anchor does.
        return max(self.line, int(node.end_mark.line) + bool(node.end_mark.column))

    def error(self, problem: str, fix: str = "correct that line.") -> UsageError:
        return UsageError(f"{self.path}, line {self.line}: {self.name} {problem}.", fix)

    def mapping(self) -> dict[str, "Item"]:
        if not isinstance(self.node, MappingNode):
            raise self.error("must hold `key: value` lines")
        items: dict[str, Item] = {}
        for key, value in self.node.value:
            item = Item(self.path, "a key", key.start_mark.line + 1, key)
            name = item.text()
            if name in items:
                raise item.error(f"repeats {name} of line {items[name].line}", "keep one of them.")
            items[name] = Item(self.path, name, item.line, value)
        return items

    def __getitem__(self, key: str) -> "Item":
        item = self.mapping().get(key)
        if item is None:
            raise self.error(f"has no {key}", f"add `{key}:` to it.")
        return item

    def texts(self) -> tuple[str, ...]:
        """The items of a list. A lone scalar counts as a list of one."""
        nodes = self.node.value if isinstance(self.node, SequenceNode) else [self.node]
        scalars = [node for node in nodes if isinstance(node, ScalarNode)]
        if len(scalars) != len(nodes):
            raise self.error("must be a plain value or a list of them")
        return tuple(node.value for node in scalars if node.value or node.style)

    def text(self) -> str:
        texts = self.texts()
        if len(texts) != 1:
            raise self.error(f"has {len(texts) or 'no'} values", "give it exactly one.")
        return texts[0]

    def plain(self, seen: dict[int, Any], depth: int = 0) -> Any:
        """As dicts, tuples and text. A list of one is its item, as in a variant file."""
        if not isinstance(self.node, MappingNode):
            return texts[0] if len(texts := self.texts()) == 1 else texts
        # Aliases can lead to a node from inside itself, or billions of times.
        if depth > MAX_DEPTH:
            raise self.error(f"is nested deeper than the limit of {MAX_DEPTH} levels")
        if id(self.node) not in seen:
            items = self.mapping().items()
            seen[id(self.node)] = {key: item.plain(seen, depth + 1) for key, item in items}
        return seen[id(self.node)]

    def require_keys(self, known: Collection[str]) -> None:
        """Refuse any other key, which would be ignored in silence."""
        for name, item in self.mapping().items():
            if name not in known:
                close = difflib.get_close_matches(name.lower(), known, n=1)
                fix = f"write {close[0]}" if close else f"choose from {', '.join(sorted(known))}"
                raise item.error("is an unknown key", f"{fix}, or remove it.")

    def require_known(self, known: Collection[str], otherwise: str) -> None:
        for name in self.texts():
            if name not in known:
                close = difflib.get_close_matches(name, known, n=1)
                guess = f" (did you mean {close[0]}?)" if close else ""
                fix = f"choose from: {', '.join(known)}." if known else "remove it."
                raise self.error(f"names {name}, which {otherwise}{guess}", fix)


def read_table(path: Path, *keys: str) -> Item:
    """A file of our own format, which has these keys beside `format`."""
    file = read_item(path)
    if (found := file["format"].text()) != str(FORMAT):
        raise file["format"].error(
            f"is {found}, and this rocm-stack reads only format {FORMAT}",
            "use the rocm-stack of the checkout that this file came from.",
        )
    file.require_keys(("format", *keys))
    return file


def read_yaml(path: Path) -> Any:
    with _reporting(path):
        return YAML(typ="safe", pure=True).load(read_within_limits(path))


def read_item(path: Path) -> Item:
    with _reporting(path):
        node = YAML(typ="base").compose(read_within_limits(path))
    if node is None:
        raise UsageError(f"{path} is empty.", _RESTORE)
    return Item(path, "the file", 1, node)


def read_within_limits(path: Path) -> str:
    """The text, if it is small and shallow enough: parsers go down by recursion, some in C."""
    with _reporting(path), path.open("rb") as file:
        content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise UsageError(f"{path} is larger than the limit of {MAX_BYTES >> 20} MiB.", _RESTORE)
        text = content.decode("utf-8-sig")
    depth = 0
    # Events come without recursion. Whoever parses the text in earnest reports its mistakes.
    with suppress(YAMLError):
        for event in YAML(typ="base").parse(text):
            depth += isinstance(event, CollectionStartEvent) - isinstance(event, CollectionEndEvent)
            if depth > MAX_DEPTH:
                raise UsageError(
                    f"{path}, line {event.start_mark.line + 1}: it is nested deeper than the "
                    f"limit of {MAX_DEPTH} levels.",
                    f"flatten it, or {_RESTORE}",
                )
    return text


@contextmanager
def _reporting(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.", _RESTORE) from None
    except (UnicodeDecodeError, ReaderError) as error:
        raise UsageError(
            f"{path} is not UTF-8 text ({error.reason}).", "save it as UTF-8."
        ) from None
    except MarkedYAMLError as error:
        raise UsageError(
            f"{path}, line {error.problem_mark.line + 1}: {error.problem}.",
            "correct the YAML on that line or just above it. Indent with spaces, "
            'and quote a value that starts with a sign, as in ">=7".',
        ) from None
