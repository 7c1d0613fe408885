"""Writes into a web page's text what only its tags and styles say."""

from typing import Any

from lxml import etree

from council_adapters.documents.parsers import notation
from council_adapters.documents.parsers.notation import LOWERED, RAISED, STRUCK, Mark
from council_adapters.documents.parsers.styles import Styles

_BY_TAG = {"sup": RAISED, "sub": LOWERED, "s": STRUCK, "strike": STRUCK, "del": STRUCK}
_LIST_STYLES = {"a": "lower_alpha", "A": "upper_alpha", "i": "lower_roman", "I": "upper_roman"}
_NOT_ANSWERS = {"hidden", "password", "submit", "button", "reset", "image", "file"}
_LATEX = {
    "mfrac": r"\frac{{{}}}{{{}}}",
    "msup": "{}^{{{}}}",
    "msub": "{}_{{{}}}",
    "msubsup": "{}_{{{}}}^{{{}}}",
    "munderover": "{}_{{{}}}^{{{}}}",
    "mroot": r"\sqrt[{1}]{{{0}}}",
}


def write_out(page: Any, styles: Styles, *, is_upload: bool) -> None:
    """A fetched page's links, pictures and fields are left out, as mostly its site's furniture."""
    for formula in page.xpath("//math[not(ancestor::math)]"):
        after = " " if (formula.tail or "")[:1].isalnum() else ""
        _replace_content(formula, f" {notation.equation(_latex(formula))}{after}")
    for element in reversed(list(page.iter())):
        if mark := styles.mark_of(element) or _BY_TAG.get(element.tag):
            # Text by text, since a struck-out block may hold several paragraphs or cells.
            for inner in element.iter():
                inner.text = _marked(inner.text, mark)
                inner.tail = inner.tail if inner is element else _marked(inner.tail, mark)
        if element.tag == "ol":
            _number(element)
        elif is_upload:
            _write_attributes(element)
    etree.strip_tags(page, *_BY_TAG)


def _marked(text: str | None, mark: Mark) -> str | None:
    return mark.around(text) if text and text.strip() and mark.start not in text else text


def _number(listing: Any) -> None:
    items, step = listing.findall("li"), -1 if "reversed" in listing.attrib else 1
    number = _whole(listing.get("start"), len(items) if step < 0 else 1)
    for item in items:
        number = _whole(item.get("value"), number)
        label = notation.list_label(_LIST_STYLES.get(listing.get("type"), "decimal"), number)
        opens_with_paragraph = len(item) and item[0].tag == "p" and not (item.text or "").strip()
        first = item[0] if opens_with_paragraph else item
        first.text = f"{label} {first.text or ''}"
        number += step


def _whole(text: str | None, default: int) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 10 else default


def _write_attributes(element: Any) -> None:
    address, kind = element.get("href", ""), element.get("type", "").lower()
    if element.tag == "img" and element.get("alt"):
        element.text = notation.picture(element.get("alt"))
    elif element.tag == "a" and address.startswith(("http", "mailto:")):
        text = element.text_content()
        element.tail = notation.link(text, address).removeprefix(text) + (element.tail or "")
    elif element.tag == "input" and kind in {"checkbox", "radio"}:
        element.text = f" {notation.checkbox('checked' in element.attrib)} "
    elif element.tag == "input" and kind not in _NOT_ANSWERS:
        element.text = f" {element.get('value', '')} "
    elif element.tag == "select":
        chosen = element.xpath(".//option[@selected]") or element.findall(".//option")[:1]
        _replace_content(element, f" {', '.join(each.text_content() for each in chosen)} ")


def _replace_content(element: Any, text: str) -> None:
    element.text, element[:] = text, []


def _latex(formula: Any) -> str:
    """Returns MathML as LaTeX: the author's own, if the page has it."""
    own = formula.get("alttext") or formula.findtext("*/annotation[@encoding='application/x-tex']")
    if own:
        return str(own)
    parts = [_latex(child) for child in formula if not child.tag.startswith("annotation")]
    if form := _LATEX.get(formula.tag):
        return form.format(*parts, "", "", "")  # A formula may lack a part.
    inner = (formula.text or "").strip() + " ".join(parts)
    return rf"\sqrt{{{inner}}}" if formula.tag == "msqrt" else inner
