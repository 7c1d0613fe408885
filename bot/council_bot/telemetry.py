"""Setting up logs, traces and metrics, from the settings."""

import re
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import TYPE_CHECKING

from pydantic import SecretStr

from council_adapters.observability.logs import structured_logs
from council_adapters.observability.observer import Telemetry
from council_bot.settings import Settings, reveal
from council_core.errors import CouncilError, MissingExtra
from council_core.ports.observer import Observer

if TYPE_CHECKING:
    from council_adapters.observability.traces import Traces

_SECRET_NAME = re.compile(r"(KEY|TOKEN|SECRET|PASSWORD)$")
_WEB_ADDRESS = re.compile(r"https?://[^/\s]+\S*", re.IGNORECASE)


@contextmanager
def observed(settings: Settings) -> Iterator[Observer]:
    """Turns logs and traces on, and yields the observer.

    Enter it outside `open_installation`, so that the last spans are sent after that closes.
    """
    with ExitStack() as stack:
        stack.enter_context(structured_logs(settings.council_log_level, _secrets(settings)))
        traces = None
        if endpoint := settings.otel_exporter_otlp_endpoint:
            headers = reveal(settings.otel_exporter_otlp_headers)
            traces = stack.enter_context(closing(_traces_to(endpoint, headers)))
        yield Telemetry(traces)


def _traces_to(endpoint: str, headers: str | None) -> "Traces":
    if not _WEB_ADDRESS.fullmatch(endpoint):
        raise CouncilError("INVALID_SETTING.otlp_endpoint")
    try:
        from council_adapters.observability.traces import Traces
    except ImportError:
        raise MissingExtra("Sending traces", "otlp") from None
    return Traces(endpoint, headers)


def _secrets(settings: Settings) -> list[str]:
    ours = [reveal(value) or "" for _, value in settings if isinstance(value, SecretStr)]
    return ours + [
        value for name, value in settings.environment.items() if _SECRET_NAME.search(name)
    ]
