"""Erasing words that were taken back from everything that holds them or quotes them."""

import asyncio
import math
from collections.abc import AsyncIterator, Collection, Iterable, Sequence
from contextlib import asynccontextmanager, nullcontext, suppress
from dataclasses import dataclass, field

from council_core.background import Background, log_and_continue
from council_core.domain.debate import events as ev
from council_core.domain.debate.fold import fold
from council_core.domain.debate.state import Debate
from council_core.domain.debate.summary import takes_words_back
from council_core.domain.debate.values import Attachment
from council_core.domain.erasure.quotes import Redactor, telling_marks
from council_core.domain.erasure.rewriting import (
    Rewrite,
    dropped_files,
    said_by_people,
    sources_of,
    unused,
)
from council_core.ports.clock import Clock
from council_core.ports.knowledge import Document, passage_id
from council_core.ports.log import DebateLog, DebateNotFound, Superseded
from council_core.services.journal import Journal
from council_core.services.knowledge.service import Knowledge

GATHER = 0.25
"""Seconds in which deletions are gathered, so that a burst of them costs one rewrite."""
REST = 4
"""How many times as long as it has just worked that the eraser rests."""
SCRUB_EVERY = 10.0
"""Seconds. Clearing the database's files holds up writes, so it is done for many at once."""
FIRST_PASSAGES = 500
"""Quotes of a file are known by these, and by any later ones that a debate was shown."""


@dataclass
class _Source:
    """Words that are being erased, and how to find the debates that were shown them."""

    workspace: str
    names: Collection[str]
    """A log that drew on them holds one of these."""
    since: float
    marks: Collection[str]
    visited: set[str] = field(default_factory=set)


