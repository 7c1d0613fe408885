"""People's questions and requests to the council, and its answers. They restart nothing."""

from dataclasses import dataclass
from typing import assert_never

from council_core.domain.debate import events as ev


@dataclass
class Exchange:
    number: int
    """The `seq` at which it was asked."""
    asked: ev.CouncilAsked
    answer: ev.CouncilAnswered | None = None
    answered_seq: int = 0
    withdrawn: bool = False

    @property
    def waiting(self) -> bool:
        return not (self.answer or self.withdrawn)

    def reword(self, text: str) -> None:
        self.asked = self.asked.model_copy(update={"text": text})


def apply_to_exchanges(exchanges: dict[int, Exchange], event: ev.ExchangeEvent, seq: int) -> None:
    match event:
        case ev.CouncilAsked():
            exchanges[seq] = Exchange(seq, event)
        case ev.CouncilAnswered(number=number):
            exchanges[number].answer, exchanges[number].answered_seq = event, seq
        case ev.QuestionWithdrawn(number=number):
            exchanges[number].withdrawn = True
            exchanges[number].reword("")
        case ev.QuestionCorrected(number=number, text=text):
            exchanges[number].reword(text)
        case ev.MemberQuestioned():
            asked = ev.CouncilAsked(asker=event.asker, text=event.question, member=event.member)
            answer = ev.CouncilAnswered(number=seq, text=event.answer)
            exchanges[seq] = Exchange(seq, asked, answer, seq)
        case _:
            assert_never(event)
