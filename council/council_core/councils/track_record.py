"""What known outcomes say about whom to trust."""

from council_core.record import Record


class TrackRecord(Record):
    outcomes: int = 0
