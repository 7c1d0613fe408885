"""Taking evidence in. It is committed first, which stops the round. Its files come after."""

import logging
from asyncio import Task
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from council_core.background import Background, log_and_continue
from council_core.conversation.attachments import keep_attachment
from council_core.conversation.links import MAX_LINKS, links_in, links_to_read
from council_core.conversation.unread_files import FileKeeper
from council_core.conversation.uploads import (
    MAX_FILES,
    Upload,
    by_unique_name,
    files_among,
    namesakes_to_reread,
    removed_files,
)
from council_core.domain.debate import events as ev
from council_core.domain.debate import user_actions
from council_core.domain.debate.evidence import FILE_PATIENCE, LONG_TEXT, Evidence
from council_core.domain.debate.state import Debate
from council_core.domain.debate.values import Attachment, RepliedTo
from council_core.domain.people import Person
from council_core.errors import CouncilError
from council_core.ports.documents import FileKey, Reading, Section
from council_core.ports.log import DebateNotFound
from council_core.ports.stores import StorageUnavailable
from council_core.reasons import Reason
from council_core.services.engine import Engine
from council_core.services.journal import LEASE
from council_core.services.restarts import amend_at_cost_of

logger = logging.getLogger(__name__)

MAX_TEXT = 40_000
INDEXED_FROM = 2000
"""Characters from which typed evidence is also kept as passages, for models with small windows."""
SWEEP = 1.0
"""Seconds between looks for reading that another process has left."""


