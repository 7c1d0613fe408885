"""Turns a debate's log into its public events.

The same log always gives the same `seq`s, so a reader can resume from any of them.
"""

from collections.abc import Iterator

from council_core.domain.checks import Check
from council_core.domain.councils.tally import Tally
from council_core.domain.debate import events as ev
from council_core.domain.debate.evidence_status import evidence_statuses
from council_core.domain.debate.fold import apply, fold
from council_core.domain.debate.options import most_held
from council_core.domain.debate.outdated_checks import outdating_evidence
from council_core.domain.debate.state import Debate, Phase
from council_core.domain.debate.values import Review
from council_core.language import speaking
from council_core.presentation.messages import explain, message
from council_core.presentation.views.brief.layout import brief_title
from council_core.presentation.views.brief.wording import word_brief
from council_core.presentation.views.card import agreement
from council_core.presentation.views.phrasing import in_its_language
from council_core.presentation.views.posts import moderator
from council_core.presentation.views.view import lines
from council_core.presentation.wire import events as public
from council_core.presentation.wire.briefs import Brief
from council_core.services.signals import SYNTHESIZER
from council_core.text import bold, escape, paragraphs

Projected = Iterator[public.Stored]


class Projection:
    def __init__(self, debate_id: str, first: ev.Entry) -> None:
        self.debate = fold(debate_id, [first])
        self._seq = 0
        self._phase: Phase | None = None

    def events(self, entry: ev.Entry) -> list[public.Stored]:
        """Returns the events of the log's next entry. Give it each in turn, the first included."""
        debate, was_paused = self.debate, self.debate.sitting.pause is not None
        checks_before = list(debate.checks.values())
        if entry.seq > debate.seq:
            apply(debate, entry)
        with speaking(debate.language):
            return self._worded(entry, checks_before, was_paused=was_paused)

    def _worded(
        self, entry: ev.Entry, checks_before: list[Check], *, was_paused: bool
    ) -> list[public.Stored]:
        debate = self.debate
        found = [
            each
            for part in (_of_members, _of_waiting, _of_rounds, _of_evidence, _of_the_close)
            for each in part(debate, entry.event)
        ]
        found += _of_checks(debate, entry.event, checks_before)
        if (paused := debate.sitting.pause is not None) != was_paused:
            if isinstance(entry.event, ev.Paused | ev.Continued):
                found.clear()  # They neither hold nor close a round.
            found.append(public.SessionPaused(paused=paused))
        if debate.phase is not self._phase:
            self._phase = debate.phase
            state = public.SessionState(state=debate.phase, reason=debate.ending)
            # A state is announced before what happens in it, but an end comes last.
            found.insert(0 if debate.running else len(found), state)
        for event in found:
            self._seq += 1
            event.debate_id, event.seq = debate.id, self._seq
        return found


@in_its_language
def answer_text(debate: Debate, tally: Tally, summary: str) -> str:
    """Returns the recommendation and the summary, or as much of it as is written, in Markdown."""
    label = f"{escape(message('DEMONSTRATION'))}\n\n" if debate.demonstration else ""
    return f"{label}{bold(brief_title(debate, tally))}\n\n{summary}"


def _note(kind: str, text: str, *members: str) -> public.ModeratorNote:
    return public.ModeratorNote(kind=kind, text=text, agent_ids=members)


def _reply(debate: Debate, number: int) -> public.AgentReply:
    asked, answer = debate.exchanges[number].asked, debate.exchanges[number].answer
    assert answer
    return public.AgentReply(
        agent_id=asked.member or SYNTHESIZER,
        author=asked.asker.name,
        question=asked.text,
        text=answer.text or escape(explain(answer.failure)),
    )


def _of_members(debate: Debate, event: ev.Event) -> Projected:
    agents = debate.seats
    match event:
        case ev.DebateOpened(seats=seats) | ev.Framed(convened=seats) if seats:
            yield public.CouncilSeated(agents=agents)
        case ev.TurnTaken(turn=turn):
            yield public.AgentTurn.of(turn, debate.latest_round.number)
            if turn.stance:
                point = turn.point or turn.reasoning
                yield public.AgentDebate(agent_id=turn.member, stance=turn.stance, critique=point)
        case ev.MemberAbsent(member=member, reason=reason):
            voting = debate.sitting.poll is not None
            yield public.AgentAbsent(
                agent_id=member, round=debate.latest_round.number, ballot=voting, reason=reason
            )
        case ev.CouncilAnswered(number=number):
            yield _reply(debate, number)
        case ev.MemberQuestioned():
            yield _reply(debate, debate.seq)
    if isinstance(event, ev.Framed | ev.Reframed):
        convened = None if debate.opened.council else message("MODERATOR.convened")
        label = escape(message("DEMONSTRATION")) if debate.demonstration else None
        text = lines(label, moderator.framing(debate), convened, *map(moderator.seat_line, agents))
        if assumed := event.context.assumptions:
            text = paragraphs(text, moderator.assumptions(assumed))
        frame = _note("frame", text, *(seat.id for seat in agents))
        frame.options = [option.label for option in debate.options]
        yield frame


