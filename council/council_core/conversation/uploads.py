"""The files that come with a message: naming them, and telling which an edit removed."""

import re
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass

from council_core.conversation.links import is_link
from council_core.domain.debate.evidence import LONG_TEXT
from council_core.ports.documents import MAX_FILE_BYTES, Unreadable
from council_core.text import clip

MAX_FILES = 10


@dataclass(frozen=True)
class Upload:
    """A file that a person sent, which is fetched only when it is read."""

    name: str
    size: int
    download: Callable[[], Awaitable[bytes]]
    """Raises CouncilError, naming the cause, if the file cannot be had."""

    @classmethod
    def of(cls, name: str, data: bytes) -> "Upload":
        async def download() -> bytes:
            return data

        return cls(name, len(data), download)

    async def read(self) -> bytes:
        if self.size > MAX_FILE_BYTES:
            limit = MAX_FILE_BYTES // 2**20
            raise Unreadable("FILE_TOO_LARGE.upload", name=self.name, megabytes=limit)
        return await self.download()


def by_unique_name(uploads: Sequence[Upload]) -> dict[str, Upload]:
    """Returns the uploads by names that tell them apart: pasted pictures are all image.png."""
    found: dict[str, Upload] = {}
    for place, upload in enumerate(uploads, 1):
        name = clip(upload.name, 200) or "file"
        found[f"{name} ({place})" if name in {*found, LONG_TEXT} else name] = upload
    return found


def files_among(names: Iterable[str]) -> list[str]:
    """Returns those of a piece's things to read that are files."""
    return [name for name in names if name != LONG_TEXT and not is_link(name)]


def removed_files(held: Sequence[str], uploads: Sequence[Upload]) -> list[str]:
    """Returns which of a message's files it no longer has. Files of one name go together."""
    if len(uploads) >= len(held):
        return []
    missing = Counter(map(_own_name, held)) - Counter(map(_own_name, by_unique_name(uploads)))
    return [name for name in held if _own_name(name) in missing]


def _own_name(unique: str) -> str:
    return re.sub(r" \(\d+\)$", "", unique)


def namesakes_to_reread(held: Sequence[str], uploads: Sequence[Upload]) -> dict[str, Upload]:
    """Returns the files that went only because a namesake was removed, under names not yet used."""
    doubtful = set(map(_own_name, removed_files(held, uploads)))
    left = by_unique_name(uploads)
    return {
        f"{_own_name(name)} ({place})": left[name]
        for place, name in enumerate(left, len(held) + 1)
        if _own_name(name) in doubtful
    }
