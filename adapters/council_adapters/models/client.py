"""The `Models` port.

The transports bring in aiohttp, so they are imported only once a model is needed.
"""

import asyncio
import math
import threading
import time
from collections.abc import Awaitable, Callable, Mapping
from contextlib import nullcontext, suppress
from functools import cached_property
from typing import TYPE_CHECKING

from cachetools import TTLCache

from council_adapters.models import catalog, claude, payload
from council_adapters.models.answer_text import read_answer
from council_adapters.models.failures import Fault
from council_adapters.models.profiles import REMEMBERED_SECONDS, ModelFacts
from council_adapters.models.prompt_cache import CacheGate
from council_adapters.models.request_style import RequestStyle, SchemaStyle
from council_adapters.models.response import ResponseReader, TokenCounts
from council_adapters.models.routing import Route, Router
from council_core.domain.failures import Cause
from council_core.ports.models import Completion, ModelFailed, ModelProfile, ModelRequest
from council_core.reasons import Reason

if TYPE_CHECKING:
    from council_adapters.models.direct.transport import DirectTransport

_AFTER_A_SLOW_PROBE = 60
"""Seconds before it is tried again, so that a hung server does not delay every call."""
_IMPORTING = threading.Lock()


class LiteLLMModels:
    def __init__(
        self,
        default_model: str | None,
        api_base: str | None,
        api_key: str | None,
        environ: Mapping[str, str],
        *,
        window: int | None = None,
    ) -> None:
        """`environ` holds providers' usual keys, and `window` is a self-hosted server's context.

        Raises:
            CouncilError: `api_base` is not an address, or would be ignored.
        """
        self._router = Router(default_model, api_base, api_key, environ)
        self._window = window
        self._facts: dict[str, ModelFacts] = {}
        self._styles: TTLCache[str, RequestStyle] = TTLCache(1024, REMEMBERED_SECONDS)
        self._cache_gate = CacheGate()
        self._preparing: dict[str, asyncio.Task[None]] = {}
        self._prepared_until: dict[str, float] = {}
        self._closers: set[Callable[[], Awaitable[None]]] = set()

    def default_for(self, family: str | None, seat: int) -> str | None:
        return self._router.default_for(family, seat)

    def available(self) -> list[str]:
        """Returns the models that seats can get by default."""
        return self._router.available()

    def doubt_about(self, model: str) -> Reason | None:
        return self._router.doubt_about(model)

    def profile(self, model: str) -> ModelProfile:
        return self._facts_of(model).profile()

    async def ready(self, *models: str) -> None:
        now = time.monotonic()
        due = [m for m in models or self.available() if now >= self._prepared_until.get(m, 0)]
        for model in due:
            if model not in self._preparing or self._preparing[model].done():
                self._preparing[model] = asyncio.create_task(self._prepare(model))
        for model in due:
            # Shielded, so that one cancelled caller does not cancel it for the rest.
            await asyncio.shield(self._preparing[model])

    async def complete(
        self,
        request: ModelRequest,
        on_text: Callable[[str], None] | None = None,
        on_activity: Callable[[], None] | None = None,
    ) -> Completion:
        await self.ready(request.model)
        route, facts = self._router.route(request.model), self._facts_of(request.model)
        request = claude.reworded(request, route)
        shares_cache = route.streams and facts.profile().caches_prompts
        try:
            async with (
                self._cache_gate.entered(request) if shares_cache else nullcontext() as began
            ):
                response, room = await self._ask(route, request, on_text, _both(began, on_activity))
        except Fault as fault:
            facts.note_overflow(fault.window)
            raise fault.explain(route) from None
        if route.base and (window := facts.window_that_cut(request, response.counts.input)):
            facts.note_overflow(window)
            raise Fault(cause=Cause.TOO_LONG).explain(route)
        if route.provider == "azure" and not facts.listing:
            # A deployment's name says nothing of its model, but its answers do.
            facts.listing = catalog.find_dated(f"azure/{response.model}")
        truncated = response.ran_out_of(room)
        facts.note_thinking(response, truncated=truncated)
        return Completion(
            text=await read_answer(response.text),
            input_tokens=response.counts.input,
            output_tokens=response.counts.output,
            cost=_cost(route, facts.listing, response.counts),
            truncated=truncated,
        )

    async def aclose(self) -> None:
        for task in self._preparing.values():
            task.cancel()
        while self._closers:
            await self._closers.pop()()

    def _facts_of(self, model: str) -> ModelFacts:
        if model not in self._facts:
            self._facts[model] = ModelFacts(model, self._router, self._window)
        return self._facts[model]

    @cached_property
    def _direct(self) -> "DirectTransport":
        from council_adapters.models.direct.transport import DirectTransport

        return DirectTransport()

    async def _prepare(self, model: str) -> None:
        """Loads what the model's calls need, and asks its server about it if that may help."""
        good_for = math.inf
        with suppress(ModelFailed, Fault):  # Its first call reports this.
            if model not in self._prepared_until:
                await asyncio.to_thread(self._warm_up, model)
            route, facts = self._router.route(model), self._facts_of(model)
            own_server = route.base and (route.is_direct or facts.profile().self_hosted)
            if own_server or (route.provider == "openrouter" and not facts.listing):
                self._closers.add(self._direct.aclose)
                try:
                    report = await self._direct.probe(route)
                except TimeoutError:
                    good_for = _AFTER_A_SLOW_PROBE
                else:
                    facts.report = report or facts.report
                    good_for = REMEMBERED_SECONDS if report else 0
        self._prepared_until[model] = time.monotonic() + good_for

    def _warm_up(self, model: str) -> None:
        """Does the imports and reads that would stall the event loop in a model's first call."""
        with _IMPORTING:
            from council_adapters.models import litellm_transport
            from council_adapters.models.direct.endpoint import endpoint_of

            catalog.listings()
            route = self._router.route(model)
            if route.is_direct:
                endpoint_of(route)
            else:
                litellm_transport.warm_up(route)

    async def _ask(
        self,
        route: Route,
        request: ModelRequest,
        on_text: Callable[[str], None] | None,
        on_activity: Callable[[], None] | None,
    ) -> tuple[ResponseReader, int]:
        """Returns the response and its room, asking in the best way that the server takes.

        A refused request costs no tokens.
        """
        from council_adapters.models import litellm_transport

        transport = self._direct if route.is_direct else litellm_transport
        self._closers.add(transport.aclose)
        facts, listened_to = self._facts_of(route.model), bool(on_text or on_activity)
        unheeded = route.in_ollamas_cloud or facts.report.ignores_schema
        first = RequestStyle(SchemaStyle.IN_PROMPT if unheeded else SchemaStyle.ENFORCED)
        style = usual = self._styles.get(route.model, first)
        lasting = True
        while True:
            sent = payload.build(request, route, facts, style, listened_to=listened_to)
            response = ResponseReader(on_text, on_activity)
            try:
                await transport.send(route, sent, response)
                break
            except Fault as fault:
                response.flush()  # What it wrote before it failed may be billed.
                if response.length or not (other := style.avoiding(fault)):
                    raise
                style = other
                lasting &= "json_validate_failed" not in fault.text  # It is about one answer.
        # Only now is it certain that the style was the trouble, and not something else.
        if lasting and style != usual:
            self._styles[route.model] = style
        response.close(sent.room)
        return response, sent.room


def _both(
    first: Callable[[], None] | None, second: Callable[[], None] | None
) -> Callable[[], None] | None:
    if not (first and second):
        return first or second

    def call_both() -> None:
        first()
        second()

    return call_both


def _cost(route: Route, listing: catalog.Listing | None, counts: TokenCounts) -> float | None:
    if route.provider == "openrouter" and counts.dollars is not None:
        return counts.dollars
    return counts.cost(listing) if listing else None
