"""Downloading the files that people share."""

import re
from urllib.parse import urljoin, urlsplit

import aiohttp

from council_adapters.slack import Json
from council_adapters.slack.api import FAILURES, Api, NoAnswer, proxy_for, retry_later, with_retries
from council_adapters.slack.rendering.markup import as_typed
from council_core.conversation.uploads import Upload
from council_core.ports.documents import MAX_FILE_BYTES, Unreadable

MAX_REDIRECTS = 3
_SLACK_HOSTS = (".slack.com", ".slack-gov.com")
_SIGN_IN = re.compile(rb"<html.*(sign|log) ?in", re.IGNORECASE | re.DOTALL)
_TIMEOUT = aiohttp.ClientTimeout(total=120, connect=10)


def upload(api: Api, file: Json) -> Upload:
    """Returns a shared file as an upload, which calls Slack only once it is read."""
    name = file.get("name") or file.get("title") or "file"
    if is_canvas(file):
        name = f"{as_typed(file.get('title') or name)} (canvas)"

    async def download() -> bytes:
        try:
            # From another organisation, a file arrives as no more than its id.
            whole = file if "url_private" in file else await _look_up(api, file["id"])
            return await with_retries(lambda: _download(api, name, whole), repeatable=True)
        except FAILURES:
            cause = "FILE_UNAVAILABLE.slack_canvas" if is_canvas(file) else "FILE_UNAVAILABLE.slack"
            raise Unreadable(cause, name=name) from None

    return Upload(name, file.get("size", 0), download)


def is_canvas(file: Json) -> bool:
    named = file.get("filetype") in {"quip", "canvas"}
    return named or file.get("mimetype") == "application/vnd.slack-docs"


async def with_name(api: Api, file: Json) -> Json:
    """Returns the file with its name, looked up if need be, which says how to read it."""
    try:
        return file if "name" in file else await _look_up(api, file["id"])
    except FAILURES:
        return file


def may_have_token(url: str, api_base: str) -> bool:
    """Whether the address is Slack's own or the API base's, so the token may be sent there."""
    asked, base = urlsplit(url), urlsplit(api_base)
    at_slack = asked.scheme == "https" and f".{asked.netloc}".endswith(_SLACK_HOSTS)
    plain = not any(mark in asked.netloc for mark in "@\\")
    return plain and (at_slack or asked[:2] == base[:2])


async def _look_up(api: Api, file: str) -> Json:
    found: Json = (await api.read("files_info", file=file))["file"]
    return found


async def _download(api: Api, name: str, file: Json) -> bytes:
    url = file.get("url_private_download") or file.get("url_private") or ""
    headers = {"Authorization": f"Bearer {api.token}"}
    try:
        for _ in range(MAX_REDIRECTS + 1):
            if not may_have_token(url, api.base):
                raise Unreadable("FILE_UNAVAILABLE.slack_elsewhere", name=name)
            async with api.session.get(
                url, headers=headers, allow_redirects=False, proxy=proxy_for(url), timeout=_TIMEOUT
            ) as answer:
                if "Location" not in answer.headers:
                    return await _content(answer, name, file)
                url = urljoin(url, answer.headers["Location"])
    except (aiohttp.ClientError, TimeoutError):
        raise NoAnswer from None
    raise Unreadable("FILE_UNAVAILABLE.slack_login_page", name=name)


async def _content(answer: aiohttp.ClientResponse, name: str, file: Json) -> bytes:
    if answer.status == 429:
        raise retry_later(answer.headers)
    answer.raise_for_status()
    data = bytearray()
    async for piece in answer.content.iter_any():
        data += piece
        if len(data) > MAX_FILE_BYTES:
            limit = MAX_FILE_BYTES // 2**20
            raise Unreadable("FILE_UNAVAILABLE.slack_too_large", name=name, megabytes=limit)
    if is_canvas(file):
        return _canvas_page(bytes(data), name)
    # Slack answers a token that it dislikes with 200 and its login page. A page that someone
    # really shared has the size that Slack stated.
    is_page = answer.content_type == "text/html" or data[:14].lower() == b"<!doctype html"
    if is_page and len(data) != file.get("size"):
        raise Unreadable("FILE_UNAVAILABLE.slack_login_page", name=name)
    return bytes(data)


def _canvas_page(data: bytes, name: str) -> bytes:
    """Returns a canvas as a whole page. Slack sends a fragment, and not of the size it stated."""
    if b"quip-canvas-content" not in data and _SIGN_IN.search(data):
        raise Unreadable("FILE_UNAVAILABLE.slack_canvas", name=name)
    return b'<!doctype html><meta charset="utf-8">' + data
