"""Files that are named on the command line."""

import os
import re
from pathlib import Path

from council_core.conversation.links import links_in
from council_core.conversation.uploads import Upload
from council_core.errors import CouncilError
from council_core.ports.documents import MAX_FILE_BYTES

_SUFFIX = r"\.(pdf|docx?|xlsx?|pptx?|csv|txt|md)"
_PATH = re.compile(rf"[./~]\S*|\S+\.[A-Za-z]\w{{1,4}}|.+{_SUFFIX}")


def exists(word: str) -> bool:
    return os.path.isfile(word)  # noqa: PTH113 (Path's raises on a long sentence)


def looks_like_a_path(word: str) -> bool:
    if links_in(word) or len(word) > 255:
        return False
    return os.path.isdir(word) or bool(_PATH.fullmatch(word))  # noqa: PTH112


def names_a_document(word: str) -> bool:
    """Whether it is a path with a document's extension. "~40%" and "Node.js" are not."""
    return looks_like_a_path(word) and bool(re.fullmatch(rf"\S+{_SUFFIX}", word))


def upload(name: str) -> Upload:
    """Reads the file at once, so that a bad path stops the command before it does anything."""
    path = Path(os.path.expanduser(name))  # noqa: PTH111 (Path's raises on ~$Report.docx)
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except FileNotFoundError:
        raise CouncilError("FILE_NOT_FOUND.path", name=as_typed(name)) from None
    except IsADirectoryError:
        raise CouncilError("INVALID_FILE.folder", name=as_typed(name)) from None
    except OSError as error:
        raise CouncilError("INVALID_FILE.path", name=as_typed(name), cause=error.strerror) from None
    return Upload.of(as_typed(path.name), data)


def as_typed(word: str) -> str:
    """Returns an argument decoded as UTF-8, which Python leaves undone in an ASCII locale."""
    return word.encode(errors="surrogateescape").decode(errors="replace")
