"""Reads the body of a response in OpenAI's API, whole or as server-sent events."""

import asyncio
import json
import re
from codecs import BOM_UTF8
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any

import aiohttp
import httpx2
from pydantic_core import from_json

from council_adapters.models.direct.pacing import Pacer
from council_adapters.models.failures import Fault
from council_adapters.models.response import ResponseReader
from council_core.domain.failures import Cause
from council_core.reasons import Reason

FIRST_WORDS = 24
"""Characters of an answer that are read the moment that they come, however busy we are."""

_MAX_BYTES = 32 << 20
_REMEMBERED_BYTES = 8 << 10
_DONE = "[DONE]"
_BETWEEN_CHUNKS = re.compile(r"\n(?<=\}\n)(?=\{|\[DONE\])")
_FRAMED_LINE = re.compile(rb"^(data|event|id|retry)?:.*", re.MULTILINE)
# The parser wants a request to name in its errors. Nothing is ever sent to it.
_PLACEHOLDER = httpx2.Request("POST", "/")


async def read_whole(response: aiohttp.ClientResponse, reader: ResponseReader) -> None:
    await add_body(await read_body(response), reader)
    if not (reader.finish or reader.length):
        raise Fault(cause=Cause.MALFORMED)


async def add_body(body: bytes, reader: ResponseReader) -> None:
    if body.removeprefix(BOM_UTF8).lstrip().startswith((b"{", b"[")):
        reader.add(parse(body))
    else:  # Some servers frame an error, or even an answer, as if it were a stream.
        async for event in _events(body + b"\n\n"):
            _add_event(event.data, reader)
        _add_unframed(body, reader)


async def read_events(
    response: aiohttp.ClientResponse, reader: ResponseReader, pacer: Pacer
) -> None:
    done, latest = False, bytearray()

    async def arriving() -> AsyncIterator[bytes]:
        while not done and (received := await _receive(response)):
            latest.extend(received)
            if len(latest) > 2 * _REMEMBERED_BYTES:
                del latest[: latest.rfind(b"\n\n", 0, -_REMEMBERED_BYTES) + 1]
            yield received
            reader.flush()
            if reader.length > FIRST_WORDS and not done:
                await pacer.rest(response)
        yield b"\n\n"  # Ends the last event, if the server did not.

    with pacer.counting():
        try:
            async for event in _events(arriving()):
                done = done or _add_event(event.data, reader)
        except httpx2.SSEError:
            raise Fault(cause=Cause.MALFORMED) from None
    if not reader.finish:
        _add_unframed(bytes(latest), reader)
    if not (done or reader.finish):
        raise Fault(seen=Reason.of("MODEL_FAULT.cut_off"))
    await _drain(response)


async def read_body(response: aiohttp.ClientResponse) -> bytes:
    body = bytearray()
    while received := await _receive(response):
        body += received
    return bytes(body)


def parse(data: str | bytes) -> Any:
    """Returns the JSON that a server sent, or raises a `Fault`."""
    with suppress(ValueError):
        return from_json(data)
    # The slower parser also takes bad UTF-8, and half of a surrogate pair.
    with suppress(ValueError, RecursionError):
        return json.loads(data if isinstance(data, str) else data.decode("utf-8-sig", "replace"))
    raise Fault(cause=Cause.MALFORMED)


def _events(content: bytes | AsyncIterator[bytes]) -> httpx2.EventSource:
    headers = {"Content-Type": "text/event-stream; charset=utf-8-sig"}
    response = httpx2.Response(200, headers=headers, content=content, request=_PLACEHOLDER)
    return httpx2.EventSource(response, max_event_size=_MAX_BYTES)


def _add_event(data: str, reader: ResponseReader) -> bool:
    """Passes an event to the reader, and returns whether it ends the stream."""
    # A server that leaves out the blank lines makes one event of many chunks.
    for chunk in _BETWEEN_CHUNKS.split(data.strip()):
        if chunk == _DONE:
            return True
        if chunk:
            reader.add(parse(chunk))
    return False


def _add_unframed(stream: bytes, reader: ResponseReader) -> None:
    """Passes on what an event parser must ignore: an `error:` line, or bare JSON."""
    text = _FRAMED_LINE.sub(b"", stream).strip()
    if text.startswith(b"{"):
        reader.add(parse(text))
    elif text.startswith(b"error:"):
        error = text.removeprefix(b"error:").strip()
        reader.add({"error": parse(error) if error[:1] == b"{" else error.decode(errors="replace")})


async def _receive(response: aiohttp.ClientResponse) -> bytes:
    if response.content.total_bytes > _MAX_BYTES:
        raise Fault(cause=Cause.MALFORMED)
    return await response.content.readany()


async def _drain(response: aiohttp.ClientResponse) -> None:
    """Reaches the end of the body, if it is near, so that the connection can be used again."""
    if not response.content.at_eof():
        with suppress(TimeoutError, aiohttp.ClientError):
            async with asyncio.timeout(0.02):
                await response.content.readany()
