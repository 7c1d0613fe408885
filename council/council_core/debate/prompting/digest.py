"""The debate so far, as one reader is shown it: the last round whole, and a line for each point
before that. Withdrawn rounds are never in it."""

import json
import sys
from collections.abc import Iterable, Sequence
from string import ascii_uppercase

from council_core.debate.prompting.anonymizer import Anonymizer
from council_core.debate.prompting.prompts import bullets, fenced, prompt
from council_core.debate.prompting.tokens import tokens_in
from council_core.domain.councils.council import Seat
from council_core.domain.debate.options import MAX_OPTIONS, DebateOption
from council_core.domain.debate.rounds import Round
from council_core.domain.debate.state import Debate
from council_core.domain.debate.values import Brief, QuoteStatus, RepliedTo, Turn
from council_core.language import ENGLISH
from council_core.text import clip, one_line, paragraphs

LETTERS = ascii_uppercase[:MAX_OPTIONS]
LONGEST_TURN = 1500
_SHORTER_TURNS = (800, 400, 200, 100)

_STANDINGS = {
    QuoteStatus.VERIFIED: "checked",
    QuoteStatus.UNVERIFIED: "UNVERIFIED: these words are not in the source",
    QuoteStatus.OWN_KNOWLEDGE: "from memory, unchecked",
}


class Digest:
    """Call it with a number of tokens, to get the fullest account that fits, or the briefest."""

    def __init__(
        self,
        debate: Debate,
        anonymizer: Anonymizer,
        rounds: Sequence[Round],
        *,
        with_confidence: bool = False,
    ) -> None:
        """Members are not shown each other's confidence, since they would defer to it."""
        self._with_confidence = with_confidence
        self._debate = debate
        self._anonymizer = anonymizer
        self._heard = [each for each in rounds if each.turns]

    def __call__(self, tokens: int) -> str:
        for length in (LONGEST_TURN, *_SHORTER_TURNS) if tokens else ():
            if tokens_in(text := self._with_turns_of(length)) <= tokens:
                return text
        return self._with_turns_of(0)

    def whole(self, tokens: int) -> str:
        """Returns the account with every turn uncut, in as many of the latest rounds as fit."""
        for rounds in range(len(self._heard), 0, -1):
            if tokens_in(text := self._with_turns_of(sys.maxsize, rounds)) <= tokens:
                return text
        return self(tokens)

    def _with_turns_of(self, length: int, rounds: int = 1) -> str:
        """Returns the account with the turns of the last `rounds`, each cut to `length`."""
        debate, anonymizer = self._debate, self._anonymizer
        framing = paragraphs(_framing(debate), _replies(debate, anonymizer)) if length else ""
        if not self._heard:
            return framing
        earlier, latest = self._heard[:-rounds], self._heard[-rounds:]
        points = [
            f"{anonymizer.tag(member)}, round {each.number}: {anonymizer.hide(point_of(turn))}"
            for each in (earlier if length >= _SHORTER_TURNS[1] else ())
            for member in anonymizer.alias
            if (turn := each.turns.get(member)) and not turn.passed
        ]
        return paragraphs(
            framing,
            prompt("shared.ledger", points=bullets(*points)) if points else None,
            *(self._turns_in(each, length) for each in latest),
            _confidences(debate, anonymizer) if self._with_confidence else None,
            _standing(debate, anonymizer),
        )

    def _turns_in(self, heard: Round, length: int) -> str:
        # Shuffled, but an answer never comes before its question.
        order = sorted(self._anonymizer.alias, key=lambda each: bool(heard.examiner_of(each)))
        turns = (
            shown_turn(turn, self._anonymizer, _told_to(self._debate, heard, member), length)
            for member in order
            if (turn := heard.turns.get(member))
        )
        return prompt("shared.turns", number=heard.number, turns=paragraphs(*turns))


def conclusion(debate: Debate, anonymizer: Anonymizer) -> str:
    """Returns the section on how a debate ended, or nothing if it has no brief."""
    if (brief := debate.brief) is None:
        return ""
    return prompt(
        "shared.concluded",
        verdict=verdict_of(debate, brief),
        summary=anonymizer.hide(brief.summary_with_terms),
    )


