"""Turning files and links into text, and text into vectors."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from council_core.errors import CouncilError
from council_core.ports.models import Image
from council_core.reasons import Reason

MAX_FILE_BYTES = 25 * 1024 * 1024
MAX_PAGES = 1000


@dataclass(frozen=True)
class Section:
    locator: str
    """Where a reader would look: "page 40", "slide 3", a sheet's rows, a heading, or nothing."""
    text: str


Cell = str | int | float | bool | None
"""A number where it is unambiguously one, a date as ISO text, and None where it is empty."""


@dataclass(frozen=True)
class Table:
    """A table as rows to compute on."""

    name: str
    """Within its file: a sheet's name, say. Empty if the file is the table, as a CSV is."""
    columns: Sequence[str]
    """Unique. They are its header where that is certain, and otherwise letters."""
    rows: Sequence[Sequence[Cell]]


@dataclass(frozen=True)
class Scan:
    """A page without text, or a picture in an archive or an e-mail."""

    locator: str
    image: Image


@dataclass(frozen=True)
class Reading:
    title: str
    sections: Sequence[Section] = ()
    image: Image | None = None
    """Set instead of `sections` for a picture, scaled to a size that providers accept."""
    warning: Reason | None = None
    """What could not be read of a file that was otherwise fine, such as its charts."""
    tables: Sequence[Table] = ()
    """The tables that `sections` show as text."""
    scans: Sequence[Scan] = ()


def both_warnings(first: Reason | None, second: Reason) -> Reason:
    return Reason.of("PARTLY_READ.both", first=first, second=second) if first else second


class Unreadable(CouncilError):
    """A file or link gave no text."""


class Reader(Protocol):
    async def read(self, name: str, data: bytes) -> Reading:
        """Parse a file off the event loop, under caps on time and memory.

        Raises:
            Unreadable: It is encrypted, corrupt, unknown, empty or over a limit.
        """
        ...

    async def fetch(self, url: str) -> Reading:
        """Read a public address: a page's article text, or the file that is served there.

        Raises:
            Unreadable: Links are off, or it is private, dead, behind a login or over a limit.
        """
        ...

    async def recognize(self, name: str, image: Image) -> str:
        """Return the text in a picture by OCR, which takes seconds. It may hold none.

        Raises:
            Unreadable: OCR is not installed, or it ran over a limit.
        """
        ...


class EmbeddingUnavailable(CouncilError):
    """The embedding model cannot be loaded or reached."""


class Embedder(Protocol):
    name: str
    """Vectors are comparable only with others of the same name."""
    floor: float | None
    """The lowest cosine of related texts, if one was chosen for this model by measuring it."""

    async def price(self) -> float | None:
        """Returns the dollars that a token costs, or None if that is not known."""
        ...

    async def embed(self, texts: Sequence[str]) -> list[list[float]]:
        """Unit-length vectors, computed off the event loop.

        Raises:
            EmbeddingUnavailable: The model cannot be loaded or reached.
        """
        ...


class Originals(Protocol):
    """Uploaded files as they came, by a key of letters, digits and dashes."""

    async def put(self, key: str, data: bytes) -> None: ...

    async def get(self, key: str) -> bytes | None: ...

    async def delete(self, key: str) -> None: ...


@dataclass(frozen=True)
class FileKey:
    """One file of one piece of evidence."""

    debate: str
    evidence: int
    name: str


class UnreadFiles(Protocol):
    """Where uploads wait until they are read, and a lease on each debate that has any to read.

    The write that stores evidence with unread files or links makes its debate's reading due.
    Erasing a debate erases its files.
    """

    async def put(self, key: FileKey, filename: str, data: bytes) -> None: ...

    async def get(self, key: FileKey) -> tuple[str, bytes] | None:
        """Returns a file's own name and its content, or None unless all of it was stored."""
        ...

    async def has(self, key: FileKey) -> bool:
        """Whether all of a file was stored."""
        ...

    async def remove(self, debate: str, evidence: int, name: str | None = None) -> None:
        """Removes one file of a piece of evidence or, with no name, all of them."""
        ...

    async def hold(self, debate: str, until: float) -> None:
        """Keeps other processes from taking over a debate's reading until then."""
        ...

    async def take_due(self, now: float, until: float) -> list[str]:
        """Returns the debates whose reading nobody holds, which the caller now does until then."""
        ...

    async def finish(self, debate: str, held_until: float) -> None:
        """Ends a debate's reading and removes its files, unless more has come meanwhile."""
        ...
