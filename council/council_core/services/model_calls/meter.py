"""Every call is reserved against the caps before it is made, and settled after."""

import asyncio
import logging
import uuid
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass

from council_core.domain.failures import Cause
from council_core.domain.usage import Usage
from council_core.ports.checks import CheckFailed
from council_core.ports.clock import Clock
from council_core.ports.ledger import Cap, Charge, Payer, Scope
from council_core.ports.models import Completion, ModelFailed, ModelRequest, Models
from council_core.ports.observer import Observer
from council_core.ports.storage import Storage
from council_core.reasons import Reason
from council_core.services.model_calls.charges import finished_usage, most_usage, unfinished_usage
from council_core.services.model_calls.reservations import Reservations
from council_core.services.policy import OperatorRules, load_policy

logger = logging.getLogger(__name__)

REFUSED_WITHIN = 5
"""Seconds. A server that fails later than this had probably begun, though it sent nothing."""


@dataclass(frozen=True)
class Budget:
    """Who pays for a call, and the caps that they are under."""

    payer: Payer
    caps: Mapping[Scope, Cap]

    def describe(self, scope: Scope) -> Reason:
        cap = self.caps[scope]
        whose = Reason.of(f"CAP.{scope.name.lower()}")
        return Reason.of("CAP", whose=whose, dollars=cap.dollars, tokens=cap.unpriced_tokens)

    def refusal(self, scope: Scope) -> Reason:
        key = "OVER_BUDGET.debate" if scope is Scope.DEBATE else "OVER_BUDGET.daily"
        return Reason.of(key, cap=self.describe(scope))


@dataclass
class _Stream:
    """What one attempt has been sent so far, and who is told of it."""

    on_text: Callable[[str], None] | None
    on_activity: Callable[[], None] | None
    text: str = ""
    begun: bool = False

    def add(self, piece: str) -> None:
        self.begun = True
        self.text += piece
        if self.on_text:
            self.on_text(self.text)

    def note_activity(self) -> None:
        self.begun = True
        if self.on_activity:
            self.on_activity()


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
        """Returns the first cap that spending this much more would reach."""
        totals = await self.totals(budget.payer)
        for scope, cap in self._reservations.raised(budget.payer, budget.caps).items():
            if cap.reached_by(totals.get(scope, Usage()) + more):
                return scope
        return None

    async def totals(self, payer: Payer) -> dict[Scope, Usage]:
        await self.drain()
        return await self._storage.ledger.totals(payer, self._clock.now())

    async def drain(self) -> None:
        await self._reservations.drain()

    async def complete(
        self,
        budget: Budget,
        request: ModelRequest,
        on_text: Callable[[str], None] | None,
        on_activity: Callable[[], None] | None,
        *,
        urgent: bool = False,
    ) -> tuple[Completion, Usage]:
        """Makes one attempt, and pays for it. `on_text` gets all the text so far, as it grows."""
        profile = self._models.profile(request.model)
        at = self._clock.now()
        charge = Charge(uuid.uuid4().hex, budget.payer, request.model, request.purpose, at)
        stream = _Stream(on_text, on_activity)
        used, fault = Usage(), None
        try:
            most = most_usage(profile, request)
            reserve = self._reservations.reserve_now if urgent else self._reservations.reserve
            if scope := await reserve(charge, most, budget.caps):
                raise ModelFailed(Cause.OVER_BUDGET, budget.refusal(scope))
            sent_at = self._clock.now()
            try:
                completion = await self._call(request, stream)
            except (asyncio.CancelledError, ModelFailed) as ending:
                if stream.begun or _may_be_billed(ending, self._clock.now() - sent_at):
                    used = unfinished_usage(profile, request, stream.text if on_text else None)
                raise
            used = finished_usage(profile, request, completion)
            return completion, used
        except BaseException as error:
            fault = error
            raise
        finally:
            self._reservations.settle(charge, used)
            self._observer.charged(charge, used, self._clock.now() - at, fault)

    @asynccontextmanager
    async def fee(
        self, budget: Budget, payee: str, purpose: str, fee: Usage
    ) -> AsyncIterator[None]:
        """Charges a fixed fee for the work within, unless the payee refuses that work.

        Raises:
            CheckFailed: A cap has been reached.
        """
        charge = Charge(uuid.uuid4().hex, budget.payer, payee, purpose, self._clock.now())
        try:
            if scope := await self._reservations.reserve_now(charge, fee, budget.caps):
                raise CheckFailed.because(budget.refusal(scope))
            yield
        except CheckFailed:
            fee = Usage()
            raise
        finally:
            self._reservations.settle(charge, fee)

    async def _call(self, request: ModelRequest, stream: _Stream) -> Completion:
        """Calls the model, so that no fault of its adapter costs more than this answer."""
        try:
            return await self._models.complete(
                request, stream.on_text and stream.add, stream.on_activity and stream.note_activity
            )
        except ModelFailed:
            raise
        except Exception:
            logger.exception("a model call failed unexpectedly", extra={"model": request.model})
            reason = Reason.of("BAD_ANSWER.unexpected", model=request.model)
            raise ModelFailed(Cause.MALFORMED, reason) from None


def _may_be_billed(ending: BaseException, seconds: float) -> bool:
    """Whether a call that ended in this way, before any answer, may have reached a model."""
    if not isinstance(ending, ModelFailed):
        return True
    if ending.cause is Cause.OUTAGE:
        return seconds > REFUSED_WITHIN
    return ending.cause in (Cause.TIMEOUT, Cause.MALFORMED)
