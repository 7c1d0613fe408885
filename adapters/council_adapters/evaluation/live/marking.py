"""Marks a live run. Every contender's answers are read by the same rule."""

import re
from collections.abc import Iterable, Sequence

from council_adapters.evaluation.files import answer_key
from council_adapters.evaluation.live.questions import Question
from council_adapters.evaluation.live.trials import Attempt, Trial
from council_adapters.evaluation.report import Contender, Report, build_report
from council_adapters.evaluation.scoring import mark
from council_core.domain.councils.council import Seat
from council_core.domain.councils.tally import Result, Tally, Vote, Voting, count
from council_core.domain.councils.track_record import Case
from council_core.domain.usage import Usage
from council_core.presentation.messages import message

Trials = Sequence[tuple[Question, Trial]]

_NUMBER = re.compile(r"(?<![\w.])[-−]?[$€£]?(?:\d+(?:,\d{3})*(?:\.\d+)?|\.\d+)")
_LETTER = re.compile(
    r"(?i:(?:the )?(?:answer|option)(?: is)?:? )?\(?([A-Za-z])(?:[).:]\s.*|\)?\.?)"
)


def meaning(answer: str | None, question: Question) -> str | None:
    """Returns an answer's key, without the words around it. The gold says only what kind."""
    if answer is None:
        return None
    gold = answer_key(question.answer)
    if _NUMBER.fullmatch(gold):
        numbers = {answer_key(each) for each in _NUMBER.findall(answer.rpartition("=")[2])}
        if len(numbers) == 1:
            return numbers.pop()
    elif len(gold) == 1 and (letter := _LETTER.fullmatch(answer)):
        return answer_key(letter[1])
    return answer_key(answer)


def live_report(trials: Trials, seats: Sequence[Seat], notes: Sequence[str] = ()) -> Report:
    debate = Contender("Full debate")
    majority = Contender("Majority of the openings")
    sampled = Contender(f"{seats[0].name} sampled at equal cost")
    unchecked = Contender(message("EVAL.contender_unchecked_debate"))
    members = {
        seat.name: Contender(f"{seat.name} ({seat.model})", is_member=True) for seat in seats
    }
    for question, trial in trials:
        _mark_debate(debate, question, trial.tally)
        _spend(debate, trial.debating.usage, trial.debating.seconds)
        if bare := trial.unchecked:
            _mark_debate(unchecked, question, bare.tally)
            _spend(unchecked, bare.debating.usage, bare.debating.seconds)
        opened = trial.openings.values()
        majority.marks.append(_majority_mark(opened, question))
        # Members open at once, so their majority waits only for the slowest.
        _spend(majority, sum((a.usage for a in opened), Usage()), max(a.seconds for a in opened))
        sampled.marks.append(_majority_mark(trial.samples, question))
        _spend(sampled, trial.sampling.usage, trial.sampling.seconds)
        for name, attempt in trial.openings.items():
            member = members[name]
            member.marks.append(float(_is_right(attempt.answer, question)))
            if attempt.answer is not None:
                member.claims.append((attempt.confidence, member.marks[-1]))
            _spend(member, attempt.usage, attempt.seconds)

    contenders = [majority, sampled, *([unchecked] if unchecked.marks else []), *members.values()]
    unpriced = any(trial.debating.usage.unpriced_tokens for _, trial in trials)
    for contender in (debate, *contenders) if unpriced else ():
        contender.cost = None
    return build_report("A live council", debate, contenders, [*notes, *_method(trials, unpriced)])


def cases(trials: Trials) -> list[Case]:
    """Returns the ballots with their right answers, for a track record."""
    return [
        Case(
            votes=tuple(
                vote.model_copy(update={"choice": meaning(vote.choice, question)})
                for vote in trial.ballots
            ),
            truth=answer_key(question.answer),
        )
        for question, trial in trials
        if trial.ballots
    ]


def answers(trials: Trials) -> list[dict[str, object]]:
    """Returns what each contender said, so that the marking can be checked."""
    return [
        {
            "line": question.line,
            "question": question.text,
            "gold": question.answer,
            "debate": trial.tally.leaders if trial.tally else (),
            "openings": {name: each.answer for name, each in trial.openings.items()},
            "samples": [each.answer for each in trial.samples],
        }
        for question, trial in trials
    ]


def _is_right(answer: str | None, question: Question) -> bool:
    return question.accepts(meaning(answer, question))


def _mark_debate(contender: Contender, question: Question, tally: Tally | None) -> None:
    if tally is None or tally.result is Result.NO_DECISION:
        contender.marks.append(0)
        return
    right = [_is_right(leader, question) for leader in tally.leaders]
    contender.marks.append(sum(right) / len(right))
    contender.claims.append((tally.support, contender.marks[-1]))


def _majority_mark(attempts: Iterable[Attempt], question: Question) -> float:
    votes = [Vote(voter="", choice=meaning(each.answer, question)) for each in attempts]
    return mark(count(votes, Voting.MAJORITY), answer_key(question.answer))


def _spend(contender: Contender, usage: Usage, seconds: float) -> None:
    contender.cost = (contender.cost or 0) + usage.cost
    contender.tokens = (contender.tokens or 0) + usage.tokens
    contender.seconds = (contender.seconds or 0) + seconds


def _method(trials: Trials, unpriced: bool) -> Iterable[str]:
    samples = sum(len(trial.samples) for _, trial in trials) / len(trials)
    yield "A member alone is its blind opening."
    yield f"Sampling took the majority of {samples:.1f} such openings a question, on average."
    if unpriced:
        yield "A model's price is unknown, so equal cost means equal tokens."
    yield "A missing answer counts as wrong, and a tie as a draw among its leaders."
    yield "The debate's calibration is that of its weighted agreement, with no track record."
    if failed := sum(trial.tally is None for _, trial in trials):
        yield f"Debates in which too few members gave a usable answer ({failed:,}) count as wrong."
