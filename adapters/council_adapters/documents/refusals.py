"""The limits on a file, and what its author is told when it cannot be read."""

from council_core.ports.documents import MAX_FILE_BYTES, MAX_PAGES, Unreadable

MB = 1024 * 1024
MAX_UNPACKED_BYTES = 200 * MB
MAX_CHARACTERS = 10_000_000
MAX_PIXELS = 64_000_000

_SPLIT = "Split it, or send only the part that matters."


class Refusal(Exception):
    """Why something cannot be read, as the rest of a sentence that begins with its name."""

    def __init__(self, code: str, reason: str) -> None:
        super().__init__(code, reason)
        self.code = code
        self.reason = reason

    def of(self, name: str) -> Unreadable:
        shown = name if len(name) <= 120 else f"{name[:80]}…{name[-30:]}"
        return Unreadable(self.code, f"“{shown}” {self.reason}")


def empty() -> Refusal:
    return Refusal("FILE_EMPTY", "holds no text. Check that it was saved, and send it again.")


def scanned() -> Refusal:
    return Refusal(
        "FILE_SCANNED",
        "holds only scanned pages or pictures, with no text. "
        "Run it through text recognition (OCR), or send the pages that matter as images.",
    )


def encrypted() -> Refusal:
    return Refusal("FILE_ENCRYPTED", "is encrypted. Save a copy without a password and send that.")


def corrupt(kind: str) -> Refusal:
    return Refusal(
        "FILE_CORRUPT",
        f"is corrupt or incomplete: it does not open as {kind}. Save or download it again.",
    )


def legacy() -> Refusal:
    return Refusal(
        "FILE_LEGACY",
        "is in an old Office format. Save it as .docx, .xlsx, .pptx or PDF and send that.",
    )


def unsupported(what: str = "in an unknown format") -> Refusal:
    return Refusal(
        "FILE_UNSUPPORTED",
        f"is {what}, which Council cannot read. Send text, Markdown, CSV, JSON, HTML, PDF, "
        ".docx, .xlsx, .pptx, or a PNG or JPEG image.",
    )


def missing_extra() -> Refusal:
    return Refusal(
        "MISSING_EXTRA",
        "needs Council's optional 'documents' part. Paste its text instead, or ask whoever "
        "runs Council to install it with: pip install '.[documents]'",
    )


def too_large() -> Refusal:
    return Refusal("FILE_TOO_LARGE", f"is over the limit of {MAX_FILE_BYTES // MB} MB. {_SPLIT}")


def too_many_pages(count: int, unit: str = "pages") -> Refusal:
    return Refusal(
        "TOO_MANY_PAGES", f"has {count:,} {unit}, and the limit is {MAX_PAGES:,}. {_SPLIT}"
    )


def too_large_unpacked(size: int) -> Refusal:
    return Refusal(
        "TOO_LARGE_UNPACKED",
        f"unpacks to {size / MB:,.0f} MB, and the limit is {MAX_UNPACKED_BYTES // MB} MB. {_SPLIT}",
    )


def too_much_text() -> Refusal:
    return Refusal(
        "TOO_MUCH_TEXT", f"holds more than the limit of {MAX_CHARACTERS:,} characters. {_SPLIT}"
    )


def too_many_pixels() -> Refusal:
    return Refusal(
        "TOO_MANY_PIXELS",
        f"is over the limit of {MAX_PIXELS // 1_000_000} megapixels. Crop it or scale it down.",
    )


def too_slow(seconds: float) -> Refusal:
    return Refusal("READ_TIMEOUT", f"was not read within the limit of {seconds:g} s. {_SPLIT}")


def out_of_memory(limit: int) -> Refusal:
    return Refusal(
        "READ_OUT_OF_MEMORY", f"needs more than the limit of {limit // MB:,} MB of memory. {_SPLIT}"
    )


def crashed() -> Refusal:
    return Refusal(
        "READ_FAILED",
        "stopped the program that reads it: it is corrupt or too complex. "
        "Save it again, or paste its text.",
    )


def login_wall() -> Refusal:
    return Refusal(
        "LINK_LOGIN", "is behind a login. Download the file or copy the text, and send that."
    )


class TextBudget:
    """Counts text as it is extracted, so that too much is refused before it is all read."""

    def __init__(self) -> None:
        self._left = MAX_CHARACTERS

    def spend(self, text: str) -> str:
        self._left -= len(text)
        if self._left < 0:
            raise too_much_text()
        return text
