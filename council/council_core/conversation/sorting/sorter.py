"""Takes a reply from being heard to being filed as evidence, a question, a pause or nothing.

One that cannot be filed at once is stored, and marked in the log, which silences the thread. A
task then sorts it, waits for the replies before it, files it, and erases the stored words. Each
step can be repeated, so any process can take over what another has left.
"""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from weakref import WeakValueDictionary

from council_core.background import Background, log_and_continue
from council_core.conversation.addressing import replied_to
from council_core.conversation.answering import Answers
from council_core.conversation.intake import Intake
from council_core.conversation.links import has_words
from council_core.conversation.participant import Participant
from council_core.conversation.reply import Reply
from council_core.conversation.rules import next_origin
from council_core.conversation.sorting import judging
from council_core.conversation.sorting.triage import Sorting
from council_core.conversation.uploads import Upload
from council_core.domain.debate import user_actions
from council_core.domain.debate.replies import LONGEST_SILENCE, ReplyKind
from council_core.domain.debate.state import Debate
from council_core.errors import CouncilError
from council_core.ports.log import DebateNotFound
from council_core.ports.replies import StoredReply
from council_core.ports.stores import StorageUnavailable
from council_core.services.debates import Debates
from council_core.services.engine import Engine
from council_core.services.permissions import Permissions
from council_core.services.restarts import amend_at_cost_of

SWEEP = 2.0
LEASE_MARGIN = 5.0
"""Seconds beyond the wait for a model, after which another process may take a reply over."""
SCRUB_AFTER = 10.0
"""Seconds. Clearing the database's files holds up writes, so it is done for many at once."""

Tell = Callable[[CouncilError], Awaitable[None]]
"""Shows a reply's author a refusal that comes after the reply was taken."""


async def tell_nobody(refusal: CouncilError) -> None:
    """Drops a refusal, for a reply whose author can no longer be reached."""


