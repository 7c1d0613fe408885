"""Slack as the chat layer's platform: a debate's card, and the thread under it."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace

from council_adapters.chat.commands import error_view
from council_adapters.chat.platform import (
    Call,
    Content,
    Limit,
    MessageGone,
    Rejected,
    Sent,
    Slot,
    Unchangeable,
    Unreachable,
)
from council_adapters.slack import Json
from council_adapters.slack.api import FAILURES, SIGNED_OUT, Refused
from council_adapters.slack.incoming import messages
from council_adapters.slack.rendering import blocks
from council_adapters.slack.workspaces.installs import team_of
from council_adapters.slack.workspaces.teams import Team, Teams
from council_core.background import Background
from council_core.conversation.reply import Reply
from council_core.conversation.thread_history import CARD
from council_core.domain.people import Place, Surface
from council_core.errors import CouncilError
from council_core.language import speaking, supported
from council_core.ports.log import ThreadIndex
from council_core.presentation.messages import explain
from council_core.presentation.views.view import Persona, View
from council_core.reasons import Reason
from council_core.text import bold, clip

MINUTE = 60
POST_BURST = 3
"""A channel takes a post a second, and short bursts."""
CLOCK_SKEW = 3600
WITHDRAWN = Reason.of("CHAT.turn_withdrawn")

_UNINSTALLED = "UNREACHABLE.slack_uninstalled"
_UNREACHABLE = dict.fromkeys(SIGNED_OUT, _UNINSTALLED) | {
    "channel_not_found": "UNREACHABLE.slack_not_in_channel",
    "not_in_channel": "UNREACHABLE.slack_not_in_channel",
    "is_archived": "UNREACHABLE.slack_archived",
    "is_inactive": "UNREACHABLE.slack_archived",
    "thread_not_found": "UNREACHABLE.slack_thread_deleted",
    "cannot_reply_to_message": "UNREACHABLE.slack_thread_deleted",
    "missing_scope": "UNREACHABLE.slack_scope",
}
_UNCHANGEABLE = {
    *("cant_delete_message", "compliance_exports_prevent_deletion", "delete_failed"),
    *("cant_update_message", "edit_window_closed"),
}
_BAD_CONTENT = ("block_mismatch", "invalid_blocks", "invalid_arguments", "msg_", "no_text")


class SlackPlatform:
    surface = Surface.SLACK

    def __init__(
        self, teams: Teams, log: ThreadIndex, background: Background, emoji_url: str
    ) -> None:
        self._teams, self._log, self._background = teams, log, background
        self._emoji_url = emoji_url

    def split(self, view: View) -> Sequence[View]:
        return blocks.split(view)

    def limits(self, call: Call, slot: Slot) -> Sequence[Limit]:
        bucket = f"{slot.place.workspace}/{call.name}"
        if call is not Call.SEND:
            return [Limit(bucket, 50, MINUTE)]
        in_channel = Limit(f"{bucket}/{slot.place.channel}", POST_BURST, POST_BURST)
        return [Limit(bucket, 300, MINUTE), in_channel]

    async def send(self, slot: Slot, content: Content) -> Sent:
        try:
            return await self._post(slot, content)
        except Unreachable as loss:
            if slot.key == CARD:
                await self._tell_starter(slot, loss.cause)
            raise

    async def _tell_starter(self, slot: Slot, cause: Reason) -> None:
        """Tells a debate's starter, by direct message, why its card could not be posted."""
        if summary := await self._log.summary(slot.debate):
            question = clip(summary.question, 80)
            error = CouncilError("PLATFORM_UNAVAILABLE.slack_card", question=question, cause=cause)
            with suppress(*FAILURES, Unreachable):
                team = await self._team(slot.place)
                with speaking(supported(await team.people.locale(summary.starter.id) or "")):
                    api, shown = team.api, blocks.message(error_view(error))
                await api.once(
                    "chat_postMessage", channel=summary.starter.id, **shown, **blocks.NO_PREVIEWS
                )

    async def _post(self, slot: Slot, content: Content) -> Sent:
        member = _member(content)
        with _translated_errors():
            team = await self._team(slot.place)
            posted = await team.api.once(
                "chat_postMessage",
                channel=slot.place.channel,
                thread_ts=slot.place.thread,
                metadata=_tag(slot),
                **blocks.message(content.view, content.link, content.pings),
                **(blocks.persona(member, self._emoji_url) if member else {}),
                **blocks.NO_PREVIEWS,
            )
            if slot.place.thread and "thread_ts" not in posted["message"]:
                # Its thread is gone. Slack gives no error for that, and posts in the channel.
                with suppress(*FAILURES):
                    await team.api.read("chat_delete", channel=slot.place.channel, ts=posted["ts"])
                raise Refused("thread_not_found")
        return _sent(posted["message"] | {"ts": posted["ts"]})

    async def edit(self, slot: Slot, sent: Sent, content: Content) -> None:
        view = content.view
        if member := _member(content):  # an edit takes away its name and face
            view = replace(view, text=f"{bold(member.name)}\n\n{view.text}")
        with _translated_errors():
            team = await self._team(slot.place)
            shown = blocks.message(view, content.link)
            await team.api.once("chat_update", channel=slot.place.channel, ts=sent.id, **shown)

    async def delete(self, slot: Slot, sent: Sent) -> bool:
        try:
            with _translated_errors():
                team = await self._team(slot.place)
                await team.api.once("chat_delete", channel=slot.place.channel, ts=sent.id)
        except Unchangeable:
            await self.edit(slot, sent, Content(View(f"*{explain(WITHDRAWN)}*")))
            return False
        return True

    async def find(self, slot: Slot, after: str | None) -> Sent | None:
        summary = await self._log.summary(slot.debate)
        oldest = after or f"{(summary.opened_at if summary else time.time()) - CLOCK_SKEW:.6f}"
        with _translated_errors():
            team = await self._team(slot.place)
            async for message in team.api.messages(
                "conversations_replies" if slot.place.thread else "conversations_history",
                channel=slot.place.channel,
                oldest=oldest,
                include_all_metadata=True,
                **({"ts": slot.place.thread} if slot.place.thread else {}),
            ):
                if message.get("bot_id") == team.grant.bot and _is_tagged(message, slot):
                    return _sent(message)
        return None

    async def open_thread(self, place: Place, card: Sent, question: str) -> str:
        return card.id

    async def link(self, place: Place) -> str:
        with suppress(*FAILURES, Unreachable):  # the debate's id is shown in its place
            if place.thread:
                api = (await self._team(place)).api
                found = await api.read(
                    "chat_getPermalink", channel=place.channel, message_ts=place.thread
                )
                return str(found["permalink"])
        return ""

    async def replies(self, place: Place, after: str) -> Sequence[Reply]:
        with _translated_errors():
            team = await self._team(place)
            thread = team.api.messages(
                "conversations_replies", channel=place.channel, ts=place.thread, oldest=after
            )
            return [
                await messages.reply(team, message, place)
                async for message in thread
                if messages.is_from_a_person(message) and message["ts"] != place.thread
            ]

    async def tell(self, reply: Reply, view: View) -> None:
        place = reply.caller.place
        await (await self._team(place)).api.write(
            "chat_postEphemeral",
            channel=place.channel,
            thread_ts=place.thread,
            user=reply.caller.person.id,
            **blocks.message(view),
        )

    async def _team(self, place: Place) -> Team:
        if (team := await self._teams.get(team_of(place.workspace))) is None:
            raise Unreachable(_UNINSTALLED)
        team.people.learn_names(self._background)  # it has a debate, so replies are on their way
        return team


