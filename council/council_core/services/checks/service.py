"""Running a check once, within the limits, and storing its result in the debate's log."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakValueDictionary

from council_core.domain.checks import MAX_CHECKS, Check, CheckKind, CheckRequest, WebPage
from council_core.domain.debate import events as ev
from council_core.domain.debate.state import Debate
from council_core.domain.tables import tables_used
from council_core.domain.usage import Usage
from council_core.ports.checks import CheckFailed, NamedTable, Sandbox, WebSearch
from council_core.ports.documents import Reader, Unreadable
from council_core.ports.storage import Storage
from council_core.services.checks.addresses import has_addresses, known_address
from council_core.services.checks.excerpts import excerpt
from council_core.services.checks.grounds import evidence_behind
from council_core.services.journal import Journal
from council_core.services.model_calls.meter import Budget, Meter
from council_core.services.policy import OperatorRules, load_policy
from council_core.text import clip

LONGEST_QUERY = 300


@dataclass(frozen=True)
class Asker:
    """Who asks for a check, with what they were shown and may use."""

    debate: Debate
    budget: Budget
    tables: Mapping[str, NamedTable]
    evidence: Mapping[int, str] = field(default_factory=dict)
    """The text that they saw of each piece, by its number."""
    member: str | None = None
    answering: ev.CouncilAsked | None = None


class Checks:
    def __init__(
        self,
        sandbox: Sandbox,
        search: WebSearch | None,
        reader: Reader,
        journal: Journal,
        meter: Meter,
        storage: Storage,
        rules: OperatorRules,
    ) -> None:
        self._sandbox = sandbox
        self._search = search
        self._reader = reader
        self._journal = journal
        self._meter = meter
        self._storage = storage
        self._rules = rules
        self._requests: WeakValueDictionary[object, asyncio.Lock] = WeakValueDictionary()
        self._under_way = Counter[str]()

    async def available(self, debate: Debate, question: str = "") -> list[CheckKind]:
        """Returns the kinds that a model may ask for now. `question` is a person's, if any."""
        if debate.demonstration or not debate.opened.may_check or debate.checks_made >= MAX_CHECKS:
            return []
        possible = {
            CheckKind.COMPUTE: True,
            CheckKind.SEARCH: await self.may_search(debate),
            CheckKind.READ: self._rules.fetch_links and has_addresses(debate, question),
        }
        return [kind for kind, is_possible in possible.items() if is_possible]

    async def may_search(self, debate: Debate) -> bool:
        if self._search is None or not debate.opened.may_check:
            return False
        place = debate.opened.place
        policy = await load_policy(self._storage.workspace(place.workspace).values)
        return policy.search.allows(place)

    async def run(
        self, request: CheckRequest, asker: Asker, before_storing: Callable[[], Awaitable[None]]
    ) -> Check | None:
        """Returns the stored check for a request, and runs it if there is none.

        Returns None if the debate has made all its checks, or the evidence went meanwhile.
        """
        debate_id, planned = asker.debate.id, _planned(request, asker)
        async with self._requests.setdefault((debate_id, planned.identity), asyncio.Lock()):
            debate = await self._journal.load(debate_id)
            if (earlier := _same_as(planned, debate)) and not _may_work_now(earlier, debate):
                return earlier
            if debate.checks_made + self._under_way[debate_id] >= MAX_CHECKS:
                return None
            self._under_way[debate_id] += 1
            try:
                done = planned.model_copy(update=await self._outcome(planned, asker))
                await before_storing()
                debate = await self._journal.amend(debate_id, lambda now: _keep(done, asker, now))
            finally:
                self._under_way -= Counter([debate_id])
            return _same_as(planned, debate)

    async def _outcome(self, check: Check, asker: Asker) -> dict[str, Any]:
        """Returns the field of the check that running it fills."""
        try:
            match check.kind:
                case CheckKind.COMPUTE:
                    return {"value": await self._sandbox.compute(check.request, asker.tables)}
                case CheckKind.SEARCH:
                    return {"pages": tuple(await self._look_up(check.request, asker))}
                case CheckKind.READ:
                    return {"pages": (await self._read(check, asker),)}
        except (CheckFailed, Unreadable) as failure:
            return {"error": failure.reason}

    async def _look_up(self, query: str, asker: Asker) -> Sequence[WebPage]:
        if self._search is None or not await self.may_search(asker.debate):
            raise CheckFailed("CHECK_REFUSED.search_off")
        provider, fee = self._search.provider, Usage(cost=await self._search.price())
        async with self._meter.fee(asker.budget, provider, CheckKind.SEARCH, fee, CheckFailed):
            pages = await self._search.search(clip(query, LONGEST_QUERY))
        if not pages:
            raise CheckFailed("SEARCH_FAILED.nothing", query=clip(query, 100))
        return pages

    async def _read(self, check: Check, asker: Asker) -> WebPage:
        question = asker.answering.text if asker.answering else ""
        if (address := known_address(asker.debate, check.request, question)) is None:
            raise CheckFailed("CHECK_REFUSED.address")
        reading = await self._reader.fetch(address)
        sought = f"{check.subject} {question or asker.debate.opened.question}"
        if not (text := await asyncio.to_thread(excerpt, reading, sought)):
            raise CheckFailed("CHECK_REFUSED.picture")
        return WebPage(title=clip(reading.title, 150), url=address, text=text)


def _planned(request: CheckRequest, asker: Asker) -> Check:
    """Returns the check as it stands before it is run or numbered."""
    names = tables_used(request.request, asker.tables) if request.kind is CheckKind.COMPUTE else []
    tables = [asker.tables[name] for name in names]
    grounds = evidence_behind(request, asker.debate, asker.evidence)
    grounds |= {table.evidence for table in tables if table.evidence is not None}
    return Check(
        **request.model_dump(),
        number=0,
        member=asker.member,
        tables=tuple(names),
        documents=tuple(table.document for table in tables),
        rests_on=tuple(sorted(grounds)),
        for_question=asker.answering.origin if asker.answering else None,
    )


def _same_as(check: Check, debate: Debate) -> Check | None:
    """Returns the latest stored check that this one repeats."""
    return next((c for c in reversed(debate.checks.values()) if c.identity == check.identity), None)


def _may_work_now(earlier: Check, debate: Debate) -> bool:
    """Whether a look-up failed before the debate was reopened, or its address has since come up."""
    if earlier.error is None or earlier.kind is CheckKind.COMPUTE:
        return False
    if earlier.error.key == "CHECK_REFUSED.address":
        return known_address(debate, earlier.request) is not None
    before = (entry.event for entry in debate.entries[: debate.sitting.since])
    return ev.CheckDone(check=earlier) in before


def _keep(check: Check, asker: Asker, now: Debate) -> list[ev.Event]:
    """Numbers a finished check for the log, unless the debate has moved on without it."""
    changed = any(
        now.evidence[n].withdrawn or now.evidence[n].text != asker.debate.evidence[n].text
        for n in check.rests_on
    )
    if changed or now.checks_made >= MAX_CHECKS:
        return []
    return [ev.CheckDone(check=check.model_copy(update={"number": now.checks_made + 1}))]
