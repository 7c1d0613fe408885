"""Every call is reserved against the caps before it is made, and settled after."""

import asyncio
import logging
import uuid
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass

from council_core.domain.debate.paying import who_pays
from council_core.domain.debate.state import Debate
from council_core.domain.failures import Cause
from council_core.domain.people import Payer
from council_core.domain.usage import Usage
from council_core.errors import CouncilError
from council_core.ports.clock import Clock
from council_core.ports.ledger import Cap, Charge, Scope, accounts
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
        whose = Reason.of(f"CAP.{scope}")
        return Reason.of("CAP", whose=whose, dollars=cap.dollars, tokens=cap.unpriced_tokens)

    def refusal(self, scope: Scope) -> Reason:
        for_life = scope in {Scope.DEBATE, Scope.VISITORS}
        key = "OVER_BUDGET.debate" if for_life else "OVER_BUDGET.daily"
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
        """Returns the caps that a payer is under."""
        policy = await load_policy(self._storage.workspace(payer.workspace).values)
        caps = policy.caps_within(self._rules)
        return Budget(payer, {scope: caps[scope] for scope in accounts(payer) if scope in caps})

    async def budget_for_step(self, debate: Debate) -> Budget:
        """Returns the budget for the calls that a debate makes in this state.

        Someone who makes another's debate repeat a step was found able to pay when they did so.
        Their own caps do not stop the step halfway, since that would cut the debate short.
        """
        budget = await self.budget(who_pays(debate))
        if budget.payer.person.id == debate.payer.person.id:
            return budget
        shared = (Scope.DEBATE, Scope.WORKSPACE, Scope.INSTALLATION)
        return Budget(budget.payer, {scope: budget.caps[scope] for scope in shared})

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
        at, began = self._clock.now(), self._clock.monotonic()
        charge = Charge(uuid.uuid4().hex, budget.payer, request.model, request.purpose, at)
        stream = _Stream(on_text, on_activity)
        used, fault = Usage(), None
        try:
            most = most_usage(profile, request)
            reserve = self._reservations.reserve_now if urgent else self._reservations.reserve
            if scope := await reserve(charge, most, budget.caps):
                raise ModelFailed(Cause.OVER_BUDGET, budget.refusal(scope))
            sent_at = self._clock.monotonic()
            try:
                completion = await self._call(request, stream)
            except (asyncio.CancelledError, ModelFailed) as ending:
                if stream.begun or _may_be_billed(ending, self._clock.monotonic() - sent_at):
                    used = unfinished_usage(profile, request, stream.text if on_text else None)
                raise
            used = finished_usage(profile, request, completion)
            return completion, used
        except BaseException as error:
            fault = error
            raise
        finally:
            self._reservations.settle(charge, used)
            self._observer.charged(charge, used, self._clock.monotonic() - began, fault)

    @asynccontextmanager
    async def fee(
        self, budget: Budget, payee: str, purpose: str, fee: Usage, failure: type[CouncilError]
    ) -> AsyncIterator[None]:
        """Charges a fixed fee for the work within, unless that raises `failure`.

        If a cap has been reached, it raises `failure` itself, and the work is not done.
        """
        charge = Charge(uuid.uuid4().hex, budget.payer, payee, purpose, self._clock.now())
        try:
            if scope := await self._reservations.reserve_now(charge, fee, budget.caps):
                raise failure.because(budget.refusal(scope))
            yield
        except failure:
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
