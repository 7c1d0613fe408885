"""Finding the council or the debate that a caller means."""

from council_core.domain.councils.council import Council
from council_core.domain.debate.state import Debate
from council_core.domain.debate.summary import DebateSummary, Status
from council_core.domain.debate.values import Format
from council_core.domain.people import Place
from council_core.errors import CouncilError
from council_core.presentation.views.phrasing import clauses
from council_core.services.debates import Debates
from council_core.services.workspace import WorkspaceStores
from council_core.text import clip

AUTO = "auto"
"""In place of a council's name: convene one."""


class Lookup:
    """Each method raises a CouncilError if nothing fits, or if several do."""

    def __init__(self, stores: WorkspaceStores, debates: Debates, place: Place) -> None:
        self._stores = stores
        self._debates = debates
        self._place = place

    async def council(self, named: str | None) -> Council:
        """Returns the council with this id or name. With neither, it is the channel's current."""
        councils = self._stores.councils
        if named is None:
            if current := await councils.current(self._place.channel):
                return current
            raise CouncilError("COUNCIL_NOT_FOUND.no_current")
        if found := await councils.get(named.lower()):
            return found
        match await councils.named(named):
            case [only]:
                return only
            case []:
                raise CouncilError("COUNCIL_NOT_FOUND", name=clip(named, 80))
            case several:
                ids = ", ".join(each.id for each in several[:10])
                raise CouncilError("AMBIGUOUS_COUNCIL", name=named, ids=ids)

    async def council_to_ask(self, named: str | None) -> Council | None:
        """Returns the named council or the current one, or None if members are to be fitted."""
        if named is None:
            return await self._stores.councils.current(self._place.channel)
        return None if named.lower() == AUTO else await self.council(named)

    async def summary(
        self, debate_id: str | None, *, or_vote: bool = False, to_read: bool = False
    ) -> DebateSummary:
        """Returns the summary of the debate with this id, if the caller's place can see it.

        With no id, it is the thread's debate, else the channel's only running or latest one.
        Unless it is only wanted `to_read`, it first takes on its channel's narrower audience.
        """
        found = await self._summary(debate_id, or_vote)
        return found if to_read else await self._debates.narrow(found, self._place)

    async def debate(
        self, debate_id: str | None, *, or_vote: bool = False, to_read: bool = False
    ) -> Debate:
        """Returns the whole of the debate that `summary` finds."""
        summary = await self.summary(debate_id, or_vote=or_vote, to_read=to_read)
        return await self._debates.load(summary.id)

    async def _summary(self, debate_id: str | None, or_vote: bool) -> DebateSummary:
        debates, place = self._stores.debates, self._place
        if debate_id is not None:
            found = await debates.get(debate_id.lower(), place)
            if found and (or_vote or found.format is Format.DELIBERATION):
                return found
            raise CouncilError("DEBATE_NOT_FOUND.by_id", debate=clip(debate_id, 40))
        if place.thread and (found := await debates.in_thread(place.channel, place.thread)):
            return found
        running = await debates.in_channel(place, Status.RUNNING, limit=10)
        match running or await debates.in_channel(place, limit=1):
            case [only]:
                return only
            case []:
                raise CouncilError("DEBATE_NOT_FOUND.none_yet")
            case several:
                which = clauses(f"{each.id} ({clip(each.question, 50)})" for each in several)
                raise CouncilError("AMBIGUOUS_DEBATE", debates=which)
