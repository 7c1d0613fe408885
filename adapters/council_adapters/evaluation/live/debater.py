"""Runs an evaluation's debates on the real engine, and keeps each result so that it can resume."""

import hashlib
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar

from council_adapters.evaluation.live.trials import Effort, Unscored, mishap
from council_core.app import App
from council_core.conversation.uploads import Upload
from council_core.domain.councils.council import Council, Seat
from council_core.domain.debate.state import Debate
from council_core.domain.failures import Cause
from council_core.domain.people import Caller, Payer, Person, Place, Surface
from council_core.domain.usage import Usage
from council_core.errors import CouncilError
from council_core.ports.ledger import Scope
from council_core.record import Record

R = TypeVar("R", bound=Record)

ASKER = Person(id="eval", name="Evaluation")
_RECLAIM = 1.0


@dataclass(frozen=True)
class LateFact:
    """Evidence that is posted once the openings are in."""

    text: str
    files: Sequence[Upload] = ()


def workspace_for(
    council: Council | None, seats: Sequence[Seat], officer: str | None, rounds: int
) -> str:
    """Returns this set-up's own workspace, so that no result or spending is carried over."""
    voting = council and council.voting
    return f"eval:{digest(repr([[s.model_dump() for s in seats], voting, officer, rounds]))}"


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:24]


class Debater:
    """Debates questions, in an app of its own. With no council, each debate convenes one."""

    def __init__(self, app: App, workspace: str, council: Council | None, rounds: int) -> None:
        self.app = app
        self.payer = Payer(workspace, ASKER)
        self._council = council
        self._rounds = rounds
        self._began = app.clock.now()
        self._values = app.workspace(workspace).values
        place = Place(surface=Surface.TERMINAL, workspace=workspace, channel="eval")
        self._ctx = app.context(Caller(person=ASKER, place=place, paced=False, streamed=False))

    async def spent(self) -> Usage:
        """Returns what every run of this set-up has spent, on unscored questions too."""
        rows = await self._ctx.stores.spent_by("model", since=0)
        return sum((used for _, used in rows), Usage())

    async def stored(self, key: str, kind: type[R]) -> R | None:
        stored = await self._values.get(key)
        return kind.model_validate_json(stored) if stored else None

    async def once(self, key: str, kind: type[R], make: Callable[[], Awaitable[R]]) -> R:
        """Returns the result that any run stored under this key, or else makes and stores it."""
        if (result := await self.stored(key, kind)) is None:
            # The engine's caps start again each day, and the budget does not.
            if self._ctx.rules.caps[Scope.WORKSPACE].reached_by(await self.spent()):
                raise Unscored(Cause.OVER_BUDGET)
            result = await make()
            await self._values.put(key, result.model_dump_json())
        return result

    async def debate(
        self,
        key: str,
        question: str,
        files: Sequence[Upload] = (),
        late: Sequence[LateFact] = (),
        *,
        may_check: bool = True,
    ) -> tuple[Debate, Effort]:
        """Returns a finished debate, resuming any that an earlier run left under this key."""
        key = f"debate:{key}" if may_check else f"debate without checks:{key}"
        if (debate_id := await self._values.get(key)) is None:
            debate_id = await self._open(question, files, may_check)
            await self._values.put(key, debate_id)
        debate = await self._until(debate_id, _has_openings if late else lambda _: False)
        if late and not mishap(debate):
            for number, fact in enumerate(late):
                await self.app.intake.add(
                    debate_id, ASKER, fact.text, fact.files, origin=f"late {number}"
                )
            debate = await self._until(debate_id, lambda _: False)
        if unscored := mishap(debate) or _lost_file(debate):
            await self._values.delete(key)
            await self._ctx.debates.stop(debate_id, None)
            raise unscored
        used = (await self._ctx.stores.spent(ASKER, debate_id)).get(Scope.DEBATE, Usage())
        return debate, Effort(usage=used, seconds=self._seconds(debate))

    async def _open(self, question: str, files: Sequence[Upload], may_check: bool) -> str:
        try:
            return await self._ctx.questions.open_debate(
                question,
                self._council,
                rounds=self._rounds,
                uploads=files,
                remembers=False,
                may_check=may_check,
            )
        except CouncilError as error:
            if error.code == "OVER_BUDGET":
                raise Unscored(Cause.OVER_BUDGET) from None
            raise

    async def _until(self, debate_id: str, reached: Callable[[Debate], bool]) -> Debate:
        """Returns the debate once it has got so far, has ended, or is not worth paying for."""
        debates = self._ctx.debates
        with debates.watch(debate_id) as watch:
            while (debate := await debates.load(debate_id)).running:
                if mishap(debate) or reached(debate):
                    break
                # Again and again, since a run that was killed holds it until its lease is up.
                await debates.start(debate_id)
                with suppress(TimeoutError):
                    async with self.app.clock.timeout(_RECLAIM):
                        await watch.changed()
        return debate

    def _seconds(self, debate: Debate) -> float:
        """Returns how long it ran, without the wait after an interruption."""
        times = [entry.at for entry in debate.entries]
        stopped_at = max((at for at in times if at < self._began), default=None)
        waited = self._began - stopped_at if stopped_at and times[-1] > self._began else 0
        return times[-1] - times[0] - waited


def _lost_file(debate: Debate) -> Unscored | None:
    """Returns why a file went unread, as it does if a run is killed while reading it."""
    given = (each for piece in debate.evidence.values() for each in piece.attachments)
    lost = next((each for each in given if not each.document and "://" not in each.name), None)
    return Unscored(Cause.OUTAGE, lost.problem) if lost else None


def _has_openings(debate: Debate) -> bool:
    return any(not attempt.thinking for attempt in debate.attempts)
