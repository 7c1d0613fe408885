"""A debate's state is a pure fold of its log."""

from collections.abc import Sequence
from typing import assert_never

from council_core.domain.debate import events as ev
from council_core.domain.debate.evidence import Evidence
from council_core.domain.debate.exchanges import apply_to_exchanges
from council_core.domain.debate.opening import apply_to_opening
from council_core.domain.debate.paying import steps_repeated
from council_core.domain.debate.results.verdict import choice_of
from council_core.domain.debate.rounds import Poll, Round
from council_core.domain.debate.state import Debate, Sitting, Wait
from council_core.domain.debate.summary import Status
from council_core.domain.debate.user_actions import is_held
from council_core.reasons import Reason


def fold(debate_id: str, entries: Sequence[ev.Entry]) -> Debate:
    """Returns the state after these entries, which start from the log's first."""
    first, *rest = entries
    opened = first.event
    assert isinstance(opened, ev.DebateOpened)
    sitting = Sitting(since=first.seq, payer=opened.starter, final_round=1 + opened.debate_rounds)
    debate = Debate(debate_id, opened, opened.seats, sitting, [first])
    for entry in rest:
        apply(debate, entry)
    return debate


def apply(debate: Debate, entry: ev.Entry) -> None:
    """Moves the state on by one entry. An event with no case here is a type error."""
    debate.sitting.repeated_for |= steps_repeated(debate, entry.event)
    debate.entries.append(entry)
    debate.epoch += (event := entry.event).interrupts
    if isinstance(event, ev.Paused) and not is_held(debate):
        debate.sitting.pause = entry
    elif isinstance(event, ev.Continued) and debate.sitting.pause:
        debate.sitting.pause = None
    elif isinstance(event, ev.RoundEvent):
        _apply_to_round(debate, event, entry)
    elif isinstance(event, ev.ResultEvent):
        _apply_to_result(debate, event)
    elif isinstance(event, ev.FollowUpEvent):
        _apply_to_follow_up(debate, event, entry)
    elif isinstance(event, ev.EvidenceEvent):
        _apply_to_evidence(debate, event, entry)
    elif isinstance(event, ev.ModeratorEvent):
        _apply_to_moderator(debate, event)
    elif isinstance(event, ev.ExchangeEvent):
        apply_to_exchanges(debate.exchanges, event, entry.seq)
    elif isinstance(event, ev.CheckEvent):
        _apply_to_checks(debate, event)
    elif isinstance(event, ev.PrivacyEvent):
        apply_to_opening(debate, event)
    elif isinstance(event, ev.SortingEvent):
        _apply_to_replies(debate, event, entry)
    else:
        _apply_to_course(debate, event, entry)
    _drop_checks(debate, event)
    debate.question_language = debate.question_language or _language_named(event)


def _language_named(event: ev.Event) -> str:
    """Returns the question's language, if a model named it in this event."""
    if isinstance(event, ev.Framed):
        return event.context.language
    if isinstance(event, ev.QuestionsAsked | ev.BallotCast | ev.QuickAnswered):
        return event.language
    return ""


def _apply_to_round(debate: Debate, event: ev.RoundEvent, entry: ev.Entry) -> None:
    match event:
        case ev.RoundOpened(round=number, assignments=assignments):
            sides = {assignment.member: assignment for assignment in assignments}
            evidence, rerun = _admit(debate), debate.restarting
            speakers = event.called or debate.present
            attempt = Round(number, entry.seq, speakers, sides, evidence, rerun, debate.review)
            attempt.crowded, attempt.challenge = event.crowded, event.challenge
            debate.attempts.append(attempt)
        case ev.FloorGiven(member=member):
            debate.latest_round.floor.append(member)
        case ev.TurnTaken(turn=turn):
            debate.latest_round.turns[turn.member] = turn
            if debate.opened.pace is None:
                debate.latest_round.floor.append(turn.member)
        case ev.MemberAbsent(member=member) as absence:
            (debate.sitting.poll or debate.latest_round).absent[member] = absence
        case ev.RoundHeld():
            debate.latest_round.held_at = entry.at
        case ev.Paused():
            debate.latest_round.paused_at = entry.at
        case ev.RoundClosed() | ev.Continued():
            debate.latest_round.closed = True
        case ev.Reviewed(review=review):
            debate.latest_round.review = review
            debate.known_options |= {option.id: option for option in review.options}
        case ev.RoundWithdrawn(round=number):
            debate.latest_round.withdrawn_at = entry.at
            debate.sitting.restarts[number] += 1
            debate.sitting.poll = None
        case _:
            assert_never(event)


