"""What a caller may do."""

from council_core.domain.debate.paying import has_calls_to_lose
from council_core.domain.debate.state import Debate
from council_core.domain.people import Caller, Payer
from council_core.domain.usage import Usage
from council_core.errors import CouncilError
from council_core.reasons import Reason
from council_core.services.engine import Engine
from council_core.services.policy import Policy, Who, load_policy
from council_core.services.restarts import why_unaffordable


class Permissions:
    """Each method returns if the caller may go on, and otherwise raises a CouncilError."""

    def __init__(self, engine: Engine, caller: Caller) -> None:
        self._engine = engine
        self._caller = caller
        self._place = caller.place

    async def admit(self, refusal: str = "RATE_LIMITED.commands") -> None:
        """Counts a chat command against its caller's rate limit, if their server is allowed.

        The web limits every request itself, and the terminal is the operator's.
        """
        if not self._place.surface.is_chat:
            return
        self.require_allowed_workspace()
        key = f"{self._place.workspace}/{self._caller.person.id}"
        if wait := await self._engine.limiter.hit(key):
            raise CouncilError(refusal, seconds=wait)

    def require_allowed_workspace(self) -> None:
        """Requires a server on the operator's list, if there is a list."""
        allowed, workspace = self._engine.rules.allowed_workspaces, self._place.workspace
        if allowed and allowed.isdisjoint({workspace, workspace.partition(":")[2]}):
            raise CouncilError("FORBIDDEN.server", workspace=workspace)

    def require_owner(self, owner: str | None, refusal: Reason) -> None:
        """Requires the person with this id, or an admin."""
        if self._caller.person.id != owner:
            self.require_admin(refusal)

    def require_admin(self, refusal: Reason) -> None:
        if not self._caller.admin:
            raise CouncilError.because(refusal)

    async def require_starter(self) -> None:
        """Requires someone who may start debates and votes, in a channel where they may."""
        policy, place = await self._policy(), self._place
        if policy.starters is Who.ADMINS:
            self.require_admin(Reason.of("FORBIDDEN.start"))
        if policy.channels and place.surface.is_chat and place.channel not in policy.channels:
            raise CouncilError("FORBIDDEN.channel")

    async def require_witness(self, starter: str) -> None:
        """Requires someone who may add evidence to a debate that this person started."""
        match (await self._policy()).witnesses:
            case Who.ADMINS:
                self.require_admin(Reason.of("FORBIDDEN.evidence_admins"))
            case Who.STARTER:
                self.require_owner(starter, Reason.of("FORBIDDEN.evidence_starter"))

    async def require_funds(self, debate: Debate | None = None) -> None:
        """Requires that none of the caller's spending caps has been reached."""
        meter, person = self._engine.meter, self._caller.person
        payer = debate.paid_by(person) if debate else Payer(self._place.workspace, person)
        budget = await meter.budget(payer)
        if scope := await meter.cap_reached(budget, Usage()):
            raise CouncilError.because(budget.refusal(scope))

    async def require_place_in_queue(self) -> None:
        """Requires an admin, or someone with fewer debates waiting their turn than one may have."""
        if self._caller.admin:
            return
        engine, person = self._engine, self._caller.person.id
        debates = engine.storage.workspace(self._place.workspace).debates
        maybe_theirs = await debates.queued_for(person, behind=engine.rules.max_debates)
        payers = [(await engine.journal.load(each)).payer.person.id for each in maybe_theirs]
        if payers.count(person) >= engine.rules.max_queued:
            raise CouncilError("TOO_MANY_QUEUED", limit=engine.rules.max_queued)

    async def require_asker(self, debate: Debate) -> None:
        """Requires someone who may put a question to this debate's council, and can pay for it."""
        await self.require_witness(debate.opened.starter.id)
        if not debate.running:
            await self.require_starter()
        if not debate.demonstration:
            await self.require_funds(debate)

    async def require_reopener(self, debate_id: str) -> None:
        """Requires someone who may start debates, and can still pay for this one."""
        await self.require_starter()
        debate = await self._engine.journal.load(debate_id)
        await self.require_funds(debate)
        await self.require_place_in_queue()
        if self._caller.person.id != debate.opened.starter.id:
            await self._require_funds_for_a_round(debate)

    async def require_pauser(self, debate_id: str) -> None:
        """Requires someone who may add evidence, and can pay for the calls that a pause cancels."""
        debate = await self._engine.journal.load(debate_id)
        await self.require_witness(debate.opened.starter.id)
        if has_calls_to_lose(debate):
            await self._require_funds_for_a_round(debate)

    async def _require_funds_for_a_round(self, debate: Debate) -> None:
        if reason := await why_unaffordable(self._engine, debate, self._caller.person):
            raise CouncilError.because(reason)

    async def _policy(self) -> Policy:
        return await load_policy(self._engine.storage.workspace(self._place.workspace).values)
