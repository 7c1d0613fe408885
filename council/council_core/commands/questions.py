"""Putting a caller's questions to a council. Whatever a command spends on models starts here."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from weakref import WeakValueDictionary

from council_core.conversation.intake import Intake
from council_core.conversation.links import links_to_read
from council_core.conversation.summons import Summons, read_discussion
from council_core.conversation.thread_history import CARD
from council_core.conversation.uploads import Upload
from council_core.debate.driver import drive
from council_core.debate.formats.deliberation.estimate import estimate
from council_core.domain.councils.council import Council, Seat
from council_core.domain.councils.roles import Role
from council_core.domain.councils.tally import Voting
from council_core.domain.debate import events as ev
from council_core.domain.debate.discussion import EarlierAnswer
from council_core.domain.debate.state import Debate
from council_core.domain.debate.values import Format
from council_core.domain.people import Caller
from council_core.domain.usage import Usage
from council_core.errors import CouncilError
from council_core.language import ENGLISH, supported
from council_core.ports.log import AlreadyOpen
from council_core.ports.stores import Delivery, Progress
from council_core.services.debates import Debates
from council_core.services.engine import Engine
from council_core.services.model_calls.charges import likely_tokens
from council_core.services.permissions import Permissions
from council_core.services.seating import officers_model, seat_members
from council_core.services.workspace import WorkspaceStores
from council_core.text import id_for, new_id, paragraphs

TYPICAL_COUNCIL = 4
_OPENING: WeakValueDictionary[tuple[str, str], asyncio.Lock] = WeakValueDictionary()


def is_posted_as_card(vote: Debate, remembered: Debate | None) -> bool:
    """Whether the bot posts a vote itself, so that it can later erase its quotes of a debate.

    It cannot edit the answer to a command, and is known to be able to post only where it debated.
    """
    place = vote.opened.place
    debated_here = remembered is not None and remembered.opened.place.channel == place.channel
    return place.surface.is_chat and debated_here and vote.ending is None


class Questions:
    def __init__(
        self, engine: Engine, caller: Caller, debates: Debates, intake: Intake, summons: Summons
    ) -> None:
        self._summons = summons
        self._engine = engine
        self._caller = caller
        self._debates = debates
        self._intake = intake
        self._stores = WorkspaceStores(engine, caller.place.workspace)

    async def seats(
        self, council: Council, roles: Sequence[Role] | None = None
    ) -> tuple[Seat, ...]:
        """Returns the members as a debate would seat them. Give the workspace's `roles` if read."""
        custom = await self._stores.roles.all() if roles is None else roles
        return seat_members(council.members, custom, self._engine.models)

    def moderator_model(self, seats: Sequence[Seat] = ()) -> str | None:
        """Returns the model that would moderate these seats, or None if templates would."""
        return officers_model(seats, self._engine.models)

    async def open_debate(
        self,
        question: str,
        council: Council | None,
        *,
        rounds: int = 2,
        uploads: Sequence[Upload] = (),
        remembers: bool = True,
        may_check: bool = True,
        request_id: str | None = None,
    ) -> str:
        """Opens a debate, and returns its id at once. It convenes members if it is given none.

        The same `request_id` again returns the same debate.
        """
        debate_id = id_for(request_id) if request_id else new_id()
        seats = await self.seats(council) if council else ()
        opened = await self.opening(question, seats, council, rounds=rounds, remembers=remembers)
        opened = opened.model_copy(update={"may_check": opened.may_check and may_check})
        with suppress(AlreadyOpen):
            await self.open(opened, uploads, debate_id)
        await self._debates.start(debate_id)
        return debate_id

    async def opening(
        self,
        question: str,
        seats: tuple[Seat, ...],
        council: Council | None = None,
        *,
        rounds: int = 2,
        remembers: bool = True,
    ) -> ev.DebateOpened:
        """Returns the first event of a debate here. Raises if the caller cannot pay for one."""
        engine, caller, place = self._engine, self._caller, self._caller.place
        officer, expected = self.moderator_model(seats), Usage()
        if officer:
            await Permissions(engine, caller).require_funds()
            await engine.models.ready()
            members = [seat.model or officer for seat in seats] or [officer] * TYPICAL_COUNCIL
            expected = estimate(
                engine.models,
                members,
                officer,
                rounds=1 + rounds,
                source_tokens=likely_tokens(question),
            )
        policy = await self._stores.policy()
        pace = engine.rules.pace if policy.pace is None else policy.pace
        return ev.DebateOpened(
            question=question,
            starter=caller.person,
            place=place,
            council=council.name if council and seats else None,
            seats=seats,
            voting=council.voting if council and seats else Voting.CONFIDENCE,
            moderator_model=officer,
            writer_model=officer,
            debate_rounds=rounds,
            pace=pace if caller.paced else None,
            streamed=caller.streamed,
            remembers=remembers,
            may_check=engine.rules.checks,
            estimate=expected,
            called_from=self._summons.thread,
            language=await self._first_language(officer),
        )

    async def _first_language(self, model: str | None) -> str:
        """Returns the language of the labels until a model has named the question's."""
        own = supported(self._caller.locale or "") if model else None
        # Clients say English when nobody has chosen, so that does not outrank the server's.
        return own if own and own != ENGLISH else await self._stores.language()

    async def open(
        self, opened: ev.DebateOpened, uploads: Sequence[Upload], debate_id: str = ""
    ) -> str:
        """Starts a log with the discussion that it was called into, and begins to read its files.

        Raises:
            AlreadyOpen: The given id is taken.
        """
        journal, read = self._engine.journal, await read_discussion(self._summons, uploads)
        opened = opened.model_copy(update={"discussion": read.discussion})
        if read.quick_answer:
            opened = await self._following(opened, read.quick_answer)
        if not (unread := (*read.files, *links_to_read(opened.question))):
            return await self.start_log(opened, debate_id=debate_id)
        attached = ev.EvidenceAdded(number=0, author=opened.starter, text="", unread=unread)
        debate = await journal.load(await self.start_log(opened, attached, debate_id=debate_id))
        self._intake.read(debate, debate.evidence[0], read.files)
        await self._intake.until_stored(debate.id)
        return debate.id

    async def start_log(self, opened: ev.DebateOpened, *more: ev.Event, debate_id: str) -> str:
        """Starts a log, unless the caller has too many debates waiting their turn."""
        engine, place = self._engine, opened.place
        # One at a time, or a burst of commands would all find the same room in the queue.
        async with _OPENING.setdefault((place.workspace, opened.starter.id), asyncio.Lock()):
            if opened.format is Format.DELIBERATION:
                await Permissions(engine, self._caller).require_place_in_queue()
            return await engine.journal.open(opened, *more, debate_id=debate_id)

    async def _following(self, opened: ev.DebateOpened, quick_id: str) -> ev.DebateOpened:
        """Returns the opening with an earlier quick answer in its discussion, if that is kept."""
        found = await self._stores.debates.get(quick_id, opened.place)
        if not (opened.discussion and found):
            return opened
        earlier = await self._debates.load(quick_id)
        if (answer := earlier.quick_answer) is None:
            return opened
        said = paragraphs(answer.headline, answer.why)
        follows = EarlierAnswer(question=earlier.opened.question, answer=said, debate=quick_id)
        discussion = opened.discussion.model_copy(update={"follows": follows})
        place = opened.place.narrowed_by(found.place)
        draws_on = quick_id if opened.format is Format.QUICK else None
        return opened.model_copy(
            update={"discussion": discussion, "draws_on": draws_on, "place": place}
        )

    async def hold_vote(
        self, proposal: str, sat: Council | Debate, remembered: Debate | None
    ) -> Debate:
        """Puts a proposal to a council, or to a debate's members, and returns the decided vote."""
        engine, caller = self._engine, self._caller
        permissions = Permissions(engine, caller)
        await permissions.require_starter()
        if isinstance(sat, Council):
            name: str | None = sat.name
            seats, topic, voting = await self.seats(sat), sat.topic, sat.voting
        else:
            name, seats = sat.opened.council, sat.seats
            topic, voting = sat.opened.question, sat.opened.voting
        if model := next((seat.model for seat in seats if seat.model), None):
            await permissions.require_funds()
        opened = ev.DebateOpened(
            format=Format.VOTE,
            question=proposal,
            topic=topic,
            draws_on=remembered and remembered.id,
            starter=caller.person,
            place=caller.place.narrowed_by(remembered.opened.place) if remembered else caller.place,
            council=name,
            seats=seats,
            voting=voting,
            moderator_model=model,
            language=await self._first_language(model),
        )
        vote_id = await engine.journal.open(opened)
        # Here, since the caller is waiting. If this process dies, another takes the vote up.
        await drive(engine, vote_id)
        vote = await self._debates.ended(vote_id)
        if is_posted_as_card(vote, remembered):
            await engine.storage.deliveries.save(
                vote_id, [Delivery(key=CARD, progress=Progress.GONE)]
            )
        else:
            await self._debates.mark_shown(vote)
        if vote.ending is None:
            return vote
        if vote.ending.code == "NO_QUORUM":
            raise CouncilError.because(vote.ending)
        raise CouncilError("DEBATE_FAILED.vote", ending=vote.ending)
