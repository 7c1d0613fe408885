"""Keeping track records: the operator's, fitted by `eval`, and each workspace's on top of it."""

import asyncio

from council_core.domain.councils.track_record import TrackRecord, fit
from council_core.ports.storage import Storage

_RECORD = "track_record"
MOST_CASES = 2000


async def load_record(storage: Storage, workspace: str) -> TrackRecord | None:
    own = await storage.workspace(workspace).values.get(_RECORD)
    return TrackRecord.model_validate_json(own) if own else await _operators(storage)


async def refit(storage: Storage, workspace: str) -> None:
    """After a workspace's known outcomes have changed."""
    stores = storage.workspace(workspace)
    if cases := await stores.cases.latest(MOST_CASES):
        record = await asyncio.to_thread(fit, cases, await _operators(storage))
        await stores.values.put(_RECORD, record.model_dump_json())
    elif await stores.values.get(_RECORD):
        await stores.values.delete(_RECORD)


async def store_operators_record(storage: Storage, record: TrackRecord) -> None:
    await storage.installation.put(_RECORD, record.model_dump_json())
    for workspace in await storage.workspaces_with(_RECORD):
        await refit(storage, workspace)


async def _operators(storage: Storage) -> TrackRecord | None:
    stored = await storage.installation.get(_RECORD)
    return TrackRecord.model_validate_json(stored) if stored else None
