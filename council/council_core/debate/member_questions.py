"""Writes the answer to a person's question or request, from all that a debate holds."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace
from typing import Annotated

from pydantic import AfterValidator

from council_core.debate.checking import CheckingSpeaker
from council_core.debate.erased_meanwhile import erased_meanwhile
from council_core.debate.prompting.anonymizer import Anonymizer
from council_core.debate.prompting.digest import (
    LONGEST_TURN,
    Digest,
    conclusion,
    identity,
    shown_turn,
)
from council_core.debate.prompting.prompts import bullets, fenced, prompt
from council_core.debate.prompting.sources import PromptSources
from council_core.debate.prompting.task import Task
from council_core.debate.prompting.tokens import shortened, tokens_in
from council_core.debate.speakers import Speakers
from council_core.domain.debate.events import CouncilAsked
from council_core.domain.debate.options import ABSTAIN
from council_core.domain.debate.rounds import Round
from council_core.domain.debate.state import Debate
from council_core.domain.debate.values import PassageKind
from council_core.domain.people import Payer
from council_core.language import speaking
from council_core.ports.wording import Wording
from council_core.services.engine import Engine
from council_core.services.model_calls.output_schema import Answer, Form, Speech, Text, filled
from council_core.services.signals import SYNTHESIZER
from council_core.text import clip, inline, paragraphs

MOST_MESSAGES = 100
LEAST_FOR_TALK = 400
"""Tokens that people's latest messages get, and the latest exchanges, however small the window."""


class ReplyAnswer(Answer):
    purpose, max_tokens = "reply", 500

    reply: Annotated[Speech, AfterValidator(filled)]


class RequestAnswer(ReplyAnswer):
    purpose, max_tokens = "request", 3000

    reply: Annotated[Text, AfterValidator(filled)]


@dataclass(frozen=True)
class ThreadMessage:
    """What someone said after the debate's end. It goes into one prompt, and is never stored."""

    author: str
    text: str
    files: Sequence[str] = ()


