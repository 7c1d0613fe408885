"""Files that hold other files: ZIP archives, and e-mails with their attachments."""

import email
import email.policy
import io
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import PurePosixPath
from typing import Any

from council_adapters.documents import formats
from council_adapters.documents.decoding import one_line
from council_adapters.documents.limits import MAX_INNER_FILES
from council_adapters.documents.parsers.outline import Outline
from council_adapters.documents.parsers.source import Source
from council_core.ports.documents import Unreadable
from council_core.reasons import Reason

_HEADERS = ("From", "To", "Cc", "Date", "Subject")
_ENCRYPTED = {"multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime"}
_LIMITS_OF_THE_WHOLE = {"TOO_MUCH_TEXT", "TOO_LARGE_UNPACKED"}
_LOGO_BYTES = 10_000
_MOST_NAMED = 3

InnerFile = tuple[str, Callable[[], bytes]]
"""A name, and a way to get the content."""


def read_zip(source: Source, outline: Outline) -> None:
    if outline.is_inner:
        raise Unreadable("FILE_UNSUPPORTED.nested")
    archive = zipfile.ZipFile(io.BytesIO(source.data))
    entries = [entry for entry in archive.infolist() if not _is_clutter(entry)]
    if any(entry.flag_bits & 1 for entry in entries):
        raise Unreadable("FILE_ENCRYPTED")
    _add_files([(each.filename, partial(archive.read, each)) for each in entries], outline)


def read_email(source: Source, outline: Outline) -> None:
    data = source.data.removeprefix(b"\xef\xbb\xbf")
    message: Any = email.message_from_bytes(data, policy=email.policy.default)
    if message.get_content_type() in _ENCRYPTED:
        raise Unreadable("FILE_ENCRYPTED.email")
    _add_headers({name: message[name] for name in _HEADERS}, outline)
    files: list[InnerFile] = []
    for part in _leaves(message):
        content, name = _content(part), part.get_filename()
        if part.get_content_maintype() == "text" and not name:
            kind, charset = part.get_content_type(), part.get_content_charset()
            _add_body(Source("body", content, None, kind, charset), outline)
        elif not (part["Content-ID"] and len(content) < _LOGO_BYTES):
            forwarded = part.get_content_maintype() == "message"
            files.append(
                (name or ("message.eml" if forwarded else "attachment"), partial(bytes, content))
            )
    if any(part.defects for part in message.walk()):
        outline.warn(Reason.of("PARTLY_READ.damaged"))
    _add_files(files, outline)


def read_outlook(source: Source, outline: Outline) -> None:
    from oxmsg import Message

    message = Message.load(source.data)
    if message.message_class == "IPM.Note.SMIME":
        raise Unreadable("FILE_ENCRYPTED.email")
    to = ", ".join(f"{each.name} <{each.email_address}>" for each in message.recipients)
    headers = {"From": message.sender, "To": to, "Date": message.sent_date}
    _add_headers({**headers, "Subject": message.subject}, outline)
    body, kind = message.html_body or message.body or "", "html" if message.html_body else "plain"
    _add_body(Source("body", body.encode(), None, f"text/{kind}", "utf-8"), outline)
    if not body:
        outline.warn(Reason.of("PARTLY_READ.no_body"))
    files: list[InnerFile] = []
    for each in message.attachments:
        name = each.file_name or "attachment"
        if each.attached_by_value:
            files.append((name, partial(bytes, each.file_bytes or b"")))
        else:
            outline.warn(Reason.of("FILE_UNSUPPORTED.nested", name=one_line(name)))
    _add_files(files, outline)


def _is_clutter(entry: zipfile.ZipInfo) -> bool:
    path = PurePosixPath(entry.filename)
    made_by_the_system = path.name in {".DS_Store", "Thumbs.db", "desktop.ini"}
    return entry.is_dir() or made_by_the_system or "__MACOSX" in path.parts


def _leaves(part: Any) -> Iterator[Any]:
    """Yields a message's bodies and attachments. Of alternatives, the last is the richest."""
    if part.get_content_maintype() != "multipart" or not part.is_multipart():
        yield part
        return
    inner = list(part.iter_parts())
    match part.get_content_subtype():
        case "alternative":
            inner = [each for each in inner if each.get_content_type() != "text/calendar"][-1:]
        case "signed":
            inner = inner[:1]
    for each in inner:
        yield from _leaves(each)


def _content(part: Any) -> bytes:
    return bytes(part.get_payload(0) if part.is_multipart() else part.get_payload(decode=True))


def _add_headers(headers: dict[str, object], outline: Outline) -> None:
    outline.add("\n".join(f"{name}: {value}" for name, value in headers.items() if value))


def _add_body(body: Source, outline: Outline) -> None:
    if not body.data.strip():
        return
    if body.media_type == "text/html":
        from council_adapters.documents.parsers import webpages

        webpages.read(body, outline)
    else:
        outline.add(body.text(outline))


def _add_files(files: Sequence[InnerFile], outline: Outline) -> None:
    """Adds each file that can be read, and a warning for each that cannot."""
    if len(files) > MAX_INNER_FILES:
        raise Unreadable("TOO_MANY_FILES", count=len(files), limit=MAX_INNER_FILES)
    refusals = []
    for path, content in files:
        name = one_line(path)
        try:
            if outline.is_inner:
                raise Unreadable("FILE_UNSUPPORTED.nested")
            inner = Outline(outer=outline)
            formats.parse_into(Source(name, content()), inner)
            outline.include(name, inner)
        except (zipfile.BadZipFile, zlib.error, NotImplementedError):
            refusals.append(Reason.of("READ_FAILED", name=name))
        except Unreadable as refusal:
            if refusal.code in _LIMITS_OF_THE_WHOLE:
                raise
            refusals.append(Reason.of(refusal.reason.key, name=name, **refusal.reason.params))
    if refusals and outline.is_empty and not outline.is_inner:
        raise Unreadable("FILE_EMPTY.inside", first=refusals[0])
    for reason in refusals[:_MOST_NAMED]:
        outline.warn(reason)
    if rest := refusals[_MOST_NAMED:]:
        outline.warn(Reason.of("PARTLY_READ.files", names=tuple(r.params["name"] for r in rest)))
