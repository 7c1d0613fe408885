"""`council doctor`: try each part for real, and say how to mend what fails."""

import asyncio
import os
from collections.abc import Awaitable, Iterator

from council_adapters.diagnosis import Check, Health
from council_adapters.terminal.checks import show_checks
from council_adapters.terminal.output import say
from council_bot.cli import worker
from council_bot.cli.model_check import check_models
from council_bot.cli.serve import NO_MODEL, PLATFORMS, service
from council_bot.secret import installation_secret
from council_bot.settings import ENV_FILE, Settings, unknown_settings
from council_bot.wiring import Installation, open_installation
from council_core.errors import CouncilError
from council_core.ports.documents import EmbeddingUnavailable
from council_core.presentation.messages import explain, message
from council_core.text import clip


async def examine(settings: Settings) -> bool:
    """Returns whether nothing is bad."""
    found = list(_settings(settings))
    show_checks(found)
    # The fallback is checked by itself, and must not answer for a model that fails.
    without_fallback = settings.model_copy(update={"council_fallback_model": None})
    async with open_installation(without_fallback) as installation:
        trials = [
            _or_its_fault("Storage", _storage(installation)),
            _or_its_fault("Workers", worker.checks(installation)),
            _or_its_fault("Model", _models(installation, settings.council_fallback_model)),
            _or_its_fault("Embeddings", _embeddings(installation)),
            _or_its_fault("Web search", _search(installation)),
            *(_or_its_fault(name, service(name).checks(installation)) for name in PLATFORMS),
        ]
        async with asyncio.TaskGroup() as group:
            for trial in [group.create_task(each) for each in trials]:
                show_checks(await trial)
                found += trial.result()
    return _sum_up(found)


async def examine_channel(settings: Settings, given: str) -> bool:
    """Tries in a chat channel what a debate does there. Returns whether nothing failed."""
    platform, channel = _find_channel(settings, given)
    found: list[Check] = []

    def report(check: Check) -> None:
        found.append(check)
        show_checks([check])

    async with open_installation(settings) as installation:
        await service(platform).check_channel(installation, channel, report)
    return _sum_up(found)


def _sum_up(found: list[Check]) -> bool:
    faults = sum(check.health is Health.BAD for check in found)
    say("\n" + (message("SUMMARY.problems", count=faults) if faults else "Nothing is wrong."))
    return not faults


def _find_channel(settings: Settings, given: str) -> tuple[str, str]:
    """Returns the platform and the channel's id, from an id or a link."""
    for platform in PLATFORMS:
        if found := service(platform).CHANNEL.fullmatch(given.strip()):
            if not service(platform).is_on(settings):
                setting = service(platform).TOKEN
                raise CouncilError("INVALID_CHANNEL.no_token", platform=platform, setting=setting)
            return platform, found[1]
    raise CouncilError("INVALID_CHANNEL.form", text=clip(given, 40))


async def _or_its_fault(subject: str, trial: Awaitable[list[Check]]) -> list[Check]:
    try:
        return await trial
    except CouncilError as error:
        return [Check(subject, Health.BAD, explain(error))]


def _settings(settings: Settings) -> Iterator[Check]:
    path = os.path.abspath(ENV_FILE)  # noqa: PTH100
    where = f"and {path}" if os.path.isfile(path) else f"alone: there is no {path}"  # noqa: PTH113
    yield Check("Settings", Health.GOOD, f"Read from the environment {where}")
    for note in unknown_settings(settings, ("COUNCIL_", "DISCORD_", "SLACK_")):
        yield Check("Settings", Health.NOTE, note)
    try:
        installation_secret(settings)
    except CouncilError as error:
        yield Check("Settings", Health.BAD, explain(error))


async def _storage(installation: Installation) -> list[Check]:
    await installation.storage.check()
    return [Check("Storage", Health.GOOD, f"{installation.storage.database.label} takes writes")]


async def _models(installation: Installation, fallback: str | None) -> list[Check]:
    if not (defaults := installation.models.available()):
        return [Check("Model", Health.NOTE, NO_MODEL)]
    return await check_models(installation, filter(None, [*defaults, fallback]))


async def _embeddings(installation: Installation) -> list[Check]:
    if (embedder := installation.embedder) is None:
        return [Check("Embeddings", Health.NOTE, "Off, so documents are searched by keyword.")]
    try:
        [vector] = await embedder.embed(["Is this working?"])
    except EmbeddingUnavailable as error:
        # Nobody asked for the default, and search still works without it.
        health = Health.BAD if installation.settings.council_embedding_model else Health.NOTE
        return [Check("Embeddings", health, f"Search is by keyword for now. {explain(error)}")]
    return [Check("Embeddings", Health.GOOD, f"{embedder.name} gives {len(vector)} dimensions")]


async def _search(installation: Installation) -> list[Check]:
    if (search := installation.search) is None:
        return [Check("Web search", Health.NOTE, message("CHECK.doctor_off"))]
    if not await search.search("Wikipedia"):
        raise CouncilError("SEARCH_FAILED.nothing", query="Wikipedia")
    said = message("CHECK.doctor_on", provider=search.provider, price=await search.price())
    return [Check("Web search", Health.GOOD, said)]
