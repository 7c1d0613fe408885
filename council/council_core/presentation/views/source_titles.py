"""A source's title for readers. The stored one is its id in prompts, and so is in English."""

import re

from council_core.debate.prompting import discussion
from council_core.presentation.messages import message

_EARLIER_DECISION = re.compile(r"^Earlier decision: (.+)")
_EARLIER_FILE = re.compile(r"^Earlier (.+) \((\d{4}-\d\d-\d\d), its start\)")
_PLACE = re.compile(
    r"(?<=, )(?:(?P<unit>page|slide|picture|cell|line|row) (?P<number>\d+)"
    r"|(?P<units>lines|rows) (?P<first>\d+)–(?P<last>\d+)"
    r"|(?P<part>footnotes|comments and links))(?=(?: \(OCR\))?$)"
)


def source_title(title: str) -> str:
    """Returns a title with our part of it, such as "page 40", in the language being written."""
    if title == discussion.TITLE:
        return message("SOURCE.discussion")
    title = _PLACE.sub(_place, title)
    title = _EARLIER_DECISION.sub(lambda m: message("SOURCE.decision", question=m[1]), title)
    return _EARLIER_FILE.sub(lambda m: message("SOURCE.earlier_file", title=m[1], day=m[2]), title)


def _place(found: re.Match[str]) -> str:
    if found["unit"]:
        return message(f"PLACE_IN_FILE.{found['unit']}", number=found["number"])
    if found["units"]:
        return message(f"SPAN_IN_FILE.{found['units']}", first=found["first"], last=found["last"])
    return message("SOURCE.footnotes" if found["part"] == "footnotes" else "SOURCE.comments")
