"""HTML: a link's article, or all the content of an uploaded file, a section for each heading."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

from lxml import etree, html

from council_adapters.documents.decoding import one_line
from council_adapters.documents.parsers.outline import Outline
from council_adapters.documents.parsers.source import Source
from council_adapters.documents.tables.grid import Grid
from council_core.ports.documents import Reading, Section, Unreadable
from council_core.reasons import Reason

_SHORT_PAGE = 800
_FURNITURE = (
    "//script | //style | //noscript | //template | //svg | //nav | //body/footer | //title"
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


def read(source: Source) -> Reading:
    markup, guess = source.decoded()
    warning = Reason.of("ENCODING_GUESSED", encoding=guess) if guess else None
    parser = html.HTMLParser(
        encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
    )
    page = html.document_fromstring(markup.encode(), parser)
    title = (page.findtext("head/title") or "").strip()
    for element in page.xpath(_FURNITURE):
        element.drop_tree()
    etree.strip_tags(page, "head")
    sections = _sections(page)
    if source.url is None:
        return Reading(source.name, sections, warning=warning)

    asks_for_password = bool(page.xpath("//input[@type='password']"))
    if _length(sections) > _SHORT_PAGE:  # Too little text leaves trafilatura guessing.
        sections = _article(page) or sections
    named_login = _LOGIN.search(urlsplit(source.url).path) or _LOGIN.match(title)
    # Any one sign is innocent: many articles have a login box in their margin.
    if sum([asks_for_password, bool(named_login), _length(sections) <= _SHORT_PAGE]) >= 2:
        raise Unreadable("LINK_LOGIN")
    if not sections:
        raise Unreadable("LINK_NO_TEXT")
    if _PAYWALL.search(markup):
        warning = Reason.of("PARTLY_READ.paywall")
    return Reading(one_line(title) or source.name, sections, warning=warning)


def _article(page: Any) -> list[Section]:
    from trafilatura import bare_extraction

    article: Any = bare_extraction(page, favor_recall=True, include_comments=False)
    return _sections(article.body) if article else []


def _length(sections: list[Section]) -> int:
    return sum(len(section.text) for section in sections)


def _sections(root: Any) -> list[Section]:
    outline = Outline()
    words: list[str] = []

    def end_paragraph() -> None:
        outline.add(" ".join("".join(words).split()))
        words.clear()

    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        if element.tag in _BLOCKS:
            end_paragraph()
        if event == "end":
            words.append(element.tail or "")
        elif _take_whole(element, outline):
            walk.skip_subtree()
        else:
            words.append(element.text or "")
    end_paragraph()
    return list(outline.reading("").sections)


def _take_whole(element: Any, outline: Outline) -> bool:
    if element.tag in _HEADINGS:
        outline.heading(_inline(element))
    elif element.tag == "pre" or element.get("rend") == "pre":
        outline.add("".join(element.itertext()))
    elif element.tag == "table" and not element.xpath(".//table | .//h1 | .//h2"):  # not a layout
        outline.add(" ".join(map(_inline, element.iter("caption"))))
        outline.add_table(Grid(list(enumerate(_rows(element), 1))))
    else:
        return False
    return True


def _inline(element: Any) -> str:
    words = []
    for event, inner in etree.iterwalk(element, events=("start", "end")):
        words.append(" " if inner.tag in _BLOCKS else "")
        if event == "start":
            words.append(inner.text or "")
        elif inner is not element:
            words.append(inner.tail or "")
    return " ".join("".join(words).split())


def _rows(table: Any) -> Iterator[list[str]]:
    spanning: dict[tuple[int, int], str] = {}
    for number, row in enumerate(table.iter("tr", "row")):
        cells: list[str] = []
        for cell in [*row.iter("td", "th", "cell"), None]:
            while (number, len(cells)) in spanning:
                cells.append(spanning.pop((number, len(cells))))
            if cell is not None:
                covered = [_inline(cell)] + [""] * (_span(cell, "colspan") - 1)
                for down in range(1, _span(cell, "rowspan")):
                    for column, text in enumerate(covered, len(cells)):
                        spanning[number + down, column] = text
                cells.extend(covered)
        yield cells


def _span(cell: Any, attribute: str) -> int:
    value = cell.get(attribute, "")
    return min(int(value), 1000) if value.isdecimal() else 1
