"""The chat that the council was called into. It is context, and never evidence."""

from council_core.record import Record
from council_core.text import clip


class ChatMessage(Record):
    id: str = ""
    """The platform's, by which an edit or a deletion is matched."""
    author: str
    text: str
    files: tuple[str, ...] = ()
    """By name. Those that were read are among the question's own attachments."""


class EarlierAnswer(Record):
    """A question, and the quick answer that it got."""

    question: str
    answer: str
    debate: str | None = None
    """The quick answer's id, by which an erasure there finds this copy."""


class Discussion(Record):
    messages: tuple[ChatMessage, ...] = ()
    """Oldest first."""
    whole: bool = True
    """False if it had more messages than are read."""
    unreadable: bool = False
    follows: EarlierAnswer | None = None
    """The latest quick answer in it."""

    @property
    def subject(self) -> list[str]:
        """How it began and what was last asked, which say what a vague question is about."""
        first = [each.text for each in self.messages[:1]]
        return [
            clip(text, 200) for text in first + ([self.follows.question] if self.follows else [])
        ]

    def sharer_of(self, file: str) -> str | None:
        return next((each.author for each in self.messages if file in each.files), None)
