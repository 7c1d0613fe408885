"""A guild, with its roles, people and channels."""

from . import payloads
from .channels import Channel
from .gateway import AVAILABLE
from .model import EVERYONE_PERMISSIONS, Permission, Role, User
from .people import Person


class Workspace:
    demands_two_factor = False
    """It asks that of moderators, and the bot's owner has not set it up."""
    uploads_limited = False
    available = True
    """Otherwise a new session hears of it, but is not sent it until `arrive`."""

    def __init__(self, chat, guild_id, name, bot_permissions):
        self.chat, self.name, self.id = chat, name, guild_id
        self.owner = User(chat.new_id(), "Owner")
        self.everyone = Role(self.id, "@everyone", EVERYONE_PERMISSIONS)
        self.admins = Role(chat.new_id(), "Admins", int(Permission.administrator))
        self.bot_role = Role(chat.new_id(), chat.bot.name, bot_permissions)
        self.roles = [self.everyone, self.bot_role, self.admins]
        self.people = []
        self.channels = []

    def arrive(self):
        self.available = True
        self.chat.gateway.dispatch("GUILD_CREATE", payloads.guild(self) | AVAILABLE, self)

    def roles_of(self, user):
        return [self.bot_role] if user is self.chat.bot else user.roles

    def permissions(self, user):
        bits = self.everyone.permissions
        for role in self.roles_of(user):
            bits |= role.permissions
        return bits

    def add_channel(self, name, private=False, *, kind="text", members=None):
        """Add a `text`, `announcement`, `voice` or `forum` channel.

        A private one admits the bot, admins and `members`, which by default is every person.
        """
        channel = Channel(self.chat, self, name, kind, private=private, members=members)
        self.channels.append(channel)
        channel.announce("CREATE")
        return channel

    def add_role(self, name, permissions=0):
        role = Role(self.chat.new_id(), name, permissions)
        self.roles.append(role)
        self.chat.gateway.dispatch(
            "GUILD_ROLE_CREATE", {"guild_id": self.id, "role": payloads.role(self, role)}, self
        )
        return role

    def hide_from_everyone(self):
        """Channels are shown only to roles from now on. Discord tells of the role, not of them."""
        self.everyone.permissions &= ~int(Permission.view_channel)
        changed = {"guild_id": self.id, "role": payloads.role(self, self.everyone)}
        self.chat.gateway.dispatch("GUILD_ROLE_UPDATE", changed, self)

    def add_person(self, name, admin=False, *, roles=(), bot=False):
        person = Person(self, name, [*roles, self.admins] if admin else list(roles), bot)
        self.people.append(person)
        for channel in self.channels:
            if channel.private and channel.members is None:
                channel.announce("UPDATE")
        return person
