"""Putting the parts together, from the settings."""

from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from council_adapters.checks.sandbox import MontySandbox
from council_adapters.checks.search import LiteLLMSearch
from council_adapters.dates import read_date
from council_adapters.documents.originals import originals_at
from council_adapters.documents.reader import DocumentReader
from council_adapters.embeddings.choice import embedder_for
from council_adapters.limiter import MinuteLimiter
from council_adapters.minimiser import minimise
from council_adapters.models.client import LiteLLMModels
from council_adapters.runners.local import LocalRunner
from council_bot.settings import Settings, reveal
from council_core.app import App
from council_core.background import Background
from council_core.debate.driver import drive
from council_core.errors import MissingExtra
from council_core.ports.clock import Clock
from council_core.ports.documents import Embedder
from council_core.ports.ledger import Cap, Scope
from council_core.ports.observer import Observer
from council_core.presentation.messages.wording import CatalogueWording
from council_core.services.engine import Engine
from council_core.services.knowledge.service import Knowledge
from council_core.services.model_calls.meter import Meter
from council_core.services.policy import OperatorRules
from council_storage.storage import SqlStorage, open_storage

if TYPE_CHECKING:
    from council_adapters.runners.temporal import TemporalRunner


@dataclass(frozen=True)
class Installation:
    """The app, with the concrete parts that only the operator's commands need."""

    settings: Settings
    app: App
    storage: SqlStorage
    models: LiteLLMModels
    embedder: Embedder | None
    search: LiteLLMSearch | None
    local: LocalRunner
    """Drives debates in this process."""
    runner: "LocalRunner | TemporalRunner"
    """Where the app sends debates. A long-running process keeps its `revive` going."""


@asynccontextmanager
async def open_installation(
    settings: Settings,
    *,
    environ: Mapping[str, str] | None = None,
    clock: Clock | None = None,
    observer: Observer | None = None,
) -> AsyncIterator[Installation]:
    environ = settings.environment if environ is None else environ
    clock, api_key = clock or Clock(), reveal(settings.council_api_key)
    # Closed in reverse: debates stop first, and storage goes last.
    async with AsyncExitStack() as stack:
        models = LiteLLMModels(
            settings.council_model,
            settings.council_api_base,
            api_key,
            environ,
            window=settings.council_model_window,
        )
        storage = await open_storage(settings.database_url)
        stack.push_async_callback(storage.close)
        stack.push_async_callback(models.aclose)
        reader = DocumentReader(settings.council_fetch_links)
        stack.push_async_callback(reader.aclose)
        sandbox = MontySandbox()
        stack.push_async_callback(sandbox.aclose)
        provider = settings.council_search_provider
        if search := LiteLLMSearch(provider, environ) if provider else None:
            stack.push_async_callback(search.aclose)
        embedder = embedder_for(
            settings.council_embedding_model,
            api_base=settings.council_api_base,
            api_key=api_key,
            cache_dir=settings.data_dir / "models",
            chat_model=settings.council_model,
            environ=environ,
        )
        if close := getattr(embedder, "aclose", None):
            stack.push_async_callback(close)
        originals = originals_at(settings.council_originals or str(settings.data_dir / "originals"))
        rules, observer = _rules(settings, models), observer or Observer()
        meter = Meter(models, storage, rules, clock, observer)
        engine = Engine(
            storage=storage,
            models=models,
            meter=meter,
            knowledge=Knowledge(storage.knowledge, embedder, originals, reader, clock.now, meter),
            reader=reader,
            sandbox=sandbox,
            search=search,
            limiter=MinuteLimiter(settings.council_rate_limit, reveal(settings.council_redis_url)),
            minimiser=minimise,
            rules=rules,
            clock=clock,
            read_date=read_date,
            observer=observer,
            wording=CatalogueWording(),
        )
        stack.push_async_callback(engine.meter.drain)
        stack.push_async_callback(engine.eraser.close)
        await engine.eraser.erase_owed()

        local = LocalRunner(partial(drive, engine), storage.log, clock)
        runner = await _on_workers(settings, storage, clock) or local
        app = App(engine, runner)
        listening = Background()
        listening.spawn(engine.journal.notice_other_processes())
        stack.push_async_callback(listening.cancel)
        if storage.database.dialect == "postgresql":
            from council_storage.postgres.notify import Broadcast

            listening.spawn(Broadcast(storage.database).relay(engine.signals))
        stack.push_async_callback(app.intake.close)
        stack.push_async_callback(app.answers.close)
        stack.push_async_callback(local.close)
        stack.push_async_callback(app.conversations.sorter.close)
        if runner is not local:
            stack.push_async_callback(runner.close)
        yield Installation(settings, app, storage, models, embedder, search, local, runner)


async def _on_workers(
    settings: Settings, storage: SqlStorage, clock: Clock
) -> "TemporalRunner | None":
    if not settings.council_temporal_address:
        return None
    try:
        from council_adapters.runners.temporal import TemporalRunner
    except ImportError:
        raise MissingExtra("COUNCIL_TEMPORAL_ADDRESS", "temporal") from None
    return await TemporalRunner.open(
        storage.log, clock, storage.installation, settings.council_temporal_address
    )


def _rules(settings: Settings, models: LiteLLMModels) -> OperatorRules:
    dollars = {
        Scope.DEBATE: settings.council_debate_cap,
        Scope.PERSON: settings.council_person_cap,
        Scope.GUESTS: settings.council_guest_cap,
        Scope.WORKSPACE: settings.council_server_cap,
        Scope.INSTALLATION: settings.council_total_cap,
    }
    tokens = settings.council_tokens_per_dollar
    return OperatorRules(
        caps={scope: Cap(amount, int(amount * tokens)) for scope, amount in dollars.items()},
        pace=settings.council_pace,
        max_debates=settings.council_max_debates,
        max_queued=settings.council_max_queued,
        always_revived=bool(settings.council_temporal_address),
        model_timeout=settings.council_model_timeout,
        fallback_model=settings.council_fallback_model,
        allowed_models=settings.council_allowed_models or tuple(models.available()),
        allowed_workspaces=frozenset(settings.council_allowed_servers),
        checks=settings.council_checks,
        fetch_links=settings.council_fetch_links,
        search_provider=settings.council_search_provider,
        language=settings.council_language,
    )
