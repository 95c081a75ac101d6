"""What the tool has put into a channel's folder. It removes and replaces nothing else there."""

import json
from dataclasses import dataclass
from pathlib import Path

from rocm_stack.system.errors import UsageError

FILE = ".rocm-stack.json"
_FORMAT = 1
_LISTS = ("built", "published", "arriving")


@dataclass(frozen=True)
class Ledger:
    """Paths in the channel."""

    built: frozenset[Path] = frozenset()
    published: frozenset[Path] = frozenset()
    """All that ever was, so that a withdrawn package is known without its file."""
    arriving: frozenset[Path] = frozenset()
    """What a `publish` is adding, or was when it was interrupted."""

    @property
    def is_published(self) -> bool:
        return bool(self.published or self.arriving)

    @classmethod
    def read(cls, folder: Path) -> "Ledger":
        try:
            return cls._of(json.loads((folder / FILE).read_bytes()))
        except (FileNotFoundError, NotADirectoryError):
            return cls()
        except (RecursionError, ValueError) as error:
            raise UsageError(
                f"{folder / FILE}, the list of what rocm-stack has put into that folder, "
                f"cannot be read: {error}.",
                "correct it, or use the rocm-stack that wrote it. If you delete it, a package "
                "whose record and file were both removed by hand can be published again.",
            ) from None

    @classmethod
    def _of(cls, content: object) -> "Ledger":
        if not isinstance(content, dict) or "format" not in content:
            raise ValueError('it is not a JSON object with a "format"')
        if content["format"] != _FORMAT:
            raise ValueError(f"it has format {content['format']!r}, not {_FORMAT}")
        for name in _LISTS:
            paths = content.get(name)
            if not isinstance(paths, list) or not all(isinstance(path, str) for path in paths):
                raise ValueError(f'its "{name}" is not a list of paths')
        return cls(*(frozenset(map(Path, content[name])) for name in _LISTS))

    def write(self, folder: Path) -> None:
        """The caller holds the channel's lock."""
        lists = {name: sorted(map(str, getattr(self, name))) for name in _LISTS}
        draft = folder / f"{FILE}.new"
        draft.write_text(json.dumps({"format": _FORMAT, **lists}, indent=1) + "\n")
        draft.replace(folder / FILE)
