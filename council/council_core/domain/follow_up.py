"""What becomes of a decision after its brief: what was chosen, who owns it, and its review."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from council_core.domain.people import Person, Surface
from council_core.errors import CouncilError
from council_core.reasons import Reason
from council_core.record import Record
from council_core.text import clip, words

ASK_AT = time(9)
"""When a review is due on its day, unless a time was given."""
LATER = timedelta(days=7)
MOST_YEARS = 10


class Owner(Record):
    """Whoever answers for a decision. It is only a name until that person accepts."""

    name: str
    account: str | None = None
    """The id of the person who accepted."""
    surface: Surface | None = None
    """Where they accepted, which is the only place where that id can be pinged."""

    @classmethod
    def accepting(cls, person: Person, surface: Surface) -> "Owner":
        return cls(name=person.name, account=person.id, surface=surface)

    def may_be(self, person: Person) -> bool:
        """Whether the name fits this person's, as "Ben" fits "Ben Okafor" and the reverse."""
        named, theirs = set(words(self.name)), set(words(person.name))
        fits = named and theirs and (named <= theirs or theirs <= named)
        return bool(fits) or self.name == person.name


class Reminder(Record):
    """When to ask how a decision turned out."""

    at: float
    zone: str
    """The IANA time zone of whoever set it."""

    @property
    def local(self) -> datetime:
        return datetime.fromtimestamp(self.at, ZoneInfo(self.zone))

    @property
    def day(self) -> str:
        return self.local.date().isoformat()


@dataclass
class FollowUp:
    chosen: Reason | None = None
    """What the team chose, which equals the verdict if they followed it."""
    owner: Owner | None = None
    reminder: Reminder | None = None
    """It stays until the review is answered or called off."""
    asked: int | None = None
    """The `seq` at which people were last asked how it turned out."""
    awaits_outcome: bool = False
    """They have been asked, and have neither answered nor put it off."""
    outcome_by: Person | None = None
    """Who answered, since they were last asked."""


def reminder_for(typed: str, readings: Sequence[date], now: datetime) -> Reminder:
    """Returns the reminder for what someone typed, from its readings and their local time.

    Raises:
        CouncilError: It is no date, could be several, is past, or is too far off.
    """
    given = clip(typed, 40)
    if not readings:
        raise CouncilError("INVALID_WHEN.unreadable", given=given)
    first, *others = readings
    day = first.isoformat()[:10]
    if others:
        other = others[0].isoformat()[:10]
        raise CouncilError("INVALID_WHEN.ambiguous", given=given, day=day, other=other)
    if first.year > now.year + MOST_YEARS:
        raise CouncilError("INVALID_WHEN.far", given=given, day=day, years=MOST_YEARS)
    if first < (now if isinstance(first, datetime) else now.date()):
        raise CouncilError("INVALID_WHEN.past", given=given, day=day)
    return reminder_on(first, now)


def reminder_on(when: date, now: datetime) -> Reminder:
    """Returns a reminder at this time, or on this day in the time zone of `now`."""
    if not isinstance(when, datetime):
        when = max(datetime.combine(when, ASK_AT, now.tzinfo), now)
    return Reminder(at=when.timestamp(), zone=str(now.tzinfo))
