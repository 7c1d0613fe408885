"""Everything else that is kept. Handlers get a `Workspace`, which cannot reach another's rows."""

from collections.abc import Callable, Sequence
from enum import StrEnum
from typing import Protocol

from council_core.domain.councils.council import Council
from council_core.domain.councils.roles import Role
from council_core.domain.councils.track_record import Case
from council_core.domain.debate.state import Debate
from council_core.domain.debate.summary import DebateSummary, Status
from council_core.domain.people import Place
from council_core.errors import CouncilError
from council_core.record import Record


class StorageUnavailable(CouncilError):
    """Any store may raise this: the disk is full, or the database is locked or out of reach."""


class Councils(Protocol):
    async def create(self, council: Council) -> None:
        """Stores a council, unless one has its id."""
        ...

    async def get(self, council: str) -> Council | None: ...

    async def named(self, name: str) -> list[Council]:
        """Those with this name in any case, by `str.casefold`."""
        ...

    async def matching(self, text: str, limit: int) -> list[Council]:
        """Those whose name holds the text in any case, newest first."""
        ...

    async def page(self, offset: int, limit: int) -> list[Council]:
        """Return some of the councils, in the order that they were created."""
        ...

    async def count(self) -> int: ...

    async def change(self, council: str, edit: Callable[[Council], Council]) -> Council | None:
        """Read, edit and write with no other change in between. If `edit` raises, none is made."""
        ...

    async def delete(self, council: str) -> None:
        """Delete a council, so that it is no channel's current one. Its debates stay."""
        ...

    async def current(self, channel: str) -> Council | None: ...

    async def make_current(self, channel: str, council: str) -> None: ...


class DebateSummaries(Protocol):
    """Summaries, newest first. Each call leaves out what `viewer` cannot see.

    Only `get` finds a vote.
    """

    async def get(self, debate: str, viewer: Place) -> DebateSummary | None: ...

    async def in_thread(self, channel: str, thread: str) -> DebateSummary | None:
        """The thread's running debate, else its latest."""
        ...

    async def copying(self, place: Place, message: str, but_replies_of: str | None) -> list[str]:
        """The ids of the channel's debates that may hold this chat message, whoever can see them.

        It may be in any one's opening, or a reply in one of the place's thread.
        """
        ...

    async def in_channel(
        self, viewer: Place, status: Status | None = None, limit: int = 25
    ) -> list[DebateSummary]: ...

    async def search(
        self,
        viewer: Place,
        words: str = "",
        *,
        offset: int = 0,
        limit: int = 10,
        whole: bool = False,
    ) -> list[DebateSummary]:
        """Those whose question or verdict holds every word, or a word that starts with it.

        `whole` also looks in what `HistoryIndex` holds, without regard to accents and hyphens.
        """
        ...

    async def to_review(self, viewer: Place) -> list[DebateSummary]:
        """Those with a review that is set or unanswered, the soonest first."""
        ...

    async def involving(self, person: str) -> list[DebateSummary]:
        """Those that are running or have a review, which this person started or owns, anywhere."""
        ...

    async def queued_for(self, person: str, *, behind: int) -> list[str]:
        """Returns the debates, past the first `behind` in the queue, that may be this person's.

        They are those that the person started, and those that anyone may have reopened.
        """
        ...

    async def closest(self, viewer: Place, text: str) -> DebateSummary | None:
        """Returns the decided debate that shares the most telling words with the text, if any."""
        ...


class HistoryIndex(Protocol):
    """The words that history finds debates by, besides those of their questions and verdicts."""

    async def stale(self, workspace: str | None, limit: int) -> list[str]:
        """A workspace's debates whose words have changed, or else every ended one. Newest first."""
        ...

    async def index(self, debate: Debate, texts: list[str]) -> None:
        """Replaces the debate's words, the first texts first. Does nothing if its log has moved."""
        ...


class Roles(Protocol):
    async def save(self, role: Role, author: str) -> None: ...

    async def delete(self, key: str) -> None: ...

    async def author_of(self, key: str) -> str | None: ...

    async def all(self) -> list[Role]: ...


class Cases(Protocol):
    """Ballots whose outcome is known, one case a debate."""

    async def save(self, debate: str, case: Case) -> None: ...

    async def latest(self, limit: int) -> list[Case]: ...


class Values(Protocol):
    """Small named texts: a workspace's policy, a fitted record, an encrypted token."""

    async def get(self, name: str) -> str | None: ...

    async def put(self, name: str, value: str) -> None: ...

    async def put_if_absent(self, name: str, value: str) -> str:
        """Returns the value that stands, so that racing processes agree on one."""
        ...

    async def delete(self, name: str) -> None:
        """Leaves no copy in the database's files."""
        ...


class Workspace(Protocol):
    @property
    def councils(self) -> Councils: ...
    @property
    def debates(self) -> DebateSummaries: ...
    @property
    def roles(self) -> Roles: ...
    @property
    def cases(self) -> Cases: ...
    @property
    def values(self) -> Values: ...


class Progress(StrEnum):
    SENDING = "sending"
    SENT = "sent"
    GONE = "gone"


class Delivery(Record):
    """Our own record of one message that a debate's thread should hold."""

    key: str
    progress: Progress
    message: str | None = None
    """The platform's id."""
    digest: str = ""
    """Of the content that was last sent."""
    via: str | None = None
    """Whatever the platform needs to change it again, such as the webhook's id."""
    final_at: float | None = None
    """When it first stood as more than a draft, by the wall clock that platforms keep."""
    wording: int = 0
    """Which edition of our wording the digest is of. 0.1.0 had the first, and stored none."""


class Deliveries(Protocol):
    async def all(self, debate: str) -> list[Delivery]: ...

    async def save(self, debate: str, deliveries: Sequence[Delivery]) -> None:
        """Insert or replace by key. Does nothing if the debate was erased."""
        ...

    async def first_sight(self, key: str, now: float) -> bool:
        """True only the first time that a platform's event is seen. Keys are kept for a day."""
        ...

    async def claim(self, surface: str, owner: str, *, now: float, until: float) -> bool:
        """Take or renew the right to deliver to a surface, unless another's lease still runs."""
        ...
