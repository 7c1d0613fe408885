"""What a parser is given."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath

from council_adapters.documents.decoding import Decoded, decode

_DECLARATION = re.compile(rb"""(?:charset|coding)\s*[=:]\s*["']?([\w-]+)""", re.IGNORECASE)


@dataclass(frozen=True)
class Source:
    name: str
    data: bytes
    url: str | None = None
    """Where it was fetched from, after redirects. None for an upload."""
    media_type: str | None = None
    charset: str | None = None

    @property
    def extension(self) -> str:
        return PurePosixPath(self.name.strip()).suffix.lower().removeprefix(".")

    def decoded(self) -> Decoded:
        """The text, by the encoding that its server or its own first lines declare, if any."""
        declared = _DECLARATION.search(self.data, 0, 2048)
        return decode(self.data, self.charset or (declared[1].decode() if declared else None))
