"""A debate's question, evidence and recalled passages, and choosing as much as fits a window."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from council_core.debate.prompting.discussion import add_discussion
from council_core.debate.prompting.earlier_debates import (
    account_of,
    file_openings,
    recalled_debates,
)
from council_core.debate.prompting.files import (
    File,
    affordable,
    fitting_whole,
    library_exhibit,
    read_whole,
)
from council_core.debate.prompting.prompts import fenced, prompt
from council_core.debate.prompting.selection import Exhibit, Selection
from council_core.debate.prompting.tables import add_tables
from council_core.debate.prompting.tokens import shortened, tokens_in, without_middle
from council_core.domain.debate.evidence import LONG_TEXT, Evidence
from council_core.domain.debate.state import Debate
from council_core.domain.debate.values import MOST_IMAGES, Attachment, PassageKind
from council_core.language import ENGLISH
from council_core.ports.checks import NamedTable
from council_core.ports.knowledge import Passage
from council_core.ports.ledger import Cap, Scope
from council_core.ports.models import Image, ModelProfile
from council_core.services.engine import Engine
from council_core.services.model_calls.charges import TOKENS_AN_IMAGE
from council_core.text import clip, paragraphs

SHORTEST_TEXT, LONGEST_CUT_TEXT = 160, 330
"""Tokens of a reply that is cut. Rather than cut replies shorter, the oldest are left out."""

_PASSAGES = {PassageKind.EVIDENCE: 16, PassageKind.DOCUMENT: 4, PassageKind.DECISION: 4}
_CACHED_PASSAGES = _PASSAGES | {PassageKind.EVIDENCE: 32}
"""Where a repeated prefix is cheap, everyone is shown twice as much of the longer files."""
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
    tables: Mapping[str, NamedTable] = field(default_factory=dict)
    whole: Mapping[str, Sequence[Passage]] = field(default_factory=dict)
    """Every passage of the evidence's shorter files, by document, the shortest first."""
    cap: Cap | None = None
    """What the debate may cost, which limits how much is shown whole."""
    _selections: dict[tuple[int, ModelProfile], Selection] = field(default_factory=dict, init=False)

    @classmethod
    async def gather(cls, engine: Engine, debate: Debate) -> "PromptSources":
        knowledge = engine.knowledge
        ids = [passage.id for passage in debate.recalled.passages] if debate.recalled else []
        passages = await knowledge.passages(debate.opened.place.workspace, ids) if ids else []
        earlier = await recalled_debates(engine, debate.opened.place, passages)
        passages = [passage for passage in passages if passage.kind is not PassageKind.DECISION]
        passages += await file_openings(engine, earlier[0]) if earlier else []
        pictures = [p for piece in debate.admitted for a in piece.attachments for p in a.pictures]
        images = [
            (picture.key, Image(picture.media_type, data))
            for picture in pictures[-MOST_IMAGES:]
            if (data := await knowledge.image(picture.key))
        ]
        tables, whole = await knowledge.tables(debate, earlier), await read_whole(engine, debate)
        cap = (await engine.meter.budget(debate.payer)).caps[Scope.DEBATE] if whole else None
        return cls(debate, passages, images, earlier, tables=tables, whole=whole, cap=cap)

    @property
    def has_decision(self) -> bool:
        return bool(self.earlier)

    def select(self, room: int, profile: ModelProfile) -> Selection:
        """Returns what fits in `room` tokens, with a notice of whatever evidence does not.

        Members on one model get the same object, so it must not be changed.
        """
        if (room, profile) not in self._selections:
            self._selections[room, profile] = self._select(room, profile)
        return self._selections[room, profile]

    def _select(self, room: int, profile: ModelProfile) -> Selection:
        own = [piece for piece in self.debate.admitted if piece.number == 0]
        replies = [piece for piece in self.debate.admitted if piece.number]
        seen = room * 2 // 3 // TOKENS_AN_IMAGE if profile.sees_images else 0
        images = dict(self.images[-seen:] if seen > 0 else ())
        # Passages are added last, so a third of what the pictures leave is kept for them.
        more = self.passages or self.earlier or self.tables
        kept = (room - TOKENS_AN_IMAGE * len(images)) // 3 if more else 0

        def without(oldest: int) -> Selection:
            return self._evidence([*own, *replies[oldest:]], replies[:oldest], images, room - kept)

        oldest, selection = 0, without(0)
        if selection.tokens > room - kept:
            fewer = range(len(replies) - 1)  # The newest is never left out.
            oldest = bisect_left(fewer, True, key=lambda n: without(n).tokens <= room - kept)
            selection = without(oldest)
        self._add_files(selection, [*own, *replies[oldest:]], room, profile)
        return selection

    def _evidence(
        self, shown: list[Evidence], left_out: list[Evidence], images: dict[str, Image], room: int
    ) -> Selection:
        """Returns the question and these replies, each cut to its share if they do not fit."""
        debate = self.debate
        most = room * 2 // 3 if shown or debate.opened.discussion else room - _HEADINGS
        asked = without_middle(debate.opened.question, most)
        heading = prompt("shared.question", question=fenced("question", asked), day=debate.day)
        heading = paragraphs(self.preface, heading, _usual_language(debate))
        selection = Selection(debate.opened.question, heading)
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
                selection.notices += _notices_of(attachment, piece.title_of(attachment), images)
                selection.images += [images[p.key] for p in attachment.pictures if p.key in images]
        _add_replies(selection, [piece for piece in shown if piece.text], room - selection.tokens)
        return selection

    def _add_files(
        self, selection: Selection, shown: list[Evidence], room: int, profile: ModelProfile
    ) -> None:
        """Adds the tables, the files that fit whole, earlier debates, and the best passages."""
        files = {
            each.document: File.of(self.debate, piece, each, self.tables)
            for piece in shown
            for each in piece.attachments
            if each.document and (each.name != LONG_TEXT or piece.label in selection.partial)
        }
        room -= tokens_in(*(file.notice for file in files.values())) + _HEADINGS
        related = {*files, *(passage.document for passage in self.passages)}
        add_tables(selection, self.tables, related, (room - selection.tokens) // 2)
        room -= selection.tokens

        # A third is kept for whatever else there is to show.
        others = self.earlier or any(each.document not in self.whole for each in self.passages)
        most: float = room * 2 // 3 if others else room
        if self.cap:
            most = min(most, affordable(self.cap, profile, len(self.debate.seats)))
        whole, taken = fitting_whole(files, self.whole, most)
        room -= taken
        rest = [passage for passage in self.passages if passage.document not in whole]
        for earlier in self.earlier:
            # Half at most is spent on each, unless nothing else wants the rest.
            alone = not rest and earlier is self.earlier[-1]
            if (share := room if alone else room // 2) >= _SHORTEST_ACCOUNT:
                selection.exhibits.append(account := account_of(earlier, share))
                room -= account.tokens
        best, selection.research = _best_passages(rest, files, room, profile)

        computed = {
            d for check in self.debate.checks.values() if check.value for d in check.documents
        }
        for document, file in files.items():
            passages = whole.get(document) or best.pop(document, [])
            selection.exhibits += file.in_order(passages)
            if len(passages) < file.passages:
                selection.notices.append(file.notice)
                if not (file.is_spreadsheet and document in computed):
                    selection.partial.append(file.title)
        for passages in best.values():
            selection.exhibits += map(library_exhibit, sorted(passages, key=lambda p: p.position))


def _usual_language(debate: Debate) -> str | None:
    """Returns what to write in if a question does not show it. It is the same in every call."""
    code = debate.opened.language
    return None if code in {"", ENGLISH} else prompt("shared.usual_language", code=code)


def _best_passages(
    ranked: Sequence[Passage], files: Mapping[str, File], room: int, profile: ModelProfile
) -> tuple[dict[str, list[Passage]], list[Exhibit]]:
    """Returns the best passages that fit, by document, and further ones for a researcher."""
    most = _CACHED_PASSAGES if profile.caches_prompts else _PASSAGES
    best: dict[str, list[Passage]] = defaultdict(list)
    kinds, further, research = Counter[PassageKind](), [], []
    for passage in ranked:
        file = files.get(passage.document)
        if file and len(best[passage.document]) < file.most_passages:
            [exhibit] = file.in_order([passage])  # As if it stood between two gaps.
        elif passage.kind is not PassageKind.EVIDENCE:
            exhibit = library_exhibit(passage)
        else:
            continue
        if kinds[passage.kind] >= most[passage.kind]:
            further.append(replace(exhibit, gap_before=False, gap_after=False))
        elif exhibit.tokens <= room:
            best[passage.document].append(passage)
            room -= exhibit.tokens
            kinds[passage.kind] += 1
    for exhibit in further:
        allowed = _PASSAGES[exhibit.kind] * _RESEARCHER_FACTOR
        if kinds[exhibit.kind] < allowed and exhibit.tokens <= room:
            research.append(exhibit)
            room -= exhibit.tokens
            kinds[exhibit.kind] += 1
    return best, research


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


def _notices_of(attachment: Attachment, title: str, images: dict[str, Image]) -> Iterator[str]:
    """Yields what a model is told about a file's pictures, and that it was not read."""
    for picture in attachment.pictures:
        notice = "shared.image" if picture.key in images else "shared.unseen_image"
        yield prompt(notice, title=f"{title}, {picture.locator}" if picture.locator else title)
    if not attachment.stored_as and attachment.name != LONG_TEXT:
        yield prompt("shared.unreadable", title=title)
