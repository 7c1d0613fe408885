"""Where a reply's words wait while it is sorted. Unlike the log, it can forget them."""

from hashlib import sha256
from typing import Protocol

from council_core.domain.debate.replies import ReplyKind
from council_core.domain.people import Caller
from council_core.record import Record


class StoredReply(Record):
    debate: str
    message: str
    origin: str
    """What its evidence would be stored under."""
    caller: Caller
    text: str
    files: tuple[str, ...] = ()
    replies_to: str | None = None
    reopens: bool = False
    """Whether, as evidence, it would reopen a debate that has ended."""
    kind: ReplyKind | None = None
    """What the rules made of it, if it only waits for the replies before it."""

    @property
    def fingerprint(self) -> str:
        """Enough to tell an edit from a repeat, and too little to find the words by."""
        return sha256(ascii(self.text).encode()).hexdigest()[:4]


class UnsortedReplies(Protocol):
    async def save(self, reply: StoredReply, until: float) -> None:
        """Inserts or replaces a reply, which is the caller's to sort until then."""
        ...

    async def take_abandoned(self, now: float, until: float) -> list[StoredReply]:
        """Returns the replies whose time has run out, which are now the caller's until then."""
        ...

    async def remove(self, debate: str, message: str) -> None: ...

    async def scrub(self) -> None:
        """Clears the removed replies' words out of the database's files."""
        ...
