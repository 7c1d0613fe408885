"""What people could see in a debate's thread at a given time, from our record of its posts."""

import math
from collections.abc import Iterable, Iterator

from council_core.domain.debate import events as ev
from council_core.domain.debate.evidence import Evidence
from council_core.domain.debate.state import Debate
from council_core.ports.stores import Delivery

CARD = "card"
"""The key of a debate's card. Like the keys below, it is stored, and must never change."""
RECEIPT = "evidence:"
"""How the key of a receipt starts."""


def brief_key(ballot_opened: int) -> str:
    return f"brief:{ballot_opened}"


def turn_key(round_opened: int, member: str) -> str:
    return f"turn:{round_opened}:{member}"


def answer_key(seq: int) -> str:
    return f"aside:{seq}"


def ending_key(seq: int) -> str:
    return f"ended:{seq}"


def reopening_key(seq: int) -> str:
    return f"reopened:{seq}"


def edited_out_key(piece: Evidence) -> str:
    """Returns the key of a mark that an edit withdrew the evidence, which another edit can undo."""
    return f"edited-out:{piece.number}"


def is_in_this_sitting(debate: Debate, at: float) -> bool:
    """Whether the log alone shows that the debate has been running ever since that time."""
    return debate.running and at >= (_reopenings(debate) or debate.entries[:1])[-1].at


class ThreadHistory:
    """Times are the platform's, which also times replies, so our own clock may be off."""

    def __init__(self, debate: Debate, records: Iterable[Delivery] = ()) -> None:
        self._debate = debate
        self._records = {each.key: each for each in records}

    def is_before_debate(self, at: float) -> bool:
        return at < self._debate.entries[0].at and at < self._shown_at(CARD)

    def is_between_sittings(self, at: float) -> bool:
        """Whether it is after an ending was shown, and before the reopening that followed."""
        return any(
            self._shown_at(ending) <= at < min(entry.at, self._shown_at(reopening_key(entry.seq)))
            for ending, entry in zip(self._endings(), _reopenings(self._debate), strict=False)
        )

    def ending_shown_at(self) -> float | None:
        """Returns when the thread showed that the debate is over, or None if it has yet to."""
        *_, latest = self._endings()
        record = self._records.get(latest)
        return record.final_at if record and record.message else None

    def ending_message(self) -> str | None:
        """Returns the id of the post that says that the debate is over, once that is posted."""
        *_, latest = self._endings()
        record = self._records.get(latest)
        return record.message if record else None

    def was_edited_out(self, piece: Evidence) -> bool:
        return edited_out_key(piece) in self._records

    def _endings(self) -> Iterator[str]:
        """Yields the key of each post that ended a sitting."""
        ballot_opened = 0
        for entry in self._debate.entries:
            match entry.event:
                case ev.BallotOpened():
                    ballot_opened = entry.seq
                case ev.BriefWritten():
                    yield brief_key(ballot_opened)
                case ev.Stopped() | ev.Failed():
                    yield ending_key(entry.seq)

    def _shown_at(self, key: str) -> float:
        record = self._records.get(key)
        return (record and record.final_at) or math.inf


def _reopenings(debate: Debate) -> list[ev.Entry]:
    return [entry for entry in debate.entries if isinstance(entry.event, ev.Reopened)]
