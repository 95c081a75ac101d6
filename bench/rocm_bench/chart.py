"""One bar for each target: how much of it the figure takes up."""

from collections.abc import Sequence
from html import escape

from rocm_bench.results import Figure

_LABELS, _TARGET, _LONGEST, _ROW, _TOP = 480, 200, 1.75, 22, 34
_COLOURS = {True: "#2b7a9e", False: "#d1495b"}


def share_of_target(figure: Figure) -> float | None:
    """Up to 1, the target is met. A target of zero has no shares."""
    if not (figure.target and figure.limit and figure.ours):
        return None
    return figure.limit / figure.ours if figure.target.at_least else figure.ours / figure.limit


def as_svg(figures: Sequence[Figure]) -> str:
    shares = [(figure, share) for figure in figures if (share := share_of_target(figure))]
    width, height = _LABELS + round(_TARGET * _LONGEST) + 60, _TOP + len(shares) * _ROW + 10
    line = _LABELS + _TARGET
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        'font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>',
        f'<text x="{line}" y="18" text-anchor="middle">The target; shorter is better</text>',
        f'<path d="M{line} 24V{height - 6}" stroke="gray"/>',
    ]
    for row, (figure, share) in enumerate(shares):
        y, length = _TOP + row * _ROW, round(_TARGET * min(share, _LONGEST))
        colour = _COLOURS[bool(figure.met)]
        parts += [
            f'<text x="{_LABELS - 8}" y="{y + 12}" text-anchor="end">{escape(figure.name)}</text>',
            f'<rect x="{_LABELS}" y="{y}" width="{length}" height="16" fill="{colour}"/>',
            f'<text x="{max(line, _LABELS + length) + 6}" y="{y + 12}">{share:.0%}</text>',
        ]
    return "\n".join([*parts, "</svg>\n"])
