"""The one small call that sorts a reply when the rules are not sure."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from council_core.debate.prompting.prompts import bullets, fenced, prompt
from council_core.domain.councils.council import Seat
from council_core.domain.debate.replies import ReplyKind
from council_core.ports.models import Message
from council_core.services.model_calls.caller import Call, ModelCaller
from council_core.services.model_calls.meter import Budget
from council_core.services.model_calls.output_schema import Answer, Form, Text, offered, within
from council_core.text import clip, paragraphs

KINDS = (ReplyKind.EVIDENCE, ReplyKind.QUESTION, ReplyKind.REQUEST, ReplyKind.CHATTER)
"""All that a model can say, so the worst that a reply can talk it into is a wrong one of these."""


class TriageAnswer(Answer):
    purpose, max_tokens = "triage", 80

    kind: Annotated[Text, offered("kinds"), within("kinds")]
    member: Annotated[Text, offered("members"), within("members")] = ""


@dataclass(frozen=True)
class Setting:
    """As much of a debate as it takes to sort a reply."""

    question: str
    asked: Sequence[str] = ()
    """What the moderator wants to know."""
    seats: Sequence[Seat] = ()
    replies_to: str | None = None
    """Whom the reply answers, in words for the prompt."""


@dataclass(frozen=True)
class Sorting:
    kind: ReplyKind
    member: str | None = None
    """The id of the member who is best placed to answer."""
    by_model: bool = False


async def triage(
    caller: ModelCaller, budget: Budget, model: str, setting: Setting, text: str
) -> Sorting:
    """Asks a model what the reply is, ahead of any calls that are waiting.

    Raises:
        ModelFailed: It gave no answer.
    """
    ids = {seat.name: seat.id for seat in setting.seats}
    choices = {"kinds": [kind.value for kind in KINDS], "members": list(ids)}
    form = Form(TriageAnswer, choices, omit=() if ids else ("member",))
    messages = [
        Message("system", prompt("triage.system")),
        Message("user", _asking(setting, text), stands_last=True),
    ]
    answer = (await caller.ask(Call(budget, model, messages, form, urgent=True))).answer
    return Sorting(ReplyKind(answer.kind), ids.get(answer.member), by_model=True)


def _asking(setting: Setting, text: str) -> str:
    members = bullets(*(f"{seat.name}: {clip(seat.perspective, 80)}" for seat in setting.seats))
    asked = bullets(*(clip(each, 200) for each in setting.asked))
    return paragraphs(
        fenced("question", clip(setting.question, 600)),
        asked and prompt("triage.asked", questions=asked),
        members and prompt("triage.members", members=members),
        setting.replies_to and prompt("triage.replies_to", whom=setting.replies_to),
        fenced("reply", text),
    )
