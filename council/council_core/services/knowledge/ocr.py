"""Reads a file's scans by OCR, for members that cannot see them and for search."""

import asyncio
from dataclasses import replace
from typing import NamedTuple

from council_core.ports.documents import (
    Reader,
    Reading,
    Scan,
    Section,
    Unreadable,
    both_warnings,
)
from council_core.reasons import Reason

OCR_SECONDS = 60
"""For all the scans of a file, since a round waits for it."""
_MARK = "[Read by OCR, which can misread letters and figures]"


class Recognized(NamedTuple):
    reading: Reading
    """With a section for each scan that gave text."""
    missed: list[Scan]
    obstacle: Reason | None = None
    """Why OCR stopped early, if a person can do something about it."""


def scans_of(reading: Reading) -> list[Scan]:
    """Returns a file's scans. A file that is a picture has one, with no locator."""
    return [Scan("", reading.image)] if reading.image else list(reading.scans)


async def recognize(reader: Reader, reading: Reading) -> Recognized:
    """Adds the text of as many scans as the time allows, each marked as OCR."""
    texts: dict[Scan, str] = {}
    obstacle = None
    try:
        async with asyncio.timeout(OCR_SECONDS):
            for scan in scans_of(reading):
                texts[scan] = await reader.recognize(reading.title, scan.image)
    except TimeoutError:
        obstacle = Reason.of("PARTLY_READ.ocr_time", seconds=OCR_SECONDS)
    except Unreadable as refusal:
        obstacle = refusal.reason
    sections = [
        Section(f"{scan.locator} (OCR)" if scan.locator else "OCR", f"{_MARK}\n{text}")
        for scan, text in texts.items()
        if text
    ]
    if sections:
        warning = both_warnings(reading.warning, Reason.of("PARTLY_READ.ocr"))
        reading = replace(reading, sections=[*reading.sections, *sections], warning=warning)
    return Recognized(reading, [s for s in scans_of(reading) if not texts.get(s)], obstacle)


async def as_text(reader: Reader, reading: Reading) -> Reading:
    """Returns a reading for where no picture can go, with a warning of the scans it lacks."""
    reading, missed, obstacle = await recognize(reader, reading)
    return without(reading, missed, obstacle)


def without(reading: Reading, missed: list[Scan], obstacle: Reason | None) -> Reading:
    """Returns the reading with a warning that nobody gets these scans.

    Raises:
        Unreadable: They are all that the file holds.
    """
    if not missed or reading.image:
        return reading
    if not reading.sections and len(missed) == len(reading.scans):
        raise Unreadable("FILE_SCANNED.unread", name=reading.title, obstacle=obstacle)
    locators = tuple(scan.locator for scan in missed)
    warning = Reason.of("PARTLY_READ.scans", locators=locators, obstacle=obstacle)
    return replace(reading, warning=both_warnings(reading.warning, warning))
