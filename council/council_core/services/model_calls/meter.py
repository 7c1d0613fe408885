"""Every call is reserved against the caps before it is made, and settled after."""

import asyncio
import uuid
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from council_core.domain.failures import Cause
from council_core.domain.usage import Usage
from council_core.ports.clock import Clock
from council_core.ports.ledger import Cap, Charge, Payer, Scope
from council_core.ports.models import Completion, ModelFailed, ModelProfile, ModelRequest, Models
from council_core.ports.observer import Observer
from council_core.ports.storage import Storage
from council_core.reasons import Reason
from council_core.services.model_calls.reservations import Reservations
from council_core.services.policy import OperatorRules, load_policy

BYTES_A_TOKEN = 4
TOKENS_AN_IMAGE = 1500


@dataclass(frozen=True)
class Budget:
    payer: Payer
    caps: Mapping[Scope, Cap]

    def describe(self, scope: Scope) -> Reason:
        cap = self.caps[scope]
        whose = Reason.of(f"CAP.{scope.name.lower()}")
        return Reason.of("CAP", whose=whose, dollars=cap.dollars, tokens=cap.unpriced_tokens)

    def refusal(self, scope: Scope) -> Reason:
        key = "OVER_BUDGET.debate" if scope is Scope.DEBATE else "OVER_BUDGET.daily"
        return Reason.of(key, cap=self.describe(scope))


def priced(profile: ModelProfile, input_tokens: int, output_tokens: int) -> Usage:
    cost = None
    if profile.input_price is not None and profile.output_price is not None:
        cost = input_tokens * profile.input_price + output_tokens * profile.output_price
    return _usage(input_tokens, output_tokens, cost)


class Meter:
    def __init__(
        self,
        models: Models,
        storage: Storage,
        rules: OperatorRules,
        clock: Clock,
        observer: Observer,
    ) -> None:
        self._models = models
        self._storage = storage
        self._rules = rules
        self._clock = clock
        self._observer = observer
        self._reservations = Reservations(storage.ledger)

    async def budget(self, payer: Payer) -> Budget:
        policy = await load_policy(self._storage.workspace(payer.workspace).values)
        return Budget(payer, policy.caps_within(self._rules))

    async def cap_reached(self, budget: Budget, more: Usage) -> Scope | None:
        """The first cap that spending this much more would reach."""
        totals = await self.totals(budget.payer)
        for scope, cap in budget.caps.items():
            held = self._reservations.held(budget.payer, scope)
            raised = Cap(cap.dollars + held.cost, cap.unpriced_tokens + held.unpriced_tokens)
            if raised.reached_by(totals.get(scope, Usage()) + more):
                return scope
        return None

    async def totals(self, payer: Payer) -> dict[Scope, Usage]:
        await self.drain()
        return await self._storage.ledger.totals(payer, self._clock.now())

    async def drain(self) -> None:
        await self._reservations.drain()

    async def complete(
        self, budget: Budget, request: ModelRequest, on_text: Callable[[str], None] | None
    ) -> tuple[Completion, Usage]:
        """One attempt. `on_text` gets all the text so far, each time that it grows."""
        profile = self._models.profile(request.model)
        sent = _tokens_in(request)
        at = self._clock.now()
        charge = Charge(uuid.uuid4().hex, budget.payer, request.model, request.purpose, at)
        received = ""

        def receive(piece: str) -> None:
            nonlocal received
            received += piece
            if on_text:
                on_text(received)

        def estimate() -> Usage:
            return priced(profile, sent, _tokens(received))

        used, fault = Usage(), None
        try:
            # Doubled, since a model's thinking is paid for too and our count is a guess.
            most = priced(profile, 2 * sent, 2 * request.max_tokens)
            if scope := await self._reservations.reserve(charge, most, budget.caps):
                raise ModelFailed(Cause.OVER_BUDGET, budget.refusal(scope))
            try:
                completion = await self._models.complete(request, receive if on_text else None)
            except (asyncio.CancelledError, ModelFailed) as ending:
                # Providers report nothing for a call that is cut off, but may bill it.
                if received or isinstance(ending, asyncio.CancelledError):
                    used = estimate()
                raise
            received = completion.text
            used = _reported(completion, profile) or estimate()
            return completion, used
        except BaseException as error:
            fault = error
            raise
        finally:
            self._reservations.settle(charge, used)
            self._observer.charged(charge, used, self._clock.now() - at, fault)


def _reported(completion: Completion, profile: ModelProfile) -> Usage | None:
    if completion.input_tokens is None or completion.output_tokens is None:
        return None
    if completion.cost is None:
        return priced(profile, completion.input_tokens, completion.output_tokens)
    return _usage(completion.input_tokens, completion.output_tokens, completion.cost)


def _usage(input_tokens: int, output_tokens: int, cost: float | None) -> Usage:
    return Usage(
        input_tokens=input_tokens,
        output_tokens=output_tokens,
        cost=cost or 0,
        unpriced_tokens=input_tokens + output_tokens if cost is None else 0,
    )


def _tokens(text: str) -> int:
    return -(-len(text.encode(errors="replace")) // BYTES_A_TOKEN)


def _tokens_in(request: ModelRequest) -> int:
    return sum(_tokens(m.text) + TOKENS_AN_IMAGE * len(m.images) for m in request.messages)