def identity(seat: Seat, anonymizer: Anonymizer | None = None) -> str:
    """Returns the section that tells a member who it is."""
    role = seat.role
    style = f" {prompt('shared.thinker', thinker=role.after)}" if role.after else ""
    text = prompt(
        "shared.identity",
        name=one_line(seat.name),
        role=role.title,
        brief=role.brief + style,
        perspective=one_line(seat.perspective),
    )
    return f"{text} {prompt('shared.tag', tag=anonymizer.tag(seat.id))}" if anonymizer else text


def shown_turn(
    turn: Turn, anonymizer: Anonymizer, told_to: str = "", length: int = LONGEST_TURN
) -> str:
    """Returns a turn as another member reads it. Below the usual length, only its speech."""
    lines = [
        turn.probe_answer and f"To the moderator: {turn.probe_answer}",
        "(Passes.)" if turn.passed else clip(turn.reasoning, max(length, LONGEST_TURN)),
        turn.question and f"Asks: {turn.question}",
        turn.changed_by and f"Changed its answer because: {turn.changed_by}",
        *(f'Cites {s.title} ({_STANDINGS[s.standing]}): "{s.quote}"' for s in turn.sources),
    ]
    if length < LONGEST_TURN and not turn.passed:
        lines = [clip(turn.reasoning, length) if length else ""]
    labels = {"by": anonymizer.tag(turn.member), "answer": turn.answer}
    if told_to and length:
        labels["told_to"] = told_to
    return fenced("turn", anonymizer.hide("\n".join(filter(None, lines))), **labels)


def point_of(turn: Turn) -> str:
    return turn.point or clip(turn.reasoning, 200)


def lettered(options: Iterable[DebateOption]) -> dict[str, DebateOption]:
    """Returns the options by the letters that a model knows them by in one call."""
    return dict(zip(LETTERS, options, strict=False))


def option_list(options: Iterable[DebateOption]) -> str:
    labels = ((k, json.dumps(o.label, ensure_ascii=False)) for k, o in lettered(options).items())
    return ", ".join(f"{letter} {label}" for letter, label in labels)


def verdict_of(debate: Debate, brief: Brief) -> str:
    """Returns the verdict as a model is told it."""
    tally = debate.labelled(brief.tally)
    return prompt(f"closing.{tally.result}", options=" | ".join(tally.leaders))


def _told_to(debate: Debate, heard: Round, member: str) -> str:
    side = heard.assignments.get(member)
    return f"{side.side.replace('_', ' ')}: {debate.label(side.option)}" if side else ""


def _framing(debate: Debate) -> str:
    if (context := debate.context) is None:
        return ""
    facts = {
        "Options": "" if debate.review else option_list(context.options),
        "Assumed, unless evidence says otherwise": " ".join(context.assumptions),
    }
    # Evidence may have corrected any of the rest, so that is left out until it is restated.
    framing = "" if debate.framing_outdated else context.framing
    if not debate.framing_outdated:
        facts |= {
            "Constraints": "; ".join(context.constraints),
            "Judge by": "; ".join(context.criteria),
            "At stake": context.stakes,
            "Unknown at the start": " ".join(context.unknowns),
        }
    if debate.language != ENGLISH:
        facts["The language to write in, by its code"] = debate.language
    lines = bullets(framing, *(f"{k}: {v}" for k, v in facts.items() if v))
    return lines and prompt("shared.context", lines=lines)


def _replies(debate: Debate, anonymizer: Anonymizer) -> str:
    """Returns which post each piece of evidence replies to, and never that post's words."""
    standing = {each.opened: each.number for each in debate.rounds}

    def line(label: str, to: RepliedTo) -> str:
        number = standing.get(to.attempt or 0)
        post = "turn" if number else "withdrawn_turn" if to.attempt else "answer"
        tag = anonymizer.tag(to.member)
        return prompt(f"shared.replies_to_{post}", label=label, tag=tag, number=number)

    return bullets(*(line(e.label, e.replies_to) for e in debate.admitted if e.replies_to))


def _confidences(debate: Debate, anonymizer: Anonymizer) -> str:
    turns = debate.latest_turns
    each = (
        f"{anonymizer.tag(m)} {turns[m].confidence:.0%}" for m in anonymizer.alias if m in turns
    )
    return prompt("moderator.confidences", members=", ".join(each))


def _standing(debate: Debate, anonymizer: Anonymizer) -> str:
    if (review := debate.review) is None:
        return ""
    crux = review.disagreement and f"The crux: {anonymizer.hide(review.disagreement)}"
    return prompt("shared.standing", lines=bullets(f"Options: {option_list(review.options)}", crux))
