"""Answering a command where it was given."""

from contextlib import suppress

import aiohttp

from council_adapters.chat.commands import error_view
from council_adapters.slack import Json
from council_adapters.slack.api import (
    FAILURES,
    Api,
    NoAnswer,
    Refused,
    proxy_for,
    retry_later,
    with_retries,
)
from council_adapters.slack.commands.forms import Origin
from council_adapters.slack.rendering import blocks
from council_adapters.slack.workspaces.teams import Team
from council_core.errors import CouncilError
from council_core.presentation.messages import message
from council_core.presentation.views.view import File, View


async def answer(team: Team, origin: Origin, view: View, *, replacing: bool = False) -> None:
    """Shows a command's answer. `replacing` puts it in place of the pressed button's message."""
    if view.file:
        view = await _send_file(team, origin, view, view.file)
    for place, part in enumerate(blocks.split(view)):
        shown = blocks.message(part) | ({"thread_ts": origin.thread} if origin.thread else {})
        await _deliver(team, origin, shown, view.private, replacing and not place)


async def upload(api: Api, file: File, **where: str | None) -> str:
    """Shares a file, and returns its id."""
    shared = await api.write("files_upload_v2", filename=file.name, content=file.content, **where)
    return str(shared["files"][0]["id"])


async def _deliver(team: Team, origin: Origin, shown: Json, private: bool, replacing: bool) -> None:
    if private and origin.thread and not replacing:
        # Slack promises a thread only to a response URL's public answers.
        with suppress(*FAILURES):
            await _post(team, origin, shown, private)
            return
    if not await _respond(team, origin, shown, private, replacing):
        await _post(team, origin, shown, private)


async def _respond(team: Team, origin: Origin, shown: Json, private: bool, replacing: bool) -> bool:
    """Answers by the response URL, and returns whether that worked.

    It works for 30 minutes, even where the bot is not a member.
    """
    if not (url := origin.response_url):
        return False
    audience = "ephemeral" if private else "in_channel"
    body = shown | blocks.NO_PREVIEWS | {"response_type": audience, "replace_original": replacing}

    async def attempt() -> bool:
        try:
            async with team.api.session.post(url, json=body, proxy=proxy_for(url)) as answered:
                if answered.status == 429:
                    raise retry_later(answered.headers)
                return answered.ok
        except aiohttp.ClientConnectorError:
            return False
        except (aiohttp.ClientError, TimeoutError) as error:
            raise NoAnswer(type(error).__name__) from None

    # Twice is better than never, unless the whole channel would see both.
    return await with_retries(attempt, repeatable=private or replacing)


async def _post(team: Team, origin: Origin, shown: Json, private: bool) -> None:
    channel = origin.channel
    if private:
        await team.api.read("chat_postEphemeral", channel=channel, user=origin.user, **shown)
    else:
        await team.api.write("chat_postMessage", channel=channel, **shown, **blocks.NO_PREVIEWS)


async def _send_file(team: Team, origin: Origin, view: View, file: File) -> View:
    """Sends a file by direct message, as no ephemeral one can hold it. Returns what to answer."""
    try:
        direct = (await team.api.read("conversations_open", users=origin.user))["channel"]["id"]
        comment = blocks.message(View(view.text))["text"]
        await upload(team.api, file, channel=direct, initial_comment=comment)
    except Refused as refusal:
        return error_view(
            CouncilError("PLATFORM_UNAVAILABLE.slack_file_refused", error=refusal.error)
        )
    except FAILURES:
        return error_view(CouncilError("PLATFORM_UNAVAILABLE.slack_file_unanswered"))
    return View(message("NOTICE.slack_file_sent", file=view.text), private=True)