class Intake:
    """Stores evidence, and reads its files and links in the background."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._background = Background()
        self._unread = engine.storage.unread_files
        self._files = FileKeeper(self._unread, engine.clock)
        self._reading: set[tuple[str, int, str]] = set()

    async def add(
        self,
        debate_id: str,
        author: Person,
        text: str,
        uploads: Sequence[Upload] = (),
        *,
        origin: str | None = None,
        reopen: bool = True,
        replies_to: RepliedTo | None = None,
        payer: Person | None = None,
    ) -> tuple[Debate, Evidence]:
        """Stores evidence. Its author pays for any restart, unless a `payer` is given.

        The same `origin` again only reads what a crash left unread.
        """
        _check_length(text)
        files = by_unique_name(uploads)
        unread = [*files, *_to_read(text)]
        debate = await amend_at_cost_of(
            self._engine,
            payer or author,
            debate_id,
            lambda debate: user_actions.add_evidence(
                debate,
                author,
                text,
                unread=unread,
                origin=origin,
                reopen=reopen,
                replies_to=replies_to,
            ),
        )
        piece = (origin and debate.evidence_from(origin)) or debate.evidence[max(debate.evidence)]
        self.read(debate, piece, files)
        return debate, piece

    async def correct(
        self, debate_id: str, number: int, text: str, uploads: Sequence[Upload] | None = None
    ) -> Debate:
        """Replaces a piece's text, and reads any links that are new in it.

        Given the `uploads` that its message still has, it drops its other files.
        """
        _check_length(text)
        before = user_actions.numbered(await self._engine.journal.load(debate_id), number)
        held = [] if uploads is None else files_among(before.names)
        removed, again = (
            removed_files(held, uploads or ()),
            namesakes_to_reread(held, uploads or ()),
        )

        def rule(debate: Debate) -> list[ev.Event]:
            piece = user_actions.numbered(debate, number)
            if piece.text == text and set(removed).isdisjoint(piece.names):
                return []
            wanted = [*again, *_to_read(text)]
            dropped = {LONG_TEXT, *links_in(piece.text), *removed}
            dropped -= set(links_in(text))
            kept = [each.name for each in piece.attachments if each.name not in dropped]
            unread = [name for name in piece.unread if name not in dropped]
            unread += [name for name in wanted if name not in {*kept, *unread}]
            return user_actions.correct_evidence(debate, number, text, unread=unread, kept=kept)

        debate = await amend_at_cost_of(self._engine, before.author, debate_id, rule)
        for name in removed:
            await self._unread.remove(debate_id, number, name)
        self.read(debate, debate.evidence[number], again)
        return debate

    def read(self, debate: Debate, piece: Evidence, files: dict[str, Upload]) -> None:
        """Starts reading whatever in the evidence is unread. Files not given are from storage."""
        links = links_in(piece.text or debate.opened.question)
        for name in () if piece.withdrawn else piece.unread:
            key = FileKey(debate.id, piece.number, name)
            over = _over_the_limit(name, list(files), links)
            if name in files and not over:
                self._files.keep(key, files[name].name, files[name].read)
            job = (debate.id, piece.number, piece.text if name == LONG_TEXT else name)
            if job not in self._reading:
                self._reading.add(job)
                is_file = name in files or name not in {*links, LONG_TEXT}
                reading = self._read(debate, piece, name, key if is_file else None, over)
                holding = self._background.spawn(self._files.hold(debate.id))
                task = self._background.spawn(reading)
                task.add_done_callback(partial(self._done, job, key, holding))

    async def until_stored(self, debate_id: str) -> None:
        """Waits until a debate's files would survive a crash. Call it before acknowledging any."""
        await self._files.until_stored(debate_id)

    async def has_stored(self, debate: Debate) -> bool:
        """Whether its unread files would all survive a crash, whichever process took them in."""
        for piece in debate.evidence.values():
            for name in files_among(piece.unread):
                if not await self._unread.has(FileKey(debate.id, piece.number, name)):
                    return False
        return True

    async def resume_abandoned(self) -> None:
        """Reads the files and links that other processes have left, until cancelled."""
        clock = self._engine.clock
        while True:
            with log_and_continue("reading"):
                until = clock.now() + LEASE
                for debate_id in await self._unread.take_due(clock.now(), until):
                    await self._resume(await self._engine.journal.load(debate_id), until)
            await clock.sleep(SWEEP)

    async def _resume(self, debate: Debate, held_until: float) -> None:
        pieces = [each for each in debate.evidence.values() if each.unread and not each.withdrawn]
        for piece in pieces:
            self.read(debate, piece, {})
        if not pieces:
            await self._unread.finish(debate.id, held_until)

    async def proves_readable(self, debate_id: str, number: int) -> bool:
        """Waits a while for new evidence to be read, and returns False if none of it can be."""
        engine = self._engine
        with engine.signals.watch(debate_id) as watch, suppress(TimeoutError):
            async with engine.clock.timeout(FILE_PATIENCE):
                while (debate := await engine.journal.load(debate_id)).being_read:
                    await watch.changed()
            piece = debate.evidence[number]
            return piece.pending and not piece.is_blank
        return True

    async def drain(self) -> None:
        await self._background.drain()

    async def close(self) -> None:
        await self._background.cancel()

    def _done(
        self, job: tuple[str, int, str], key: FileKey, holding: Task[None], _: object
    ) -> None:
        self._reading.discard(job)
        self._files.release(key)
        holding.cancel()

    async def _read(
        self, debate: Debate, piece: Evidence, name: str, file: FileKey | None, over: Reason | None
    ) -> None:
        attachment = Attachment(name=name, problem=over)
        try:
            if not over:
                attachment = await self._attachment(debate, piece, name, file)
        except StorageUnavailable:
            return  # It is still unread, so it is taken up again when the lease ends.
        except CouncilError as error:
            attachment = Attachment(name=name, problem=error.reason)
        except Exception:
            logger.exception("reading failed", extra={"debate": debate.id})
            attachment = Attachment(name=name, problem=Reason.of("NOT_READ.fault", name=name))

        def rule(now: Debate) -> list[ev.Event]:
            current = now.evidence[piece.number]
            outdated = name == LONG_TEXT and current.text != piece.text
            if outdated or name not in current.unread:
                return []
            return user_actions.finish_reading(now, piece.number, attachment)

        try:
            after = await amend_at_cost_of(self._engine, piece.author, debate.id, rule)
            if file:
                await self._unread.remove(debate.id, piece.number, name)
            # If its evidence was withdrawn or edited meanwhile, nothing else would erase it.
            await self._engine.eraser.discard(after, [attachment])
        except DebateNotFound:
            await self._engine.knowledge.forget_debate(debate.opened.place.workspace, debate.id)

    async def _attachment(
        self, debate: Debate, piece: Evidence, name: str, file: FileKey | None
    ) -> Attachment:
        engine, data = self._engine, None
        if file:
            filename, data = await self._files.get(file)
            reading = await engine.reader.read(filename, data)
        elif name == LONG_TEXT:
            reading = Reading(piece.label, [Section("", piece.text)])
        else:
            reading = await engine.reader.fetch(name)
        return await keep_attachment(engine, debate, piece, name, reading, data)


def _to_read(text: str) -> list[str]:
    return [*links_to_read(text), *([LONG_TEXT] if len(text) > INDEXED_FROM else [])]


def _over_the_limit(name: str, files: list[str], links: list[str]) -> Reason | None:
    if name in files[MAX_FILES:]:
        return Reason.of("NOT_READ.too_many_files", name=name, limit=MAX_FILES)
    if name in links[MAX_LINKS:]:
        return Reason.of("NOT_READ.too_many_links", limit=MAX_LINKS)
    return None


def _check_length(text: str) -> None:
    if len(text) > MAX_TEXT:
        raise CouncilError("TEXT_TOO_LONG.evidence", limit=MAX_TEXT, length=len(text))
