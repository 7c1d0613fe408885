"""Reads a request's body, within limits. Routes do it themselves, after the token is checked."""

import asyncio
import json
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from starlette.datastructures import UploadFile
from starlette.requests import Request
from starlette.types import Message

from council_adapters.schemas import object_schema
from council_core.commands.options import Kind, Option
from council_core.conversation.uploads import MAX_FILES, Upload
from council_core.errors import CouncilError
from council_core.ports.documents import MAX_FILE_BYTES
from council_core.presentation.wire.base import Json

MAX_JSON_BYTES = 2**20
_DISCARD_SECONDS = 2
_MULTIPART = "multipart/form-data"
_FILE_NAME = Option("The file's name", limit=1000, name="file")


async def read_json(request: Request) -> Any:
    """Returns the body as JSON, whatever its content type, since `curl -d` calls it a form."""
    body = await (await _limited(request, MAX_JSON_BYTES)).body()
    try:
        return json.loads(body) if body.strip() else {}
    except json.JSONDecodeError as error:
        raise CouncilError("INVALID_JSON.body_syntax", cause=str(error)) from None
    except UnicodeDecodeError:
        raise CouncilError("INVALID_JSON.body_encoding") from None
    except (ValueError, RecursionError):
        raise CouncilError("INVALID_JSON.body_too_deep") from None


async def read_options(request: Request, *, several_files: bool = False) -> Json:
    """Returns the fields of a JSON object or a multipart form.

    `file` is an `Upload`, or with `several_files` a list of them.
    """
    files: list[Upload] = []
    if request.headers.get("content-type", "").lower().startswith(_MULTIPART):
        given, files = await _read_form(request, MAX_FILES if several_files else 1)
    elif not isinstance(given := await read_json(request), dict):
        raise CouncilError("INVALID_JSON.body_not_an_object")
    if given.pop("file", None):
        raise CouncilError("INVALID_FILE.not_multipart")
    if files:
        given["file"] = files if several_files else files[0]
    return given


def openapi_body(options: Sequence[Option]) -> Json:
    """Returns the OpenAPI description of a body that holds these options."""
    typed = [option for option in options if option.kind is not Kind.FILE]
    content = {"application/json": {"schema": object_schema(typed)}}
    if len(typed) < len(options):
        content[_MULTIPART] = {"schema": object_schema(options)}
    return {"requestBody": {"content": content, "required": any(o.required for o in options)}}


async def _read_form(request: Request, max_files: int) -> tuple[Json, list[Upload]]:
    given: Json = {}
    files = []
    limited = await _limited(request, MAX_FILE_BYTES + MAX_JSON_BYTES)
    async with limited.form(max_files=max_files, max_fields=20) as form:
        for name, value in form.multi_items():
            if not isinstance(value, UploadFile):
                given[name] = value
            elif name != "file":
                raise CouncilError("INVALID_FILE.wrong_field")
            elif (value.size or 0) > MAX_FILE_BYTES:
                raise _too_large()
            elif value.filename or value.size:  # A browser sends an empty part for no file.
                files.append(Upload.of(_FILE_NAME.read(value.filename) or "", await value.read()))
    return given, files


async def _limited(request: Request, limit: int) -> Request:
    """Returns the request with its body capped. It counts, as a chunked body declares no length."""
    if int(request.headers.get("content-length", 0)) > limit:
        await _discard(request)
        raise _too_large()
    received = 0

    async def receive() -> Message:
        nonlocal received
        message = await request.receive()
        if message["type"] == "http.disconnect":
            raise CouncilError("INCOMPLETE_BODY")
        received += len(message.get("body", b""))
        if received > limit:
            if message.get("more_body"):
                await _discard(request)
            raise _too_large()
        return message

    return Request(request.scope, receive)


async def _discard(request: Request) -> None:
    """Drains the body, since a client that is cut off while it sends never reads why."""
    if request.headers.get("connection", "").lower() == "close":
        with suppress(TimeoutError):
            async with asyncio.timeout(_DISCARD_SECONDS):
                while (await request.receive()).get("more_body"):
                    pass


def _too_large() -> CouncilError:
    return CouncilError(
        "BODY_TOO_LARGE", json_mb=MAX_JSON_BYTES // 2**20, file_mb=MAX_FILE_BYTES // 2**20
    )
