"""Who is who in a workspace. Slack's events give only ids."""

import asyncio
import math
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from cachetools import LRUCache

from council_adapters.slack import Json
from council_adapters.slack.api import FAILURES, Api
from council_core.background import Background
from council_core.domain.people import Caller, Person, Place

FRESH = 60.0
"""Seconds for which someone is taken to be, or not to be, an admin."""
LOCALE_WAIT = 0.5
MOST_KEPT = 5000
MOST_LISTED = 1000
MOST_MENTIONS = 10


@dataclass(frozen=True)
class _Known:
    name: str
    admin: bool = False
    at: float = -math.inf
    zone: str = "UTC"
    locale: str | None = None


class People:
    def __init__(self, api: Api, team: str) -> None:
        self._api, self._team = api, team
        self._known: LRUCache[str, _Known] = LRUCache(MOST_KEPT)
        self._listed = False

    def learn_names(self, background: Background) -> None:
        """Fetches people's names once, so that even a first reply stops the round with no call."""
        if not self._listed:
            self._listed = True
            background.spawn(self._list())

    async def refresh(self, user: str) -> None:
        """Looks someone up unless that was done lately. If Slack fails, what was known stands."""
        known = self._known.get(user)
        if known is None or time.monotonic() - known.at > FRESH:
            with suppress(*FAILURES):
                found = await self._api.read("users_info", user=user, include_locale=True)
                self._keep(found["user"])

    async def caller(self, user: str, place: Place) -> Caller:
        known = await self._find(user)
        person = Person(id=user, name=known.name)
        return Caller(
            person=person, place=place, admin=known.admin, zone=known.zone, locale=known.locale
        )

    async def locale(self, user: str) -> str | None:
        """Returns someone's locale, unless Slack is too slow to say for a form still to open."""
        with suppress(TimeoutError):
            return (await asyncio.wait_for(self._find(user), LOCALE_WAIT)).locale
        return None

    async def names(self, users: Sequence[str]) -> dict[str, str]:
        return {user: (await self._find(user)).name for user in users[:MOST_MENTIONS]}

    async def _list(self) -> None:
        with suppress(*FAILURES):
            async for page in self._api.pages("users_list", include_locale=True):
                for user in page["members"]:
                    self._keep(user)
                if len(self._known) >= MOST_LISTED:
                    return

    async def _find(self, user: str) -> _Known:
        if user not in self._known:
            await self.refresh(user)
        return self._known.get(user) or _Known(user)

    def _keep(self, user: Json) -> None:
        profile = user.get("profile", {})
        name = profile.get("display_name") or profile.get("real_name") or user.get("name")
        # A guest from another organisation may well be an admin, but of their own workspace.
        ours = user.get("team_id", self._team) == self._team
        admin = ours and bool(user.get("is_admin") or user.get("is_owner"))
        zone, locale = user.get("tz") or "UTC", user.get("locale")
        self._known[user["id"]] = _Known(name or user["id"], admin, time.monotonic(), zone, locale)
