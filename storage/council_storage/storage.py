"""The way in: every store, over one database."""

import secrets
import shutil
from pathlib import Path

from sqlalchemy import Connection, delete, insert

from council_core.ports.documents import UnreadFiles
from council_core.ports.knowledge import KnowledgeStore
from council_core.ports.ledger import Ledger
from council_core.ports.log import DebateLog
from council_core.ports.replies import UnsortedReplies
from council_core.ports.stores import (
    Deliveries,
    HistoryIndex,
    StorageUnavailable,
    Values,
    Workspace,
)
from council_core.text import new_id
from council_storage.connect import connect
from council_storage.database import Database
from council_storage.deliveries import SqlDeliveries, release_platforms
from council_storage.knowledge.store import SqlKnowledge
from council_storage.ledger import SqlLedger
from council_storage.log.leases import release_debates
from council_storage.log.store import SqlDebateLog
from council_storage.schema import migrate
from council_storage.sqlite.database import SqliteDatabase
from council_storage.stores.cases import SqlCases
from council_storage.stores.councils import SqlCouncils
from council_storage.stores.debates import SqlDebateSummaries
from council_storage.stores.history import SqlHistoryIndex
from council_storage.stores.replies import SqlUnsortedReplies, release_replies
from council_storage.stores.roles import SqlRoles
from council_storage.stores.unread_files import SqlUnreadFiles, release_readings
from council_storage.stores.values import SqlValues, workspaces_with
from council_storage.tables import installation_values

PROBE_BYTES = 2**15
LEAST_FREE_BYTES = 2**20


class SqlWorkspace:
    def __init__(self, database: Database, workspace: str) -> None:
        self.councils = SqlCouncils(database, workspace)
        self.debates = SqlDebateSummaries(database, workspace)
        self.roles = SqlRoles(database, workspace)
        self.cases = SqlCases(database, workspace)
        self.values = SqlValues(database, workspace)


class SqlStorage:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.log: DebateLog = SqlDebateLog(database)
        self.ledger: Ledger = SqlLedger(database)
        self.deliveries: Deliveries = SqlDeliveries(database)
        self.history: HistoryIndex = SqlHistoryIndex(database)
        self.replies: UnsortedReplies = SqlUnsortedReplies(database)
        self.unread_files: UnreadFiles = SqlUnreadFiles(database)
        self.installation: Values = SqlValues(database)
        self.knowledge: KnowledgeStore = SqlKnowledge(database)

    def workspace(self, workspace: str) -> Workspace:
        return SqlWorkspace(self.database, workspace)

    async def workspaces_with(self, name: str) -> dict[str, str]:
        return await workspaces_with(self.database, name)

    async def check(self) -> None:
        def write_and_delete(connection: Connection) -> None:
            probe = {"name": f"probe:{new_id()}", "value": secrets.token_hex(PROBE_BYTES // 2)}
            connection.execute(insert(installation_values), probe)
            connection.execute(
                delete(installation_values).where(installation_values.c.name == probe["name"])
            )

        await self.database.write(write_and_delete)
        # SQLite writes over its log, so small writes still succeed on a disk that is full.
        file = self.database.path if isinstance(self.database, SqliteDatabase) else None
        if file and shutil.disk_usage(file).free < LEAST_FREE_BYTES:
            raise StorageUnavailable("STORAGE_UNAVAILABLE.full")

    async def backup(self, path: Path) -> None:
        """Write a consistent copy to a new file, while others go on writing."""
        await self.database.backup(path)

    async def close(self) -> None:
        await self.database.close()


async def open_storage(url: str) -> SqlStorage:
    """Connect to `sqlite:///PATH` or `postgresql://…`, and bring its tables up to date."""
    database = await connect(url, if_alone=_end_leases)
    try:
        await migrate(database)
    except BaseException:
        await database.close()
        raise
    return SqlStorage(database)


def _end_leases(connection: Connection) -> None:
    """Ends the leases of processes that have died, so that a restart need not wait them out."""
    release_debates(connection)
    release_platforms(connection)
    release_replies(connection)
    release_readings(connection)
