"""`council backup` and `council copy`."""

from contextlib import suppress
from pathlib import Path

from council_adapters.terminal.output import say
from council_bot.settings import Settings
from council_core.errors import CouncilError
from council_core.presentation.messages import message
from council_storage.connect import connect, sqlite_file
from council_storage.copying import copy_installation
from council_storage.storage import SqlStorage


async def back_up(settings: Settings, path: Path) -> None:
    _require_database(settings)
    with suppress(RuntimeError):  # A name that only looks like someone's home folder.
        path = path.expanduser()  # noqa: ASYNC240
    # Its tables are not upgraded, or an older Council could open neither it nor its backup.
    storage = SqlStorage(await connect(settings.database_url))
    try:
        await storage.backup(path)
    finally:
        await storage.close()
    say(f"Backed up {storage.database.label} to {path}.")
    say(f"Uploaded files and the secret are not in it. By default they are in {settings.data_dir}.")


async def copy_to(settings: Settings, postgres_url: str) -> None:
    copied = await copy_installation(settings.database_url, postgres_url)
    say(message("SUMMARY.rows_copied", count=sum(copied.values())))
    say("To use the copy, set COUNCIL_DATABASE_URL to its address.")
    say(f"To keep uploaded files and tokens, set COUNCIL_DATA_DIR to {settings.data_dir}.")


def _require_database(settings: Settings) -> None:
    """Refuses a missing database, since opening one makes it and its backup would look good."""
    if (file := sqlite_file(settings.database_url)) and not file.is_file():
        raise CouncilError("NOTHING_TO_COPY.backup", path=str(file))
