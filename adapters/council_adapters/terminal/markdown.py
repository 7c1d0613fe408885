"""A view's Markdown as styled lines.

Rich's own renderer joins lines, drops whatever looks like HTML, and hides where a link leads.
"""

from collections.abc import Iterator
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from rich.text import Text

from council_adapters.markdown_tables import RULED, Table, segments
from council_adapters.terminal.output import harmless

_PARSER = MarkdownIt("commonmark", {"html": False})
_STYLES = {"strong": "bold", "em": "italic", "code_inline": "cyan", "heading": "bold"}


class Line(NamedTuple):
    text: Text
    lead: str = ""
    """What stands before it, such as a bullet. The rest of a wrapped line hangs from there."""


def styled(markdown: str, *, in_colour: bool, width: int) -> list[Line]:
    """Returns lines that are still to be wrapped, but for tables, which are fitted to `width`."""
    lines: list[Line] = []
    for segment in segments(markdown):
        lines += [Line(Text())] if lines else []
        if isinstance(segment, Table) and (aligned := segment.aligned(width, RULED)):
            lines += [Line(literal(line)) for line in aligned]
        else:
            lines += _prose(segment if isinstance(segment, str) else segment.as_list(), in_colour)
    return lines


def _prose(markdown: str, in_colour: bool) -> list[Line]:
    tree = SyntaxTreeNode(_PARSER.parse(markdown))
    for node in tree.walk():
        if node.type == "code_inline" and node.token and not in_colour:
            node.token.content = f"`{node.content}`"  # Nothing else would mark it.
    return list(_blocks(tree))


def literal(text: str, style: str = "") -> Text:
    return Text(harmless(text).expandtabs(4), style)


def _blocks(parent: SyntaxTreeNode) -> Iterator[Line]:
    for place, node in enumerate(parent.children):
        if place and parent.type != "list_item" and not _follows_closely(node):
            yield Line(Text())
        yield from _block(node)


def _follows_closely(node: SyntaxTreeNode) -> bool:
    before = node.previous_sibling
    return bool(
        before
        and before.map
        and node.map
        and before.map[1] == node.map[0]
        and before.type == "paragraph"
    )


def _block(node: SyntaxTreeNode) -> Iterator[Line]:
    match node.type:
        case "bullet_list" | "ordered_list":
            for item in node.children:
                mark = f"{item.info}. " if item.info else "• "
                for place, line in enumerate(_blocks(item) if item.children else [Line(Text())]):
                    yield Line(line.text, (" " * len(mark) if place else mark) + line.lead)
        case "blockquote":
            yield from (Line(line.text, f"> {line.lead}") for line in _blocks(node))
        case "fence" | "code_block":
            yield from (Line(literal(line, "cyan"), "  ") for line in node.content.splitlines())
        case "hr":
            yield Line(Text(node.markup))
        case _:
            yield from map(Line, _inline(node).split("\n"))


def _inline(node: SyntaxTreeNode) -> Text:
    if node.type in {"softbreak", "hardbreak"}:
        return Text("\n")
    style = _STYLES.get(node.type, "")
    if node.children:
        text = Text.assemble(*map(_inline, node.children), style=style)
    else:
        text = literal(node.content if node.token else "", style)
    target = str(node.attrs.get("href") or node.attrs.get("src") or "")
    return Text.assemble(text, literal(f" ({target})")) if target not in text.plain else text
