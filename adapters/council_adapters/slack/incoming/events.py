"""What people do in a debate's thread, and their mentions elsewhere."""

import asyncio
import re
from functools import partial
from weakref import WeakValueDictionary

from council_adapters.chat.inbox import BINDING_POLL, BINDING_POLLS
from council_adapters.chat.service import Chat
from council_adapters.slack import Json
from council_adapters.slack.incoming import discussions, messages
from council_adapters.slack.incoming.tables import tables_in
from council_adapters.slack.workspaces.installs import workspace_of
from council_adapters.slack.workspaces.teams import Team
from council_core.conversation.summons import Summons
from council_core.domain.debate.summary import Status
from council_core.domain.people import Place
from council_core.reasons import Reason

CARD_DELETED = Reason.of("UNREACHABLE.card_deleted")


def thread_of(event: Json) -> str | None:
    """Returns the thread that a message event matters to. Our own posts have none."""
    before, message = event.get("previous_message") or {}, _message(event)
    if _is_deletion(event):
        is_card = before.get("bot_id") and before.get("thread_ts") in {None, before.get("ts")}
        if is_card:
            return before.get("ts")
        message = before
    elif before and _written(before) == _written(message):
        return None  # a link preview, or a count of replies
    thread: str | None = message.get("thread_ts")
    return thread if messages.is_from_a_person(message) and thread != message["ts"] else None


def is_mention(team: Team, event: Json) -> bool:
    """Whether a message event is a person's new message that mentions the bot."""
    named = re.search(rf"<@{team.grant.user}[|>]", event.get("text", ""))
    return bool(named) and messages.is_from_a_person(event)


class Events:
    def __init__(self, chat: Chat) -> None:
        self._inbox, self._mentions, self._app = chat.inbox, chat.mentions, chat.app
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def message(self, team: Team, event: Json, thread: str) -> None:
        message = _message(event)
        # In order, or a deletion could overtake a reply whose author is being looked up.
        async with self._locks.setdefault(thread, asyncio.Lock()):
            if (place := await self._place_of_debate(team, event["channel"], thread)) is None:
                if is_mention(team, event):
                    await self.mention(team, event, thread)
                return
            if not _is_deletion(event):
                await self._inbox.heard(await messages.reply(team, message, place))
            elif (deleted := event["previous_message"]["ts"]) == thread:
                await self._app.conversations.thread_lost(place, CARD_DELETED)
            else:
                await self._inbox.deleted(place, deleted)
        if not _is_deletion(event):
            await team.people.refresh(message["user"])

    async def mention(self, team: Team, event: Json, thread: str | None = None) -> None:
        """Passes on a mention. Its answer goes in its thread, or starts one."""
        channel, channels = event["channel"], team.channels
        private, _ = await asyncio.gather(
            channels.is_private(channel), team.people.refresh(event["user"])
        )
        mention = await messages.reply(
            team, event, channels.place(channel, thread, private=private)
        )
        read = partial(discussions.read, team, channel, thread, mention.id) if thread else None
        await self._mentions.heard(
            mention,
            Summons(read, remembers=not await channels.is_shared(channel)),
            answer_in=channels.place(channel, thread or mention.id, private=private),
        )

    async def _place_of_debate(self, team: Team, channel: str, thread: str) -> Place | None:
        debates = self._app.workspace(workspace_of(team.grant.team)).debates
        for _ in range(BINDING_POLLS):
            if found := await debates.in_thread(channel, thread):
                return found.place
            # A reply can outrun the answer that tells us which message a new card is.
            running = await debates.in_channel(
                team.channels.place(channel), Status.RUNNING, limit=25
            )
            if all(each.place.thread not in {None, thread} for each in running):
                break
            await asyncio.sleep(BINDING_POLL)
        return None


def _message(event: Json) -> Json:
    return event.get("message") or event


def _written(message: Json) -> list[str]:
    return [message.get("text", ""), *tables_in(message)]


def _is_deletion(event: Json) -> bool:
    """Whether a message was deleted, or turned into a tombstone because it has replies."""
    return _message(event).get("subtype") in {"message_deleted", "tombstone"}
