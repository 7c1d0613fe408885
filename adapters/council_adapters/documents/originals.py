"""Uploaded files as they came, in a folder or in S3-compatible storage."""

import asyncio
import os
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import Path

from council_core.errors import CouncilError, MissingExtra
from council_core.ports.documents import Originals

_KEY = re.compile(r"[A-Za-z0-9-]{1,200}")


def originals_at(location: str) -> Originals:
    """Returns the store at a folder or `s3://bucket/prefix`, without touching it yet."""
    if re.match(r"s3://[^/]", location):
        return BucketOriginals(location)
    if "://" in location or not location.strip():
        raise CouncilError("INVALID_ORIGINALS")
    return FolderOriginals(Path(location).expanduser())


class FolderOriginals:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    async def put(self, key: str, data: bytes) -> None:
        with self._explained():
            await asyncio.to_thread(self._write, self._folder / _checked(key), data)

    async def get(self, key: str) -> bytes | None:
        with self._explained(), suppress(FileNotFoundError):
            return await asyncio.to_thread((self._folder / _checked(key)).read_bytes)
        return None

    async def delete(self, key: str) -> None:
        with self._explained():
            await asyncio.to_thread((self._folder / _checked(key)).unlink, missing_ok=True)

    def _write(self, path: Path, data: bytes) -> None:
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Written beside its place and then renamed, so that nobody reads half a file.
        descriptor, draft = tempfile.mkstemp(dir=self._folder, prefix=".")
        try:
            with os.fdopen(descriptor, "wb") as file:
                file.write(data)
                file.flush()
                os.fsync(descriptor)
            Path(draft).replace(path)
        finally:
            Path(draft).unlink(missing_ok=True)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise CouncilError("ORIGINALS_UNAVAILABLE.folder", cause=error.strerror) from error


class BucketOriginals:
    """Keys, region and endpoint come from the usual AWS_* variables."""

    def __init__(self, url: str) -> None:
        try:
            from obstore.exceptions import BaseError
            from obstore.store import S3Store
        except ImportError as error:
            raise MissingExtra("Keeping files in S3", "s3") from error

        self._errors = (BaseError, OSError)
        bucket, _, prefix = url.removeprefix("s3://").partition("/")
        names = ("AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL", "AWS_ENDPOINT")
        endpoint = next(filter(None, map(os.environ.get, names)), "")
        self._store = S3Store(
            bucket,
            prefix=prefix.strip("/") or None,
            client_options={"allow_http": endpoint.startswith("http://")},
            retry_config={"max_retries": 3, "retry_timeout": timedelta(seconds=30)},
        )

    async def put(self, key: str, data: bytes) -> None:
        with self._explained():
            await self._store.put_async(_checked(key), data, use_multipart=False)

    async def get(self, key: str) -> bytes | None:
        with self._explained(), suppress(FileNotFoundError):
            found = await self._store.get_async(_checked(key))
            return bytes(await found.bytes_async())
        return None

    async def delete(self, key: str) -> None:
        with self._explained(), suppress(FileNotFoundError):
            await self._store.delete_async(_checked(key))

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except self._errors as error:
            cause = type(error).__name__
            raise CouncilError("ORIGINALS_UNAVAILABLE.bucket", cause=cause) from error


def _checked(key: str) -> str:
    if not _KEY.fullmatch(key):
        raise ValueError("A key is up to 200 letters, digits and dashes.")
    return key
