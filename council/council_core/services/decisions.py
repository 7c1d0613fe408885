"""Past decisions as one caller deals with them: reading their dates, and finding them."""

import asyncio
import time
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from council_core.domain.debate.evidence import LONG_TEXT
from council_core.domain.debate.fold import fold
from council_core.domain.debate.state import Debate
from council_core.domain.debate.summary import DebateSummary
from council_core.domain.debate.values import Format
from council_core.domain.erasure.texts import identifiers_in, texts_in
from council_core.domain.follow_up import LATER, Reminder, reminder_for, reminder_on
from council_core.domain.people import Caller, Payer
from council_core.errors import CouncilError
from council_core.services.engine import Engine
from council_core.services.policy import DAY, load_policy
from council_core.text import clip

MOST_LINKED = 100
"""Debates in a list that get a link to their thread. Slack takes a call for each."""
MOST_RELATED = 3
INDEXED_BY_A_SEARCH = 50
"""Debates that a search indexes before it looks, the newest first. It says if more are left."""
INDEXING_PATIENCE = 2
"""Seconds after which it leaves even those, should they be very long."""


class Found(NamedTuple):
    debates: list[DebateSummary]
    partial: bool
    """Some debates are not indexed yet, so only their questions and verdicts were searched."""


class Decisions:
    def __init__(self, engine: Engine, caller: Caller) -> None:
        self._engine = engine
        self._caller = caller
        self._stores = engine.storage.workspace(caller.place.workspace)

    async def reminder(self, typed: str, zone: str | None = None) -> Reminder:
        """Returns the reminder for a typed date, in this time zone or else the caller's."""
        now = self._local_time(zone)
        readings = await asyncio.to_thread(self._engine.read_date, typed, now)
        return await self._while_kept(reminder_for(typed, readings, now))

    async def later(self, earlier: Reminder) -> Reminder:
        """Returns the reminder that puts this one off."""
        now = self._local_time(earlier.zone)
        return await self._while_kept(reminder_on(now.date() + LATER, now))

    async def search(self, words: str, *, offset: int = 0, limit: int) -> Found:
        """Returns the debates that hold these words, newest first."""
        place = self._caller.place
        is_indexed = not words or await index_debates(
            self._engine, place.workspace, INDEXED_BY_A_SEARCH, INDEXING_PATIENCE
        )
        debates = self._stores.debates
        found = await debates.search(place, words, offset=offset, limit=limit, whole=True)
        return Found(found, partial=not is_indexed)

    async def related(self, words: str, found: Sequence[DebateSummary]) -> list[DebateSummary]:
        """Returns a few debates that are close in meaning, besides those that were found."""
        place, known = self._caller.place, {each.id for each in found}
        payer = Payer(place.workspace, self._caller.person)
        close = await self._engine.knowledge.decisions.like(place, words, payer) if words else []
        others = [each for each in close if each not in known][:MOST_RELATED]
        summaries = [await self._stores.debates.get(each, place) for each in others]
        return [each for each in summaries if each]

    async def votes_on(self, debate: Debate) -> list[Debate]:
        """Returns the decided votes that drew on a debate, of those that the caller may read."""
        drawing = await self._engine.storage.log.drawing_on(debate.id)
        seen = [
            each for each in drawing if await self._stores.debates.get(each, self._caller.place)
        ]
        held = [await self._engine.journal.load(each) for each in seen]
        return [each for each in held if each.decision]

    async def links(self, debates: Sequence[DebateSummary]) -> dict[str, str]:
        """Returns the address of each debate's thread, by its id, where a platform gives one."""
        platforms = self._engine.thread_links
        linked = [each for each in debates if each.place.surface in platforms][:MOST_LINKED]
        found = await asyncio.gather(
            *(platforms[each.place.surface](each.place) for each in linked)
        )
        return {each.id: link for each, link in zip(linked, found, strict=True) if link}

    def _local_time(self, zone: str | None) -> datetime:
        zone = zone or self._caller.zone
        try:
            return datetime.fromtimestamp(self._engine.clock.now(), ZoneInfo(zone))
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise CouncilError("INVALID_ZONE.unknown", zone=clip(zone, 40)) from None

    async def _while_kept(self, reminder: Reminder) -> Reminder:
        """Returns the reminder, unless its debate would be erased before it is due."""
        days = (await load_policy(self._stores.values)).keep_days
        if days and reminder.at >= self._engine.clock.now() + days * DAY:
            raise CouncilError("INVALID_WHEN.erased_by_then", day=reminder.day, days=days)
        return reminder


async def index_debates(engine: Engine, workspace: str | None, most: int, seconds: float) -> bool:
    """Brings history's index up to date for a workspace, or for all. False if a limit ended it."""
    storage, until = engine.storage, time.monotonic() + seconds
    stale = await storage.history.stale(workspace, most + 1)
    for debate_id in stale[:most]:
        if time.monotonic() > until:
            return False
        if entries := await storage.log.read(debate_id):
            debate = fold(debate_id, entries)
            await storage.history.index(debate, _findable_texts(debate))
    return len(stale) <= most


def _findable_texts(debate: Debate) -> list[str]:
    """Returns the question, the council's name, the brief and the evidence that stands."""
    if debate.opened.format is not Format.DELIBERATION:
        return []  # It is indexed all the same, or every search would find it still waiting.
    texts = [debate.opened.question, debate.opened.council or ""]
    texts += sorted(texts_in(debate.brief) - identifiers_in(debate.brief))
    for piece in debate.evidence.values():
        if not piece.withdrawn:
            texts += [piece.text, *(a.name for a in piece.attachments if a.name != LONG_TEXT)]
    return texts