def _apply_to_result(debate: Debate, event: ev.ResultEvent) -> None:
    match event:
        case ev.BallotOpened():
            early = bool(debate.rounds) and not debate.latest_round.closed
            debate.sitting.poll = Poll(debate.present, _admit(debate), early)
        case ev.BallotCast(ballot=ballot):
            debate.poll.ballots[ballot.vote.voter] = ballot
        case ev.Tallied(tally=tally):
            debate.poll.tally = tally
        case ev.BriefWritten(brief=brief):
            debate.brief, debate.status = brief, Status.COMPLETE
        case ev.VoteDecided():
            debate.decision, debate.status = event, Status.COMPLETE
        case ev.QuickAnswered(answer=answer):
            debate.quick_answer, debate.status = answer, Status.COMPLETE
        case ev.PersonVoted(person=person, choice=choice):
            debate.people_votes[person] = choice
        case _:
            assert_never(event)


def _apply_to_replies(debate: Debate, event: ev.SortingEvent, entry: ev.Entry) -> None:
    if isinstance(event, ev.ReplyHeard):
        debate.replies.hear(event.message, event.fingerprint, entry.at)
    else:
        debate.replies.settle(event.message, event.fingerprint)


def _apply_to_follow_up(debate: Debate, event: ev.FollowUpEvent, entry: ev.Entry) -> None:
    state = debate.follow_up
    match event:
        case ev.TeamDecided(option=option):
            state.chosen = choice_of(option)
        case ev.OwnerSet(owner=owner):
            state.owner = owner
        case ev.ReminderSet(reminder=reminder):
            state.reminder, state.awaits_outcome = reminder, False
        case ev.OutcomeAsked():
            state.asked, state.awaits_outcome, state.outcome_by = entry.seq, True, None
        case ev.OutcomeRecorded(result=result, by=by):
            debate.outcome = choice_of(result)
            state.reminder, state.awaits_outcome, state.outcome_by = None, False, by
        case _:
            assert_never(event)


def _apply_to_evidence(debate: Debate, event: ev.EvidenceEvent, entry: ev.Entry) -> None:
    match event:
        case ev.EvidenceAdded(number=number) as added:
            piece = Evidence(number, added.author, added.text, added.origin, entry.at, added.unread)
            piece.admitted, piece.pending = number == 0, number > 0
            piece.replies_to, piece.after_check = added.replies_to, debate.checks_made
            debate.evidence[number] = piece
            debate.sitting.pause = None
            if debate.wait:
                debate.wait.parked = False
        case ev.EvidenceRead(number=number, attachments=attachments):
            piece = debate.evidence[number]
            read = {attachment.name for attachment in attachments}
            piece.unread = tuple(name for name in piece.unread if name not in read)
            piece.attachments += attachments
            if piece.is_unreadable and debate.latest_attempt and not debate.restarting:
                piece.admitted, piece.pending = True, False  # No step need open for it.
        case ev.EvidenceCorrected(number=number) as correction:
            piece = debate.evidence[number]
            piece.text, piece.unread = correction.text, correction.unread
            piece.corrected, piece.after_check = piece.admitted, debate.checks_made
            piece.attachments = tuple(a for a in piece.attachments if a.name in correction.kept)
            piece.pending, piece.previewed, piece.changed_at = True, False, entry.at
        case ev.EvidenceWithdrawn(number=number):
            piece = debate.evidence[number]
            piece.withdrawn, piece.changed_at = True, entry.at
            piece.pending, piece.previewed = piece.admitted and not piece.is_blank, False
            piece.text, piece.unread, piece.attachments = "", (), ()
        case ev.Recalled() as recalled:
            debate.recalled, debate.needs_recall = recalled, False
        case _:
            assert_never(event)


