"""Telling a model which tables there are: their exact names, their columns and a few rows."""

import json
from collections.abc import Collection, Mapping

from council_core.debate.prompting.prompts import bullets, prompt
from council_core.debate.prompting.selection import Exhibit, Selection
from council_core.debate.prompting.tokens import tokens_in
from council_core.domain.debate.values import PassageKind
from council_core.domain.tables import Column, Outline
from council_core.ports.checks import NamedTable
from council_core.text import clip

MOST_TOKENS = 6000
MOST_FOR_UNRELATED = 1000
"""Tokens for the tables of documents that nothing links to the question."""


def add_tables(
    selection: Selection, tables: Mapping[str, NamedTable], related: Collection[str], room: int
) -> None:
    """Lists as many tables as fit. Those of `related` documents go first, in full if they can."""
    room = min(room, MOST_TOKENS) - tokens_in(prompt("files.more_tables", count=len(tables)))
    wanted = {name for name, each in tables.items() if each.document in related}
    unrelated_room, shown = MOST_FOR_UNRELATED, {}
    for name in sorted(tables, key=lambda name: name not in wanted):
        exhibit = _exhibit(name, tables[name], _in_brief(name, tables[name].outline))
        if exhibit.tokens <= (room if name in wanted else min(room, unrelated_room)):
            shown[name] = exhibit
            room -= exhibit.tokens
            unrelated_room -= 0 if name in wanted else exhibit.tokens
    for name, brief in shown.items():
        if name in wanted:
            full = _exhibit(name, tables[name], _in_full(name, tables[name].outline))
            if (more := full.tokens - brief.tokens) <= room:
                shown[name], room = full, room - more
    selection.exhibits += shown.values()
    if unlisted := len(tables) - len(shown):
        selection.notices.append(prompt("files.more_tables", count=unlisted))


def _exhibit(name: str, table: NamedTable, text: str) -> Exhibit:
    title = clip(name, 120).replace('"', "'")
    if table.evidence is None:
        return Exhibit(title, title, PassageKind.DOCUMENT, text)
    label = f"E{table.evidence}"
    return Exhibit(f"{label}, {title}", label, PassageKind.EVIDENCE, text)


def _in_brief(name: str, outline: Outline) -> str:
    columns = _literal([column.name for column in outline.columns])
    return prompt("files.table", name=_literal(name), rows=outline.rows, columns=columns)


def _in_full(name: str, outline: Outline) -> str:
    return prompt(
        "files.table_in_full",
        name=_literal(name),
        rows=outline.rows,
        columns=bullets(*(_column(each, outline.rows) for each in outline.columns)),
        sample="\n".join(outline.sample),
    )


def _column(column: Column, rows: int) -> str:
    """Returns a line such as `"cost": 298 numbers, 2 texts ["n/a"], 1 None`."""
    others = rows - column.numbers - column.texts
    values = f" {_literal(column.values)}" if column.values else ""
    counts = {"numbers": column.numbers, f"texts{values}": column.texts, "None": others}
    held = ", ".join(f"{count} {kind}" for kind, count in counts.items() if count)
    return f"{_literal(column.name)}: {held}"


def _literal(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
