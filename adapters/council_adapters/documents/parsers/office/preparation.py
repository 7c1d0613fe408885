"""Writes into a file's own text what anydoc would drop from it.

That is raised, lowered and hidden text, symbols, form fields, comments, headers and footers, and
where each slide starts.
"""

from typing import Any

import regex
from lxml import etree, html

from council_adapters.documents.parsers import notation, opendocument
from council_adapters.documents.parsers.notation import HIDDEN, LOWERED, RAISED, STRUCK, Mark
from council_adapters.documents.parsers.office import forms, symbols
from council_adapters.documents.parsers.package import Package, attribute, is_on, paragraphs_in
from council_adapters.documents.parsers.styles import Styles
from council_core.ports.documents import MAX_PAGES, Unreadable

LOCATOR = "\uf8df"
"""Starts a paragraph that is not the author's, but names the section that follows."""

_WORD_POSITIONS = {"superscript": RAISED, "subscript": LOWERED}
_ODF_TEXT = "urn:oasis:names:tc:opendocument:xmlns:text:1.0"
_RTF_POSITION = regex.compile(
    rb"(?<!\\)(\\(super|sub|v|up[1-9]\d*)(?![a-z\d])\s*(?:\\(?!nosupersub|plain|v0|u-?\d)[a-z]+-?\d*\s*)*+)"
    rb"((?:[^\\{}]|\\'\w\w|\\u-?\d+ ?)+)"
)
_RTF_CONTENT = rb"(?P<content>(?:\\.|[^{}\\]|\{(?&content)\})*+)\}"
_RTF_COMMENT = regex.compile(rb"\{\\\*\\annotation ?" + _RTF_CONTENT, regex.DOTALL)
_RTF_MARGIN = rb"(?s)\{\\%s[lrf]?(?![a-z])" + _RTF_CONTENT
_STYLED_SPAN = regex.compile(rb"(<(?:span|a)\s[^>]*>)([^<]+)")
_SMALLEST_SHIFT = 4
"""In half-points. Less only nudges a run into line."""


def word(data: bytes) -> bytes:
    package = Package(data)
    main = package.main_part
    positions = {
        attribute(style, "styleId"): attribute(style.find("{*}rPr/{*}vertAlign"), "val")
        for part in package.related(main, "styles")
        for style in package.tree(part).iterfind("{*}style")
    }
    comments = {
        attribute(each, "id"): notation.comment(
            " ".join(paragraphs_in(each)), attribute(each, "author")
        )
        for part in package.related(main, "comments")
        for each in package.tree(part)
    }
    for part in [main, *package.related(main, "footnotes", "endnotes")]:
        tree = package.tree(part)
        symbols.write_out(tree)
        forms.write_out_word(tree)
        for run in tree.iterfind(".//{*}r[{*}rPr]"):
            inherited = positions.get(attribute(run.find("{*}rPr/{*}rStyle"), "val"), "")
            position = attribute(run.find("{*}rPr/{*}vertAlign"), "val", inherited)
            symbols.respell_run(run)
            _mark_run(run, _WORD_POSITIONS.get(position) or _shifted(run))
            _mark_run(run, HIDDEN if is_on(run.find("{*}rPr/{*}vanish")) else None)
        for reference in list(tree.iter("{*}commentReference")):
            text = comments.get(attribute(reference, "id"), "")
            _append(next(reference.iterancestors("{*}p")), "r/t", f" {text}")
    body = package.tree(main).find("{*}body")
    for margin in ("header", "footer"):
        parts = map(package.tree, package.related(main, margin))
        for text in [LOCATOR + margin, *dict.fromkeys(t for p in parts for t in paragraphs_in(p))]:
            _append(body, "p/r/t", text)
    return package.saved()


def powerpoint(data: bytes) -> bytes:
    package = Package(data)
    relations = package.relations(package.main_part)
    listed = package.tree(package.main_part).iterfind("{*}sldIdLst/{*}sldId")
    slides = [relations[each.xpath("string(@*[namespace-uri()])")].target for each in listed]
    _check_length(slides)
    for number, part in enumerate(slides, 1):
        for tree in map(package.tree, [part, *package.related(part, "notesSlide")]):
            for run in tree.iterfind(".//{*}r[{*}rPr]"):
                if (shift := run[0].get("baseline", "0").rstrip("%")) != "0":
                    _mark_run(run, LOWERED if shift.startswith("-") else RAISED)
        shapes = package.tree(part).find("{*}cSld/{*}spTree")
        shapes.insert(0, _text_box(shapes, f"{LOCATOR}slide {number}"))
        for comments in map(package.tree, package.related(part, "comments")):
            for each in comments.iter("{*}cm"):
                text = each.findtext("{*}text") or " ".join(paragraphs_in(each))
                _text_box(shapes, notation.comment(text))
    return package.saved()


