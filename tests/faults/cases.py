"""One debate as the people in its thread know it: what they asked and said, and what they see."""

import re
from dataclasses import dataclass, field

QUESTION = re.compile(r"Should we ship release (\d+)\?")
TAG = re.compile(r"\b(?:fact|query|banter)-[a-j]+-[a-j]+", re.IGNORECASE)
"""Tells replies apart, and says what each is. It has no figure, which would make it evidence."""
CURSOR = "▌"
_ENDING = re.compile(r"Cost:|^Stopped|could answer|fault of its own", re.MULTILINE)


@dataclass(eq=False)
class Seat:
    """A channel, and two people in it."""

    platform: str
    chat: object
    channel: object
    ann: object
    ben: object


@dataclass(eq=False)
class Fact:
    """A reply that the council owes a receipt."""

    text: str
    message: object = None
    while_down: bool = False
    reopens: bool = False
    earlier_text: str | None = None
    deleted: bool = False


@dataclass(eq=False)
class Remark:
    """A question, which the council owes one answer, or chatter, which it owes nothing."""

    text: str
    asks: bool


@dataclass(eq=False)
class Case:
    number: int
    seat: Seat
    facts: list = field(default_factory=list)
    remarks: list = field(default_factory=list)
    card: object = None

    def __str__(self):
        return f"{self.seat.platform} release {self.number}"

    @property
    def question(self):
        return f"Should we ship release {self.number}?"

    def tag(self, kind):
        numbers = f"{self.number}-{len(self.facts) + len(self.remarks)}"
        return f"{kind}-{numbers.translate(str.maketrans('0123456789', 'abcdefghij'))}"

    @property
    def cards(self):
        return [m for m in self.seat.channel.messages if m.from_bot and self.question in m.text]

    @property
    def thread(self):
        self.card = self.card or next(iter(self.cards), None)
        return self.card and self.card.thread

    @property
    def posts(self):
        """Without the bot's answers to replies that it refused."""
        messages = self.thread.messages if self.thread else ()
        return [m for m in messages if m.from_bot and not getattr(m, "reply_to", None)]

    @property
    def endings(self):
        return [m for m in self.posts if _ENDING.search(m.text)]

    @property
    def is_open(self):
        """Whether someone who reads the thread would take a reply for evidence."""
        reopenings = sum(m.text.startswith("Reopened by") for m in self.posts)
        return bool(self.thread) and len(self.endings) <= reopenings

    @property
    def is_over(self):
        sittings = 1 + sum(fact.reopens for fact in self.facts)
        return bool(self.thread) and self._card_is_final and len(self.endings) >= sittings

    @property
    def _card_is_final(self):
        return "Stop" not in self.card.buttons

    @property
    def drafts(self):
        return [m for m in self.posts if CURSOR in m.text]

    def look(self):
        """Differs after any post, edit or deletion in the thread."""
        return [(m.id, m.edits) for m in self.posts]


def subject(call):
    """The tag of the reply that a call sorts or answers, which stands last in its prompt."""
    return (TAG.findall(call.prompt) or ["Fact"])[-1]
