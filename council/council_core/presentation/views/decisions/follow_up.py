"""What the team decided, and the review that asks how it turned out."""

from collections.abc import Iterator

from council_core.domain.debate import events as ev
from council_core.domain.debate.options import DebateOption
from council_core.domain.debate.results.verdict import choice_of
from council_core.domain.debate.state import Debate
from council_core.domain.follow_up import FollowUp
from council_core.presentation.messages import explain, message
from council_core.presentation.views.decisions.peoples_ballot import peoples_ballot
from council_core.presentation.views.view import (
    MODERATOR,
    Button,
    Post,
    View,
    dotted,
    fields,
    lines,
    without_spoilers,
)
from council_core.text import bold, clip, inline

NONE_OF_THEM = "none"
LONGEST_LABEL = 75
MOST_CONDITIONS = 4
MOST_CHOICES = 23
"""With **None of them** and **Later**, the 25 buttons that a message may have."""


def choices(debate: Debate) -> list[DebateOption]:
    """Returns what a team may have chosen, with the recommendation first.

    They are the last options, and any that people backed before the council dropped it.
    """
    if (brief := debate.brief) is None:
        return list(debate.options)
    ballot = peoples_ballot(debate, brief)
    dropped = set(ballot.heads if ballot else ()) - {each.label for each in debate.options}
    backed = {each.label: each for each in debate.known_options.values() if each.label in dropped}
    offered = [*debate.options, *backed.values()]
    return sorted(offered, key=lambda each: each.id != brief.tally.winner)[:MOST_CHOICES]


def follow_up_posts(debate: Debate) -> Iterator[tuple[float, Post]]:
    """Yields one post for the decision and one for its latest review, which change in place."""
    state = debate.follow_up
    if text := decision_text(debate):
        seq = next(e.seq for e in debate.entries if isinstance(e.event, ev.FollowUpEvent))
        accept = Button(message("BUTTON.accept"), "accept", {"debate": debate.id})
        is_offered = state.owner and not state.owner.account
        yield seq, Post("decision", MODERATOR, View(text, buttons=(accept,) if is_offered else ()))
    if state.asked and (view := _review_view(debate)):
        owner = state.owner
        is_here = owner and state.awaits_outcome and owner.surface is debate.opened.place.surface
        pings = owner.account if owner and is_here else None
        yield state.asked, Post(f"review:{state.asked}", MODERATOR, view, pings=pings)


def decision_text(debate: Debate) -> str:
    """Returns what was chosen, with its owner and its review, or nothing if none is recorded."""
    state = debate.follow_up
    day = message("DECISION.review_on", day=state.reminder.day) if state.reminder else None
    return lines(_choice(debate), dotted(_owner(state), day))


def card_line(debate: Debate) -> str:
    """Returns what the card adds to its verdict, once the team has decided or knows the outcome."""
    chosen, outcome = debate.follow_up.chosen, debate.outcome
    verdict = debate.brief.verdict if debate.brief else None
    decided = message("DECISION.decided", option=bold(explain(chosen)))
    proved = message("DECISION.outcome", option=bold(explain(outcome)))
    if chosen == verdict:
        decided = message("DECISION.as_recommended")
    if outcome == verdict and chosen in (None, verdict):  # else the tick would seem the team's
        proved = message("HISTORY.right")
    return dotted(decided if chosen else None, proved if outcome else None)


def receipt_view(debate: Debate) -> View:
    """Returns the answer to whoever changed a decision, with its review's time in full."""
    state, review = debate.follow_up, message("DECISION.no_review")
    if reminder := state.reminder:
        key = "DECISION.will_ask" if debate.opened.place.surface.is_chat else "DECISION.will_list"
        time, zone = f"{reminder.local:%H:%M}", inline(reminder.zone)
        review = message(key, day=reminder.day, time=time, zone=zone)
    text = lines(f"**{_question(debate)}**", _choice(debate), _owner(state), review)
    return View(text, debate=debate.id)


def outcome_view(debate: Debate) -> View:
    """Returns the answer to whoever recorded what proved right."""
    lead = message(
        "REVIEW.recorded", question=_question(debate), option=bold(explain(debate.outcome))
    )
    notice = message("REVIEW.templates") if debate.demonstration else None
    return View(lines(lead, _who_had_it(debate), notice), debate=debate.id)


def outcome_text(debate: Debate) -> str:
    """Returns what proved right and who had it, or nothing if that is not known."""
    if debate.outcome is None:
        return ""
    lead = message("DECISION.outcome", option=bold(explain(debate.outcome)))
    return lines(lead, _who_had_it(debate))


def _review_buttons(debate: Debate) -> tuple[Button, ...]:
    """Returns a button for each way that it may have turned out, and one to put that off."""
    results = [(clip(each.label, LONGEST_LABEL), each.short_id) for each in choices(debate)]
    results.append((message("OUTCOME.none"), NONE_OF_THEM))
    return (
        *(Button(label, "outcome", {"debate": debate.id, "result": id_}) for label, id_ in results),
        Button(message("BUTTON.later"), "later", {"debate": debate.id}),
    )


def _review_view(debate: Debate) -> View | None:
    state = debate.follow_up
    if state.awaits_outcome:
        return _question_view(debate)
    if state.outcome_by:
        by = message("REVIEW.recorded_by", name=state.outcome_by.name)
        return View(outcome_text(debate), footer=by)
    return View(message("REVIEW.put_off", day=state.reminder.day)) if state.reminder else None


def _question_view(debate: Debate) -> View:
    assert debate.brief
    conditions = lines(*(f"- {each}" for each in debate.brief.would_change[:MOST_CONDITIONS]))
    return View(
        lines(
            message("REVIEW.question", question=_question(debate)),
            _choice(debate) or _recommendation(debate),
        ),
        fields=fields({message("REVIEW.would_change"): conditions}),
        footer=message("REVIEW.how_to"),
        buttons=_review_buttons(debate),
    )


def _choice(debate: Debate) -> str:
    if not (debate.brief and (chosen := debate.follow_up.chosen)):
        return ""
    option, verdict = bold(explain(chosen)), debate.brief.verdict
    if chosen == verdict:
        return message("DECISION.followed", option=option)
    return message("DECISION.departed", option=option, verdict=inline(explain(verdict)))


def _recommendation(debate: Debate) -> str:
    assert debate.brief
    return message("REVIEW.council_said", verdict=inline(explain(debate.brief.verdict)))


def _owner(state: FollowUp) -> str:
    if state.owner is None:
        return ""
    key = "DECISION.owner" if state.owner.account else "DECISION.owner_named"
    return message(key, name=bold(state.owner.name))


def _who_had_it(debate: Debate) -> str:
    assert debate.brief
    names = [
        bold(debate.seat(ballot.vote.voter).name)
        for ballot in debate.brief.ballots
        if ballot.vote.choice
        and choice_of(debate.known_options.get(ballot.vote.choice)) == debate.outcome
    ]
    who = message("REVIEW.nobody_had_it")
    if names:
        who = message("REVIEW.had_it", names=names, members=len(names))
    return f"{_recommendation(debate)} {who}"


def _question(debate: Debate) -> str:
    return inline(without_spoilers(debate.opened.question, debate.opened.place.surface), 120)
