"""The record of one request, read from any API's body."""

import asyncio
import json
import re
import time
from dataclasses import dataclass, field

_MEMBER = re.compile(r"Your name is (.+?)\.\n")
_PROMPTED_SCHEMA = re.compile(r'JSON Schema, named "(\w+)":\n(\{.*\})')
_TELLING_FIELDS = {
    "members": "convene",
    "framing": "frame",
    "answer": "turn",
    "furthest": "review",
    "choice": "ballot",
    "summary": "brief",
    "vote": "vote",
    "reply": "reply",
}


@dataclass(eq=False)
class Call:
    number: int
    """Counts from 1."""
    purpose: str | None
    """The schema's name. Only OpenAI's API has a field for it, so elsewhere it is inferred."""
    model: str
    member: str | None
    streamed: bool
    key: str | None = field(repr=False)
    messages: list = field(repr=False)
    parts: list = field(repr=False)
    """The texts and pictures of every message."""
    prompt: str = field(repr=False)
    """The text of every message, joined by newlines."""
    schema: dict | None = field(repr=False)
    images: list = field(repr=False)
    """As data URLs."""
    body: dict = field(repr=False)
    host: str | None = None
    """The provider that the server is playing, if any."""
    thinking: int = 0
    """Tokens spent before the answer."""
    thought: str = field(default="", repr=False)
    """What is sent as thinking, apart from the answer."""
    cache_read: int = 0
    cache_written: int = 0
    answer: str = field(default="", repr=False)
    """The whole text that the server set out to send."""
    status: int = 200
    cancelled: bool = False
    """The client left before the answer was complete."""
    arrived_at: float = field(default_factory=time.monotonic)
    first_token_at: float | None = None
    closed_at: float | None = None
    started: asyncio.Event = field(default_factory=asyncio.Event, repr=False)
    """Set when the first token has been sent, or a hold before the headers is reached."""
    closed: asyncio.Event = field(default_factory=asyncio.Event, repr=False)

    @classmethod
    def read(cls, number, body, request):
        path, headers = request.match_info, request.headers
        messages = _from_google(body) if "contents" in body else body["messages"]
        if "system" in body:
            messages = [{"role": "system", "content": body["system"]}, *messages]
        parts = [part for message in messages for part in _parts(message)]
        prompt = "\n".join(part["text"] for part in parts if part["type"] == "text")
        purpose, schema = _schema(body, prompt)
        member = _MEMBER.search(prompt + "\n")
        return cls(
            number=number,
            purpose=purpose,
            model=path.get("model") or body["model"],
            member=member and member[1],
            streamed=bool(body.get("stream")) or path.get("method") == "streamGenerateContent",
            key=headers.get("x-api-key")
            or headers.get("x-goog-api-key")
            or headers.get("api-key")
            or headers.get("Authorization", "")[7:]
            or None,
            messages=messages,
            parts=parts,
            prompt=prompt,
            schema=schema,
            images=[_data_url(part) for part in parts if part["type"].startswith("image")],
            body=body,
            host=path["base"].partition("as/")[2].partition("/")[0] or None,
        )

    @property
    def room(self):
        """The most output tokens that were asked for."""
        asked = self.body.get("generationConfig") or self.body.get("options") or self.body
        names = ("max_tokens", "max_completion_tokens", "max_output_tokens", "num_predict")
        return next((asked[name] for name in names if name in asked), None)

    def times(self):
        names = "number purpose member streamed cancelled arrived_at first_token_at closed_at"
        return {name: getattr(self, name) for name in names.split()}


def _from_google(body):
    def part(given):
        if "text" in given:
            return {"type": "text", "text": given["text"]}
        url = "data:{mime_type};base64,{data}".format(**given["inline_data"])
        return {"type": "image_url", "image_url": {"url": url}}

    system = (
        [{"role": "system", **body["system_instruction"]}] if "system_instruction" in body else []
    )
    return [
        {"role": turn["role"], "content": [part(given) for given in turn["parts"]]}
        for turn in (*system, *body["contents"])
    ]


def _parts(message):
    if not isinstance(message["content"], str):
        return message["content"]
    urls = [f"data:image/png;base64,{data}" for data in message.get("images", ())]  # Ollama's
    pictures = [{"type": "image_url", "image_url": {"url": url}} for url in urls]
    return [*pictures, {"type": "text", "text": message["content"]}]


def _data_url(part):
    if part["type"] == "image_url":
        return part["image_url"]["url"]
    return "data:{media_type};base64,{data}".format(**part["source"])


def _schema(body, prompt):
    if named := body.get("response_format", {}).get("json_schema"):
        return named["name"], named["schema"]
    if output := body.get("output_format") or body.get("output_config", {}).get("format"):
        return _purpose_of(output["schema"]), output["schema"]
    config = body.get("generationConfig", {})
    if (
        schema := (None if _ignores_format(body) else body.get("format"))
        or config.get("response_json_schema")
        or config.get("response_schema")
    ):
        return _purpose_of(schema), schema
    if prompted := _PROMPTED_SCHEMA.findall(prompt):
        return prompted[-1][0], json.loads(prompted[-1][1])
    return None, None


def _ignores_format(body):
    """Ollama's cloud and its MLX runner take a schema without complaint, and never apply it."""
    return body.get("model", "").endswith(("cloud", "mlx"))


def _purpose_of(schema):
    told = (kind for name, kind in _TELLING_FIELDS.items() if name in schema.get("properties", ()))
    return schema.get("title") or next(told, None)
