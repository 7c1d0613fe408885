"""What a debate remembers of people's replies while and after they are sorted: never the words."""

from dataclasses import dataclass, field
from enum import StrEnum

LONGEST_SILENCE = 120
"""Seconds for which a reply that nobody is sorting can keep a debate waiting."""
MOST_IN_A_ROW = 5
"""Replies that can keep a thread silent without a break. A crowd would never let it speak."""


class ReplyKind(StrEnum):
    EVIDENCE = "evidence"
    QUESTION = "question"
    REQUEST = "request"
    CHATTER = "chatter"
    PAUSE = "pause"
    """A bare "stop" or "wait"."""


@dataclass(frozen=True)
class Unsorted:
    fingerprint: str
    heard_at: float
    silences: bool


@dataclass
class Replies:
    """Each is known by its message's id, and by a fingerprint that tells an edit from a repeat."""

    unsorted: dict[str, Unsorted] = field(default_factory=dict)
    """In the order that they were heard."""
    sorted: dict[str, str] = field(default_factory=dict)
    _in_a_row: int = 0

    @property
    def silent_until(self) -> float:
        """The latest that the thread stays silent for its unsorted replies, or 0 if it is not."""
        times = (each.heard_at for each in self.unsorted.values() if each.silences)
        return max((at + LONGEST_SILENCE for at in times), default=0)

    def knows(self, message: str, fingerprint: str) -> bool:
        """Whether the reply was last heard just as it now reads."""
        if message in self.unsorted:
            return self.is_unsorted(message, fingerprint)
        return self.sorted.get(message) == fingerprint

    def is_unsorted(self, message: str, fingerprint: str) -> bool:
        return message in self.unsorted and self.unsorted[message].fingerprint == fingerprint

    def hear(self, message: str, fingerprint: str, at: float) -> None:
        self._in_a_row = self._in_a_row + 1 if self.unsorted else 1
        self.unsorted[message] = Unsorted(fingerprint, at, self._in_a_row <= MOST_IN_A_ROW)

    def settle(self, message: str, fingerprint: str) -> None:
        self.unsorted.pop(message, None)
        self.sorted[message] = fingerprint
