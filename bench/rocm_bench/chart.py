"""One bar for each target: how much of it the figure takes up."""

from collections.abc import Sequence

import pygal
from pygal.style import Style

from rocm_bench.results import Figure

_LONGEST, _ROW = 1.75, 22
_COLOURS = {True: "#2b7a9e", False: "#d1495b"}
_STYLE = Style(
    background="white", font_family="sans-serif", label_font_size=12, value_font_size=12, opacity=1
)


def share_of_target(figure: Figure) -> float | None:
    """Up to 1, the target is met. A target of zero has no shares."""
    if not (figure.target and figure.limit and figure.ours):
        return None
    return figure.limit / figure.ours if figure.target.at_least else figure.ours / figure.limit


def as_svg(figures: Sequence[Figure]) -> str:
    shares = [(figure, share) for figure in figures if (share := share_of_target(figure))]
    shares.reverse()  # pygal draws from the bottom up.
    chart = pygal.HorizontalBar(
        title="Share of the target; shorter is better",
        x_labels=[figure.name for figure, _ in shares],
        y_labels=[{"value": 1, "label": "The target"}],
        range=(0, _LONGEST),
        width=1000,
        margin_right=60,
        height=120 + _ROW * len(shares),
        style=_STYLE,
        css=(..., "inline:text.value { text-anchor: start; }"),
        print_values=True,
        print_values_position="top",
        show_legend=False,
        truncate_label=-1,
        js=[],  # Or the picture loads a script from the web.
    )
    chart.add("", [_bar(figure, share) for figure, share in shares])
    return str(chart.render(is_unicode=True))


def _bar(figure: Figure, share: float) -> dict[str, object]:
    """A long bar is cut short, and keeps its true number."""
    colour = _COLOURS[bool(figure.met)]
    return {"value": min(share, _LONGEST), "color": colour, "formatter": lambda _: f"{share:.0%}"}
