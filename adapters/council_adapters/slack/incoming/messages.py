"""A person's message, as the chat layer wants it."""

import re

from council_adapters.chat.markdown import FORWARDED
from council_adapters.slack import Json
from council_adapters.slack.incoming import cards, files
from council_adapters.slack.incoming.tables import tables_in
from council_adapters.slack.workspaces.teams import Team
from council_core.conversation.reply import Reply
from council_core.domain.people import Place
from council_core.text import paragraphs

_SAID = {None, "file_share", "thread_broadcast", "me_message"}


def is_from_a_person(message: Json) -> bool:
    written = message.get("subtype") in _SAID and not message.get("bot_id")
    return written and message.get("user", "USLACKBOT") != "USLACKBOT"


async def reply(team: Team, message: Json, place: Place) -> Reply:
    return Reply(
        id=message["ts"],
        caller=await team.people.caller(message["user"], place),
        text=await said_in(team, message, place.channel),
        at=float(message["ts"]),
        uploads=[
            files.upload(team.api, await files.with_name(team.api, each))
            for each in files_of(message)
        ],
        mentions_bot=bool(_our_mention(team).search(message.get("text", ""))),
        edited="edited" in message,
        forwarded=bool(_forwarded(message) or tables_in(message)),
    )


async def said_in(team: Team, message: Json, channel: str) -> str:
    """Returns a message's text without its mentions of the bot."""
    own = _our_mention(team).sub("", message.get("text", ""))
    return await text_of(team, message | {"text": own}, channel)


def _our_mention(team: Team) -> re.Pattern[str]:
    return re.compile(rf"<@{team.grant.user}(?:\|[^<>]*)?>[:,]?")


async def text_of(team: Team, message: Json, channel: str) -> str:
    """Returns the message as people saw it, with its tables and forwards but no link previews."""
    if message.get("bot_id") not in {None, team.grant.bot}:
        message = message | {"text": cards.shown_by(message)}
    parts = [_with_tables(message)]
    for shared in _forwarded(message):
        if text := _with_tables(shared):
            author = shared.get("author_name")
            parts.append(f"{FORWARDED} {author}: {text}" if author else f"{FORWARDED} {text}")
    sent = "\n\n".join(filter(None, parts))
    # A shared canvas is read as a file. Its link would lead only to a login page.
    for canvas in filter(files.is_canvas, files_of(message)):
        link = rf"<https://[^<>|]*/{re.escape(canvas['id'])}\b[^<>]*>"
        sent = canvas.get("title", "canvas").join(re.split(link, sent))
    return await team.as_typed(sent, channel)


def _with_tables(message: Json) -> str:
    return paragraphs(message.get("text", "").strip(), *tables_in(message))


def files_of(message: Json) -> list[Json]:
    found = [file for each in (message, *_forwarded(message)) for file in each.get("files", ())]
    return [file for file in found if file.get("mode") != "tombstone"]


def _forwarded(message: Json) -> list[Json]:
    return [each for each in message.get("attachments", ()) if each.get("is_share")]
