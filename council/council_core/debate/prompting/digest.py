"""The debate so far, as one reader is shown it: the last round whole, and a line for each point
before that. Withdrawn rounds are never in it."""

import json
from collections.abc import Iterable, Sequence

from council_core.debate.prompting.anonymizer import Anonymizer
from council_core.debate.prompting.prompts import bullets, fenced, prompt
from council_core.domain.councils.council import Seat
from council_core.domain.debate.state import Debate, Round
from council_core.domain.debate.values import Assignment, Standing, Turn
from council_core.text import clip, one_line, paragraphs

LONGEST_TURN = 1500

_STANDINGS = {
    Standing.VERIFIED: "checked",
    Standing.UNVERIFIED: "UNVERIFIED: these words are not in the source",
    Standing.OWN_KNOWLEDGE: "from memory, unchecked",
}


def digest(debate: Debate, masks: Anonymizer, rounds: Sequence[Round]) -> str:
    heard = [each for each in rounds if each.turns]
    if not heard:
        return _framing(debate)
    *earlier, last = heard
    points = [
        f"{masks.tag(member)}, round {each.number}: {masks.hide(point_of(turn))}"
        for each in earlier
        for member in masks.alias
        if (turn := each.turns.get(member)) and not turn.passed
    ]
    turns = [
        shown_turn(last.turns[member], masks, last.assignments.get(member))
        for member in masks.alias
        if member in last.turns
    ]
    return paragraphs(
        _framing(debate),
        prompt("shared.ledger", points=bullets(*points)) if points else None,
        prompt("shared.turns", number=last.number, turns=paragraphs(*turns)),
        _standing(debate, masks),
    )


def identity(seat: Seat, masks: Anonymizer | None = None) -> str:
    role = seat.role
    style = f" {prompt('shared.thinker', thinker=role.after)}" if role.after else ""
    text = prompt(
        "shared.identity",
        name=one_line(seat.name),
        role=role.title,
        brief=role.brief + style,
        perspective=one_line(seat.perspective),
    )
    return f"{text} {prompt('shared.tag', tag=masks.tag(seat.id))}" if masks else text


def shown_turn(turn: Turn, masks: Anonymizer, side: Assignment | None = None) -> str:
    lines = [
        turn.probe_answer and f"To the moderator: {turn.probe_answer}",
        "(Passes.)" if turn.passed else clip(turn.reasoning, LONGEST_TURN),
        turn.question and f"Asks: {turn.question}",
        turn.changed_by and f"Changed its answer because: {turn.changed_by}",
        *(f'Cites {s.title} ({_STANDINGS[s.standing]}): "{s.quote}"' for s in turn.sources),
    ]
    labels = {"by": masks.tag(turn.member), "answer": turn.answer}
    if side:
        labels["told_to"] = f"{side.side.replace('_', ' ')}: {side.option}"
    return fenced("turn", masks.hide("\n".join(filter(None, lines))), **labels)


def point_of(turn: Turn) -> str:
    return turn.point or clip(turn.reasoning, 200)


def quoted(options: Iterable[str]) -> str:
    return ", ".join(json.dumps(option, ensure_ascii=False) for option in options)


def _framing(debate: Debate) -> str:
    if (context := debate.context) is None:
        return ""
    facts = {
        "Options": "" if debate.review else quoted(context.options),
        "Constraints": "; ".join(context.constraints),
        "Judge by": "; ".join(context.criteria),
        "At stake": context.stakes,
        "Unknown at the start": " ".join(context.unknowns),
    }
    lines = bullets(context.framing, *(f"{k}: {v}" for k, v in facts.items() if v))
    return lines and prompt("shared.context", lines=lines)


def _standing(debate: Debate, masks: Anonymizer) -> str:
    if (review := debate.review) is None:
        return ""
    crux = review.disagreement and f"The crux: {masks.hide(review.disagreement)}"
    return prompt("shared.standing", lines=bullets(f"Options: {quoted(review.options)}", crux))
