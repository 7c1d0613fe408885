"""A shelf is the passages that are searched together, so a search never reads the others'.

A workspace has one, each private channel has one, and each piece of evidence has its own.
Each term is stored behind its shelf's tag, so the index keeps one list for each shelf and term.
"""

import hashlib
import json
from collections.abc import Iterable

from sqlalchemy import ColumnElement, and_, or_

from council_core.domain.debate.values import PassageKind
from council_core.domain.people import Place
from council_core.ports.knowledge import Draft, Scope
from council_storage.knowledge.tables import State, documents

PUBLISHED = documents.c.state == State.PUBLISHED

_TAG = 6
"""Shelves that share a tag cost a search a little time. Who sees what is decided by `within`."""


def shelf_of(draft: Draft) -> str:
    if draft.document.kind is PassageKind.EVIDENCE:
        return _name(draft.workspace, draft.document.debate, draft.document.id)
    return _name(draft.workspace, draft.document.private_to)


def library_of(place: Place) -> list[str]:
    return [_name(place.workspace, audience) for audience in {None, place.private_to}]


def shelves_in(scope: Scope) -> list[str]:
    if scope.evidence is None:
        return library_of(scope.place)
    return [_name(scope.place.workspace, scope.debate, id) for id in dict.fromkeys(scope.evidence)]


def within(scope: Scope) -> ColumnElement[bool]:
    shelved = and_(documents.c.shelf.in_(shelves_in(scope)), PUBLISHED)
    if scope.evidence is not None:
        return shelved
    return and_(shelved, or_(documents.c.debate.is_(None), documents.c.debate != scope.debate))


def tagged(shelf: str, terms: Iterable[str]) -> list[str]:
    return [shelf[:_TAG] + term for term in terms]


def untagged(stored: str) -> list[str]:
    return [term[_TAG:] for term in stored.split()]


def _name(*parts: str | None) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:32]
