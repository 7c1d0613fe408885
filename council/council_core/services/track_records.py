"""Keeping track records: the operator's, fitted by `eval`, and each workspace's on top of it."""

import asyncio
from collections.abc import Iterable

from council_core.domain.councils.forecast import Minimiser
from council_core.domain.councils.track_record import Case, TrackRecord, fit
from council_core.errors import CouncilError
from council_core.ports.storage import Storage

_RECORD = "track_record"
MOST_CASES = 2000


async def load_record(storage: Storage, workspace: str) -> TrackRecord | None:
    """Returns the workspace's own record, or else the operator's."""
    own = await storage.workspace(workspace).values.get(_RECORD)
    return TrackRecord.model_validate_json(own) if own else await _operators(storage)


async def refit(storage: Storage, workspace: str, minimise: Minimiser) -> None:
    """Fits a workspace's record again. Call it after its known outcomes have changed."""
    stores = storage.workspace(workspace)
    if cases := await stores.cases.latest(MOST_CASES):
        record = await asyncio.to_thread(fit, cases, minimise, await _operators(storage))
        await stores.values.put(_RECORD, record.model_dump_json())
    elif await stores.values.get(_RECORD):
        await stores.values.delete(_RECORD)


async def fit_operators_record(
    storage: Storage, cases: Iterable[Case], minimise: Minimiser
) -> TrackRecord:
    """Fits and stores the record that every workspace's starts from, in place of any other."""
    # Live debates have no subject, so trust that was credited to one would never be used.
    as_live = [case.model_copy(update={"subject": None}) for case in cases]
    record = await asyncio.to_thread(fit, as_live, minimise)
    if not record.outcomes:
        raise CouncilError("NOTHING_TO_FIT")
    await storage.installation.put(_RECORD, record.model_dump_json())
    for workspace in await storage.workspaces_with(_RECORD):
        await refit(storage, workspace, minimise)
    return record


async def _operators(storage: Storage) -> TrackRecord | None:
    stored = await storage.installation.get(_RECORD)
    return TrackRecord.model_validate_json(stored) if stored else None
