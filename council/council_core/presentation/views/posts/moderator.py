"""What the moderator says."""

from collections.abc import Iterator

from council_core.debate.formats.deliberation.closing import Closing
from council_core.domain.councils.council import Seat
from council_core.domain.debate import events as ev
from council_core.domain.debate.fold import fold
from council_core.domain.debate.rounds import Round
from council_core.domain.debate.state import Debate
from council_core.domain.debate.values import Assignment, Intervention, Review, Side
from council_core.presentation.messages import explain, message
from council_core.presentation.views import buttons
from council_core.presentation.views.brief.evidence import round_title
from council_core.presentation.views.phrasing import labelled
from council_core.presentation.views.posts.discussion import what_was_read
from council_core.presentation.views.view import MODERATOR, Post, View, demonstration_notice, lines
from council_core.reasons import Reason
from council_core.text import bold, escape, inline, paragraphs

CLOSINGS: dict[Closing | None, Reason] = {
    Closing.AGREED: Reason.of("MODERATOR.agreed"),
    Closing.NOTHING_NEW: Reason.of("MODERATOR.nothing_new"),
    Closing.NEEDS_FACTS: Reason.of("MODERATOR.needs_facts"),
}


def introduction(debate: Debate) -> View:
    council = debate.opened.council
    heading = bold(council) if council else message("MODERATOR.convened_heading")
    unknowns = debate.context.unknowns if debate.context else ()
    text = paragraphs(
        demonstration_notice() if debate.demonstration else None,
        framing(debate),
        what_was_read(debate) if debate.opened.discussion else None,
        lines(heading, *map(seat_line, debate.seats)),
        _bulleted(message("MODERATOR.unknowns"), unknowns) if unknowns else None,
    )
    pressable = [buttons.add_evidence(debate.id), buttons.ask(debate.id), buttons.vote(debate.id)]
    pressable += [] if council else [buttons.keep(debate.id)]
    pressable += [buttons.stop(debate.id)] if debate.running else []
    return View(text, buttons=tuple(pressable))


def framing(debate: Debate) -> str:
    if (context := debate.context) is None:
        return ""
    options = " · ".join(inline(option.label) for option in context.options)
    return lines(context.framing, options and message("MODERATOR.options", options=options))


def seat_line(seat: Seat) -> str:
    line = labelled(f"{escape(seat.emoji)} {bold(seat.name)}", inline(seat.perspective, 120))
    if thinker := seat.role.after:
        return f"{line} {message('MODERATOR.style', thinker=inline(thinker))}"
    return line


def round_heading(debate: Debate, attempt: Round, before: Review | None) -> View:
    heading = round_title(debate, attempt)
    if before is None:
        return View(f"**{heading}**")
    crux = before.disagreement and message("MODERATOR.crux", text=before.disagreement)
    asked = (intervention_line(debate, each) for each in before.interventions)
    return View(paragraphs(lines(f"**{heading}**", crux, *_sides(debate, attempt)), lines(*asked)))


def _sides(debate: Debate, attempt: Round) -> list[str]:
    """Returns the sides that a reader needs to know of: those that may not be a member's own."""
    given = attempt.assignments.values()
    against = [side for side in given if side.side is Side.OPPOSE or side.examines]
    if attempt.challenge:
        return [challenge_line(debate, attempt)]
    return [side_line(debate, side) for side in against]


def challenge_line(debate: Debate, attempt: Round) -> str:
    """Returns who is to object, in a round that follows openings that agreed."""
    side = next(each for each in attempt.assignments.values() if each.side is Side.OPPOSE)
    name, option = debate.seat(side.member).name, debate.label(side.option)
    return inline(message("MODERATOR.challenge", name=name, option=option), 300)


def side_line(debate: Debate, side: Assignment) -> str:
    seat = debate.seat(side.member)
    name, option = bold(seat.name), inline(debate.label(side.option))
    doing = message(f"SIDE.{side.side}", name=name, option=option)
    if side.examines:
        other = _name(debate, side.examines)
        doing = message(f"SIDE_EXAMINING.{side.side}", name=name, option=option, other=other)
    return f"{escape(seat.emoji)} {doing}"


def intervention_line(debate: Debate, made: Intervention) -> str:
    return message(f"MODERATOR.{made.kind}", name=_name(debate, made.member), text=made.text)


def hold(debate: Debate, attempt: Round) -> View:
    if attempt.paused_at:
        return paused(debate)
    text = message("MODERATOR.hold", number=attempt.number)
    return View(
        text, buttons=(buttons.resume(debate.id), buttons.pause(debate.id), *buttons.back(debate))
    )


def paused(debate: Debate) -> View:
    text = message("MODERATOR.paused")
    return View(text, buttons=(buttons.resume(debate.id), buttons.stop(debate.id)))


def ballot_heading(why: Reason | None) -> View:
    """Returns the line that ends the debate. The ballots themselves are in the brief's details."""
    return View(lines(message("MODERATOR.ballot"), escape(explain(why))))


def _name(debate: Debate, member: str) -> str:
    return bold(debate.seat(member).name)


def waiting_posts(debate: Debate) -> Iterator[tuple[float, Post]]:
    """Yields the questions and then what is assumed, each with its place in the log."""
    for entry in debate.entries if debate.wait else ():
        match entry.event:
            case ev.QuestionsAsked(questions=asked):
                yield entry.seq, Post("questions", MODERATOR, _questions(debate, asked))
            case ev.Framed(context=context) if context.assumptions:
                view = View(assumptions(context.assumptions))
                yield entry.seq + 0.5, Post("assumptions", MODERATOR, view)
            case ev.Framed() if not fold(debate.id, debate.entries[: entry.seq]).admitted:
                view = View(message("MODERATOR.nobody_answered"))
                yield entry.seq + 0.5, Post("assumptions", MODERATOR, view)


def assumptions(assumed: tuple[str, ...]) -> str:
    return _bulleted(message("MODERATOR.assumptions"), assumed)


def _bulleted(heading: str, items: tuple[str, ...]) -> str:
    return lines(heading, *(f"- {each}" for each in items))


def waiting_status(debate: Debate) -> str:
    """Returns what a waiting debate's card says."""
    return message("CARD.starting_with_answers" if debate.answers else "CARD.waiting")


def _questions(debate: Debate, asked: tuple[str, ...]) -> View:
    numbered = (f"{number}. {each}" for number, each in enumerate(asked, 1))
    text = lines(message("MODERATOR.questions"), *numbered)
    if not debate.awaits_answers:
        return View(text)
    footer = message("MODERATOR.questions_how_to")
    return View(text, footer=footer, buttons=(buttons.go_on_without(debate.id),))
