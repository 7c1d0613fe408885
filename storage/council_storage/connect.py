"""From COUNCIL_DATABASE_URL to an open database."""

from pathlib import Path

from council_core.errors import CouncilError, MissingExtra
from council_storage.database import SETTING, Database, Work
from council_storage.schema import revision
from council_storage.sqlite.database import SqliteDatabase


async def connect(url: str, if_alone: Work[object] | None = None) -> Database:
    """Opens the database. On SQLite, `if_alone` is run first if no other process uses it."""
    if file := sqlite_file(url):
        return await SqliteDatabase.open(file, vet=revision, if_alone=if_alone)
    scheme, _, rest = url.strip().partition("://")
    if scheme.lower() in {"postgresql", "postgres", "postgresql+psycopg"}:
        try:
            from council_storage.postgres.database import PostgresDatabase
        except ImportError:
            raise MissingExtra("PostgreSQL", "postgres") from None
        return await PostgresDatabase.open(f"postgresql://{rest}")
    # The address is not quoted: it may hold a password.
    raise CouncilError("BAD_DATABASE_URL.scheme", setting=SETTING)


def sqlite_file(url: str) -> Path | None:
    """Returns the file that an address names, or None if it is not SQLite's."""
    scheme, _, rest = url.strip().partition("://")
    if scheme.lower() not in {"sqlite", "sqlite+aiosqlite"}:
        return None
    if not rest.startswith("/") or rest[1:] in {"", ":memory:"} or "\0" in rest:
        raise CouncilError("BAD_DATABASE_URL.no_file")
    return Path(rest[1:]).expanduser().resolve()
