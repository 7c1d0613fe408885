"""Getting a well-formed answer out of a model: retries, one repair, a deadline, a fallback."""

import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Generic

from council_core.domain.failures import Cause
from council_core.domain.usage import Usage
from council_core.ports.clock import Clock
from council_core.ports.models import Completion, Message, ModelFailed, ModelRequest, Models
from council_core.reasons import Reason
from council_core.services.model_calls.charges import prompt_tokens
from council_core.services.model_calls.deadline import Deadline, Overtaken, ServerQueue
from council_core.services.model_calls.meter import Budget, Meter
from council_core.services.model_calls.output_schema import A, Form, Malformed
from council_core.services.model_calls.repair import CUT_OFF, repair_request
from council_core.services.model_calls.thinking import after_thinking, closed_thinking
from council_core.services.policy import OperatorRules
from council_core.text import well_formed

ATTEMPTS = 3
FIRST_BACKOFF = 1.0
LONGEST_DRAFT = 100_000
"""Characters of a stream, thinking included. Each piece rereads them all, so it must end."""


@dataclass(frozen=True)
class Call(Generic[A]):
    """A question for a model, the form of its answer, and who pays."""

    budget: Budget
    model: str
    messages: Sequence[Message]
    form: Form[A]
    on_prose: Callable[[str], None] | None = None
    """Gets the streamed field so far. It starts again when the call does."""
    last_try: bool = True
    """False if the asker will shorten a prompt that proves too long, so no fallback is needed."""
    urgent: bool = False
    """It is small and people are waiting on it, so it goes ahead of calls that have not begun."""


@dataclass(frozen=True)
class CallResult(Generic[A]):
    answer: A
    text: str
    model: str
    """The fallback, if that answered."""
    usage: Usage


class ModelCaller:
    def __init__(self, models: Models, meter: Meter, rules: OperatorRules, clock: Clock) -> None:
        self._models = models
        self._meter = meter
        self._rules = rules
        self._clock = clock
        self._queues: dict[str, ServerQueue] = defaultdict(ServerQueue)
        self._begins_thinking: dict[str, bool] = {}
        """For each model, whether its last stream had thinking in it, which no tag need open."""

    async def ask(self, call: Call[A]) -> CallResult[A]:
        """Returns the answer of the call's model, or failing that of the fallback.

        Raises:
            ModelFailed: With the first model's cause, which is the one to put right.
        """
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
        await self._models.ready(call.model)
        profile = self._models.profile(call.model)
        queue = self._queues[profile.server] if profile.self_hosted else None
        while True:
            deadline = Deadline(call.model, self._rules.model_timeout, queue, self._clock)
            with suppress(Overtaken):
                async with deadline.enforced(urgent=call.urgent):
                    return await self._ask_and_repair(call, deadline)

    async def _ask_and_repair(self, call: Call[A], deadline: Deadline) -> CallResult[A]:
        form, spent = call.form, Usage()
        request = ModelRequest(
            call.model, call.messages, form.answer.purpose, form.schema(), form.answer.max_tokens
        )
        for _ in range(2):
            completion, usage = await self._retrying(call, request, deadline)
            spent += usage
            text, problem = well_formed(completion.text), CUT_OFF
            if not completion.truncated:
                try:
                    return CallResult(form.read(text), text, call.model, spent)
                except Malformed as fault:
                    problem = str(fault)
            window = self._models.profile(call.model).window
            request = repair_request(request, text, problem, window)
        key = "BAD_ANSWER.cut_off" if completion.truncated else "BAD_ANSWER.wrong_form"
        raise ModelFailed(Cause.MALFORMED, Reason.of(key, model=call.model))

    async def _retrying(
        self, call: Call[A], request: ModelRequest, deadline: Deadline
    ) -> tuple[Completion, Usage]:
        for retries in range(ATTEMPTS - 1):
            try:
                return await self._attempt(call, request, deadline)
            except ModelFailed as failure:
                backoff = FIRST_BACKOFF * 2**retries * random.uniform(0.5, 1.5)
                wait = max(backoff, failure.retry_after or 0)
                # Giving up now keeps the real cause, which the deadline would call a timeout.
                if not failure.cause.passing or wait >= deadline.seconds_left():
                    raise
            await self._clock.sleep(wait)
        return await self._attempt(call, request, deadline)

    async def _attempt(
        self, call: Call[A], request: ModelRequest, deadline: Deadline
    ) -> tuple[Completion, Usage]:
        streams = bool(call.on_prose) or deadline.needs_stream
        begins_thinking = self._begins_thinking.get(call.model, False)
        streamed = ""

        def on_text(text: str) -> None:
            nonlocal streamed
            streamed = text
            deadline.heard()
            if call.on_prose and len(text) <= LONGEST_DRAFT:
                visible = after_thinking(text, begins_thinking=begins_thinking)
                if prose := call.form.prose_so_far(visible):
                    call.on_prose(prose)

        with deadline.attempt(prompt_tokens(request), streamed=streams):
            completion, usage = await self._meter.complete(
                call.budget,
                request,
                on_text if streams else None,
                deadline.heard if streams else None,
                urgent=call.urgent,
            )
        if streamed and not completion.truncated:
            self._begins_thinking[call.model] = closed_thinking(streamed, completion.text)
        return completion, usage
