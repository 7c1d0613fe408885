"""What a member says."""

from collections.abc import Iterable

from council_core.domain.councils.council import Seat
from council_core.domain.debate.rounds import Round
from council_core.domain.debate.state import Debate
from council_core.domain.debate.values import QuoteStatus, Side, Source, Stance, Turn
from council_core.presentation.messages import message
from council_core.presentation.views.phrasing import answer_words
from council_core.presentation.views.source_titles import source_title
from council_core.presentation.views.view import Persona, View, dotted
from council_core.text import bold, clip, inline


def persona(seat: Seat) -> Persona:
    return Persona(seat.name, seat.emoji, seat.colour, seat.avatar_url)


def turn_view(debate: Debate, attempt: Round, turn: Turn) -> View:
    side = attempt.assignments.get(turn.member)
    asked = bold(debate.seat(side.examines).name) if side and side.examines else None
    parts = [
        message("TURN.passed") if turn.passed else turn.reasoning,
        turn.probe_answer and message("TURN.to_moderator", text=turn.probe_answer),
        turn.changed_by and message("TURN.changed_by", text=turn.changed_by),
        turn.question and asked and message("TURN.to_member", name=asked, text=turn.question),
        _quoted(each for each in _sources(turn) if each.standing is QuoteStatus.UNVERIFIED),
    ]
    return View("\n\n".join(filter(None, parts)), footer=_standing(debate, attempt, turn))


def folded_sources(turn: Turn) -> str:
    """Returns the quotes that a turn only names. One that failed its check is never folded away."""
    return _quoted(each for each in _sources(turn) if each.standing is not QuoteStatus.UNVERIFIED)


def _sources(turn: Turn) -> tuple[Source, ...]:
    return () if turn.passed else turn.sources


def _quoted(sources: Iterable[Source]) -> str:
    return "\n".join(f"> {source_line(each, 140)}" for each in sources)


def source_line(source: Source, length: int) -> str:
    quote, title = inline(source.quote, length), inline(source_title(source.title), 120)
    if source.standing is QuoteStatus.OWN_KNOWLEDGE:
        return message("QUOTE.own_knowledge", quote=quote)
    return message(f"QUOTE.{source.standing}", title=title, quote=quote)


def _argues_against_itself(attempt: Round, member: str) -> bool:
    side, before = attempt.assignments.get(member), attempt.review_before
    if not (side and before):
        return False
    return side.side is Side.OPPOSE and before.positions.get(member) == side.option


def _standing(debate: Debate, attempt: Round, turn: Turn) -> str:
    seat = debate.seat(turn.member)
    answer = answer_words(turn.answer)
    if turn.stance is Stance.REVISE:
        answer = message("TURN.now", answer=answer)
    elif attempt.assignments and not debate.opened.language:  # as the first release posted it
        answer = message("TURN.own_view", answer=answer)
    elif _argues_against_itself(attempt, turn.member):
        answer = message("TURN.still_backs", answer=answer)
    found = (each for each in _sources(turn) if each.standing is QuoteStatus.VERIFIED)
    verified = [clip(source_title(each.title), 60) for each in found]
    remembered = any(each.standing is QuoteStatus.OWN_KNOWLEDGE for each in _sources(turn))
    return dotted(
        answer,
        message("TURN.sure", confidence=turn.confidence)
        if seat.model
        else message("TURN.template"),
        message("TURN.quoted", titles=list(dict.fromkeys(verified))) if verified else None,
        message("TURN.remembered") if remembered else None,
        message("TURN.fallback", model=turn.model) if turn.model != seat.model else None,
    )
