"""Anthropic's and OpenAI's prompt caches, by their docs.

Both match a prefix only where a breakpoint ends it, and only under the same model and schema. An
entry exists once the response that wrote it has begun.
"""

import json

from tests.standins.models.dialects import count

SMALLEST = {"claude": 512, "gpt": 1024}
PRICES = {"input": 2e-6, "read": 1e-7, "written": 2.5e-6, "output": 1e-5}
"""US dollars a token, for both gpt-6.2-sol and claude-sonnet-5-5."""


class PromptCache:
    def __init__(self):
        self._entries = set()

    def look_up(self, call):
        """Sets how much of a call's prompt is read from the cache, and how much is written."""
        prefixes = _prefixes(call)
        found = [count(prefix) for prefix in prefixes if _key(call, prefix) in self._entries]
        call.cache_read = max(found, default=0)
        call.cache_written = max(map(count, prefixes), default=0) - call.cache_read

    def store(self, call):
        self._entries |= {_key(call, prefix) for prefix in _prefixes(call)}


def bill(call):
    """What the provider would charge for a call."""
    return (
        (count(call.prompt) - call.cache_read - call.cache_written) * PRICES["input"]
        + call.cache_read * PRICES["read"]
        + call.cache_written * PRICES["written"]
        + (count(call.answer) + call.thinking) * PRICES["output"]
    )


def _prefixes(call):
    family = call.model.partition("-")[0]
    if family not in SMALLEST:
        return []
    mark = "cache_control" if family == "claude" else "prompt_cache_breakpoint"
    texts = [part for part in call.parts if part["type"] == "text"]
    ends = [place for place, part in enumerate(texts, 1) if mark in part]
    if family == "gpt" and call.body.get("prompt_cache_options", {}).get("mode") != "explicit":
        ends.append(len(texts))
    prefixes = ["\n".join(part["text"] for part in texts[:end]) for end in ends]
    return [prefix for prefix in prefixes if count(prefix) >= SMALLEST[family]]


def _key(call, prefix):
    return hash((call.model, json.dumps(call.schema), prefix))
