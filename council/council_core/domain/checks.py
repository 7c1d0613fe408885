"""Checks: calculations and look-ups that a model asks for, and that code runs."""

from enum import StrEnum
from urllib.parse import urlsplit

from council_core.reasons import Reason
from council_core.record import Record
from council_core.text import one_line

MAX_CHECKS = 20
"""In one debate, counting those that failed or were withdrawn."""


class CheckKind(StrEnum):
    COMPUTE = "compute"
    SEARCH = "search"
    READ = "read"


class CheckRequest(Record):
    kind: CheckKind
    request: str
    """Python, a web query or an address."""
    subject: str = ""
    """What the model says that the result is, such as "SaaS spend in 2026"."""


class WebPage(Record):
    """A search's hit, or the part of a page that was read."""

    title: str
    url: str
    text: str
    date: str = ""
    """When it was published, in the provider's words, if it says."""

    @property
    def site(self) -> str:
        return (urlsplit(self.url).hostname or "").removeprefix("www.")


class Check(CheckRequest):
    """A request that was run, with its result or its error."""

    number: int
    value: str = ""
    """What a computation gave."""
    pages: tuple[WebPage, ...] = ()
    error: Reason | None = None
    member: str | None = None
    """Who asked for it. None is the moderator or the synthesizer."""
    tables: tuple[str, ...] = ()
    """The names of those that it computed on."""
    documents: tuple[str, ...] = ()
    """The document of each of those tables."""
    rests_on: tuple[int, ...] = ()
    """The evidence that it goes with, if that is withdrawn or corrected."""
    for_question: str | None = None
    """The chat message whose question it helped to answer, which it goes with too."""

    @property
    def label(self) -> str:
        return f"C{self.number}"

    @property
    def identity(self) -> tuple[str, ...]:
        """What two checks share if the second would only repeat the first."""
        searched = self.kind is CheckKind.SEARCH
        request = one_line(self.request).casefold() if searched else self.request
        return self.kind, request, *self.documents

    @property
    def result(self) -> str:
        """All that it found, as plain text. Empty if it failed."""
        pages = (
            "\n".join(filter(None, [page.title, page.url, page.date, page.text]))
            for page in self.pages
        )
        return self.value or "\n\n".join(pages)

    @property
    def has_named_figures(self) -> bool:
        """Whether what it computed is a dict."""
        return self.value.startswith("{")

    def title_of(self, page: WebPage) -> str:
        """Returns the title under which one of its pages is cited."""
        return f"{self.label}, {page.site}"

    def erased(self) -> "Check":
        """Returns it with its number and what it rested on, but none of its words."""
        kept = self.model_dump(include={"kind", "number", "rests_on", "for_question"})
        return Check(request="", **kept)