def _sent(message: Json) -> Sent:
    return Sent(message["ts"], at=float(message["ts"]), as_persona="username" in message)


def _member(content: Content) -> Persona | None:
    """Returns the speaker, unless it is the moderator or the synthesizer.

    Their posts get edited, which no persona survives, so they are the bot's own.
    """
    return None if content.speaker and content.speaker.office else content.speaker


def _tag(slot: Slot) -> Json:
    """Returns the hidden metadata by which a post is found after a lost response."""
    return {"event_type": "council_post", "event_payload": {"debate": slot.debate, "key": slot.key}}


def _is_tagged(message: Json, slot: Slot) -> bool:
    return bool(message.get("metadata", {}).get("event_payload") == _tag(slot)["event_payload"])


@contextmanager
def _translated_errors() -> Iterator[None]:
    try:
        yield
    except Refused as refusal:
        error = refusal.error
        if error == "message_not_found":
            raise MessageGone from None
        if error in _UNCHANGEABLE:
            raise Unchangeable from None
        if error.startswith(_BAD_CONTENT):
            raise Rejected(error) from None
        if error.startswith("restricted_action"):
            raise Unreachable("UNREACHABLE.slack_restricted") from None
        raise Unreachable(_UNREACHABLE.get(error, "UNREACHABLE.slack_other"), error=error) from None
