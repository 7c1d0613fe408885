"""What people do in a debate's thread, and their mentions elsewhere."""

import asyncio
import re
from functools import partial
from weakref import WeakValueDictionary

from council_adapters.chat.inbox import BINDING_POLL, BINDING_POLLS
from council_adapters.chat.service import Chat
from council_adapters.slack import Json
from council_adapters.slack.incoming import discussions, files, messages
from council_adapters.slack.incoming.tables import tables_in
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


def is_retraction(event: Json) -> bool:
    """Whether a message event is the edit or deletion of a person's message, in any place."""
    before = event.get("previous_message")
    if not (before and messages.is_from_a_person(before)):
        return False
    return _is_deletion(event) or _written(before) != _written(_message(event))


def is_mention(team: Team, event: Json) -> bool:
    """Whether a message event is a person's new message that mentions the bot."""
    named = re.search(rf"<@{team.grant.user}[|>]", event.get("text", ""))
    return bool(named) and messages.is_from_a_person(event)


class Events:
    def __init__(self, chat: Chat) -> None:
        self._inbox, self._mentions, self._app = chat.inbox, chat.mentions, chat.app
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def message(self, team: Team, body: Json, thread: str) -> None:
        event, message = body["event"], _message(body["event"])
        place = team.channels.place_of_event(body, thread)
        # In order, or a deletion could overtake a reply whose author is being looked up.
        async with self._locks.setdefault(thread, asyncio.Lock()):
            if not await self._holds_debate(place):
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
            # Only now, since no call to Slack may come before the write that stops a round.
            await asyncio.gather(
                team.people.refresh(message["user"]), team.channels.refresh(place.channel)
            )
            await self._app.conversations.audience_changed(team.channels.known_place(place.channel))

    async def retraction(self, team: Team, event: Json) -> None:
        """Tells the debates that copied a message of its edit or deletion."""
        before, text = event["previous_message"], None
        place = team.channels.known_place(event["channel"], before.get("thread_ts"))
        if not _is_deletion(event):
            text = await messages.said_in(team, _message(event), place.channel)
        left = [files.upload(team.api, each) for each in messages.files_of(_message(event))]
        await self._app.conversations.message_changed(place, before["ts"], text, left)

    async def mention(self, team: Team, event: Json, thread: str | None = None) -> None:
        """Passes on a mention. Its answer goes in its thread, or starts one."""
        channel = event["channel"]
        place, _ = await asyncio.gather(
            team.channels.place(channel, thread), team.people.refresh(event["user"])
        )
        mention = await messages.reply(team, event, place)
        read = partial(discussions.read, team, channel, thread, mention.id) if thread else None
        answer_in = place.model_copy(update={"thread": thread or mention.id})
        await self._mentions.heard(mention, Summons(read), answer_in)

    async def _holds_debate(self, place: Place) -> bool:
        debates = self._app.workspace(place.workspace).debates
        for _ in range(BINDING_POLLS):
            if await debates.in_thread(place.channel, place.thread or ""):
                return True
            # A reply can outrun the answer that tells us which message a new card is.
            running = await debates.in_channel(place, Status.RUNNING, limit=25)
            if all(each.place.thread not in {None, place.thread} for each in running):
                break
            await asyncio.sleep(BINDING_POLL)
        return False


def _message(event: Json) -> Json:
    return event.get("message") or event


def _written(message: Json) -> list[str]:
    shared = (each["id"] for each in messages.files_of(message))
    return [message.get("text", ""), *tables_in(message), *shared]


def _is_deletion(event: Json) -> bool:
    """Whether a message was deleted, or turned into a tombstone because it has replies."""
    return _message(event).get("subtype") in {"message_deleted", "tombstone"}
