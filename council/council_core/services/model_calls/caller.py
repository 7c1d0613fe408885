"""Getting a well-formed answer out of a model: retries, one repair, a deadline, a fallback."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Generic

from council_core.domain.failures import Cause
from council_core.domain.usage import Usage
from council_core.ports.clock import Clock
from council_core.ports.models import Completion, Message, ModelFailed, ModelRequest, Models
from council_core.reasons import Reason
from council_core.services.model_calls.meter import Budget, Meter
from council_core.services.model_calls.output_schema import A, Form, Malformed
from council_core.services.policy import OperatorRules

ATTEMPTS = 3
FIRST_BACKOFF = 1.0

_REPAIR = (
    "That answer could not be used. {problem} "
    "Send the whole answer again, as one JSON object and nothing else."
)
_CUT_OFF = "It was cut off before its end. Make it much shorter."


@dataclass(frozen=True)
class Call(Generic[A]):
    budget: Budget
    model: str
    messages: Sequence[Message]
    form: Form[A]
    on_prose: Callable[[str], None] | None = None
    """Gets the streamed field so far. It starts again when the call does."""
    last_try: bool = True
    """False if the asker will shorten a prompt that proves too long, so no fallback is needed."""

    def sent_back(self, answer: str, complaint: str) -> "Call[A]":
        exchange = (Message("assistant", answer or "{}"), Message("user", complaint))
        return replace(self, messages=(*self.messages, *exchange))


@dataclass(frozen=True)
class CallResult(Generic[A]):
    answer: A
    text: str
    model: str
    usage: Usage


class ModelCaller:
    def __init__(self, models: Models, meter: Meter, rules: OperatorRules, clock: Clock) -> None:
        self._models = models
        self._meter = meter
        self._rules = rules
        self._clock = clock

    async def ask(self, call: Call[A]) -> CallResult[A]:
        """Raises ModelFailed with the first model's cause, which is the one to put right."""
        await self._models.ready(call.model)
        try:
            return await self._ask_in_time(call)
        except ModelFailed as failure:
            fallback = self._rules.fallback_model
            if fallback is None or fallback == call.model or failure.cause is Cause.OVER_BUDGET:
                raise
            if failure.cause is Cause.TOO_LONG and not call.last_try:
                raise
            messages = call.messages
            if not self._models.profile(fallback).sees_images:
                messages = [replace(message, images=()) for message in messages]
            try:
                return await self._ask_in_time(replace(call, model=fallback, messages=messages))
            except ModelFailed as second:
                reason = Reason.of("FALLBACK_FAILED", first=failure.reason, second=second.reason)
                raise ModelFailed(failure.cause, reason) from None

    async def _ask_in_time(self, call: Call[A]) -> CallResult[A]:
        seconds = self._rules.model_timeout
        try:
            async with self._clock.timeout(seconds):
                return await self._ask_and_repair(call, deadline=self._clock.now() + seconds)
        except TimeoutError:
            raise ModelFailed(
                Cause.TIMEOUT,
                f"{call.model} did not answer within {seconds:g} s. "
                "For a slow model, raise COUNCIL_MODEL_TIMEOUT.",
            ) from None

    async def _ask_and_repair(self, call: Call[A], deadline: float) -> CallResult[A]:
        completion, usage = await self._complete(call, deadline)
        try:
            return CallResult(call.form.read(completion.text), completion.text, call.model, usage)
        except Malformed as fault:
            problem = _CUT_OFF if completion.truncated else str(fault)
        again = call.sent_back(completion.text[:4000], _REPAIR.format(problem=problem))
        completion, more = await self._complete(again, deadline)
        try:
            return CallResult(
                call.form.read(completion.text), completion.text, call.model, usage + more
            )
        except Malformed:
            how = "ran out of room" if completion.truncated else "answered in the wrong form"
            raise ModelFailed(
                Cause.MALFORMED, f"{call.model} {how}, twice. A stronger model should manage."
            ) from None

    async def _complete(self, call: Call[A], deadline: float) -> tuple[Completion, Usage]:
        form, on_prose = call.form, call.on_prose
        request = ModelRequest(
            call.model, call.messages, form.answer.purpose, form.schema(), form.answer.max_tokens
        )

        def on_text(text: str) -> None:
            if on_prose and (prose := form.prose_so_far(text)):
                on_prose(prose)

        attempt = 1
        while True:
            try:
                return await self._meter.complete(call.budget, request, on_prose and on_text)
            except ModelFailed as failure:
                backoff = FIRST_BACKOFF * 2 ** (attempt - 1) * random.uniform(0.5, 1.5)
                wait = max(backoff, failure.retry_after or 0)
                # Giving up now keeps the real cause, which the deadline would call a timeout.
                too_late = self._clock.now() + wait >= deadline
                if not failure.cause.passing or attempt == ATTEMPTS or too_late:
                    raise
            await self._clock.sleep(wait)
            attempt += 1
