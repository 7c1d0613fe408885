"""The limits on what a file may unpack to."""

from council_core.ports.documents import Unreadable

MB = 1024 * 1024
MAX_UNPACKED_BYTES = 200 * MB
MAX_CHARACTERS = 10_000_000
MAX_PIXELS = 64_000_000
MAX_INNER_FILES = 50
MAX_SCANS = 20


class Budget:
    """Counts what a file and those inside it give, so that too much is refused early."""

    def __init__(self) -> None:
        self._characters = 0
        self._unpacked = 0

    def count_text(self, characters: int) -> None:
        self._characters += characters
        if self._characters > MAX_CHARACTERS:
            raise Unreadable("TOO_MUCH_TEXT", limit=MAX_CHARACTERS)

    def count_unpacked(self, size: int) -> None:
        self._unpacked += size
        if self._unpacked > MAX_UNPACKED_BYTES:
            megabytes, limit = self._unpacked / MB, MAX_UNPACKED_BYTES // MB
            raise Unreadable("TOO_LARGE_UNPACKED", megabytes=megabytes, limit=limit)
