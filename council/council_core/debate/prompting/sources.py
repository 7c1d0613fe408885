"""A debate's question, evidence and recalled passages, and choosing as much as fits a window."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from council_core.debate.prompting.discussion import add_discussion
from council_core.debate.prompting.earlier_debates import (
    account_of,
    file_openings,
    recalled_debates,
)
from council_core.debate.prompting.prompts import fenced, prompt
from council_core.debate.prompting.selection import Exhibit, Selection
from council_core.debate.prompting.tokens import (
    TOKENS_AN_IMAGE,
    shortened,
    tokens_in,
    without_middle,
)
from council_core.domain.debate.discussion import Discussion
from council_core.domain.debate.state import LONG_TEXT, Debate, Evidence
from council_core.domain.debate.values import Attachment, PassageKind
from council_core.ports.knowledge import Passage
from council_core.ports.models import Image, ModelProfile
from council_core.services.engine import Engine
from council_core.text import clip, paragraphs

MOST_IMAGES = 6
SHORTEST_TEXT, LONGEST_CUT_TEXT = 160, 330
"""Tokens of a reply that is cut. Rather than cut replies shorter, the oldest are left out."""

_PASSAGES = {PassageKind.EVIDENCE: 16, PassageKind.DOCUMENT: 4, PassageKind.DECISION: 4}
_CACHED_PASSAGES = _PASSAGES | {PassageKind.EVIDENCE: 32}
"""Where a repeated prefix is cheap, everyone is shown twice as much of the evidence's files."""
_RESEARCHER_FACTOR = 3
_SHORTEST_ACCOUNT = 200
_HEADINGS = 80
"""Tokens of the headings that the first passage of each kind brings with it."""


