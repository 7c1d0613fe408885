"""Storage as a command sees it: one workspace's, with no way to name another."""

from collections.abc import Sequence
from typing import Literal

from council_core.domain.councils.track_record import Case, TrackRecord
from council_core.domain.people import Caller, Payer, Person
from council_core.domain.usage import Usage
from council_core.ports.documents import Reading
from council_core.ports.knowledge import Document
from council_core.ports.ledger import Scope
from council_core.services.engine import Engine
from council_core.services.knowledge.vectors import OnProgress
from council_core.services.policy import Policy, load_policy
from council_core.services.track_records import load_record, refit

Grouping = Literal["model", "person", "purpose"]


class WorkspaceStores:
    """A workspace's councils, summaries of debates, roles, settings, records and spending."""

    def __init__(self, engine: Engine, workspace: str) -> None:
        self._engine = engine
        self._workspace = workspace
        self._stores = stores = engine.storage.workspace(workspace)
        self.councils = stores.councils
        self.debates = stores.debates
        self.roles = stores.roles
        self.values = stores.values

    async def policy(self) -> Policy:
        """Returns what the workspace's admins have chosen."""
        return await load_policy(self.values)

    async def language(self) -> str:
        """Returns the language of what everyone here reads, outside a debate."""
        return (await self.policy()).language_within(self._engine.rules)

    async def track_record(self) -> TrackRecord | None:
        """Returns the workspace's fitted record, or else the operator's."""
        return await load_record(self._engine.storage, self._workspace)

    async def record_outcome(self, debate_id: str, case: Case) -> None:
        """Stores how a debate turned out, and fits the track record again."""
        await self._stores.cases.save(debate_id, case)
        await refit(self._engine.storage, self._workspace, self._engine.minimiser)

    async def spent(self, person: Person, debate_id: str | None = None) -> dict[Scope, Usage]:
        """Returns what counts against each cap, for this person and debate."""
        return await self._engine.meter.totals(Payer(self._workspace, person, debate_id))

    async def spent_by(
        self, by: Grouping, *, since: float, person: str | None = None
    ) -> Sequence[tuple[str, Usage]]:
        """Returns everyone's or one person's spending, broken down, with the dearest first."""
        await self._engine.meter.drain()
        ledger = self._engine.storage.ledger
        return await ledger.breakdown(self._workspace, by, since=since, person=person)


class Documents:
    """The documents that debates can draw on, as far as one caller's place can see them."""

    def __init__(self, engine: Engine, caller: Caller) -> None:
        self._knowledge = engine.knowledge
        self._eraser = engine.eraser
        self._caller = caller
        self.reader = engine.reader

    async def learn(
        self, reading: Reading, original: bytes | None, progress: OnProgress | None
    ) -> Document:
        place, author = self._caller.place, self._caller.person
        return await self._knowledge.learn(
            place, author, reading, original=original, progress=progress
        )

    async def matching(self, text: str = "", limit: int = 25) -> list[Document]:
        """Returns those whose title holds the text or whose id it is, newest first."""
        return await self._knowledge.documents(self._caller.place, text, limit)

    async def forget(self, document: Document) -> None:
        await self._eraser.forget_document(self._caller.place.workspace, document)
