"""A debate's log as nested spans of time: the debate, its reopenings, and their rounds."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field

from council_core.domain.debate import events as ev
from council_core.domain.debate.values import Format

ROOT = 1
"""The `seq` of a debate's opening."""
ENDINGS: dict[type, str] = {
    ev.BriefWritten: "complete",
    ev.VoteDecided: "complete",
    ev.QuickAnswered: "complete",
    ev.Stopped: "stopped",
    ev.Failed: "failed",
}


@dataclass
class Span:
    name: str
    seq: int
    """Of the entry that began it, which names it in every process."""
    parent: int | None
    start: float
    end: float | None = None
    attributes: dict[str, str | int] = field(default_factory=dict)


def spans(entries: Sequence[ev.Entry]) -> list[Span]:
    """Returns the spans in the order that they began. A round lasts until the next step opens."""
    found: list[Span] = []
    under_way: list[Span] = []

    def begin(entry: ev.Entry, name: str, attributes: dict[str, str | int]) -> None:
        parent = under_way[0].seq if under_way else ROOT if found else None
        found.append(Span(name, entry.seq, parent, entry.at, attributes=attributes))
        under_way.append(found[-1])

    def end(entry: ev.Entry, *, keep: int) -> None:
        while len(under_way) > keep:
            under_way.pop().end = entry.at

    for entry in entries:
        match event := entry.event:
            case ev.DebateOpened(place=place, format=kind):
                where = {
                    "council.surface": place.surface.value,
                    "council.workspace": place.workspace,
                }
                begin(entry, "debate" if kind is Format.DELIBERATION else kind.value, {**where})
            case ev.Reopened():
                begin(entry, "reopening", {})
            case ev.RoundOpened(round=number):
                end(entry, keep=1)
                begin(entry, f"round {number}", {"council.round": number})
            case ev.RoundWithdrawn() if len(under_way) > 1:
                under_way[-1].attributes["council.withdrawn"] = True
            case ev.QuestionsAsked():
                end(entry, keep=1)
                begin(entry, "waiting for answers", {})
            case ev.BallotOpened():
                end(entry, keep=1)
                begin(entry, "ballot and brief" if found[0].name == "debate" else "ballot", {})
            case _ if under_way and type(event) in ENDINGS:
                under_way[0].attributes["council.state"] = ENDINGS[type(event)]
                end(entry, keep=0)
    return found


def trace_id(debate: str) -> int:
    return _hashed(debate, 16)


def span_id(debate: str, seq: int) -> int:
    return _hashed(f"{debate}/{seq}", 8)


def _hashed(text: str, size: int) -> int:
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:size])
