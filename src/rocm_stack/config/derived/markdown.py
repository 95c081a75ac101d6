"""The manual's tables, as Markdown."""

from collections.abc import Iterable, Sequence


def table(words: Sequence[str], numbers: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """`words` and `numbers` head the columns; those of numbers come last, aligned right."""
    rule = ["---"] * len(words) + ["--:"] * len(numbers)
    return "".join(f"| {' | '.join(row)} |\n" for row in [[*words, *numbers], rule, *rows])
