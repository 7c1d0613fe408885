"""Prometheus metrics, in the default registry. Every label has a bounded set of values."""

from collections.abc import Iterable
from itertools import product

from prometheus_client import Counter, Gauge, Histogram

from council_core.domain.failures import Cause
from council_core.domain.usage import Usage
from council_core.ports.ledger import Charge

MOST_LABEL_VALUES = 50
_SECONDS = (0.25, 0.5, 1, 2, 4, 8, 15, 30, 60, 120, 300, 600, 1800)


class _Bounded:
    """Lets through the first values that it meets, and calls the rest "other"."""

    def __init__(self) -> None:
        self._seen: set[str] = set()

    def __call__(self, value: str) -> str:
        if len(self._seen) < MOST_LABEL_VALUES:
            self._seen.add(value)
        return value if value in self._seen else "other"


def _counter(name: str, about: str, **labels: Iterable[str]) -> Counter:
    """Returns a counter whose series start at 0, as `rate` misses the step that makes one."""
    counter = Counter(f"council_{name}", about, list(labels))
    for values in product(*labels.values()) if labels else ():
        counter.labels(*values)
    return counter


running = Gauge("council_debates_running", "Debates under way in this process.")
queued = Gauge("council_debates_queued", "Debates in this process that are waiting their turn.")
opened = _counter("debates_opened", "Debates opened, not counting reopenings.")
ended = _counter("debates_ended", "Debates ended.", state=("complete", "stopped", "failed"))
debate_seconds = Histogram(
    "council_debate_seconds", "From an opening or reopening to its brief.", buckets=_SECONDS
)
restarts = _counter("round_restarts", "Rounds withdrawn to run again with new evidence.")
absences = _counter("absences", "Turns and ballots that a member missed.", cause=Cause)
citations = _counter("citations", "Quotes checked against a source.", check=("passed", "failed"))
critiques = _counter(
    "critiques", "Critiques, by what their target did.", led_to=("revision", "none")
)

_calls = _counter("model_calls", "Attempts at a model call.", model=(), purpose=(), outcome=())
_tokens = _counter("model_tokens", "Tokens used.", model=(), direction=())
_dollars = _counter("model_cost_dollars", "Cost of the calls whose price is known.", model=())
_call_seconds = Histogram(
    "council_model_call_seconds", "Latency of answered calls.", ["model"], buckets=_SECONDS
)
_platform_errors = _counter("platform_errors", "Failed calls to a platform.", platform=(), kind=())

_model, _platform, _kind = _Bounded(), _Bounded(), _Bounded()


def platform_error(platform: str, kind: str) -> None:
    """Counts a failed call to Discord or Slack. `kind` is a short code, such as "rate_limit"."""
    _platform_errors.labels(_platform(platform), _kind(kind)).inc()


def model_call(charge: Charge, used: Usage, seconds: float, failure: str | None) -> None:
    model = _model(charge.model)
    _calls.labels(model, charge.purpose, failure or "ok").inc()
    _tokens.labels(model, "input").inc(used.input_tokens)
    _tokens.labels(model, "output").inc(used.output_tokens)
    _dollars.labels(model).inc(used.cost)
    if failure is None:
        _call_seconds.labels(model).observe(seconds)
