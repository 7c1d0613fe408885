"""HTML: a link's article, or all the content of an uploaded file, a section for each heading."""

import re
from collections.abc import Iterator
from itertools import product
from typing import Any
from urllib.parse import urlsplit

from lxml import etree, html

from council_adapters.documents.parsers import markup
from council_adapters.documents.parsers.outline import Outline
from council_adapters.documents.parsers.source import Source
from council_adapters.documents.parsers.styles import Styles
from council_adapters.documents.tables.grid import Grid, Merge
from council_core.ports.documents import Unreadable
from council_core.reasons import Reason

_SHORT_PAGE = 800
_FURNITURE = (
    "//script | //style | //noscript | //template | //svg | //nav | //body/footer | //title"
    " | //*[math or */math]/following-sibling::*[1][@aria-hidden='true']"  # a formula's drawn copy
)
_LOGIN = re.compile(r"\b((log|sign)[-_ ]?(in|on)|sso|authwall|servicelogin)\b", re.IGNORECASE)
_PAYWALL = re.compile(r'"isAccessibleForFree"\s*:\s*"?false', re.IGNORECASE)

# HTML's names and trafilatura's (head, row, cell, item, lb), so that one walk reads both.
_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6", "head"}
_BLOCKS = {
    *("address", "article", "aside", "blockquote", "br", "caption", "dd", "details", "div"),
    *("dt", "figcaption", "footer", "form", "header", "hr", "item", "lb", "li", "list", "main"),
    *("ol", "p", "pre", "quote", "section", "summary", "table", "td", "th", "tr", "ul"),
    *_HEADINGS,
}


class _Heading(str):
    """A paragraph that starts a section."""


def read(source: Source, outline: Outline) -> None:
    text = source.text(outline)
    parser = html.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    page = html.document_fromstring(text.encode(), parser)
    title = (page.findtext("head/title") or "").strip()
    styles = Styles("".join(each.text or "" for each in page.iter("style")))
    for element in page.xpath(_FURNITURE):
        element.drop_tree()
    etree.strip_tags(page, "head")
    markup.write_out(page, styles, is_upload=source.url is None)
    parts = list(_parts(page))
    if source.url:
        parts = _article(page, parts, source.url, title)
        outline.title = title or source.name
        if _PAYWALL.search(text):
            outline.warn(Reason.of("PARTLY_READ.paywall"))
    for part in parts:
        if isinstance(part, _Heading):
            outline.heading(part)
        else:
            outline.add_part(part)


def _article(page: Any, whole: list[str | Grid], url: str, title: str) -> list[str | Grid]:
    """Returns a fetched page without what surrounds its article."""
    from trafilatura import bare_extraction

    asks_for_password, parts = bool(page.xpath("//input[@type='password']")), whole
    if _length(whole) > _SHORT_PAGE:  # Too little text leaves trafilatura guessing.
        article: Any = bare_extraction(page, favor_recall=True, include_comments=False)
        parts = (article and list(_parts(article.body))) or whole
    named_login = _LOGIN.search(urlsplit(url).path) or _LOGIN.match(title)
    # Any one sign is innocent: many articles have a login box in their margin.
    if sum([asks_for_password, bool(named_login), _length(parts) <= _SHORT_PAGE]) >= 2:
        raise Unreadable("LINK_LOGIN")
    if not _length(parts):
        raise Unreadable("LINK_NO_TEXT")
    return parts


def _length(parts: list[str | Grid]) -> int:
    rows = (cells for part in parts if isinstance(part, Grid) for _, cells in part.rows)
    return sum(len("".join(cells)) for cells in rows) + sum(
        len(p) for p in parts if isinstance(p, str)
    )


def _parts(root: Any) -> Iterator[str | Grid]:
    """Yields the headings, paragraphs and tables, some of them empty."""
    words: list[str] = []
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        if element.tag in _BLOCKS:
            yield " ".join("".join(words).split())
            words.clear()
        if event == "end":
            words.append(element.tail or "")
        elif whole := _whole(element):
            yield from whole
            walk.skip_subtree()
        else:
            words.append(element.text or "")
    yield " ".join("".join(words).split())


def _whole(element: Any) -> list[str | Grid]:
    """Returns the parts of an element that is taken in one piece, and none for any other."""
    if element.tag in _HEADINGS:
        return [_Heading(_inline(element))]
    if element.tag == "pre" or element.get("rend") == "pre":
        return ["".join(element.itertext())]
    if element.tag == "table" and not element.xpath(".//table | .//h1 | .//h2"):  # not a layout
        return [" ".join(map(_inline, element.iter("caption"))), _grid(element)]
    return []


def _inline(element: Any) -> str:
    words = []
    for event, inner in etree.iterwalk(element, events=("start", "end")):
        words.append(" " if inner.tag in _BLOCKS else "")
        if event == "start":
            words.append(inner.text or "")
        elif inner is not element:
            words.append(inner.tail or "")
    return " ".join("".join(words).split())


def _grid(table: Any) -> Grid:
    grid = Grid([])
    covered: set[tuple[int, int]] = set()
    rows = list(table.iter("tr", "row"))
    for number, row in enumerate(rows, 1):
        cells: list[str] = []
        for cell in row.iter("td", "th", "cell"):
            while (number, len(cells)) in covered:
                cells.append("")
            below = range(number, min(number + _span(cell, "rowspan"), len(rows) + 1))
            across = range(len(cells), len(cells) + _span(cell, "colspan"))
            if len(below) * len(across) > 1:
                grid.merges.append(Merge(number, across[0], below[-1], across[-1]))
                covered.update(product(below, across))
            cells.append(_inline(cell))
        grid.rows.append((number, cells))
        if not row.xpath("td[normalize-space()] | cell[not(@role='head')]"):
            grid.marked.add(number)
    return grid


def _span(cell: Any, attribute: str) -> int:
    value = cell.get(attribute, "")
    return min(max(int(value), 1), 1000) if value.isdecimal() else 1
