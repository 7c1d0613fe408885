"""BM25, which PostgreSQL lacks. The databases only say which passages hold which terms."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

COMMON = 2000
"""A term's holders are read up to this many, which bounds a search whatever the library's size."""

_K1, _B = 1.2, 0.5
_USUAL_LENGTH = 90
_UNSEEN = 20
"""Imagined passages that match nothing, without which every term of a tiny library is common."""
_ENOUGH = 8
"""A long query is held in full by a passage that has this many rare terms of it."""


class Weights:
    def __init__(self, holders: Mapping[str, Sequence[int]], passages: int) -> None:
        def rarity(count: int) -> float:
            return math.log(1 + (passages + _UNSEEN) / (max(count, 1) + 1))

        self._holders = holders
        self._weights = {
            term: rarity(len(held) if len(held) < COMMON else 3 * COMMON)
            for term, held in holders.items()
        }
        self._whole = min(sum(self._weights.values()), _ENOUGH * rarity(1))

    def shortlist(self, limit: int) -> list[int]:
        """The passages whose terms weigh most, newest first among equals."""
        held = [np.asarray(numbers, dtype=np.int64) for numbers in self._holders.values()]
        numbers, places = np.unique(np.concatenate(held), return_inverse=True)
        each = np.repeat(list(self._weights.values()), [len(h) for h in held])
        order = np.argsort(np.bincount(places, each), kind="stable")[::-1]
        return [int(number) for number in numbers[order[:limit]]]

    def score(self, counts: Mapping[str, int], length: int) -> tuple[float, float]:
        """A passage's BM25, and its share of the query, from the terms of it that it holds."""
        damping = _K1 * (1 - _B + _B * length / _USUAL_LENGTH)
        bm25 = sum(self._weights[term] * n / (n + damping) for term, n in counts.items())
        return bm25, min(1.0, sum(self._weights[term] for term in counts) / self._whole)
