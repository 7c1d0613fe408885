"""How each API spells an answer, a stream and an error."""

import json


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
        choice = {"index": 0, "message": message, "finish_reason": self._finish}
        return {**self._head, "object": "chat.completion", "choices": [choice], **self._usage()}

    def opening(self):
        return self._delta({"role": "assistant", "content": ""})

    def piece(self, text):
        return self._delta({"content": text})

    def ending(self):
        wanted = self._call.body.get("stream_options", {}).get("include_usage")
        usage = self._chunk(choices=[], **self._usage()) if wanted else b""
        return self._delta({}, self._finish) + usage + b"data: [DONE]\n\n"

    def error(self, status, code, message):
        return {"error": {"message": message, "type": code, "param": None, "code": code}}

    def error_event(self, *failure):
        return f"data: {json.dumps(self.error(*failure))}\n\n".encode()

    def _usage(self):
        read, written = _count(self._call.prompt), _count(self._call.answer)
        counts = {"prompt_tokens": read, "completion_tokens": written}
        return {"usage": {**counts, "total_tokens": read + written}}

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

    def whole(self):
        return {**self._message(self._call.answer), **self._stop}

    def opening(self):
        return _event("message_start", message=self._message("")) + _event(
            "content_block_start", index=0, content_block={"type": "text", "text": ""}
        )

    def piece(self, text):
        return _event("content_block_delta", index=0, delta={"type": "text_delta", "text": text})

    def ending(self):
        usage = {"output_tokens": _count(self._call.answer)}
        return (
            _event("content_block_stop", index=0)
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


def _event(kind, **fields):
    return f"event: {kind}\ndata: {json.dumps({'type': kind, **fields})}\n\n".encode()
