"""Gathering text into sections that a reader can find again."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from council_core.ports.documents import Section
from council_core.reasons import Reason

_SECTION_CHARACTERS = 900


class Outline:
    """Paragraphs in order, a section for each heading."""

    def __init__(self) -> None:
        self._parts: list[tuple[str, list[str]]] = [("", [])]
        self._has_body = False

    def heading(self, title: str) -> None:
        if not title.strip():
            return
        # A heading with nothing under it stays with the next, not as a section of its own.
        above = [] if self._has_body else self._parts.pop()[1]
        self._parts.append((title, [*above, title]))
        self._has_body = False

    def add(self, text: str) -> None:
        if text.strip():
            self._parts[-1][1].append(text)
            self._has_body = True

    def sections(self) -> list[Section]:
        return [Section(title, "\n\n".join(texts)) for title, texts in self._parts if texts]


def numbered_sections(lines: Iterable[tuple[int, str]], unit: str, name: str = "") -> list[Section]:
    """Whole lines, about a passage's worth at a time, located by their numbers."""
    sections = []
    for batch in _batches(lines):
        first, last = batch[0][0], batch[-1][0]
        span = f"{unit} {first}" if first == last else f"{unit}s {first}–{last}"
        text = "\n".join(line for _, line in batch)
        sections.append(Section(f"{name}, {span}" if name else span, text))
    return sections


def _batches(lines: Iterable[tuple[int, str]]) -> Iterator[list[tuple[int, str]]]:
    batch: list[tuple[int, str]] = []
    size = 0
    for number, line in lines:
        if batch and size + len(line) > _SECTION_CHARACTERS:
            yield batch
            batch, size = [], 0
        batch.append((number, line))
        size += len(line) + 1
    if batch:
        yield batch


def picture_warning(numbers: Sequence[int], unit: str) -> Reason | None:
    """Returns a warning that names the pages or slides that gave no text."""
    if not numbers:
        return None
    spans = []
    for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        first, *rest = (number for _, number in run)
        spans.append(f"{first}–{rest[-1]}" if rest else str(first))
    shown = ", ".join(spans[:12])
    others = Reason.of("PARTLY_READ.and_others", numbers=shown, count=len(numbers))
    key = f"PARTLY_READ.{unit}s" if len(numbers) > 1 else f"PARTLY_READ.{unit}"
    return Reason.of(key, numbers=others if spans[12:] else shown)
