"""Dates as people type them, read by dateparser, and this machine's time zone."""

import re
from contextlib import suppress
from datetime import date, datetime

from tzlocal import get_localzone_name

_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")
# dateparser always picks one reading of a date, so it is asked twice, with opposite habits.
_HABITS = (("DMY", "first"), ("MDY", "last"))


def local_zone() -> str:
    """Returns this machine's time zone, or UTC if it has no IANA name."""
    with suppress(LookupError, ValueError):
        return get_localzone_name() or "UTC"
    return "UTC"


def read_date(text: str, now: datetime) -> list[date]:
    """Returns each day or time that an English text may mean, as `DateReader` describes."""
    if _ISO_DAY.fullmatch(text):  # dateparser would take 2027-13-01 for 13 January.
        with suppress(ValueError):
            return [date.fromisoformat(text)]
        return []
    if from_now := _reading(text, now, PARSERS=["relative-time"]):
        return [from_now]
    readings = {
        _reading(text, now, DATE_ORDER=order, PREFER_DAY_OF_MONTH=end, PREFER_MONTH_OF_YEAR=end)
        for order, end in _HABITS
    }
    return sorted(filter(None, readings), key=str)


def _reading(text: str, now: datetime, **settings: object) -> date | None:
    from dateparser.date import DateDataParser

    settings |= {
        "RELATIVE_BASE": now.replace(tzinfo=None),
        "TIMEZONE": str(now.tzinfo),
        "PREFER_DATES_FROM": "future",
        "RETURN_TIME_AS_PERIOD": True,
    }
    found = DateDataParser(languages=["en"], settings=settings).get_date_data(text)
    at: datetime | None = found.date_obj
    if at and found.period == "time":
        return at.replace(tzinfo=at.tzinfo or now.tzinfo)
    return at and at.date()
