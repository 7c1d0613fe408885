"""Reading a request's body, within limits. Routes do it themselves, after the token is checked."""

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
from council_core.conversation.intake import Upload
from council_core.errors import CouncilError
from council_core.ports.documents import MAX_FILE_BYTES
from council_core.presentation.wire.base import Json

MAX_JSON_BYTES = 2**20
_DISCARD_SECONDS = 2
_MULTIPART = "multipart/form-data"
_FILE_NAME = Option("The file's name", limit=1000, name="file")


async def read_json(request: Request) -> Any:
    """Whatever type it is labelled with, since `curl -d` calls everything a form."""
    body = await (await _limited(request, MAX_JSON_BYTES)).body()
    try:
        return json.loads(body) if body.strip() else {}
    except json.JSONDecodeError as error:
        cause = f"is not JSON ({error})"
    except UnicodeDecodeError:
        cause = "is not UTF-8"
    except (ValueError, RecursionError):
        cause = "is nested too deeply, or holds too long a number"
    raise CouncilError("INVALID_JSON", f"The body {cause}. Send one JSON object.")


async def read_options(request: Request) -> Json:
    """From a JSON object or a multipart form. `file`, if it is there, is an `Upload`."""
    if request.headers.get("content-type", "").lower().startswith(_MULTIPART):
        given = await _read_form(request)
    elif not isinstance(given := await read_json(request), dict):
        raise CouncilError("INVALID_JSON", "The body must be a JSON object.")
    if file := given.pop("file", None):
        if not isinstance(file, Upload):
            raise CouncilError("INVALID_FILE", f"Send `file` as a file, in a {_MULTIPART} body.")
        given["file"] = file
    return given


def described(options: Sequence[Option]) -> Json:
    """OpenAPI's account of a body that `read_options` reads."""
    typed = [option for option in options if option.kind is not Kind.FILE]
    content = {"application/json": {"schema": object_schema(typed)}}
    if len(typed) < len(options):
        content[_MULTIPART] = {"schema": object_schema(options)}
    return {"requestBody": {"content": content, "required": any(o.required for o in options)}}


async def _read_form(request: Request) -> Json:
    given: Json = {}
    limited = await _limited(request, MAX_FILE_BYTES + MAX_JSON_BYTES)
    async with limited.form(max_files=1, max_fields=20) as form:
        for name, value in form.items():
            if not isinstance(value, UploadFile):
                given[name] = value
            elif name != "file":
                raise CouncilError("INVALID_FILE", "Send the file in the field named `file`.")
            elif (value.size or 0) > MAX_FILE_BYTES:
                raise _too_large()
            elif value.filename or value.size:  # A browser sends an empty part for no file.
                given[name] = Upload.of(_FILE_NAME.read(value.filename) or "", await value.read())
    return given


async def _limited(request: Request, limit: int) -> Request:
    """Counts what arrives, as a chunked body declares no length."""
    if int(request.headers.get("content-length", 0)) > limit:
        await _discard(request)
        raise _too_large()
    received = 0

    async def receive() -> Message:
        nonlocal received
        message = await request.receive()
        if message["type"] == "http.disconnect":
            raise CouncilError("INCOMPLETE_BODY", "The body was cut off. Send it again.")
        received += len(message.get("body", b""))
        if received > limit:
            if message.get("more_body"):
                await _discard(request)
            raise _too_large()
        return message

    return Request(request.scope, receive)


async def _discard(request: Request) -> None:
    """Closing on a client that is still sending resets it, and it never reads why."""
    if request.headers.get("connection", "").lower() == "close":
        with suppress(TimeoutError):
            async with asyncio.timeout(_DISCARD_SECONDS):
                while (await request.receive()).get("more_body"):
                    pass


def _too_large() -> CouncilError:
    return CouncilError(
        "BODY_TOO_LARGE",
        f"A request can hold {MAX_JSON_BYTES // 2**20} MB of JSON, or a file of "
        f"{MAX_FILE_BYTES // 2**20} MB. Send the part that matters.",
    )
