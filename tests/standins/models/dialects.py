"""How each API spells an answer, a stream and an error."""

import json

NO_USAGE = object()
"""Given to `Rule.count`, it leaves the counts out."""
AZURE_MODEL = "gpt-6.2-sol-2026-11-03"
"""What every Azure deployment runs."""

_THOUGHT = "Let me weigh {this}."
_MISTRAL_THOUGHT = {"type": "thinking", "thinking": [{"type": "text", "text": _THOUGHT}]}


def tokens(text):
    """The stand-in's tokens are four characters each."""
    return [text[i : i + 4] for i in range(0, len(text), 4)]


def count(text):
    return -(-len(text) // 4)


class Dialect:
    stream_type = "text/event-stream"

    def __init__(self, call, finish=None, usage=None, shape=None):
        self._call = call
        self._finish = finish
        self._scripted_usage = usage
        self._shape = shape or (lambda text: text)

    def _usage(self, field):
        """The field that holds the counts, as `_counts` spells them unless a rule says not."""
        usage = self._scripted_usage or (count(self._call.prompt), count(self._call.answer))
        if usage is NO_USAGE:
            return {}
        return {field: self._counts(*usage) if isinstance(usage, tuple) else usage}


class OpenAI(Dialect):
    def whole(self):
        message = {"role": "assistant", "content": self._shape(self._call.answer)}
        if self._call.thought:
            message["reasoning_content"] = self._call.thought
        if self._call.host == "mistral":
            message["content"] = [_MISTRAL_THOUGHT, {"type": "text", "text": self._call.answer}]
        choice = {"index": 0, "message": message, "finish_reason": self._finish or "stop"}
        return self._body("chat.completion", choices=[choice], **self._usage("usage"))

    def opening(self):
        opening = self._delta({"role": "assistant", "content": ""})
        if self._call.thought:
            return opening + self._delta({"reasoning_content": self._call.thought})
        if self._call.host == "mistral":
            return opening + self._delta({"content": [_MISTRAL_THOUGHT]})
        if self._call.host == "openrouter":
            return b": OPENROUTER PROCESSING\n\n" + opening + self._delta({"reasoning": _THOUGHT})
        if self._call.host in ("deepseek", "xai"):
            return opening + self._delta({"content": None, "reasoning_content": _THOUGHT})
        return opening

    def piece(self, text):
        return self._delta({"content": self._shape(text)})

    def ending(self):
        finish, usage = self._finish or "stop", self._usage("usage")
        if self._call.host in ("mistral", "deepinfra"):  # These count unasked, in the last chunk.
            last = {"index": 0, "delta": {"content": ""}, "finish_reason": finish}
            return self._chunk(choices=[last], **usage) + b"data: [DONE]\n\n"
        wanted = self._call.body.get("stream_options", {}).get("include_usage")
        counts = self._chunk(choices=[], **usage) if wanted else b""
        return self._delta({}, finish) + counts + b"data: [DONE]\n\n"

    def error(self, status, code, message):
        return {"error": {"message": message, "type": code, "param": None, "code": code}}

    def error_event(self, *failure):
        return f"data: {json.dumps(self.error(*failure))}\n\n".encode()

    def _counts(self, read, written):
        call, usage = self._call, {"prompt_tokens": read, "completion_tokens": written}
        if self._scripted_usage:
            return usage
        usage["total_tokens"] = read + written + call.thinking
        if call.thinking:
            usage["completion_tokens"] += 0 if call.host == "xai" else call.thinking
            usage["completion_tokens_details"] = {"reasoning_tokens": call.thinking}
        if call.cache_read or call.cache_written:
            cached = {"cached_tokens": call.cache_read, "cache_write_tokens": call.cache_written}
            usage["prompt_tokens_details"] = cached
        return usage

    def _delta(self, delta, finish=None):
        return self._chunk(choices=[{"index": 0, "delta": delta, "finish_reason": finish}])

    def _chunk(self, **fields):
        chunk = json.dumps(self._body("chat.completion.chunk", **fields), ensure_ascii=False)
        return f"data: {chunk}\n\n".encode(errors="backslashreplace")

    def _body(self, kind, **fields):
        model = AZURE_MODEL if self._call.host == "azure" else self._call.model
        head = {"id": f"chatcmpl-{self._call.number}", "created": 1, "model": model}
        return {**head, "object": kind, **fields}


class Ollama(Dialect):
    stream_type = "application/x-ndjson"

    def whole(self):
        return self._last(content=self._shape(self._call.answer), thinking=self._call.thought)

    def opening(self):
        return _line(self._chunk(content="", thinking=self._call.thought))

    def piece(self, text):
        return _line(self._chunk(content=self._shape(text)))

    def ending(self):
        return _line(self._last(content=""))

    def error(self, status, code, message):
        return {"error": message}

    def error_event(self, *failure):
        return _line(self.error(*failure))

    def _counts(self, read, written):
        return {"prompt_eval_count": read, "eval_count": written}

    def _chunk(self, **said):
        return {"model": self._call.model, "message": {"role": "assistant", **said}, "done": False}

    def _last(self, **said):
        counts = self._usage("counts").get("counts", {})
        counts = counts if isinstance(counts, dict) else self._counts(counts, counts)
        return self._chunk(**said) | {"done": True, "done_reason": self._finish or "stop", **counts}


_STOP_REASONS = {None: "end_turn", "length": "max_tokens", "content_filter": "refusal"}
_ANTHROPIC_ERRORS = {
    "invalid_api_key": (401, "authentication_error", None),
    "insufficient_quota": (400, "invalid_request_error", "Your credit balance is too low."),
    "model_not_found": (404, "not_found_error", None),
    "rate_limit_exceeded": (429, "rate_limit_error", None),
    "server_error": (500, "api_error", None),
    "context_length_exceeded": (400, "invalid_request_error", "prompt is too long: 9 > 8 maximum"),
    "overloaded_error": (200, "overloaded_error", None),
}


class Anthropic(Dialect):
    @property
    def _index(self):
        return 1 if self._call.thinking or self._call.thought else 0

    @property
    def _stop(self):
        return {"stop_reason": _STOP_REASONS[self._finish], "stop_sequence": None}

    def whole(self):
        thought = {"type": "thinking", "thinking": self._call.thought, "signature": "c2ln"}
        content = [*[thought] * self._index, {"type": "text", "text": self._call.answer}]
        return self._message(content) | self._stop

    def opening(self):
        events = [_event("message_start", message=self._message([]))]
        if self._index:
            block = {"type": "thinking", "thinking": "", "signature": ""}
            thought = {"type": "thinking_delta", "thinking": self._call.thought}
            signed = {"type": "signature_delta", "signature": "c2ln"}
            events += [
                _event("content_block_start", index=0, content_block=block),
                _event("ping"),
                _event("content_block_delta", index=0, delta=thought)
                if thought["thinking"]
                else b"",
                _event("content_block_delta", index=0, delta=signed),
                _event("content_block_stop", index=0),
            ]
        text = {"type": "text", "text": ""}
        return b"".join(events) + _event(
            "content_block_start", index=self._index, content_block=text
        )

    def piece(self, text):
        return _event(
            "content_block_delta", index=self._index, delta={"type": "text_delta", "text": text}
        )

    def ending(self):
        return (
            _event("content_block_stop", index=self._index)
            + _event("message_delta", delta=self._stop, **self._usage("usage"))
            + _event("message_stop")
        )

    def error(self, status, code, message):
        status, kind, wording = _ANTHROPIC_ERRORS.get(code, (status, "invalid_request_error", None))
        self._call.status = status
        return {"type": "error", "error": {"type": kind, "message": wording or message}}

    def error_event(self, *failure):
        return _event("error", error=self.error(*failure)["error"])

    def _counts(self, read, written):
        if self._scripted_usage:
            return {"input_tokens": read, "output_tokens": written}
        return {
            "input_tokens": read - self._call.cache_read - self._call.cache_written,
            "cache_read_input_tokens": self._call.cache_read,
            "cache_creation_input_tokens": self._call.cache_written,
            "output_tokens": written + self._call.thinking,
        }

    def _message(self, content):
        head = {"id": f"msg_{self._call.number}", "type": "message", "role": "assistant"}
        return {**head, "model": self._call.model, "content": content, **self._usage("usage")}


_FINISH_REASONS = {None: "STOP", "length": "MAX_TOKENS", "content_filter": "SAFETY"}
_GOOGLE_ERRORS = {
    "invalid_api_key": (400, "API key not valid. Please pass a valid API key."),
    "insufficient_quota": (429, "Your prepayment credits are depleted."),
    "context_length_exceeded": (400, "The input token count (9) exceeds the maximum allowed (8)."),
    "overloaded_error": (503, "The model is overloaded."),
}
_GOOGLE_STATUSES = {400: "INVALID_ARGUMENT", 404: "NOT_FOUND", 429: "RESOURCE_EXHAUSTED"}


class Google(Dialect):
    def whole(self):
        last = self._last(self._call.answer)
        last["candidates"][0]["content"]["parts"][:0] = self._thoughts()
        return last

    def opening(self):
        content = {"role": "model", "parts": self._thoughts()}
        return (
            _data({"candidates": [{"index": 0, "content": content}]}) if content["parts"] else b""
        )

    def piece(self, text):
        return _data({"candidates": [self._candidate(text)]})

    def ending(self):
        return _data(self._last(""))

    def error(self, status, code, message):
        status, message = _GOOGLE_ERRORS.get(code, (status, message))
        self._call.status = status
        name = _GOOGLE_STATUSES.get(status, "UNAVAILABLE")
        return {"error": {"code": status, "message": message, "status": name}}

    def error_event(self, *failure):
        return _data(self.error(*failure))

    def _candidate(self, text):
        return {"index": 0, "content": {"role": "model", "parts": [{"text": text}]}}

    def _thoughts(self):
        return [{"text": self._call.thought, "thought": True}] if self._call.thought else []

    def _counts(self, read, written):
        usage = {"promptTokenCount": read, "candidatesTokenCount": written}
        if self._scripted_usage:
            return usage
        usage["thoughtsTokenCount"] = self._call.thinking
        return {**usage, "totalTokenCount": sum(usage.values())}

    def _last(self, text):
        candidate = {**self._candidate(text), "finishReason": _FINISH_REASONS[self._finish]}
        return {"candidates": [candidate], **self._usage("usageMetadata")}


def _line(chunk):
    return f"{json.dumps(chunk)}\n".encode()


def _data(chunk):
    return f"data: {json.dumps(chunk)}\r\n\r\n".encode()


def _event(kind, **fields):
    return f"event: {kind}\ndata: {json.dumps({'type': kind, **fields})}\n\n".encode()
