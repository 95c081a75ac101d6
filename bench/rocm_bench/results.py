"""What a benchmark found, and whether that meets its target."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Target:
    limit: float
    of_peer: bool = False
    """The limit is a multiple of the peer's figure."""
    at_least: bool = False


@dataclass(frozen=True)
class Figure:
    name: str
    unit: str
    ours: float
    peer: float | None = None
    target: Target | None = None
    details: Mapping[str, Any] = field(default_factory=dict)

    @property
    def ratio(self) -> float | None:
        return self.ours / self.peer if self.peer else None

    @property
    def limit(self) -> float | None:
        """The target, in the figure's own unit."""
        if not self.target:
            return None
        return self.target.limit * (self.peer or 0) if self.target.of_peer else self.target.limit

    @property
    def met(self) -> bool | None:
        if not self.target or self.limit is None:
            return None
        return self.ours >= self.limit if self.target.at_least else self.ours <= self.limit


@dataclass(frozen=True)
class Outcome:
    benchmark: str
    figures: tuple[Figure, ...]
    error: str | None = None
    """Why it has no figures, or not all of them."""

    @property
    def passed(self) -> bool:
        return not self.error and all(figure.met is not False for figure in self.figures)
