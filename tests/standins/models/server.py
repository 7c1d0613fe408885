"""The server: routes, pacing, and the record of what it was asked."""

import asyncio
import json
import time
from contextlib import nullcontext
from functools import partial

from aiohttp import web

from tests.standins.models import providers
from tests.standins.models.answers import default_answer, embedding
from tests.standins.models.cache import PromptCache
from tests.standins.models.calls import Call
from tests.standins.models.dialects import Anthropic, Google, Ollama, OpenAI, tokens
from tests.standins.models.script import Failure, Rule, take


class ModelStandin:
    key = "sk-standin-0123456789abcdef"

    def __init__(
        self,
        *,
        writer=default_answer,
        first_token_delay=0.0,
        token_delay=0.0,
        tokens_a_piece=1,
        refuse_response_format=False,
        slots=None,
        port=0,
    ):
        """`writer` takes a call and returns a dict or raw text. Delays are in seconds.

        With `slots`, it answers that many calls at once, and the rest wait without headers.
        """
        self._slots = asyncio.Semaphore(slots) if slots else nullcontext()
        self.writer = writer
        self.first_token_delay = first_token_delay
        self.token_delay = token_delay
        self.tokens_a_piece = tokens_a_piece
        self.refuse_response_format = refuse_response_format
        self.calls = []
        self.embedded = []
        """Every text sent to /embeddings."""
        self.pages = {}
        """What it says of itself, as JSON by path, such as "/props" or "/api/show"."""
        self.looked_up = []
        """Every path that was asked for there."""
        self._cache = PromptCache()
        self._port = port
        self._rules = []
        self._answering = {}
        self._changed = asyncio.Event()

    async def __aenter__(self):
        app = web.Application(client_max_size=64 << 20)
        app.router.add_post("/{base:.*}chat/completions", partial(self._complete, OpenAI))
        app.router.add_post("/{base:.*}messages", partial(self._complete, Anthropic))
        app.router.add_post("/{base:.*}models/{model}:{method}", partial(self._complete, Google))
        app.router.add_post("/{base:.*}api/chat", partial(self._complete, Ollama))
        app.router.add_post("/{base:.*}v1/embeddings", self._embed)
        app.router.add_get("/calls", self._report)
        app.router.add_delete("/calls", self._forget)
        app.router.add_route("*", "/{path:.*}", self._describe)
        self._runner = web.AppRunner(app, handler_cancellation=True, access_log=None)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", self._port, backlog=1024).start()
        self.origin = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        self.url = f"{self.origin}/v1"
        return self

    async def __aexit__(self, *_):
        for task in self._answering.values():
            task.cancel()
        await self._runner.cleanup()

    def env(self):
        return {
            "COUNCIL_MODEL": "openai/local",
            "COUNCIL_API_BASE": self.url,
            "COUNCIL_API_KEY": self.key,
        }

    def url_of(self, provider):
        """Where it plays a hosted provider, named as litellm names it."""
        return f"{self.origin}/as/{provider}/v1"

    @property
    def open(self):
        """How many calls are being answered now. Idle keep-alive connections do not count."""
        return len(self._answering)

    def on(self, purpose=None, *, member=None, model=None, when=None, times=1, always=False):
        """A rule for the next `times` calls that match, or for all of them.

        Counted rules queue: a call takes the oldest that matches, on top of any standing ones.
        """

        def matches(call):
            return (
                purpose in (None, call.purpose)
                and member in (None, call.member)
                and model in (None, call.model)
                and (when is None or when(call))
            )

        self._rules.append(Rule(matches, None if always else times))
        return self._rules[-1]

    def calls_for(self, purpose=None, *, member=None):
        return [
            c for c in self.calls if purpose in (None, c.purpose) and member in (None, c.member)
        ]

    async def until(self, predicate, timeout=30):
        """Wait for `predicate()` to be truthy, as calls arrive, start and close, and return it."""
        async with asyncio.timeout(timeout):
            while not (result := predicate()):
                await self._changed.wait()
        return result

    def _notify(self):
        self._changed.set()
        self._changed = asyncio.Event()

    def _start(self, call):
        call.started.set()
        self._notify()

    async def _complete(self, speak, request):
        body = await request.json()
        call = Call.read(len(self.calls) + 1, body, request)
        self.calls.append(call)
        self._answering[call] = asyncio.current_task()
        self._notify()
        try:
            async with self._slots:
                return await self._respond(speak, request, call)
        except asyncio.CancelledError:
            call.cancelled = True
            raise
        except ConnectionError:
            call.cancelled = True
            return web.Response()
        finally:
            del self._answering[call]
            call.closed_at = time.monotonic()
            call.closed.set()
            self._start(call)

    async def _respond(self, speak, request, call):
        if self.refuse_response_format and "response_format" in call.body:
            return _error(speak(call), call, Failure.NO_RESPONSE_FORMAT.value)
        if refusal := providers.refusal(call):
            return _error(speak(call), call, refusal)
        rules = take(self._rules, call)
        call.thinking = providers.thinking(call)
        cut_short = providers.cut_short(call)
        finish = cut_short or _last(rules, "finish")
        dialect = speak(call, finish, _last(rules, "usage"), _last(rules, "shape"))
        failure = _last(rules, "failure")
        for rule in rules:
            if rule.held_at == "headers" or (rule.held_at and not call.streamed):
                self._start(call)
                await rule.released.wait()
        if framing := _last(rules, "framing"):
            kind = dialect.stream_type if call.streamed else "application/json"
            text = framing.format(json.dumps(dialect.error(*failure)))
            return web.Response(text=text, content_type=kind)
        if failure and failure[0] != 200:
            return _error(dialect, call, failure, _last(rules, "retry_after"))
        said = "" if cut_short else self._write(call, rules)
        call.answer, call.thought = "".join(said), _last(rules, "thought") or ""
        self._cache.look_up(call)
        if call.streamed:
            return await self._stream(request, call, dialect, rules, said)
        await asyncio.sleep(self.first_token_delay + self.token_delay * len(tokens(call.answer)))
        if failure:
            request.transport.abort()
        call.first_token_at = time.monotonic()
        self._cache.store(call)
        return web.json_response(dialect.whole())

    def _write(self, call, rules):
        if (text := _last(rules, "text")) is not None:
            return text
        answer = self.writer(call)
        if isinstance(answer, str):
            return answer
        for rule in rules:
            answer = answer | {k: v(call) if callable(v) else v for k, v in rule.fields.items()}
        return json.dumps(answer, ensure_ascii=False)

    async def _stream(self, request, call, dialect, rules, said):
        response = web.StreamResponse(headers={"Content-Type": dialect.stream_type})
        await response.prepare(request)
        await asyncio.sleep(self.first_token_delay)
        said, size = tokens(said) if isinstance(said, str) else said, self.tokens_a_piece
        pieces = [dialect.piece("".join(said[n : n + size])) for n in range(0, len(said), size)]
        middle = (len(pieces) + 1) // 2
        call.first_token_at = time.monotonic()
        self._cache.store(call)
        await response.write(dialect.opening())
        await self._pace(response, pieces[:1])
        self._start(call)
        await self._pace(response, pieces[1:middle])
        for rule in rules:
            if rule.held_at:
                await rule.released.wait()
        failure = _last(rules, "failure")
        if failure is None:
            await self._pace(response, pieces[middle:])
            await response.write_eof(dialect.ending())
        elif failure == Failure.RESET.value:
            request.transport.abort()
        elif failure != Failure.EARLY_END.value:
            await response.write_eof(dialect.error_event(*failure))
        return response

    async def _pace(self, response, pieces):
        # Each piece is due at a set time, so a busy server catches up instead of drifting.
        due = time.monotonic()
        for piece in pieces:
            await response.write(piece)
            if self.token_delay:
                due += self.token_delay * self.tokens_a_piece
                await asyncio.sleep(due - time.monotonic())

    async def _embed(self, request):
        body = await request.json()
        texts = [body["input"]] if isinstance(body["input"], str) else body["input"]
        self.embedded += texts
        self._notify()
        data = [
            {"object": "embedding", "index": index, "embedding": embedding(text)}
            for index, text in enumerate(texts)
        ]
        count = sum(len(tokens(text)) for text in texts)
        usage = {"prompt_tokens": count, "total_tokens": count}
        return web.json_response(
            {"object": "list", "model": body["model"], "data": data, "usage": usage}
        )

    async def _describe(self, request):
        self.looked_up.append(request.path)
        if request.path not in self.pages:
            return web.json_response({"error": "not found"}, status=404)
        return web.json_response(self.pages[request.path])

    async def _report(self, request):
        bodies = "bodies" in request.query
        calls = [
            c.times() | ({"body": c.body, "prompt": c.prompt} if bodies else {}) for c in self.calls
        ]
        return web.json_response({"open": self.open, "calls": calls})

    async def _forget(self, request):
        self.calls.clear()
        return web.Response(status=204)


def _last(rules, name):
    values = [value for rule in rules if (value := getattr(rule, name)) is not None]
    return values[-1] if values else None


def _error(dialect, call, failure, retry_after=None):
    call.status, code, message = failure
    message = message.replace("{key}", str(call.key)).replace("{model}", call.model)
    body = dialect.error(call.status, code, message)
    headers = {} if retry_after is None else {"Retry-After": str(retry_after)}
    return web.json_response(body, status=call.status, headers=headers)