def _apply_to_checks(debate: Debate, event: ev.CheckEvent) -> None:
    match event:
        case ev.ChecksAsked(requests=requests):
            debate.checks_asked = requests
        case ev.CheckDone(check=check):
            debate.checks[check.number], debate.checks_made = check, check.number
        case ev.ChecksClosed():
            debate.checks_asked = ()
        case _:
            assert_never(event)


def _drop_checks(debate: Debate, event: ev.Event) -> None:
    """Cancels the checks that an event overtakes, and drops those that rest on what it removes."""
    match event:
        case ev.RoundWithdrawn() | ev.Reopened():
            debate.checks_asked = ()
        case ev.EvidenceWithdrawn(number=number) | ev.EvidenceCorrected(number=number):
            debate.checks = {n: c for n, c in debate.checks.items() if number not in c.rests_on}
        case ev.QuestionWithdrawn(number=number) | ev.QuestionCorrected(number=number):
            if asked := debate.exchanges[number].asked.origin:
                debate.checks = {n: c for n, c in debate.checks.items() if c.for_question != asked}


def _apply_to_moderator(debate: Debate, event: ev.ModeratorEvent) -> None:
    match event:
        case ev.QuestionsAsked(questions=questions):
            debate.wait = Wait(questions)
            debate.attempts.clear()
        case ev.Parked(until=until):
            assert debate.wait
            debate.wait.until, debate.wait.parked = until, True
        case ev.WaitEnded():
            debate.sitting.pause = None
            _end_wait(debate)
        case ev.ReviewOpened():
            debate.latest_round.review_opened = True
            _preview(debate)
        case ev.Reframed(context=context):
            debate.context, debate.framing_outdated = context, False
        case _:
            assert_never(event)


def _apply_to_course(debate: Debate, event: ev.CourseEvent, entry: ev.Entry) -> None:
    match event:
        case ev.Queued(limit=limit):
            debate.sitting.queued_behind = limit
        case ev.Started():
            debate.sitting.started, debate.sitting.queued_behind = True, None
        case ev.Framed(context=context, convened=convened):
            debate.context, debate.seats = context, debate.seats or convened
            debate.known_options |= {option.id: option for option in context.options}
        case ev.Estimated(usage=usage):
            debate.estimate = usage
        case ev.CutShort(reason=reason):
            debate.sitting.cut_short = reason
        case ev.Stopped(by=by, reason=reason):
            debate.status = Status.STOPPED
            debate.ending = Reason.of("STOPPED_BY", name=by.name) if by else reason
        case ev.Failed(reason=reason):
            debate.status, debate.ending = Status.FAILED, reason
        case ev.ReopenOffered():
            debate.sitting.offered_at = entry.seq
        case ev.Reopened():
            _reopen(debate, event, entry)
        case ev.DebateOpened():
            pass  # It is where the fold starts.
        case _:
            assert_never(event)


def _admit(debate: Debate) -> tuple[int, ...]:
    _preview(debate)
    changed = debate.pending
    for piece in changed:
        piece.pending = piece.previewed = False
    return tuple(piece.number for piece in changed)


def _preview(debate: Debate) -> None:
    """Puts pending evidence in the prompts, and outdates what the moderator wrote without it."""
    if not (unseen := [piece for piece in debate.pending if not piece.previewed]):
        return
    for piece in unseen:
        piece.admitted = piece.previewed = True
    debate.needs_recall, debate.framing_outdated = True, debate.context is not None
    for each in debate.rounds:
        each.review = each.review and each.review.outdated()


def _end_wait(debate: Debate) -> None:
    if debate.wait and not debate.wait.over:
        debate.wait.over, debate.sitting.started = True, False
        _preview(debate)


def _reopen(debate: Debate, event: ev.Reopened, entry: ev.Entry) -> None:
    _end_wait(debate)
    if debate.rounds and not debate.latest_round.turns:
        # Nothing was said in it, so it simply runs again.
        debate.latest_round.withdrawn_at = entry.at
    if debate.rounds:
        debate.latest_round.closed = True
    # One more round; but a debate that never got going is given its whole course.
    final_round = len(debate.rounds) + 1 if debate.rounds else 1 + debate.opened.debate_rounds
    debate.sitting = Sitting(since=entry.seq, payer=event.by, final_round=final_round)
    debate.status, debate.ending = Status.RUNNING, None
