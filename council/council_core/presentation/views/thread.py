"""Which messages a debate's thread should hold. A pure function of the log."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from council_core.conversation.thread_history import brief_key, ending_key, reopening_key, turn_key
from council_core.debate.formats.deliberation.closing import why_no_more_rounds
from council_core.domain.debate import events as ev
from council_core.domain.debate.fold import fold
from council_core.domain.debate.rounds import Round
from council_core.domain.debate.state import Debate
from council_core.domain.debate.user_actions import is_held
from council_core.presentation.messages import explain, message
from council_core.presentation.views import buttons
from council_core.presentation.views.brief.evidence import evidence_new_at
from council_core.presentation.views.brief.layout import brief_title, brief_view
from council_core.presentation.views.checks.posts import check_posts
from council_core.presentation.views.decisions.follow_up import follow_up_posts
from council_core.presentation.views.phrasing import in_its_language
from council_core.presentation.views.posts import moderator
from council_core.presentation.views.posts.answers import answer_posts, offer_posts
from council_core.presentation.views.receipts import receipts
from council_core.presentation.views.turns import folded_sources, persona, turn_view
from council_core.presentation.views.view import MODERATOR, PURPLE, WRITER, Post, View
from council_core.services.signals import SYNTHESIZER, Draft
from council_core.text import bold, escape, inline

Placed = tuple[float, Post]
"""A post, and where in the log it belongs."""


@in_its_language
def thread(debate: Debate, drafts: Mapping[str, Draft] | None = None) -> list[Post]:
    """Returns a thread's posts in order. One that is no longer listed should be deleted."""
    if not debate.has_thread:
        return []
    drafts = drafts if drafts and debate.running else {}
    placed = [*_notices(debate), *_rounds(debate, drafts), *_closings(debate, drafts)]
    placed += [*answer_posts(debate), *offer_posts(debate), *moderator.waiting_posts(debate)]
    placed += check_posts(debate)
    placed += follow_up_posts(debate)
    posts = (post for _, post in sorted(placed, key=lambda each: each[0]))
    named = {each: each.translated() for each in (MODERATOR, WRITER)}
    return [replace(p, speaker=named[p.speaker]) if p.speaker.office else p for p in posts]


def _notices(debate: Debate) -> Iterator[Placed]:
    yield from receipts(debate)
    if debate.running and (pause := debate.sitting.pause):
        yield pause.seq, Post(f"hold:{pause.seq}", MODERATOR, moderator.paused(debate))
    for entry in debate.entries:
        seq = entry.seq
        match entry.event:
            case ev.DebateOpened(seats=seats) | ev.Framed(convened=seats) if seats:
                yield seq, Post("introduction", MODERATOR, moderator.introduction(debate))
            case ev.Reopened(by=by):
                view = View(message("MODERATOR.reopened", name=bold(by.name)))
                yield seq, Post(reopening_key(seq), MODERATOR, view)
            case ev.Stopped() | ev.Failed():
                yield seq, Post(ending_key(seq), MODERATOR, _ending(debate, entry))


def _ending(debate: Debate, entry: ev.Entry) -> View:
    then = fold(debate.id, debate.entries[: entry.seq])
    reopened = any(isinstance(e.event, ev.Reopened) for e in debate.entries[entry.seq :])
    pressable = (buttons.reopen(debate.id),) if debate.can_reopen and not reopened else ()
    text = inline(explain(then.ending), 1500)
    if isinstance(entry.event, ev.Stopped):
        text = message("MODERATOR.stopped", ending=text)
    return View(text, buttons=pressable)


def _rounds(debate: Debate, drafts: Mapping[str, Draft]) -> Iterator[Placed]:
    standing = {attempt.opened: attempt for attempt in debate.rounds}
    attempt: Round | None = None
    for entry in debate.entries:
        seq = entry.seq
        match entry.event:
            case ev.RoundOpened():
                if (attempt := standing.get(seq)) and _has_a_heading(debate, attempt):
                    view = moderator.round_heading(debate, attempt, attempt.review_before)
                    yield seq, Post(f"round:{seq}", MODERATOR, view)
            case ev.BallotOpened():
                attempt = None
            case ev.FloorGiven(member=member) if attempt:
                if post := _turn(debate, attempt, member, drafts):
                    yield seq, post
            case ev.TurnTaken(turn=turn) if attempt and _needs_no_floor(
                debate, attempt, turn.member
            ):
                if post := _turn(debate, attempt, turn.member, drafts):
                    yield seq, post
            case ev.MemberAbsent(member=member, reason=reason) if attempt:
                first = next(m for m, each in attempt.absent.items() if each.reason == reason)
                key = "MODERATOR.absent" if member == first else "MODERATOR.absent_too"
                name, why = bold(debate.seat(member).name), escape(explain(reason))
                view = View(message(key, name=name, reason=why))
                yield seq, Post(f"absent:{seq}", MODERATOR, view)
            case ev.RoundHeld() if (
                attempt and attempt is debate.latest_attempt and _asks_in(debate)
            ):
                yield seq, Post(f"hold:{seq}", MODERATOR, moderator.hold(debate, attempt))


def _has_a_heading(debate: Debate, attempt: Round) -> bool:
    return attempt.number > 1 or debate.is_heard_again(attempt)


def _needs_no_floor(debate: Debate, attempt: Round, member: str) -> bool:
    """Whether a turn shows once taken: in an unpaced debate, or if a stop left it unheard."""
    return debate.opened.pace is None or (attempt.closed and member not in attempt.floor)


def _asks_in(debate: Debate) -> bool:
    return is_held(debate) and bool(debate.opened.pace or debate.latest_round.paused_at)


def _turn(debate: Debate, attempt: Round, member: str, drafts: Mapping[str, Draft]) -> Post | None:
    key, who = turn_key(attempt.opened, member), persona(debate.seat(member))
    if turn := attempt.turns.get(member):
        return Post(key, who, turn_view(debate, attempt, turn), folded=folded_sources(turn))
    if attempt is debate.latest_attempt and member in attempt.thinking and member in drafts:
        return Post(key, who, View(drafts[member].text), draft=True)
    return None


def _closings(debate: Debate, drafts: Mapping[str, Draft]) -> Iterator[Placed]:
    """Yields each ballot that led to a brief or is under way, and each brief."""
    opened = 0
    for entry in debate.entries:
        match entry.event:
            case ev.BallotOpened():
                opened = entry.seq
            case ev.BriefWritten(brief=brief):
                yield from _ballot(debate, opened)
                yield entry.seq, Post(brief_key(opened), WRITER, brief_view(debate, brief))
    if debate.running and debate.voting:
        poll = debate.poll
        yield from _ballot(debate, opened)
        if poll.tally and (draft := drafts.get(SYNTHESIZER)):
            view = View(draft.text, brief_title(debate, poll.tally), colour=PURPLE)
            yield debate.seq + 1, Post(brief_key(opened), WRITER, view, draft=True)


def _ballot(debate: Debate, opened: int) -> Iterator[Placed]:
    """Yields a ballot's post, if it has more to say than the card does."""
    then = fold(debate.id, debate.entries[: opened - 1])
    closing = why_no_more_rounds(then, then.review) if then.review else None
    why = then.sitting.cut_short or moderator.CLOSINGS.get(closing)
    late = (piece.number for piece in then.pending if not piece.withdrawn)
    new = evidence_new_at(debate, opened, late, stands_alone=True)
    if why or new:
        view = replace(moderator.ballot_heading(why), footer=new)
        yield opened, Post(f"ballot:{opened}", MODERATOR, view)
