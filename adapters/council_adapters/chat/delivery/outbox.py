"""Making one change on a platform, and keeping our record of it true whatever happens."""

import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal

from council_adapters.chat.delivery.plan import Change
from council_adapters.chat.platform import (
    Call,
    Content,
    MessageGone,
    Platform,
    Rejected,
    RetryLater,
    Sent,
    Slot,
    Unchangeable,
    Unreachable,
)
from council_core.conversation.thread_history import CARD
from council_core.ports.stores import Deliveries, Delivery, Progress
from council_core.presentation.messages import message
from council_core.presentation.views.view import View

WORDING = 2
"""Raise it in a release that words or draws posts differently, so that old ones are left alone."""


class Outbox:
    """One debate's posts: makes each change to them, and records it."""

    def __init__(self, platform: Platform, store: Deliveries, debate: str) -> None:
        self._platform = platform
        self._store = store
        self._debate = debate
        self.records: dict[str, Delivery] = {}

    async def load(self) -> None:
        self.records = {record.key: record for record in await self._store.all(self._debate)}

    @property
    def in_doubt(self) -> list[str]:
        """The keys of posts that may or may not have landed."""
        return [key for key, each in self.records.items() if each.progress is Progress.SENDING]

    @property
    def posted(self) -> list[str]:
        """The keys of the messages that landed, and that we have not deleted."""
        return [key for key, each in self.records.items() if each.message]

    @property
    def in_older_wording(self) -> list[Delivery]:
        """The finished posts that an earlier release made."""
        posted = (each for each in self.records.values() if each.progress is Progress.SENT)
        return [each for each in posted if each.final_at and each.wording < WORDING]

    async def adopt(self, shown: Mapping[str, Content]) -> None:
        """Records an earlier release's posts as having this content, so that they are left."""
        adopted = []
        for record in self.in_older_wording:
            current = shown[record.key].digest if record.key in shown else record.digest
            adopted.append(record.model_copy(update={"digest": current, "wording": WORDING}))
        await self._store.save(self._debate, adopted)
        await self.load()

    def sent(self, key: str) -> Sent:
        record = self.records[key]
        assert record.message, "it was never posted"
        return Sent(record.message, record.via)

    async def look_for(self, slot: Slot) -> None:
        """Settles whether a post that is in doubt landed."""
        known = [record.message for record in self.records.values() if record.message]
        if found := await self._platform.find(slot, max(known, key=Decimal, default=None)):
            await self._landed(self.records[slot.key], found)
        else:
            await self._forget(slot.key)

    async def apply(self, slot: Slot, change: Change) -> None:
        """Makes the change. If its content is refused, a note is posted in its place."""
        if change.content is None:
            await self._delete(slot)
            return
        write = self._send if change.call is Call.SEND else self._edit
        intent = Delivery(
            key=slot.key,
            progress=Progress.SENDING,
            digest=change.content.digest,
            wording=WORDING,
            final_at=None if change.content.draft else time.time(),
        )
        # A note stands in under the refused content's digest, so that it is not tried again.
        view = change.content.view
        refused = f"*{message('NOTICE.post_refused')}*"
        note = View(refused, view.title and message("CHAT.not_shown"), buttons=view.buttons)
        # The link goes first: Discord refuses a whole card for a host that it dislikes.
        unlinked = replace(change.content, link=None)
        linked = [change.content] if change.content.link else []
        for content in (*linked, unlinked, replace(unlinked, view=note)):
            with suppress(Rejected):
                await write(slot, content, intent)
                return
        raise Unreachable("UNREACHABLE.posts_refused")

    async def _send(self, slot: Slot, content: Content, intent: Delivery) -> None:
        # The intent comes first. No platform deduplicates a persona's post, so after a crash or
        # a lost response this record says to look in the thread before sending again.
        await self._save(intent)
        try:
            sent = await self._platform.send(slot, content)
        except (RetryLater, Rejected, Unreachable):
            await self._forget(slot.key)
            raise
        await self._landed(intent, sent)

    async def _edit(self, slot: Slot, content: Content, intent: Delivery) -> None:
        record, sent = self.records[slot.key], self.sent(slot.key)
        # Until it is answered, the message may read either way.
        self.records[slot.key] = record.model_copy(update={"digest": ""})
        try:
            sent = replace(sent, at=await self._platform.edit(slot, sent, content))
        except MessageGone:
            gone = {"progress": Progress.GONE, "final_at": record.final_at or time.time()}
            await self._save(record.model_copy(update=gone))
            return
        except Unchangeable:
            if record.final_at is None and slot.key != CARD:
                await self._delete(slot)  # half a turn must not stand for the whole: post it anew
                return
        await self._landed(intent, sent, final_since=record.final_at)

    async def _delete(self, slot: Slot) -> None:
        with suppress(MessageGone, Unchangeable):
            await self._platform.delete(slot, self.sent(slot.key))
        await self._forget(slot.key)

    async def _landed(self, intent: Delivery, sent: Sent, final_since: float | None = None) -> None:
        landed = {"progress": Progress.SENT, "message": sent.id, "via": sent.via}
        final_at = final_since or (intent.final_at and (sent.at or intent.final_at))
        await self._save(intent.model_copy(update={**landed, "final_at": final_at}))

    async def _forget(self, key: str) -> None:
        await self._save(Delivery(key=key, progress=Progress.GONE))

    async def _save(self, record: Delivery) -> None:
        await self._store.save(self._debate, [record])
        self.records[record.key] = record
