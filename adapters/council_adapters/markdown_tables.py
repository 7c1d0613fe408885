"""Finds the tables in Markdown, and lays them out as text, for surfaces that cannot draw them."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Literal, NamedTuple, cast

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from council_core.text import one_line

Align = Literal["left", "center", "right"]
Row = tuple[str, ...]


class Rules(NamedTuple):
    """What stands between two columns, under the header, and where those cross."""

    gap: str
    line: str
    cross: str


SPACED, RULED = Rules("  ", "-", "  "), Rules(" │ ", "─", "─┼─")
NARROWEST = 6
"""Columns below which a cell is not wrapped."""

_PARSER = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
_PARSER.disable("reference")
_RULES = {"left": ":--", "center": ":-:", "right": "--:"}
_FIGURE = re.compile(r"\W*(?:\d[\d\s.,]*[kKMB]?\W*)?")
_INNER_PIPE = re.compile(r"(?<!\\)\|")
_LINE_END = re.compile(r"\r\n?|\n")


@dataclass(frozen=True)
class Table:
    """Its cells are Markdown, and every row is as long as the header."""

    header: Row
    aligns: tuple[Align, ...]
    rows: tuple[Row, ...]

    def markdown(self) -> str:
        rows = [self.header, [_RULES[each] for each in self.aligns], *self.rows]
        return "\n".join("| " + " | ".join(c.replace("|", r"\|") for c in r) + " |" for r in rows)

    def as_list(self) -> str:
        """Returns each row as a short list, in Markdown, for a table that is too wide to draw."""

        def record(row: Row) -> str:
            first, *rest = (": ".join(filter(None, p)) for p in zip(self.header, row, strict=True))
            items = (f"- {text}" for text, cell in zip(rest, row[1:], strict=True) if cell)
            return "\n".join([f"**{first.replace('**', '')}**" if first else "", *items])

        return "\n\n".join(map(record, self.rows)) or " · ".join(self.header)

    def aligned(self, width: int, rules: Rules = SPACED) -> list[str] | None:
        """Returns plain lines no wider than this, or None if that would mean breaking a word."""
        rows = [[_plain(cell) for cell in row] for row in (self.header, *self.rows)]
        widths = _widths(
            list(zip(*rows, strict=True)), width - len(rules.gap) * (len(self.header) - 1)
        )
        # Right-to-left text would swap the columns around it.
        if widths is None or any(unicodedata.bidirectional(c) in {"R", "AL"} for c in str(rows)):
            return None
        header, *body = (_lines(row, widths, self.aligns, rules.gap) for row in rows)
        rule = rules.cross.join(rules.line * each for each in widths)
        return [*header, rule, *(line for row in body for line in row)]


def segments(markdown: str) -> Iterator[str | Table]:
    """Yields the tables and the text around them, in order."""
    lines, done = _LINE_END.split(markdown), 0
    tree = SyntaxTreeNode(_PARSER.parse(markdown if "|" in markdown else ""))
    for node in tree.walk():
        if node.type == "table" and node.map and (table := _table(node, lines[slice(*node.map)])):
            if (before := "\n".join(lines[done : node.map[0]])).strip():
                yield before.strip("\n")
            yield table
            done = node.map[0] + 2 + len(table.rows)
    if (rest := "\n".join(lines[done:])).strip():
        yield rest.strip("\n")


def _table(node: SyntaxTreeNode, source: list[str]) -> Table | None:
    """Returns the table, or None if a row has too many cells, which the parser would drop."""
    head, *body = [each.children for each in node.walk() if each.type == "tr"]
    if any(len(_INNER_PIPE.findall(line.strip().strip("|"))) >= len(head) for line in source):
        return None
    # A note that follows with no empty line before it is no row.
    piped = next((n for n, line in enumerate(source[2:]) if "|" not in line), len(body))
    header, *rows = (tuple(c.children[0].content for c in row) for row in [head, *body[:piped]])

    def align(column: int) -> Align:
        if stated := str(head[column].attrs.get("style", "")).partition(":")[2]:
            return cast(Align, stated)
        figures = column and all(_FIGURE.fullmatch(row[column][:40]) for row in rows)
        return "right" if figures else "left"

    return Table(header, tuple(map(align, range(len(head)))), tuple(rows))


def _plain(cell: str) -> str:
    def text(node: SyntaxTreeNode) -> str:
        said = "".join(map(text, node.children)) if node.children else node.content
        address = str(node.attrs.get("href") or node.attrs.get("src") or "")
        said = f"~~{said}~~" if node.type == "s" else said
        return said if address in said else f"{said} ({address})"

    return one_line(text(SyntaxTreeNode(_PARSER.parseInline(cell))[0]).replace("<br>", " "))


def _widths(columns: Sequence[Sequence[str]], room: int) -> list[int] | None:
    """Returns the columns' widths, narrowing the one with most to spare until they fit."""
    widths = [max(1, min(max(map(cell_len, column)), room + 1)) for column in columns]
    least = [max(NARROWEST, *map(_unbreakable, column)) for column in columns]
    while sum(widths) > room:
        loosest = max(range(len(widths)), key=lambda n: widths[n] - least[n])
        if widths[loosest] <= least[loosest]:
            return None
        widths[loosest] -= 1
    return widths


def _unbreakable(cell: str) -> int:
    """Returns the width of the longest word. Wide characters, as in Chinese, break anywhere."""
    spaced = "".join(" " if cell_len(each) > 1 else each for each in cell)
    return max(map(cell_len, spaced.split()), default=0)


def _lines(
    row: Sequence[str], widths: Sequence[int], aligns: Sequence[Align], gap: str
) -> list[str]:
    console = Console()
    cells = [
        [line.plain for line in Text(cell).wrap(console, width, justify=align)]
        for cell, width, align in zip(row, widths, aligns, strict=True)
    ]
    return [
        gap.join(part or " " * width for part, width in zip(line, widths, strict=True)).rstrip()
        for line in zip_longest(*cells, fillvalue="")
    ]
