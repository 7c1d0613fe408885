"""Translates to and from Ollama's own API, since its OpenAI one cannot set the context size."""

import re
from typing import Any

import aiohttp

from council_adapters.models.direct.bodies import add_body, read_whole
from council_adapters.models.failures import Fault
from council_adapters.models.payload import Payload
from council_adapters.models.profiles import ServerReport
from council_adapters.models.response import ResponseReader
from council_adapters.models.routing import Route
from council_core.reasons import Reason

LARGEST_WINDOW = 16_384
"""About 2 GB of memory for an 8B model. Many models allow more than most machines can hold."""

# From a million, Ollama writes it as 1.048576e+06.
_OWN_WINDOW = re.compile(r"^num_ctx\s+(\d[\d.e+]*)", re.MULTILINE)


def request_body(route: Route, payload: Payload) -> dict[str, Any]:
    body = {
        "model": route.name,
        "messages": [_message(**message) for message in payload.messages],
        "stream": payload.streamed,
        "options": {"num_ctx": payload.window, "num_predict": payload.room},
        # Otherwise it drops the start of a prompt that does not fit, and says nothing.
        "truncate": False,
        "shift": False,
    }
    if wanted := payload.options.get("response_format"):
        body["format"] = wanted["json_schema"]["schema"]
    return body


async def read(response: aiohttp.ClientResponse, reader: ResponseReader) -> None:
    if response.content_type != "application/x-ndjson":
        await read_whole(response, reader)
        return
    async for line in response.content:
        await add_body(line, reader)
        reader.flush()
    if not reader.finish:
        raise Fault(seen=Reason.of("MODEL_FAULT.cut_off"))


def report(shown: Any) -> ServerReport:
    """Returns what /api/show says of a model, with the window that we will ask for."""
    facts, abilities = shown.get("model_info") or {}, shown.get("capabilities") or ()
    limit = next((n for name, n in facts.items() if name.endswith(".context_length")), None)
    chosen = _OWN_WINDOW.search(shown.get("parameters") or "")
    most = int(float(chosen[1])) if chosen else LARGEST_WINDOW
    on_mlx = (shown.get("details") or {}).get("format") == "safetensors"
    return ServerReport(
        window=min(int(limit or most), most),
        sees_images="vision" in abilities,
        thinks="thinking" in abilities,
        ignores_schema=on_mlx or bool(shown.get("remote_host")),
    )


def _message(role: str, content: str | list[Any]) -> dict[str, Any]:
    if isinstance(content, str):
        return {"role": role, "content": content}
    texts = [part["text"] for part in content if part["type"] == "text"]
    urls = [part["image_url"]["url"] for part in content if part["type"] == "image_url"]
    images = [url.partition(",")[2] for url in urls]
    return {"role": role, "content": "\n\n".join(texts), "images": images}