def _of_waiting(debate: Debate, event: ev.Event) -> Projected:
    match event:
        case ev.QuestionsAsked(questions=questions):
            if debate.seats:  # A seated council had begun its openings.
                yield public.RoundWithdrawn(round=1)
            yield public.ModeratorAsked(questions=questions)
        case ev.WaitEnded():
            yield public.SessionResumed()


def _of_rounds(debate: Debate, event: ev.Event) -> Projected:
    match event:
        case ev.Queued(limit=limit):
            yield public.SessionQueued(limit=limit)
        case ev.RoundOpened(round=number, assignments=sides):
            kind = "round:restarted" if debate.latest_round.rerun else "round:opened"
            yield public.RoundOpened(
                type=kind,
                round=number,
                evidence_ids=debate.latest_round.evidence,
                agent_ids=debate.latest_round.speakers,
            )
            if sides:
                text = lines(*(moderator.side_line(debate, side) for side in sides))
                if debate.latest_round.challenge:
                    text = moderator.challenge_line(debate, debate.latest_round)
                yield _note("assignment", text, *(side.member for side in sides))
            for side in sides:
                if side.examines:
                    pair = (side.member, side.examines)
                    name, other = (bold(debate.seat(member).name) for member in pair)
                    text = message("MODERATOR.cross_examines", name=name, other=other)
                    yield _note("cross_examine", text, *pair)
        case ev.RoundWithdrawn(round=number):
            yield public.RoundWithdrawn(round=number)
        case ev.RoundHeld() | ev.Paused() if debate.rounds:
            yield public.RoundHeld(
                round=debate.latest_round.number, paused=isinstance(event, ev.Paused)
            )
        case ev.RoundClosed() | ev.Continued() if debate.rounds:
            yield public.RoundClosed(round=debate.latest_round.number)
        case ev.Reviewed(review=review):
            yield from _of_review(debate, review)


def _of_review(debate: Debate, review: Review) -> Projected:
    yield public.RoundReviewed(
        round=debate.latest_round.number,
        options=[option.label for option in review.options],
        positions={member: debate.label(held) for member, held in review.positions.items()},
        crux=review.disagreement,
        lean=agreement(debate),
    )
    for each in review.interventions:
        yield _note(each.kind.value, moderator.intervention_line(debate, each), each.member)
    _, heads = most_held(review.positions)
    score = heads / (len(debate.latest_turns) or 1)
    yield public.CouncilConfidence(score=score, agents_aligned=heads)


def _of_evidence(debate: Debate, event: ev.Event) -> Projected:
    if isinstance(event, ev.WordsErased):
        yield public.WordsErased()
    if not isinstance(event, ev.EvidenceEvent) or isinstance(event, ev.Recalled):
        return
    shape = public.EvidenceAdded if isinstance(event, ev.EvidenceAdded) else public.EvidenceChanged
    piece, status = debate.evidence[event.number], evidence_statuses(debate)[event.number]
    told = shape.of(piece, status, outdating_evidence(debate, [piece]))
    if debate.brief:
        told.worded = public.WordedBrief.model_validate(word_brief(debate, debate.brief))
    yield told


def _of_checks(debate: Debate, event: ev.Event, before: list[Check]) -> Projected:
    if isinstance(event, ev.CheckDone):
        yield public.CheckDone.of(event.check)
    for check in before:
        if check.number not in debate.checks:
            yield public.CheckWithdrawn(check_id=check.label)


def _begins_voting(debate: Debate, event: ev.Event) -> bool:
    """Whether to announce the ballot. One that ran early waits until its round has been read."""
    return debate.voting and (isinstance(event, ev.BallotOpened) or debate.poll.early)


def _of_the_close(debate: Debate, event: ev.Event) -> Projected:
    match event:
        case ev.BallotOpened() | ev.RoundClosed() | ev.Continued() if _begins_voting(debate, event):
            yield public.BallotOpened(evidence_ids=debate.poll.evidence)
        case ev.Tallied(tally=tally):
            yield public.CouncilConfidence(score=tally.support, agents_aligned=tally.aligned)
        case ev.BriefWritten(brief=brief):
            yield public.CouncilAnswer(
                text=answer_text(debate, brief.tally, brief.summary_with_terms),
                confidence=brief.tally.support,
                contributing_agents=[ballot.vote.voter for ballot in brief.ballots],
                brief=Brief.of(debate, brief),
                worded=word_brief(debate, brief),
            )
