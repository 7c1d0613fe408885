"""What a call is shown before its task: the question, the evidence, and what was recalled."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from council_core.debate.formats.deliberation.answers import OWN_KNOWLEDGE, Citation
from council_core.debate.prompting.prompts import fenced, prompt
from council_core.domain.debate.state import LONG_TEXT, Debate
from council_core.domain.debate.values import PassageKind, Source, Standing
from council_core.ports.knowledge import Passage
from council_core.ports.models import Image, Message, ModelProfile
from council_core.services.knowledge.citations import is_quoted
from council_core.services.knowledge.service import Knowledge
from council_core.text import clip, paragraphs, words

BYTES_A_TOKEN = 3
"""Low on purpose: a prompt that overflows its window fails."""
ROOM_FOR_THE_ANSWER = 1600
MOST_BYTES = 150_000
LEAST_BYTES = 2000
MOST_IMAGES = 6

_PASSAGES = {PassageKind.EVIDENCE: 16, PassageKind.DOCUMENT: 4, PassageKind.DECISION: 4}
_RESEARCHER_FACTOR = 3


@dataclass(frozen=True)
class Exhibit:
    """Something that can be cited."""

    title: str
    """Its id in prompts too, so that a model's mention of it reads well."""
    whole: str
    """The evidence or document that it is part of."""
    kind: PassageKind
    text: str
    author: str = ""


@dataclass
class Selection:
    """As much of a dossier as one model is shown."""

    debate: Debate
    exhibits: list[Exhibit] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    images: list[Image] = field(default_factory=list)
    partial: list[str] = field(default_factory=list)
    """The evidence that is not shown whole."""

    @property
    def refs(self) -> list[str]:
        return [*dict.fromkeys(exhibit.title for exhibit in self.exhibits), OWN_KNOWLEDGE]

    @property
    def has_decision(self) -> bool:
        return any(exhibit.kind is PassageKind.DECISION for exhibit in self.exhibits)

    def messages(self, task: str, *, preface: str = "") -> list[Message]:
        def sources(*kinds: PassageKind) -> list[str]:
            return [
                fenced("source", e.text, id=e.title, **({"by": e.author} if e.author else {}))
                for e in self.exhibits
                if e.kind in kinds
            ]

        evidence = paragraphs(*sources(PassageKind.EVIDENCE), *self.notices)
        library = paragraphs(*sources(PassageKind.DOCUMENT, PassageKind.DECISION))
        question = fenced("question", self.debate.opened.question)
        text = paragraphs(
            preface,
            prompt("shared.question", question=question, day=self.debate.day),
            evidence and prompt("shared.evidence", sources=evidence),
            library and prompt("shared.library", sources=library),
            task,
        )
        return [Message("system", prompt("shared.system")), Message("user", text, self.images)]

    def check(self, citations: Iterable[Citation]) -> tuple[Source, ...]:
        question = self.debate.opened.question
        # The question is no source, though models often quote it as one.
        cited = (each for each in citations if each.quote and not is_quoted(each.quote, question))
        checked = map(self._check, cited)
        return tuple(dict.fromkeys(checked))[:3]

    def _check(self, citation: Citation) -> Source:
        ref, quote = words(citation.ref), citation.quote.strip("\"“”'‘’")
        if ref == words(OWN_KNOWLEDGE):
            return Source(title=OWN_KNOWLEDGE, quote=quote, standing=Standing.OWN_KNOWLEDGE)
        # The right file with the wrong page is still a true quote: give it the right page.
        named = [e for e in self.exhibits if ref[: len(words(e.whole))] == words(e.whole)]
        for exhibit in sorted(named, key=lambda e: words(e.title) != ref):
            if is_quoted(quote, exhibit.text):
                return Source(title=exhibit.title, quote=quote, standing=Standing.VERIFIED)
        return Source(title=clip(citation.ref, 120), quote=quote, standing=Standing.UNVERIFIED)