class Sorter:
    def __init__(self, engine: Engine, debates: Debates, intake: Intake, answers: Answers) -> None:
        self._engine = engine
        self._debates = debates
        self._intake = intake
        self._answers = answers
        self._store = engine.storage.replies
        self._background = Background()
        self._tasks: WeakValueDictionary[tuple[str, str], asyncio.Task[None]] = (
            WeakValueDictionary()
        )
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._scrub_owed = False

    @asynccontextmanager
    async def holding(self, debate_id: str) -> AsyncIterator[Debate]:
        """Gives the debate, and files none of its replies meanwhile. Take and discard within it."""
        async with self._locks.setdefault(debate_id, asyncio.Lock()):
            yield await self._debates.load(debate_id)

    async def take(self, debate: Debate, reply: Reply, *, reopens: bool, tell: Tell) -> None:
        """Files a new or edited reply, or stores it to be sorted. It never waits for a model.

        Raises:
            CouncilError: It was refused.
        """
        stored = StoredReply(
            debate=debate.id,
            message=reply.id,
            origin=next_origin(debate, reply.id),
            caller=reply.caller,
            text=reply.text,
            files=tuple(upload.name for upload in reply.uploads),
            replies_to=reply.replies_to,
            reopens=reopens,
            kind=judging.kind_by_rules(debate, reply),
        )
        if debate.replies.knows(reply.id, stored.fingerprint):
            if reply.uploads and reply.id in debate.replies.unsorted:
                self._start(stored, reply.uploads, tell)  # No store has its files.
        elif stored.kind and not debate.replies.unsorted:
            await self._file(debate, stored, Sorting(stored.kind), reply.uploads)
        elif await self._may_reply(debate, stored):
            await self._store.save(stored, self._lease(debate))
            await self._mark_heard(stored)
            self._start(stored, reply.uploads, tell)

    async def outcome(self, debate_id: str, message: str) -> Debate:
        """Waits until this process has filed a reply that it took, and returns the debate."""
        if task := self._tasks.get((debate_id, message)):
            await asyncio.wait([task])
        return await self._debates.load(debate_id)

    async def discard(self, debate: Debate, message: str) -> bool:
        """Drops a reply if it is unsorted, and returns whether it was."""
        if message not in debate.replies.unsorted:
            return False
        self._cancel(debate.id, message)
        await self._mark_sorted(debate.id, message, "")
        await self._erase(debate.id, message)
        return True

    async def resume_abandoned(self) -> None:
        """Sorts the replies that other processes have left, until cancelled."""
        clock = self._engine.clock
        while True:
            await clock.sleep(SWEEP)
            with log_and_continue("sorting"):
                until = clock.now() + judging.PATIENCE + LEASE_MARGIN
                abandoned = await self._store.take_abandoned(clock.now(), until)
                for reply in sorted(abandoned, key=lambda each: each.message):
                    await self._resume(reply)

    async def close(self) -> None:
        await self._background.cancel()
        if self._scrub_owed:
            with log_and_continue("erasing"):
                await self._store.scrub()

    async def _resume(self, reply: StoredReply) -> None:
        async with self.holding(reply.debate):
            task = self._tasks.get((reply.debate, reply.message))
            if task is None or task.done():
                await self._mark_heard(reply)
                self._start(reply, [_lost(name) for name in reply.files], tell_nobody)

    async def _may_reply(self, debate: Debate, reply: StoredReply) -> bool:
        """Whether its author may add anything. If not, all but their chatter is refused."""
        try:
            await Permissions(self._engine, reply.caller).require_witness(debate.opened.starter.id)
        except CouncilError:
            if (reply.kind or judging.best_guess(debate, reply.text)) is ReplyKind.CHATTER:
                return False
            raise
        if reply.kind is ReplyKind.EVIDENCE:  # Now, or it would restart a round and be refused.
            user_actions.require_room_for_evidence(debate, reply.caller.person)
        return True

    def _start(self, reply: StoredReply, uploads: Sequence[Upload], tell: Tell) -> None:
        self._cancel(reply.debate, reply.message)
        task = self._background.spawn(self._sort(reply, uploads, tell))
        self._tasks[reply.debate, reply.message] = task

    def _cancel(self, debate_id: str, message: str) -> None:
        """Cancels a reply's task. The caller is `holding` the debate, so it is not half filed."""
        if task := self._tasks.pop((debate_id, message), None):
            task.cancel()

    async def _sort(self, reply: StoredReply, uploads: Sequence[Upload], tell: Tell) -> None:
        refusals = []
        try:
            debate = await self._debates.load(reply.debate)
            sorting = Sorting(reply.kind or ReplyKind.EVIDENCE)
            if reply.kind is None and _is_wanted(debate, reply):
                try:
                    sorting = await judging.sort_by_model(self._engine, debate, reply)
                except CouncilError as refusal:
                    sorting = Sorting(judging.best_guess(debate, reply.text))
                    refusals.append(refusal)
            await self._wait_for_earlier(reply)
            await self._file_stored(reply, sorting, uploads)
        except (DebateNotFound, StorageUnavailable):
            return  # If it is still stored, it is taken up again when its lease ends.
        except CouncilError as refusal:
            refusals.append(refusal)
        for each in refusals:
            await tell(each)

    async def _wait_for_earlier(self, reply: StoredReply) -> None:
        clock = self._engine.clock
        with self._debates.watch(reply.debate) as watch:
            while reply.message in (
                queue := (await self._debates.load(reply.debate)).replies.unsorted
            ):
                earlier = list(queue.values())[: list(queue).index(reply.message)]
                latest = max((each.heard_at for each in earlier), default=0)
                if (seconds := latest + LONGEST_SILENCE - clock.now()) <= 0:
                    return
                with suppress(TimeoutError):
                    async with clock.timeout(seconds):
                        await watch.changed()

    async def _file_stored(
        self, reply: StoredReply, sorting: Sorting, uploads: Sequence[Upload]
    ) -> None:
        async with self.holding(reply.debate) as debate:
            if _is_wanted(debate, reply):
                await self._file(debate, reply, sorting, uploads)
            elif debate.replies.is_unsorted(reply.message, reply.fingerprint):
                await self._settle(debate, reply)
            elif reply.message not in debate.replies.unsorted:
                await self._erase(reply.debate, reply.message)

    async def _file(
        self, debate: Debate, reply: StoredReply, sorting: Sorting, uploads: Sequence[Upload]
    ) -> None:
        """Does what a reply's kind calls for. Even if that is refused, the reply is sorted."""
        try:
            await self._act(debate, reply, sorting, uploads)
        except CouncilError as error:
            if not isinstance(error, StorageUnavailable):
                await self._settle(debate, reply)
            raise
        if sorting.kind is not ReplyKind.EVIDENCE or reply.message in debate.replies.unsorted:
            await self._settle(debate, reply)

    async def _act(
        self, debate: Debate, reply: StoredReply, sorting: Sorting, uploads: Sequence[Upload]
    ) -> None:
        if (summary := await self._engine.storage.log.summary(debate.id)) is None:
            raise DebateNotFound
        permissions = Permissions(self._engine, reply.caller)
        author = Participant(
            reply.caller.person, permissions, self._debates, self._intake, self._answers
        )
        match sorting.kind:
            case ReplyKind.EVIDENCE:
                await author.give_evidence(
                    summary,
                    reply.text,
                    uploads,
                    origin=reply.origin,
                    reopen=reply.reopens,
                    replies_to=replied_to(debate, reply.replies_to),
                )
            case ReplyKind.QUESTION | ReplyKind.REQUEST:
                await author.ask_council(
                    summary,
                    reply.text,
                    request=sorting.kind is ReplyKind.REQUEST,
                    member=sorting.member,
                    origin=reply.message,
                    replies_to=reply.replies_to,
                    counted=sorting.by_model,
                )
            case ReplyKind.PAUSE if debate.running:
                await author.pause(summary)
            case ReplyKind.PAUSE | ReplyKind.CHATTER:
                pass

    async def _mark_heard(self, reply: StoredReply) -> None:
        # A file or link alone stops the round only once it proves readable.
        sure = reply.kind is ReplyKind.EVIDENCE and has_words(reply.text)
        await amend_at_cost_of(
            self._engine,
            reply.caller.person,
            reply.debate,
            lambda now: user_actions.hear_reply(now, reply.message, reply.fingerprint, sure=sure),
        )

    async def _mark_sorted(self, debate_id: str, message: str, fingerprint: str) -> None:
        await self._engine.journal.amend(
            debate_id, lambda now: user_actions.settle_reply(now, message, fingerprint)
        )

    async def _settle(self, debate: Debate, reply: StoredReply) -> None:
        await self._mark_sorted(debate.id, reply.message, reply.fingerprint)
        if reply.message in debate.replies.unsorted:
            await self._erase(debate.id, reply.message)

    async def _erase(self, debate_id: str, message: str) -> None:
        await self._store.remove(debate_id, message)
        if not self._scrub_owed:
            self._scrub_owed = True
            self._background.spawn(self._scrub_soon())

    async def _scrub_soon(self) -> None:
        await self._engine.clock.sleep(SCRUB_AFTER)
        self._scrub_owed = False
        with log_and_continue("erasing"):
            await self._store.scrub()

    def _lease(self, debate: Debate) -> float:
        return self._engine.clock.now() + judging.patience(self._engine, debate) + LEASE_MARGIN


def _is_wanted(debate: Debate, reply: StoredReply) -> bool:
    """Whether the reply still awaits filing: it was not edited, deleted or made evidence."""
    unsorted = debate.replies.is_unsorted(reply.message, reply.fingerprint)
    return unsorted and not debate.evidence_from(reply.origin)


def _lost(name: str) -> Upload:
    """Returns a file that only a process that has died knew how to fetch."""

    async def download() -> bytes:
        raise CouncilError("NOT_READ.lost", name=name)

    return Upload(name, 0, download)
