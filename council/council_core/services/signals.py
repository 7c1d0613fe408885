"""Waking whoever follows a debate. A signal only says "look again", so losing one loses nothing."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from council_core.ports.log import Head

SYNTHESIZER = "council:synthesizer"
"""The speaker of a brief's draft. No seat's id holds a colon."""
MANY_DEBATES = 64


@dataclass(frozen=True)
class Draft:
    """Text that is still being written. It is stale once the debate's epoch has moved on."""

    speaker: str
    epoch: int
    round: int
    text: str


class Watch:
    def __init__(self, drafts: bool, follows: bool = False) -> None:
        self.wants_drafts = drafts
        self.follows = follows
        """It shows every member writing at once, as the room and the event stream do."""
        self.head = Head(seq=0, epoch=0, shown=0, owner=None)
        """The furthest that the log is known to have got."""
        self.erased = False
        self._woken = asyncio.Event()

    def wake(self) -> None:
        self._woken.set()

    async def changed(self) -> None:
        """Returns at once if anything has happened since the last time."""
        await self._woken.wait()
        self._woken.clear()

    def advance(self, head: Head | None) -> None:
        known = self.head
        if head is None:
            self.erased = True
        elif head.seq > known.seq or head.shown > known.shown:
            latest = head if head.seq > known.seq else known
            self.head = Head(latest.seq, latest.epoch, max(head.shown, known.shown), latest.owner)
        else:
            return
        self.wake()


Signal = Head | Draft | None
"""A log's new end, a draft's new text, or None for a debate that was erased."""


class Signals:
    def __init__(self) -> None:
        self._watches: dict[str, set[Watch]] = {}
        self._drafts: dict[str, dict[str, Draft]] = {}
        self.relays: list[Callable[[str, Signal], None]] = []
        """Each is told of every signal that is sent from this process."""

    @property
    def watched(self) -> list[str]:
        return list(self._watches)

    @property
    def is_busy(self) -> bool:
        """Whether this process has too many debates to stream one that nobody watches yet."""
        return len(self._watches) > MANY_DEBATES

    def drafts_are_wanted(self, debate: str) -> bool:
        """Whether anyone may be watching drafts. With a relay, another process always may be."""
        return bool(self.relays) or any(w.wants_drafts for w in self._watches.get(debate, ()))

    def is_followed(self, debate: str) -> bool:
        """Whether a room or an event stream is open on the debate, in this process."""
        return any(watch.follows for watch in self._watches.get(debate, ()))

    @contextmanager
    def watch(self, debate: str, *, drafts: bool = False, follows: bool = False) -> Iterator[Watch]:
        """Watches a debate for changes. Enter it before reading, so that none is missed."""
        watch = Watch(drafts, follows)
        self._watches.setdefault(debate, set()).add(watch)
        try:
            yield watch
        finally:
            self._watches[debate].remove(watch)
            if not self._watches[debate]:
                del self._watches[debate]
                self._drafts.pop(debate, None)

    def drafts(self, debate: str, epoch: int, round_number: int) -> dict[str, Draft]:
        """Returns the drafts by speaker. One outlives its turn, so ask the log who is done."""
        return {
            speaker: draft
            for speaker, draft in self._drafts.get(debate, {}).items()
            if (draft.epoch, draft.round) == (epoch, round_number)
        }

    def send(self, debate: str, signal: Signal) -> None:
        self.receive(debate, signal)
        for relay in self.relays:
            relay(debate, signal)

    def receive(self, debate: str, signal: Signal) -> None:
        """Wake this process's watchers only: for what has come from another."""
        for watch in self._watches.get(debate, ()):
            if not isinstance(signal, Draft):
                watch.advance(signal)
            elif watch.wants_drafts:
                watch.wake()
        if isinstance(signal, Draft) and debate in self._watches:
            self._drafts.setdefault(debate, {})[signal.speaker] = signal
