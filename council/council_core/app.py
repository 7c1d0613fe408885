"""All that a surface needs: the engine, somewhere to run debates, and a way in for evidence."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from council_core.conversation.intake import Intake, Upload, links_to_read, named
from council_core.debate.formats.deliberation.estimate import estimate
from council_core.domain.councils.council import Council, Seat
from council_core.domain.councils.tally import Voting
from council_core.domain.debate import events as ev
from council_core.domain.debate.state import Debate
from council_core.domain.debate.user_actions import stop
from council_core.domain.people import Caller
from council_core.domain.usage import Usage
from council_core.errors import CouncilError
from council_core.ports.ledger import Payer
from council_core.ports.limiter import Limiter
from council_core.ports.runner import Runner
from council_core.reasons import Reason
from council_core.services.engine import Engine
from council_core.services.journal import DebateNotFound
from council_core.services.policy import POLICY, Policy, load_policy
from council_core.services.seating import officers_model, seat_members
from council_core.services.track_records import refit

TYPICAL_COUNCIL = 4
DAY = 86_400


class App:
    def __init__(self, engine: Engine, runner: Runner, limiter: Limiter) -> None:
        self.engine = engine
        self.runner = runner
        self.limiter = limiter
        self.intake = Intake(engine)

    async def seats(self, workspace: str, council: Council) -> tuple[Seat, ...]:
        custom = await self.engine.storage.workspace(workspace).roles.all()
        return seat_members(council.members, custom, self.engine.models)

    async def open_debate(
        self,
        caller: Caller,
        question: str,
        council: Council | None,
        *,
        rounds: int = 2,
        uploads: Sequence[Upload] = (),
        remembers: bool = True,
    ) -> str:
        """Returns its id at once. Without a council that has members, one is convened."""
        engine, place = self.engine, caller.place
        seats = await self.seats(place.workspace, council) if council else ()
        officer, expected = officers_model(seats, engine.models), Usage()
        if officer:
            await self.require_funds(Payer(place.workspace, caller.person))
            await engine.models.ready()
            members = [seat.model or officer for seat in seats] or [officer] * TYPICAL_COUNCIL
            expected = estimate(
                engine.models, members, officer, rounds=1 + rounds, characters=len(question)
            )
        policy = await load_policy(engine.storage.workspace(place.workspace).values)
        pace = engine.rules.pace if policy.pace is None else policy.pace
        opened = ev.DebateOpened(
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
            estimate=expected,
        )
        files = named(uploads)
        if unread := (*files, *links_to_read(question)):
            attached = ev.EvidenceAdded(number=0, author=caller.person, text="", unread=unread)
            debate = await engine.journal.load(await engine.journal.open(opened, attached))
            self.intake.read(debate, debate.evidence[0], files)
            debate_id = debate.id
        else:
            debate_id = await engine.journal.open(opened)
        await self.runner.start(debate_id)
        return debate_id

    async def amend(self, debate_id: str, rule: Callable[[Debate], Sequence[ev.Event]]) -> Debate:
        """Apply one of the `amendments`, and see that the debate is driven if it runs."""
        debate = await self.engine.journal.amend(debate_id, rule)
        if debate.running:
            await self.runner.start(debate_id)
        return debate

    async def ended(self, debate_id: str) -> Debate:
        with self.engine.signals.watch(debate_id) as watch:
            while (debate := await self.engine.journal.load(debate_id)).running:
                await watch.changed()
        return debate

    async def require_funds(self, payer: Payer) -> None:
        budget = await self.engine.meter.budget(payer)
        if scope := await self.engine.meter.cap_reached(budget, Usage()):
            raise CouncilError.because(budget.refusal(scope))

    async def erase_debates(self, workspace: str, debates: Sequence[str]) -> None:
        """Together, since clearing the database's files afterwards holds up other writes."""
        if not debates:
            return
        for debate_id in debates:
            with suppress(DebateNotFound):
                # Stopped first, or a brief that is just being written would be remembered after.
                await self.amend(debate_id, lambda debate: stop(debate, None, Reason.of("ERASED")))
        # The logs last, so that a crash in between leaves something to ask about again.
        await self.engine.knowledge.forget_debate(workspace, *debates)
        await self.engine.journal.erase(*debates)
        await refit(self.engine.storage, workspace)

    async def erase_expired(self) -> None:
        """Whatever is older than its workspace's admins chose to keep."""
        storage = self.engine.storage
        for workspace, stored in (await storage.workspaces_with(POLICY)).items():
            if days := Policy.model_validate_json(stored).keep_days:
                before = self.engine.clock.now() - days * DAY
                await self.erase_debates(workspace, await storage.log.idle_since(workspace, before))
                await storage.workspace(workspace).proposals.erase_before(before)
