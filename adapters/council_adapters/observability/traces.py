"""Spans in OpenTelemetry's GenAI conventions, sent over OTLP. This needs the `otlp` extra.

A debate outlives the process that began it, so no span is held open. Each is sent whole once it
has ended, by whichever process is driving then, under ids that every process derives alike.
"""

from collections.abc import Mapping
from importlib.metadata import version

from opentelemetry import trace
from opentelemetry.context import Context
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from opentelemetry.sdk.trace.id_generator import RandomIdGenerator
from opentelemetry.sdk.trace.sampling import ALWAYS_ON
from opentelemetry.util.re import parse_env_headers

from council_adapters.models.routing import split
from council_adapters.observability.spans import ROOT, Span, span_id, trace_id
from council_core.domain.usage import Usage
from council_core.ports.ledger import Charge

EXPORT_EVERY_MS = 1000
EXPORT_PATIENCE = 3
"""Seconds. This also bounds how long a collector that is down can delay a shutdown."""

_PROVIDER_NAMES = {
    "azure": "azure.ai.openai",
    "bedrock": "aws.bedrock",
    "gemini": "gcp.gemini",
    "mistral": "mistral_ai",
    "vertex_ai": "gcp.vertex_ai",
    "xai": "x_ai",
}


class _ChosenIds(RandomIdGenerator):
    """Gives the next span the ids that are set here. The SDK has no other way to choose them."""

    trace: int | None = None
    span: int | None = None

    def generate_trace_id(self) -> int:
        return self.trace or super().generate_trace_id()

    def generate_span_id(self) -> int:
        return self.span or super().generate_span_id()


class Traces:
    def __init__(self, endpoint: str, headers: str | None = None) -> None:
        exporter = OTLPSpanExporter(
            endpoint=endpoint.rstrip("/").removesuffix("/v1/traces") + "/v1/traces",
            headers=dict(parse_env_headers(headers or "", liberal=True)),
            timeout=EXPORT_PATIENCE,
        )
        self._ids = _ChosenIds()
        service = {"service.name": "council", "service.version": version("council-bot")}
        # Not the global provider, so that no library can add spans, with prompts in them, to ours.
        self._provider = TracerProvider(
            ALWAYS_ON, Resource.create(service), shutdown_on_exit=False, id_generator=self._ids
        )
        self._provider.add_span_processor(
            BatchSpanProcessor(exporter, schedule_delay_millis=EXPORT_EVERY_MS)
        )
        self._tracer = self._provider.get_tracer("council")

    def close(self) -> None:
        self._provider.shutdown()

    def send(self, debate: str, ended: Span) -> None:
        name, attributes = ended.name, {**ended.attributes}
        if ended.seq == ROOT:
            name = f"invoke_workflow {ended.name}"
            attributes["gen_ai.operation.name"] = "invoke_workflow"
            attributes["gen_ai.workflow.name"] = ended.name
        span = self._start(name, debate, ended.parent, ended.seq, ended.start, attributes)
        if attributes.get("council.state") == "failed":
            _mark_failed(span, "failed")
        span.end(_nanoseconds(ended.end or ended.start))

    def call(
        self, charge: Charge, used: Usage, seconds: float, failure: str | None, *, within: int
    ) -> None:
        provider, model = split(charge.model)
        attributes: dict[str, str | float] = {
            "gen_ai.operation.name": "chat",
            "gen_ai.provider.name": _PROVIDER_NAMES.get(provider, provider),
            "gen_ai.request.model": model,
            "gen_ai.output.type": "json",
            "gen_ai.usage.input_tokens": used.input_tokens,
            "gen_ai.usage.output_tokens": used.output_tokens,
            "council.purpose": charge.purpose,
            "council.outcome": failure or "ok",
        }
        if not used.unpriced_tokens:
            attributes["council.cost_dollars"] = used.cost
        span = self._start(
            f"chat {model}", charge.payer.debate, within, None, charge.at, attributes
        )
        if failure not in {None, "cancelled"}:
            _mark_failed(span, str(failure))
        span.end(_nanoseconds(charge.at + seconds))

    def _start(
        self,
        name: str,
        debate: str | None,
        parent: int | None,
        seq: int | None,
        at: float,
        attributes: Mapping[str, str | float],
    ) -> trace.Span:
        """Starts a span. A model call has no `seq`, and one outside a debate has no `debate`."""
        context = Context()
        if debate:
            attributes = {**attributes, "gen_ai.conversation.id": debate}
        if debate and parent:
            sampled = trace.TraceFlags(trace.TraceFlags.SAMPLED)
            above = trace.SpanContext(trace_id(debate), span_id(debate, parent), False, sampled)
            context = trace.set_span_in_context(trace.NonRecordingSpan(above), context)
        self._ids.trace = trace_id(debate) if debate else None
        self._ids.span = span_id(debate, seq) if debate and seq else None
        kind = trace.SpanKind.INTERNAL if seq else trace.SpanKind.CLIENT
        return self._tracer.start_span(name, context, kind, attributes, start_time=_nanoseconds(at))


def _mark_failed(span: trace.Span, cause: str) -> None:
    span.set_attribute("error.type", cause)
    span.set_status(trace.StatusCode.ERROR)


def _nanoseconds(seconds: float) -> int:
    return round(seconds * 1e9)
