"""Markdown as Slack's rich text.

Rich text is a tree whose leaves are shown letter for letter. Nothing in them needs escaping, and
nothing that a model or a person writes can become a mention.
"""

import re
from collections.abc import Iterator, Sequence

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from council_adapters.slack import Json
from council_core.conversation.links import links_in

MAX_URL = 3000
MAX_INDENT = 8

# References are off: a few characters could repeat a long address past any limit.
_PARSER = MarkdownIt("commonmark", {"html": False}).enable("strikethrough")
_PARSER.disable("reference")
_STYLES = {"strong": "bold", "em": "italic", "s": "strike"}
_LISTS = {"bullet_list": "bullet", "ordered_list": "ordered"}
_CODE = {"fence", "code_block"}
_SECTION = "rich_text_section"


def rich_text(markdown: str, heading: str = "") -> list[Json]:
    """Returns one block, or none if there is nothing to show. `heading` is plain text."""
    elements: list[Json] = []
    for node in SyntaxTreeNode(_PARSER.parse(markdown)).children:
        for element in _elements(node):
            if element["elements"]:
                _append(elements, element, "\n\n")
    if heading:
        first, elements = elements[:1], elements[1:]
        opening = [_section([_text(heading, ("bold",))])]
        for element in first:
            _append(opening, element, "\n")
        elements = opening + elements
    return [{"type": "rich_text", "elements": elements}] if elements else []


def inline_text(markdown: str, styles: tuple[str, ...] = ()) -> Json:
    """Returns one section, in which nothing is read as a list, a quote or a heading."""
    return _section(_spans(SyntaxTreeNode(_PARSER.parseInline(markdown)), styles))


def shown_text(node: Json) -> str:
    """Returns what a block says, without its styles."""
    if "elements" not in node:
        return str(node.get("text") or node.get("url", ""))
    between = "\n" if node["type"] in {"rich_text", "rich_text_list"} else ""
    return between.join(map(shown_text, node["elements"]))


def _append(elements: list[Json], element: Json, gap: str) -> None:
    """Adds an element. Paragraphs share a section, since Slack leaves no room between two."""
    before = elements[-1]["type"] if elements else None
    if element["type"] == _SECTION == before:
        elements[-1]["elements"] += [_text(gap), *element["elements"]]
    elif element["type"] == _SECTION and before:
        elements.append(_section([_text("\n"), *element["elements"]]))
    else:
        elements.append(element)


def _elements(node: SyntaxTreeNode) -> Iterator[Json]:
    if node.type in _LISTS:
        yield from _list(node, 0)
    elif node.type in _CODE:
        code = node.content.rstrip("\n")
        yield {"type": "rich_text_preformatted", "elements": [_text(code)] if code else []}
    elif node.type == "blockquote":
        yield {"type": "rich_text_quote", "elements": _spans(node)}
    else:
        yield _section(_spans(node))


def _list(node: SyntaxTreeNode, indent: int) -> Iterator[Json]:
    """Yields a list, and any inner one as an indented sibling, since Slack's lists do not nest."""
    style, items = _LISTS[node.type], list[Json]()
    before = min(max(int(node.attrs.get("start", 1)) - 1, 0), 9_000)

    def so_far() -> Json:
        shape = {"type": "rich_text_list", "style": style, "indent": min(indent, MAX_INDENT)}
        return shape | {"elements": items} | ({"offset": before} if style == "ordered" else {})

    for item in node.children:
        own = [child for child in item.children if child.type not in _LISTS]
        items.append(_section(_joined(own, "\n") or [_text(" ")]))
        if inner := [child for child in item.children if child.type in _LISTS]:
            yield so_far()
            before, items = before + len(items), []
            for child in inner:
                yield from _list(child, indent + 1)
    yield so_far()


def _spans(node: SyntaxTreeNode, styles: tuple[str, ...] = ()) -> list[Json]:
    match node.type:
        case "text":
            return _linked(node.content, styles)
        case "softbreak" | "hardbreak":
            return [_text("\n")]
        case "code_inline" | "fence" | "code_block":
            return [_text(node.content.rstrip("\n") or " ", (*styles, "code"))]
        case "link" | "image":
            return _unmasked(node, styles)
        case "heading":
            return _joined(node.children, "", (*styles, "bold"))
        case "list_item":
            return [_text("• "), *_joined(node.children, "\n", styles)]
        case "strong" | "em" | "s":
            return _joined(node.children, "", (*styles, _STYLES[node.type]))
    return _joined(node.children, "" if node.type == "inline" else "\n", styles)


def _joined(nodes: Sequence[SyntaxTreeNode], gap: str, styles: tuple[str, ...] = ()) -> list[Json]:
    joined: list[Json] = []
    for spans in filter(None, (_spans(node, styles) for node in nodes)):
        joined += [_text(gap), *spans] if joined and gap else spans
    return joined


def _unmasked(node: SyntaxTreeNode, styles: tuple[str, ...]) -> list[Json]:
    """Returns a link's label with its address, since a model can be talked into a link."""
    address = str(node.attrs.get("href") or node.attrs.get("src") or "")
    label = _joined(node.children, "", styles)
    if not address or node.markup == "autolink":
        return label
    if "".join(map(shown_text, label)) in {"", address}:
        return _linked(address, styles)
    return [*label, _text(" (", styles), *_linked(address, styles), _text(")", styles)]


def _linked(text: str, styles: tuple[str, ...]) -> list[Json]:
    links = sorted((link for link in links_in(text) if len(link) <= MAX_URL), key=len, reverse=True)
    pieces = re.split(f"({'|'.join(map(re.escape, links))})", text) if links else [text]
    return [
        {"type": "link", "url": piece} if place % 2 else _text(piece, styles)
        for place, piece in enumerate(pieces)
        if piece
    ]


def _section(spans: list[Json]) -> Json:
    return {"type": _SECTION, "elements": spans}


def _text(text: str, styles: tuple[str, ...] = ()) -> Json:
    styled = {"style": dict.fromkeys(styles, True)} if styles else {}
    return {"type": "text", "text": text} | styled
