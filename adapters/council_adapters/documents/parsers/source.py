"""What a parser is given."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath

from council_adapters.documents.decoding import COMMON, UNICODE, Decoded, decode
from council_adapters.documents.parsers.outline import Outline
from council_core.reasons import Reason

_DECLARATION = re.compile(rb"""(?:charset|coding)\s*[=:]\s*["']?([\w-]+)""", re.IGNORECASE)


@dataclass(frozen=True)
class Source:
    name: str
    data: bytes
    url: str | None = None
    """Where it was fetched from, after redirects. None for an upload."""
    media_type: str | None = None
    charset: str | None = None
    """The encoding that its server declared."""

    @property
    def extension(self) -> str:
        return PurePosixPath(self.name.strip()).suffix.lower().removeprefix(".")

    def decoded(self) -> Decoded:
        """Returns the text. An encoding that its server or first lines name is a candidate."""
        from chardet.registry import lookup_encoding

        own = _DECLARATION.search(self.data, 0, 2048)
        declared = lookup_encoding(self.charset or (own[1].decode() if own else ""))
        # Servers often say Latin-1 of what is UTF-8 or Windows-1252.
        return decode(self.data, (*UNICODE, "cp1252", declared) if declared else COMMON)

    def text(self, outline: Outline) -> str:
        """Returns the text, and warns in the outline if its encoding was guessed."""
        text, guess = self.decoded()
        if guess:
            outline.warn(Reason.of("ENCODING_GUESSED", encoding=guess))
        return text
