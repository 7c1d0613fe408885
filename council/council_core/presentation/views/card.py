"""The card that stands for a debate in its channel."""

from typing import assert_never

from council_core.debate.formats.deliberation.camps import leanings
from council_core.debate.formats.deliberation.time_left import time_left_if_slow
from council_core.domain.debate.options import most_held
from council_core.domain.debate.rounds import Round
from council_core.domain.debate.state import Debate
from council_core.domain.debate.summary import Status
from council_core.domain.debate.user_actions import is_held
from council_core.domain.debate.values import Format
from council_core.domain.usage import Usage
from council_core.language import listed
from council_core.presentation.messages import explain, message
from council_core.presentation.views import buttons
from council_core.presentation.views.brief.agreement import headcount
from council_core.presentation.views.brief.evidence import outdated_notices
from council_core.presentation.views.decisions.follow_up import card_line
from council_core.presentation.views.formats.quick import quick_view
from council_core.presentation.views.formats.vote import vote_view
from council_core.presentation.views.phrasing import in_its_language, quoted, remarked, usage_words
from council_core.presentation.views.posts import moderator
from council_core.presentation.views.view import (
    GOLD,
    GREEN,
    GREY,
    RED,
    View,
    demonstration_notice,
    dotted,
    lines,
    without_spoilers,
)
from council_core.text import bold, clip, escape, inline

TITLE = 250


@in_its_language
def card(debate: Debate, link: str = "") -> View:
    """Returns the one message that shows a debate of any format in its channel.

    `link` leads to the earlier debate that a quick answer names.
    """
    match debate.opened.format:
        case Format.DELIBERATION:
            return _deliberation_card(debate)
        case Format.VOTE:
            return vote_view(debate)
        case Format.QUICK:
            return quick_view(debate, link)
        case unknown:
            assert_never(unknown)


def _deliberation_card(debate: Debate) -> View:
    opened = debate.opened
    question = without_spoilers(opened.question, opened.place.surface)
    whole = inline(question, 1200) + "\n" if len(question) > TITLE else None
    title = clip(question, TITLE // 4) if whole else clip(question, TITLE)
    label = demonstration_notice() if debate.demonstration else None
    about = dotted(message("CARD.asked_by", name=opened.starter.name), opened.council)

    if debate.running:
        text = lines(
            whole, status(debate), agreement(debate), escape(message("CARD.how_to")), label
        )
        pressable = (
            buttons.add_evidence(debate.id),
            *buttons.back(debate),
            buttons.stop(debate.id),
        )
        footer = dotted(about, _estimate(debate), debate.id)
        return View(text, title, footer=footer, colour=GOLD, buttons=pressable)
    if debate.status is Status.COMPLETE and (brief := debate.brief):
        verdict = dotted(
            bold(explain(brief.verdict)), brief.tally.winner and headcount(brief.tally)
        )
        footer = dotted(
            about, None if debate.demonstration else usage_words(brief.usage), debate.id
        )
        pressable = (buttons.details(debate.id), buttons.add_evidence(debate.id))
        colour = GREEN if brief.tally.winner else GOLD
        notices = (f"⚠ {escape(each)}" for each in outdated_notices(debate, brief))
        text = lines(whole, *notices, verdict, card_line(debate), label)
        return View(text, title, (), footer, colour, pressable)
    return View(
        lines(whole, inline(explain(debate.ending), 1200)),
        title,
        footer=dotted(about, debate.id),
        colour=RED if debate.status is Status.FAILED else GREY,
        buttons=(buttons.reopen(debate.id),) if debate.can_reopen else (),
    )


@in_its_language
def status(debate: Debate) -> str:
    """Returns what a running debate is doing and, on a slow model, how long is left."""
    if (left := time_left_if_slow(debate)) is None:
        return _activity(debate)
    return lines(_activity(debate), message("CARD.slow", minutes=max(1, round(left / 60))))


def _activity(debate: Debate) -> str:
    sitting, current = debate.sitting, debate.latest_attempt
    if sitting.pause:
        return message("CARD.paused")
    if debate.awaits_answers:
        return moderator.waiting_status(debate)
    if limit := sitting.queued_behind:
        return message("CARD.queued", limit=limit)
    if reading := [name for piece in debate.admitted for name in piece.unread]:
        return message("CARD.reading", files=inline(listed(reading), 120))
    if debate.checks_asked:
        return message("CHECK.under_way")
    if not debate.seats:
        return message("CARD.convening")
    if debate.voting:
        return message("CARD.writing" if debate.poll.tally else "MODERATOR.ballot")
    if current is None:
        return message("CARD.starting")
    name = message("ROUND_TITLE.first", number=current.number)
    name = message("CARD.openings") if current.number == 1 else name
    return dotted(f"**{name}**", _round_state(debate, current))


def _round_state(debate: Debate, current: Round) -> str | None:
    if debate.restarting:
        return message("CARD.round_restarting")
    if is_held(debate):
        return message("CARD.round_paused" if current.paused_at else "CARD.round_open")
    if current.closed:
        return message("CARD.round_reviewed")
    thinking = [inline(debate.seat(member).name, 40) for member in current.thinking]
    return message("CARD.round_thinking", names=thinking) if thinking else None


@in_its_language
def agreement(debate: Debate) -> str | None:
    """Returns where the council leans, from the moment that the openings are in."""
    held, heads = most_held(leanings(debate))
    if len(held) > 1:
        return inline(message("LEAN.split", options=[quoted(each) for each in held]), 400)
    members = len(debate.latest_turns)
    return (
        inline(message("LEAN.one", heads=heads, members=members, option=held[0]), 400)
        if held
        else None
    )


def _estimate(debate: Debate) -> str | None:
    first, latest = debate.opened.estimate, debate.estimate or debate.opened.estimate
    if (words := _expected(latest)) and latest.tokens > first.tokens:
        return remarked(words, message("CARD.estimate_raised"))
    return words


def _expected(estimate: Usage) -> str | None:
    if estimate.unpriced_tokens:
        return message("CARD.estimate_in_tokens", tokens=round(estimate.tokens, -3))
    return message("CARD.estimate", cost=estimate.cost) if estimate.tokens else None
