"""Whose language an answer is in."""

from contextlib import suppress

from council_core.domain.people import Caller
from council_core.language import supported
from council_core.ports.log import DebateNotFound
from council_core.ports.stores import StorageUnavailable
from council_core.services.engine import Engine
from council_core.services.workspace import WorkspaceStores


class Languages:
    """The languages around one caller. None raises, since an error must be worded too."""

    def __init__(self, engine: Engine, caller: Caller) -> None:
        self._engine = engine
        self._caller = caller
        self._stores = WorkspaceStores(engine, caller.place.workspace)

    async def own(self) -> str:
        """Returns the language of what only the caller reads: theirs, if it has a catalogue."""
        return supported(self._caller.locale or "") or await self.server()

    async def public(self) -> str:
        """Returns the language of what everyone in the caller's place reads.

        In a debate's thread it is the debate's. Outside chat, only the caller reads an answer.
        """
        place = self._caller.place
        if not place.surface.is_chat:
            return await self.own()
        with suppress(StorageUnavailable, DebateNotFound):
            if place.thread and (
                here := await self._stores.debates.in_thread(place.channel, place.thread)
            ):
                return (await self._engine.journal.load(here.id)).language
        return await self.server()

    async def server(self) -> str:
        """Returns the workspace's language, or the operator's if that cannot be read."""
        with suppress(StorageUnavailable):
            return await self._stores.language()
        return self._engine.rules.language
