"""What one person does to a debate, by a reply or by a command, if they are permitted to."""

from collections.abc import Sequence

from council_core.conversation.addressing import addressee
from council_core.conversation.answering import Answers
from council_core.conversation.intake import Intake
from council_core.conversation.links import has_words
from council_core.conversation.reply import typed_id
from council_core.conversation.uploads import Upload
from council_core.domain.debate import user_actions
from council_core.domain.debate.events import CouncilAsked
from council_core.domain.debate.evidence import Evidence
from council_core.domain.debate.summary import DebateSummary, Status
from council_core.domain.debate.values import RepliedTo
from council_core.domain.people import Person
from council_core.errors import CouncilError
from council_core.ports.log import ThreadBusy
from council_core.reasons import Reason
from council_core.services.debates import Debates
from council_core.services.permissions import Permissions
from council_core.text import well_formed

MAX_ASKED = 4000


class Participant:
    """Each method raises a CouncilError if the person may not."""

    def __init__(
        self,
        person: Person,
        permissions: Permissions,
        debates: Debates,
        intake: Intake,
        answers: Answers,
    ) -> None:
        self._person = person
        self._permissions = permissions
        self._debates = debates
        self._intake = intake
        self._answers = answers

    async def give_evidence(
        self,
        debate: DebateSummary,
        text: str,
        uploads: Sequence[Upload] = (),
        *,
        origin: str | None = None,
        reopen: bool = True,
        replies_to: RepliedTo | None = None,
        payer: Person | None = None,
    ) -> Evidence:
        """Adds evidence. If an ended debate cannot be reopened, it is kept before this raises."""
        await self._permissions.require_witness(debate.starter.id)

        async def add(*, reopen: bool) -> Evidence:
            after, piece = await self._intake.add(
                debate.id,
                self._person,
                text,
                uploads,
                origin=origin,
                reopen=reopen,
                replies_to=replies_to,
                payer=payer,
            )
            if after.running:
                await self._debates.start(debate.id)
            return piece

        kept = None
        try:
            if reopen and debate.status is not Status.RUNNING:
                await self._permissions.require_reopener(debate.id)
                if not has_words(text):  # A file alone reopens it only if it can be read.
                    kept = await add(reopen=False)
                    if await self._intake.proves_readable(debate.id, kept.number):
                        await self.reopen(debate.id)
            return kept or await add(reopen=reopen)
        except CouncilError as refusal:
            if refusal.code not in {
                "FORBIDDEN",
                "OVER_BUDGET",
                "TOO_MANY_QUEUED",
                ThreadBusy().code,
            }:
                raise
            label = (kept or await add(reopen=False)).label
            why = Reason.of("EVIDENCE_KEPT", label=label, refusal=refusal.reason)
            raise CouncilError(f"{refusal.code}.evidence_kept", kept=why) from None

    async def submit_evidence(
        self, debate: DebateSummary, text: str, uploads: Sequence[Upload], request_id: str | None
    ) -> Evidence:
        """Adds evidence that no thread holds a copy of, and returns once its files are stored.

        The same `request_id` again returns the same piece.
        """
        origin = request_id and typed_id(request_id)
        earlier = origin and (await self._debates.load(debate.id)).evidence_from(origin)
        if earlier and not earlier.withdrawn and earlier.text != well_formed(text):
            raise CouncilError("IDEMPOTENCY_KEY_REUSED", label=earlier.label)
        try:
            return await self.give_evidence(debate, text, uploads, origin=origin)
        finally:  # Even a refusal to reopen says that the evidence was kept.
            await self._intake.until_stored(debate.id)

    async def correct_evidence(
        self, debate: DebateSummary, number: int, text: str, uploads: Sequence[Upload]
    ) -> None:
        await self._permissions.require_witness(debate.starter.id)
        await self._intake.correct(debate.id, number, text, uploads)

    async def ask_council(
        self,
        summary: DebateSummary,
        text: str,
        *,
        request: bool,
        member: str | None,
        origin: str | None,
        replies_to: str | None = None,
        counted: bool = False,
    ) -> None:
        """Stores a question or request, and returns without waiting for its answer.

        A question goes to the member that it names or whose post it `replies_to`, else to `member`
        (an id). It counts against the person's rate limit, unless sorting has `counted` it. The
        same `origin` again does nothing.
        """
        debate = await self._debates.load(summary.id)
        if origin and debate.exchange_from(origin):
            return
        if len(text) > MAX_ASKED:
            raise CouncilError("TEXT_TOO_LONG.asked", limit=MAX_ASKED, length=len(text))
        if not counted:
            await self._permissions.admit()
        await self._permissions.require_asker(debate)
        member = None if request else addressee(debate, text, replies_to, member)
        asked = CouncilAsked(
            asker=self._person, text=text, member=member, request=request, origin=origin
        )
        self._answers.resume(
            await self._debates.amend(debate.id, lambda now: user_actions.ask(now, asked))
        )

    async def pause(self, debate: DebateSummary) -> None:
        await self._permissions.require_pauser(debate.id)
        await self._debates.amend(debate.id, lambda now: user_actions.pause(now, self._person))

    async def reopen(self, debate_id: str) -> None:
        await self._permissions.require_reopener(debate_id)
        await self._debates.amend(debate_id, lambda now: user_actions.reopen(now, self._person))
