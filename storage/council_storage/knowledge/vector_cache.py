"""SQLite's vectors in memory, checked against the database before every search."""

import asyncio
import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray
from sqlalchemy import Connection, func, select

from council_core.ports.knowledge import Vector
from council_storage.database import Database
from council_storage.knowledge.tables import vectors

MAX_BYTES = 256 * 1024 * 1024
"""Past this, the partitions that were searched longest ago are dropped."""
_BLOCK = 1000
_VERSION = select(
    select(func.count()).select_from(vectors).scalar_subquery(),
    select(func.max(vectors.c.number)).scalar_subquery(),
)
"""It changes whenever any vector does, and costs far less than counting one partition's."""


@dataclass(frozen=True)
class _Block:
    """A run of vectors, so that a change to a partition copies one block and not all of them."""

    numbers: NDArray[np.int64]
    passages: NDArray[np.int64]
    matrix: NDArray[np.float32]


class _Cached(NamedTuple):
    blocks: list[_Block]
    version: tuple[object, ...] = ()
    """When the blocks were last known to be right."""

    def size(self) -> float:
        # Even one that is over the limit is kept, or every search would load it again.
        return min(sum(block.matrix.nbytes for block in self.blocks), 0.9 * MAX_BYTES)


class VectorCache:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._cache = LRUCache[tuple[str, str], _Cached](MAX_BYTES, _Cached.size)
        self._updating = asyncio.Lock()

    async def nearest(
        self, partitions: Sequence[str], model: str, query: Vector, limit: int
    ) -> dict[int, float]:
        blocks = await self._blocks([(model, partition) for partition in partitions])
        return await asyncio.to_thread(_nearest, blocks, query, limit) if blocks else {}

    async def refresh(self) -> None:
        async with self._updating:
            keys = list(self._cache)
        for key in keys:
            await self._blocks([key])

    async def _blocks(self, keys: Sequence[tuple[str, str]]) -> list[_Block]:
        def update(connection: Connection) -> list[_Block]:
            version, found = tuple(connection.execute(_VERSION).one()), []
            for key in keys:
                blocks, checked = self._cache.pop(key, _Cached([]))
                if checked != version:
                    blocks = _load(connection, *key, blocks)
                if blocks:
                    self._cache[key] = _Cached(blocks, version)
                found += blocks
            return found

        async with self._updating:
            return await self._database.read_snapshot(update)


def _load(connection: Connection, model: str, partition: str, blocks: list[_Block]) -> list[_Block]:
    """Returns the blocks brought up to date."""
    here = (vectors.c.model == model, vectors.c.shelf == partition)
    stamp = select(func.count(), func.max(vectors.c.number)).where(*here)
    held = (sum(len(b.numbers) for b in blocks), blocks[-1].numbers[-1] if blocks else None)
    if tuple(connection.execute(stamp).one()) == held:
        return blocks
    listed = connection.execute(select(func.json_group_array(vectors.c.number)).where(*here))
    blocks, missing = _compare(blocks, listed.scalar_one())
    for start in range(0, len(missing), _BLOCK):
        run = missing[start : start + _BLOCK]
        found = connection.execute(
            select(vectors.c.passage, vectors.c.vector)
            .where(*here, vectors.c.number.between(int(run[0]), int(run[-1])))
            .order_by(vectors.c.number)
        )
        passages, rows = zip(*found.all(), strict=True)
        blocks.append(_Block(run, np.array(passages), np.stack(rows)))
    return blocks


def _compare(blocks: list[_Block], listed: str) -> tuple[list[_Block], NDArray[np.int64]]:
    """Returns the blocks without their erased rows, and the numbers still to be loaded."""
    stored = np.sort(np.array(json.loads(listed), dtype=np.int64))
    kept = []
    for block in blocks:
        first, last = np.searchsorted(stored, [block.numbers[0], block.numbers[-1] + 1])
        alive = np.isin(block.numbers, stored[first:last])
        if alive.all():
            kept.append(block)
        elif alive.any():
            kept.append(_Block(block.numbers[alive], block.passages[alive], block.matrix[alive]))
    # A short last block is loaded again with the new rows, or each decision would get its own.
    if kept and len(kept[-1].numbers) < _BLOCK:
        kept.pop()
    return kept, stored[stored > kept[-1].numbers[-1]] if kept else stored


def _nearest(blocks: Sequence[_Block], query: Vector, limit: int) -> dict[int, float]:
    direction = np.asarray(query, dtype=np.float32)
    # einsum, because BLAS would wake a thread on every core for this small a product.
    cosines = np.concatenate([np.einsum("ij,j->i", block.matrix, direction) for block in blocks])
    passages = np.concatenate([block.passages for block in blocks])
    best = np.argpartition(-cosines, min(limit, len(cosines) - 1))[:limit]
    return {int(passages[place]): float(cosines[place]) for place in best}
