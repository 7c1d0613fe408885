"""Reading the thread that the council is called into."""

from collections import deque

from council_adapters.slack import Json
from council_adapters.slack.incoming import files, messages
from council_adapters.slack.workspaces.teams import Team
from council_core.conversation.summons import MOST_SCANNED, Posted
from council_core.conversation.thread_history import CARD


async def read(team: Team, channel: str, thread: str, mention: str | None = None) -> list[Posted]:
    """Returns the thread's first message and its latest, up to the `mention` that called us."""
    first: list[Json] = []
    latest: deque[Json] = deque(maxlen=MOST_SCANNED)
    async for message in team.api.messages(
        "conversations_replies",
        channel=channel,
        ts=thread,
        latest=mention,
        include_all_metadata=True,
    ):
        if message["ts"] == thread:
            first = [message]  # every page starts with it
        else:
            latest.append(message)
    return [await _posted(team, each, channel) for each in (*first, *latest)]


async def _posted(team: Team, message: Json, channel: str) -> Posted:
    """Returns what a message says. Our own posts and Slack's notices say nothing."""
    if message.get("bot_id") == team.grant.bot:
        tag = message.get("metadata", {}).get("event_payload", {})
        return Posted(quick_answer=tag.get("debate") if tag.get("key") == CARD else None)
    if messages.is_from_a_person(message):
        [author] = (await team.people.names([message["user"]])).values()
    elif message.get("bot_id"):  # a discussion often starts from an alert
        author = message.get("username") or message.get("bot_profile", {}).get("name", "An app")
    else:
        return Posted()
    text = await messages.text_of(team, message, channel)
    shared = [await files.with_name(team.api, each) for each in messages.files_of(message)]
    return Posted(author, text, [files.upload(team.api, each) for each in shared], id=message["ts"])
