"""What a member says."""

from collections.abc import Iterable

from council_core.domain.councils.council import Seat
from council_core.domain.debate.state import Debate, Round
from council_core.domain.debate.values import QuoteStatus, Side, Source, Stance, Turn
from council_core.presentation.messages import message
from council_core.presentation.views.view import Persona, View, dotted
from council_core.text import bold, clip, inline

SIDES = {
    Side.SUPPORT: "argues for",
    Side.OPPOSE: "argues against",
    Side.SUPPLEMENT: "adds what is missing on",
    Side.CROSS_EXAMINE: "tests the case for",
    Side.HIGHLIGHT_RISKS: "finds the risks in",
}


def persona(seat: Seat) -> Persona:
    return Persona(seat.name, seat.emoji, seat.colour, seat.avatar_url)


def turn_view(debate: Debate, attempt: Round, turn: Turn) -> View:
    side = attempt.assignments.get(turn.member)
    asked = bold(debate.seat(side.examines).name) if side and side.examines else None
    parts = [
        "*I pass: I have nothing new to add.*" if turn.passed else turn.reasoning,
        turn.probe_answer and f"*To the moderator:* {turn.probe_answer}",
        turn.changed_by and f"*What changed my mind:* {turn.changed_by}",
        turn.question and asked and f"*To* {asked}: {turn.question}",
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
    quote, title = inline(source.quote, length), inline(source.title, 120)
    match source.standing:
        case QuoteStatus.VERIFIED:
            return f"✓ {title}: “{quote}”"
        case QuoteStatus.UNVERIFIED:
            return f"⚠ Unverified, not found in {title}: “{quote}”"
        case QuoteStatus.OWN_KNOWLEDGE:
            return f"From the model's own knowledge, unchecked: {quote}"


def _standing(debate: Debate, attempt: Round, turn: Turn) -> str:
    seat = debate.seat(turn.member)
    lead = "Now" if turn.stance is Stance.REVISE else "Own view" if attempt.assignments else ""
    verified = [clip(s.title, 60) for s in _sources(turn) if s.standing is QuoteStatus.VERIFIED]
    remembered = any(each.standing is QuoteStatus.OWN_KNOWLEDGE for each in _sources(turn))
    return dotted(
        f"{lead}: {turn.answer}" if lead else turn.answer,
        "template" if seat.model is None else f"{turn.confidence:.0%} sure",
        message("TURN.quoted", titles=list(dict.fromkeys(verified))) if verified else None,
        message("TURN.remembered") if remembered else None,
        f"answered by the fallback, {turn.model}" if turn.model != seat.model else None,
    )
