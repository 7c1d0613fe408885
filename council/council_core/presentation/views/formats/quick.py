"""A quick answer as one message."""

from council_core.debate.formats.quick import named_seats
from council_core.domain.debate.results.quick_answer import PastDecision, QuickAnswer
from council_core.domain.debate.state import Debate
from council_core.language import PSEUDO, available, speaking
from council_core.presentation.messages import explain, message
from council_core.presentation.messages.wording import CatalogueWording
from council_core.presentation.views.checks.posts import check_lines, show_work
from council_core.presentation.views.phrasing import answer_words, in_its_language, usage_words
from council_core.presentation.views.posts.discussion import what_was_read
from council_core.presentation.views.view import (
    GOLD,
    GREEN,
    GREY,
    Button,
    View,
    demonstration_notice,
    dotted,
    lines,
    without_spoilers,
)
from council_core.text import bold, clip, inline, paragraphs

TITLE = 200


@in_its_language
def quick_view(quick: Debate, link: str = "") -> View:
    """Returns the answer, or else why there is none yet. `link` leads to the decision it names."""
    opened, answer = quick.opened, quick.quick_answer
    question = without_spoilers(opened.question, opened.place.surface)
    cost = usage_words(answer.usage) if answer and answer.usage.tokens else None
    footer = dotted(message("QUICK.label"), opened.council, cost, quick.id)
    if answer is None:
        asking = message(
            "QUICK.answering", names=[seat.name for seat in named_seats(CatalogueWording(), quick)]
        )
        status = inline(explain(quick.ending) or asking, 1200)
        return View(status, clip(question, TITLE), footer=footer, colour=GREY)

    # A mention stands above its answer. Of a command, the others have seen nothing.
    asked = message("QUICK.asked", name=opened.starter.name, question=question)
    reminder = inline(asked) if opened.place.surface.is_chat and not opened.mention else None
    notes = lines(reminder, what_was_read(quick), *_warnings(answer))
    if answer.from_history and answer.decision is None:
        text = paragraphs(message("QUICK.not_found_advice"), notes)
        return View(text, message("QUICK.not_found"), footer=footer, colour=GREY)
    if answer.from_history and answer.decision:
        text = paragraphs(answer.why, _source(answer.decision, link), notes)
        return View(text, answer.headline, footer=footer, colour=GREEN)

    debate_this = Button(
        message("BUTTON.debate_this"), "debate_this", {"answer": quick.id}, "primary"
    )
    if quick.demonstration and (found := answer.decision):
        text = paragraphs(
            lines(message("QUICK.closest"), _source(found, link)),
            lines(demonstration_notice(), notes),
        )
        return View(text, explain(found.verdict), (), footer, GREY, (debate_this,))
    text = paragraphs(
        demonstration_notice() if quick.demonstration else None,
        answer.why,
        check_lines(checks := list(quick.checks.values()), outdating={}),
        _who_holds_it(quick, answer),
        lines(message("QUICK.no_match") if quick.demonstration and opened.mention else None, notes),
    )
    colour = GOLD if answer.dissents else GREEN
    headline = answer_words(answer.headline)
    return View(text, headline, (), footer, colour, (debate_this, *show_work(quick, checks)))


def id_in_footer(footer: str) -> str | None:
    """Returns the id of the quick answer that has this footer, or None if it is another view's."""
    for code in (*available(), PSEUDO):
        with speaking(code):
            if footer.startswith(f"{message('QUICK.label')} · "):
                return footer.rpartition(" ")[2]
    return None


def _who_holds_it(quick: Debate, answer: QuickAnswer) -> str:
    heard, differing = quick.latest_round, {each.member: each.why for each in answer.dissents}
    names = {seat.id: bold(seat.name) for seat in named_seats(CatalogueWording(), quick)}
    holders = [name for m, name in names.items() if m in heard.turns and m not in differing]
    return lines(
        message("QUICK.agree", names=holders) if len(holders) > 1 else None,
        message("QUICK.agrees", name=holders[0]) if len(holders) == 1 else None,
        *(
            message("QUICK.differs", name=names[m], why=answer_words(why))
            for m, why in differing.items()
        ),
        *(message("QUICK.absent", name=names[member]) for member in heard.absent),
    )


def _source(decision: PastDecision, link: str) -> str:
    question = inline(without_spoilers(decision.question, decision.place.surface), 120)
    said = message("QUICK.decided", day=str(decision.day), question=question)
    return lines(said, link) if link else f"{said} · `{decision.debate}`"


def _warnings(answer: QuickAnswer) -> list[str]:
    return [f"⚠ {inline(explain(each), 400)}" for each in answer.caveats]