@dataclass(frozen=True)
class PromptSources:
    debate: Debate
    passages: Sequence[Passage] = ()
    images: Sequence[tuple[str, Image]] = ()
    """By their keys among the originals, the oldest first."""
    earlier: Sequence[Debate] = ()
    """The debates that it remembers, the most relevant first."""
    preface: str = ""

    @classmethod
    async def gather(cls, engine: Engine, debate: Debate) -> "PromptSources":
        knowledge = engine.knowledge
        ids = [passage.id for passage in debate.recalled.passages] if debate.recalled else []
        passages = await knowledge.passages(debate.opened.place.workspace, ids) if ids else []
        earlier = await recalled_debates(engine, passages)
        passages = [passage for passage in passages if passage.kind is not PassageKind.DECISION]
        passages += await file_openings(engine, earlier[0]) if earlier else []
        pictures = [a for piece in debate.admitted for a in piece.attachments if a.image]
        images = [
            (picture.image, Image(picture.media_type or "image/png", data))
            for picture in pictures[-MOST_IMAGES:]
            if picture.image and (data := await knowledge.image(picture.image))
        ]
        return cls(debate, passages, images, earlier)

    @property
    def has_decision(self) -> bool:
        return bool(self.earlier)

    def select(self, room: int, profile: ModelProfile) -> Selection:
        """Returns what fits in `room` tokens, with a notice of whatever evidence does not."""
        own = [piece for piece in self.debate.admitted if piece.number == 0]
        replies = [piece for piece in self.debate.admitted if piece.number]
        seen = room * 2 // 3 // TOKENS_AN_IMAGE if profile.sees_images else 0
        images = dict(self.images[-seen:] if seen > 0 else ())
        # Passages are added last, so a third of what the pictures leave is kept for them.
        kept = (room - TOKENS_AN_IMAGE * len(images)) // 3 if self.passages or self.earlier else 0

        def without(oldest: int) -> Selection:
            return self._evidence([*own, *replies[oldest:]], replies[:oldest], images, room - kept)

        oldest, selection = 0, without(0)
        if selection.tokens > room - kept:
            fewer = range(len(replies) - 1)  # The newest is never left out.
            oldest = bisect_left(fewer, True, key=lambda n: without(n).tokens <= room - kept)
            selection = without(oldest)
        most = _CACHED_PASSAGES if profile.caches_prompts else _PASSAGES
        self._add_passages(selection, [*own, *replies[oldest:]], room, most)
        return selection

    def _evidence(
        self, shown: list[Evidence], left_out: list[Evidence], images: dict[str, Image], room: int
    ) -> Selection:
        """Returns the question and these replies, each cut to its share if they do not fit."""
        debate = self.debate
        most = room * 2 // 3 if shown or debate.opened.discussion else room - _HEADINGS
        asked = without_middle(debate.opened.question, most)
        heading = prompt("shared.question", question=fenced("question", asked), day=debate.day)
        selection = Selection(debate.opened.question, paragraphs(self.preface, heading))
        if asked != debate.opened.question:
            selection.question_is_cut = True
            selection.notices.append(prompt("shared.question_cut"))
        add_discussion(selection, debate.opened.discussion, (room - selection.tokens) * 2 // 3)
        if left_out:
            selection.left_out = [piece.label for piece in left_out]
            first, last = selection.left_out[0], selection.left_out[-1]
            selection.notices.append(prompt("shared.left_out", first=first, last=last))
        if gone := [e.label for e in debate.evidence.values() if e.withdrawn and e.admitted]:
            selection.notices.append(prompt("shared.withdrawn", labels=", ".join(gone)))
        if edited := [piece.label for piece in shown if piece.corrected]:
            selection.notices.append(prompt("shared.corrected", labels=", ".join(edited)))
        if debate.wait and shown:
            questions = " ".join(debate.wait.questions)
            selection.notices.append(prompt("shared.asked_first", questions=questions))
        for piece in shown:
            for attachment in piece.attachments:
                if notice := _notice_of(attachment, images):
                    selection.notices.append(prompt(notice, title=piece.title_of(attachment)))
                if attachment.image in images:
                    selection.images.append(images[attachment.image])
        _add_replies(selection, [piece for piece in shown if piece.text], room - selection.tokens)
        return selection

    def _add_passages(
        self, selection: Selection, shown: list[Evidence], room: int, most: dict[PassageKind, int]
    ) -> None:
        """Adds the best passages that fit, and says which files are shown only in part."""
        files = {
            each.document: (piece, each)
            for piece in shown
            for each in piece.attachments
            if each.document and (each.name != LONG_TEXT or piece.label in selection.partial)
        }
        titles = {document: piece.title_of(each) for document, (piece, each) in files.items()}
        notices = {key: prompt("shared.excerpted", title=title) for key, title in titles.items()}
        room -= selection.tokens + tokens_in(*notices.values()) + _HEADINGS
        for earlier in self.earlier:
            # Half at most is spent on each, unless nothing else wants the rest.
            alone = not self.passages and earlier is self.earlier[-1]
            if (share := room if alone else room // 2) >= _SHORTEST_ACCOUNT:
                selection.exhibits.append(account := account_of(earlier, share))
                room -= account.tokens
        kinds, documents = Counter[PassageKind](), Counter[str]()
        further = []
        for passage, exhibit in _exhibits(self.passages, files, self.debate.opened.discussion):
            if kinds[passage.kind] >= most[passage.kind]:
                further.append(exhibit)
            elif exhibit.tokens <= room:
                selection.exhibits.append(exhibit)
                room -= exhibit.tokens
                kinds[passage.kind] += 1
                documents[passage.document] += 1
        for exhibit in further:
            allowed = _PASSAGES[exhibit.kind] * _RESEARCHER_FACTOR
            if kinds[exhibit.kind] < allowed and exhibit.tokens <= room:
                selection.research.append(exhibit)
                room -= exhibit.tokens
                kinds[exhibit.kind] += 1
        for document, (_, attachment) in files.items():
            if documents[document] < attachment.passages:
                selection.partial.append(titles[document])
                selection.notices.append(notices[document])


def _add_replies(selection: Selection, typed: list[Evidence], room: int) -> None:
    """Shares out the room from the shortest up, so one long paste cannot crowd out the rest."""
    exhibits = {
        piece.number: Exhibit(piece.label, piece.label, PassageKind.EVIDENCE, piece.text, author)
        for piece in typed
        for author in [clip(piece.author.name, 60)]
    }
    room -= _HEADINGS
    for place, (number, exhibit) in enumerate(sorted(exhibits.items(), key=lambda e: e[1].tokens)):
        share = room // (len(typed) - place)
        if exhibit.tokens > share:
            length = min(
                max(share - replace(exhibit, text="").tokens, SHORTEST_TEXT), LONGEST_CUT_TEXT
            )
            exhibits[number] = replace(exhibit, text=shortened(exhibit.text, length))
        room -= exhibits[number].tokens
    selection.exhibits += exhibits.values()
    if cut := [piece.label for piece in typed if exhibits[piece.number].text != piece.text]:
        selection.partial += cut
        selection.notices.append(prompt("shared.shortened", labels=", ".join(cut)))


def _exhibits(
    passages: Sequence[Passage],
    files: dict[str, tuple[Evidence, Attachment]],
    discussion: Discussion | None,
) -> Iterator[tuple[Passage, Exhibit]]:
    for passage in passages:
        title = part_of = clip(passage.title, 80)
        author = ""
        if passage.kind is PassageKind.EVIDENCE:
            if passage.document not in files:
                continue
            piece, attachment = files[passage.document]
            title, part_of, author = piece.title_of(attachment), piece.label, piece.author.name
            if discussion and piece.number == 0:
                author = discussion.sharer_of(attachment.name) or author
        title += f", {clip(passage.locator, 60)}" if passage.locator else ""
        yield passage, Exhibit(title.replace('"', "'"), part_of, passage.kind, passage.text, author)


def _notice_of(attachment: Attachment, images: dict[str, Image]) -> str | None:
    """Returns the name of what a model is told about a file that gave no text."""
    if attachment.image:
        return "shared.image" if attachment.image in images else "shared.unseen_image"
    return None if attachment.document or attachment.name == LONG_TEXT else "shared.unreadable"
