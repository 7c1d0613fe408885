"""Markdown that may hold a table, as Slack's blocks."""

from council_adapters.chat.markdown import TableStyle
from council_adapters.markdown_tables import Table, segments
from council_adapters.slack import Json
from council_adapters.slack.rendering.rich_text import inline_text, rich_text, shown_text

MAX_ROWS, MAX_COLUMNS = 100, 20


def _drawable(table: Table) -> str:
    return table.markdown() if len(table.header) <= MAX_COLUMNS else table.as_list()


SLACK_TABLES = TableStyle(_drawable, most_rows=MAX_ROWS - 1, one_a_message=True)


def blocks_of(markdown: str, heading: str = "") -> list[Json]:
    """Returns the blocks of a text that was split with SLACK_TABLES. `heading` is plain text."""
    parts = list(segments(markdown))
    table = next((each for each in parts if isinstance(each, Table)), None)
    if table is None or len(table.header) > MAX_COLUMNS or len(table.rows) >= MAX_ROWS:
        return rich_text(markdown, heading)
    texts = [each if isinstance(each, str) else each.as_list() for each in parts]
    place = parts.index(table)
    before, after = "\n\n".join(texts[:place]), "\n\n".join(texts[place + 1 :])
    return [*rich_text(before, heading), _table(table), *rich_text(after)]


def said_in(block: Json) -> str:
    """Returns what a block says, without its styles."""
    if block["type"] != "table":
        return shown_text(block)
    return "\n".join(" | ".join(map(shown_text, row)) for row in block["rows"])


def _table(table: Table) -> Json:
    header = [_cell(each, ("bold",)) for each in table.header]
    return {
        "type": "table",
        "rows": [header, *([_cell(each) for each in row] for row in table.rows)],
        "column_settings": [{"align": each, "is_wrapped": True} for each in table.aligns],
    }


def _cell(markdown: str, styles: tuple[str, ...] = ()) -> Json:
    """Returns raw text where that will do, since it is a third of the size. None may be empty."""
    section = inline_text(markdown.replace("<br>", "\n"), styles)
    if all(span.keys() == {"type", "text"} for span in section["elements"]):
        return {"type": "raw_text", "text": shown_text(section) or " "}
    return {"type": "rich_text", "elements": [section]}
