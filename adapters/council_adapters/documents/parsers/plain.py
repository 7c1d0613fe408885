"""The formats that need no optional library: text, Markdown, CSV, JSON and notebooks."""

import json
import re
from collections.abc import Iterator
from typing import Any

from council_adapters.documents.decoding import tidy, unfenced
from council_adapters.documents.parsers import notation
from council_adapters.documents.parsers.delimited import repaired_rows
from council_adapters.documents.parsers.outline import Outline, batches
from council_adapters.documents.parsers.source import Source
from council_adapters.documents.tables.grid import Grid
from council_adapters.documents.tables.values import typed
from council_core.ports.documents import Table
from council_core.reasons import Reason

_SHORT_TEXT = 900
_RECORD_CHARACTERS = 600
_FRONT_MATTER = re.compile(r"---\n\w+:.*?\n---\n", re.DOTALL)
_OBJECT = re.compile(r"<[\w.]+ (object|at 0x\w+)>")


class _Number(str):
    """A JSON number as it is written: 1.10 is not 1.1."""


def read_text(source: Source, outline: Outline) -> None:
    _add_by_lines(source.text(outline), outline)


def read_csv(source: Source, outline: Outline) -> None:
    rows, unclosed = repaired_rows(source.text(outline))
    if unclosed:
        outline.warn(Reason.of("PARTLY_READ.open_quote", line=unclosed))
    outline.add_sheet(Grid(rows))


def read_markdown(source: Source, outline: Outline) -> None:
    text = source.text(outline)
    if front_matter := _FRONT_MATTER.match(text):  # It would parse as an underlined heading.
        outline.add(front_matter[0].strip("-\n"))
        text = text[front_matter.end() :]
    _add_markdown(text, outline)


def _add_markdown(text: str, outline: Outline) -> None:
    """Adds Markdown as it is written, with a section for each heading."""
    from markdown_it import MarkdownIt

    lines, done = text.split("\n"), 0
    tokens = MarkdownIt().enable("table").disable("inline").parse(text)
    for at, token in enumerate(tokens):
        if token.type not in {"heading_open", "table_open"} or not token.map or token.level:
            continue
        outline.add("\n".join(lines[done : token.map[0]]))
        done = token.map[1]
        if token.type == "heading_open":
            outline.heading(tokens[at + 1].content)
        else:
            header, _rule, *body = lines[token.map[0] : done]
            rows = enumerate(map(_markdown_cells, [header, *body]), 1)
            outline.add_table(Grid(list(rows), marked={1}))
    outline.add("\n".join(lines[done:]))


def read_json(source: Source, outline: Outline) -> None:
    text = source.text(outline)
    try:
        value = _json_values(unfenced(text))
    except (ValueError, RecursionError):
        # Comments, a trailing comma or a cut-off end: a model can still read it as it stands.
        _add_by_lines(text, outline)
    else:
        for batch in batches(enumerate(_json_lines(value, ""))):
            outline.start("")
            outline.add("\n".join(line for _, line in batch))
        if table := _records(value):
            outline.keep(table)


def read_notebook(source: Source, outline: Outline) -> None:
    for number, cell in enumerate(json.loads(source.text(outline))["cells"], 1):
        outline.start(f"cell {number}")
        text = "".join(cell["source"])
        outline.add(f"```\n{text}\n```" if text and cell["cell_type"] == "code" else text)
        for output in cell.get("outputs", ()):
            shown = output.get("data", {})
            if any(kind.startswith("image/") for kind in shown):
                outline.add(notation.picture())
                outline.pictures_left_out += 1
            elif "ename" in output:
                outline.add(f"{output['ename']}: {output.get('evalue', '')}")
            else:
                _add_output("".join(output.get("text") or ""), shown, outline)


def _add_output(printed: str, shown: dict[str, Any], outline: Outline) -> None:
    """Adds a cell's output. Where its plain form only names an object, a richer one is used."""
    text = printed or "".join(shown.get("text/plain", ""))
    if text and not _OBJECT.fullmatch(text):
        outline.add(text)
    elif written := shown.get("text/markdown") or shown.get("text/latex"):
        outline.add("".join(written))
    elif page := "".join(shown.get("text/html", "")).strip():
        from council_adapters.documents.parsers import webpages

        webpages.read(Source("output", page.encode(), charset="utf-8"), outline)
    else:
        outline.add(text)


def _add_by_lines(text: str, outline: Outline) -> None:
    if len(text) <= _SHORT_TEXT:
        outline.add(text)
    else:
        outline.add_lines(enumerate(text.rstrip().split("\n"), 1))


def _markdown_cells(line: str) -> list[str]:
    cells = re.split(r"(?<!\\)\|", line.strip().removeprefix("|"))
    return [cell.replace("\\|", "|") for cell in cells]


def _json_values(text: str) -> Any:
    """Returns one value, or JSON Lines as a list."""
    decoder = json.JSONDecoder(
        parse_float=_Number, parse_int=_Number, object_pairs_hook=_unique_keys
    )
    try:
        return decoder.decode(text)
    except json.JSONDecodeError:
        return [decoder.decode(line) for line in text.split("\n") if line.strip()]


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(fields := dict(pairs)) < len(pairs):
        raise ValueError("A repeated key would lose one of its values.")
    return fields


def _records(value: Any) -> Table | None:
    """Returns a list of flat objects as a table."""
    if not isinstance(value, list) or not all(isinstance(each, dict) for each in value):
        return None
    names = list(dict.fromkeys(name for record in value for name in record))
    fields = [field for record in value for field in record.values()]
    sparse = len(names) * len(value) > 10 * len(fields)
    if not names or sparse or any(isinstance(field, list | dict) for field in fields):
        return None
    columns = [[_cell(record.get(name)) for record in value] for name in names]
    if all(type(field) is str for field in fields):  # Converters from CSV quote every number.
        columns = [list(typed([cell or "" for cell in column]).values) for column in columns]
    return Table("", names, [list(row) for row in zip(*columns, strict=True)])


def _cell(field: Any) -> Any:
    if isinstance(field, _Number):
        return json.loads(field)
    return tidy(field).strip() if isinstance(field, str) else field


def _json_lines(value: Any, path: str) -> Iterator[str]:
    """Yields a line for each small record, and for each value of a larger one, led by its path."""
    children = _children(value, path)
    flat = all(not _children(child, "") for _, child in children)
    if children and flat and path:
        if isinstance(value, dict):
            record = "; ".join(f"{key}: {_scalar(child)}" for key, child in value.items())
        else:
            record = "; ".join(map(_scalar, value))
        if len(record) <= _RECORD_CHARACTERS:
            yield f"{path}: {record}"
            return
    if not children:
        yield f"{path}: {_scalar(value)}" if path else _scalar(value)
    for child_path, child in children:
        yield from _json_lines(child, child_path)


def _children(value: Any, path: str) -> list[tuple[str, Any]]:
    if isinstance(value, dict):
        return [(f"{path}.{key}" if path else key, child) for key, child in value.items()]
    if isinstance(value, list):
        return [(f"{path}[{index}]", child) for index, child in enumerate(value)]
    return []


def _scalar(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value)
