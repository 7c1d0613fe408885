"""The `Models` port, over litellm.

`direct` and `litellm_transport` bring in aiohttp, so they are imported only for a call.
"""

import asyncio
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from http import HTTPStatus
from typing import TYPE_CHECKING

from council_adapters.models import catalog, claude, litellm_loader, payload
from council_adapters.models.answer_text import read_answer
from council_adapters.models.failures import Fault
from council_adapters.models.payload import SchemaStyle
from council_adapters.models.reply import Reply
from council_adapters.models.routing import Route, Router, split
from council_core.domain.failures import Cause
from council_core.ports.models import Completion, Message, ModelFailed, ModelProfile, ModelRequest

if TYPE_CHECKING:
    from council_adapters.models.direct import Direct

LOCAL_WINDOW = 8_192
HOSTED_WINDOW = 128_000
LIKELY_THINKING = 1_000

_ABOUT_SCHEMA = re.compile(r"response_format|json_schema|grammar", re.IGNORECASE)
# The last two are Google's words for a schema that is too much for it.
_ABOUT_LIMITS = re.compile("|".join((*payload.LIMITS, "too many states", "an invalid argument")))
_ABOUT_STREAMING = re.compile("must be verified to stream")
_ABOUT_ONE_ANSWER = re.compile("json_validate_failed")
_CHECK_SCHEMA = {
    "type": "object",
    "properties": {"ok": {"type": "boolean"}},
    "required": ["ok"],
    "additionalProperties": False,
}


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
        self._direct: Direct | None = None
        self._warming: asyncio.Future[None] | None = None
        self._used_general = False
        self._styles: dict[str, SchemaStyle] = {}
        self._seen_thinking: set[str] = set()
        self._unstreamed: set[str] = set()

    def default_for(self, family: str | None, seat: int) -> str | None:
        return self._router.default_for(family, seat)

    def available(self) -> list[str]:
        """The models that seats can get by default."""
        return self._router.available()

    def profile(self, model: str) -> ModelProfile:
        listing = catalog.find(model)
        _, base = self._router.base_for(split(model)[0])
        listed = listing.window if listing else None
        window = (self._window or listed or LOCAL_WINDOW) if base else (listed or HOSTED_WINDOW)
        self_hosted = self._router.is_self_hosted(model)
        thinks = model in self._seen_thinking or (listing.thinks if listing else not self_hosted)
        return ModelProfile(
            window,
            sees_images=bool(listing and listing.sees_images),
            input_price=listing.input_price if listing else None,
            output_price=listing.output_price if listing else None,
            server=self._router.server_of(model),
            self_hosted=self_hosted,
            caches_prompts=bool(listing and listing.cache_read_price),
            thinking_tokens=LIKELY_THINKING if thinks else 0,
        )

    async def ready(self, *models: str) -> None:
        if models or self.available():
            await self._warm()

    async def complete(
        self,
        request: ModelRequest,
        on_text: Callable[[str], None] | None = None,
        on_activity: Callable[[], None] | None = None,
    ) -> Completion:
        await self._warm()
        route = self._router.route(request.model)
        try:
            reply = await self._negotiate(
                route, claude.reworded(request, route), on_text, on_activity
            )
        except Fault as fault:
            raise fault.explain(route) from None
        if reply.declined:
            raise Fault(400, "its content filter stopped the answer").explain(route)
        if reply.thought:
            self._seen_thinking.add(route.model)
        listing = catalog.find(route.model)
        cost = reply.usage.get("cost") if route.provider == "openrouter" else None
        return Completion(
            text=await read_answer(reply.text),
            input_tokens=reply.usage.get("prompt_tokens"),
            output_tokens=reply.usage.get("completion_tokens"),
            cost=listing.cost(reply.usage) if listing and cost is None else cost,
            truncated=reply.finish == "length",
        )

    async def check(self, model: str, timeout: float = 30) -> Completion:
        """Make one tiny real call, to show that the address, the key and the model all work.

        Raises:
            ModelFailed: With the cause and the fix.
        """
        await self._warm()
        question = Message("user", 'Answer with this JSON: {"ok": true}')
        try:
            async with asyncio.timeout(timeout):
                return await self.complete(
                    ModelRequest(model, [question], "check", _CHECK_SCHEMA, 32)
                )
        except TimeoutError:
            raise Fault(cause=Cause.TIMEOUT).explain(self._router.route(model)) from None

    async def aclose(self) -> None:
        if self._direct:
            await self._direct.aclose()
        if self._used_general:
            from council_adapters.models import litellm_transport

            await litellm_transport.aclose()

    async def _warm(self) -> None:
        if self._warming is None:
            self._warming = asyncio.ensure_future(asyncio.to_thread(self._warm_up))
        # Shielded, so that one cancelled caller does not cancel it for the rest.
        await asyncio.shield(self._warming)

    def _warm_up(self) -> None:
        from council_adapters.models import direct, litellm_transport

        litellm_loader.load()
        catalog.listings()
        for model in self.available():
            with suppress(ModelFailed):  # Its first call reports this.
                route = self._router.route(model)
                (direct if direct.serves(route) else litellm_transport).warm_up(route)

    async def _negotiate(
        self,
        route: Route,
        request: ModelRequest,
        on_text: Callable[[str], None] | None,
        on_activity: Callable[[], None] | None,
    ) -> Reply:
        """Ask in the best way that the server takes. A refused request costs no tokens."""
        from council_adapters.models import direct, litellm_transport

        self._direct = self._direct or direct.Direct()
        is_direct = direct.serves(route)
        self._used_general |= not is_direct
        send = self._direct.send if is_direct else litellm_transport.send
        style = self._styles.get(route.model, SchemaStyle.ENFORCED)
        lasting = True
        while True:
            reply = Reply(
                on_text,
                on_activity,
                may_stream=route.streams and route.model not in self._unstreamed,
            )
            try:
                await send(route, payload.build(request, style, self._room(route, request)), reply)
            except Fault as fault:
                if reply.text:
                    raise
                if reply.streamed and _ABOUT_STREAMING.search(fault.text):
                    self._unstreamed.add(route.model)
                elif plainer := _plainer(style, fault):
                    style = plainer
                    lasting &= not _ABOUT_ONE_ANSWER.search(fault.text)
                else:
                    raise
            else:
                # Only now is it certain that the schema was the trouble, and not something else.
                if lasting:
                    self._styles[route.model] = style
                return reply

    def _room(self, route: Route, request: ModelRequest) -> int:
        listing = catalog.find(route.model)
        # A hosted model too new to be listed very likely thinks. A local one has little room to
        # spare, so it gets more only once it has been seen thinking.
        thinks = listing.thinks if listing else route.base is None
        extra = route.thinking_room if thinks or route.model in self._seen_thinking else 0
        if route.base and not listing:
            extra = min(extra, self.profile(route.model).window // 4)
        room = request.max_tokens + extra
        return min(room, listing.max_output) if listing and listing.max_output else room


def _plainer(style: SchemaStyle, fault: Fault) -> SchemaStyle | None:
    """The next way to ask, if the schema may have caused this fault."""
    # Servers word a refusal too variously to match, and some crash with a 500 instead.
    crashed = fault.cause is Cause.OUTAGE and _ABOUT_SCHEMA.search(fault.text)
    refused = fault.cause is Cause.REFUSED and fault.status != HTTPStatus.FORBIDDEN
    if style is SchemaStyle.IN_PROMPT or not (refused or crashed):
        return None
    if style is SchemaStyle.ENFORCED and _ABOUT_LIMITS.search(fault.text):
        return SchemaStyle.WITHOUT_LIMITS
    return SchemaStyle.IN_PROMPT
