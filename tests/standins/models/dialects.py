"""How each API spells an answer, a stream and an error."""

import json

_THOUGHT = "Let me weigh {this}."
_MISTRAL_THOUGHT = {"type": "thinking", "thinking": [{"type": "text", "text": _THOUGHT}]}


def tokens(text):
    """The stand-in's tokens are four characters each."""
    return [text[i : i + 4] for i in range(0, len(text), 4)]


def _count(text):
    return -(-len(text) // 4)


class OpenAI:
    def __init__(self, call, finish=None):
        self._call = call
        self._finish = finish or "stop"
        self._head = {"id": f"chatcmpl-{call.number}", "created": 1, "model": call.model}

    def whole(self):
        message = {"role": "assistant", "content": self._call.answer}
        if self._call.host == "mistral":
            message["content"] = [_MISTRAL_THOUGHT, {"type": "text", "text": self._call.answer}]
        choice = {"index": 0, "message": message, "finish_reason": self._finish}
        return {**self._head, "object": "chat.completion", "choices": [choice], **self._usage()}

    def opening(self):
        opening = self._delta({"role": "assistant", "content": ""})
        if self._call.host == "mistral":
            return opening + self._delta({"content": [_MISTRAL_THOUGHT]})
        if self._call.host == "openrouter":
            return b": OPENROUTER PROCESSING\n\n" + opening + self._delta({"reasoning": _THOUGHT})
        if self._call.host in ("deepseek", "xai"):
            return opening + self._delta({"content": None, "reasoning_content": _THOUGHT})
        return opening

    def piece(self, text):
        return self._delta({"content": text})

    def ending(self):
        if self._call.host in ("mistral", "deepinfra"):  # These count unasked, in the last chunk.
            last = {"index": 0, "delta": {"content": ""}, "finish_reason": self._finish}
            return self._chunk(choices=[last], **self._usage()) + b"data: [DONE]\n\n"
        wanted = self._call.body.get("stream_options", {}).get("include_usage")
        usage = self._chunk(choices=[], **self._usage()) if wanted else b""
        return self._delta({}, self._finish) + usage + b"data: [DONE]\n\n"

    def error(self, status, code, message):
        return {"error": {"message": message, "type": code, "param": None, "code": code}}

    def error_event(self, *failure):
        return f"data: {json.dumps(self.error(*failure))}\n\n".encode()

    def _usage(self):
        read, written = _count(self._call.prompt), _count(self._call.answer)
        thought = self._call.thinking
        usage = {"prompt_tokens": read, "total_tokens": read + written + thought}
        usage["completion_tokens"] = written if self._call.host == "xai" else written + thought
        if thought:
            usage["completion_tokens_details"] = {"reasoning_tokens": thought}
        return {"usage": usage}

    def _delta(self, delta, finish=None):
        return self._chunk(choices=[{"index": 0, "delta": delta, "finish_reason": finish}])

    def _chunk(self, **fields):
        chunk = {**self._head, "object": "chat.completion.chunk", **fields}
        return f"data: {json.dumps(chunk, ensure_ascii=False)}\n\n".encode()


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


class Anthropic:
    def __init__(self, call, finish=None):
        self._call = call
        self._stop = {"stop_reason": _STOP_REASONS[finish], "stop_sequence": None}
        self._index = 1 if call.thinking else 0

    def whole(self):
        message = {**self._message(self._call.answer), **self._stop}
        if self._call.thinking:
            message["content"].insert(0, {"type": "thinking", "thinking": "", "signature": "c2ln"})
            message["usage"]["output_tokens"] += self._call.thinking
        return message

    def opening(self):
        events = [_event("message_start", message=self._message(""))]
        if self._call.thinking:
            thought = {"type": "thinking", "thinking": "", "signature": ""}
            signed = {"type": "signature_delta", "signature": "c2ln"}
            events += [
                _event("content_block_start", index=0, content_block=thought),
                _event("ping"),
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
        usage = {"output_tokens": _count(self._call.answer) + self._call.thinking}
        return (
            _event("content_block_stop", index=self._index)
            + _event("message_delta", delta=self._stop, usage=usage)
            + _event("message_stop")
        )

    def error(self, status, code, message):
        status, kind, wording = _ANTHROPIC_ERRORS.get(code, (status, "invalid_request_error", None))
        self._call.status = status
        return {"type": "error", "error": {"type": kind, "message": wording or message}}

    def error_event(self, *failure):
        return _event("error", error=self.error(*failure)["error"])

    def _message(self, text):
        return {
            "id": f"msg_{self._call.number}",
            "type": "message",
            "role": "assistant",
            "model": self._call.model,
            "content": [{"type": "text", "text": text}] if text else [],
            "usage": {"input_tokens": _count(self._call.prompt), "output_tokens": _count(text)},
        }


_FINISH_REASONS = {None: "STOP", "length": "MAX_TOKENS", "content_filter": "SAFETY"}
_GOOGLE_ERRORS = {
    "invalid_api_key": (400, "API key not valid. Please pass a valid API key."),
    "insufficient_quota": (429, "Your prepayment credits are depleted."),
    "context_length_exceeded": (400, "The input token count (9) exceeds the maximum allowed (8)."),
    "overloaded_error": (503, "The model is overloaded."),
}
_GOOGLE_STATUSES = {400: "INVALID_ARGUMENT", 404: "NOT_FOUND", 429: "RESOURCE_EXHAUSTED"}


class Google:
    def __init__(self, call, finish=None):
        self._call = call
        self._finish = _FINISH_REASONS[finish]

    def whole(self):
        return self._last(self._call.answer)

    def opening(self):
        return b""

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

    def _last(self, text):
        usage = {
            "promptTokenCount": _count(self._call.prompt),
            "candidatesTokenCount": _count(self._call.answer),
            "thoughtsTokenCount": self._call.thinking,
        }
        return {
            "candidates": [{**self._candidate(text), "finishReason": self._finish}],
            "usageMetadata": {**usage, "totalTokenCount": sum(usage.values())},
        }


def _data(chunk):
    return f"data: {json.dumps(chunk)}\r\n\r\n".encode()


def _event(kind, **fields):
    return f"event: {kind}\ndata: {json.dumps({'type': kind, **fields})}\n\n".encode()
