"""Puts questions to the real engine, and keeps each result so that a run can be resumed."""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from council_adapters.evaluation.live.questions import Question
from council_adapters.evaluation.live.self_consistency import sample
from council_adapters.evaluation.live.trials import Effort, Trial, Unscored, mishap, openings
from council_core.app import App
from council_core.domain.councils.council import Council, Seat
from council_core.domain.councils.tally import Vote
from council_core.domain.debate.state import Debate
from council_core.domain.failures import Cause
from council_core.domain.people import Caller, Person, Place, Surface
from council_core.domain.usage import Usage
from council_core.errors import CouncilError
from council_core.ports.ledger import Scope

MOST_MISHAPS_IN_A_ROW = 3
_LASTING = {Cause.BAD_KEY, Cause.NO_CREDIT, Cause.UNKNOWN_MODEL, Cause.OVER_BUDGET}
_RECLAIM = 1.0


@dataclass
class Results:
    trials: list[tuple[Question, Trial]] = field(default_factory=list)
    mishap: Unscored | None = None
    """Why the last question that was not scored was not."""


def workspace_for(council: Council, seats: Sequence[Seat], officer: str | None, rounds: int) -> str:
    """Returns this set-up's own workspace, so that no result or spending is carried over."""
    return (
        f"eval:{_digest(repr([[s.model_dump() for s in seats], council.voting, officer, rounds]))}"
    )


class Examiner:
    """Runs the questions. Give it an app of its own, in whose storage it keeps its results."""

    def __init__(self, app: App, workspace: str, council: Council, rounds: int) -> None:
        self._app = app
        self._council = council
        self._rounds = rounds
        self._began = app.clock.now()
        self._values = app.workspace(workspace).values
        caller = Caller(
            person=Person(id="eval", name="Evaluation"),
            place=Place(surface=Surface.TERMINAL, workspace=workspace, channel="eval"),
            paced=False,
            streamed=False,
        )
        self._ctx = app.context(caller)

    async def spent(self) -> Usage:
        """Returns what every run of this set-up has spent, on unscored questions too."""
        rows = await self._ctx.stores.spent_by("model", since=0)
        return sum((used for _, used in rows), Usage())

    async def run(
        self, questions: Sequence[Question], progress: Callable[[Results, Usage], None]
    ) -> Results:
        """Asks until the budget or the models give out, and returns every result so far."""
        results, in_a_row, asking = Results(), 0, True
        for question in questions:
            trial = await self._stored(question)
            if trial is None and asking:
                progress(results, await self.spent())
                try:
                    trial, in_a_row = await self._try(question), 0
                except Unscored as unscored:
                    results.mishap, in_a_row = unscored, in_a_row + 1
                    asking = unscored.cause not in _LASTING and in_a_row < MOST_MISHAPS_IN_A_ROW
            if trial:
                results.trials.append((question, trial))
        progress(results, await self.spent())
        return results

    async def _stored(self, question: Question) -> Trial | None:
        stored = await self._values.get(f"trial:{_digest(question.text)}")
        return Trial.model_validate_json(stored) if stored else None

    async def _try(self, question: Question) -> Trial:
        # The engine's caps start again each day, and the budget does not.
        if self._ctx.rules.caps[Scope.WORKSPACE].reached_by(await self.spent()):
            raise Unscored(Cause.OVER_BUDGET)
        debate = await self._debate(question)
        used = (await self._ctx.stores.spent(debate.payer.person, debate.id)).get(
            Scope.DEBATE, Usage()
        )
        samples, sampling = await sample(self._app, debate, used)
        brief = debate.brief
        trial = Trial(
            openings=openings(debate),
            ballots=_labelled_votes(debate),
            tally=debate.labelled(brief.tally) if brief else None,
            debating=Effort(usage=used, seconds=self._seconds(debate)),
            samples=tuple(samples),
            sampling=sampling,
        )
        await self._values.put(f"trial:{_digest(question.text)}", trial.model_dump_json())
        return trial

    async def _debate(self, question: Question) -> Debate:
        """Returns the question's finished debate, resuming any that an earlier run left."""
        key = f"debate:{_digest(question.text)}"
        if (debate_id := await self._values.get(key)) is None:
            debate_id = await self._open(question)
            await self._values.put(key, debate_id)
        debate = await self._settled(debate_id)
        if unscored := mishap(debate):
            await self._values.delete(key)
            await self._ctx.debates.stop(debate_id, None)
            raise unscored
        return debate

    async def _open(self, question: Question) -> str:
        try:
            return await self._ctx.questions.open_debate(
                question.text, self._council, rounds=self._rounds, remembers=False
            )
        except CouncilError as error:
            if error.code == "OVER_BUDGET":
                raise Unscored(Cause.OVER_BUDGET) from None
            raise

    async def _settled(self, debate_id: str) -> Debate:
        """Returns the debate once it has ended, or is spoiled and not worth paying for."""
        debates = self._ctx.debates
        with debates.watch(debate_id) as watch:
            while (debate := await debates.load(debate_id)).running and not mishap(debate):
                # Again and again, since a run that was killed holds it until its lease is up.
                await debates.start(debate_id)
                with suppress(TimeoutError):
                    async with self._app.clock.timeout(_RECLAIM):
                        await watch.changed()
        return debate

    def _seconds(self, debate: Debate) -> float:
        """Returns how long it ran, without the wait after an interruption."""
        times = [entry.at for entry in debate.entries]
        stopped_at = max((at for at in times if at < self._began), default=None)
        waited = self._began - stopped_at if stopped_at and times[-1] > self._began else 0
        return times[-1] - times[0] - waited


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:24]


def _labelled_votes(debate: Debate) -> tuple[Vote, ...]:
    """Returns the ballots with their options' labels, which are what is marked."""
    votes = (ballot.vote for ballot in debate.brief.ballots) if debate.brief else ()
    return tuple(
        v.model_copy(update={"choice": v.choice and debate.label(v.choice)}) for v in votes
    )
