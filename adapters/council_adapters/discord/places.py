"""Who is asking and where, and whether a debate can be held there."""

from typing import cast

import discord

from council_core.domain.people import Caller, Person, Place, Surface
from council_core.errors import CouncilError
from council_core.presentation.messages import message

NEEDED = (
    "view_channel",
    "send_messages",
    "create_public_threads",
    "send_messages_in_threads",
    "embed_links",
    "attach_files",
    "read_message_history",
    "manage_webhooks",
)
"""The permissions that a debate takes, by discord.py's names."""
INVITE = discord.Permissions(**dict.fromkeys(NEEDED, True))
_ONLY_TO_OPEN_THREADS = {"send_messages", "create_public_threads"}


def caller_of(
    user: discord.User | discord.Member, place: Place, *, admin: bool, locale: str | None = None
) -> Caller:
    """Returns the caller. Discord gives a locale with an interaction, but not with a message."""
    person = Person(id=str(user.id), name=user.display_name)
    return Caller(person=person, place=place, admin=admin, locale=locale)


def is_admin(user: discord.User | discord.Member) -> bool:
    if not isinstance(user, discord.Member):
        return False
    held = user.resolved_permissions or user.guild_permissions
    return held.manage_guild or held.administrator


def place_of(channel: discord.abc.GuildChannel | discord.Thread) -> Place:
    thread = channel if isinstance(channel, discord.Thread) else None
    host = channel.parent if isinstance(channel, discord.Thread) else channel
    host_id = str(thread.parent_id if thread else channel.id)
    everyone = channel.guild.get_role(channel.guild.id)
    # Not knowing must never make a private channel's debates public.
    public = host and everyone and host.permissions_for(everyone).view_channel
    private_to = None if public else host_id
    return Place(
        surface=Surface.DISCORD,
        workspace=workspace_of(channel.guild.id),
        channel=host_id,
        thread=str(thread.id) if thread else None,
        private_to=str(thread.id) if thread and thread.is_private() else private_to,
    )


async def host_channel(client: discord.Client, channel: str) -> discord.TextChannel:
    """Returns a debate's channel, from the cache if it can. A forum has the same webhook calls."""
    found = client.get_channel(int(channel)) or await client.fetch_channel(int(channel))
    return cast(discord.TextChannel, found)


def direct_place(channel_id: int) -> Place:
    """Returns a direct message's place: a workspace of its own, whose channel is its thread."""
    channel = str(channel_id)
    return Place(
        surface=Surface.DISCORD,
        workspace=f"discord:dm-{channel}",
        channel=channel,
        thread=channel,
        private_to=channel,
    )


def is_direct(place: Place) -> bool:
    return place.thread == place.channel


def workspace_of(guild_id: int) -> str:
    return f"discord:{guild_id}"


def missing_permissions(held: discord.Permissions, *, in_thread: bool = False) -> list[str]:
    """Returns the names, as Discord's settings show them, of those that a debate would lack."""
    spared = _ONLY_TO_OPEN_THREADS if in_thread else set()
    return [shown_as(name) for name in NEEDED if not (name in spared or getattr(held, name))]


def shown_as(permission: str) -> str:
    """Returns what Discord's settings call a permission."""
    return message(f"DISCORD_PERMISSION.{permission}")


def require_fit_for_debate(interaction: discord.Interaction, *, one_message: bool = False) -> None:
    """Raises unless the bot can hold a debate, or post one message, where the command was given."""
    channel = interaction.channel
    if interaction.guild_id is None:
        return
    if (guild := interaction.client.get_guild(interaction.guild_id)) is None:
        raise CouncilError("MISSING_PERMISSION.no_bot")
    if channel is None or not (
        one_message or isinstance(channel, discord.TextChannel | discord.Thread)
    ):
        raise CouncilError("NO_THREADS.kind_of_channel")
    in_thread = isinstance(channel, discord.Thread)
    if isinstance(channel, discord.Thread) and channel.locked:
        raise CouncilError("NO_THREADS.locked")
    # Commands come from any private thread, but the gateway tells only of those that we are in.
    if channel.type is discord.ChannelType.private_thread and not guild.get_thread(channel.id):
        raise CouncilError("NOT_IN_CHANNEL.private_thread")
    lacking = missing_permissions(interaction.app_permissions, in_thread=in_thread)
    if one_message:
        posting = "send_messages_in_threads" if in_thread else "send_messages"
        needed = {shown_as(name) for name in ("view_channel", posting, "embed_links")}
        lacking = [each for each in lacking if each in needed]
    if lacking:
        key = "MISSING_PERMISSION.one" if len(lacking) == 1 else "MISSING_PERMISSION.several"
        raise CouncilError(key, permissions=lacking)
