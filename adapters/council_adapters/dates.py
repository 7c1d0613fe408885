"""Dates as people type them, read by dateparser, and this machine's time zone."""

import re
import unicodedata
from contextlib import suppress
from datetime import date, datetime

from tzlocal import get_localzone_name

from council_core import language

_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")
# dateparser always picks one reading of a date, so it is asked twice, with opposite habits.
_HABITS = (("DMY", "first"), ("MDY", "last"))
_MONTH_AND_DAY = re.compile(r"(\d\d?)月(\d\d?)日")
_ORDINAL_MARK = re.compile(r"(?<=\d)\.?[º°ª]")
# dateparser reads "Friday" as the next one, but not beside an article or these words for "next".
_FILLER = re.compile(r"^(el|am|n[ao]) |(pr[oó]xim[oa]|nächsten|kommenden) | prochain$| que v\w+$")
_SYNONYMS = {
    "ja": {" ": ""},
    "ko": {"뒤": "후"},
    "pt": {"daqui a ": "em "},
    "zh": {" ": "", "号": "日"},
}


def local_zone() -> str:
    """Returns this machine's time zone, or UTC if it has no IANA name."""
    with suppress(LookupError, ValueError):
        return get_localzone_name() or "UTC"
    return "UTC"


def read_date(text: str, now: datetime) -> list[date]:
    """Returns each day or time that a text may mean, as `DateReader` describes.

    It is read in the language that is being written, or failing that in English.
    """
    if _ISO_DAY.fullmatch(text):  # dateparser would take 2027-13-01 for 13 January.
        with suppress(ValueError):
            return [date.fromisoformat(text)]
        return []
    own = language.current().partition("-")[0]
    with suppress(ValueError):  # dateparser does not know every language
        if own != language.ENGLISH and (found := _own_readings(text, own, now)):
            return found
    return _readings(text, language.ENGLISH, now)


def _own_readings(text: str, code: str, now: datetime) -> list[date]:
    plain = _plainly(text, code, now)
    return _readings(plain, code, now) or _readings(_FILLER.sub("", plain), code, now)


def _plainly(text: str, code: str, now: datetime) -> str:
    """Returns the text in a form that dateparser reads rightly."""
    text = unicodedata.normalize("NFKC", _ORDINAL_MARK.sub("", text)).casefold()
    for usual, known in _SYNONYMS.get(code, {}).items():
        text = text.replace(usual, known)
    if found := _MONTH_AND_DAY.match(text):  # With no year, it reads 3月 as three months.
        is_past = (int(found[1]), int(found[2])) < (now.month, now.day)
        return f"{now.year + is_past}年{text}"
    return text


def _readings(text: str, code: str, now: datetime) -> list[date]:
    if from_now := _reading(text, code, now, PARSERS=["relative-time"]):
        return [from_now]
    readings = {
        _reading(
            text, code, now, DATE_ORDER=order, PREFER_DAY_OF_MONTH=end, PREFER_MONTH_OF_YEAR=end
        )
        for order, end in _HABITS
    }
    return sorted(filter(None, readings), key=str)


def _reading(text: str, code: str, now: datetime, **settings: object) -> date | None:
    from dateparser.date import DateDataParser

    settings |= {
        "RELATIVE_BASE": now.replace(tzinfo=None),
        "TIMEZONE": str(now.tzinfo),
        "PREFER_DATES_FROM": "future",
        "RETURN_TIME_AS_PERIOD": True,
    }
    found = DateDataParser(languages=[code], settings=settings).get_date_data(text)
    at: datetime | None = found.date_obj
    if at and found.period == "time":
        return at.replace(tzinfo=at.tzinfo or now.tzinfo)
    return at and at.date()
