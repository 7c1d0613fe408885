"""The evidence's files in a prompt: whole if they fit, or else in order with the gaps marked."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from council_core.debate.prompting.prompts import prompt
from council_core.debate.prompting.selection import Exhibit
from council_core.domain.debate.evidence import Evidence
from council_core.domain.debate.state import Debate
from council_core.domain.debate.values import Attachment, PassageKind
from council_core.domain.tables import is_large, is_spreadsheet
from council_core.ports.checks import NamedTable
from council_core.ports.knowledge import Passage, passage_id
from council_core.ports.ledger import Cap
from council_core.ports.models import ModelProfile
from council_core.services.engine import Engine
from council_core.text import clip

MOST_WHOLE = 300
"""Passages that are read in the hope of showing their files whole. More could hardly fit."""
PASSAGES_OF_A_LARGE_TABLE = 4

_SHARE_OF_CAP = 0.5
_CALLS_A_SEAT, _OFFICERS_CALLS = 4, 5
_CACHE_SAVING = 2


@dataclass(frozen=True)
class File:
    """A file or link of some evidence that gave text."""

    title: str
    label: str
    author: str
    passages: int
    rows: int
    """In all its tables."""

    @classmethod
    def of(
        cls, debate: Debate, piece: Evidence, file: Attachment, tables: Mapping[str, NamedTable]
    ) -> "File":
        discussion = debate.opened.discussion if piece.number == 0 else None
        author = (discussion and discussion.sharer_of(file.name)) or piece.author.name
        rows = sum(each.outline.rows for each in tables.values() if each.document == file.document)
        return cls(piece.title_of(file), piece.label, author, file.passages, rows)

    @property
    def is_spreadsheet(self) -> bool:
        return is_spreadsheet(self.rows, self.passages)

    @property
    def most_passages(self) -> int:
        """How many are worth showing. More of a large table would tell no more than its sample."""
        return PASSAGES_OF_A_LARGE_TABLE if is_large(self.rows, self.passages) else self.passages

    @property
    def notice(self) -> str:
        """What a model is told if the file is not shown whole."""
        return prompt(
            "files.sampled" if self.is_spreadsheet else "files.excerpted", title=self.title
        )

    def exhibit(self, passage: Passage) -> Exhibit:
        title = _located(self.title, passage)
        return Exhibit(title, self.label, PassageKind.EVIDENCE, passage.text, self.author)

    def in_order(self, passages: Iterable[Passage]) -> list[Exhibit]:
        """Returns some of its passages as they stand in the file, with each gap marked."""
        by_position = {passage.position: passage for passage in passages}
        last = max(by_position, default=0)
        return [
            replace(
                self.exhibit(passage),
                gap_before=at > 0 and at - 1 not in by_position,
                gap_after=at == last and at < self.passages - 1,
            )
            for at, passage in sorted(by_position.items())
        ]


def library_exhibit(passage: Passage) -> Exhibit:
    title = clip(passage.title, 80)
    return Exhibit(_located(title, passage), title, passage.kind, passage.text)


async def read_whole(engine: Engine, debate: Debate) -> dict[str, list[Passage]]:
    """Returns every passage of the admitted evidence's shorter files, by document."""
    sizes = {a.document: a.passages for e in debate.admitted for a in e.attachments if a.document}
    ids: list[str] = []
    for document, size in sorted(sizes.items(), key=lambda each: each[1]):
        if len(ids) + size <= MOST_WHOLE:
            ids += (passage_id(document, position) for position in range(size))
    found: dict[str, list[Passage]] = {}
    for passage in await engine.knowledge.passages(debate.opened.place.workspace, ids):
        found.setdefault(passage.document, []).append(passage)
    return found


def fitting_whole(
    files: Mapping[str, File], whole: Mapping[str, Sequence[Passage]], room: float
) -> tuple[dict[str, Sequence[Passage]], int]:
    """Returns the files that fit whole in `room` tokens, shortest first, and what they take."""
    fitting, taken = {}, 0
    for document, passages in whole.items():
        if document in files and len(passages) <= files[document].most_passages:
            size = sum(files[document].exhibit(passage).tokens for passage in passages)
            if taken + size <= room:
                fitting[document], taken = passages, taken + size
    return fitting, taken


def affordable(cap: Cap, profile: ModelProfile, seats: int) -> float:
    """Returns the tokens of files that every call could carry for half of a debate's cap.

    It does not depend on what has been spent, or the start of the prompt would keep changing.
    """
    if profile.input_price is None:
        tokens = float(cap.unpriced_tokens)
    else:
        tokens = cap.dollars / profile.input_price if profile.input_price else float("inf")
        tokens *= _CACHE_SAVING if profile.caches_prompts else 1
    return tokens * _SHARE_OF_CAP / (_CALLS_A_SEAT * seats + _OFFICERS_CALLS)


def _located(title: str, passage: Passage) -> str:
    located = f"{title}, {clip(passage.locator, 60)}" if passage.locator else title
    return located.replace('"', "'")
