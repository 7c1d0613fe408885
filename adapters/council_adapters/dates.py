"""Dates as people type them, read by dateparser, and this machine's time zone."""

import re
import unicodedata
from contextlib import suppress
from datetime import date, datetime, timedelta

from tzlocal import get_localzone_name

from council_adapters.numerals import in_digits
from council_core import chinese, language
from council_core.text import well_formed

_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")
# dateparser always picks one reading of a date, so it is asked twice, with opposite habits.
_HABITS = (("DMY", "first"), ("MDY", "last"))
_MONTH_AND_DAY = re.compile(r"(\d\d?)月(\d\d?)日")
_ORDINAL_MARK = re.compile(r"(?<=\d)\.?[º°ª]")
# dateparser reads "Friday" as the next one, but not beside an article or these words for "next".
_FILLER = re.compile(r"^(el|am|n[ao]) |(pr[oó]xim[oa]|nächsten|kommenden) | prochain$| que v\w+$")
_SYNONYMS = {
    "en": {"half a year": "6 months"},
    "es": {"medio año": "6 meses", "la semana que viene": "en 1 semana",
           "el mes que viene": "en 1 mes"},
    "ja": {" ": "", "の": "", "ヶ": "か", "ケ": "か", "カ": "か", "半年": "6か月"},
    "ko": {"뒤": "후", "주일": "주", "반년": "6개월"},
    "pt": {"daqui a ": "em ", "dentro de ": "em "},
    "zh": {" ": "", "号": "日", "个星期": "周", "星期": "周", "半年": "6个月"},
}  # fmt: skip
# Before a month or a day, dateparser would drop what follows these, or add it as a length of time.
_YEARS_AHEAD = {"今年": 0, "올해": 0, "明年": 1, "来年": 1, "내년": 1, "后年": 2, "再来年": 2}
_MONTHS_AHEAD = {"今月": 0, "本月": 0, "这个月": 0, "来月": 1, "下月": 1, "下个月": 1, "다음 달": 1}
_AHEAD = re.compile(rf"^({'|'.join(_YEARS_AHEAD | _MONTHS_AHEAD)}) ?(?=\d)")
_NEXT_WEEK = re.compile(r"^(下(?=周.$)|来週(?=.曜日?$)|다음 ?주 ?(?=.요일$))|(?<=day) next week$")
_END_OF_MONTH = re.compile(
    r"^((at |by )?(the )?end of|(a )?fin(ale)?s? de|(no )?(fim|final) de|fin|ende) "
    r"|(?<=[月월]) ?[底末말]$"
)
_FIRST_WEEK = re.compile(
    r"^((the )?(first week|start|beginning) of|early|(a )?principios de|(no )?início de"
    r"|début|anfang) |(?<=[月월]) ?(初め?|上旬|초)$"
)
_MID_MONTH = re.compile(
    r"^((the )?middle of|mid|(a |em )?me(di)?ados de|mi|mitte)[ -]|(?<=[月월]) ?(中旬?|중순)$"
)
# The days that each part of a month may mean. 31 stands for its last.
_PARTS_OF_A_MONTH = {_END_OF_MONTH: (31,), _FIRST_WEEK: (1, 7), _MID_MONTH: (11, 20)}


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
        if own != language.ENGLISH and (found := _readings_in(text, own, now)):
            return found
    return _readings_in(text, language.ENGLISH, now)


def _readings_in(text: str, code: str, now: datetime) -> list[date]:
    plain = _plainly(text, code)
    # As it stands first, since a word such as the French "sept" is not always a number.
    if (found := _plain_readings(plain, code, now)) or code == language.ENGLISH:
        return found
    return _plain_readings(in_digits(plain, code), code, now)


def _plain_readings(text: str, code: str, now: datetime) -> list[date]:
    text = _with_its_year(text, code, now)
    found = _qualified(text, code, now) or _readings(text, code, now)
    return found or _readings(_FILLER.sub("", text), code, now)


def _plainly(text: str, code: str) -> str:
    """Returns the text in the words that dateparser knows."""
    text = unicodedata.normalize("NFKC", _ORDINAL_MARK.sub("", text)).lower()
    if code == language.CHINESE:
        text = chinese.simplified(well_formed(text))
    for usual, known in _SYNONYMS.get(code, {}).items():
        text = text.replace(usual, known)
    return text


def _with_its_year(text: str, code: str, now: datetime) -> str:
    """Returns a Chinese, Japanese or Korean date with its year in digits."""
    year_mark, month_mark = ("년 ", "월 ") if code == "ko" else ("年", "月")
    if found := _AHEAD.match(text):
        word, rest = found[1], text[found.end() :]
        if word in _YEARS_AHEAD:
            return f"{now.year + _YEARS_AHEAD[word]}{year_mark}{rest}"
        year, month = divmod(now.year * 12 + now.month - 1 + _MONTHS_AHEAD[word], 12)
        return f"{year}{year_mark}{month + 1}{month_mark}{rest}"
    if found := _MONTH_AND_DAY.match(text):  # With no year, it reads 3月 as three months.
        is_past = (int(found[1]), int(found[2])) < (now.month, now.day)
        return f"{now.year + is_past}年{text}"
    return text


def _qualified(text: str, code: str, now: datetime) -> list[date]:
    """Reads a day of next week or a part of a month, of which dateparser knows only the rest."""
    if _NEXT_WEEK.search(text):
        sunday = now + timedelta(days=6 - now.weekday())
        return _readings(_NEXT_WEEK.sub("", text), code, sunday)
    last_month = now - timedelta(days=now.day)  # or this month's name would mean next year's
    for part, days in _PARTS_OF_A_MONTH.items():
        if part.search(text):
            match _readings(part.sub("", text), code, last_month):
                case [first, last] if first == last.replace(day=1):
                    return [last.replace(day=min(day, last.day)) for day in days]
    return []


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
