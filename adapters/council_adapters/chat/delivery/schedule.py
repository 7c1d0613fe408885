"""When a thread's next call may be made, and whether the bot must make it for a member."""

from collections.abc import Sequence
from dataclasses import replace

from council_adapters.chat.delivery.bundles import Split, is_bundle
from council_adapters.chat.delivery.plan import Change, Priority, bundled
from council_adapters.chat.delivery.throttle import Throttle
from council_adapters.chat.platform import Call, Limit, Platform, Slot
from council_core.conversation.thread_history import CARD
from council_core.domain.debate.state import Debate
from council_core.domain.people import Place
from council_core.ports.clock import Clock

DRAFT_EVERY = 1.2
CARD_EVERY = 3.0
RECEIPT_EVERY = 4.0
"""Seconds between two edits of one receipt, which a crowd would change every second."""
GATHER = 12.0
"""Seconds that a post in a crowded channel may wait for others to share its message."""
LONG_WAIT = 10
"""Seconds. An allowance that is counted over more would stall the debate if it ran out."""
PERSONA_SHARE = 0.4
"""How full such an allowance may be for a receipt or an answer still to draw on it."""


class Schedule:
    def __init__(
        self, platform: Platform, throttle: Throttle, clock: Clock, debate_id: str
    ) -> None:
        self._platform, self._throttle, self._clock = platform, throttle, clock
        self._id = debate_id
        self.crowded = False
        self._posting_limits: Sequence[Limit] = ()
        """The allowances that a member's post in this thread draws on."""
        self._gathering: dict[str, float] = {}
        """Until when a post, by its key, waits for others to share its message."""
        self._not_before: dict[str | Call, float] = {}
        """When a message may next change, or a kind of call be made, for less than final text."""
        self._just_posted_secondary = False

    def look_at(self, thread: Place | None) -> None:
        """Sees whether the thread's channel is crowded now."""
        if thread:
            self._posting_limits = self._platform.limits(Call.SEND, Slot(self._id, "", thread))
        self.crowded = self._throttle.is_crowded(self._posting_limits)

    def gather(self, debate: Debate, due: list[Change], split: Split) -> tuple[list[Change], float]:
        """Bundles a crowded channel's posts, and holds back a message that may yet fill up.

        Returns the changes to make now, and for how many seconds the rest are held.
        """
        if not self.crowded:
            return due, 0
        due, first = bundled(due, split)
        if first and has_turns_to_come(debate):
            now = self._clock.monotonic()
            if (seconds := self._gathering.setdefault(first, now + GATHER) - now) > 0:
                return [change for change in due if not change.is_final_post], seconds
        return due, 0

    def slot_for(self, slot: Slot, change: Change) -> Slot:
        """Returns the change's slot, where the bot posts what a busy allowance has no room for."""
        if is_bundle(change.key):
            return replace(slot, as_bot=True)
        if change.call is not Call.SEND or not (self.crowded or _is_secondary_post(change)):
            return slot
        lasting = [
            each for each in self._platform.limits(Call.SEND, slot) if each.seconds > LONG_WAIT
        ]
        share = PERSONA_SHARE if _is_secondary_post(change) else 1
        return replace(slot, as_bot=self._throttle.delay(lasting, share=share) > 0)

    def delay(self, slot: Slot, change: Change) -> float:
        """Returns the seconds until the change may be made."""
        limits = self._platform.limits(change.call, self.slot_for(slot, change))
        # So that a lone receipt keeps its place. The second in a row lets turns pass.
        keeps_place = _is_secondary_post(change) and not self._just_posted_secondary
        delay = self._throttle.delay(limits, share=1 if keeps_place else change.priority.value)
        if change.priority is Priority.FINAL:
            return delay
        not_before = max(self._not_before.get(each, 0) for each in (change.key, change.call))
        return max(delay, not_before - self._clock.monotonic())

    def hold(self, call: Call, seconds: float) -> None:
        """Puts off calls of this kind, unless they carry final text."""
        self._not_before[call] = self._clock.monotonic() + seconds

    def note_made(self, change: Change) -> None:
        self._not_before[change.key] = self._clock.monotonic() + _rest_after(change)
        if change.call is Call.SEND:
            self._just_posted_secondary = _is_secondary_post(change)
            self._throttle.note_poster(self._id, self._posting_limits)


def has_turns_to_come(debate: Debate) -> bool:
    current = debate.latest_attempt
    if current is None or current.closed or debate.restarting or not debate.running:
        return False
    return bool(current.unheard or current.thinking)


def _is_secondary_post(change: Change) -> bool:
    return change.priority is Priority.SECONDARY and change.call is Call.SEND


def _rest_after(change: Change) -> float:
    """Returns the seconds for which a message is left alone, unless it gets its final text."""
    if change.priority is Priority.SECONDARY:
        return RECEIPT_EVERY if change.call is Call.EDIT else 0
    return CARD_EVERY if change.key == CARD else DRAFT_EVERY
