"""Puts a question with a known answer to the council, and to the simpler ways of answering it."""

from dataclasses import dataclass
from functools import partial

from council_adapters.evaluation.live.debater import Debater, digest
from council_adapters.evaluation.live.questions import Question
from council_adapters.evaluation.live.self_consistency import sample
from council_adapters.evaluation.live.trials import Trial, Unchecked, openings
from council_core.domain.councils.tally import Tally, Vote
from council_core.domain.debate.state import Debate


@dataclass(frozen=True)
class Quiz:
    debater: Debater
    compare_checks: bool

    async def stored(self, question: Question) -> Trial | None:
        key = digest(question.text)
        trial = await self.debater.stored(f"trial:{key}", Trial)
        if not (trial and self.compare_checks):
            return trial
        unchecked = await self.debater.stored(f"unchecked:{key}", Unchecked)
        return trial.model_copy(update={"unchecked": unchecked}) if unchecked else None

    async def examine(self, question: Question) -> Trial:
        key, once = digest(question.text), self.debater.once
        trial = await once(f"trial:{key}", Trial, partial(self._trial, key, question))
        if not self.compare_checks:
            return trial
        unchecked = await once(f"unchecked:{key}", Unchecked, partial(self._bare, key, question))
        return trial.model_copy(update={"unchecked": unchecked})

    async def _trial(self, key: str, question: Question) -> Trial:
        debate, debating = await self.debater.debate(key, question.text)
        samples, sampling = await sample(self.debater.app, debate, debating.usage)
        return Trial(
            openings=openings(debate),
            ballots=_labelled_votes(debate),
            tally=_tally(debate),
            debating=debating,
            samples=tuple(samples),
            sampling=sampling,
        )

    async def _bare(self, key: str, question: Question) -> Unchecked:
        debate, debating = await self.debater.debate(key, question.text, may_check=False)
        return Unchecked(tally=_tally(debate), debating=debating)


def _tally(debate: Debate) -> Tally | None:
    return debate.labelled(debate.brief.tally) if debate.brief else None


def _labelled_votes(debate: Debate) -> tuple[Vote, ...]:
    """Returns the ballots with their options' labels, which are what is marked."""
    votes = (ballot.vote for ballot in debate.brief.ballots) if debate.brief else ()
    return tuple(
        v.model_copy(update={"choice": v.choice and debate.label(v.choice)}) for v in votes
    )