def open_document(data: bytes) -> bytes:
    package = Package(data)
    content, styles = package.tree("content.xml"), opendocument.text_styles(package)
    for span in content.iter("{*}span"):
        mark = opendocument.mark_of(styles.get(attribute(span, "style-name"), {}))
        if mark and mark != STRUCK:
            span.text, span.tail = mark.start + (span.text or ""), mark.end + (span.tail or "")
    forms.write_out_open_document(content)
    etree.strip_elements(content, "{*}page-number", with_tail=False)
    for preview in content.findall(".//{*}frame[{*}table]/{*}image"):
        preview.getparent().remove(preview)
    for annotation in list(content.iter("{*}annotation")):
        text = opendocument.take_comment(annotation)
        holder = next(annotation.iterancestors("{*}p", "{*}h", "{*}page"))
        if holder.tag.endswith("}page"):
            _frame(holder, text)
        else:
            _append(holder, "span", f" {text}")
    slides = content.findall("{*}body/{*}presentation/{*}page")
    _check_length(slides)
    for number, slide in enumerate(slides, 1):
        slide.insert(0, title := _frame(slide, f"{LOCATOR}slide {number}"))
        # anydoc puts titles first, so this must be one to stand before the slide's own.
        title.set(f"{{{_ODF_TEXT.replace(':text:', ':presentation:')}}}class", "title")
    for body in content.iterfind("{*}body/{*}text") if "styles.xml" in package.names else ():
        for margin in ("header", "footer"):
            found = package.tree("styles.xml").iterfind(f".//{{*}}{margin}//{{*}}p")
            for text in [LOCATOR + margin, *dict.fromkeys("".join(p.itertext()) for p in found)]:
                etree.SubElement(body, f"{{{_ODF_TEXT}}}p").text = text
    return package.saved()


def epub(data: bytes) -> bytes:
    package = Package(data)
    chapters = {n: package.archive.read(n) for n in package.names if n.endswith(("html", "htm"))}
    for tag, mark in ((b"sup", RAISED), (b"sub", LOWERED)):
        element = regex.compile(rb"<%s(?:\s[^>]*)?>(.*?)</%s>" % (tag, tag), regex.DOTALL)
        marked = mark.around(r"\1").encode("ascii", "xmlcharrefreplace")
        chapters = {name: element.sub(marked, text) for name, text in chapters.items()}
    sheets = [package.archive.read(name) for name in package.names if name.endswith(".css")]
    return package.saved({n: _with_styled_spans(text, sheets) for n, text in chapters.items()})


def _with_styled_spans(chapter: bytes, sheets: list[bytes]) -> bytes:
    own = regex.findall(rb"(?s)<style[^>]*>(.*?)</style>", chapter)
    styles = Styles(b"".join([*sheets, *own]).decode("latin-1"))

    def marked(span: regex.Match[bytes]) -> bytes:
        mark = styles.mark_of(html.fragment_fromstring(span[1].decode("latin-1")), alone=True)
        if not mark or mark == STRUCK:
            return span[0]
        return b"%s&#%d;%s&#%d;" % (span[1], ord(mark.start), span[2], ord(mark.end))

    return _STYLED_SPAN.sub(marked, chapter)


def rich_text(data: bytes) -> bytes:
    def marked(match: regex.Match[bytes]) -> bytes:
        start, end = map(ord, {b"sub": LOWERED, b"v": HIDDEN}.get(match[2], RAISED))
        return rb"%s{\uc0\u%d }%s{\uc0\u%d }" % (match[1], start, match[3], end)

    data = symbols.write_out_rich_text(symbols.with_utf8_escaped(data))
    data = _RTF_COMMENT.sub(rb"{\\plain  [Comment: {\1}]}", _RTF_POSITION.sub(marked, data))
    data = regex.sub(rb"(?<!\\)\\deleted(?![a-z])", rb"\\strike", forms.write_out_rich_text(data))
    body, end, rest = data.rpartition(b"}")
    for margin in (b"header", b"footer"):
        for text in dict.fromkeys(regex.findall(_RTF_MARGIN % margin, data)):
            body += rb"\par\pard\plain{\uc0\u%d %s}\par{%s}" % (ord(LOCATOR), margin, text)
    return body + end + rest


def _check_length(slides: list[Any]) -> None:
    if len(slides) > MAX_PAGES:
        raise Unreadable("TOO_MANY_PAGES.slides", count=len(slides), limit=MAX_PAGES)


def _shifted(run: Any) -> Mark | None:
    """Returns the mark of a short run that is moved off its line, and not set as a superscript."""
    shift = attribute(run.find("{*}rPr/{*}position"), "val")
    if not shift.lstrip("-").isdecimal() or abs(int(shift)) < _SMALLEST_SHIFT:
        return None
    short = len((run.findtext("{*}t") or "").strip()) <= 3
    return (RAISED if int(shift) > 0 else LOWERED) if short else None


def _mark_run(run: Any, mark: Mark | None) -> None:
    for text in run.iterfind("{*}t"):
        if mark and text.text:
            text.text = mark.around(text.text)


def _append(parent: Any, path: str, text: str | None = None, namespace: str = "") -> Any:
    """Appends nested elements, by default in the parent's namespace. Returns the innermost."""
    namespace = namespace or etree.QName(parent).namespace
    for name in path.split("/"):
        parent = etree.SubElement(parent, etree.QName(namespace, name))
    parent.text = text
    parent.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
    return parent


def _text_box(shapes: Any, text: str) -> Any:
    drawing = etree.QName(shapes).namespace.replace("presentationml", "drawingml")
    _append(_append(shapes, "sp/txBody"), "p/r/t", text, drawing)
    return shapes[-1]


def _frame(slide: Any, text: str) -> Any:
    _append(_append(slide, "frame/text-box"), "p", text, _ODF_TEXT)
    return slide[-1]
