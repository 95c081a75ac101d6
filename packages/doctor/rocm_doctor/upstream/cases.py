"""A suite's cases, the order in which they are drawn, and the count of what became of them."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

# Why a case is left out. Records keep these words.
NOT_DRAWN = "not-drawn"
LARGE = "large"
NO_WORK = "no-work"  # Bad arguments, empty sizes, or it ran and launched no kernel.
UNAVAILABLE = "unavailable"  # Switched off upstream, or it needs files or GPUs that are not here.
NO_KERNELS = "no-kernels"  # It needs those of another library too.
SKIPPED = "skipped"  # By the program.
ABANDONED = "abandoned"  # The program kept crashing or hanging.

_SLIGHT = 10  # A case that shows little comes after those up to this much larger.


class Case(NamedTuple):
    routine: str  # Empty for a case that is never drawn, and belongs to none.
    size: float = 0  # Up to 1, it is small.
    left_out: str | None = None
    is_slight: bool = False  # Such as a matrix of one row.

    def rank(self) -> float:
        """Small cases are equal. Others are drawn only where those run out, the smallest first."""
        return max(self.size, 1) * (_SLIGHT if self.is_slight else 1)

    def why_not_run(self) -> str:
        return self.left_out or (LARGE if self.size > 1 else NOT_DRAWN)


@dataclass
class Tally:
    passed: int = 0
    failed: dict[str, str] = field(default_factory=dict)  # What each case last printed.
    left_out: Counter[str] = field(default_factory=Counter)
    reached: set[str] = field(default_factory=set)
    not_asked_for: set[str] = field(default_factory=set)
    _missed: dict[str, str] = field(default_factory=dict)
    _drawn: set[str] = field(default_factory=set)

    def leave_out(self, case: Case, reason: str, count: int = 1) -> None:
        self.left_out[reason] += count
        # What became of a case that was drawn says the most, and bad arguments the least.
        is_news = case.routine not in self._missed or case.left_out != NO_WORK
        if case.routine and is_news and case.routine not in self._drawn:
            self._missed[case.routine] = reason
        if reason != case.why_not_run():
            self._drawn.add(case.routine)

    def unreached(self) -> dict[str, str]:
        return {name: why for name, why in sorted(self._missed.items()) if name not in self.reached}