@dataclass(frozen=True)
class PromptSources:
    debate: Debate
    passages: Sequence[Passage]
    images: dict[str, Image]

    @classmethod
    async def gather(cls, knowledge: Knowledge, debate: Debate) -> "PromptSources":
        ids = [passage.id for passage in debate.recalled.passages] if debate.recalled else []
        passages = await knowledge.passages(debate.opened.place.workspace, ids) if ids else []
        pictures = [a for piece in debate.admitted for a in piece.attachments if a.image]
        images = {}
        for picture in pictures[-MOST_IMAGES:]:
            if picture.image and (data := await knowledge.image(picture.image)):
                images[picture.image] = Image(picture.media_type or "image/png", data)
        return cls(debate, passages, images)

    def select(self, profile: ModelProfile, task: str, *, researcher: bool = False) -> Selection:
        """What fits beside the task. Whatever is left out of evidence, the model is told."""
        fixed = _size(task) + _size(self.debate.opened.question) + _size(prompt("shared.system"))
        room = (profile.window - ROOM_FOR_THE_ANSWER) * BYTES_A_TOKEN - fixed
        room = max(LEAST_BYTES, min(room, MOST_BYTES))
        selection = Selection(self.debate)
        whole = self._add_texts(selection, room * 2 // 3 if self.passages else room)
        room -= sum(_size(exhibit.text) for exhibit in selection.exhibits)
        shown = self._add_passages(selection, room, whole, researcher)
        self._add_notices(selection, shown, whole, profile)
        return selection

    def _add_texts(self, selection: Selection, room: int) -> set[int]:
        """The shortest first, so that one long paste cannot crowd out the rest."""
        typed = sorted((e for e in self.debate.admitted if e.text), key=lambda e: _size(e.text))
        texts, whole = {}, set()
        for place, piece in enumerate(typed):
            share = room // (len(typed) - place)
            if _size(piece.text) <= share:
                texts[piece.number] = piece.text
                whole.add(piece.number)
            else:
                start = piece.text.encode()[: min(share, 1000)].decode(errors="ignore")
                texts[piece.number] = f"{start}…"
                selection.notices.append(prompt("shared.shortened", title=piece.label))
                selection.partial.append(piece.label)
            room -= _size(texts[piece.number])
        selection.exhibits += [
            Exhibit(e.label, e.label, PassageKind.EVIDENCE, texts[e.number], e.author.name)
            for e in self.debate.admitted
            if e.text
        ]
        return whole

    def _add_passages(
        self, selection: Selection, room: int, whole: set[int], researcher: bool
    ) -> Counter[str]:
        """Returns how many passages of each document were added."""
        owners = {a.document: (e, a) for e in self.debate.admitted for a in e.attachments}
        allowed = {k: n * (_RESEARCHER_FACTOR if researcher else 1) for k, n in _PASSAGES.items()}
        shown: Counter[str] = Counter()
        for passage in self.passages:
            name = clip(passage.title, 80)
            exhibit = Exhibit(name, name, passage.kind, passage.text)
            if passage.kind is PassageKind.EVIDENCE:
                if passage.document not in owners:
                    continue
                piece, attachment = owners[passage.document]
                if attachment.name == LONG_TEXT and piece.number in whole:
                    continue
                title = piece.title_of(attachment)
                exhibit = replace(exhibit, title=title, whole=piece.label, author=piece.author.name)
            if not allowed[passage.kind] or _size(passage.text) > room:
                continue
            if passage.locator:
                exhibit = replace(exhibit, title=f"{exhibit.title}, {clip(passage.locator, 60)}")
            selection.exhibits.append(replace(exhibit, title=exhibit.title.replace('"', "'")))
            allowed[passage.kind] -= 1
            room -= _size(passage.text)
            shown[passage.document] += 1
        return shown

    def _add_notices(
        self, selection: Selection, shown: Counter[str], whole: set[int], profile: ModelProfile
    ) -> None:
        for piece in self.debate.admitted:
            for attachment in piece.attachments:
                title, notice = piece.title_of(attachment), None
                if attachment.name == LONG_TEXT and piece.number in whole:
                    continue
                if attachment.image in self.images and profile.sees_images:
                    selection.images.append(self.images[attachment.image])
                    notice = "shared.image"
                elif attachment.image:
                    notice = "shared.unseen_image"
                elif attachment.document is None:
                    notice = "shared.unreadable"
                elif shown[attachment.document] < attachment.passages:
                    selection.partial.append(title)
                    notice = "shared.excerpted"
                if notice:
                    selection.notices.append(prompt(notice, title=title))
        if gone := [e.label for e in self.debate.evidence.values() if e.withdrawn and e.admitted]:
            selection.notices.append(prompt("shared.withdrawn", labels=", ".join(gone)))


def _size(text: str) -> int:
    return len(text.encode())
