"""Structured logs on standard error: readable on a terminal, and JSON lines anywhere else."""

import logging
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TextIO

import structlog
from structlog.typing import EventDict

from council_adapters.observability import redaction

_STANDARD_FIELDS = {*vars(logging.makeLogRecord({})), "message", "asctime"}


@contextmanager
def structured_logs(level: str, secrets: Iterable[str]) -> Iterator[None]:
    """Sends every log record to standard error, redacted.

    Libraries log warnings and errors only, and their information too when `level` is debug.
    """
    ours = logging.getLevelNamesMapping()[level.upper()]
    theirs = logging.INFO if ours == logging.DEBUG else max(ours, logging.WARNING)
    root = logging.getLogger()
    levels = {root: theirs} | {logging.getLogger(name): ours for name in redaction.OUR_PACKAGES}
    before = {logger: logger.level for logger in levels}

    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_Formatter(redaction.Secrets(secrets), sys.stderr))
    root.addHandler(handler)
    for logger, chosen in levels.items():
        logger.setLevel(chosen)
    logging.captureWarnings(True)  # pydantic's quote the value that they are about.
    try:
        yield
    finally:
        logging.captureWarnings(False)
        for logger, chosen in before.items():
            logger.setLevel(chosen)
        root.removeHandler(handler)


class _Formatter(logging.Formatter):
    """Renders a record, redacted. structlog's formatter fills in arguments too early for that."""

    def __init__(self, secrets: redaction.Secrets, stream: TextIO) -> None:
        super().__init__()
        readable = stream.isatty()
        self._processors = (
            structlog.contextvars.merge_contextvars,
            structlog.processors.TimeStamper("%H:%M:%S" if readable else "iso", utc=not readable),
            partial(_without, secrets),
        )
        self._render = (
            structlog.dev.ConsoleRenderer() if readable else structlog.processors.JSONRenderer()
        )

    def format(self, record: logging.LogRecord) -> str:
        fields = _fields(record)
        for processor in self._processors:
            fields = processor(None, fields["level"], fields)
        return str(self._render(None, fields["level"], fields))


def _fields(record: logging.LogRecord) -> EventDict:
    fields: EventDict = {
        "event": redaction.message(record),
        "level": record.levelname.lower(),
        "logger": record.name,
    }
    if redaction.is_ours(record):
        for name, value in vars(record).items():
            if name not in _STANDARD_FIELDS:
                fields.setdefault(name, redaction.shown(value, ours=True))
    else:
        fields["at"] = f"{record.filename}:{record.lineno}"
    if record.exc_info and (error := record.exc_info[1]):
        fields["exception"] = redaction.trace(error)
    return fields


def _without(secrets: redaction.Secrets, _: object, __: str, fields: EventDict) -> EventDict:
    return {k: secrets.hide(v) if isinstance(v, str) else v for k, v in fields.items()}
