"""The parts that a worded brief is made of, and their Markdown."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from council_core.presentation.messages import message
from council_core.presentation.views.phrasing import labelled
from council_core.presentation.views.view import lines

Layout = Literal["lines", "bullets", "numbers"]


@dataclass(frozen=True)
class Point:
    """One item of a section. Its words are Markdown."""

    text: str
    lead: str = ""
    """Who or what the text is about."""
    detail: str = ""
    note: str = ""
    """An aside, which only a surface with room to spare shows."""
    members: tuple[str, ...] = ()
    share: float | None = None
    """An option's part of the whole score, 0 to 1."""
    points: tuple["Point", ...] = ()

    def markdown(self) -> str:
        line = labelled(self.lead, " ".join(filter(None, [self.text, self.detail])))
        under = lines(*(f"- {point.markdown()}" for point in self.points))
        # The blank line keeps the next point out of this one's list.
        return f"{line}\n{under}\n" if under else line


@dataclass(frozen=True)
class Section:
    key: str
    """Its title is the message `SECTION.key`."""
    points: list[Point]
    layout: Layout = "bullets"
    note: str = ""
    subject: str = ""
    """Plain text that follows the title, such as whom a draft is for."""

    @property
    def title(self) -> str:
        return labelled(message(f"SECTION.{self.key}"), self.subject)

    def markdown(self, most: int | None = None) -> str:
        """Returns its points, or the first `most` of them and a count of the rest."""
        items = [point.markdown() for point in self.points]
        if most and len(items) > most:
            items[most:] = [message("BRIEF.more", count=len(items) - most)]
        marker = {"lines": "", "bullets": "- ", "numbers": "{}. "}[self.layout]
        if len(items) == 1:
            marker = ""  # One point is no list.
        return lines(*(marker.format(n) + item for n, item in enumerate(items, 1)))


def points(texts: Iterable[str]) -> list[Point]:
    """Returns a point for each text that is not empty."""
    return [Point(text) for text in texts if text]
