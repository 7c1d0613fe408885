"""Partitions: the passages that are searched together, so that a search never reads others.

A workspace has one, each private channel has one, and each piece of evidence has its own.
Each term is stored behind its partition's tag, so the index keeps a list for each pair.
In the tables, a partition's name is in the column `shelf`.
"""

import hashlib
import json
from collections.abc import Iterable

from sqlalchemy import ColumnElement, and_, or_

from council_core.domain.debate.values import PassageKind
from council_core.domain.people import Place
from council_core.ports.knowledge import DraftDocument, SearchScope
from council_storage.knowledge.tables import State, documents

PUBLISHED = documents.c.state == State.PUBLISHED

_TAG = 6
"""A tag's length. Sharing one only slows a search, since `within` decides who sees what."""


def partition_of(draft: DraftDocument) -> str:
    if draft.document.kind is PassageKind.EVIDENCE:
        return _name(draft.workspace, draft.document.debate, draft.document.id)
    return _name(draft.workspace, draft.document.private_to)


def library_of(place: Place) -> list[str]:
    """Returns the partitions whose documents can be listed and erased in this place."""
    return [_name(place.workspace, audience) for audience in place.readable]


def partitions_in(scope: SearchScope) -> list[str]:
    if scope.evidence is None:
        return [_name(scope.place.workspace, audience) for audience in scope.place.memories]
    return [_name(scope.place.workspace, scope.debate, id) for id in dict.fromkeys(scope.evidence)]


def within(scope: SearchScope) -> ColumnElement[bool]:
    held = and_(documents.c.shelf.in_(partitions_in(scope)), PUBLISHED)
    if scope.evidence is not None:
        return held
    return and_(held, or_(documents.c.debate.is_(None), documents.c.debate != scope.debate))


def tagged(partition: str, terms: Iterable[str]) -> list[str]:
    return [partition[:_TAG] + term for term in terms]


def untagged(stored: str) -> list[str]:
    return [term[_TAG:] for term in stored.split()]


def _name(*parts: str | None) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]
