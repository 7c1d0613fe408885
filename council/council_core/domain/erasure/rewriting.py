"""The one rewrite of a log. Every entry keeps its place and its number, and only words go."""

import re
from collections.abc import Iterable, Mapping, Sequence

from council_core.domain.checks import Check
from council_core.domain.debate import events as ev
from council_core.domain.debate.evidence import Evidence
from council_core.domain.debate.state import Debate
from council_core.domain.debate.values import Attachment
from council_core.domain.erasure.quotes import Redactor, telling_marks
from council_core.domain.erasure.texts import identifiers_in, texts_in
from council_core.record import Record


class Rewrite:
    """Works out what a log should hold, given what was withdrawn or corrected in it.

    `files` has the text of its `dropped_files`, by document. `marks` are those of words that were
    erased elsewhere, and that this debate may have quoted.
    """

    def __init__(
        self, debate: Debate, files: Mapping[str, Sequence[str]], marks: Iterable[str] = ()
    ) -> None:
        self._debate = debate
        self._files = files
        self._identifiers: set[str] = set()
        self._found_by_checks: set[str] = set()
        """The marks that only the results of withdrawn checks have."""
        self.redactor = Redactor(marks)
        self.entries: list[ev.Entry] = []
        self.changed: list[ev.Entry] = []

    def extend(self, entries: Sequence[ev.Entry]) -> None:
        """Takes the log's next entries. Those that are newer than the debate only lose quotes."""
        redactor = self.redactor
        self._identifiers |= identifiers_in(entries)
        for entry in entries:
            event = _as_it_stands(self._debate, entry)
            if isinstance(entry.event, ev.CheckDone):
                self._note_check(entry.event.check, stands=event == entry.event)
            elif event != entry.event and not isinstance(event, ev.CheckEvent):
                gone = texts_in(entry.event) - texts_in(event)
                texts = [*gone, *(t for each in gone for t in self._files.get(each, ()))]
                redactor.erase(texts)
                if self._found_by_checks:
                    self._found_by_checks -= telling_marks(texts)
            redactor.keep(said_by_people(event))
            event = redactor.redact(event, self._identifiers)
            redactor.hear(texts_in(event) - said_by_people(event))
            self.entries.append(entry.model_copy(update={"event": event}))
            if event != entry.event:
                self.changed.append(self.entries[-1])

    def _note_check(self, check: Check, *, stands: bool) -> None:
        """Marks a withdrawn check's result to go, until a check that stands finds the same."""
        texts, redactor = [check.result, *_as_people_write(check.value)], self.redactor
        if not stands:
            before = set(redactor.marks)
            redactor.erase(texts)
            self._found_by_checks |= redactor.marks - before
        elif self._found_by_checks:
            redactor.marks -= self._found_by_checks & telling_marks(texts)


def _as_people_write(value: str) -> list[str]:
    """Returns a result's larger figures as they are likely to be quoted: rounded, and in groups."""
    figures = (float(each) for each in re.findall(r"\d{3,15}(?:\.\d+)?", value))
    return [f"{each:{form}}" for each in figures for form in (".0f", ",.0f", ",.1f", ",.2f")]


def dropped_files(debate: Debate) -> list[Attachment]:
    """Returns the files and links that the log names, but that no evidence has any more."""
    reads = (entry.event for entry in debate.entries if isinstance(entry.event, ev.EvidenceRead))
    return unused(debate, (file for read in reads for file in read.attachments))


def unused(debate: Debate, files: Iterable[Attachment]) -> list[Attachment]:
    """Returns those that no evidence has. Two people's copies of a file are stored as one."""
    used = {k for piece in debate.evidence.values() for a in piece.attachments for k in a.stored_as}
    # Only the text is: each copy has its own pictures.
    own = (a.model_copy(update={"document": None}) if a.document in used else a for a in files)
    return [each for each in own if not used.issuperset(each.stored_as)]


def sources_of(debate: Debate) -> tuple[str, ...]:
    """Returns the ids of the documents and debates that this one was shown."""
    discussion = debate.opened.discussion
    found = {discussion.follows.debate if discussion and discussion.follows else None}
    for entry in debate.entries:
        match entry.event:
            case ev.Recalled(passages=passages, follows=follows):
                found |= {follows, *(each.debate or each.document for each in passages)}
            case ev.SourcesInherited(sources=sources):
                found.update(sources)
    return tuple(sorted(filter(None, found - {debate.id})))


def said_by_people(event: ev.Event) -> set[str]:
    """Returns the texts in an event that are a person's own, which only they can take back."""
    match event:
        case ev.DebateOpened(discussion=discussion):
            own = event.model_copy(update={"discussion": None})
            return texts_in((own, discussion and discussion.messages))
        case ev.EvidenceAdded() | ev.EvidenceCorrected():
            return {event.text, *event.unread}
        case ev.CouncilAsked(text=text) | ev.QuestionCorrected(text=text):
            return {text}
        case ev.MessageChanged(text=str(text)):
            return {text}
        case ev.MemberQuestioned(question=question):
            return {question}
    return set()


def _as_it_stands(debate: Debate, entry: ev.Entry) -> ev.Event:
    """Returns an event with only those of its own words that have not been taken back."""
    event = entry.event
    update: Mapping[str, object] = {}
    match event:
        case _ if entry.seq > debate.seq:
            pass
        case ev.DebateOpened():
            update = {"question": debate.opened.question, "discussion": debate.opened.discussion}
        case ev.MessageChanged():
            update = {"message": "", "text": None, "removed": ()}
        case ev.EvidenceAdded() | ev.EvidenceCorrected():
            update = _current_words(event, debate.evidence[event.number])
        case ev.EvidenceRead(number=number, attachments=files):
            standing = debate.evidence[number].attachments
            update = {"attachments": tuple(each for each in files if each in standing)}
        case ev.CouncilAsked():
            update = {"text": debate.exchanges[entry.seq].asked.text}
        case ev.QuestionCorrected(number=number):
            update = {"text": debate.exchanges[number].asked.text}
        case ev.CheckDone(check=check) if check.number not in debate.checks:
            update = {"check": check.erased()}
        case ev.ChecksAsked(requests=requests) if requests != debate.checks_asked:
            update = {"requests": ()}  # Those that were run and still stand are in their results.
    return event.model_copy(update=update)


def _current_words(event: Record, piece: Evidence) -> dict[str, object]:
    names = piece.names
    lists = {field: listed for field, listed in event if field in {"unread", "kept"}}
    return {"text": piece.text} | {
        field: tuple(name for name in listed if name in names) for field, listed in lists.items()
    }
