"""All of storage, across every workspace. Adapters and handlers are given only parts of it."""

from typing import Protocol

from council_core.ports.documents import UnreadFiles
from council_core.ports.ledger import Ledger
from council_core.ports.log import DebateLog
from council_core.ports.replies import UnsortedReplies
from council_core.ports.stores import Deliveries, HistoryIndex, Values, Workspace


class Storage(Protocol):
    @property
    def log(self) -> DebateLog: ...
    @property
    def ledger(self) -> Ledger: ...
    @property
    def deliveries(self) -> Deliveries: ...
    @property
    def history(self) -> HistoryIndex: ...
    @property
    def replies(self) -> UnsortedReplies: ...
    @property
    def unread_files(self) -> UnreadFiles: ...
    @property
    def installation(self) -> Values: ...

    async def check(self) -> None:
        """Raises StorageUnavailable unless the database takes a write, and has room for more."""
        ...

    def workspace(self, workspace: str) -> Workspace: ...

    async def workspaces_with(self, name: str) -> dict[str, str]:
        """Each workspace that has this value, with the value."""
        ...
