"""The one way in for files and links."""

import asyncio
import re
from collections.abc import Coroutine
from importlib.util import find_spec
from typing import Any

from council_adapters.documents import formats, limits
from council_adapters.documents.addresses import AddressPolicy, is_public
from council_adapters.documents.decoding import one_line
from council_adapters.documents.isolation import parse_apart
from council_adapters.documents.parsers.source import Source
from council_core.ports.documents import MAX_FILE_BYTES, Reading, Unreadable
from council_core.ports.models import Image

_PARSERS = 2
_OCR_MEMORY_FACTOR = 3
_DOWNLOADS = 8
_SMALL_BYTES = 16 * 1024
_SECRETS_IN_LINK = re.compile(r"(?<=//)[^/]*@|[?#].*")


class DocumentReader:
    """The `Reader` port. Time spent waiting for a free parser does not count against a file."""

    def __init__(
        self,
        fetch_links: bool = True,
        *,
        allow_address: AddressPolicy = is_public,
        link_seconds: float = 20,
        parse_seconds: float = 60,
        parse_memory: int = 1024 * limits.MB,
    ) -> None:
        self._fetch_links = fetch_links
        self._allow_address = allow_address
        self._link_seconds = link_seconds
        self._parse_seconds = parse_seconds
        self._parse_memory = parse_memory
        self._parsers = asyncio.Semaphore(_PARSERS)
        self._downloads = asyncio.Semaphore(_DOWNLOADS)
        self._jobs: set[asyncio.Task[Reading]] = set()

    async def read(self, name: str, data: bytes) -> Reading:
        name = one_line(name) or "file"
        return await self._run(name, self._parse(Source(name, data)))

    async def fetch(self, url: str) -> Reading:
        shown = _SECRETS_IN_LINK.sub("", one_line(url))
        return await self._run(shown, self._fetch(url))

    async def recognize(self, name: str, image: Image) -> str:
        try:
            reading = await self._run(name, self._recognize(image))
        except Unreadable as refusal:
            if refusal.code == "FILE_EMPTY":
                return ""
            raise
        return "\n\n".join(section.text for section in reading.sections)

    async def aclose(self) -> None:
        """Cancel whatever is being read, and wait until its processes and sockets are gone."""
        for job in self._jobs:
            job.cancel()
        await asyncio.gather(*self._jobs, return_exceptions=True)

    async def _run(self, name: str, work: Coroutine[Any, Any, Reading]) -> Reading:
        job = asyncio.create_task(work)
        self._jobs.add(job)
        job.add_done_callback(self._jobs.discard)
        try:
            return await job
        except Unreadable as refusal:  # Parsers leave the name for us to fill in.
            shown = name if len(name) <= 120 else f"{name[:80]}…{name[-30:]}"
            raise Unreadable(
                refusal.reason.key, None, name=shown, **refusal.reason.params
            ) from None

    async def _fetch(self, url: str) -> Reading:
        from council_adapters.documents import links  # and so aiohttp, which few commands need

        if not self._fetch_links:
            raise Unreadable("LINKS_OFF")
        # The slot is held while parsing too, which bounds the downloads kept in memory.
        async with self._downloads:
            source = await links.download(url, self._allow_address, self._link_seconds)
            return await self._parse(source)

    async def _recognize(self, image: Image) -> Reading:
        if not find_spec("rapidocr"):
            raise Unreadable("MISSING_EXTRA.ocr")
        source, memory = Source("picture", image.data), _OCR_MEMORY_FACTOR * self._parse_memory
        async with self._parsers:
            return await parse_apart(
                source, formats.Format.OCR, seconds=self._parse_seconds, memory=memory
            )

    async def _parse(self, source: Source) -> Reading:
        if len(source.data) > MAX_FILE_BYTES:
            raise Unreadable("FILE_TOO_LARGE", megabytes=MAX_FILE_BYTES // limits.MB)
        if len(source.data) <= _SMALL_BYTES and await asyncio.to_thread(formats.is_plain, source):
            return await asyncio.to_thread(formats.parse, source)
        async with self._parsers:
            return await parse_apart(source, seconds=self._parse_seconds, memory=self._parse_memory)