class Eraser:
    """What is owed is stored with the deletion, so `erase_owed` finishes it after a crash."""

    def __init__(
        self, log: DebateLog, journal: Journal, knowledge: Knowledge, clock: Clock
    ) -> None:
        self._log = log
        self._journal = journal
        self._knowledge = knowledge
        self._clock = clock
        self._background = Background()
        self._erasing = asyncio.Lock()
        self._erasure_planned = self._scrub_planned = False
        self._rested_at = self._scrubbed_at = -math.inf

    def erase_soon(self) -> None:
        """Has what is owed erased in the background, and returns at once."""
        if not self._erasure_planned:
            self._erasure_planned = True
            self._background.spawn(self._erase_after_a_rest())

    async def erase_owed(self) -> None:
        """Erases the words of all that has been withdrawn or corrected, in any debate."""
        async with self._erasing:
            for debate_id in await self._log.owing_erasure():
                with log_and_continue("erasing"):
                    await self._erase_from(debate_id, (), {debate_id})

    async def discard(self, debate: Debate, files: Iterable[Attachment]) -> None:
        """Erases those of these stored files that no evidence of the debate has."""
        if keys := [key for each in unused(debate, files) for key in each.stored_as]:
            await self._knowledge.remove(debate.opened.place.workspace, keys)
            self._scrub_soon()

    async def forget_document(self, workspace: str, document: Document) -> None:
        """Erases a document, and debates' quotes of it."""
        names, since = [document.id, document.title], document.added_at
        shown = [
            await self._shown_in(each) for each in await self._log.naming(workspace, names, since)
        ]
        texts = await self._text_of(workspace, document.id, set().union(*shown))
        marks = await asyncio.to_thread(telling_marks, [document.title, *texts])
        async with self._unquoting(_Source(workspace, names, since, marks)):
            await self._knowledge.forget_document(workspace, document.id)

    @asynccontextmanager
    async def forgetting(self, debate: Debate) -> AsyncIterator[list[Debate]]:
        """Erases later debates' quotes of one that the block erases, and gives those debates."""
        texts = [text for entry in debate.entries for text in said_by_people(entry.event)]
        files = [file for piece in debate.evidence.values() for file in piece.attachments]
        for passages in (await self._texts_of(debate, files)).values():
            texts += passages
        redactor = Redactor()
        redactor.keep(_stock_words(debate))
        await asyncio.to_thread(redactor.erase, texts)
        async with self._unquoting(await self._source(debate, redactor, {debate.id})) as later:
            if sources := sources_of(debate):
                for heir in later:
                    with suppress(DebateNotFound):
                        await self._journal.amend(
                            heir.id, lambda _: [ev.SourcesInherited(sources=sources)]
                        )
            yield later

    async def erase_quotes(self, debate_id: str, redactor: Redactor) -> None:
        """Erases quotes that reached a log just after the rewrite that should have taken them."""
        await self._erase_from(debate_id, redactor.marks, {debate_id})

    async def forget_quotes(self, debate: Debate, redactor: Redactor) -> None:
        """Erases quotes from what is remembered of a debate's decision."""
        opened = debate.opened
        if await self._knowledge.decisions.reword(opened.place, debate.id, redactor.redact):
            self._scrub_soon()

    async def close(self) -> None:
        """Finishes what is owed, so that a command in a terminal leaves nothing behind."""
        with log_and_continue("erasing"):
            await self.erase_owed()
        async with self._erasing:
            await self._background.cancel()
            if self._scrub_planned:
                await self._scrub()

    async def _erase_after_a_rest(self) -> None:
        clock = self._clock
        await clock.sleep(max(GATHER, self._rested_at - clock.monotonic()))
        async with self._erasing:  # Deletions go on being gathered while a pass is under way.
            self._erasure_planned, began = False, clock.monotonic()
        with log_and_continue("erasing"):
            await self.erase_owed()
        self._rested_at = clock.monotonic() + REST * (clock.monotonic() - began)

    async def _erase_from(self, debate_id: str, marks: Collection[str], visited: set[str]) -> None:
        """Rewrites one log, without its own withdrawn words and without quotes of these marks."""
        with suppress(DebateNotFound):
            while True:
                with suppress(Superseded):
                    return await self._rewrite(await self._journal.load(debate_id), marks, visited)

    async def _rewrite(self, debate: Debate, marks: Collection[str], visited: set[str]) -> None:
        dropped = dropped_files(debate)
        rewrite = Rewrite(debate, await self._texts_of(debate, dropped), marks)
        await asyncio.to_thread(rewrite.extend, debate.entries)
        # Whoever is shown a debate is also shown the one that it followed, quoted there or not.
        passes_on = rewrite.changed or (debate.recalled and debate.recalled.follows in visited)
        source = await self._source(debate, rewrite.redactor, visited)
        async with self._unquoting(source) if passes_on and source.marks else nullcontext():
            # The log comes last, since after a crash only it says what is still to be erased.
            await self.forget_quotes(debate, rewrite.redactor)
            await self.discard(debate, dropped)
            if rewrite.changed or debate.running or not marks:
                await self._store(debate, rewrite)
            if debate.running:  # It may have written its brief meanwhile.
                await self.forget_quotes(debate, rewrite.redactor)

    async def _store(self, debate: Debate, rewrite: Rewrite) -> None:
        """Stores a rewrite, catching up with the log. Raises Superseded if another came first."""
        while True:
            entries = await self._journal.entries(debate.id)
            fresh = entries[len(rewrite.entries) :]
            if any(isinstance(entry.event, ev.WordsErased) for entry in fresh):
                raise Superseded
            rewrite.extend(fresh)
            more_owed = takes_words_back([entry.event for entry in entries[debate.seq :]])
            erased = ev.WordsErased(more_owed=more_owed)
            with suppress(Superseded):
                await self._journal.revise(
                    fold(debate.id, rewrite.entries), erased, rewrite.changed
                )
                return self._scrub_soon()

    @asynccontextmanager
    async def _unquoting(self, source: _Source) -> AsyncIterator[list[Debate]]:
        """Erases other debates' quotes of a source that the block erases, and gives them."""
        later = await self._unquote(source)
        yield later
        # Until now the source could still be read, by these and by any debate that began meanwhile.
        source.visited -= {each.id for each in later if each.running}
        await self._unquote(source)

    async def _unquote(self, source: _Source) -> list[Debate]:
        """Erases quotes from the debates that drew on a source, and returns them as they were."""
        found = []
        for debate_id in await self._log.naming(source.workspace, source.names, source.since):
            if debate_id not in source.visited:
                source.visited.add(debate_id)
                with suppress(DebateNotFound):
                    found.append(await self._journal.load(debate_id))
                await self._erase_from(debate_id, source.marks, source.visited)
        return found

    async def _source(self, debate: Debate, redactor: Redactor, visited: set[str]) -> _Source:
        place, names = debate.opened.place, [debate.id]
        # 0.1.0 named only the document under which a decision was remembered.
        if decision := await self._knowledge.decisions.of(place, debate.id):
            names.append(decision.id)
        return _Source(place.workspace, names, debate.entries[0].at, redactor.marks, visited)

    async def _texts_of(self, debate: Debate, files: Iterable[Attachment]) -> dict[str, list[str]]:
        workspace, shown = debate.opened.place.workspace, _passages_in(debate.entries)
        documents = (each.document for each in files if each.document)
        return {each: await self._text_of(workspace, each, shown) for each in documents}

    async def _text_of(self, workspace: str, document: str, shown: set[str]) -> list[str]:
        ids = {passage_id(document, position) for position in range(FIRST_PASSAGES)}
        ids |= {each for each in shown if each.startswith(document)}
        return [each.text for each in await self._knowledge.passages(workspace, list(ids))]

    async def _shown_in(self, debate_id: str) -> set[str]:
        return _passages_in(await self._log.read(debate_id) or ())

    def _scrub_soon(self) -> None:
        if not self._scrub_planned:
            self._scrub_planned = True
            self._background.spawn(self._scrub_when_due())

    async def _scrub_when_due(self) -> None:
        clock = self._clock
        await clock.sleep(max(GATHER, self._scrubbed_at + SCRUB_EVERY - clock.monotonic()))
        async with self._erasing:
            await self._scrub()

    async def _scrub(self) -> None:
        self._scrub_planned, self._scrubbed_at = False, self._clock.monotonic()
        with log_and_continue("erasing"):
            await self._knowledge.scrub()


def _passages_in(entries: Sequence[ev.Entry]) -> set[str]:
    recalls = (entry.event for entry in entries if isinstance(entry.event, ev.Recalled))
    return {passage.id for recalled in recalls for passage in recalled.passages}


def _stock_words(debate: Debate) -> set[str]:
    """Returns what a debate's opening holds besides people's words, such as its members' roles."""
    return said_by_people(debate.opened.model_copy(update={"question": "", "discussion": None}))
