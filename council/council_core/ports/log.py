"""The debate log: ordered events, and the lease that lets one process at a time extend them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Protocol

from council_core.domain.debate.events import DebateOpened, Entry, Event
from council_core.domain.debate.state import Debate
from council_core.domain.debate.summary import DebateSummary
from council_core.domain.people import Surface
from council_core.errors import CouncilError


@dataclass(frozen=True)
class Fence:
    """A driver's write holds only while it owns the debate and nothing has interrupted it."""

    owner: str
    epoch: int


@dataclass(frozen=True)
class After:
    """A person's write holds only if the log still ends where it did when they decided."""

    seq: int


@dataclass(frozen=True)
class Head:
    seq: int
    epoch: int
    """How many of the log's events are ones that interrupt."""
    shown: int
    """The last entry that the chat thread has caught up with."""
    owner: str | None


class Superseded(Exception):
    """The guard no longer holds, or the debate is gone. Nothing was written."""


class AlreadyOpen(Exception):
    """There is a debate with this id. Nothing was written."""


class DebateNotFound(CouncilError):
    def __init__(self) -> None:
        super().__init__("DEBATE_NOT_FOUND")


class ThreadBusy(CouncilError):
    def __init__(self) -> None:
        super().__init__("THREAD_BUSY")


class ThreadIndex(Protocol):
    """What chat delivery needs of the log: where debates are shown, and which are behind."""

    async def summary(self, debate: str) -> DebateSummary | None: ...

    async def bind_thread(self, debate: str, thread: str) -> None:
        """Record the thread that was opened for a debate."""
        ...

    async def heads(self, debates: Collection[str]) -> dict[str, Head]:
        """Where these logs end, in one query. Erased debates are left out."""
        ...

    async def unsettled(self, surface: Surface, votes_before: float) -> list[str]:
        """The surface's debates that are running, or whose thread has not caught up.

        A vote is listed only if it has a delivery record, or if it ended before `votes_before` and
        was never shown, which means that its command did not live to answer.
        """
        ...

    async def lately_ended(self, surface: Surface, since: float, each: int) -> list[list[str]]:
        """Ended debates with an entry since then, in up to `each` ranks.

        The first rank holds every workspace's latest, the second the one before that, and so on.
        """
        ...


class RunningDebates(Protocol):
    """What a runner needs of the log: which debates still want a driver."""

    async def is_active(self, debate: str) -> bool:
        """Whether it is running, and is not parked."""
        ...

    async def abandoned(self, now: float) -> list[str]:
        """Running debates whose lease has expired, the longest waiting first.

        A parked one is among them only once it is due, which is how it is woken.
        """
        ...


class DebateLog(ThreadIndex, RunningDebates, Protocol):
    async def open(
        self, debate: str, opened: DebateOpened, more: Sequence[Event], *, at: float, until: float
    ) -> None:
        """Start a log with `opened` and then `more`. It is unowned, but leased until `until`.

        Raises:
            AlreadyOpen: The id is taken.
            ThreadBusy: The place's thread holds a running debate.
        """
        ...

    async def append(
        self, debate: str, events: Sequence[Event], *, at: float, guard: Fence | After
    ) -> Head:
        """Store all the events or none, checking the guard inside the write.

        The same write keeps the summary (see `summary_changes`), the due times and the epoch. A
        debate that is reopened is unowned, and like one that ends its wait it joins the back of
        its workspace's queue.
        A cancelled call may still have committed, so reread the log afterwards.

        Raises:
            Superseded: The round restarted, another process took over, or the log moved on.
            ThreadBusy: It would reopen a debate in a thread that holds a running one.
        """
        ...

    async def revise(self, debate: Debate, changed: Sequence[Entry]) -> Head:
        """Append this state's last entry, and in the same write replace the `changed` ones.

        The summary, its audience and its place in the index are made afresh from the state.

        Raises:
            Superseded: The log has moved on.
        """
        ...

    async def owing_erasure(self) -> list[str]:
        """Returns the debates that hold words which have been taken back."""
        ...

    async def naming(self, workspace: str, names: Collection[str], since: float) -> list[str]:
        """Returns the debates with an entry since then whose logs hold any of these names.

        So are 0.1.0's votes since then, which did not record what they drew on.
        """
        ...

    async def read(self, debate: str, after: int = 0) -> list[Entry] | None:
        """The entries past `after`, or None if there is no such debate."""
        ...

    async def claim(self, debate: str, owner: str, *, now: float, until: float) -> bool:
        """Take a running debate that is unowned, already ours, or past its lease."""
        ...

    async def renew(self, owners: Collection[str], *, until: float) -> set[str]:
        """Extend these owners' leases in one write, and return those that were extended.

        It waits for no debate that is being written to, so one that it leaves out may still be
        its owner's.
        """
        ...

    async def release(self, debate: str, owner: str) -> None:
        """If it is ours, leave it unowned with its lease expired."""
        ...

    async def ahead_of(self, debate: str, now: float) -> int:
        """How many active debates with a live lease joined its workspace's queue before it."""
        ...

    async def first_in_line(self, places: int, now: float) -> list[str]:
        """Every workspace's debates that have fewer than `places` ahead of them."""
        ...

    async def progress(self) -> object:
        """A value that changes when a running debate's log or thread moves. It is cheap to read."""
        ...

    async def mark_shown(self, debate: str, seq: int) -> None:
        """Record how far the thread has caught up. It never moves backwards."""
        ...

    async def idle_since(self, workspace: str, before: float) -> list[str]:
        """The workspace's ended debates whose last entry is older than `before`."""
        ...

    async def reviews_due(self, now: float) -> list[str]:
        """The ended debates whose review is due and has not been asked for, the oldest first."""
        ...

    async def drawing_on(self, debate: str) -> list[str]:
        """Returns the votes and quick answers that were shown this one, the oldest first."""
        ...

    async def erase(self, *debates: str) -> None:
        """Remove logs, summaries, deliveries and cases, leaving no copy in the database's files.

        What they cost stays in the ledger, which holds no text.
        """
        ...
