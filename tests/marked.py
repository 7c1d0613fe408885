"""Marked words, a model that repeats every one that it is shown, and where to look for them."""

import re
import subprocess
from contextlib import suppress

from sqlalchemy import select

from council_core.errors import CouncilError
from council_core.presentation.wire.stream import follow
from council_storage.tables import metadata
from tests.standins.models.answers import default_answer

_MARKED = re.compile(r"qz\d{3}zq")


def marked(number):
    return f"qz{number:03}zq"


def marks_in(*values):
    return {mark for each in values for mark in _MARKED.findall(str(each).lower())}


def parrot(call):
    """Puts the prompt's marked words in every text of the answer, whatever its schema."""
    said = " ".join(sorted(marks_in(call.prompt)))

    def repeat(value):
        if isinstance(value, dict):
            return {key: repeat(each) for key, each in value.items()}
        if isinstance(value, list):
            return [repeat(each) for each in value]
        is_free = isinstance(value, str) and value.startswith("Call ")
        return f"{said} {value}".strip() if is_free else value

    answer = repeat(default_answer(call))
    for name, field in (call.schema or {}).get("properties", {}).items():
        if field.get("items") == {"type": "string"} and said:
            answer[name] = [f"{said} in {name}"]
    if said and call.purpose == "frame" and "checks" in answer:
        answer["checks"] = [{"kind": "compute", "request": repr(said), "subject": said}]
    return answer


async def read_everything(room, by, debates):
    """The marked words that this caller can get at, by every command and stream that reads."""
    ctx, seen = room.context(by), []

    async def attempt(command, **options):
        with suppress(CouncilError):
            seen.append(await room.run(command, by, **options))

    for command in ("history", "home", "documents", "list", "roles"):
        await attempt(command)
    await attempt("history", search="kiwis")
    seen.append(await ctx.stores.debates.search(ctx.place, "qz", limit=100, whole=True))
    for debate in debates:
        for command in ("details", "checks", "draft"):
            await attempt(command, debate=debate)
        for format in ("markdown", "json", "brief"):
            await attempt("export", debate=debate, format=format)
        with suppress(CouncilError):
            await ctx.find.summary(debate, to_read=True)
            seen += [event.to_text() async for event in follow(ctx.debates, debate)]
    return marks_in(*seen)


async def stored(room):
    """The marked words in any table, any kept file, and the bytes of SQLite's own files."""
    database, settings = room.installation.storage.database, room.installation.settings
    rows = [await database.rows(select(table)) for table in metadata.sorted_tables]
    files = [*(settings.data_dir / "originals").glob("*")]
    if database.dialect == "sqlite":
        files += [each for each in database.path.parent.glob("*.db*") if each.suffix != ".db-shm"]
    return marks_in(*(tuple(row) for each in rows for row in each), *map(_read_elsewhere, files))


def _read_elsewhere(file):
    # Closing a database's file in this process would drop the locks that SQLite holds on it.
    return subprocess.run(["cat", file], capture_output=True, check=False).stdout.decode("latin-1")


async def erased(room):
    """Returns once all that is owed has been erased, and the files have been cleared."""
    await room.app.intake.drain()
    await room.app.answers.drain()
    await room.engine.eraser.close()
