"""Loading, watching, changing and erasing debates, for everyone but their driver."""

from collections import defaultdict
from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import AbstractContextManager, suppress

from council_core.domain.debate import user_actions
from council_core.domain.debate.events import AudienceNarrowed, Entry, Event
from council_core.domain.debate.fold import fold
from council_core.domain.debate.state import Debate
from council_core.domain.debate.summary import DebateSummary
from council_core.domain.people import Person, Place
from council_core.ports.log import DebateNotFound, Superseded
from council_core.ports.runner import Runner
from council_core.reasons import Reason
from council_core.services.engine import Engine
from council_core.services.restarts import amend_at_cost_of
from council_core.services.signals import Draft, Watch
from council_core.services.track_records import refit


class Debates:
    """Debates by their ids. Reading or changing one that is not there raises DebateNotFound.

    With a `workspace`, every other workspace's debates are not there.
    """

    def __init__(self, engine: Engine, runner: Runner | None, workspace: str | None = None) -> None:
        self._engine = engine
        self._runner = runner
        self._workspace = workspace

    async def load(self, debate_id: str) -> Debate:
        """Returns the debate's state as of now. Nothing may change it, since callers share it."""
        return self._in_scope(await self._engine.journal.load(debate_id))

    async def entries(self, debate_id: str) -> list[Entry]:
        """Returns the debate's whole log, without the cost of folding it."""
        entries = await self._engine.journal.entries(debate_id)
        self._in_scope(fold(debate_id, entries[:1]))
        return entries

    def watch(
        self, debate_id: str, *, drafts: bool = False, follows: bool = False
    ) -> AbstractContextManager[Watch]:
        """Returns a watch that wakes at each change. Enter it before loading, to miss none."""
        return self._engine.signals.watch(debate_id, drafts=drafts, follows=follows)

    def drafts(self, debate: Debate) -> dict[str, Draft]:
        """Returns the text that is being streamed in the latest round, by speaker."""
        if any(e.admitted and (e.withdrawn or e.corrected) for e in debate.pending):
            return {}  # They are being written from words that have been taken back.
        number = debate.latest_round.number if debate.rounds else 0
        return self._engine.signals.drafts(debate.id, debate.epoch, number)

    async def follow(self, debate_id: str, *, drafts: bool = False) -> AsyncGenerator[Debate, None]:
        """Yields the debate's state now and after each change. The last one has ended."""
        with self.watch(debate_id, drafts=drafts) as watch:
            while (debate := await self.load(debate_id)).running:
                yield debate
                await watch.changed()
        yield debate

    async def ended(self, debate_id: str) -> Debate:
        """Waits for the debate to end, and returns it."""
        async for debate in self.follow(debate_id):
            last = debate
        return last

    async def start(self, debate_id: str) -> None:
        """Hands a running debate to the runner, if there is one. It is safe to repeat."""
        if self._runner:
            await self._runner.start(debate_id)

    async def wake_when_due(self, debate_id: str) -> None:
        """Starts the debate when its wait is over, for a process that sweeps for no others."""
        clock = self._engine.clock
        with self.watch(debate_id) as watch, suppress(DebateNotFound):
            while (debate := await self.load(debate_id)).running:
                if (due := debate.parked_until) is None:
                    await watch.changed()
                    continue
                with suppress(TimeoutError):
                    async with clock.timeout(max(due - clock.now(), 1)):
                        await watch.changed()
                await self.start(debate_id)

    async def is_abandoned(self, debate_id: str) -> bool:
        """Whether the debate is running, but no process is driving it."""
        return debate_id in await self._engine.storage.log.abandoned(self._engine.clock.now())

    async def amend(self, debate_id: str, rule: Callable[[Debate], Sequence[Event]]) -> Debate:
        """Stores what a rule of `user_actions` decides, and starts the debate if it then runs."""
        debate = await self._engine.journal.amend(debate_id, lambda now: rule(self._in_scope(now)))
        if debate.running:
            await self.start(debate_id)
        return debate

    async def withdraw_evidence(self, debate_id: str, number: int, by: Person) -> Debate:
        """Withdraws a piece of evidence. If the round must run again without it, `by` pays."""
        debate = await amend_at_cost_of(
            self._engine,
            by,
            debate_id,
            lambda now: user_actions.withdraw_evidence(self._in_scope(now), number),
        )
        await self._engine.storage.unread_files.remove(debate_id, number)
        return debate

    async def stop(self, debate_id: str, by: Person | None, reason: Reason | None = None) -> Debate:
        """Stops the debate, unless it has already ended."""
        return await self.amend(debate_id, lambda now: user_actions.stop(now, by, reason))

    async def narrow(self, summary: DebateSummary, now: Place) -> DebateSummary:
        """Keeps a debate to its channel from here on, if that has become private or shared.

        `now` is a place as its platform now describes it. Call this before storing what is said.
        """
        if now.private_to != summary.place.channel:
            return summary
        while True:
            debate = await self.load(summary.id)
            if (narrowed := debate.opened.place.narrowed_by(now)) == debate.opened.place:
                return summary.model_copy(update={"place": summary.place.narrowed_by(now)})
            event = AudienceNarrowed(private_to=narrowed.private_to, shared=narrowed.shared)
            with suppress(Superseded):
                await self._engine.journal.revise(debate, event)

    async def mark_shown(self, debate: Debate) -> None:
        """Records that the debate's thread shows all of this state, so a paced one can go on."""
        await self._engine.journal.mark_shown(debate.id, debate.seq)

    async def forget(self, debate_id: str) -> None:
        """Erases a debate, the quick answers that cite it, and other debates' quotes of it."""
        if quick_id := (await self.load(debate_id)).opened.continues:
            with suppress(DebateNotFound):
                await self.forget(quick_id)  # Others in its thread quote it under its own id.
        async with self._engine.eraser.forgetting(await self.load(debate_id)) as later:
            cited = {each.id: each.quick_answer and each.quick_answer.decision for each in later}
            citing = [quick for quick, past in cited.items() if past and past.debate == debate_id]
            await self.erase(*citing, debate_id)

    async def erase(self, *debate_ids: str) -> None:
        """Erases debates with their votes, quick answers and what was learned, if they are there.

        Give them together, since clearing the database's files afterwards holds up other writes.
        """
        by_workspace = defaultdict(list)
        doomed = list(debate_ids)
        for each in doomed:  # It grows, since a follow-up may have follow-ups of its own.
            doomed += await self._engine.storage.log.drawing_on(each)
        for debate_id in dict.fromkeys(reversed(doomed)):
            with suppress(DebateNotFound):
                # Stopped first, or a brief that is just being written would be remembered after.
                debate = await self.stop(debate_id, None, Reason.of("ERASED"))
                if debate.opened.continues:
                    await self.erase(debate.opened.continues)
                by_workspace[debate.opened.place.workspace].append(debate_id)
        for workspace, stopped in by_workspace.items():
            # The logs last, so that a crash in between leaves something to ask about again.
            await self._engine.knowledge.forget_debate(workspace, *stopped)
            await self._engine.journal.erase(*stopped)
            await refit(self._engine.storage, workspace, self._engine.minimiser)

    def _in_scope(self, debate: Debate) -> Debate:
        if self._workspace not in {None, debate.opened.place.workspace}:
            raise DebateNotFound
        return debate
