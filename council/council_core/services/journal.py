"""Reading and writing debates: the log, with folding, a cache and signals around it."""

import itertools
from collections import OrderedDict
from collections.abc import Callable, Mapping, Sequence

from council_core.background import log_and_continue
from council_core.domain.debate.events import DebateOpened, Entry, Event, WordsErased
from council_core.domain.debate.state import Debate
from council_core.domain.debate.summary import takes_words_back
from council_core.ports.clock import Clock
from council_core.ports.log import After, DebateLog, DebateNotFound, Fence, Head, Superseded
from council_core.ports.observer import Observer
from council_core.services.signals import Signals
from council_core.services.snapshots import advanced, folded
from council_core.text import new_id

LEASE = 8.0
"""Seconds after a driver's last sign of life at which another may take its debate."""
POLL = 0.25
SLOW_POLL = 1.0
"""After a failure, or while many debates stand still, as in a long queue: a poll reads them all."""
QUIET_POLLS = 8
"""Polls between two readings of the watched logs that have ended, while no running one moves."""
THOROUGH_POLLS = 30
"""Polls between two readings of all the watched logs, whatever seems to have moved."""
CACHED_DEBATES = 64
"""Logs that are kept in memory, besides those that are being watched."""


class Journal:
    def __init__(self, log: DebateLog, signals: Signals, clock: Clock, observer: Observer) -> None:
        self._log = log
        self._signals = signals
        self._clock = clock
        self._observer = observer
        self.on_words_taken_back: Callable[[], None] = lambda: None
        # Entries that were read once need reading again only after a `WordsErased`.
        self._known: OrderedDict[str, list[Entry]] = OrderedDict()
        self._states: dict[str, Debate] = {}

    async def open(self, opened: DebateOpened, *more: Event, debate_id: str = "") -> str:
        """Starts a log, and returns its id. Raises AlreadyOpen if a given id is taken."""
        debate_id, now = debate_id or new_id(), self._clock.now()
        await self._log.open(debate_id, opened, more, at=now, until=now + LEASE)
        self._observer.logged(debate_id, opened.format, [opened, *more])
        return debate_id

    async def entries(self, debate_id: str) -> list[Entry]:
        known = self._known.get(debate_id, [])
        fresh = await self._log.read(debate_id, after=len(known))
        if known and any(isinstance(entry.event, WordsErased) for entry in fresh or ()):
            known, fresh = [], await self._log.read(debate_id)
        if fresh is None:
            self._forget(debate_id)
            raise DebateNotFound
        entries = self._known[debate_id] = known + fresh
        self._known.move_to_end(debate_id)
        while len(self._known) > CACHED_DEBATES + len(self._signals.watched):
            self._forget(next(iter(self._known)))
        return entries

    async def load(self, debate_id: str) -> Debate:
        """Returns the state as of now. Nothing may change it, since other callers share it."""
        entries = await self.entries(debate_id)
        debate = self._states[debate_id] = folded(debate_id, entries, self._states.get(debate_id))
        return debate

    async def append(self, debate_id: str, events: Sequence[Event], guard: Fence | After) -> Head:
        opened = (self._known.get(debate_id) or await self.entries(debate_id))[0].event
        assert isinstance(opened, DebateOpened)
        head = await self._log.append(debate_id, events, at=self._clock.now(), guard=guard)
        self._signals.send(debate_id, head)
        self._observer.logged(debate_id, opened.format, events)
        if takes_words_back(events):
            self.on_words_taken_back()
        return head

    async def revise(self, debate: Debate, event: Event, changed: Sequence[Entry] = ()) -> None:
        """Appends an event that alters what is stored: these entries, or the debate's audience.

        `debate` is the state as folded with the changes. The event takes the time of the
        one before it, since it is no sign that the debate is in use.

        Raises:
            Superseded: The log has moved on.
        """
        debate = advanced(
            debate, [Entry(seq=debate.seq + 1, at=debate.entries[-1].at, event=event)]
        )
        self._signals.send(debate.id, await self._log.revise(debate, changed))
        if changed:
            self._forget(debate.id)

    async def amend(self, debate_id: str, rule: Callable[[Debate], Sequence[Event]]) -> Debate:
        """Store what a rule decides, asking it again if the log moves meanwhile.

        Returns the state just after those events, whatever has happened since.
        """
        while True:
            debate = await self.load(debate_id)
            if not (events := rule(debate)):
                return debate
            try:
                await self.append(debate_id, events, After(debate.seq))
            except Superseded:
                continue
            now, numbered = self._clock.now(), enumerate(events, debate.seq + 1)
            return advanced(debate, [Entry(seq=seq, at=now, event=each) for seq, each in numbered])

    async def mark_shown(self, debate_id: str, seq: int) -> None:
        await self._log.mark_shown(debate_id, seq)
        self._signals.send(debate_id, Head(seq=0, epoch=0, shown=seq, owner=None))

    async def erase(self, *debates: str) -> None:
        await self._log.erase(*debates)
        for debate_id in debates:
            self._forget(debate_id)
            self._signals.send(debate_id, None)

    def _forget(self, debate_id: str) -> None:
        self._known.pop(debate_id, None)
        self._states.pop(debate_id, None)

    async def notice_other_processes(self) -> None:
        """Signals, for ever, what other processes write, such as `council stop` in a terminal."""
        seen, heads = None, dict[str, Head]()
        for look in itertools.count():
            await self._clock.sleep(POLL)
            if not (watched := self._signals.watched):
                continue
            with log_and_continue("watching"):
                progress = (watched, await self._log.progress())
                # Two changes can cancel out in the sums, so now and then every head is read anyway.
                if progress != seen or look % THOROUGH_POLLS == 0:
                    heads, seen = await self._signal_heads(watched), progress
                    continue
                if self._signals.is_busy or look % QUIET_POLLS == 0:
                    ended = [each for each in watched if not self._was_running(each, heads)]
                    await self._signal_heads(ended)
                if not self._signals.is_busy:
                    continue
            await self._clock.sleep(SLOW_POLL - POLL)

    async def _signal_heads(self, debates: Sequence[str]) -> dict[str, Head]:
        heads = await self._log.heads(debates)
        for debate_id in debates:
            self._signals.receive(debate_id, heads.get(debate_id))
        return heads

    def _was_running(self, debate_id: str, heads: Mapping[str, Head]) -> bool:
        """Whether it is known to have been running at its head, so that any move is progress."""
        debate, head = self._states.get(debate_id), heads.get(debate_id)
        return bool(debate and head and debate.running and debate.seq == head.seq)
