"""SQLite's vectors in memory, checked against the database before every search."""

import asyncio
import json
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from council_core.ports.knowledge import Vector
from council_storage.database import Database
from council_storage.knowledge.tables import vectors

MAX_BYTES = 256 * 1024 * 1024
"""Past this, the shelves that were searched longest ago are dropped."""
_BLOCK = 1000
_VERSION = select(
    select(func.count()).select_from(vectors).scalar_subquery(),
    select(func.max(vectors.c.number)).scalar_subquery(),
)
"""It changes whenever any vector does, and costs far less than counting one shelf's."""


@dataclass(frozen=True)
class _Block:
    """A run of vectors, so that a change to a shelf copies one block and not all of them."""

    numbers: NDArray[np.int64]
    passages: NDArray[np.int64]
    matrix: NDArray[np.float32]


class VectorCache:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._shelves: dict[tuple[str, str], list[_Block]] = {}
        self._version: tuple[object, ...] = ()
        self._checked: set[tuple[str, str]] = set()
        """The shelves that are known to be right at that version."""
        self._updating = asyncio.Lock()

    async def nearest(
        self, shelves: Sequence[str], model: str, query: Vector, limit: int
    ) -> dict[int, float]:
        blocks = []
        async with self._updating, self._database.reading() as connection:
            for shelf in shelves:
                blocks += await self._update(connection, model, shelf)
            self._trim(keep=len(shelves))
        return await asyncio.to_thread(_nearest, blocks, query, limit) if blocks else {}

    async def refresh(self) -> None:
        for model, shelf in list(self._shelves):
            async with self._updating, self._database.reading() as connection:
                await self._update(connection, model, shelf)

    async def _update(self, connection: AsyncConnection, model: str, shelf: str) -> list[_Block]:
        key = model, shelf
        if (version := tuple((await connection.execute(_VERSION)).one())) != self._version:
            self._version, self._checked = version, set()
        blocks = self._shelves.get(key, [])
        if not blocks or key not in self._checked:
            blocks = await self._load(connection, model, shelf, blocks)
        self._shelves.pop(key, None)  # The latest to be searched goes last.
        if blocks:
            self._shelves[key] = blocks
            self._checked.add(key)
        return blocks

    async def _load(
        self, connection: AsyncConnection, model: str, shelf: str, blocks: list[_Block]
    ) -> list[_Block]:
        here = (vectors.c.model == model, vectors.c.shelf == shelf)
        stamp = select(func.count(), func.max(vectors.c.number)).where(*here)
        held = (sum(len(b.numbers) for b in blocks), blocks[-1].numbers[-1] if blocks else None)

        if tuple((await connection.execute(stamp)).one()) != held:
            listed = await connection.execute(
                select(func.json_group_array(vectors.c.number)).where(*here)
            )
            blocks, missing = await asyncio.to_thread(_compare, blocks, listed.scalar_one())
            for start in range(0, len(missing), _BLOCK):
                run = missing[start : start + _BLOCK]
                found = await connection.execute(
                    select(vectors.c.passage, vectors.c.vector)
                    .where(*here, vectors.c.number.between(int(run[0]), int(run[-1])))
                    .order_by(vectors.c.number)
                )
                passages, rows = zip(*found, strict=True)
                blocks.append(_Block(run, np.array(passages), np.stack(rows)))
        return blocks

    def _trim(self, keep: int) -> None:
        sizes = {key: sum(b.matrix.nbytes for b in held) for key, held in self._shelves.items()}
        excess = sum(sizes.values()) - MAX_BYTES
        for key in list(sizes)[:-keep]:
            if excess > 0:
                excess -= sizes[key]
                del self._shelves[key]


def _compare(blocks: list[_Block], listed: str) -> tuple[list[_Block], NDArray[np.int64]]:
    """The blocks without their erased rows, and the numbers still to be loaded after them."""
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
