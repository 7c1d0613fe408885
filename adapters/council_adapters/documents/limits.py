"""The limits on what a file may unpack to."""

from council_core.ports.documents import Unreadable

MB = 1024 * 1024
MAX_UNPACKED_BYTES = 200 * MB
MAX_CHARACTERS = 10_000_000
MAX_PIXELS = 64_000_000


class TextBudget:
    """Counts text as it is extracted, so that too much is refused before it is all read."""

    def __init__(self) -> None:
        self._left = MAX_CHARACTERS

    def spend(self, text: str) -> str:
        self.count(len(text))
        return text

    def count(self, characters: int) -> None:
        self._left -= characters
        if self._left < 0:
            raise Unreadable("TOO_MUCH_TEXT", limit=MAX_CHARACTERS)
