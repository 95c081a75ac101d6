"""The checkout's Markdown, as a reader's browser shows it."""

import re
from collections import Counter
from functools import cache
from itertools import pairwise

from markdown_it import MarkdownIt

from user import ROOT, run


def files(*patterns):
    listed = run(
        *("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", *patterns),
        cwd=ROOT,
    )
    return sorted(ROOT / name for name in listed.stdout.split("\0") if (ROOT / name).is_file())


PAGES = files("*.md")


@cache
def blocks(page):
    return MarkdownIt().enable("table").parse(page.read_text())


def spans(page):
    return [span for block in blocks(page) for span in block.children or ()]


def anchors(page):
    """As GitHub names the headings."""
    seen, found = Counter(), set()
    for opening, heading in pairwise(blocks(page)):
        if opening.type == "heading_open":
            text = "".join(span.content for span in heading.children)
            name = re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-")
            found.add(f"{name}-{seen[name]}" if seen[name] else name)
            seen[name] += 1
    return found


def shell_lines(page):
    """Each line of the shell examples, and each span of code in the text."""
    for block in blocks(page):
        lines = block.content.replace("\\\n", " ").splitlines()
        if block.info == "sh":
            yield from lines
        elif block.info == "console":
            yield from (line[2:] for line in lines if line.startswith("$ "))
    yield from (span.content for span in spans(page) if span.type == "code_inline")
