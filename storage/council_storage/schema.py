"""Which revision a database is at, and bringing it up to date."""

import asyncio
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from sqlalchemy import Connection, inspect, text

from council_core.errors import CouncilError
from council_storage.database import SETTING, Database

MIGRATIONS = Path(__file__).with_name("migrations")
_migrating = threading.Lock()


def known_revisions() -> list[str]:
    """Returns them oldest first, by file name, which spares most starts the import of Alembic."""
    return sorted(file.name[:4] for file in MIGRATIONS.glob("versions/[0-9][0-9][0-9][0-9]_*.py"))


def revision(connection: Connection) -> str | None:
    """Returns the database's revision, or None if it is unused. Refuses a newer Council's."""
    if not inspect(connection).has_table("alembic_version"):
        return None
    found: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if found is not None and found not in known_revisions():
        known = known_revisions()[-1]
        raise CouncilError("DATABASE_TOO_NEW", found=found, known=known, setting=SETTING)
    return found


async def migrate(database: Database) -> None:
    def upgrade(connection: Connection) -> None:
        database.lock(connection, "migrations")
        if revision(connection) != latest:  # Another process may have got there first.
            config.attributes["connection"] = connection
            command.upgrade(config, "head")

    latest = known_revisions()[-1]
    if await database.read(revision) == latest:
        return

    from alembic import command
    from alembic.config import Config

    config = Config()
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    # Alembic keeps the running migration in module globals.
    async with _one_at_a_time():
        await database.write(upgrade)


@asynccontextmanager
async def _one_at_a_time() -> AsyncIterator[None]:
    while not _migrating.acquire(blocking=False):  # noqa: ASYNC110 (it spans event loops)
        await asyncio.sleep(0.01)
    try:
        yield
    finally:
        _migrating.release()
