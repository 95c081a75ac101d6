"""Every link leads somewhere, in the docs and in the code's messages and comments."""

import re
from urllib.parse import unquote, urlsplit

import pytest

from docs.pages import PAGES, anchors, files, spans
from user import ROOT

# Patches name upstream's pages.
CODE = files(
    *("src", "bench", "packages", "recipes", "variants", "examples", ".github", "scripts"),
    *("sources.lock.yaml", "conda_build_config.yaml", ":!*.patch"),
)
NAMED_PAGE = re.compile(r"\bdocs/[\w./-]+\.md(?:#[\w-]+)?")


def links(page):
    found = (span.attrs.get("href") or span.attrs.get("src") for span in spans(page))
    return [link for link in found if link and not urlsplit(link).scheme]


def leads_somewhere(link, start):
    path, _, anchor = unquote(link).partition("#")
    file = (start.parent / path).resolve() if path else start
    return file.exists() and (not anchor or anchor in anchors(file))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_and_anchors_exist(page):
    assert [link for link in links(page) if not leads_somewhere(link, page)] == []


def test_pages_that_messages_and_comments_name_exist():
    named = [
        (str(file.relative_to(ROOT)), link)
        for file in [*CODE, *PAGES]
        for link in NAMED_PAGE.findall(file.read_text(errors="replace"))
    ]
    assert named
    assert [each for each in named if not leads_somewhere(each[1], ROOT / "README.md")] == []


def test_the_readme_leads_to_every_page():
    linked = {ROOT / link.partition("#")[0] for link in links(ROOT / "README.md")}
    assert set(ROOT.glob("docs/*.md")) - linked == set()
