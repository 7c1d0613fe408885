"""Turns what the engine does into log lines, metrics and spans."""

import asyncio
import logging
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

from structlog.contextvars import bound_contextvars

from council_adapters.observability import metrics
from council_adapters.observability.critique_metrics import critiques_heeded
from council_adapters.observability.spans import ENDINGS, ROOT, spans, trace_id
from council_core.domain.debate import events as ev
from council_core.domain.debate.state import Debate
from council_core.domain.debate.values import Format, QuoteStatus
from council_core.domain.usage import Usage
from council_core.ports.ledger import Charge
from council_core.ports.models import ModelFailed
from council_core.ports.observer import Observer

if TYPE_CHECKING:
    from council_adapters.observability.traces import Traces

logger = logging.getLogger(__name__)

_CHECKS = {QuoteStatus.VERIFIED: "passed", QuoteStatus.UNVERIFIED: "failed"}
_MILESTONES = (ev.DebateOpened, ev.Queued, ev.RoundWithdrawn, ev.CutShort, ev.Reopened, *ENDINGS)


@dataclass
class _Driven:
    debate: Debate
    """As its current step found it."""
    traced: set[int]
    """The spans that have been sent, by this process or an earlier one."""
    within: int = ROOT


class Telemetry(Observer):
    def __init__(self, traces: "Traces | None" = None) -> None:
        self._traces = traces
        self._driven: dict[str, _Driven] = {}

    @contextmanager
    def driving(self, debate: Debate) -> Iterator[None]:
        traced = {each.seq for each in spans(debate.entries) if each.end is not None}
        self._driven[debate.id] = _Driven(debate, traced)
        self._count_debates()
        ids = {"trace_id": f"{trace_id(debate.id):032x}"} if self._traces else {}
        try:
            with bound_contextvars(debate=debate.id, **ids):
                yield
        finally:
            self._driven.pop(debate.id, None)
            self._count_debates()

    def stepping(self, debate: Debate) -> None:
        if driven := self._driven.get(debate.id):
            before, driven.debate = driven.debate, debate
            self._trace(driven, debate.entries)
            if debate.sitting.started != before.sitting.started:
                self._count_debates()

    def logged(self, debate: str, kind: Format, events: Sequence[ev.Event]) -> None:
        driven = self._driven.get(debate)
        for event in events:
            _log(debate, event)
            if kind is Format.DELIBERATION:
                _count(event)
            if driven and isinstance(event, ev.BriefWritten | ev.Failed):
                self._conclude(driven, event)

    def charged(
        self, charge: Charge, used: Usage, seconds: float, fault: BaseException | None
    ) -> None:
        failure = _failure(fault)
        metrics.model_call(charge, used, seconds, failure)
        level = logging.DEBUG if failure in {None, "cancelled"} else logging.WARNING
        facts = {"model": charge.model, "purpose": charge.purpose, "outcome": failure or "ok"}
        measured = {"tokens": used.tokens, "seconds": round(seconds, 3)}
        logger.log(level, "model call", extra={"debate": charge.payer.debate, **facts, **measured})
        if self._traces:
            driven = self._driven.get(charge.payer.debate or "")
            within = driven.within if driven else ROOT
            self._traces.call(charge, used, seconds, failure, within=within)

    def _conclude(self, driven: _Driven, ending: ev.BriefWritten | ev.Failed) -> None:
        """Records a debate's end at once, as a process may exit before the next step."""
        debate = driven.debate
        now = max(time.time(), debate.entries[-1].at)
        self._trace(driven, [*debate.entries, ev.Entry(seq=debate.seq + 1, at=now, event=ending)])
        if isinstance(ending, ev.BriefWritten):
            metrics.debate_seconds.observe(now - debate.entries[debate.sitting.since - 1].at)
            for heeded in critiques_heeded(debate):
                metrics.critiques.labels("revision" if heeded else "none").inc()

    def _trace(self, driven: _Driven, entries: Sequence[ev.Entry]) -> None:
        if self._traces is None:
            return
        for span in spans(entries):
            if span.end is None:
                driven.within = span.seq
            elif span.seq not in driven.traced:
                driven.traced.add(span.seq)
                self._traces.send(driven.debate.id, span)

    def _count_debates(self) -> None:
        debates = (driven.debate for driven in self._driven.values())
        started = [debate.sitting.started for debate in debates if debate.has_thread]
        metrics.running.set(started.count(True))
        metrics.queued.set(started.count(False))


def _log(debate: str, event: ev.Event) -> None:
    """Logs an event with a few chosen fields, since most events hold someone's words."""
    level, facts = logging.INFO if isinstance(event, _MILESTONES) else logging.DEBUG, {}
    match event:
        case ev.DebateOpened(place=place, starter=starter):
            facts = {"workspace": place.workspace, "channel": place.channel, "person": starter.id}
        case ev.MemberAbsent(cause=cause):
            level, facts = logging.WARNING, {"cause": cause.value}
        case ev.Failed():
            level = logging.WARNING
    logger.log(level, event.kind.replace("_", " "), extra={"debate": debate, **facts})


def _count(event: ev.Event) -> None:
    match event:
        case ev.DebateOpened():
            metrics.opened.inc()
        case ev.BriefWritten() | ev.Stopped() | ev.Failed():
            metrics.ended.labels(ENDINGS[type(event)]).inc()
        case ev.RoundWithdrawn():
            metrics.restarts.inc()
        case ev.MemberAbsent(cause=cause):
            metrics.absences.labels(cause.value).inc()
        case ev.TurnTaken(turn=turn):
            for source in turn.sources:
                if check := _CHECKS.get(source.standing):
                    metrics.citations.labels(check).inc()


def _failure(fault: BaseException | None) -> str | None:
    if isinstance(fault, ModelFailed):
        return fault.cause.value
    if isinstance(fault, asyncio.CancelledError):
        return "cancelled"
    return None if fault is None else "fault"
