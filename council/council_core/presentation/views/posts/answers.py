"""The council's answers to people's questions and requests, and its offer to reopen."""

from collections.abc import Iterator

from council_core.conversation.thread_history import answer_key
from council_core.domain.debate import events as ev
from council_core.domain.debate.exchanges import Exchange
from council_core.domain.debate.state import Debate
from council_core.presentation.messages import explain, message
from council_core.presentation.views import buttons
from council_core.presentation.views.turns import persona
from council_core.presentation.views.view import (
    MODERATOR,
    WRITER,
    Post,
    View,
    dotted,
    without_spoilers,
)
from council_core.reasons import Reason
from council_core.text import bold, inline, paragraphs

_POSTED = (
    ev.FloorGiven
    | ev.RoundOpened
    | ev.EvidenceAdded
    | ev.BallotOpened
    | ev.BriefWritten
    | ev.CouncilAsked
    | ev.CouncilAnswered
)
"""Events that put a message in the thread."""


def answer_posts(debate: Debate) -> Iterator[tuple[int, Post]]:
    """Yields each answer, with its place in the log. A failure that repeats is said once."""
    failures: dict[str, Reason | None] = {}
    for exchange in debate.exchanges.values():
        if (answer := exchange.answer) is None:
            continue
        asked, seq = exchange.asked, exchange.answered_seq
        if answer.failure is None:
            speaker = persona(debate.seat(asked.member)) if asked.member else WRITER
            text = paragraphs(_reminder(debate, exchange), answer.text)
            view = View(text, footer=_note(debate, exchange))
            yield seq, Post(answer_key(seq), speaker, view, secondary=True)
        elif answer.failure != failures.get(asked.asker.id):
            view = View(inline(explain(answer.failure), 300))
            yield seq, Post(answer_key(seq), MODERATOR, view, secondary=True)
        failures[asked.asker.id] = answer.failure


def offer_posts(debate: Debate) -> Iterator[tuple[int, Post]]:
    """Yields the offer to reopen, until the debate is reopened."""
    if seq := debate.sitting.offered_at:
        view = View(message("ANSWER.offer"), buttons=(buttons.reopen_with_replies(debate.id),))
        yield seq, Post(f"offer:{seq}", MODERATOR, view, secondary=True)


def _reminder(debate: Debate, exchange: Exchange) -> str | None:
    """Returns the question as a quote, unless the asker's own message stands just above."""
    asked = exchange.asked
    between = debate.entries[exchange.number : exchange.answered_seq - 1]
    if exchange.withdrawn:
        return None
    if asked.origin and not any(isinstance(each.event, _POSTED) for each in between):
        return None
    question = without_spoilers(asked.text, debate.opened.place.surface)
    question = inline(question, 80 if asked.origin else 400)
    return "> " + message("ANSWER.asks", name=bold(asked.asker.name), question=question)


def _note(debate: Debate, exchange: Exchange) -> str:
    member = exchange.asked.member
    model = debate.seat(member).model if member else debate.opened.writer_model
    unread = exchange.answer and exchange.answer.thread_unread
    return dotted(
        None if model else message("ANSWER.template"),
        message("ANSWER.thread_unread") if unread else None,
    )
