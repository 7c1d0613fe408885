"""What the readers share: opening a file, naming its faults, and telling when answers match."""

import re
from decimal import Decimal
from pathlib import Path
from typing import Any

from council_adapters.documents.decoding import Decoded, decode
from council_core.errors import CouncilError
from council_core.reasons import Reason

MAX_BYTES = 50 * 1024 * 1024

_NUMBER = re.compile(r"([-+]?)[$€£]?(\d+|[1-9]\d{0,2}(?:,\d{3})+)?(?:\.(\d+))?")
_EXPONENT = re.compile(r"[-+]?\d(?:\.\d+)?e[-+]?\d{1,2}")
_SPACED_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}(?: \d{3})+(?:[.,]\d+)?")
# Not NFKC, which would also turn 2² into 22.
_PLAIN_FORMS = {ord("−"): ord("-")} | {code + 0xFEE0: code for code in range(ord("!"), 0x7F)}
_BRACKETED_LETTER = re.compile(r"\(?([a-z])\)")


class BadEvaluationFile(CouncilError):
    def __init__(self, path: Path, variant: str, line: int | None = None, **params: Any) -> None:
        where = Reason.of("BAD_EVAL_FILE.line", file=path.name, line=line) if line else path.name
        super().__init__(f"BAD_EVAL_FILE.{variant}", where=where, **params)


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise BadEvaluationFile(path, "unreadable", cause=error.strerror) from error
    if len(data) > MAX_BYTES:
        raise BadEvaluationFile(path, "too_large", megabytes=MAX_BYTES >> 20)
    return data


def read_text(path: Path) -> Decoded:
    try:
        return decode(read_bytes(path))
    except UnicodeDecodeError:
        raise BadEvaluationFile(path, "not_text") from None


def field_name(text: str) -> str:
    """Returns one spelling for "Question ID", "question-id" and "questionId"."""
    return re.sub(r"[\W_]+", "", text.casefold())


def label_key(label: str) -> str:
    """Returns one spelling for "Logic", "logic." and full-width "ｌｏｇｉｃ"."""
    text = " ".join(label.translate(_PLAIN_FORMS).casefold().split())
    return text.removesuffix(".") or text


def answer_key(answer: str) -> str:
    """Returns one spelling for answers that mean the same: "b" and "(B)", "$1,000" and "1000"."""
    text = label_key(answer)
    if letter := _BRACKETED_LETTER.fullmatch(text):
        return letter[1]
    if _EXPONENT.fullmatch(text):
        text = format(Decimal(text), "f")
    elif _SPACED_THOUSANDS.fullmatch(text):
        text = text.replace(" ", "")
    if not (number := _NUMBER.fullmatch(text)) or not any(number.group(2, 3)):
        return text
    sign, whole, fraction = number.groups("")
    digits = f"{whole.replace(',', '').lstrip('0') or 0}.{fraction}".rstrip("0").rstrip(".")
    return f"-{digits}" if sign == "-" and digits != "0" else digits


def quoted(text: str) -> str:
    """Returns a cell in quotes, short enough for an error message."""
    return f'"{text}"' if len(text) <= 60 else f'"{text[:60]}…"'