async def write_answer(
    engine: Engine, debate: Debate, asked: CouncilAsked, said: Sequence[ThreadMessage] | None
) -> str:
    """Returns the answer as Markdown, at the asker's cost. `said` is None if it is unknown.

    Raises:
        ModelFailed: No usable answer could be had.
    """
    debate = _with_waiting_evidence(debate)
    seat = debate.seat(asked.member) if asked.member else None
    anonymizer = Anonymizer(debate, asked.member or SYNTHESIZER)
    question = fenced("question", asked.text, by=asked.asker.name)
    instructions = paragraphs(
        _brief(debate, anonymizer),
        identity(seat, anonymizer) if seat else prompt("member_question.synthesizer"),
        _names(debate, anonymizer, asked.text),
        prompt("member_question.unread") if said is None else None,
        prompt(f"member_question.{'request' if asked.request else 'reply'}", question=question),
    )

    def history(tokens: int) -> str:
        share = max(tokens // 4, LEAST_FOR_TALK)
        talk = paragraphs(_exchanges(debate, anonymizer, share), _messages(said or (), share))
        return paragraphs(_turns(debate, anonymizer, max(tokens - tokens_in(talk), 0)), talk)

    form = Form[ReplyAnswer](RequestAnswer if asked.request else ReplyAnswer)
    task = Task(form, instructions, lambda: _template(engine.wording, debate, asked), history)
    payer = debate.paid_by(asked.asker)
    budget = await engine.meter.budget(payer)
    sources = await _sources(engine, debate, asked.text, payer)
    speakers = Speakers(engine, sources, budget)
    model = seat.model if seat else debate.opened.writer_model
    response = await CheckingSpeaker(speakers, model, asked.member, answering=asked).answer(task)
    erased = await erased_meanwhile(engine, debate, [sources])
    return erased.redact(anonymizer.reveal(response.answer.reply))


def _with_waiting_evidence(debate: Debate) -> Debate:
    """Returns a copy in which the evidence that no round has weighed yet is in the prompts."""
    debate = copy(debate)
    debate.evidence = {
        number: replace(piece, admitted=piece.admitted or not piece.withdrawn)
        for number, piece in debate.evidence.items()
    }
    return debate


async def _sources(engine: Engine, debate: Debate, question: str, payer: Payer) -> PromptSources:
    """Returns the debate's sources, with the passages of its files that suit this question."""
    sources = await PromptSources.gather(engine, debate)
    documents = [a.document for piece in debate.admitted for a in piece.attachments if a.document]
    if not documents:
        return sources
    query = f"{clip(question, 1000)} {clip(debate.opened.question, 1000)}"
    found = await engine.knowledge.recall(
        debate.opened.place, query, debate=debate.id, evidence=documents, payer=payer
    )
    closest = [each for each in found.passages if each.kind is PassageKind.EVIDENCE]
    passages = {each.id: each for each in [*closest, *sources.passages]}
    return replace(sources, passages=list(passages.values()))


def _turns(debate: Debate, anonymizer: Anonymizer, tokens: int) -> str:
    """Returns every standing turn if they fit, and otherwise the digest."""
    heard = [each for each in debate.rounds if each.turns]
    digest = Digest(debate, anonymizer, heard[-1:])(tokens)

    def whole_round(each: Round, length: int) -> str:
        turns = (shown_turn(turn, anonymizer, length=length) for turn in each.turns.values())
        return prompt("shared.turns", number=each.number, turns=paragraphs(*turns))

    for length in (LONGEST_TURN, LONGEST_TURN // 3):
        earlier = (whole_round(each, length) for each in heard[:-1])
        if tokens_in(whole := paragraphs(*earlier, digest)) <= tokens:
            return whole
    return Digest(debate, anonymizer, heard)(tokens)


def _brief(debate: Debate, anonymizer: Anonymizer) -> str:
    if (brief := debate.brief) is None:
        return ""
    details = bullets(
        *(
            f"{anonymizer.tag(each.vote.voter)} voted for "
            f"{debate.label(each.vote.choice or ABSTAIN)}: {each.reason}"
            for each in brief.ballots
        ),
        *(f"Risk: {each}" for each in brief.risks),
        *(f"Next step: {each}" for each in brief.next_steps),
        *(f"Would change the answer: {each}" for each in brief.would_change),
    )
    reopened = prompt("member_question.reopened") if debate.running else None
    return paragraphs(conclusion(debate, anonymizer), anonymizer.hide(details), reopened)


def _names(debate: Debate, anonymizer: Anonymizer, question: str) -> str:
    """Returns the tags of the members that the question names. The others stay anonymous."""
    named = [seat for seat in debate.seats if seat.name.casefold() in question.casefold()]
    names = ", ".join(f"{seat.name} is {anonymizer.tag(seat.id)}" for seat in named)
    return names and prompt("member_question.names", names=names)


def _exchanges(debate: Debate, anonymizer: Anonymizer, tokens: int) -> str:
    earlier = [
        paragraphs(
            fenced("question", shortened(each.asked.text, tokens // 4), by=each.asked.asker.name),
            fenced(
                "turn",
                shortened(anonymizer.hide(each.answer.text), tokens // 2),
                by=anonymizer.tag(each.asked.member) if each.asked.member else SYNTHESIZER,
            ),
        )
        for each in debate.exchanges.values()
        if each.answer and each.answer.text and not each.withdrawn
    ]
    return _latest("member_question.exchanges", earlier, tokens)


def _messages(said: Sequence[ThreadMessage], tokens: int) -> str:
    def shown(message: ThreadMessage) -> str:
        files = (prompt("member_question.file", name=clip(name, 80)) for name in message.files)
        text = shortened(paragraphs(message.text, *files), tokens // 2)
        return fenced("source", text, by=message.author)

    return _latest("member_question.said_since", [shown(each) for each in said], tokens)


def _latest(section: str, items: Sequence[str], tokens: int) -> str:
    """Returns a section with the latest items that fit, and a notice if others do not."""
    kept: list[str] = []
    for item in reversed(items[-MOST_MESSAGES:]):
        if (tokens := tokens - tokens_in(item)) < 0 and kept:
            break
        kept.insert(0, item)
    notice = prompt("member_question.left_out") if len(kept) < len(items) else None
    return prompt(section, items=paragraphs(notice, *kept)) if kept else ""


def _template(wording: Wording, debate: Debate, asked: CouncilAsked) -> ReplyAnswer:
    with speaking(debate.language):
        if asked.member:
            angle = inline(debate.seat(asked.member).perspective, 120)
            return ReplyAnswer(reply=wording.message("TEMPLATE.reply", perspective=angle))
        return ReplyAnswer(reply=wording.message("TEMPLATE.request"))
